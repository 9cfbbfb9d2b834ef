"""One page, to pan, zoom and draw on."""

import math
from collections.abc import Sequence

import cv2
import numpy as np
from PyQt6.QtCore import QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PyQt6.QtWidgets import QWidget

from inkcase.gui.painting import as_image, paint_marks
from inkcase.imaging.drawing import STYLES, region_mark
from inkcase.imaging.scale import scale_bar
from inkcase.sdk import Mark, Page, Region

MOST_ZOOM = 16.0
HANDLE = 9  # its radius on the screen
CLICK = 5  # a drag of fewer screen pixels than this is a click


class Pyramid:
    """A page at full size, a half, a quarter and so on, so that no paint has to reduce it by much."""

    def __init__(self, page: Page) -> None:
        self.width, self.height = page.width, page.height
        self.levels = [np.ascontiguousarray(page.pixels)]
        while max(self.levels[-1].shape[:2]) > 400 and min(self.levels[-1].shape[:2]) > 4:
            half = cv2.resize(self.levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            self.levels.append(np.asarray(half, np.uint8))

    def render(
        self, zoom: float, left: float, top: float, size: tuple[int, int], paper: QColor
    ) -> np.ndarray:
        """The screen's pixels, with page point (left, top) at their corner."""
        level = min(max(int(-math.log2(zoom) + 0.25), 0), len(self.levels) - 1)
        pixels, step = self.levels[level], zoom * 2**level
        matrix = np.array([[step, 0, step / 2 - 0.5 - left * zoom], [0, step, step / 2 - 0.5 - top * zoom]])
        method = cv2.INTER_NEAREST if zoom >= 4 else cv2.INTER_LINEAR  # close up, show the real pixels
        return cv2.warpAffine(pixels, matrix, size, flags=method, borderValue=(paper.lightness(),) * 3)


class PageView(QWidget):
    drawn = pyqtSignal(Region)
    clicked = pyqtSignal(QPointF)  # in page pixels
    moved = pyqtSignal()

    def __init__(self, empty_text: str) -> None:
        super().__init__()
        self.empty_text = self._message = empty_text
        self.pyramid: Pyramid | None = None
        self.dpi: float | None = None
        self.marks: Sequence[Mark] = ()
        self.drawing = False
        self.handles: list[QPointF] = []  # corners that can be dragged, in page pixels
        self._held: int | None = None
        self.zoom, self.centre = 1.0, QPointF()
        self._fitted: Region | None = None  # what stays fitted to the view until the user moves it
        self._press: QPointF | None = None
        self._last = QPointF()
        self.setMinimumSize(200, 200)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    def show_message(self, text: str = "") -> None:
        self.pyramid, self._message = None, text or self.empty_text
        self.update()

    def show_page(self, pyramid: Pyramid, dpi: float | None) -> None:
        self.pyramid, self.dpi = pyramid, dpi
        self.fit()

    def set_marks(self, marks: Sequence[Mark]) -> None:
        self.marks = marks
        self.update()

    def set_handles(self, handles: list[QPointF]) -> None:
        self.handles = handles
        self.update()

    def set_drawing(self, drawing: bool) -> None:
        self.drawing = drawing
        self.setCursor(Qt.CursorShape.CrossCursor if drawing else Qt.CursorShape.ArrowCursor)

    def fit(self, area: Region | None = None) -> None:
        if self.pyramid:
            area = area or Region(0, 0, self.pyramid.width, self.pyramid.height)
            zoom = min((self.width() - 16) / area.width, (self.height() - 16) / area.height, 4)
            self.look(zoom, QPointF(area.x + area.width / 2, area.y + area.height / 2))
            self._fitted = area

    def look(self, zoom: float, centre: QPointF) -> None:
        if self.pyramid:
            self.zoom, self._fitted = zoom, None
            self.centre = QPointF(
                min(max(centre.x(), 0), self.pyramid.width), min(max(centre.y(), 0), self.pyramid.height)
            )
            self.update()
            self.moved.emit()

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        if self.pyramid:
            least = min(100 / max(self.pyramid.width, self.pyramid.height), 1)
            zoom = min(max(self.zoom * factor, least), MOST_ZOOM)
            fixed = self.centre if about is None else self.to_page(about)
            self.look(zoom, fixed + (self.centre - fixed) * (self.zoom / zoom))

    def to_screen(self) -> QTransform:
        placed = QTransform.fromTranslate(self.width() / 2, self.height() / 2).scale(self.zoom, self.zoom)
        return placed.translate(-self.centre.x(), -self.centre.y())

    def to_page(self, point: QPointF) -> QPointF:
        return self.to_screen().inverted()[0].map(point)

    def _dragged(self) -> Region | None:
        if not (self.pyramid and self.drawing and self._press is not None):
            return None
        box = QRectF(self.to_page(self._press), self.to_page(self._last)).normalized()
        box = box.intersected(QRectF(0, 0, self.pyramid.width, self.pyramid.height))
        left, top = round(box.left()), round(box.top())
        width, height = round(box.right()) - left, round(box.bottom()) - top
        return Region(left, top, width, height) if min(width, height) * self.zoom >= CLICK else None

    def paintEvent(self, event: QPaintEvent | None) -> None:
        desk = QColor("#303030" if self.palette().window().color().lightness() < 128 else "#c4c4c4")
        with QPainter(self) as painter:
            if not self.pyramid:
                painter.fillRect(self.rect(), desk)
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(30, 0, -30, 0), flags, self._message)
                return
            corner, density = self.to_page(QPointF()), self.devicePixelRatioF()
            size = math.ceil(self.width() * density), math.ceil(self.height() * density)
            pixels = self.pyramid.render(self.zoom * density, corner.x(), corner.y(), size, desk)
            image = as_image(pixels)
            image.setDevicePixelRatio(density)
            painter.drawImage(0, 0, image)
            painter.setTransform(self.to_screen())
            dragged = self._dragged()
            paint_marks(painter, [*self.marks, *([region_mark(dragged, False)] if dragged else [])])
            painter.resetTransform()
            self._paint_handles(painter)
            self._paint_scale(painter)

    def _paint_handles(self, painter: QPainter) -> None:
        points = [self.to_screen().map(handle) for handle in self.handles]
        painter.setPen(QPen(QColor(STYLES["note"].colour), 2))
        painter.drawPolygon(QPolygonF(points))
        painter.setBrush(QColor(255, 255, 255, 110))
        for point in points:
            painter.drawEllipse(point, HANDLE, HANDLE)

    def _paint_scale(self, painter: QPainter) -> None:
        length, text = scale_bar(self.dpi, 130 / self.zoom) if self.dpi else (0, "scale unknown")
        length, y = length * self.zoom, self.height() - 20
        width = length + self.fontMetrics().horizontalAdvance(text) + 20
        painter.fillRect(QRectF(8, y - 12, width, 24), QColor(255, 255, 255, 215))
        painter.setPen(QPen(QColor("black"), 1.5))
        if length:
            for x0, y0, x1, y1 in ((0, 0, length, 0), (0, -4, 0, 4), (length, -4, length, 4)):
                painter.drawLine(QPointF(14 + x0, y + y0), QPointF(14 + x1, y + y1))
        painter.drawText(QPointF(20 + length, y + 5), text)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if self._fitted:
            self.fit(self._fitted)

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        assert event
        self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        steps = {
            Qt.Key.Key_Left: (-1, 0),
            Qt.Key.Key_Right: (1, 0),
            Qt.Key.Key_Up: (0, -1),
            Qt.Key.Key_Down: (0, 1),
        }
        if step := steps.get(Qt.Key(event.key())):
            self.look(self.zoom, self.centre + QPointF(*step) * (60 / self.zoom))
        else:
            super().keyPressEvent(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._last = event.position()
        self._press = self._last if event.button() == Qt.MouseButton.LeftButton else None
        away = [(self.to_screen().map(handle) - self._last).manhattanLength() for handle in self.handles]
        if away and min(away) < 2 * HANDLE:
            self._held, self._press = away.index(min(away)), None

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if self._held is not None:
            self.handles[self._held] = self.to_page(event.position())
        elif not self.drawing or self._press is None:
            self.look(self.zoom, self.centre - (event.position() - self._last) / self.zoom)
        self._last = event.position()
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        assert event
        self._last = event.position()
        region, press, self._press, self._held = self._dragged(), self._press, None, None
        if region:
            self.drawn.emit(region)
        elif self.pyramid and press is not None and (self._last - press).manhattanLength() < CLICK:
            self.clicked.emit(self.to_page(self._last))
        self.update()
