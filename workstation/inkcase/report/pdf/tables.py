"""Tables in a PDF, at a cost that grows no faster than their rows."""

from collections.abc import Callable, Sequence
from typing import Any

from reportlab import platypus

from inkcase.report.pdf import text
from inkcase.sdk import Table

PADDING = 3.5
SHORT = 95  # points: a column whose cells are all this narrow, such as one of times, is never wrapped
TALL = 600  # letters in a cell that might not fit on a page
MORE_THAN_A_PAGE = 60  # rows
PLAIN: list[tuple[Any, ...]] = [
    ("FONTNAME", (0, 0), (-1, -1), text.FONT),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
]


def _widths(rows: Sequence[Sequence[str]], total: float, header: bool) -> list[float]:
    """Every column gets room for its longest word; what is left goes to those with the most text."""

    def widest(pieces: Sequence[str]) -> float:
        longest = sorted(set(pieces), key=len)[-30:]
        return max((text.width(piece, text.SMALL_BOLD) for piece in longest), default=0) + 2 * PADDING + 3

    columns = list(zip(*rows, strict=True))
    least = [min(widest(" ".join(column).split()), total / max(len(columns), 2.5)) for column in columns]
    whole = [widest(column[header:]) for column in columns]
    unwrapped = [max(a, b) if b < SHORT + 4 * PADDING else a for a, b in zip(least, whole, strict=True)]
    least = unwrapped if sum(unwrapped) < 0.7 * total else least
    more = [
        max(min(widest(column), 2 * total) - width, 1) for column, width in zip(columns, least, strict=True)
    ]
    spare = min(total - sum(least), sum(more) + 14 * len(columns))  # a small table is not stretched
    return [width + spare * extra / sum(more) for width, extra in zip(least, more, strict=True)]


class _Long(platypus.Flowable):  # type: ignore[misc]
    """Made into a table a page at a time, since reportlab would copy all the rest at every page."""

    def __init__(self, make: Callable[[int, int], Any], start: int, end: int) -> None:
        super().__init__()
        self._make, self._start, self._end = make, start, end

    def wrap(self, width: float, height: float) -> tuple[float, float]:
        return width, height + 1

    def split(self, width: float, height: float) -> list[Any]:
        if not (parts := self._make(self._start, self._start + MORE_THAN_A_PAGE).split(width, height)):
            return []
        start = self._start + len(parts[0]._cellvalues) - parts[0].repeatRows
        if self._end - start > MORE_THAN_A_PAGE:
            return [parts[0], _Long(self._make, start, self._end)]
        return [parts[0], self._make(start, self._end)]


def flowable(table: Table, total: float) -> Any:
    """Without a header, the first column names the rows."""
    header = [table.header] if table.header else []
    widths = _widths([*header, *table.rows], total, bool(header))
    style = [
        *PLAIN,
        ("FONTSIZE", (0, 0), (-1, -1), text.SMALL.fontSize),
        ("LEADING", (0, 0), (-1, -1), text.SMALL.leading),
        ("FONTNAME", (0, 0), (-1, 0) if header else (0, -1), text.BOLD),
        ("LINEBELOW", (0, 0), (-1, -1), 0.25, "#aaaaaa"),
        *((side, (0, 0), (-1, -1), PADDING) for side in ("LEFTPADDING", "RIGHTPADDING")),
        *([("BACKGROUND", (0, 0), (-1, 0), "#ececec")] if header else []),
    ]
    # Row by row where it can be; within a row only if that row is taller than a page.
    tall = any(len(cell) + 80 * cell.count("\n") > TALL for row in table.rows for cell in row)
    fill = (lambda words, look, _: text.paragraph(words, look)) if tall else text.cell

    def make(start: int, end: int) -> Any:
        cells = [
            [
                fill(cell, text.SMALL if (r if header else c) else text.SMALL_BOLD, widths[c] - 2 * PADDING)
                for c, cell in enumerate(row)
            ]
            for r, row in enumerate((*header, *table.rows[start:end]))
        ]
        options = {"repeatRows": len(header), "splitInRow": int(tall), "spaceAfter": 8, "hAlign": "LEFT"}
        return platypus.LongTable(cells, widths, style=style, **options)

    count = len(table.rows)
    return make(0, count) if tall or count <= MORE_THAN_A_PAGE else _Long(make, 0, count)
