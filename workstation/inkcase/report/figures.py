"""Pages, marks and plots as parts of a PDF."""

import io
from collections.abc import Sequence
from typing import Any

from reportlab.lib.utils import ImageReader
from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Flowable

from inkcase.imaging import drawing
from inkcase.imaging.decode import encode
from inkcase.imaging.scale import scale_bar
from inkcase.report.text import FONT
from inkcase.sdk import Mark, Page, Plot, Region

LONGEST_SIDE = 1500  # pixels; about 400 dpi across half a page
BAR_ROOM = 16


def draw_marks(canvas: Any, marks: Sequence[Mark], pen: float) -> None:
    """On a canvas whose y axis points down."""
    for mark in marks:
        style = drawing.STYLES[mark.tone]
        canvas.saveState()
        if mark.shape == "text":
            canvas.transform(*drawing.text_frame(mark, stringWidth(mark.text, FONT, 1)))
            canvas.scale(0.1, -0.1)
            canvas.setFillColor(style.colour)
            canvas.setFont(FONT, 10)
            canvas.drawString(0, 0, mark.text)
        else:
            first, *rest = drawing.polyline(mark)
            path = canvas.beginPath()
            path.moveTo(*first)
            for point in rest:
                path.lineTo(*point)
            canvas.setStrokeColor(style.colour)
            canvas.setLineWidth(pen)
            canvas.setDash([dash * pen for dash in style.dashes])
            canvas.setFillColor("white")
            canvas.drawPath(path, stroke=mark.shape != "patch", fill=mark.shape == "patch")
        canvas.restoreState()


class Picture:
    """The part of a page that figures show. Only a reduced copy is kept."""

    def __init__(self, page: Page, area: Region, dpi: float | None) -> None:
        pixels = page.pixels[area.within(Region(0, 0, 0, 0))]
        self.area, self.dpi = area, dpi
        self.jpeg = encode(pixels, "JPEG", LONGEST_SIDE, quality=90)


class PageFigure(Flowable):  # type: ignore[misc]
    """A picture with marks over it and a scale bar under it, as large as fits the box."""

    def __init__(self, picture: Picture, marks: Sequence[Mark], width: float, height: float) -> None:
        super().__init__()
        self._picture, self._marks = picture, marks
        self._zoom = min(width / picture.area.width, height / picture.area.height, 0.8)
        self.width, self.height = self._zoom * picture.area.width, self._zoom * picture.area.height + BAR_ROOM

    def draw(self) -> None:
        canvas, area = self.canv, self._picture.area
        frame = 0, BAR_ROOM, self.width, self.height - BAR_ROOM
        canvas.drawImage(ImageReader(io.BytesIO(self._picture.jpeg)), *frame)
        canvas.setLineWidth(0.4)
        canvas.rect(*frame)
        canvas.setFont(FONT, 7)
        if self._picture.dpi:
            length, label = scale_bar(self._picture.dpi, area.width / 4)
            canvas.rect(0, 7, length * self._zoom, 2.5, fill=1)
            canvas.drawString(length * self._zoom + 4, 5.5, label)
        else:
            canvas.drawString(0, 5.5, "scale unknown")
        clip = canvas.beginPath()
        clip.rect(*frame)
        canvas.clipPath(clip, stroke=0)
        canvas.transform(
            self._zoom, 0, 0, -self._zoom, -area.x * self._zoom, self.height + area.y * self._zoom
        )
        draw_marks(canvas, self._marks, 0.7 / self._zoom)


class PlotFigure(Flowable):  # type: ignore[misc]
    def __init__(self, plot: Plot, width: float) -> None:
        super().__init__()
        self._plot = plot
        self.width, self.height = width, 190 if plot.y_label else 115

    def draw(self) -> None:
        self.canv.transform(1, 0, 0, -1, 0, self.height)
        draw_marks(self.canv, drawing.plot_marks(self._plot, self.width, self.height, 9.5), 0.9)
