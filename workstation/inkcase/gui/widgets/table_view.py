"""A short table, laid out whole. `listing` has one for long tables."""

from PyQt6.QtWidgets import QGridLayout, QWidget

from inkcase.gui.widgets.controls import label
from inkcase.sdk import Table


def table_view(table: Table) -> QWidget:
    widget = QWidget()
    grid = QGridLayout(widget)
    grid.setContentsMargins(0, 6, 0, 6)
    grid.setVerticalSpacing(3)
    grid.addWidget(label(table.title, bold=True), 0, 0, 1, -1)
    for line, cells in enumerate((table.header, *table.rows), 1):
        for column, cell in enumerate(cells):
            grid.addWidget(label(cell, bold=line == 1, size=0.9), line, column)
            grid.setColumnStretch(column, max(grid.columnStretch(column), len(cell) + 3))
    return widget
