"""An open case on screen: items, two pages and findings, with the tools that act on them."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QAction, QActionGroup, QDragEnterEvent, QDropEvent
from PyQt6.QtWidgets import QHBoxLayout, QMainWindow, QMenu, QSplitter, QToolBar, QVBoxLayout, QWidget

from inkcase.cases.case import Case, Result
from inkcase.cases.records import Selection
from inkcase.gui.background import JobBar, Lane
from inkcase.gui.commands import Commands
from inkcase.gui.findings_panel import FindingsPanel
from inkcase.gui.items_panel import ItemsPanel
from inkcase.gui.page_pane import PagePane
from inkcase.gui.widgets import action, label
from inkcase.runner.discovery import installed
from inkcase.sdk import Finding, Mark, Region


class Workspace(QWidget):
    failed = pyqtSignal(BaseException)

    def __init__(self, case: Case, window: QMainWindow) -> None:
        super().__init__()
        self.case, self._window = case, window
        self.items, self.findings = ItemsPanel(case), FindingsPanel(case)
        self.left = PagePane(case, "Choose a questioned item to see it here.")
        self.right = PagePane(case, "Choose a known item to see it here.")
        self.message, self.state = label(wrap=False), label(wrap=False)
        self.lane = Lane(self)
        self.commands = Commands(self, case, self.lane)
        self.tools = QActionGroup(self)
        self.named: dict[str, QAction] = {}
        self._menus: list[QMenu] = []
        self._lay_out(self._make_actions())

        self.items.chosen.connect(self.show_item)
        self.items.activated.connect(lambda: self.named["describe"].trigger())
        self.findings.chosen.connect(self._show_finding)
        for pane in (self.left, self.right):
            pane.view.drawn.connect(partial(self._add_region, pane))
            pane.changed.connect(self.refresh)
        self.lane.failed.connect(self.failed)
        self.lane.finished.connect(self.refresh)
        # While a long job runs, what it has stored so far is shown now and then.
        self._soon = QTimer(self, singleShot=True, interval=700, timeout=self.refresh)  # type: ignore[call-arg]
        self.lane.progressed.connect(lambda: self._soon.isActive() or self._soon.start())
        self.commands.changed.connect(self.refresh)
        self.commands.said.connect(self.message.setText)
        self.commands.verified.connect(self.state.setText)
        self.commands.added.connect(self.show_item)
        self.commands.found.connect(self.findings.choose)
        self.setAcceptDrops(not case.store.read_only)
        self.refresh()
        for item in case.present("questioned")[:1] + case.present("known")[:1] or case.present()[:1]:
            self.show_item(item.id)
        if self.findings.list.count():
            self.findings.list.setCurrentRow(0)
        self.commands.begin()

    def _make_actions(self) -> QToolBar:
        do, named = self.commands, self.named
        named["import"] = action(
            self, "&Import…", do.browse, "Ctrl+I", "import", "Add scans or photos to the case"
        )
        named["details"] = action(self, "Case &details…", do.edit_details)
        named["describe"] = action(self, "Describe the &item…", lambda: do.describe(self.items.current), "F2")
        named["calibration"] = action(self, "Choose a &calibration…", do.choose_calibration)
        comparers = installed().with_role("compare")
        for index, (name, analyzer) in enumerate(sorted(comparers.items(), key=lambda entry: entry[1].word)):
            text = f"Compare “{analyzer.word}”" if analyzer.word else analyzer.title if index else "Compare"
            hint = f"{analyzer.title}: each questioned item against each known writer"
            named[name] = action(
                self, text, partial(do.run, name), "" if index else "Ctrl+R", "compare", hint
            )
        self._add_tool("select", "Select", "V", "Drag to move the page; scroll to zoom", None)
        self._add_tool("region", "Region", "R", "Drag over the part that should stand for the item", {})
        self._add_tool(
            "exclude", "Leave out", "X", "Drag over anything that must not be analysed", {"exclude": True}
        )
        for word in dict.fromkeys(analyzer.word for analyzer in comparers.values() if analyzer.word):
            self._add_tool("word", f"Mark “{word}”", "", f"Drag round each “{word}”", {"word": word})
        named["select"].setChecked(True)
        for changing in named.values():
            changing.setEnabled(not self.case.store.read_only)
        named["rank"] = action(self, "Ran&k writers…", do.show_ranking, "Ctrl+K", "rank")
        named["verify"] = action(self, "&Verify the case", do.verify, "", "verify")
        named["report"] = action(
            self, "&Report…", do.export_report, "Ctrl+P", "report", "Write the PDF report"
        )
        views = [
            action(self, "Zoom &in", lambda: self._focused().view.zoom_by(1.4), "Ctrl++"),
            action(self, "Zoom &out", lambda: self._focused().view.zoom_by(1 / 1.4), "Ctrl+-"),
            action(
                self,
                "&Fit the pages",
                self._fit,
                "Ctrl+0",
            ),
        ]
        analyses = [named[name] for name in comparers]
        self.items.tree.addAction(named["describe"])
        self._add_menu(
            "&Case", [named[name] for name in ("import", "details", "describe", "verify", "report")]
        )
        self._add_menu("&Analyse", [*analyses, named["rank"], named["calibration"]])
        self._add_menu("&View", [*views, *self.tools.actions()])
        bar = QToolBar()
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        for group in ([named["import"], *analyses], self.tools.actions(), [named["rank"], named["report"]]):
            bar.addActions(group)
            bar.addSeparator()
        return bar

    def _add_tool(
        self, name: str, text: str, keys: str, hint: str, selection: dict[str, object] | None
    ) -> None:
        """`selection` is how a region drawn with the tool is recorded; None if it draws nothing."""

        def take_up() -> None:
            self.message.setText(
                hint + ("." if selection is None else ". Right-click a region to withdraw it.")
            )
            for pane in (self.left, self.right):
                pane.view.set_drawing(selection is not None)

        tool = self.named[name] = action(self, text, take_up, keys, name, hint)
        tool.setCheckable(True)
        tool.setData(selection)
        self.tools.addAction(tool)

    def _add_menu(self, title: str, actions: list[QAction]) -> None:
        bar = self._window.menuBar()
        assert bar
        bar.addMenu(menu := QMenu(title, self))
        menu.addActions(actions)
        self._menus.append(menu)

    def _lay_out(self, bar: QToolBar) -> None:
        panels = QSplitter()
        for index, panel in enumerate((self.items, self.left, self.right, self.findings)):
            panels.addWidget(panel)
            panels.setStretchFactor(index, int(isinstance(panel, PagePane)))
        panels.setSizes([200, 390, 390, 370])
        self.job_bar = JobBar(self.lane)
        self.message.setMinimumSize(1, self.job_bar.sizeHint().height())
        status = QHBoxLayout()
        status.setContentsMargins(6, 0, 6, 2)
        status.addWidget(self.job_bar)
        status.addWidget(self.message, 1)
        status.addWidget(self.state)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(bar)
        column.addWidget(panels, 1)
        column.addLayout(status)

    def _fit(self) -> None:
        for pane in (self.left, self.right):
            pane.view.fit()

    def _focused(self) -> PagePane:
        return self.right if self.right.view.hasFocus() else self.left

    def refresh(self) -> None:
        for part in (self.items, self.findings, self.left, self.right):
            part.refresh()
        details = self.case.details
        name = f"{details.number}: {details.title}" if details.number else details.title
        self._window.setWindowTitle(f"{name}{' (read-only)' * self.case.store.read_only} – Inkcase")

    def show_item(self, item_id: int) -> None:
        pane = self.right if self.case.about(item_id).role == "known" else self.left
        pages = [page.id for page in self.case.items[item_id].pages]
        if pane.page_id not in pages:
            pane.show_page(pages[0])

    def _show_finding(self, result: Result, finding: Finding) -> None:
        plan = result.run.plan
        for pane, side in ((self.left, plan.questioned), (self.right, plan.known)):
            if pages := [sample.page_id for sample in side]:
                marks: dict[int, list[Mark]] = {page: [] for page in pages}
                for mark in finding.marks:
                    marks.get(plan.inputs[mark.sample].page_id, []).append(mark)
                pane.show_page(pane.page_id if pane.page_id in pages else pages[0], marks)

    def _add_region(self, pane: PagePane, region: Region) -> None:
        if pane.page_id and (tool := self.tools.checkedAction()):
            self.case.select(Selection(pane.page_id, region, **tool.data()))
            self.refresh()

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and (data := event.mimeData()) and any(url.isLocalFile() for url in data.urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        data = event.mimeData() if event else None
        assert event and data
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        self.commands.offer_import(paths, self.items.group_at(self.mapToGlobal(event.position().toPoint())))
        event.setDropAction(Qt.DropAction.CopyAction)  # never a move, which would delete the user's file
        event.accept()

    def shut(self) -> None:
        self._soon.stop()
        for lane in (self.lane, self.left.lane, self.right.lane):
            lane.shut()
        self.commands.shut()
        for menu in self._menus:
            menu.setParent(None)
            menu.deleteLater()
