"""Where a finding lies on its page."""

from collections.abc import Iterable

from inkcase.sdk import Mark, Point, box


def extent(marks: Iterable[Mark]) -> tuple[Point, ...]:
    """The corners of the upright box round the marks, clockwise from the top left; none without marks."""
    if not (points := [point for mark in marks for point in mark.points]):
        return ()
    xs, ys = zip(*points, strict=True)
    return box(min(xs), min(ys), max(xs) - min(xs), max(ys) - min(ys))


def grown(corners: tuple[Point, ...], share: float) -> tuple[Point, ...]:
    """With a margin of this share of its shorter side."""
    (left, top), _, (right, bottom), _ = corners
    margin = share * min(right - left, bottom - top)
    return box(left - margin, top - margin, right - left + 2 * margin, bottom - top + 2 * margin)
