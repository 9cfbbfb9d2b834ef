"""An open case on screen: items, two pages, the chart and findings, with the tools that act on them."""

from pathlib import Path

from PyQt6.QtCore import QPointF, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QDragEnterEvent, QDropEvent
from PyQt6.QtWidgets import QMainWindow, QSplitter, QTabWidget, QVBoxLayout, QWidget

from inkcase.cases.bench.editing import adding
from inkcase.cases.storage.case import Case, Result
from inkcase.gui.actions.case_actions import Managing
from inkcase.gui.actions.commands import Commands
from inkcase.gui.actions.menus import Menus
from inkcase.gui.dialogs import bench_forms
from inkcase.gui.panels.chart import ChartPanel
from inkcase.gui.panels.findings import FindingsPanel
from inkcase.gui.panels.items import ItemsPanel
from inkcase.gui.panels.look import LookPanel
from inkcase.gui.panels.notebook import Notebook
from inkcase.gui.viewer.desk import Desk
from inkcase.gui.viewer.edit_queue import EditQueue
from inkcase.gui.viewer.outline_dialog import Outline, OutlineDialog
from inkcase.gui.viewer.tools import Tools
from inkcase.gui.widgets.background import JobBar, Lane
from inkcase.gui.widgets.controls import label, row, scrolling
from inkcase.gui.widgets.settings import settings
from inkcase.runner.pool import Pool
from inkcase.sdk import Point, Region

FINDINGS, LOOK, NOTEBOOK = range(3)  # the tabs


class Workspace(QWidget):
    failed = pyqtSignal(BaseException)

    def __init__(self, case: Case, window: QMainWindow) -> None:
        super().__init__()
        self.case, self._window = case, window
        self.pool, self.lane, self.chores = Pool(), Lane(self), Lane(self)
        self.message, self.state = label(wrap=False), label(wrap=False)
        self.items, self.findings, self.desk = ItemsPanel(case), FindingsPanel(case), Desk(case)
        self.left, self.right = self.desk.panes
        self.commands, self.edits = Commands(self, case, self.lane, self.pool), EditQueue(self, case)
        self.tools = Tools(self, case, self.desk, self.edits)
        self.chart = ChartPanel(case, self.desk, self.edits, self.lane, self.pool, self.commands.run)
        self.notebook, self.tabs = Notebook(case, self.desk, self.edits), QTabWidget()
        self.managing = Managing(self)
        self.menus = Menus(self, window)
        self.look = LookPanel(case, self.desk, self.menus.named)
        # While a long job runs, what it has stored so far is shown now and then.
        self._soon = QTimer(self, singleShot=True, interval=700, timeout=self.refresh)  # type: ignore[call-arg]
        self._lay_out()
        self._connect()
        self.setAcceptDrops(not case.store.read_only)
        self.refresh()
        for item in case.present("questioned")[:1] + case.present("known")[:1] or case.present()[:1]:
            self.show_item(item.id)
        if self.findings.list.count():
            self.findings.list.setCurrentRow(0)
        self.desk.activate(self.left)
        if case.store.read_only:
            self.message.setText("This case is read-only. You can look and measure, but nothing is kept.")
        self.managing.begin()
        self.commands.begin(self.chores)

    def _lay_out(self) -> None:
        self.tabs.setDocumentMode(True)
        for panel, title in (
            (self.findings, "Findings"),
            (scrolling([self.look]), "Look"),
            (self.notebook, "Notebook"),
        ):
            self.tabs.addTab(panel, title)
        middle, bench, panels = QSplitter(Qt.Orientation.Vertical), QWidget(), QSplitter()
        middle.addWidget(self.desk)
        middle.addWidget(self.chart)
        middle.setStretchFactor(0, 1)
        middle.setChildrenCollapsible(False)
        middle.setSizes([400, 220])
        bench.setLayout(beside := row(self.menus.palette, middle))
        beside.setContentsMargins(0, 0, 0, 0)
        beside.setSpacing(0)
        for part in (self.items, bench, self.tabs):
            panels.addWidget(part)
        panels.setStretchFactor(1, 1)
        panels.setCollapsible(1, False)
        panels.setSizes([190, 800, 350])
        self._splitters = {"panels": panels, "chart": middle}
        for name, splitter in self._splitters.items():
            splitter.restoreState(settings().value(f"layout/{name}", b""))
        self.menus.recall()
        self.job_bar = JobBar(self.lane)
        self.message.setMinimumSize(1, self.job_bar.sizeHint().height())
        status = row(self.job_bar, self.message, self.state)
        status.setStretch(1, 1)
        status.setContentsMargins(6, 0, 6, 2)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.menus.toolbar)
        column.addWidget(panels, 1)
        column.addLayout(status)

    def _connect(self) -> None:
        self.items.chosen.connect(self.show_item)
        self.items.activated.connect(lambda: self.menus.named["describe"].trigger())
        self.findings.chosen.connect(self._show_finding)
        self.findings.marks_changed.connect(self._show_marks)
        self.findings.editor.entered.connect(self._correct)
        self.tabs.currentChanged.connect(self._show_marks)
        self.tools.taken_up.connect(self._show_marks)
        self.left.view.clicked.connect(self._pick_field)
        self.tools.collected.connect(self.chart.collect)
        self.chart.wanted.connect(lambda: self.menus.named["chart"].setChecked(True))
        for lane in (self.lane, self.edits.lane, self.chart.lane, self.chart.finder):
            lane.failed.connect(self.failed)
        self.chores.failed.connect(lambda error: self.state.setText(f"⚠ {error}"))
        self.lane.finished.connect(self.refresh)
        self.edits.lane.finished.connect(self.refresh)
        self.lane.progressed.connect(lambda: self._soon.isActive() or self._soon.start())
        for part in (self.commands, self.edits, self.tools, self.chart):
            part.said.connect(self.message.setText)
        self.commands.added.connect(self.show_item)
        self.commands.found.connect(self.show_result)

    def refresh(self) -> None:
        for part in (self.items, self.findings, self.desk, self.chart, self.notebook, self.look):
            part.refresh()
        details = self.case.details
        name = f"{details.number}: {details.title}" if details.number else details.title
        self._window.setWindowTitle(f"{name}{' (read-only)' * self.case.store.read_only} – Inkcase")

    def show_item(self, item_id: int) -> None:
        self.desk.show_item(item_id)

    def show_page(self, page_id: int, region: Region | None = None) -> None:
        self.desk.show_page(page_id, region)

    def show_result(self, result_id: int) -> None:
        if self.tools.is_marking:
            self.menus.named["select"].trigger()
        self.menus.named["findings"].trigger()
        self.findings.choose(result_id)

    def _show_finding(self, result: Result) -> None:
        plan = result.run.plan
        for pane, side in ((self.left, plan.questioned), (self.right, plan.known)):
            if (pages := [sample.page_id for sample in side]) and pane.page_id not in pages:
                pane.show_page(pages[0])
        self.right.setVisible(bool(plan.known))

    def _show_marks(self) -> None:
        """A finding's marks are out of the way while the examiner is marking, or at another tab."""
        shown = self.tabs.currentIndex() == FINDINGS and not self.tools.is_marking
        for pane in self.desk.panes:
            pane.show_marks(self.findings.marks() if shown else {})

    def _pick_field(self, point: QPointF) -> None:
        result = self.findings.current if self.tabs.currentIndex() == FINDINGS else None
        if result and result.run.plan.questioned[0].page_id == self.left.page_id and not self.left.chosen:
            self.findings.pick_at(point)

    def _correct(self, field: str, text: str) -> None:
        if result := self.findings.current:
            self.commands.correct(result, field, text)

    def withdraw(self) -> None:
        """Whatever is chosen where the keyboard is."""
        holders = (self.chart, self.chart), (self.notebook, self.notebook), (self.desk, self.tools)
        for widget, part in holders:
            if widget.isAncestorOf(self.focusWidget()):
                part.withdraw()

    def save_figure(self) -> None:
        if seen := [pane.seen() for pane in self.desk.visible_panes()]:
            bench_forms.ask_figure(
                self, self.case, seen, lambda figure: self.edits.make(adding(self.case, figure, "Saved"))
            )
        else:
            self.message.setText("Choose an item first.")

    def outline(self) -> None:
        if (page_id := self.left.page_id) is None or not self.left.view.pyramid:
            self.message.setText("Choose an item first.")
            return
        result, finding = self.findings.current, self.findings.finding
        start: tuple[Point, ...] = ()
        outline = Outline()
        if result and finding and finding.reading and result.run.plan.questioned[0].page_id == page_id:
            start = finding.reading.outline
            outline = Outline(result.run.plan.title, *finding.reading.layout.get("size", ()))
        OutlineDialog(
            self,
            self.left.view,
            start,
            outline,
            lambda kind, settings: self.commands.read(kind, page_id, settings),
        ).show()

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
        for name, splitter in self._splitters.items():
            settings().setValue(f"layout/{name}", splitter.saveState())
        self.managing.shut()
        self.commands.shut()
        for lane in self.findChildren(Lane):
            lane.shut(finish=lane is self.edits.lane)
        self.pool.close()
        self.menus.remove()
