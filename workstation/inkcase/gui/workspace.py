"""An open case on screen: items, two pages and findings, with the tools that act on them."""

from functools import partial
from pathlib import Path

from PyQt6.QtCore import QPointF, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QDragEnterEvent, QDropEvent
from PyQt6.QtWidgets import QHBoxLayout, QMainWindow, QSplitter, QToolBar, QVBoxLayout, QWidget

from inkcase.cases.case import Case, Result
from inkcase.cases.records import Selection
from inkcase.gui.background import JobBar, Lane
from inkcase.gui.commands import Commands
from inkcase.gui.findings_panel import FindingsPanel
from inkcase.gui.items_panel import ItemsPanel
from inkcase.gui.menus import Menus
from inkcase.gui.outlining import Outline, OutlineDialog
from inkcase.gui.page_pane import PagePane
from inkcase.gui.widgets import label
from inkcase.sdk import Point, Region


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
        self.menus = Menus(self, window)
        self._lay_out(self.menus.toolbar)

        self.items.chosen.connect(self.show_item)
        self.items.activated.connect(lambda: self.menus.named["describe"].trigger())
        self.findings.chosen.connect(self._show_finding)
        self.findings.marks_changed.connect(self._show_marks)
        self.findings.editor.entered.connect(self._correct)
        self.left.view.clicked.connect(self._pick_field)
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

    def fit(self) -> None:
        for pane in (self.left, self.right):
            pane.view.fit()

    def focused(self) -> PagePane:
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
        self.right.setVisible(pane is self.right or self.case.about(item_id).role == "questioned")

    def _show_finding(self, result: Result) -> None:
        plan = result.run.plan
        for pane, side in ((self.left, plan.questioned), (self.right, plan.known)):
            if (pages := [sample.page_id for sample in side]) and pane.page_id not in pages:
                pane.show_page(pages[0])
        self.right.setVisible(bool(plan.known))

    def _show_marks(self) -> None:
        for pane in (self.left, self.right):
            pane.show_marks(self.findings.marks())

    def _pick_field(self, point: QPointF) -> None:
        if (result := self.findings.current) and result.run.plan.questioned[0].page_id == self.left.page_id:
            self.findings.editor.pick_at(point)

    def _correct(self, field: str, text: str) -> None:
        if result := self.findings.current:
            self.commands.correct(result, field, text)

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

    def _add_region(self, pane: PagePane, region: Region) -> None:
        if pane.page_id and (tool := self.menus.tools.checkedAction()):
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
        self.menus.remove()
