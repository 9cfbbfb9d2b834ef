"""The tools beside the pages: what each draws while it is dragged, and what it does when let go."""

import math
from dataclasses import dataclass
from functools import partial

from PyQt6.QtCore import QObject, Qt, pyqtSignal
from PyQt6.QtGui import QAction, QActionGroup

from inkcase.cases.bench import annotations
from inkcase.cases.bench.editing import adding
from inkcase.cases.storage.bench_records import Annotation, Shape
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.dialogs import bench_forms
from inkcase.gui.viewer.desk import Desk
from inkcase.gui.viewer.edit_queue import EditQueue
from inkcase.gui.viewer.gestures import Boxer, Gesture, Placer, Points, Tracer
from inkcase.gui.viewer.mark_selector import SMALLEST, MarkSelector
from inkcase.gui.viewer.page_pane import PagePane
from inkcase.gui.widgets.controls import action
from inkcase.imaging.display.drawing import Label, Sketch
from inkcase.ink import regions
from inkcase.sdk import InkcaseError, Point


@dataclass(frozen=True)
class Tool:
    name: str
    text: str
    key: str
    hint: str
    shape: Shape = "box"  # how it looks while it is drawn
    points: int = 2
    gesture: type[Placer] = Placer
    changes: bool = True  # a read-only case has no use for it


GROUPS = (
    (Tool("select", "Select", "V", "drag to move the page; click a mark to adjust it", changes=False),),
    (
        Tool("collect", "Collect", "C", "click a word, or drag over a letter, for the chart", gesture=Boxer),
        Tool("region", "Region", "R", "drag over the part that should stand for the item", gesture=Boxer),
        Tool("exclude", "Leave out", "X", "drag over anything that must not be analysed", gesture=Boxer),
    ),
    (
        Tool("distance", "Distance", "D", "drag, or click both ends", "distance", changes=False),
        Tool("angle", "Angle", "G", "click one end, the vertex and the other end", "angle", 3, changes=False),
        Tool("slant", "Slant", "S", "level the baseline, then drag along a stroke", "slant", changes=False),
        Tool("scale", "Scale", "U", "drag along a known length of a ruler in the picture", "distance"),
    ),
    (
        Tool("box", "Box", "B", "drag over something to point out", gesture=Boxer),
        Tool("arrow", "Arrow", "A", "drag from the tail to the head", "arrow"),
        Tool("freehand", "Freehand", "F", "drag to draw", "freehand", gesture=Tracer),
        Tool("note", "Note", "N", "click where the note belongs", "note", 1),
    ),
    (
        Tool("level", "Level", "E", "drag along a baseline to turn it level", "freehand", changes=False),
        Tool(
            "align",
            "Align",
            "P",
            "click two points on each page, in the same order",
            "note",
            1,
            changes=False,
        ),
    ),
)


