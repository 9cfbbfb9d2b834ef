"""Puts headings, text, tables and numbered figures on numbered pages."""

import io
from collections.abc import Sequence
from typing import Any

from reportlab import platypus, rl_config
from reportlab.lib.pagesizes import A4, LETTER
from reportlab.pdfgen.canvas import Canvas

from inkcase.report.pdf import tables, text
from inkcase.report.pdf.figures import PlotFigure
from inkcase.report.pdf.images import Fitted
from inkcase.sdk import Figure, Plot, Section, Table, Task

rl_config.useA85 = 0  # pictures go in as they are, not as text
MARGIN = 54
PAPERS = {"A4": A4, "Letter": LETTER}
LOGO_BOX = 150, 48


_FLUSH = [*tables.PLAIN, ("LEFTPADDING", (0, 0), (-1, -1), 0)]


class _Template(platypus.SimpleDocTemplate):  # type: ignore[misc]
    def afterFlowable(self, flowable: Any) -> None:
        if bookmark := getattr(flowable, "bookmark", None):
            key = f"at{id(flowable)}"
            self.canv.bookmarkHorizontalAbsolute(key, self.frame._y + 30)
            self.canv.addOutlineEntry(bookmark[0], key, bookmark[1])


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
            cells = [text.paragraph(name, text.HEADING), Fitted(logo, *LOGO_BOX, 1) if logo else ""]
            style = [
                *_FLUSH,
                ("RIGHTPADDING", (0, 0), (-1, -1), 0),
                ("VALIGN", (0, 0), (-1, -1), "BOTTOM"),
                ("ALIGN", (1, 0), (1, 0), "RIGHT"),
                ("LINEBELOW", (0, 0), (-1, -1), 0.75, "black"),
            ]
            widths = self.width - LOGO_BOX[0], LOGO_BOX[0]
            self._story.insert(0, platypus.Table([cells], widths, style=style, spaceAfter=12, splitInRow=1))

    def heading(self, title: str, level: int = 0, room: float = 130) -> None:
        """It starts a new page unless `room` points are left for what follows."""
        heading = text.paragraph(title, text.SUBHEADING if level else text.HEADING)
        heading.bookmark = title, level
        self._story += [platypus.CondPageBreak(room), heading]

    def say(self, words: str, style: Any = text.BODY) -> None:
        self._story += [text.paragraph(line, style) for line in words.split("\n") if line.strip()]

    def table(self, table: Table) -> None:
        if not hasattr(self._story[-1], "bookmark"):  # a heading has made room already
            self._story.append(platypus.CondPageBreak(min(45 + 17 * len(table.rows), 190)))
        self.say(table.title, text.TABLE_TITLE)
        if table.rows:
            self._story.append(tables.flowable(table, self.width))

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
                [Fitted(each.png, self.width / 2 - 10, 170) for each in row],
                *(figure.caption for figure in row),
            )

    def entry(self, number: str, statement: str, remarks: Sequence[str], figures: Sequence[Figure]) -> None:
        """One of a numbered list of findings, with its figures small and unnumbered at its side."""
        words = [
            text.paragraph(statement, text.ENTRY),
            *(text.paragraph(each, text.REMARK) for each in remarks),
        ]
        beside = 0.42 * self.width if figures else 1
        drawn = [Fitted(each.png, beside - 12, 90) for each in figures]
        self._story.append(
            platypus.Table(
                [[text.paragraph(number, text.ENTRY), drawn, words]],
                (32, beside, self.width - 32 - beside),
                style=[
                    *_FLUSH,
                    ("RIGHTPADDING", (0, 0), (-1, -1), 0),
                    ("LINEABOVE", (0, 0), (-1, 0), 0.25, "#aaaaaa"),
                ],
                splitInRow=int(len(statement) + sum(map(len, remarks)) > tables.TALL),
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
