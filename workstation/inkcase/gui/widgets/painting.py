"""Marks, plots and pixels in Qt."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray
from PyQt6.QtCore import QPointF, QRectF, QSize, Qt
from PyQt6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QImage,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QTransform,
)
from PyQt6.QtWidgets import QWidget

from inkcase.gui.widgets.themes import is_dark
from inkcase.imaging.display import drawing
from inkcase.imaging.display.view_settings import Placing
from inkcase.sdk import Mark, Plot, Point

FONT_PIXELS = 40  # text is laid out at this size, then scaled


def as_image(pixels: NDArray[np.uint8]) -> QImage:
    """A view of the pixels, which the caller must keep alive."""
    kind = QImage.Format.Format_Grayscale8 if pixels.ndim == 2 else QImage.Format.Format_RGB888
    return QImage(pixels.data, pixels.shape[1], pixels.shape[0], pixels.strides[0], kind)  # type: ignore[call-overload]


def as_polygon(points: Iterable[Point]) -> QPolygonF:
    return QPolygonF([QPointF(*point) for point in points])


def as_transform(placing: Placing) -> QTransform:
    factor = placing.factor
    return QTransform(factor.real, factor.imag, -factor.imag, factor.real, *placing.shift)


def paint_marks(painter: QPainter, marks: Iterable[Mark], width: float = 1.6, on_dark: bool = False) -> None:
    font = QFont(painter.font())
    font.setPixelSize(FONT_PIXELS)
    font.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    metrics, device = QFontMetricsF(font), painter.device()
    density = device.devicePixelRatioF() if device else 1  # a cosmetic pen is in the screen's own pixels
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in marks:
        style = drawing.STYLES[mark.tone]
        colour = QColor(style.colour)
        if on_dark:
            colour.setHslF(colour.hslHueF(), 0.7 * colour.hslSaturationF(), 0.72)
        pen = QPen(colour, width * density)
        pen.setCosmetic(True)
        if style.dashes:
            pen.setDashPattern(style.dashes)
        painter.save()
        painter.setPen(pen)
        if mark.shape == "text":
            frame = drawing.text_frame(mark, metrics.horizontalAdvance(mark.text) / FONT_PIXELS)
            painter.setTransform(QTransform(*frame).scale(1 / FONT_PIXELS, 1 / FONT_PIXELS), combine=True)
            painter.setFont(font)
            painter.drawText(QPointF(0, 0), mark.text)
        elif mark.shape == "patch":
            painter.setPen(QColor("white"))
            painter.setBrush(QColor("white"))
            painter.drawPolygon(as_polygon(mark.points))
        else:
            painter.drawPolyline(as_polygon(drawing.polyline(mark)))
        painter.restore()


def paint_sketch(painter: QPainter, sketch: drawing.Sketch, placing: Placing, size: Point) -> None:
    """On an untransformed painter of this size. Lines are edged in white, to show on any ground."""
    colour, place = QColor(drawing.PEN.colour), as_transform(placing)
    lines = [place.map(as_polygon(drawing.polyline(mark))) for mark in sketch.marks]
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for pen in (QPen(QColor(255, 255, 255, 170), 3.4), QPen(colour, 1.6)):
        painter.setPen(pen)
        for line in lines:
            painter.drawPolyline(line)
    metrics = painter.fontMetrics()
    for label in drawing.Sketch((), sketch.labels).placed(placing, size).labels:
        room = metrics.horizontalAdvance(label.text) + 8, metrics.height() + 2
        frame = QRectF(*label.corner(room, 5, size), *room)
        painter.fillRect(frame, QColor(255, 255, 255, 225))
        painter.drawText(frame, Qt.AlignmentFlag.AlignCenter, label.text)
        if label.pinned:
            painter.fillRect(QRectF(label.at[0] - 3, label.at[1] - 3, 6, 6), colour)


class PlotView(QWidget):
    def __init__(self, plot: Plot) -> None:
        super().__init__()
        self._plot = plot
        self.setMinimumSize(QSize(220, 11 * self.fontMetrics().height()))
        self.setAccessibleName(plot.caption)

    def paintEvent(self, event: QPaintEvent | None) -> None:
        marks = drawing.plot_marks(self._plot, self.width(), self.height(), self.fontMetrics().height())
        with QPainter(self) as painter:
            paint_marks(painter, marks, on_dark=is_dark(self))
