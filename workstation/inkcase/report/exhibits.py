"""Saved figures and comparison charts as parts of a report."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import Any

from reportlab import platypus

from inkcase.cases.bench import annotations, views
from inkcase.cases.bench.charts import Chart
from inkcase.cases.bench.exhibits import Exhibit
from inkcase.cases.storage.bench_records import SavedFigure, View
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.imaging.decode.document import encode
from inkcase.imaging.display.drawing import Sketch
from inkcase.ink.pixels import Pixels
from inkcase.report.pdf import text
from inkcase.report.pdf.figures import Picture, ScaleBar, SketchedFigure
from inkcase.report.pdf.images import Fitted
from inkcase.report.pdf.layout import Layout
from inkcase.sdk import Page, Region, Table, Task

SHARPNESS = 3  # pixels to a point
TALLEST_VIEW = 340  # points, as are the sizes below
WIDE = 2  # views this many times as wide as high are printed one above the other
CROP_DPI = 108  # points to an inch of the page: half as large again as life
TALLEST_CROP = 70
UNSCALED_CROP = 36
LINES_A_FIGURE = 4
WORDS = 130  # room for a heading and a caption
GAP = 6
SLANT = "A slant is the angle from the baseline to a stroke: 90° is upright, and less leans to the right."


def _widths(case: Case, shown: Sequence[View], room: float) -> tuple[list[float], str]:
    """How wide to print each view, and what to say of their scales."""
    widths = [min(room, TALLEST_VIEW * view.size[0] / view.size[1]) for view in shown]
    inches = [view.size[0] / dpi for view in shown if (dpi := case.dpi(view.page_id))]
    if len(shown) == 1:
        return widths, ""
    if len(inches) < len(shown):
        return widths, "Their sizes cannot be compared."
    scales = [width / own for width, own in zip(widths, inches, strict=True)]
    if max(scales) > 3 * min(scales):
        return widths, "They are not shown at the same scale."
    return [min(scales) * own for own in inches], "Both are shown at the same scale."


def _add_figure(out: Layout, case: Case, figure: SavedFigure, task: Task) -> None:
    shown, pages = [views.trimmed(case, view) for view in figure.views], views.Pages(case)
    stacked = all(view.size[0] > WIDE * view.size[1] for view in shown)
    widths, scales = _widths(case, shown, out.width / (1 if stacked else len(shown)) - 8)
    sides = [""] if len(shown) == 1 else ["Above: ", "Below: "] if stacked else ["Left: ", "Right: "]
    parts, said = [], []
    notes: list[str] = []
    for side, view, width in zip(sides, shown, widths, strict=True):
        task.progress("Writing the report")
        placing, size = views.framing(view, SHARPNESS * width)
        dpi, sketch = case.dpi(view.page_id), Sketch()
        for mark in view.annotations:
            own = annotations.sketch(mark, dpi, f"[{len(notes) + 1}]" if mark.text else "").placed(
                placing, size
            )
            if mark.text and own.labels:
                notes.append(f"[{len(notes) + 1}] {mark.text}")
            sketch += own
        page = Page(pages.scene(view).render(placing, size))
        parts.append(
            SketchedFigure(Picture(page, Region(0, 0, *size), dpi and dpi * placing.zoom), sketch, width)
        )
        said.append(side + views.view_words(case, view))
    out.heading(figure.title, 1, (sum if stacked else max)(part.height for part in parts) + WORDS)
    out.figure([parts] if stacked else parts, " ".join(filter(None, (*said, scales))))
    out.say("\n".join([figure.caption, *notes]))


def _crop_lines(
    case: Case, instances: Sequence[Selection], crops: dict[Selection, Pixels], dpi: float, room: float
) -> list[Any]:
    """The crops in rows, each over the name of its page and its place there."""
    lines: list[list[tuple[Any, Any, float]]] = []
    for each in instances:
        own, region = case.dpi(each.page_id), each.region
        zoom = dpi / own if own else min(UNSCALED_CROP / region.height, (room - GAP) / region.width)
        image = Fitted(encode(crops[each], longest=900), zoom * region.width, zoom * region.height, math.inf)
        place = f"{case.page_name(each.page_id)} · {region.x}, {region.y}"
        if not own:
            place += "\nscale unknown"
        width = max(zoom * region.width, 66) + GAP
        if not lines or sum(cell[2] for cell in lines[-1]) + width > room:
            lines.append([])
        lines[-1].append((image, text.paragraph(place, text.SMALL), width))
    style = [
        ("FONTNAME", (0, 0), (-1, -1), text.FONT),
        ("VALIGN", (0, 1), (-1, 1), "TOP"),
        *((f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT", "TOP")),
    ]
    columns = (zip(*line, strict=True) for line in lines)
    return [platypus.Table([a, b], widths, style=style, hAlign="LEFT") for a, b, widths in columns]


def _add_chart(out: Layout, case: Case, title: str, chart: Chart, task: Task) -> None:
    every = sorted((each for row in chart.rows for each in row[1] + row[2]), key=lambda each: each.page_id)
    crops: dict[Selection, Pixels] = {}
    for page_id, group in groupby(every, lambda each: each.page_id):
        task.progress("Writing the report")
        own = list(group)
        crops |= zip(own, views.Pages(case).crops(page_id, [each.region for each in own]), strict=True)
    out.heading(title, 1, LINES_A_FIGURE * 50 + WORDS)
    out.say(
        "The examiner chose these instances, which need not be all that there are. Each is cut from its page "
        "without viewing filters; under it are the page and the pixel at its top left corner."
    )
    room, names = out.width / 2 - 10, (chart.questioned.name, chart.known.name)
    for word, *sides in chart.rows:
        fits = [
            known * min((room - GAP) / each.region.width, TALLEST_CROP / each.region.height)
            for each in sides[0] + sides[1]
            if (known := case.dpi(each.page_id))
        ]
        dpi = min([CROP_DPI, *fits])
        lines = [_crop_lines(case, side, crops, dpi, room) for side in sides]
        count = max(map(len, lines))
        for start in range(0, count, LINES_A_FIGURE):
            parts = [
                [
                    text.paragraph(name, text.SMALL_BOLD),
                    platypus.Spacer(1, 3),
                    *(
                        side[start : start + LINES_A_FIGURE]
                        if side
                        else [text.paragraph("None collected.", text.SMALL)]
                    ),
                ]
                for name, side in zip(names, lines, strict=True)
            ]
            if fits:
                parts[0].append(ScaleBar(dpi, room / 3))
            counts = f"{len(sides[0])} from {names[0]} and {len(sides[1])} from writer {chart.known.key}"
            scale = ", at one scale" if len(fits) == len(sides[0] + sides[1]) else ""
            out.figure(parts, f"“{word}”{', continued' if start else ''}: {counts}{scale}.")


def add_exhibit(out: Layout, case: Case, exhibit: Exhibit, task: Task) -> None:
    """Its heading, and its numbered figures or its table."""
    content = exhibit.content
    if isinstance(content, Table):
        out.heading(exhibit.title, 1, WORDS + 100)
        out.table(content)
        if any("slant" in row for row in content.rows):
            out.say(SLANT, text.CAPTION)
    elif isinstance(content, Chart):
        _add_chart(out, case, exhibit.title, content, task)
    else:
        _add_figure(out, case, content, task)
