"""Pages, marks and plots as parts of a PDF."""

import math
from collections.abc import Sequence
from typing import Any

from reportlab.pdfbase.pdfmetrics import stringWidth
from reportlab.platypus import Flowable

from inkcase.imaging.decode.document import encode
from inkcase.imaging.display import drawing
from inkcase.imaging.scale import scale_bar
from inkcase.ink import regions
from inkcase.report.pdf.images import draw_image
from inkcase.report.pdf.text import FONT
from inkcase.sdk import Mark, Page, Plot, Region, box

LONGEST_SIDE = 1500  # pixels; about 400 dpi across half a page
BAR_ROOM = 16


def draw_marks(canvas: Any, marks: Sequence[Mark], pen: float, look: drawing.Style | None = None) -> None:
    """On a canvas whose y axis points down. A `look` overrules the marks' tones."""
    for mark in marks:
        style = look or drawing.STYLES[mark.tone]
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


def _draw_scale(canvas: Any, dpi: float | None, at_most: float) -> None:
    """At the origin. `dpi` is in points to an inch of the page."""
    canvas.setFont(FONT, 7)
    if dpi:
        length, label = scale_bar(dpi, at_most)
        canvas.rect(0, 7, length, 2.5, stroke=0, fill=1)
        canvas.drawString(length + 4, 5.5, label)
    else:
        canvas.drawString(0, 5.5, "scale unknown")


class ScaleBar(Flowable):  # type: ignore[misc]
    def __init__(self, dpi: float, at_most: float) -> None:
        super().__init__()
        self._dpi, self.width, self.height = dpi, at_most, BAR_ROOM

    def draw(self) -> None:
        _draw_scale(self.canv, self._dpi, self.width)


class Picture:
    """The part of a page that figures show. Only a reduced copy is kept."""

    def __init__(self, page: Page, area: Region, dpi: float | None) -> None:
        pixels = page.pixels[area.within(regions.ORIGIN)]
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
        draw_image(canvas, self._picture.jpeg, *frame)
        canvas.setLineWidth(0.4)
        canvas.rect(*frame)
        _draw_scale(canvas, self._picture.dpi and self._picture.dpi * self._zoom, self.width / 4)
        clip = canvas.beginPath()
        clip.rect(*frame)
        canvas.clipPath(clip, stroke=0)
        canvas.transform(
            self._zoom, 0, 0, -self._zoom, -area.x * self._zoom, self.height + area.y * self._zoom
        )
        draw_marks(canvas, self._marks, 0.7 / self._zoom)


class SketchedFigure(PageFigure):
    """A picture with the examiner's own marks, edged in white so that they show on any ground."""

    def __init__(self, picture: Picture, sketch: drawing.Sketch, width: float) -> None:
        super().__init__(picture, (), width, math.inf)
        self._sketch = sketch

    def draw(self) -> None:
        super().draw()
        canvas, unit, area = self.canv, 1 / self._zoom, self._picture.area
        canvas.setLineJoin(1)
        for pen, look in ((1.7, drawing.Style("#ffffff")), (0.7, drawing.PEN)):
            draw_marks(canvas, self._sketch.marks, pen * unit, look)
        for label in self._sketch.labels:
            size = (stringWidth(label.text, FONT, 8) + 4) * unit, 10 * unit
            place = box(*label.corner(size, 2 * unit, (area.width, area.height)), *size)
            pin = [Mark("polygon", box(label.at[0] - unit, label.at[1] - unit, 2 * unit, 2 * unit))]
            marks = [Mark("patch", place), Mark("text", place, label.text), *pin * label.pinned]
            draw_marks(canvas, marks, 1.5 * unit, drawing.PEN)


class PlotFigure(Flowable):  # type: ignore[misc]
    def __init__(self, plot: Plot, width: float) -> None:
        super().__init__()
        self._plot = plot
        self.width, self.height = width, 190 if plot.y_label else 115

    def draw(self) -> None:
        self.canv.transform(1, 0, 0, -1, 0, self.height)
        draw_marks(self.canv, drawing.plot_marks(self._plot, self.width, self.height, 9.5), 0.9)
