"""Crops of writing in labelled groups, to click, accept and dismiss."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PyQt6.QtCore import QEvent, QPointF, QRectF, Qt, pyqtSignal
from PyQt6.QtGui import QHelpEvent, QImage, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen, QResizeEvent
from PyQt6.QtWidgets import QScrollArea, QToolTip, QWidget

from inkcase.cases.storage.records import Selection
from inkcase.gui.widgets.text import tooltip

GAP = 6
BUTTON = 20
NARROWEST = 72
ACCEPT, DISMISS = "✓", "✕"
HINTS = {ACCEPT: "Accept this proposal (Enter)", DISMISS: "Dismiss this proposal (Delete)"}


@dataclass(frozen=True)
class Tile:
    instance: Selection
    key: str  # empty for a proposal
    caption: str
    zoom: float  # screen pixels to a pixel of its page


def _button_room(tile: Tile) -> int:
    """Only a proposal has buttons under it."""
    return 0 if tile.key else 2 * BUTTON


class CropBoard(QScrollArea):
    """Only the tiles in sight are painted, and only their pictures are asked for."""

    opened = pyqtSignal(Tile)
    accepted = pyqtSignal(Tile)
    dismissed = pyqtSignal(Tile)

    def __init__(self, picture: Callable[[Selection], QImage | None], empty_text: str) -> None:
        super().__init__()
        self.sheet = _Sheet(self, picture, empty_text)
        self.setWidget(self.sheet)
        self.setWidgetResizable(True)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setFocusProxy(self.sheet)


class _Sheet(QWidget):
    def __init__(
        self, board: CropBoard, picture: Callable[[Selection], QImage | None], empty_text: str
    ) -> None:
        super().__init__()
        self._board, self._picture, self._empty_text = board, picture, empty_text
        self._groups: Sequence[tuple[str, Sequence[Tile]]] = ()
        self._headings: list[tuple[str, QRectF]] = []
        self.places: dict[Tile, QRectF] = {}  # of the pictures; each has a strip of lettering under it
        self.current: Tile | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setBackgroundRole(self.palette().ColorRole.Base)
        self.setAccessibleName("Collected writing")

    def show_groups(self, groups: Sequence[tuple[str, Sequence[Tile]]]) -> None:
        """If the chosen proposal has gone, the next one is chosen, so that a key press deals with each."""
        before, self._groups = list(self.places), groups
        self._lay_out()
        if self.current and self.current not in self.places:
            following = before[before.index(self.current) + 1 :] if not self.current.key else []
            self.current = next((tile for tile in following if not tile.key and tile in self.places), None)
            if self.current and self.hasFocus():
                self._choose(self.current)

    def _lay_out(self) -> None:
        self._headings, self.places, y, line = [], {}, 2.0, self.fontMetrics().height()
        room = max(self.width() - 2 * GAP, NARROWEST)
        for heading, tiles in self._groups:
            self._headings.append((heading, QRectF(GAP, y, room, line)))
            y += line + 3
            rows: list[dict[Tile, QRectF]] = [{}]
            x = 0.0
            for tile in tiles:
                region = tile.instance.region
                zoom = min(tile.zoom, room / region.width)
                place = QRectF(GAP, 0, zoom * region.width, zoom * region.height)
                if x and x + self._strip(tile, place).width() > room:
                    rows.append({})
                    x = 0
                rows[-1][tile] = place.translated(x, -place.height())
                x += self._strip(tile, place).width() + GAP
            for row in rows:
                y += max(place.height() for place in row.values())
                self.places |= {tile: place.translated(0, y) for tile, place in row.items()}
                y += BUTTON + 3
        self.setMinimumHeight(round(y))
        self.update()

    def _strip(self, tile: Tile, place: QRectF) -> QRectF:
        least = self.fontMetrics().horizontalAdvance(tile.caption) + 4 + _button_room(tile)
        return QRectF(
            place.left(), place.bottom() + 1, max(place.width(), min(least, 2 * NARROWEST)), BUTTON - 1
        )

    def buttons(self, tile: Tile) -> dict[str, QRectF]:
        strip = self._strip(tile, self.places[tile])
        return {
            sign: QRectF(strip.right() - steps * BUTTON + 2, strip.top() + 1, BUTTON - 2, BUTTON - 3)
            for sign, steps in ((ACCEPT, 2), (DISMISS, 1))
            if not tile.key
        }

    def _at(self, point: QPointF) -> tuple[Tile | None, str]:
        """The tile under a point, and the sign of the button there."""
        for tile, place in self.places.items():
            if place.united(self._strip(tile, place)).contains(point):
                return tile, next((sign for sign, at in self.buttons(tile).items() if at.contains(point)), "")
        return None, ""

    def paintEvent(self, event: QPaintEvent | None) -> None:
        assert event
        palette, seen = self.palette(), QRectF(event.rect()).adjusted(-NARROWEST, -BUTTON - 3, 3, 3)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            if not self.places:
                painter.setPen(palette.placeholderText().color())
                flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect().adjusted(GAP, 0, -GAP, 0), flags, self._empty_text)
            for tile, place in self.places.items():
                if place.intersects(seen):
                    self._paint_tile(painter, tile, place)
            bold = self.font()
            bold.setBold(True)
            painter.setFont(bold)
            painter.setPen(palette.text().color())
            for heading, place in self._headings:
                painter.drawText(place, Qt.TextFlag.TextSingleLine, heading)

    def _paint_tile(self, painter: QPainter, tile: Tile, place: QRectF) -> None:
        palette, chosen = self.palette(), tile == self.current
        if (picture := self._picture(tile.instance)) is not None:
            size = (place.size() * self.devicePixelRatioF()).toSize()
            smooth = Qt.TransformationMode.SmoothTransformation
            painter.drawImage(place, picture.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, smooth))
        pen = QPen((palette.highlight() if chosen else palette.placeholderText()).color(), 3 if chosen else 1)
        pen.setStyle(Qt.PenStyle.SolidLine if tile.key else Qt.PenStyle.DashLine)
        painter.setPen(pen)
        painter.drawRect(place)
        painter.setPen(palette.text().color())
        strip = self._strip(tile, place).adjusted(1, 0, -_button_room(tile), 0)
        painter.drawText(strip, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, tile.caption)
        for sign, at in self.buttons(tile).items():
            painter.fillRect(at, palette.button())
            painter.drawText(at, Qt.AlignmentFlag.AlignCenter, sign)

    def _choose(self, tile: Tile) -> None:
        self.current, middle = tile, self.places[tile].center().toPoint()
        self._board.ensureVisible(middle.x(), middle.y(), 0, round(self.places[tile].height() / 2) + BUTTON)
        self.update()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        self._lay_out()

    def event(self, event: QEvent | None) -> bool:
        if isinstance(event, QHelpEvent):
            tile, sign = self._at(QPointF(event.pos()))
            words = HINTS.get(sign, "Click to see it on its page")
            QToolTip.showText(event.globalPos(), tooltip(words) if tile else "", self)
            return True
        return super().event(event)

    def mousePressEvent(self, event: QMouseEvent | None) -> None:
        assert event
        tile, sign = self._at(event.position())
        if tile and event.button() != Qt.MouseButton.LeftButton:
            self._choose(tile)
        elif tile and sign:
            (self._board.accepted if sign == ACCEPT else self._board.dismissed).emit(tile)
        elif tile:
            self._choose(tile)
            self._board.opened.emit(tile)

    def mouseDoubleClickEvent(self, event: QMouseEvent | None) -> None:
        """Nothing: the second click would accept whichever proposal had moved under the pointer."""

    def keyPressEvent(self, event: QKeyEvent | None) -> None:
        assert event
        tiles, key = list(self.places), event.key()
        if tiles and key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            at = tiles.index(self.current) + (1 if key == Qt.Key.Key_Right else -1) if self.current else 0
            self._choose(tiles[at % len(tiles)])
            self._board.opened.emit(self.current)
        elif self.current and not self.current.key and key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._board.accepted.emit(self.current)
        else:
            super().keyPressEvent(event)
