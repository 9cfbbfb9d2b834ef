"""What the left button does on a page. Points are in page pixels."""

import math
from collections.abc import Callable

from PyQt6.QtCore import Qt

from inkcase.imaging.display.drawing import Sketch
from inkcase.sdk import Point

Points = tuple[Point, ...]


class Gesture:
    """This one does nothing, which leaves the button to move the page."""

    cursor = Qt.CursorShape.ArrowCursor

    def press(self, point: Point, reach: float) -> bool:
        """Whether it takes the press. What lies within `reach` of the point is under the pointer."""
        return False

    def move(self, point: Point) -> bool:
        """Whether there is something new to draw."""
        return False

    def release(self, point: Point, dragged: bool) -> None:
        pass

    def double_click(self) -> bool:
        """Whether it takes the double click, which is otherwise a press."""
        return False

    def cancel(self) -> bool:
        """Whether anything was under way."""
        return False

    def sketch(self) -> Sketch:
        return Sketch()

    def grips(self) -> Points:
        return ()


class Placer(Gesture):
    """Takes `count` points, by clicks or by a drag from the first to the second."""

    cursor = Qt.CursorShape.CrossCursor

    def __init__(
        self, count: int, show: Callable[[Points], Sketch], done: Callable[[Points], object]
    ) -> None:
        self._count, self._show, self._done = count, show, done
        self._points: list[Point] = []
        self._pointer: Point = (0, 0)
        self._reach = 0.0

    def press(self, point: Point, reach: float) -> bool:
        self._points, self._pointer, self._reach = self._points or [point], point, reach
        return True

    def move(self, point: Point) -> bool:
        self._pointer = point
        return bool(self._points)

    def release(self, point: Point, dragged: bool) -> None:
        if 0 < len(self._points) < self._count and math.dist(point, self._points[-1]) > self._reach / 2:
            self._points.append(point)
        if len(self._points) == self._count:
            self._finish()

    def _finish(self) -> None:
        points, self._points = tuple(self._points), []
        self._done(points)

    def cancel(self) -> bool:
        points, self._points = self._points, []
        return bool(points)

    def sketch(self) -> Sketch:
        return self._show((*self._points, self._pointer)) if self._points and self._count > 1 else Sketch()


class Boxer(Placer):
    """A drag gives two opposite corners, and a click gives one point."""

    def release(self, point: Point, dragged: bool) -> None:
        if self._points:
            if dragged:
                self._points.append(point)
            self._finish()


class Tracer(Placer):
    """A drag gives its whole path."""

    def move(self, point: Point) -> bool:
        if self._points and math.dist(point, self._points[-1]) > self._reach / 4:
            self._points.append(point)
        return super().move(point)

    def release(self, point: Point, dragged: bool) -> None:
        if len(self._points) > 1 or (self._points and dragged):
            self._points.append(point)
            self._finish()
        self.cancel()
