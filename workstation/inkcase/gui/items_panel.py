"""The case's items, grouped by role and writer, with thumbnails."""

from collections import defaultdict
from typing import Any

from PyQt6.QtCore import QModelIndex, QPoint, QSize, Qt, pyqtBoundSignal, pyqtSignal
from PyQt6.QtGui import QColor, QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import (
    QLineEdit,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from inkcase.cases import intake
from inkcase.cases.case import Case
from inkcase.cases.records import ROLES, Description
from inkcase.files import natural
from inkcase.gui.widgets import label
from inkcase.sdk import InkcaseError

ICON = 44
ITEM_ID = Qt.ItemDataRole.UserRole
GROUP = Qt.ItemDataRole.UserRole + 1


class _Thumbnails(QStyledItemDelegate):
    """Reads a thumbnail only when its row is painted, so a large case opens as quickly as a small one."""

    def __init__(self, case: Case, parent: QWidget) -> None:
        super().__init__(parent)
        self._case = case
        self._icons: dict[int, QIcon] = {}

    def _icon(self, item_id: int) -> QIcon:
        if item_id not in self._icons:
            picture, framed = QPixmap(), QPixmap(2 * ICON, 2 * ICON)
            try:
                picture.loadFromData(
                    intake.picture(self._case, self._case.items[item_id].pages[0].id, "thumbnail") or b""
                )
            except InkcaseError:  # the file has gone; the next action will say so
                return QIcon()
            smooth = Qt.TransformationMode.SmoothTransformation
            picture = picture.scaled(2 * ICON - 4, 2 * ICON - 4, Qt.AspectRatioMode.KeepAspectRatio, smooth)
            framed.fill(Qt.GlobalColor.transparent)
            place = picture.rect().translated(framed.rect().center() - picture.rect().center())
            with QPainter(framed) as painter:
                painter.fillRect(place.adjusted(-2, -2, 2, 2), QColor("gray"))
                painter.drawPixmap(place, picture)
            self._icons[item_id] = QIcon(framed)
        return self._icons[item_id]

    def initStyleOption(self, option: QStyleOptionViewItem | None, index: QModelIndex) -> None:
        super().initStyleOption(option, index)
        if option and (item_id := index.data(ITEM_ID)):
            option.icon = self._icon(item_id)
            option.features |= QStyleOptionViewItem.ViewItemFeature.HasDecoration

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return QSize(100, ICON + 6 if index.data(ITEM_ID) else option.fontMetrics.height() + 10)


class ItemsPanel(QWidget):
    chosen = pyqtSignal(int)
    activated = pyqtSignal(int)

    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case
        self._shown: Any = None
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search items…")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self.refresh)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        self.tree.setIconSize(QSize(ICON, ICON))
        self.tree.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.tree.setItemDelegate(_Thumbnails(case, self))
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tree.currentItemChanged.connect(lambda: self._announce(self.chosen))
        self.tree.itemClicked.connect(lambda: self._announce(self.chosen))
        self.tree.itemActivated.connect(lambda: self._announce(self.activated))
        self._hint = label("Drop scans or photos here, or press Import.")
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 2, 0, 0)
        for widget in (self.search, self._hint, self.tree):
            column.addWidget(widget)

    @property
    def current(self) -> int | None:
        row = self.tree.currentItem()
        return row.data(0, ITEM_ID) if row else None

    def _announce(self, signal: pyqtBoundSignal) -> None:
        if self.current:
            signal.emit(self.current)

    def group_at(self, point: QPoint) -> Description | None:
        """The role and writer of the group under a point on the screen."""
        viewport = self.tree.viewport()
        row = self.tree.itemAt(viewport.mapFromGlobal(point)) if viewport else None
        return (row.parent() or row).data(0, GROUP) if row else None

    def refresh(self) -> None:
        state = dict(self._case.records(Description)), self.search.text().casefold()
        if state == self._shown:
            return
        self._shown, current = state, self.current
        groups = defaultdict(list)
        for item in self._case.items.values():
            about = self._case.about(item.id)
            if state[1] in f"{about.label} {item.name} {about.writer} {about.description}".casefold():
                groups[
                    (len(ROLES), "") if about.withdrawn else (ROLES.index(about.role), about.writer)
                ].append(item)
        self.tree.blockSignals(True)
        self.tree.clear()
        bold = self.font()
        bold.setBold(True)
        for rank, writer in sorted(groups, key=lambda group: (group[0], natural(group[1]))):
            group = QTreeWidgetItem(
                self.tree, [f"Known: {writer}" if writer else (*ROLES, "withdrawn")[rank].capitalize()]
            )
            group.setFont(0, bold)
            group.setData(0, GROUP, Description("", ROLES[rank], writer) if rank < len(ROLES) else None)
            for item in groups[rank, writer]:
                pages = f", {len(item.pages)} pages" if len(item.pages) > 1 else ""
                row = QTreeWidgetItem(group, [f"{self._case.about(item.id).label}{pages}\n{item.name}"])
                row.setData(0, ITEM_ID, item.id)
                if item.id == current:
                    self.tree.setCurrentItem(row)
        self.tree.expandAll()
        self.tree.blockSignals(False)
        self._hint.setVisible(not self._case.items)
