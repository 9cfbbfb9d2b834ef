"""Builds the menu bar and fills toolbars, as the rows of the table say."""

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from inkcase.gui.actions.action_set import ActionSet
from inkcase.gui.actions.row import MENU_GROUPS, SUBMENUS, TOOL_GROUPS, TOOLBAR_PLACES, Target


def _add_separated(holder: QMenu | QToolBar, actions: list[QAction]) -> None:
    if actions and holder.actions():
        holder.addSeparator()
    holder.addActions(actions)


def _menu(title: str, actions: ActionSet[Target], entries: list[QAction]) -> QMenu:
    menu = QMenu(title, actions.owner)
    menu.addActions(entries)
    return menu


def add_menus(window: QMainWindow, actions: ActionSet[Target]) -> list[QMenu]:
    """Add to the menu bar, and return, the menus in which these actions belong."""
    bar, added = window.menuBar(), []
    assert bar
    for heading, groups in MENU_GROUPS.items():
        if not any(map(actions.in_group, groups)):
            continue
        menu = QMenu(heading.value, actions.owner)
        for group in groups:
            if group in SUBMENUS:
                menu.addSeparator()
                menu.addMenu(_menu(SUBMENUS[group], actions, actions.in_group(group)))
            else:
                _add_separated(menu, actions.in_group(group))
        bar.addMenu(menu)
        added.append(menu)
    return added


def fill_toolbar(toolbar: QToolBar, actions: ActionSet[Target]) -> None:
    for place in TOOLBAR_PLACES:
        _add_separated(toolbar, actions.at(place))
    for row in actions.rows:
        button = toolbar.widgetForAction(actions[row.id])
        if not isinstance(button, QToolButton):
            continue
        if row.icon_only:
            button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        if row.dropdown:
            button.setMenu(_menu("", actions, actions.at(row.dropdown)))
            button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)


def fill_tool_palette(palette: QToolBar, actions: ActionSet[Target]) -> None:
    for group in TOOL_GROUPS:
        _add_separated(palette, actions.in_group(group))
