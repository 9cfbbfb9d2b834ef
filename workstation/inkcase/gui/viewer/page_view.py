"""One page, to pan, zoom, turn and draw on."""

import math
from collections.abc import Sequence

from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import (
    QColor,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QNativeGestureEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PyQt6.QtWidgets import QWidget

from inkcase.gui.viewer.gestures import Gesture
from inkcase.gui.widgets.painting import as_image, as_polygon, as_transform, paint_marks, paint_sketch
from inkcase.gui.widgets.themes import is_dark
from inkcase.imaging.display.drawing import STYLES, Sketch
from inkcase.imaging.display.rendering import Pyramid, Scene
from inkcase.imaging.display.surveys import highlighted
from inkcase.imaging.display.view_settings import Placing
from inkcase.imaging.scale import scale_bar
from inkcase.ink import regions
from inkcase.sdk import Mark, Point, Region, box

MOST_ZOOM = 32.0
HANDLE = 9  # its radius on the screen
CLICK = 5  # a drag of fewer screen pixels than this is a click
LOUPE, LOUPE_POWER = 95, 4  # its radius, and how much more it enlarges
ARROWS = {Qt.Key.Key_Left: (-1, 0), Qt.Key.Key_Right: (1, 0), Qt.Key.Key_Up: (0, -1), Qt.Key.Key_Down: (0, 1)}
LEFT, SHIFT = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier


def _pair(point: QPointF) -> Point:
    return point.x(), point.y()


class PageView(QWidget):
    clicked = pyqtSignal(QPointF)  # in page pixels, when the gesture had no use for the click
    moved = pyqtSignal()  # for any reason
    fitted = pyqtSignal()
    turned = pyqtSignal()
    steered = pyqtSignal(float, QPointF, QPointF)  # by the user: the arguments of `steer`
    nudged = pyqtSignal(QPointF)  # Shift and an arrow key: one screen pixel, in page pixels
    focused = pyqtSignal()

    def __init__(self, empty_text: str) -> None:
        super().__init__()
        self.empty_text = self._message = empty_text
        self.scene: Scene | None = None
        self.dpi: float | None = None
        self.marks: Sequence[Mark] = ()
        self.highlights: Pyramid | None = None  # a survey's strokes
        self.sketch = Sketch()
        self.gesture = Gesture()
        self.loupe = False
        self.handles: list[QPointF] = []  # corners that can be dragged, in page pixels
        self.zoom, self.centre, self.turn = 1.0, QPointF(), 0.0
        self.is_fitted = False  # the page stays fitted to the view until the user moves it
        self._held: int | None = None
        self._press: QPointF | None = None
        self._pointer: QPointF | None = None
        self._panning = self._spaced = False
        self.setMinimumSize(180, 140)
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @property
    def pyramid(self) -> Pyramid | None:
        return self.scene.page if self.scene else None

    def show_message(self, text: str = "") -> None:
        self.scene, self._message = None, text or self.empty_text
        self.gesture.cancel()
        self.update()

    def set_handles(self, handles: list[QPointF]) -> None:
        self.handles = handles
        self.update()

    def set_gesture(self, gesture: Gesture) -> None:
        self.gesture = gesture
        self.setCursor(gesture.cursor)
        self.update()

    # Where the page lies

    def placing(self) -> Placing:
        return Placing.taking(_pair(self.centre), (self.width() / 2, self.height() / 2), self.zoom, self.turn)

    def to_screen(self) -> QTransform:
        return as_transform(self.placing())

    def to_page(self, point: QPointF) -> QPointF:
        return QPointF(*self.placing().inverse()(_pair(point)))

    def zoom_to_fit(self, area: Region | None = None) -> float:
        if not self.pyramid:
            return self.zoom
        size = area or self.pyramid
        turned = regions.around(map(Placing(1, self.turn), box(0, 0, size.width, size.height)))
        return min(
            (self.width() - 16) / max(turned.width, 1), (self.height() - 16) / max(turned.height, 1), 4
        )

    def fit(self) -> None:
        if self.pyramid:
            self.look(self.zoom_to_fit(), QPointF(self.pyramid.width / 2, self.pyramid.height / 2), True)
            self.fitted.emit()

    def look(self, zoom: float, centre: QPointF, fitted: bool = False) -> None:
        if self.pyramid:
            self.zoom, self.is_fitted = zoom, fitted
            self.centre = QPointF(
                min(max(centre.x(), 0), self.pyramid.width), min(max(centre.y(), 0), self.pyramid.height)
            )
            self.update()
            self.moved.emit()

    def steer(self, factor: float, about: QPointF, shift: QPointF) -> None:
        """Enlarge about a point, then shift. Both are in screen pixels, from the middle of the view."""
        back = Placing(1 / self.zoom, -self.turn)
        step = about * (1 - 1 / factor) - shift / factor
        self.look(self.zoom * factor, self.centre + QPointF(*back(_pair(step))))

    def _drive(self, factor: float, about: QPointF, shift: QPointF, alone: bool = False) -> None:
        self.steer(factor, about, shift)
        if not alone:
            self.steered.emit(factor, about, shift)

    def zoom_by(self, factor: float, about: QPointF | None = None) -> None:
        if self.pyramid:
            least = min(100 / max(self.pyramid.width, self.pyramid.height), 1, self.zoom)
            zoom = min(max(self.zoom * factor, least), max(MOST_ZOOM, self.zoom))
            middle = QRectF(self.rect()).center()
            self._drive(zoom / self.zoom, QPointF() if about is None else about - middle, QPointF())

    def set_turn(self, degrees: float) -> None:
        self.turn = round(math.remainder(degrees, 360), 1) + 0.0
        if self.is_fitted:
            self.fit()
        else:
            self.look(self.zoom, self.centre)
        self.turned.emit()

    # Painting

    def paintEvent(self, event: QPaintEvent | None) -> None:
        with QPainter(self) as painter:
            if not self.scene:
                painter.fillRect(self.rect(), self._desk())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(30, 0, -30, 0), flags, self._message)
                return
            self._paint_page(painter, self.scene, self.placing(), (self.width(), self.height()))
            self._paint_handles(painter)
            self._paint_scale(painter)
            if self.loupe and self._pointer is not None:
                self._paint_loupe(painter, self.scene, self._pointer)

    def _desk(self) -> QColor:
        return QColor("#1b1c1e" if is_dark(self) else "#c4c4c4")

    def _paint_page(self, painter: QPainter, scene: Scene, placing: Placing, size: tuple[int, int]) -> None:
        density, paper = self.devicePixelRatioF(), QPainterPath()
        paper.setFillRule(Qt.FillRule.WindingFill)
        layers = [(scene.page, placing)]
        if scene.above:
            layers.append((scene.above[0], scene.above[1].placing.then(placing)))
        for page, own in layers:
            paper.addPolygon(as_polygon(map(own, box(0, 0, page.width, page.height))))
        fine = math.ceil(size[0] * density), math.ceil(size[1] * density)
        on_screen = placing.then(Placing(density))
        pixels = scene.render(on_screen, fine)
        if self.highlights:
            pixels = highlighted(pixels, self.highlights.render(on_screen, fine))
        image = as_image(pixels)
        image.setDevicePixelRatio(density)
        painter.fillRect(0, 0, *size, self._desk())
        painter.save()
        painter.setClipPath(paper, Qt.ClipOperation.IntersectClip)
        painter.drawImage(0, 0, image)
        painter.restore()
        painter.save()
        painter.setTransform(as_transform(placing), combine=True)
        paint_marks(painter, self.marks, on_dark=scene.filters.invert)
        painter.restore()
        paint_sketch(painter, self.sketch + self.gesture.sketch(), placing, size)
        painter.setBrush(QColor("white"))
        for x, y in map(placing, self.gesture.grips()):
            painter.drawRect(QRectF(x - 3.5, y - 3.5, 7, 7))
        painter.setBrush(Qt.BrushStyle.NoBrush)

    def _paint_loupe(self, painter: QPainter, scene: Scene, at: QPointF) -> None:
        lens, middle = QPainterPath(), QPointF(LOUPE, LOUPE)
        lens.addEllipse(middle, LOUPE, LOUPE)
        placing = Placing.taking(_pair(self.to_page(at)), _pair(middle), self.zoom * LOUPE_POWER, self.turn)
        painter.translate(at - middle)
        painter.setClipPath(lens)
        self._paint_page(painter, scene, placing, (2 * LOUPE, 2 * LOUPE))
        painter.setClipping(False)
        painter.strokePath(lens, QPen(QColor("#777777"), 2.5))

    def _paint_handles(self, painter: QPainter) -> None:
        points = [self.to_screen().map(handle) for handle in self.handles]
        painter.setPen(QPen(QColor(STYLES["note"].colour), 2))
        painter.drawPolygon(QPolygonF(points))
        painter.setBrush(QColor(255, 255, 255, 110))
        for point in points:
            painter.drawEllipse(point, HANDLE, HANDLE)
        painter.setBrush(Qt.BrushStyle.NoBrush)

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

    # What the user does

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QNativeGestureEvent) and event.gestureType().name == "ZoomNativeGesture":
            self.zoom_by(1 + event.value(), event.position())
            return True
        return super().event(event)

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        if self.is_fitted:
            self.fit()

    def focusInEvent(self, event: QFocusEvent | None) -> None:
        self._spaced = False
        self.focused.emit()

    def leaveEvent(self, event: QEvent | None) -> None:
        self._pointer = None
        self.update()

    def wheelEvent(self, event: QWheelEvent | None) -> None:
        assert event
        self.zoom_by(1.0015 ** event.angleDelta().y(), event.position())

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        step = next((QPointF(*way) for key, way in ARROWS.items() if key == event.key()), None)
        if step is not None and event.modifiers() & SHIFT:
            self.nudged.emit(self.to_page(step) - self.to_page(QPointF()))
        elif step is not None:
            self._drive(1, QPointF(), step * -60)
        elif event.key() == Qt.Key.Key_Space:
            self._spaced = True
        else:
            super().keyPressEvent(event)

    def keyReleaseEvent(self, event: QKeyEvent | None) -> None:
        if event and event.key() == Qt.Key.Key_Space and not event.isAutoRepeat():
            self._spaced = False

    def on_page(self, point: QPointF) -> Point:
        """The point of the page that is nearest to one on the screen."""
        assert self.pyramid
        x, y = _pair(self.to_page(point))
        return round(min(max(x, 0), self.pyramid.width), 2), round(min(max(y, 0), self.pyramid.height), 2)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        if not self.scene or event.button() not in (LEFT, Qt.MouseButton.MiddleButton):
            return
        self._pointer = self._press = at = event.position()
        self.focused.emit()
        away = [(self.to_screen().map(handle) - at).manhattanLength() for handle in self.handles]
        if away and min(away) < 2 * HANDLE:
            self._held = away.index(min(away))
        else:
            free = self._spaced or event.button() != LEFT
            self._panning = free or not self.gesture.press(self.on_page(at), HANDLE / self.zoom)
        self.update()

    def mouseMoveEvent(self, event: QMouseEvent | None) -> None:
        assert event
        last, self._pointer = self._pointer, event.position()
        if not self.scene:
            return
        if self._held is not None:
            self.handles[self._held] = self.to_page(self._pointer)
        elif self._panning and last is not None:
            self._drive(1, QPointF(), self._pointer - last, bool(event.modifiers() & SHIFT))
        elif not (self.gesture.move(self.on_page(self._pointer)) or self.loupe):
            return
        self.update()

    def mouseReleaseEvent(self, event: QMouseEvent | None) -> None:
        assert event
        press, held, panning, at = self._press, self._held, self._panning, event.position()
        self._press, self._held, self._panning = None, None, False
        if self.scene and press is not None and held is None:
            dragged = (at - press).manhattanLength() >= CLICK
            if not panning:
                self.gesture.release(self.on_page(at), dragged)
            elif not dragged and event.button() == LEFT:
                self.clicked.emit(self.to_page(at))
        self.update()

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        if not self.gesture.double_click():
            self.mousePressEvent(event)
