"""The pictures beside the list of samples."""

from contextlib import suppress
from dataclasses import dataclass

from PyQt6.QtCore import QModelIndex, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QColor, QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem, QWidget

from inkcase.cases.bench.views import Pages
from inkcase.cases.evidence import stored_pages
from inkcase.cases.storage.case import Case
from inkcase.gui.widgets.background import Lane
from inkcase.imaging.decode.document import encode
from inkcase.imaging.display.thumbnails import close_up
from inkcase.sdk import InkcaseError, Region

ICON = 56
FRAME = 2
SHARE_OF_A_REGION = 0.3  # of its longer side
PICTURED = Qt.ItemDataRole.UserRole + 3
RETRY_AFTER = 200  # milliseconds


@dataclass(frozen=True)
class Pictured:
    page_id: int
    region: Region | None = None


def _framed(file: bytes) -> QIcon:
    """At twice the size, for fine screens."""
    picture, framed, inner = QPixmap(), QPixmap(2 * ICON, 2 * ICON), 2 * (ICON - FRAME)
    picture.loadFromData(file)
    smooth = Qt.TransformationMode.SmoothTransformation
    picture = picture.scaled(inner, inner, Qt.AspectRatioMode.KeepAspectRatio, smooth)
    framed.fill(Qt.GlobalColor.transparent)
    place = picture.rect().translated(framed.rect().center() - picture.rect().center())
    with QPainter(framed) as painter:
        painter.fillRect(place.adjusted(-FRAME, -FRAME, FRAME, FRAME), QColor("gray"))
        painter.drawPixmap(place, picture)
    icon = QIcon(framed)
    icon.addPixmap(framed, QIcon.Mode.Selected)  # Qt would tint it
    return icon


class Thumbnails(QStyledItemDelegate):
    """Reads a thumbnail only when its row is painted, so a large case opens as quickly as a small one."""

    arrived = pyqtSignal()  # one that was missing may be ready

    def __init__(self, case: Case, pages: Pages, parent: QWidget) -> None:
        super().__init__(parent)
        self._case, self._pages, self._lane = case, pages, Lane(self)
        self._icons: dict[Pictured, QIcon] = {}
        self._later = QTimer(self, singleShot=True, interval=RETRY_AFTER)  # type: ignore[call-arg]
        self._later.timeout.connect(self.arrived)

    def _cut(self, pictured: Pictured, region: Region) -> None:
        """The case keeps no thumbnail of a region, so it is cut from the page in the background."""

        def keep(file: bytes) -> None:
            self._icons[pictured] = _framed(file)
            self.arrived.emit()

        self._icons[pictured] = QIcon()
        self._lane.start(
            lambda _: encode(close_up(self._pages.crops(pictured.page_id, [region])[0], SHARE_OF_A_REGION)),
            keep,
        )

    def _load(self, pictured: Pictured) -> None:
        if pictured.region:
            self._cut(pictured, pictured.region)
        elif self._case.store.busy:
            self._later.start()
        else:
            self._icons[pictured] = _framed(stored_pages.thumbnail(self._case, pictured.page_id) or b"")

    def initStyleOption(self, option: QStyleOptionViewItem | None, index: QModelIndex) -> None:
        super().initStyleOption(option, index)
        if option and (pictured := index.data(PICTURED)):
            if pictured not in self._icons:
                with suppress(InkcaseError):  # the file has gone; the next action will say so
                    self._load(pictured)
            option.icon = self._icons.get(pictured, QIcon())
            option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration
