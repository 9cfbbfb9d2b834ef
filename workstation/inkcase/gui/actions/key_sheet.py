"""The list of shortcuts, taken from the menus themselves."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QKeySequence
from PyQt6.QtWidgets import QDialog, QHBoxLayout, QMainWindow, QMenu

from inkcase.gui.widgets.controls import scrolling
from inkcase.gui.widgets.table_view import table_view
from inkcase.gui.widgets.text import plain_action_text
from inkcase.sdk import Table

ON_A_PAGE = (
    ("Zoom", "Wheel"),
    ("Move", "Drag, arrow keys"),
    ("Move, with any tool", "Space or middle button, and drag"),
    ("Move one of two linked pages", "Shift and drag"),
    ("Nudge the overlay", "Shift and arrow keys"),
    ("Reword a mark", "Double-click"),
)


def _tables(window: QMainWindow) -> list[Table]:
    bar, tables = window.menuBar(), []
    assert bar
    for heading in bar.actions():
        menu: QMenu | None = heading.menu()
        rows = tuple(
            (plain_action_text(each.text()).split(":")[0], keys)
            for each in (menu.actions() if menu else ())
            if (keys := each.shortcut().toString(QKeySequence.SequenceFormat.NativeText))
        )
        tables.append(Table("", (plain_action_text(heading.text()), ""), rows))
    return [*tables, Table("", ("On a page", ""), ON_A_PAGE)]


def show_keys(window: QMainWindow) -> None:
    dialog, tables = QDialog(window), _tables(window)
    dialog.setWindowTitle("Keyboard and mouse")
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.resize(1000, 640)
    columns = QHBoxLayout(dialog)
    for own in (tables[:3], tables[3:4] + tables[5:-1], tables[4:5] + tables[-1:]):
        columns.addWidget(scrolling(list(map(table_view, own))))
    dialog.show()
