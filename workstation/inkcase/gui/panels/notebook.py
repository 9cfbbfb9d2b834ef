"""A list of the case's saved figures, notes and measurements. Each leads back to its page."""

from collections import defaultdict

from PyQt6.QtCore import Qt
from PyQt6.QtWidgets import QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from inkcase.cases.bench import annotations
from inkcase.cases.bench.editing import adding, withdrawing
from inkcase.cases.storage.bench_records import Annotation, SavedFigure, Scale
from inkcase.cases.storage.case import Case
from inkcase.gui.dialogs import bench_forms
from inkcase.gui.viewer.desk import Desk
from inkcase.gui.viewer.edit_queue import EditQueue
from inkcase.gui.widgets.controls import label
from inkcase.gui.widgets.text import shorten, tooltip
from inkcase.ink import regions

KEY = Qt.ItemDataRole.UserRole


class Notebook(QWidget):
    def __init__(self, case: Case, desk: Desk, edits: EditQueue) -> None:
        super().__init__()
        self._case, self._desk, self._edits = case, desk, edits
        self._shown: object = None
        self.tree = QTreeWidget()
        self.tree.setHeaderHidden(True)
        self.tree.setIndentation(12)
        self.tree.setUniformRowHeights(True)
        self.tree.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.tree.currentItemChanged.connect(self._go)
        self.tree.itemClicked.connect(self._go)
        self.tree.itemActivated.connect(self.reword)
        self._full = label()  # the chosen entry's words
        self._hint = label(
            "Measurements, marks, notes and saved figures are listed here. Click one to see it."
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(4, 4, 4, 0)
        column.addWidget(self._hint)
        column.addWidget(self.tree, 1)
        column.addWidget(self._full)

    def _current(self) -> tuple[str, Annotation | SavedFigure | None]:
        key = row.data(0, KEY) if (row := self.tree.currentItem()) else ""
        return key, self._case.records(Annotation).get(key) or self._case.records(SavedFigure).get(key)

    def _go(self) -> None:
        key, work = self._current()
        self._full.setText(
            shorten(work.caption if isinstance(work, SavedFigure) else work.text, 500) if work else ""
        )
        if isinstance(work, SavedFigure):
            self._desk.restore(work.views)
        elif work:
            self._desk.show_page(work.page_id, regions.around(work.points), key)

    def reword(self) -> None:
        key, work = self._current()

        def keep(worded: Annotation | SavedFigure) -> None:
            self._edits.make(adding(self._case, worded, "Reworded", key))

        if self._edits.allowed and isinstance(work, SavedFigure):
            bench_forms.ask_caption(self, work, keep)
        elif self._edits.allowed and isinstance(work, Annotation):
            bench_forms.ask_text(self, work, keep)

    def withdraw(self) -> None:
        key, work = self._current()
        if work:
            self._edits.make(withdrawing(self._case, key, work))

    def _add_group(self, title: str, rows: list[tuple[str, str]]) -> None:
        group, bold = QTreeWidgetItem(self.tree, [title]), self.font()
        bold.setBold(True)
        group.setFont(0, bold)
        for key, text in rows:
            row = QTreeWidgetItem(group, [shorten(text, 120)])
            row.setData(0, KEY, key)
            row.setToolTip(0, tooltip(shorten(text, 600)))

    def refresh(self) -> None:
        case = self._case
        figures, marks = case.records(SavedFigure), case.records(Annotation)
        pages: dict[int, dict[str, Annotation]] = defaultdict(dict)
        for key, mark in marks.items():
            pages[mark.page_id][key] = mark
        state = figures, marks, case.records(Scale), list(map(case.page_name, pages))
        if state == self._shown:
            return
        self._shown = state
        self.tree.blockSignals(True)
        self.tree.clear()
        self._full.clear()
        if figures:
            self._add_group("Figures", [(key, figure.title) for key, figure in figures.items()])
        for page_id, own in sorted(pages.items()):
            rows = []
            for key, mark in own.items():
                value = annotations.reading(mark, case.dpi(page_id))
                rows.append(
                    (key, ": ".join(filter(None, (f"{mark.shape.capitalize()} {value}".strip(), mark.text))))
                )
            if mean := annotations.mean_slant(own.values()):
                rows.append(("", f"Mean slant {mean}"))
            self._add_group(case.page_name(page_id), rows)
        self.tree.expandAll()
        self.tree.blockSignals(False)
        self._hint.setVisible(not (figures or marks))
