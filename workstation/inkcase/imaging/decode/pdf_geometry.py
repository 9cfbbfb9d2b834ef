"""Places on a PDF page, in view space: the page's units from the top left of what a viewer shows."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from pikepdf import Matrix

POINTS_PER_INCH = 72
Point = tuple[float, float]


class Box(NamedTuple):
    """An upright rectangle. It is empty if its sides have crossed."""

    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return max(self.right - self.left, 0)

    @property
    def height(self) -> float:
        return max(self.bottom - self.top, 0)

    @property
    def area(self) -> float:
        return self.width * self.height

    def corners(self) -> list[Point]:
        """The corners, in order round the box."""
        left, top, right, bottom = self
        return [(left, top), (right, top), (right, bottom), (left, bottom)]

    def within(self, other: "Box") -> "Box":
        """The part of this box that is inside the other."""
        return Box(
            max(self.left, other.left),
            max(self.top, other.top),
            min(self.right, other.right),
            min(self.bottom, other.bottom),
        )

    def grown(self, margin: float) -> "Box":
        """This box with a margin all round, or made smaller by a negative one."""
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def holds(self, other: "Box") -> bool:
        """Whether the other box is wholly inside this one."""
        return other.within(self) == other

    def through(self, matrix: Matrix) -> "Box":
        """The smallest box that holds this one after the transformation."""
        return around(matrix.transform(corner) for corner in self.corners())


UNIT_SQUARE = Box(0, 0, 1, 1)  # where PDF puts every picture, before its matrix


def inverse(matrix: Matrix) -> Matrix:
    """The transformation that undoes this one. pikepdf 10.13's own gets the translation wrong."""
    a, b, c, d, e, f = matrix.shorthand
    return Matrix(1, 0, 0, 1, -e, -f) @ Matrix(a, b, c, d, 0, 0).inverse()


def around(points: Iterable[Point]) -> Box:
    """The smallest box that holds the points."""
    xs, ys = zip(*points, strict=True)
    return Box(min(xs), min(ys), max(xs), max(ys))


def union(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds the boxes."""
    return around(corner for box in boxes for corner in box.corners())


@dataclass(frozen=True)
class View:
    """How a page is shown."""

    matrix: Matrix  # from the page's own space to view space
    box: Box  # what is shown
    sheet: Box  # the whole page, before its crop box
    units_per_inch: float


def view_of(shown: Box, sheet: Box, rotation: int, user_unit: float) -> View:
    """The view of a page with these boxes in its own space, turned clockwise by `rotation` degrees."""
    turned = {
        0: Matrix(1, 0, 0, -1, 0, 0),
        90: Matrix(0, 1, 1, 0, 0, 0),
        180: Matrix(-1, 0, 0, 1, 0, 0),
        270: Matrix(0, -1, -1, 0, 0, 0),
    }[rotation]
    box = shown.through(turned)
    matrix = turned @ Matrix(1, 0, 0, 1, -box.left, -box.top)
    return View(matrix, shown.through(matrix), sheet.through(matrix), POINTS_PER_INCH / user_unit)
