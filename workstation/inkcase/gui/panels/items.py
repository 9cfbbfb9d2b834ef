"""The case's items, grouped by role and writer, with thumbnails."""

from collections import defaultdict

from PyQt6.QtCore import QModelIndex, QPoint, QSignalBlocker, QSize, Qt, QTimer, pyqtBoundSignal, pyqtSignal
from PyQt6.QtGui import QColor, QIcon, QPainter, QPixmap
from PyQt6.QtWidgets import (
    QLineEdit,
    QMenu,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from inkcase.cases.evidence import intake
from inkcase.cases.search import Hit, excerpt, search
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import ROLES, Description
from inkcase.files import natural
from inkcase.gui.widgets.controls import label
from inkcase.gui.widgets.text import tooltip
from inkcase.sdk import InkcaseError

ICON = 44
ITEM_ID = Qt.ItemDataRole.UserRole
GROUP = Qt.ItemDataRole.UserRole + 1
HIT = Qt.ItemDataRole.UserRole + 2
GROUP_ORDER = (*ROLES, "withdrawn")
MOST_HITS = 20  # shown under one item


def _item_of(row: QTreeWidgetItem | None) -> int | None:
    if row is None:
        return None
    hit: Hit | None = row.data(0, HIT)
    return hit.item_id if hit else row.data(0, ITEM_ID)


class _Thumbnails(QStyledItemDelegate):
    """Reads a thumbnail only when its row is painted, so a large case opens as quickly as a small one."""

    def __init__(self, case: Case, parent: QWidget) -> None:
        super().__init__(parent)
        self._case = case
        self._icons: dict[int, QIcon] = {}
        self.later = QTimer(self, singleShot=True, interval=200)  # type: ignore[call-arg]

    def _icon(self, item_id: int) -> QIcon:
        if item_id not in self._icons:
            if self._case.store.busy:
                self.later.start()
                return QIcon()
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


class ItemsPanel(QWidget):
    chosen = pyqtSignal(int)
    activated = pyqtSignal(int)
    found = pyqtSignal(Hit)  # one of a search's hits is chosen
    opened = pyqtSignal(Hit)  # or activated

    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case
        self.menu_item: int | None = None  # the item whose context menu is open
        self._followed: int | None = None  # the item on the desk
        self._rows: dict[int | None, QTreeWidgetItem] = {}  # by item
        self._announcing = False
        self._shown: object = None
        self.search = QLineEdit()
        self.search.setPlaceholderText("Search items and notes…")
        self.search.setAccessibleName("Search")
        self.search.setClearButtonEnabled(True)
        self.search.textChanged.connect(self.refresh)
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        self.tree.setIconSize(QSize(ICON, ICON))
        self.tree.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.tree.setItemDelegate(thumbnails := _Thumbnails(case, self))
        thumbnails.later.timeout.connect(self.update)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.tree.customContextMenuRequested.connect(self._show_menu)
        self.tree.currentItemChanged.connect(lambda: self._announce(self.chosen, self.found))
        self.tree.itemClicked.connect(lambda: self._announce(self.chosen, self.found))
        self.tree.itemActivated.connect(lambda: self._announce(self.activated, self.opened))
        self._hint = label()
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 2, 0, 0)
        for widget in (self.search, self._hint, self.tree):
            column.addWidget(widget)

    @property
    def current(self) -> int | None:
        """The item whose row, or search hit, is highlighted."""
        return _item_of(self.tree.currentItem())

    def follow(self, item_id: int | None) -> None:
        """Highlight the item that is shown. A row that is being chosen just now stays highlighted."""
        self._followed = item_id
        if not self._announcing and item_id != self.current:
            with QSignalBlocker(self.tree):
                self.tree.setCurrentItem(self._rows.get(item_id))

    def _show_menu(self, point: QPoint) -> None:
        """The menu acts on the row that was clicked, whatever is shown meanwhile."""

        def forget() -> None:
            self.menu_item = None

        viewport = self.tree.viewport()
        self.menu_item = _item_of(self.tree.itemAt(point))
        if viewport and self.menu_item is not None:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self.tree.actions())
            menu.destroyed.connect(forget)
            menu.popup(viewport.mapToGlobal(point))

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _announce(self, of_item: pyqtBoundSignal, of_hit: pyqtBoundSignal) -> None:
        self._announcing = True
        try:
            if (row := self.tree.currentItem()) and (hit := row.data(0, HIT)):
                of_hit.emit(hit)
            elif self.current:
                of_item.emit(self.current)
        finally:
            self._announcing = False

    def group_at(self, point: QPoint) -> Description | None:
        """The role and writer of the group under a point on the screen."""
        viewport = self.tree.viewport()
        row = self.tree.itemAt(viewport.mapFromGlobal(point)) if viewport else None
        while row and (parent := row.parent()):
            row = parent
        return row.data(0, GROUP) if row else None

    def _group(self, name: str, about: Description | None = None) -> QTreeWidgetItem:
        group, bold = QTreeWidgetItem(self.tree, [name]), self.font()
        bold.setBold(True)
        group.setFont(0, bold)
        group.setSizeHint(0, QSize(100, self.fontMetrics().height() + 10))
        group.setData(0, GROUP, about)
        return group

    def _add_hits(self, parent: QTreeWidgetItem, hits: list[Hit], query: str) -> None:
        hits = [hit for hit in hits if hit.source != "item"]
        for hit in hits[:MOST_HITS]:
            row = QTreeWidgetItem(parent, [f"{hit.source.capitalize()}: {hit.where}\n{excerpt(hit, query)}"])
            row.setData(0, HIT, hit)
            row.setSizeHint(0, QSize(100, 2 * self.fontMetrics().lineSpacing() + 8))
            row.setToolTip(0, tooltip(f"{hit.where}\n{hit.text[:600]}"))
        if len(hits) > MOST_HITS:
            QTreeWidgetItem(parent, [f"and {len(hits) - MOST_HITS} more"])

    def refresh(self) -> None:
        case, query = self._case, self.search.text().strip()
        state = case.records(Description), query, case.last_entry if query else None
        if state == self._shown:
            return
        self._shown, self._rows = state, {}
        hits: dict[int | None, list[Hit]] = defaultdict(list)
        for hit in search(case, query):
            hits[hit.item_id].append(hit)
        groups = defaultdict(list)
        for item in case.items.values():
            if not query or item.id in hits:
                about = case.about(item.id)
                if about.withdrawn:
                    groups[GROUP_ORDER.index("withdrawn"), ""].append(item)
                else:
                    groups[GROUP_ORDER.index(about.role), about.writer].append(item)
        self.tree.blockSignals(True)
        self.tree.clear()
        size = QSize(100, ICON + 6)
        for rank, writer in sorted(groups, key=lambda group: (group[0], natural(group[1]))):
            name = f"Known: {writer}" if writer else GROUP_ORDER[rank].capitalize()
            group = self._group(name, Description("", ROLES[rank], writer) if rank < len(ROLES) else None)
            for item in groups[rank, writer]:
                pages = f", {len(item.pages)} pages" if len(item.pages) > 1 else ""
                row = QTreeWidgetItem(group, [f"{case.about(item.id).label}{pages}\n{item.name}"])
                row.setData(0, ITEM_ID, item.id)
                row.setSizeHint(0, size)
                if query:
                    self._add_hits(row, hits[item.id], query)
                self._rows[item.id] = row
        if None in hits:
            self._add_hits(self._group("Elsewhere in the case"), hits[None], query)
        self.tree.expandAll()
        self.tree.setCurrentItem(self._rows.get(self._followed))
        self.tree.blockSignals(False)
        self._hint.setText(
            "Nothing holds all those words." if query else "Drop scans or photos here, or press Import."
        )
        self._hint.setVisible(not self.tree.topLevelItemCount())
