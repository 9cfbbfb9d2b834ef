"""The tools beside the pages: what each draws while it is dragged, and what it does when let go."""

import math
from dataclasses import dataclass
from functools import partial

from PyQt6.QtCore import QObject, pyqtSignal

from inkcase.cases.bench import annotations
from inkcase.cases.bench.editing import Change, adding
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.handwriting.overruling import picking_ink
from inkcase.cases.storage.bench_records import Annotation, Shape
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.dialogs import bench_forms
from inkcase.gui.viewer.desk import Desk
from inkcase.gui.viewer.edit_queue import EditQueue
from inkcase.gui.viewer.gestures import Boxer, Gesture, Placer, Points, Tracer
from inkcase.gui.viewer.mark_selector import SMALLEST, MarkSelector
from inkcase.gui.viewer.page_pane import PagePane
from inkcase.gui.viewer.tool import Tool
from inkcase.imaging.display.drawing import Label, Sketch
from inkcase.ink import regions
from inkcase.ink.colour import colour_at
from inkcase.sdk import InkcaseError, Point, Region


@dataclass(frozen=True)
class _Drawing:
    shape: Shape  # how it looks while it is drawn
    points: int = 2
    gesture: type[Placer] = Placer


_BOX = _Drawing("box", gesture=Boxer)
DRAWINGS = {  # for every tool but Select, which draws nothing
    Tool.COLLECT: _BOX,
    Tool.REGION: _BOX,
    Tool.EXCLUDE: _BOX,
    Tool.HANDWRITING: _BOX,
    Tool.INK: _Drawing("note", points=1),
    Tool.DISTANCE: _Drawing("distance"),
    Tool.ANGLE: _Drawing("angle", points=3),
    Tool.SLANT: _Drawing("slant"),
    Tool.SCALE: _Drawing("distance"),
    Tool.BOX: _BOX,
    Tool.ARROW: _Drawing("arrow"),
    Tool.FREEHAND: _Drawing("freehand", gesture=Tracer),
    Tool.NOTE: _Drawing("note", points=1),
    Tool.LEVEL: _Drawing("freehand"),
    Tool.ALIGN: _Drawing("note", points=1),
}


class Toolbox(QObject):
    said = pyqtSignal(str)
    taken_up = pyqtSignal()
    put_down = pyqtSignal()  # the tool in hand has done its work, and Select should be taken up
    collected = pyqtSignal(PagePane, tuple)  # a click, or two corners

    def __init__(self, parent: QObject, case: Case, desk: Desk, edits: EditQueue) -> None:
        super().__init__(parent)
        self._case, self._desk, self._edits = case, desk, edits
        self.in_hand = Tool.SELECT
        self._instructions = ""
        self._selectors = {pane: MarkSelector(case, pane, edits) for pane in desk.panes}
        self._pins: dict[PagePane, list[Point]] = {pane: [] for pane in desk.panes}
        for pane in desk.panes:
            pane.view.set_gesture(self._selectors[pane])
            pane.turned_to.connect(self._unpin)

    @property
    def selector(self) -> MarkSelector:
        """The active pane's."""
        return self._selectors[self._desk.active]

    def take_up(self, tool: Tool, instructions: str) -> None:
        """The instructions are said now, and again if the tool is used wrongly."""
        self.in_hand, self._instructions = tool, instructions
        if tool is Tool.SELECT:
            self.said.emit(f"{instructions}.")
        else:
            self.said.emit(f"{instructions}. Hold Space to move the page.")
        self._unpin()
        if tool is Tool.ALIGN:
            self._desk.lay_over(False)
        for pane in self._desk.panes:
            gesture: Gesture = self._selectors[pane]
            if tool is not Tool.SELECT:
                pane.chosen = ""
                show, done = partial(self._show, tool, pane), partial(self._finish, tool, pane)
                gesture = DRAWINGS[tool].gesture(DRAWINGS[tool].points, show, done)
            pane.view.set_gesture(gesture)
        self.taken_up.emit()

    @property
    def is_marking(self) -> bool:
        """The tool in hand is for the examiner's own work, and not for what an analyzer is given."""
        return self.in_hand not in (Tool.SELECT, Tool.REGION, Tool.EXCLUDE, Tool.HANDWRITING, Tool.INK)

    def escape(self) -> None:
        """Give up what is being drawn or, failing that, the tool."""
        cancelled = [pane.view.gesture.cancel() for pane in self._desk.panes]
        if not any(cancelled):
            self.put_down.emit()
        self._unpin()

    def _mark(self, tool: Tool, pane: PagePane, points: Points) -> Annotation:
        assert pane.page_id
        drawing = DRAWINGS[tool]
        if drawing.shape == "slant":
            points = annotations.slant_points(points[0], points[1], pane.view.turn)
        return Annotation(pane.page_id, "freehand" if len(points) < drawing.points else drawing.shape, points)

    def _show(self, tool: Tool, pane: PagePane, points: Points) -> Sketch:
        return pane.sketch_of(self._mark(tool, pane, points))

    def _finish(self, tool: Tool, pane: PagePane, points: Points) -> None:
        assert pane.page_id
        page_id, case, region = pane.page_id, self._case, regions.around(points)
        thin = DRAWINGS[tool].gesture is Boxer and min(region.width, region.height) < SMALLEST
        if tool is Tool.COLLECT and (len(points) == 1 or not thin):
            self.collected.emit(pane, points)
        elif thin:
            self.said.emit(f"{self._instructions}.")
        elif tool in (Tool.REGION, Tool.EXCLUDE):
            self._edits.make(adding(case, Selection(page_id, region, exclude=tool is Tool.EXCLUDE)))
        elif tool is Tool.HANDWRITING:
            self._edits.make(adding(case, Selection(page_id, region, handwritten=True)))
        elif tool is Tool.INK:
            self._edits.make_later(partial(self._picking_ink, page_id, points[0]))
        elif tool is Tool.SCALE:
            bench_forms.ask_scale(
                pane,
                case,
                page_id,
                points,
                lambda scale: self._edits.make(adding(case, scale, "Set", str(page_id))),
            )
        elif tool is Tool.LEVEL:
            (x0, y0), (x1, y1) = points
            tilt = math.degrees(math.atan2(y1 - y0, x1 - x0)) + pane.view.turn
            pane.view.set_turn(pane.view.turn - math.remainder(tilt, 180))
            self.put_down.emit()
        elif tool is Tool.ALIGN:
            self._pin(pane, points[0])
        elif tool is Tool.NOTE:
            bench_forms.ask_text(pane, self._mark(tool, pane, points), partial(self._keep, pane))
        else:
            self._keep(pane, self._mark(tool, pane, points))

    def _picking_ink(self, page_id: int, point: Point) -> Change:
        """For the sample that the stroke belongs to."""
        sample = Samples.of(self._case).owner(page_id, Region(int(point[0]), int(point[1]), 1, 1))
        pixels = self._desk.pages.pyramid(page_id).levels[0]
        return picking_ink(self._case, sample, colour_at(pixels, point))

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
        self.put_down.emit()
        try:
            self._desk.align(below, above)
            self.said.emit("Aligned. Shift and the arrow keys nudge the overlay.")
        except InkcaseError as error:
            self.said.emit(str(error))
