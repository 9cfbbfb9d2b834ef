"""The list of shortcuts, taken from the table of actions."""

from collections.abc import Sequence
from typing import Any

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QDialog, QHBoxLayout, QWidget

from inkcase.gui.actions.row import MENU_GROUPS, Menu, Row
from inkcase.gui.widgets.controls import scrolling
from inkcase.gui.widgets.table_view import table_view
from inkcase.gui.widgets.text import plain_action_text
from inkcase.sdk import Table

COLUMNS = ((Menu.FILE, Menu.CASE, Menu.EDIT), (Menu.VIEW, Menu.ANALYSE, Menu.HELP), (Menu.TOOLS,))
ON_A_PAGE = (
    ("Zoom", "Wheel"),
    ("Move", "Drag, arrow keys"),
    ("Move, with any tool", "Space or middle button, and drag"),
    ("Move one of two linked pages", "Shift and drag"),
    ("Nudge the overlay", "Shift and arrow keys"),
    ("Reword a mark", "Double-click"),
)


def _menu_keys(menu: Menu, rows: Sequence[Row[Any]]) -> Table:
    keys = tuple(
        (plain_action_text(row.text), QKeySequence(row.key).toString(QKeySequence.SequenceFormat.NativeText))
        for group in MENU_GROUPS[menu]
        for row in rows
        if row.group is group and row.key
    )
    return Table("", (plain_action_text(menu.value), ""), keys)


def show_key_sheet(parent: QWidget, rows: Sequence[Row[Any]]) -> None:
    columns = [[_menu_keys(menu, rows) for menu in menus] for menus in COLUMNS]
    columns[-1].append(Table("", ("On a page", ""), ON_A_PAGE))
    dialog = QDialog(parent)
    dialog.setWindowTitle("Keyboard and mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(1000, 640)
    layout = QHBoxLayout(dialog)
    for tables in columns:
        layout.addWidget(scrolling([table_view(table) for table in tables]))
    dialog.show()
