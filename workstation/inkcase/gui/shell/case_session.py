"""An open case: makes its workspace, its handlers and its actions, and connects them."""

from functools import partial

from PyQt6.QtCore import QPoint, Qt
from PyQt6.QtWidgets import QMainWindow

from inkcase.cases.search import Hit
from inkcase.cases.storage.case import Case
from inkcase.gui.actions.action_set import ActionSet
from inkcase.gui.actions.ids import ActionId
from inkcase.gui.actions.key_sheet import show_key_sheet
from inkcase.gui.actions.menus import add_menus, fill_tool_palette, fill_toolbar
from inkcase.gui.actions.row import CaseOpener, Place
from inkcase.gui.actions.table import case_actions
from inkcase.gui.handlers.case_handlers import CaseHandlers
from inkcase.gui.panels.workspace import Workspace
from inkcase.gui.viewer.page_pane import PagePane
from inkcase.runner.discovery import installed

OPENS_A_HIT = {  # by the hit's source
    "custody": ActionId.CUSTODY,
    "details": ActionId.DETAILS,
    "opinion": ActionId.OPINION,
    "review": ActionId.REVIEW,
}


class CaseSession:
    def __init__(self, case: Case, window: QMainWindow, window_actions: ActionSet[CaseOpener]) -> None:
        self._window, self._window_actions = window, window_actions
        self.workspace = Workspace(case)
        self.handlers = CaseHandlers(self.workspace, self._show_key_sheet)
        self.actions = ActionSet(
            self.workspace, self.handlers, case_actions(installed()), case.store.read_only
        )
        self._menus = add_menus(window, self.actions)
        self._place_actions()
        self._connect()
        self._show_title()
        self.handlers.monitor.start()
        self.handlers.analysis.warm_up()

    def _place_actions(self) -> None:
        space, actions = self.workspace, self.actions
        fill_toolbar(space.toolbar, actions)
        fill_tool_palette(space.tool_palette, actions)
        space.items.tree.addActions(actions.at(Place.ITEM_MENU))
        space.notebook.tree.addActions(actions.at(Place.NOTEBOOK_MENU))
        for board in space.chart.boards:
            board.addActions(actions.at(Place.CHART_MENU))
        space.chart.buttons.add_buttons(actions.at(Place.CHART_BUTTONS))
        space.look.turn_buttons.add_buttons(actions.at(Place.TURN_BUTTONS))
        space.look.overlay_buttons.add_buttons(actions.at(Place.OVERLAY_BUTTONS))
        space.desk.addActions([actions[row.id] for row in actions.rows if row.keys_need_page_focus])
        for pane in space.desk.panes:
            pane.view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
            pane.view.customContextMenuRequested.connect(partial(self._show_page_menu, pane))

    def _connect(self) -> None:
        space, actions, handlers = self.workspace, self.actions, self.handlers
        for state_changed in (
            space.chart.refreshed,
            space.desk.changed,
            space.panels_changed,
            space.refreshed,
            space.items.menu_changed,
        ):
            state_changed.connect(actions.update)
        space.refreshed.connect(self._show_title)
        space.files_dropped.connect(handlers.importing.offer_import)
        space.tools.put_down.connect(actions[ActionId.SELECT].trigger)
        space.items.activated.connect(lambda: actions[ActionId.DESCRIBE].trigger())
        space.items.opened.connect(self._open_hit)
        space.findings.editor.entered.connect(handlers.analysis.correct)
        space.findings.opinion_wanted.connect(handlers.signoff.give_opinion)
        space.findings.rerun_wanted.connect(handlers.history.rerun)

    def _show_title(self) -> None:
        case = self.workspace.case
        name = f"{case.details.number}: {case.details.title}" if case.details.number else case.details.title
        if case.store.read_only:
            name += " (read-only)"
        if case.store.locked:
            name += " (locked)"
        self._window.setWindowTitle(f"{name} – Inkcase")

    def _show_page_menu(self, pane: PagePane, point: QPoint) -> None:
        if pane.view.scene:
            self.workspace.desk.activate(pane)
            self.workspace.tools.selector.choose_at(point)
            self.actions.pop_up(pane.view.mapToGlobal(point), Place.MARK_MENU, Place.PAGE_MENU)

    def _show_key_sheet(self) -> None:
        show_key_sheet(self._window, [*self._window_actions.rows, *self.actions.rows])

    def _open_hit(self, hit: Hit) -> None:
        if hit.source in OPENS_A_HIT and not hit.result_id:
            self.actions[OPENS_A_HIT[hit.source]].trigger()

    def shut(self) -> None:
        self.handlers.monitor.stop()
        self.workspace.shut()
        for menu in self._menus:
            menu.setParent(None)
            menu.deleteLater()
