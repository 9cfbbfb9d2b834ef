"""Qt's actions, made from rows of the table and kept up to date with them."""

from collections.abc import Iterable
from typing import Generic

from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtGui import QAction, QActionGroup, QCursor
from PyQt6.QtWidgets import QMenu, QWidget

from inkcase.gui.actions.ids import ActionId, AnalyzerActionId
from inkcase.gui.actions.row import Choice, Group, Place, Row, Target
from inkcase.gui.widgets.icons import set_icon
from inkcase.gui.widgets.text import plain_action_text, tooltip


class ActionSet(Generic[Target]):
    """`owner` is the actions' Qt parent, and `target` is what the rows' functions are given."""

    def __init__(
        self, owner: QWidget, target: Target, rows: Iterable[Row[Target]], read_only: bool = False
    ) -> None:
        self.owner, self.rows = owner, tuple(rows)
        self._target, self._read_only = target, read_only
        self._choices = {choice: QActionGroup(owner) for choice in Choice}
        self._actions = {row.id: self._make(row) for row in self.rows}
        self.update()

    def __getitem__(self, action_id: ActionId | AnalyzerActionId) -> QAction:
        return self._actions[action_id]

    def in_group(self, group: Group) -> list[QAction]:
        return [self[row.id] for row in self.rows if row.group is group]

    def at(self, place: Place) -> list[QAction]:
        return [self[row.id] for row in self.rows if place in row.places]

    def _make(self, row: Row[Target]) -> QAction:
        action = QAction(row.text, self.owner)
        if row.key:
            action.setShortcuts([row.key, *row.other_keys])
        if row.keys_need_page_focus:
            action.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        if row.icon:
            set_icon(action, row.icon)
        action.setIconText(row.toolbar_text)
        action.setToolTip(self._tooltip(row))
        action.setCheckable(row.checked is not None)
        if row.choice:
            self._choices[row.choice].addAction(action)
        action.triggered.connect(lambda: self._run(row))
        return action

    def _tooltip(self, row: Row[Target]) -> str:
        words = row.hint or plain_action_text(row.text)
        if row.key:
            words += f" ({row.key})"
        if row.hint_ending:
            words += row.hint_ending(self._target)
        return tooltip(words)

    def _run(self, row: Row[Target]) -> None:
        if isinstance(row.does, Place):
            self.pop_up(QCursor.pos(), row.does)
        else:
            row.does(self._target)
            self.update()

    def update(self) -> None:
        """Ask each row for its action's state."""
        for row in self.rows:
            action = self[row.id]
            if row.visible:
                action.setVisible(row.visible(self._target))
            if row.changes_case and self._read_only:
                action.setEnabled(False)
            elif row.enabled:
                action.setEnabled(row.enabled(self._target))
            if row.checked:
                action.setChecked(row.checked(self._target))
            if row.current_text:
                action.setText(row.current_text(self._target))
            if row.hint_ending:
                action.setToolTip(self._tooltip(row))

    def pop_up(self, point: QPoint, *places: Place) -> None:
        """Show a menu of these places' actions, at a point of the screen."""
        self.update()
        menu = QMenu(self.owner)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for place in places:
            menu.addActions([action for action in self.at(place) if action.isVisible()])
            menu.addSeparator()
        menu.popup(point)
