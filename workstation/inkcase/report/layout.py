"""Puts headings, text, tables and numbered figures on numbered pages."""

import io
from collections.abc import Sequence
from typing import Any

from reportlab import platypus, rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.pdfgen.canvas import Canvas

from inkcase.report import text
from inkcase.report.figures import PlotFigure
from inkcase.sdk import Figure, Plot, Section, Table, Task

rl_config.useA85 = 0  # pictures go in as they are, not as text
MARGIN = 54
PADDING = 3.5
PAPERS = {"A4": A4, "Letter": LETTER}
TALL = 600  # letters in a cell that might not fit on a page
LOGO_BOX = 150, 48


_PLAIN: list[tuple[Any, ...]] = [
    ("FONTNAME", (0, 0), (-1, -1), text.FONT),
    ("VALIGN", (0, 0), (-1, -1), "TOP"),
]
_FLUSH = [*_PLAIN, ("LEFTPADDING", (0, 0), (-1, -1), 0)]


def _image(png: bytes, most_width: float, most_height: float, most_zoom: float = 0.6) -> Any:
    width, height = ImageReader(io.BytesIO(png)).getSize()
    zoom = min(most_width / width, most_height / height, most_zoom)
    return platypus.Image(io.BytesIO(png), zoom * width, zoom * height, hAlign="LEFT")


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
    def __init__(
        self, title: str, identifier: str, author: str = "", paper: str = "A4", watermark: str = ""
    ) -> None:
        self._title, self._identifier, self._author = title, identifier, author
        self._size, self._watermark = PAPERS[paper], watermark
        self._story: list[Any] = [text.paragraph(title, text.TITLE)]
        self._printed: set[Figure] = set()
        self.figure_count = 0
        self.width = self._size[0] - 2 * MARGIN - 12

    def letterhead(self, name: str, logo: bytes) -> None:
        """Above the title."""
        if name or logo:
            cells = [text.paragraph(name, text.HEADING), _image(logo, *LOGO_BOX, 1) if logo else ""]
            style = [
                *_FLUSH,
                ("RIGHTPADDING", (0, 0), (-1, -1), 0),
                ("VALIGN", (0, 0), (-1, -1), "BOTTOM"),
                ("ALIGN", (1, 0), (1, 0), "RIGHT"),
                ("LINEBELOW", (0, 0), (-1, -1), 0.75, "black"),
            ]
            widths = self.width - LOGO_BOX[0], LOGO_BOX[0]
            self._story.insert(0, platypus.Table([cells], widths, style=style, spaceAfter=12, splitInRow=1))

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
            *_PLAIN,
            ("LINEBELOW", (0, 0), (-1, -1), 0.25, "#aaaaaa"),
            *((side, (0, 0), (-1, -1), PADDING) for side in ("LEFTPADDING", "RIGHTPADDING")),
            *([("BACKGROUND", (0, 0), (-1, 0), "#ececec")] if table.header else []),
        ]
        self._story.append(platypus.CondPageBreak(min(45 + 17 * len(rows), 190)))
        self.say(table.title, text.TABLE_TITLE)
        # Row by row where it can be; within a row only if that row is taller than a page.
        tall = max(len(cell) + 80 * cell.count("\n") for row in rows for cell in row) > TALL
        options = {
            "repeatRows": int(bool(table.header)),
            "splitInRow": int(tall),
            "spaceAfter": 8,
            "hAlign": "LEFT",
        }
        self._story.append(platypus.LongTable(cells, _widths(rows, self.width), style=style, **options))

    def figure(self, parts: Sequence[Any], *captions: str) -> None:
        """Parts side by side, over one numbered caption or a numbered caption each."""
        first, self.figure_count = self.figure_count + 1, self.figure_count + len(captions)
        numbered = [
            text.paragraph(f"Figure {n}. {words}", text.CAPTION) for n, words in enumerate(captions, first)
        ]
        style = [*_FLUSH, *([("SPAN", (0, 1), (-1, 1))] if len(captions) < len(parts) else [])]
        rows = [list(parts), numbered + [""] * (len(parts) - len(captions))]
        table = platypus.Table(rows, self.width / len(parts), style=style, spaceAfter=8)
        self._story.append(platypus.KeepTogether(table))

    def plot(self, plot: Plot) -> None:
        self.figure([PlotFigure(plot, 0.8 * self.width)], plot.caption)

    def images(self, figures: Sequence[Figure]) -> None:
        """Two to a row. One that has been printed already is not printed again."""
        new = [figure for figure in figures if figure not in self._printed]
        self._printed.update(new)
        for row in (new[start : start + 2] for start in range(0, len(new), 2)):
            self.figure(
                [_image(each.png, self.width / 2 - 10, 170) for each in row],
                *(figure.caption for figure in row),
            )

    def entry(self, number: str, statement: str, remarks: Sequence[str], figures: Sequence[Figure]) -> None:
        """One of a numbered list of findings, with its figures small and unnumbered at its side."""
        words = [
            text.paragraph(statement, text.ENTRY),
            *(text.paragraph(each, text.REMARK) for each in remarks),
        ]
        beside = 0.42 * self.width if figures else 1
        drawn = [_image(each.png, beside - 12, 90) for each in figures]
        self._story.append(
            platypus.Table(
                [[text.paragraph(number, text.ENTRY), drawn, words]],
                (28, beside, self.width - 28 - beside),
                style=[
                    *_FLUSH,
                    ("RIGHTPADDING", (0, 0), (-1, -1), 0),
                    ("LINEABOVE", (0, 0), (-1, 0), 0.25, "#aaaaaa"),
                ],
                splitInRow=int(len(statement) + sum(map(len, remarks)) > TALL),
            )
        )

    def section(self, section: Section, level: int = 1) -> None:
        self.heading(section.title, level)
        for words in section.paragraphs:
            self.say(words)
        for table in section.tables:
            self.table(table)
        for plot in section.plots:
            self.plot(plot)

    def pdf(self, task: Task | None = None) -> bytes:
        width, height = self._size

        def footer(canvas: Any, _: Any) -> None:
            if task:
                task.progress("Setting the pages")
            if self._watermark:
                canvas.saveState()
                canvas.setFont(text.BOLD, 110)
                canvas.setFillColor("#e9e9e9")
                canvas.transform(0.6, 0.8, -0.8, 0.6, width / 2 + 30, height / 2 - 25)
                canvas.drawCentredString(0, 0, self._watermark)
                canvas.restoreState()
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
                    self.drawRightString(width - MARGIN - 6, 30, f"page {number} of {count}")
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
        _Template(file, pagesize=self._size, **margins, **about).build(self._story, footer, footer, Numbered)
        return file.getvalue()
