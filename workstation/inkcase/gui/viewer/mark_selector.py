"""Choosing a mark or a region on a page, and moving, reshaping, rewording or withdrawing it."""

import math
from dataclasses import replace

from PyQt6.QtCore import QPoint, QPointF

from inkcase.cases.bench import annotations
from inkcase.cases.bench.editing import adding, name_of, withdrawing
from inkcase.cases.storage.bench_records import Annotation
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.gui.dialogs import bench_forms
from inkcase.gui.viewer.edit_queue import EditQueue
from inkcase.gui.viewer.gestures import Gesture, Points
from inkcase.gui.viewer.page_pane import Drawn, PagePane
from inkcase.gui.viewer.page_view import HANDLE
from inkcase.imaging.display.drawing import Sketch
from inkcase.ink import regions
from inkcase.sdk import Point, Region

SMALLEST = 4  # pixels; the least width or height of a region


def as_mark(drawn: Drawn) -> Annotation:
    if isinstance(drawn, Annotation):
        return drawn
    return Annotation(drawn.page_id, "box", regions.corners(drawn.region))


class MarkSelector(Gesture):
    """Only what is already chosen can be dragged, so that moving the page never moves a mark."""

    def __init__(self, case: Case, pane: PagePane, edits: EditQueue) -> None:
        self._case, self._pane, self._edits = case, pane, edits
        self._start: Point = (0, 0)
        self._grip: int | None = None
        self._moved: Annotation | None = None

    @property
    def chosen(self) -> Drawn | None:
        return self._pane.drawn().get(self._pane.chosen) if self._pane.chosen else None

    def key_at(self, point: Point, reach: float, inside: bool = False) -> str:
        """What has a line within reach; or, with `inside`, the smallest region round the point."""
        drawn = self._pane.drawn()
        away = {key: annotations.distance_to(as_mark(each), point) for key, each in drawn.items()}
        if away and min(away.values()) <= reach:
            return min(away, key=away.__getitem__)
        spot = Region(int(point[0]), int(point[1]), 1, 1)
        sizes = {
            key: regions.area(each.region)
            for key, each in drawn.items()
            if inside and isinstance(each, Selection) and regions.overlap(each.region, spot)
        }
        return min(sizes, key=sizes.__getitem__, default="")

    def grips(self) -> Points:
        if not (chosen := self._moved or self.chosen):
            return ()
        mark = as_mark(chosen)
        return (mark.points[0], mark.points[-1]) if mark.shape == "freehand" else mark.points

    def press(self, point: Point, reach: float) -> bool:
        near = [index for index, grip in enumerate(self.grips()) if math.dist(grip, point) <= reach]
        key = self._pane.chosen if near else self.key_at(point, reach)
        if not ((chosen := self.chosen) and key == self._pane.chosen and self._edits.allowed):
            self._pane.chosen = key
            return False
        self._start, self._moved = point, as_mark(chosen)
        self._grip = near[0] if near and self._moved.shape != "freehand" else None
        return True

    def move(self, point: Point) -> bool:
        if not (self._moved and (chosen := self.chosen)):
            return False
        points, page = list(as_mark(chosen).points), self._case.pages[chosen.page_id]
        if self._grip is None:
            xs, ys = zip(*points, strict=True)
            across = min(max(point[0] - self._start[0], -min(xs)), page.width - max(xs))
            down = min(max(point[1] - self._start[1], -min(ys)), page.height - max(ys))
            points = [(round(x + across, 2), round(y + down, 2)) for x, y in points]
        else:
            points[self._grip] = point
        self._moved = replace(self._moved, points=tuple(points))
        return True

    def release(self, point: Point, dragged: bool) -> None:
        self.move(point)
        moved, self._moved, chosen = self._moved, None, self.chosen
        if not (moved and dragged):
            return
        region = regions.around(moved.points)
        if not isinstance(chosen, Selection):
            self._change(moved, "Moved")
        elif min(region.width, region.height) >= SMALLEST:
            self._change(replace(chosen, region=region), "Moved")

    def _change(self, drawn: Drawn, verb: str) -> None:
        if isinstance(drawn, Selection) and drawn.word:
            self._edits.collect(drawn, verb, self._pane.chosen)
        else:
            self._edits.make(adding(self._case, drawn, verb, self._pane.chosen))

    def cancel(self) -> bool:
        busy, self._moved, self._pane.chosen = bool(self._moved or self.chosen), None, ""
        return busy

    def sketch(self) -> Sketch:
        return self._pane.sketch_of(self._moved) if self._moved else Sketch()

    def double_click(self) -> bool:
        if not (self._edits.allowed and self.can_reword):
            return False
        self.reword()
        return True

    def reword(self) -> None:
        chosen = self.chosen
        if isinstance(chosen, Annotation):
            bench_forms.ask_text(self._pane, chosen, lambda mark: self._change(mark, "Reworded"))
        elif chosen and chosen.word:
            bench_forms.ask_word(
                self._pane, self._case, chosen, lambda each: self._change(each, "Renamed an instance")
            )

    def withdraw(self) -> None:
        if chosen := self.chosen:
            self._edits.make(withdrawing(self._case, self._pane.chosen, chosen))

    def choose_at(self, point: QPoint) -> None:
        """Choose what is under a point of the view, counting the inside of a region."""
        view = self._pane.view
        self._pane.chosen = self.key_at(view.on_page(QPointF(point)), HANDLE / view.zoom, inside=True)
        view.update()

    @property
    def chosen_name(self) -> str:
        chosen = self.chosen
        return name_of(self._case, self._pane.chosen, chosen) if chosen else ""

    @property
    def can_reword(self) -> bool:
        chosen = self.chosen
        return isinstance(chosen, Annotation) or (chosen is not None and chosen.word != "")
