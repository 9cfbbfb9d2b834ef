"""Arithmetic on upright rectangles, in whole pixels. A region covers x to x + width, and y to y + height."""

from collections.abc import Iterable

from inkcase.sdk import Point, Region

ORIGIN = Region(0, 0, 0, 0)


def around(points: Iterable[Point]) -> Region:
    """The bounding rectangle of one or more (x, y) points, with its edges rounded to whole pixels."""
    xs, ys = zip(*points, strict=True)
    left, top = round(min(xs)), round(min(ys))
    return Region(left, top, round(max(xs)) - left, round(max(ys)) - top)


def corners(region: Region) -> tuple[Point, Point]:
    """The top left and bottom right corners, each as (x, y). The second lies just past the last pixel."""
    return (region.x, region.y), (region.x + region.width, region.y + region.height)


def middle(region: Region) -> Point:
    """The centre, as (x, y)."""
    return region.x + region.width / 2, region.y + region.height / 2


def grown(region: Region, margin: float) -> Region:
    """Larger by `margin` pixels, rounded, on every side. It is not clipped to any page."""
    by = round(margin)
    return Region(region.x - by, region.y - by, region.width + 2 * by, region.height + 2 * by)


def common(one: Region, other: Region) -> Region:
    """The intersection. It has no width or no height if the two do not meet."""
    left, top = max(one.x, other.x), max(one.y, other.y)
    right = min(one.x + one.width, other.x + other.width)
    bottom = min(one.y + one.height, other.y + other.height)
    return Region(left, top, max(right - left, 0), max(bottom - top, 0))


def area(region: Region) -> int:
    """The area in square pixels."""
    return region.width * region.height


def overlap(one: Region, other: Region) -> float:
    """The share of the smaller rectangle that lies in the larger, from 0 to 1."""
    return area(common(one, other)) / max(min(area(one), area(other)), 1)
