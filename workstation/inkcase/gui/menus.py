"""The workspace's actions, as menus and a toolbar. Analyzers get theirs from their descriptions."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING

from PyQt6.QtCore import Qt
from PyQt6.QtGui import QAction, QActionGroup
from PyQt6.QtWidgets import QMainWindow, QMenu, QToolBar, QToolButton

from inkcase.gui.widgets import action
from inkcase.runner.discovery import AUTO, installed

if TYPE_CHECKING:
    from inkcase.gui.workspace import Workspace


class Menus:
    def __init__(self, workspace: "Workspace", window: QMainWindow) -> None:
        self._space, do = workspace, workspace.commands
        self.named: dict[str, QAction] = {}
        self.tools = QActionGroup(workspace)
        add = self._add
        bring = add("import", "&Import…", do.browse, "Ctrl+I", "import", "Add scans or photos to the case")
        details = add("details", "Case &details…", do.edit_details)
        describe = add("describe", "Describe the &item…", lambda: do.describe(workspace.items.current), "F2")
        calibration = add("calibration", "Choose a &calibration…", do.choose_calibration)
        live = add(
            "live", "&Live…", do.offer_live, "Ctrl+L", "live", "Follow a puzzle from a camera or a video"
        )
        comparing, reading = self._comparers(), self._readers()
        for changing in self.named.values():
            changing.setEnabled(not workspace.case.store.read_only)
        rank = add("rank", "Ran&k writers…", do.show_ranking, "Ctrl+K", "rank")
        verify = add("verify", "&Verify the case", do.verify, "", "verify")
        report = add("report", "&Report…", do.export_report, "Ctrl+P", "report", "Write the PDF report")
        copy = add("copy", "Co&py the result", workspace.findings.copy, "Ctrl+Shift+C")
        views = [
            add("zoom in", "Zoom &in", lambda: workspace.focused().view.zoom_by(1.4), "Ctrl++"),
            add("zoom out", "Zoom &out", lambda: workspace.focused().view.zoom_by(1 / 1.4), "Ctrl+-"),
            add("fit", "&Fit the pages", workspace.fit, "Ctrl+0"),
        ]
        workspace.items.tree.addAction(describe)
        self._menus = [
            self._menu("&Case", [bring, details, describe], [verify, report]),
            self._menu("&Analyse", [*comparing, rank, calibration], [*reading, live], [copy]),
            self._menu("&View", views, self.tools.actions()),
        ]
        bar = window.menuBar()
        assert bar
        for menu in self._menus:
            bar.addMenu(menu)

        self.toolbar = QToolBar()
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in ([bring, *comparing, reading[0], live], self.tools.actions(), [rank, report]):
            self.toolbar.addActions(group)
            self.toolbar.addSeparator()
        if isinstance(button := self.toolbar.widgetForAction(reading[0]), QToolButton):
            button.setMenu(self._menu("", reading[1:]))
            button.setPopupMode(QToolButton.ToolButtonPopupMode.MenuButtonPopup)

    def _add(
        self,
        name: str,
        text: str,
        do: Callable[[], object],
        keys: str = "",
        picture: str = "",
        hint: str = "",
    ) -> QAction:
        self.named[name] = action(self._space, text, do, keys, picture, hint)
        return self.named[name]

    def _menu(self, title: str, *groups: Iterable[QAction]) -> QMenu:
        menu = QMenu(title, self._space)
        for group in groups:
            menu.addActions(group)
            menu.addSeparator()
        return menu

    def _comparers(self) -> list[QAction]:
        """Also adds the tools that draw the regions which comparers use."""
        comparers = sorted(installed().with_role("compare").items(), key=lambda entry: entry[1].word)
        self._add_tool("select", "Select", "V", "Drag to move the page; scroll to zoom", None).setChecked(
            True
        )
        self._add_tool("region", "Region", "R", "Drag over the part that should stand for the item", {})
        self._add_tool(
            "exclude", "Leave out", "X", "Drag over anything that must not be analysed", {"exclude": True}
        )
        for word in dict.fromkeys(analyzer.word for _, analyzer in comparers if analyzer.word):
            self._add_tool("word", f"Mark “{word}”", "", f"Drag round each “{word}”", {"word": word})
        made = []
        for index, (name, analyzer) in enumerate(comparers):
            text = f"Compare “{analyzer.word}”" if analyzer.word else analyzer.title if index else "Compare"
            hint = f"{analyzer.title}: each questioned item against each known writer"
            made.append(
                self._add(
                    name,
                    text,
                    partial(self._space.commands.run, name),
                    "" if index else "Ctrl+R",
                    "compare",
                    hint,
                )
            )
        return made

    def _readers(self) -> list[QAction]:
        def read(kind: str) -> None:
            self._space.commands.read(kind, self._space.left.page_id)

        readers = installed().with_role("read")
        return [
            self._add(
                AUTO,
                "Read",
                partial(read, AUTO),
                "Ctrl+E",
                "read",
                "Find, read and solve what is on the page",
            ),
            *(
                self._add(name, f"Read as {each.title}", partial(read, name))
                for name, each in readers.items()
            ),
            self._add("read all", "Read every page", partial(self._space.commands.run, AUTO)),
            self._add("outline", "Outline a missed grid…", self._space.outline),
        ]

    def _add_tool(
        self, name: str, text: str, keys: str, hint: str, selection: dict[str, object] | None
    ) -> QAction:
        """`selection` is how a region drawn with the tool is recorded; None if it draws nothing."""

        def take_up() -> None:
            self._space.message.setText(
                hint + ("." if selection is None else ". Right-click a region to withdraw it.")
            )
            for pane in (self._space.left, self._space.right):
                pane.view.set_drawing(selection is not None)

        tool = self._add(name, text, take_up, keys, name, hint)
        tool.setCheckable(True)
        tool.setData(selection)
        self.tools.addAction(tool)
        return tool

    def remove(self) -> None:
        for menu in self._menus:
            menu.setParent(None)
            menu.deleteLater()
