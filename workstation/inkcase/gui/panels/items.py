"""The case's samples and their pages, grouped by role and writer."""

from collections import defaultdict
from dataclasses import dataclass

from PyQt6.QtCore import (
    QItemSelectionModel,
    QPoint,
    QSignalBlocker,
    QSize,
    Qt,
    pyqtBoundSignal,
    pyqtSignal,
)
from PyQt6.QtWidgets import (
    QLineEdit,
    QMenu,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from inkcase.cases.bench.views import Pages
from inkcase.cases.evidence.samples import CaseSample, Samples
from inkcase.cases.search import Hit, excerpt, search
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import ROLES, Description, Excerpt
from inkcase.files.names import natural
from inkcase.gui.panels.thumbnails import ICON, PICTURED, Pictured, Thumbnails
from inkcase.gui.widgets.controls import label
from inkcase.gui.widgets.text import tooltip

PLACE = Qt.ItemDataRole.UserRole
GROUP = Qt.ItemDataRole.UserRole + 1
HIT = Qt.ItemDataRole.UserRole + 2
GROUP_ORDER = (*ROLES, "withdrawn")
MOST_HITS = 20  # shown under one item
MOST_PAGES_UNFOLDED = 12


@dataclass(frozen=True)
class ListPlace:
    """What a row stands for: a sample, or one page of it."""

    key: str
    page_id: int | None = None


def _place_of(row: QTreeWidgetItem | None) -> ListPlace | None:
    """A search hit stands for the sample that it is listed under."""
    while row and not row.data(0, PLACE):
        row = row.parent()
    return row.data(0, PLACE) if row else None


class ItemsPanel(QWidget):
    chosen = pyqtSignal(ListPlace)
    activated = pyqtSignal(ListPlace)
    found = pyqtSignal(Hit)  # one of a search's hits is chosen
    opened = pyqtSignal(Hit)  # or activated
    menu_changed = pyqtSignal()  # a row's context menu opens or closes

    def __init__(self, case: Case, pages: Pages) -> None:
        super().__init__()
        self._case = case
        self.menu_place: ListPlace | None = None  # the row whose context menu is open
        self._followed: ListPlace | None = None  # what is on the desk
        self._rows: dict[ListPlace, QTreeWidgetItem] = {}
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
        self.tree.setItemDelegate(thumbnails := Thumbnails(case, pages, self))
        thumbnails.arrived.connect(self._repaint)
        self.tree.setSelectionMode(QTreeWidget.SelectionMode.ExtendedSelection)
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
    def current(self) -> ListPlace | None:
        """What the highlighted row stands for."""
        return _place_of(self.tree.currentItem())

    def selected_pages(self) -> list[int]:
        places = filter(None, map(_place_of, self.tree.selectedItems()))
        return [place.page_id for place in places if place.page_id]

    def _row_for(self, place: ListPlace | None) -> QTreeWidgetItem | None:
        """A page's row, or its sample's if that has one page or is folded."""
        if place is None:
            return None
        sample = self._rows.get(ListPlace(place.key))
        return self._rows.get(place, sample) if sample and sample.isExpanded() else sample

    def follow(self, place: ListPlace | None) -> None:
        """Highlight what is shown. A row that is being chosen just now stays highlighted."""
        moved, self._followed = place != self._followed, place
        row = self._row_for(place)
        if moved and not self._announcing and _place_of(row) != self.current:
            with QSignalBlocker(self.tree):
                self.tree.setCurrentItem(row, 0, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def _show_menu(self, point: QPoint) -> None:
        """The menu acts on the row that was clicked, whatever is shown meanwhile."""
        viewport = self.tree.viewport()
        self._set_menu_place(_place_of(self.tree.itemAt(point)))
        if viewport and self.menu_place:
            menu = QMenu(self)
            menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
            menu.addActions(self.tree.actions())
            menu.destroyed.connect(self._forget_menu)
            menu.popup(viewport.mapToGlobal(point))

    def _set_menu_place(self, place: ListPlace | None) -> None:
        self.menu_place = place
        self.menu_changed.emit()

    def _forget_menu(self) -> None:
        self._set_menu_place(None)

    def _repaint(self) -> None:
        if viewport := self.tree.viewport():
            viewport.update()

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

    def _add_row(
        self, parent: QTreeWidgetItem, text: str, place: ListPlace, pictured: Pictured
    ) -> QTreeWidgetItem:
        self._rows[place] = row = QTreeWidgetItem(parent, [text])
        row.setData(0, PLACE, place)
        row.setData(0, PICTURED, pictured)
        row.setSizeHint(0, QSize(100, ICON + 6))
        return row

    def _add_sample(self, group: QTreeWidgetItem, sample: CaseSample, with_pages: bool) -> QTreeWidgetItem:
        item, pages = self._case.items[sample.item_id], [self._case.pages[each] for each in sample.page_ids]
        heading, where = sample.about.label, Samples.of(self._case).whereabouts(sample)
        if len(pages) > 1 and not where:
            heading += f", {len(pages)} pages"
        if any(page.notes for page in pages):
            heading += " ⚠"
        text = "\n".join(filter(None, (heading, where, item.name)))
        opening = (pages or item.pages)[0]
        row = self._add_row(group, text, ListPlace(sample.key), Pictured(opening.id, sample.region))
        row.setToolTip(0, tooltip(text))
        for page in pages if with_pages and len(pages) > 1 else ():
            name = f"Page {page.number} ⚠" if page.notes else f"Page {page.number}"
            self._add_row(row, name, ListPlace(sample.key, page.id), Pictured(page.id))
        return row

    def refresh(self) -> None:
        case, query = self._case, self.search.text().strip()
        state = case.records(Description), case.records(Excerpt), query, case.last_entry if query else None
        if state == self._shown:
            return
        self._shown, self._rows = state, {}
        hits: dict[int | None, list[Hit]] = defaultdict(list)
        for hit in search(case, query):
            hits[hit.item_id].append(hit)
        groups = defaultdict(list)
        for sample in Samples.of(case).by_key.values():
            if query:  # hits are listed under whole items
                listed = sample.item_id in hits and not sample.is_excerpt
            else:
                listed = bool(sample.page_ids) or not sample.is_excerpt
            if listed and sample.about.withdrawn:
                groups[GROUP_ORDER.index("withdrawn"), ""].append(sample)
            elif listed:
                groups[GROUP_ORDER.index(sample.about.role), sample.about.writer].append(sample)
        with QSignalBlocker(self.tree):
            self.tree.clear()
            for rank, writer in sorted(groups, key=lambda group: (group[0], natural(group[1]))):
                name = f"Known: {writer}" if writer else GROUP_ORDER[rank].capitalize()
                group = self._group(name, Description("", ROLES[rank], writer) if rank < len(ROLES) else None)
                for sample in groups[rank, writer]:
                    row = self._add_sample(group, sample, with_pages=not query)
                    if query:
                        self._add_hits(row, hits[sample.item_id], query)
            if None in hits:
                self._add_hits(self._group("Elsewhere in the case"), hits[None], query)
            self.tree.expandToDepth(1 if query else 0)
            for row in self._rows.values():
                if 0 < row.childCount() <= MOST_PAGES_UNFOLDED:
                    row.setExpanded(True)
            self.tree.setCurrentItem(self._row_for(self._followed))
        self._hint.setText(
            "Nothing holds all those words." if query else "Drop scans or photos here, or press Import."
        )
        self._hint.setVisible(not self.tree.topLevelItemCount())
