"""A dialog's parts for long lists: a table that only lays out the rows in view, and a row of buttons."""

from typing import Any

from PyQt6.QtCore import QAbstractTableModel, QModelIndex, Qt, pyqtSignal
from PyQt6.QtWidgets import (
    QAbstractItemView,
    QDialog,
    QTreeView,
    QVBoxLayout,
    QWidget,
)

from inkcase.gui.widgets.controls import button, label, row
from inkcase.gui.widgets.text import tooltip
from inkcase.sdk import Table

WIDEST_COLUMN = 330
Role = Qt.ItemDataRole


class _Model(QAbstractTableModel):
    table = Table("", (), ())

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return 0 if parent and parent.isValid() else len(self.table.rows)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.table.header)

    def data(self, index: QModelIndex, role: int = Role.DisplayRole) -> Any:
        if role not in (Role.DisplayRole, Role.ToolTipRole):
            return None
        cell = self.table.rows[index.row()][index.column()]
        if role == Role.DisplayRole:
            return " ".join(cell.split())
        return tooltip(cell) if cell else ""

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        return self.table.header[section] if role == Role.DisplayRole else None


class Listing(QTreeView):
    picked = pyqtSignal()

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self.setModel(self._model)
        self.setRootIsDecorated(False)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)

    @property
    def rows(self) -> tuple[tuple[str, ...], ...]:
        return self._model.table.rows

    @property
    def current(self) -> tuple[str, ...] | None:
        return self.rows[self.currentIndex().row()] if self.currentIndex().isValid() else None

    def currentChanged(self, current: QModelIndex, previous: QModelIndex) -> None:
        super().currentChanged(current, previous)
        self.picked.emit()

    def pick(self, row: int) -> None:
        self.setCurrentIndex(self._model.index(row, 0))

    def show_table(self, table: Table) -> None:
        """The chosen row, known by its first cell, stays chosen; otherwise the last is."""
        if table == self._model.table:
            return
        chosen, last = self.current, len(table.rows) - 1
        self._model.beginResetModel()
        self._model.table = table
        self._model.endResetModel()
        self.setAccessibleName(table.title)
        measure = self.fontMetrics().horizontalAdvance
        for column, cells in enumerate(zip(table.header, *table.rows[-200:], strict=True)):
            self.setColumnWidth(column, min(measure(max(cells, key=len)) + 22, WIDEST_COLUMN))
        self.pick(next((n for n, row in enumerate(table.rows) if chosen and row[0] == chosen[0]), last))
        self.picked.emit()


class Sheet(QDialog):
    """A dialog with one large part, a line for messages, and buttons."""

    def __init__(self, parent: QWidget, title: str, size: tuple[int, int]) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(*size)
        self.message = label()

    def lay_out(self, body: QWidget, *buttons: QWidget) -> None:
        column = QVBoxLayout(self)
        column.addWidget(body, 1)
        column.addWidget(self.message)
        column.addLayout(row(*buttons, None, button("Close", self.reject)))
