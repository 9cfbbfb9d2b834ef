"""Puts headings, text, tables and numbered figures on numbered pages."""

import io
import itertools
from collections.abc import Sequence
from typing import Any

from reportlab import platypus, rl_config
from reportlab.lib.pagesizes import A4
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from inkcase.report import text
from inkcase.report.figures import PlotFigure
from inkcase.sdk import Figure, Plot, Section, Table

rl_config.useA85 = 0  # pictures go in as they are, not as text
MARGIN = 54
PADDING = 3.5


class _Template(platypus.SimpleDocTemplate):  # type: ignore[misc]
    def afterFlowable(self, flowable: Any) -> None:
        if bookmark := getattr(flowable, "bookmark", None):
            key = f"at{id(flowable)}"
            self.canv.bookmarkHorizontalAbsolute(key, self.frame._y + 30)
            self.canv.addOutlineEntry(bookmark[0], key, bookmark[1])


def _widths(rows: Sequence[Sequence[str]], total: float) -> list[float]:
    """Every column gets room for its longest word; what is left goes to those with the most text."""

    def widest(pieces: Sequence[str]) -> float:
        return (
            max((stringWidth(p, text.BOLD, text.SMALL.fontSize) for p in pieces), default=0) + 2 * PADDING + 3
        )

    columns = list(zip(*rows, strict=True))
    least = [min(widest(" ".join(column).split()), total / max(len(columns), 2.5)) for column in columns]
    more = [
        max(min(widest(column), 2 * total) - width, 1) for column, width in zip(columns, least, strict=True)
    ]
    spare = min(total - sum(least), sum(more) + 14 * len(columns))  # a small table is not stretched
    return [width + spare * extra / sum(more) for width, extra in zip(least, more, strict=True)]


class Layout:
    def __init__(self, title: str, identifier: str, author: str = "") -> None:
        self._title, self._identifier, self._author = title, identifier, author
        self._story: list[Any] = [text.paragraph(title, text.TITLE)]
        self._figures = itertools.count(1)
        self._printed: set[Figure] = set()
        self.width = A4[0] - 2 * MARGIN - 12

    def heading(self, title: str, level: int = 0, room: float = 110) -> None:
        """It starts a new page unless `room` points are left for what follows."""
        heading = text.paragraph(title, text.SUBHEADING if level else text.HEADING)
        heading.bookmark = title, level
        self._story += [platypus.CondPageBreak(room), heading]

    def say(self, words: str, style: Any = text.BODY) -> None:
        self._story += [text.paragraph(line, style) for line in words.split("\n") if line.strip()]

    def table(self, table: Table) -> None:
        """Without a header, the first column names the rows."""
        rows = [table.header, *table.rows] if table.header else list(table.rows)
        cells = [
            [
                text.paragraph(cell, text.SMALL_BOLD if (r if table.header else c) == 0 else text.SMALL)
                for c, cell in enumerate(row)
            ]
            for r, row in enumerate(rows)
        ]
        style: list[tuple[Any, ...]] = [
            ("FONTNAME", (0, 0), (-1, -1), text.FONT),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LINEBELOW", (0, 0), (-1, -1), 0.25, "#aaaaaa"),
            *((side, (0, 0), (-1, -1), PADDING) for side in ("LEFTPADDING", "RIGHTPADDING")),
            *([("BACKGROUND", (0, 0), (-1, 0), "#ececec")] if table.header else []),
        ]
        self._story.append(platypus.CondPageBreak(min(45 + 17 * len(rows), 190)))
        self.say(table.title, text.TABLE_TITLE)
        # Row by row where it can be; within a row only if that row is taller than a page.
        tall = max(len(cell) + 80 * cell.count("\n") for row in rows for cell in row) > 600
        options = {
            "repeatRows": int(bool(table.header)),
            "splitInRow": int(tall),
            "spaceAfter": 8,
            "hAlign": "LEFT",
        }
        self._story.append(platypus.LongTable(cells, _widths(rows, self.width), style=style, **options))

    def figure(self, parts: Sequence[Any], *captions: str) -> None:
        """Parts side by side, over one numbered caption or a numbered caption each."""
        numbered = [
            text.paragraph(f"Figure {next(self._figures)}. {words}", text.CAPTION) for words in captions
        ]
        style: list[tuple[Any, ...]] = [
            ("FONTNAME", (0, 0), (-1, -1), text.FONT),
            ("VALIGN", (0, 0), (-1, -1), "TOP"),
            ("LEFTPADDING", (0, 0), (-1, -1), 0),
            *([("SPAN", (0, 1), (-1, 1))] if len(captions) < len(parts) else []),
        ]
        rows = [list(parts), numbered + [""] * (len(parts) - len(captions))]
        table = platypus.Table(rows, self.width / len(parts), style=style, spaceAfter=8)
        self._story.append(platypus.KeepTogether(table))

    def plot(self, plot: Plot) -> None:
        self.figure([PlotFigure(plot, 0.8 * self.width)], plot.caption)

    def images(self, figures: Sequence[Figure]) -> None:
        """Two to a row. One that has been printed already is not printed again."""

        def image(figure: Figure) -> Any:
            width, height = ImageReader(io.BytesIO(figure.png)).getSize()
            zoom = min((self.width / 2 - 10) / width, 170 / height, 0.6)
            return platypus.Image(io.BytesIO(figure.png), zoom * width, zoom * height)

        new = [figure for figure in figures if figure not in self._printed]
        self._printed.update(new)
        for row in (new[start : start + 2] for start in range(0, len(new), 2)):
            self.figure(list(map(image, row)), *(figure.caption for figure in row))

    def section(self, section: Section, level: int = 1) -> None:
        self.heading(section.title, level)
        for words in section.paragraphs:
            self.say(words)
        for table in section.tables:
            self.table(table)
        for plot in section.plots:
            self.plot(plot)

    def pdf(self) -> bytes:
        def footer(canvas: Any, _: Any) -> None:
            label = text.paragraph(self._identifier, text.SMALL)
            label.wrapOn(canvas, self.width - 90, 30)
            label.drawOn(canvas, MARGIN + 6, 27.5)
            canvas.doForm(f"number{canvas.getPageNumber()}")

        class Numbered(Canvas):  # type: ignore[misc]
            def save(self) -> None:  # only now is the number of pages known
                count = self.getPageNumber() - 1
                for number in range(1, count + 1):
                    self.beginForm(f"number{number}")
                    self.setFont(text.FONT, text.SMALL.fontSize)
                    self.drawRightString(A4[0] - MARGIN - 6, 30, f"page {number} of {count}")
                    self.endForm()
                super().save()

        self.say("— End of report —", text.HEADING)
        file = io.BytesIO()
        margins = {f"{side}Margin": MARGIN for side in ("left", "right", "top", "bottom")}
        about = {
            "title": self._title,
            "author": self._author,
            "creator": "Inkcase",
            "initialFontName": text.FONT,
        }
        _Template(file, pagesize=A4, **margins, **about).build(self._story, footer, footer, Numbered)
        return file.getvalue()
