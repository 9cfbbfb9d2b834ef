"""What marks and plots look like, so that the screen, the PDF and overlays all draw the same."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from inkcase.sdk import Mark, Plot, Point, Region, Tone, box

TEXT_HEIGHT = 0.8  # the font size, as a share of the height of a text mark
BASELINE = 0.36  # below the middle of the text, in font sizes
DOUBLE_GAP = 0.02  # between the lines of a double box, as a share of its longer side


@dataclass(frozen=True)
class Style:
    colour: str
    dashes: tuple[float, ...] = ()  # in line widths


STYLES: dict[Tone, Style] = {
    "plain": Style("#555555"),
    "note": Style("#1565c0"),
    "good": Style("#00796b"),
    "bad": Style("#d32f2f", (4, 2.5)),
    "doubt": Style("#d17a00", (1, 2)),
}
PEN = Style("#a0189c")  # the examiner's own marks, as against an analyzer's


@dataclass(frozen=True)
class Label:
    """Words beside a point of the page, which stay upright and of one size however the page is shown."""

    at: Point
    text: str
    pinned: bool = False  # the point itself is marked
    otherwise: tuple[Point, ...] = ()  # where it goes if that point is out of sight

    def corner(self, size: Point, gap: float, within: Point) -> Point:
        """The top left of a box of this size above and to the right of the point, kept inside a picture."""
        x, y = self.at[0] + gap, self.at[1] - gap - size[1]
        return max(min(x, within[0] - size[0]), 0), max(min(y, within[1] - size[1]), 0)


@dataclass(frozen=True)
class Sketch:
    """What is drawn in the examiner's pen."""

    marks: tuple[Mark, ...] = ()
    labels: tuple[Label, ...] = ()

    def __add__(self, other: "Sketch") -> "Sketch":
        return Sketch(self.marks + other.marks, self.labels + other.labels)

    def placed(self, placing: Callable[[Point], Point], within: Point) -> "Sketch":
        """On a picture of this width and height, without the labels that have no place on it."""
        labels = []
        for label in self.labels:
            places = map(placing, (label.at, *label.otherwise))
            if at := next(((x, y) for x, y in places if 0 <= x <= within[0] and 0 <= y <= within[1]), None):
                labels.append(Label(at, label.text, label.pinned))
        marks = (replace(mark, points=tuple(map(placing, mark.points))) for mark in self.marks)
        return Sketch(tuple(marks), tuple(labels))


def region_mark(region: Region, excluded: bool) -> Mark:
    return Mark(
        "polygon", box(region.x, region.y, region.width, region.height), tone="doubt" if excluded else "note"
    )


def handwriting_marks(region: Region) -> list[Mark]:
    """A double box, for a region that the examiner says is handwriting."""
    gap = min(DOUBLE_GAP * max(region.width, region.height), region.width / 4, region.height / 4)
    inner = box(region.x + gap, region.y + gap, region.width - 2 * gap, region.height - 2 * gap)
    return [region_mark(region, False), Mark("polygon", inner)]


def polyline(mark: Mark) -> list[Point]:
    """The line to draw for a mark that is not text."""
    points = list(mark.points)
    if mark.shape in ("polygon", "patch"):
        return [*points, points[0]]
    if mark.shape == "arrow":
        (x0, y0), (x1, y1) = points[-2:]
        angle, size = math.atan2(y1 - y0, x1 - x0), min(0.3 * math.hypot(x1 - x0, y1 - y0), 45)
        barbs = [(x1 - size * math.cos(angle + a), y1 - size * math.sin(angle + a)) for a in (0.45, -0.45)]
        return [*points, barbs[0], points[-1], barbs[1]]
    return points


def text_frame(mark: Mark, length: float) -> tuple[float, float, float, float, float, float]:
    """The affine map (a, b, c, d, x, y) that fits text of size 1 and this `length` into its mark.

    The text starts at the origin on its baseline, with y down: a point (u, v) of it lands at
    (a u + c v + x, b u + d v + y).
    """
    first, second, third, fourth = (complex(*point) for point in mark.points)
    across, down = (second + third - first - fourth) / 2, (third + fourth - first - second) / 2
    size = min(TEXT_HEIGHT * abs(down), abs(across) / max(length, 1e-6))
    u, v = (size * side / (abs(side) or 1) for side in (across, down))
    start = (first + second + third + fourth) / 4 - u * length / 2 + v * BASELINE
    return u.real, u.imag, v.real, v.imag, start.real, start.imag


def plot_marks(plot: Plot, width: float, height: float, text: float) -> list[Mark]:
    """A plot laid out in a box, with lines of lettering `text` high."""
    left, right = (4.2 if plot.y_label else 1) * text, width - text
    top, bottom = 1.6 * text, height - 2.5 * text
    (x0, _), (x1, _), (y0, _), (y1, _) = plot.x_ticks[0], plot.x_ticks[-1], plot.y_ticks[0], plot.y_ticks[-1]

    def at(x: float, y: float) -> Point:
        across, up = min(max((x - x0) / (x1 - x0), 0), 1), min(max((y - y0) / (y1 - y0), 0), 1)
        return left + across * (right - left), bottom - up * (bottom - top)

    def label(words: str, x: float, y: float, room: float, tone: Tone = "plain") -> Mark:
        return Mark("text", box(x - room / 2, y - text / 2, room, text), words, tone)

    marks = [Mark("line", ((left, bottom), (right, bottom)), tone="plain")]
    for value, words in plot.x_ticks:
        x = at(value, y0)[0]
        marks += [Mark("line", ((x, bottom), (x, bottom + text / 4)), tone="plain")]
        marks += [label(words, x, bottom + 0.8 * text, 3 * text)]
    marks.append(label(plot.x_label, (left + right) / 2, bottom + 1.9 * text, right - left))
    if plot.y_label:
        corners = box(0, top, text, bottom - top)
        marks += [Mark("text", (corners[3], *corners[:3]), plot.y_label, "plain")]
        marks += [Mark("line", ((left, top), (left, bottom)), tone="plain")]
        for value, words in plot.y_ticks:
            y = at(x0, value)[1]
            marks += [Mark("line", ((left - text / 4, y), (left, y)), tone="plain")]
            marks += [label(words, left - 1.6 * text, y, 2.5 * text)]
    slot = (right - left) / len(plot.series)
    for index, series in enumerate(plot.series):
        x, room = left + index * slot, min(slot - 2.6 * text, 0.45 * text * len(series.label))
        marks += [Mark("line", tuple(at(*point) for point in series.points), tone=series.tone)]
        marks += [Mark("line", ((x, text / 2), (x + 2 * text, text / 2)), tone=series.tone)]
        marks += [label(series.label, x + 2.3 * text + room / 2, text / 2, room)]
    if plot.pointer:
        x = at(plot.pointer[0], y0)[0]
        marks += [Mark("line", ((x, top + text), (x, bottom)))]
        marks += [
            Mark(
                "polygon", ((x, bottom), (x - text / 3, bottom - text / 2), (x + text / 3, bottom - text / 2))
            )
        ]
        marks += [label(plot.pointer[1], x, top + 0.4 * text, 7 * text, "note")]
    return marks