class Tools(QObject):
    said = pyqtSignal(str)
    taken_up = pyqtSignal()
    collected = pyqtSignal(PagePane, tuple)  # a click, or two corners

    def __init__(self, parent: QObject, case: Case, desk: Desk, edits: EditQueue) -> None:
        super().__init__(parent)
        self._case, self._desk, self._edits = case, desk, edits
        self.selectors = {pane: MarkSelector(case, pane, edits) for pane in desk.panes}
        self._pins: dict[PagePane, list[Point]] = {pane: [] for pane in desk.panes}
        self._group = QActionGroup(self)
        self.named = {tool.name: self._action(tool) for group in GROUPS for tool in group}
        self.named["select"].setChecked(True)
        for pane in desk.panes:
            pane.view.set_gesture(self.selectors[pane])
            pane.turned_to.connect(self._unpin)

    def groups(self) -> list[list[QAction]]:
        return [[self.named[tool.name] for tool in group] for group in GROUPS]

    def _action(self, tool: Tool) -> QAction:
        hint = f"{tool.text}: {tool.hint}"
        made = action(self, tool.text, partial(self._take_up, tool), tool.key, tool.name, hint)
        made.setCheckable(True)
        made.setEnabled(self._edits.allowed or not tool.changes)
        self._group.addAction(made)
        return made

    def _take_up(self, tool: Tool) -> None:
        self.said.emit(
            f"{tool.text}: {tool.hint}." + " Hold Space to move the page." * (tool.name != "select")
        )
        self._unpin()
        if tool.name == "align":
            self._desk.lay_over(False)
        for pane in self._desk.panes:
            gesture: Gesture = self.selectors[pane]
            if tool.name != "select":
                pane.chosen = ""
                show, done = partial(self._show, tool, pane), partial(self._finish, tool, pane)
                gesture = tool.gesture(tool.points, show, done)
            pane.view.set_gesture(gesture)
        self.taken_up.emit()

    @property
    def is_marking(self) -> bool:
        """The tool in hand is for the examiner's own work, and not for what an analyzer is given."""
        return not any(self.named[name].isChecked() for name in ("select", "region", "exclude"))

    def escape(self) -> None:
        """Give up what is being drawn or, failing that, the tool."""
        if not any([pane.view.gesture.cancel() for pane in self._desk.panes]):  # noqa: C419
            self.named["select"].trigger()
        self._unpin()

    def withdraw(self) -> None:
        self.selectors[self._desk.active].withdraw()

    def offer_in_menus(self, always: list[QAction]) -> None:
        for pane, selector in self.selectors.items():
            pane.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            pane.view.customContextMenuRequested.connect(partial(selector.offer_menu, always))

    def _mark(self, tool: Tool, pane: PagePane, points: Points) -> Annotation:
        assert pane.page_id
        if tool.shape == "slant":
            points = annotations.slant_points(points[0], points[1], pane.view.turn)
        return Annotation(pane.page_id, "freehand" if len(points) < tool.points else tool.shape, points)

    def _show(self, tool: Tool, pane: PagePane, points: Points) -> Sketch:
        return pane.sketch_of(self._mark(tool, pane, points))

    def _finish(self, tool: Tool, pane: PagePane, points: Points) -> None:
        assert pane.page_id
        page_id, case, region = pane.page_id, self._case, regions.around(points)
        thin = tool.gesture is Boxer and min(region.width, region.height) < SMALLEST
        if tool.name == "collect" and (len(points) == 1 or not thin):
            self.collected.emit(pane, points)
        elif thin:
            self.said.emit(f"{tool.text}: {tool.hint}.")
        elif tool.name in ("region", "exclude"):
            self._edits.make(adding(case, Selection(page_id, region, exclude=tool.name == "exclude")))
        elif tool.name == "scale":
            bench_forms.ask_scale(
                pane,
                case,
                page_id,
                points,
                lambda scale: self._edits.make(adding(case, scale, "Set", str(page_id))),
            )
        elif tool.name == "level":
            (x0, y0), (x1, y1) = points
            tilt = math.degrees(math.atan2(y1 - y0, x1 - x0)) + pane.view.turn
            pane.view.set_turn(pane.view.turn - math.remainder(tilt, 180))
            self.named["select"].trigger()
        elif tool.name == "align":
            self._pin(pane, points[0])
        elif tool.name == "note":
            bench_forms.ask_text(pane, self._mark(tool, pane, points), partial(self._keep, pane))
        else:
            self._keep(pane, self._mark(tool, pane, points))

    def _keep(self, pane: PagePane, mark: Annotation) -> None:
        pane.view.sketch += pane.sketch_of(mark)  # until it comes back from the case
        if self._edits.allowed:
            self._edits.make(adding(self._case, mark))
        else:
            self.said.emit(
                f"{annotations.reading(mark, pane.view.dpi)}. It is not kept: the case is read-only."
            )

    def _unpin(self) -> None:
        for pane, pins in self._pins.items():
            pins.clear()
            pane.pointing = Sketch()
            pane.refresh()

    def _pin(self, pane: PagePane, point: Point) -> None:
        pins = self._pins[pane] = [*self._pins[pane][:1], point]
        pane.pointing = Sketch((), tuple(Label(pin, str(number), True) for number, pin in enumerate(pins, 1)))
        pane.refresh()
        below, above = (list(each) for each in self._pins.values())
        if len(below) + len(above) < 4:
            self.said.emit(
                f"Align: {len(below)} of 2 points on the left page, {len(above)} of 2 on the right."
            )
            return
        self.named["select"].trigger()
        try:
            self._desk.align(below, above)
            self.said.emit("Aligned. Shift and the arrow keys nudge the overlay.")
        except InkcaseError as error:
            self.said.emit(str(error))
