"""Marks and measurements on pages: what they measure, and what is drawn for them."""

import cmath
import math
import statistics
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import pairwise

from inkcase.cases.storage.bench_records import Annotation
from inkcase.cases.storage.case import Case
from inkcase.imaging.display.drawing import Label, Sketch, polyline
from inkcase.ink.units import MM_PER_INCH
from inkcase.sdk import Mark, Point

MEASUREMENTS = ("distance", "angle", "slant")


@dataclass(frozen=True)
class Note:
    page_id: int
    item_id: int
    text: str


def notes(case: Case) -> list[Note]:
    """Every text that the examiner has put on a page."""
    marks = case.records(Annotation).values()
    return [Note(mark.page_id, case.pages[mark.page_id].item_id, mark.text) for mark in marks if mark.text]


def on_page(case: Case, page_id: int) -> dict[str, Annotation]:
    return {key: mark for key, mark in case.records(Annotation).items() if mark.page_id == page_id}


def slant_points(one: Point, other: Point, turn: float) -> tuple[Point, ...]:
    """A slant from two points of a stroke, on a page turned by `turn` degrees to level its baseline."""
    along = cmath.rect(1, -math.radians(turn))
    top, foot = sorted((complex(*one), complex(*other)), key=lambda point: (point / along).imag)
    return tuple((p.real, p.imag) for p in (top, foot, foot + 0.7 * abs(top - foot) * along))


def _sweep(mark: Annotation) -> tuple[complex, complex, float]:
    """An angle's vertex, the shorter arm's length along the first, and the turn to the second arm."""
    one, vertex, other = (complex(*point) for point in mark.points)
    first, second = one - vertex, other - vertex
    arm = cmath.rect(min(abs(first), abs(second)), cmath.phase(first))
    return vertex, arm, cmath.phase(second * first.conjugate())


def value(mark: Annotation, dpi: float | None) -> tuple[float, str]:
    """A measurement and its unit. There are no millimetres while the scale is unknown."""
    if mark.shape != "distance":
        return abs(math.degrees(_sweep(mark)[2])), "°"
    pixels = math.dist(*mark.points)
    return (pixels / dpi * MM_PER_INCH, " mm") if dpi else (pixels, " px")


def _written(amount: float, unit: str) -> str:
    return f"{amount:.{0 if unit == ' px' else 1}f}{unit}"


def reading(mark: Annotation, dpi: float | None) -> str:
    """Empty for a mark that measures nothing."""
    return _written(*value(mark, dpi)) if mark.shape in MEASUREMENTS else ""


def mean_slant(marks: Iterable[Annotation]) -> str:
    """Empty for fewer than two slants."""
    slants = [value(mark, None)[0] for mark in marks if mark.shape == "slant"]
    if len(slants) < 2:
        return ""
    mean, spread = statistics.mean(slants), statistics.stdev(slants)
    return f"{mean:.1f}° (SD {spread:.1f}°, {len(slants)} strokes)"


def _line(*points: complex) -> Mark:
    return Mark("line", tuple((point.real, point.imag) for point in points))


def lines(mark: Annotation) -> tuple[Mark, ...]:
    match mark.shape:
        case "note":
            return ()
        case "box":
            (x0, y0), (x1, y1) = mark.points
            return (Mark("polygon", ((x0, y0), (x1, y0), (x1, y1), (x0, y1))),)
        case "arrow":
            return (Mark("arrow", mark.points),)
        case "distance":
            start, end = (complex(*point) for point in mark.points)
            tick = cmath.rect(min(0.12 * abs(end - start), 14), cmath.phase(end - start)) * 1j
            return _line(start, end), *(_line(point - tick, point + tick) for point in (start, end))
        case "angle" | "slant":
            vertex, arm, sweep = _sweep(mark)
            arc = (vertex + arm * cmath.rect(0.45, sweep * step / 16) for step in range(17))
            return Mark("line", mark.points), _line(*arc)
    return (Mark("line", mark.points),)


def sketch(mark: Annotation, dpi: float | None, words: str) -> Sketch:
    """`words` stand for the mark's text: the start of it on screen, and a letter in a figure."""
    text = " ".join(filter(None, ("slant" if mark.shape == "slant" else "", reading(mark, dpi), words)))
    xs, ys = zip(*mark.points, strict=True)
    at = mark.points[0] if mark.shape in ("arrow", "slant") else (max(xs), min(ys))
    label = Label(
        at, text, mark.shape == "note", (*mark.points, (statistics.fmean(xs), statistics.fmean(ys)))
    )
    return Sketch(lines(mark), (label,) if text else ())


def distance_to(mark: Annotation, point: Point) -> float:
    """From a point of the page to the nearest part of what is drawn."""
    here, paths = complex(*point), [polyline(line) for line in lines(mark)] or [list(mark.points) * 2]

    def to_segment(start: complex, end: complex) -> float:
        share = min(max(((here - start) / (end - start)).real, 0), 1) if end != start else 0
        return abs(start + share * (end - start) - here)

    return min(to_segment(complex(*a), complex(*b)) for path in paths for a, b in pairwise(path))
