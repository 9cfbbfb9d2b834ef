"""The workspace's actions, as menus and toolbars. Analyzers get theirs from their descriptions."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import QSize, Qt
from PyQt6.QtGui import QAction
from PyQt6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from inkcase.gui.actions.key_sheet import show_keys
from inkcase.gui.viewer.page_pane import PagePane
from inkcase.gui.widgets.controls import action
from inkcase.gui.widgets.settings import settings
from inkcase.gui.widgets.text import escape_ampersands
from inkcase.runner.discovery import AUTO, installed

if TYPE_CHECKING:
    from inkcase.gui.panels.workspace import Workspace

Groups = list[list[QAction]]
REMEMBERED = {"link": True, "stacked": False, "chart": False, "items": True, "panel": True}


def _bar(groups: Groups, icon_size: int) -> QToolBar:
    bar = QToolBar()
    bar.setIconSize(QSize(icon_size, icon_size))
    for index, group in enumerate(groups):
        if index:
            bar.addSeparator()
        bar.addActions(group)
    return bar


class Menus:
    def __init__(self, workspace: "Workspace", window: QMainWindow) -> None:
        self._space, do, managing = workspace, workspace.commands, workspace.managing
        self.named: dict[str, QAction] = {}
        add, named = self._add, self.named
        bring = add("import", "&Import…", do.browse, "Ctrl+I", "import", "Add scans or photos to the case")
        calibration = add("calibration", "Choose a &calibration…", do.choose_calibration)
        live = add(
            "live", "&Live…", do.offer_live, "Ctrl+L", "live", "Follow a puzzle from a camera or a video"
        )
        comparing, reading = self._comparers(), self._readers()
        hint = "Keep the view, with its filters and marks, for the report"
        figure = add("figure", "Save as &figure…", workspace.save_figure, "Ctrl+Shift+S", "figure", hint)
        withdraw = add("withdraw", "&Withdraw", workspace.withdraw, "Delete", "", "Withdraw what is chosen")
        withdraw.setShortcuts(["Delete", "Backspace"])
        for changing in named.values():
            changing.setEnabled(not workspace.case.store.read_only)
        rank = add("rank", "Ran&k writers…", do.show_ranking, "Ctrl+K", "rank")
        copy = add("copy", "Co&py the result", workspace.findings.copy, "Ctrl+Shift+C")
        escape = add("escape", "&Stop drawing", workspace.tools.escape, "Esc")
        named |= workspace.tools.named | {
            each.objectName(): each for group in managing.actions() for each in group
        }
        named |= {
            "undo": workspace.edits.undo,
            "redo": workspace.edits.redo,
            "similar": workspace.chart.similar,
        }
        undoing, sides = [named["undo"], named["redo"]], self._sides()
        moving, looking = self._moving(), self._looking()
        self._menus = [
            self._menu("&Case", [bring], *managing.actions()),
            self._menu("&Edit", undoing, [withdraw, escape], [copy]),
            self._menu("&View", *moving, looking, sides, self._panels()),
            self._menu("&Tools", *workspace.tools.groups(), [figure]),
            self._menu("&Analyse", [*comparing, rank, calibration], [named["similar"]], [*reading, live]),
            self._menu("&Help", [add("keys", "&Keyboard and mouse", lambda: show_keys(window), "F1")]),
        ]
        bar = window.menuBar()
        assert bar
        for menu in self._menus:
            bar.addMenu(menu)
        workspace.items.tree.addActions(sides[:2])
        for holder in (workspace.notebook.tree, *workspace.chart.boards):
            holder.addAction(withdraw)
        workspace.tools.offer_in_menus([named["fit"], *moving[1], figure])

        figure.setIconText("Figure")
        shown = [named[name] for name in ("link", "overlay", "loupe", "chart")]
        groups = [[bring], [*comparing[:1], reading[0], live], undoing, [*shown, figure], managing.toolbar()]
        self.toolbar = _bar(groups, 22)
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for each in undoing:
            self._button(each).setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonIconOnly)
        for first, *others in filter(None, (comparing and [*comparing, rank], reading)):
            self._button(first).setMenu(self._menu("", others))
            self._button(first).setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)
        self.palette = _bar(workspace.tools.groups(), 22)
        self.palette.setOrientation(Qt.Orientation.Vertical)

    def _button(self, does: QAction) -> QToolButton:
        button = self.toolbar.widgetForAction(does)
        assert isinstance(button, QToolButton)
        return button

    def _add(self, name: str, text: str, do: Callable[[], object], *more: str) -> QAction:
        """`more` is the keys, the icon and the hint."""
        self.named[name] = action(self._space, text, do, *more)
        return self.named[name]

    def _switch(self, name: str, text: str, do: Callable[[bool], object], *more: str) -> QAction:
        made = self._add(name, text, lambda: None, *more)
        made.setCheckable(True)
        made.toggled.connect(do)
        return made

    def _menu(self, title: str, *groups: Iterable[QAction]) -> QMenu:
        menu = QMenu(title, self._space)
        for group in groups:
            menu.addActions(group)
            menu.addSeparator()
        return menu

    def _comparers(self) -> list[QAction]:
        comparers = sorted(installed().with_role("compare").items(), key=lambda entry: entry[1].word)
        made = []
        for index, (name, analyzer) in enumerate(comparers):
            text = f"Compare “{analyzer.word}”" if analyzer.word else analyzer.title if index else "Compare"
            hint = f"{analyzer.title}: each questioned item against each known writer"
            run = partial(self._space.commands.run, name)
            made.append(
                self._add(name, escape_ampersands(text), run, "" if index else "Ctrl+R", "compare", hint)
            )
        return made

    def _readers(self) -> list[QAction]:
        def read(kind: str) -> None:
            self._space.commands.read(kind, self._space.left.page_id)

        readers, hint = installed().with_role("read").items(), "Find, read and solve what is on the left page"
        return [
            self._add(AUTO, "Read", partial(read, AUTO), "Ctrl+E", "read", hint),
            *(
                self._add(name, f"Read as {escape_ampersands(each.title)}", partial(read, name))
                for name, each in readers
            ),
            self._add("read all", "Read every page", partial(self._space.commands.run, AUTO)),
            self._add("outline", "Outline a missed grid…", self._space.outline),
        ]

    def _moving(self) -> Groups:
        add, desk = self._add, self._space.desk

        def zoom(factor: float = 0) -> None:
            desk.active.view.zoom_by(factor or 1 / desk.active.view.zoom)

        def turn(by: float) -> None:
            desk.active.view.set_turn(desk.active.view.turn + by if by else 0)

        zooming = [
            add("zoom in", "Zoom &in", partial(zoom, 1.4), "Ctrl++"),
            add("zoom out", "Zoom &out", partial(zoom, 1 / 1.4), "Ctrl+-"),
            add("fit", "&Fit the pages", desk.fit, "Ctrl+0", "fit"),
            add("actual", "&Actual pixels", zoom, "Ctrl+1"),
        ]
        zooming[0].setShortcuts(["Ctrl++", "Ctrl+="])
        turning = [
            add("turn left", "Turn left", partial(turn, -90), "Ctrl+[", "turn left"),
            add("turn right", "Turn right", partial(turn, 90), "Ctrl+]", "turn right"),
            add("upright", "&Upright", partial(turn, 0)),
        ]
        paging = [
            add("previous page", "&Previous page", lambda: desk.active.turn_page(-1), "PgUp"),
            add("next page", "&Next page", lambda: desk.active.turn_page(1), "PgDown"),
        ]
        for each in paging:  # lists keep these keys for themselves
            each.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        desk.addActions(paging)
        return [zooming, turning, paging]

    def _looking(self) -> list[QAction]:
        space, desk, switch = self._space, self._space.desk, self._switch

        def lay_over(on: bool) -> None:
            if on != bool(desk.left.overlay):
                desk.lay_over(on)
                if on and not desk.left.overlay:
                    space.message.setText("An overlay needs a page on each side.")
            if desk.left.overlay:
                self.named["look"].trigger()

        def magnify(on: bool) -> None:
            for pane in desk.panes:
                pane.view.loupe = on
                pane.view.update()

        def hide(on: bool) -> None:
            for pane in desk.panes:
                pane.bare = on
                pane.refresh()

        hint = "Both pages at one physical scale, moving together. Shift and drag moves one alone"
        made = [
            switch("link", "&Link", desk.link, "L", "link", hint),
            overlay := switch(
                "overlay", "O&verlay", lay_over, "O", "overlay", "Lay the right page over the left"
            ),
            switch("loupe", "Loup&e", magnify, "Z", "loupe", "Enlarge what is under the pointer"),
            switch("bare", "&Hide all marks", hide, "H"),
        ]
        desk.changed.connect(lambda: overlay.setChecked(bool(desk.left.overlay)))
        return made

    def _sides(self) -> list[QAction]:
        space, desk = self._space, self._space.desk

        def put(pane: PagePane) -> None:
            if space.items.current:
                desk.show_item(space.items.current, pane)

        return [
            self._add("on left", "Show the item on the left", partial(put, desk.left), "1"),
            self._add("on right", "Show the item on the right", partial(put, desk.right), "2"),
            self._add("swap", "S&wap the pages", desk.swap, "W", "swap"),
            self._switch("stacked", "One above the other", desk.stack, "T"),
        ]

    def _panels(self) -> list[QAction]:
        space = self._space

        def show_tab(index: int) -> None:
            self.named["panel"].setChecked(True)
            space.tabs.setCurrentIndex(index)

        tabs = enumerate(("findings", "look", "notebook"))
        return [
            *(self._add(name, name.capitalize(), partial(show_tab, at), f"F{5 + at}") for at, name in tabs),
            self._switch(
                "chart", "&Chart", space.chart.setVisible, "F8", "chart", "Show the comparison chart"
            ),
            self._switch("items", "List of items", space.items.setVisible, "F9"),
            self._switch("panel", "Side panel", space.tabs.setVisible, "F10"),
        ]

    def recall(self) -> None:
        """Set the switches as they were left."""
        for name, usual in REMEMBERED.items():
            on = settings().value(f"layout/show {name}", usual, bool)
            self.named[name].setChecked(on)
            self.named[name].toggled.emit(on)

    def remove(self) -> None:
        for name in REMEMBERED:
            settings().setValue(f"layout/show {name}", self.named[name].isChecked())
        for menu in self._menus:
            menu.setParent(None)
            menu.deleteLater()
