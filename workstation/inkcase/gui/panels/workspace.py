"""An open case on screen: its panels and pages, laid out and kept in step with each other."""

from pathlib import Path

from PyQt6.QtCore import QPointF, QSize, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QDragEnterEvent, QDropEvent
from PyQt6.QtWidgets import QSplitter, QTabWidget, QToolBar, QVBoxLayout, QWidget

from inkcase.cases.evidence.samples import CaseSample, Samples
from inkcase.cases.search import Hit
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.rows import Result
from inkcase.gui.dialogs.live_window import LiveWindow
from inkcase.gui.panels.chart import ChartPanel
from inkcase.gui.panels.findings import FindingsPanel
from inkcase.gui.panels.items import ItemsPanel, ListPlace
from inkcase.gui.panels.look import LookPanel
from inkcase.gui.panels.notebook import Notebook
from inkcase.gui.viewer.desk import Desk
from inkcase.gui.viewer.edit_queue import EditQueue
from inkcase.gui.viewer.survey_layer import SurveyLayer
from inkcase.gui.viewer.tools import Toolbox
from inkcase.gui.widgets.background import JobBar, Lane
from inkcase.gui.widgets.controls import label, row, scrolling
from inkcase.gui.widgets.listing import Sheet
from inkcase.gui.widgets.settings import settings
from inkcase.runner.pool import Pool
from inkcase.sdk import Region

TOOLBAR_ICON = QSize(22, 22)
CHOOSE_AN_ITEM = "Choose an item first."


class Workspace(QWidget):
    """It knows no action: its toolbars, buttons and context menus are filled from the table of actions."""

    failed = pyqtSignal(BaseException)
    relocked = pyqtSignal(object, object)  # the file that has taken this one's place, and a waiting import
    refreshed = pyqtSignal()
    panels_changed = pyqtSignal()  # one was shown or hidden
    files_dropped = pyqtSignal(list, object)  # paths, and the description of the group they fell on, or None

    def __init__(self, case: Case) -> None:
        super().__init__()
        self.case, self.pool = case, Pool()
        self.lane = Lane(self)  # for long jobs, which the job bar shows
        self.quick_lane = Lane(self)  # for short work, which must not wait behind an analysis
        self.chores = Lane(self)  # for work that nobody asked for
        self.message, self.state = label(wrap=False), label(wrap=False)
        self.findings, self.desk = FindingsPanel(case), Desk(case)
        self.items = ItemsPanel(case, self.desk.pages)
        self.left, self.right = self.desk.panes
        self.edits = EditQueue(self, case)
        self.tools = Toolbox(self, case, self.desk, self.edits)
        self.survey = SurveyLayer(case, self.pool, self.desk)
        self.chart = ChartPanel(case, self.desk, self.edits, self.lane, self.pool)
        self.notebook, self.tabs = Notebook(case, self.desk, self.edits), QTabWidget()
        self.look = LookPanel(case, self.desk)
        self.look_tab = scrolling([self.look])
        self.toolbar, self.tool_palette = QToolBar(), QToolBar()
        self._overlaid = False
        # While a long job runs, what it has stored so far is shown now and then.
        self._soon = QTimer(self, singleShot=True, interval=700, timeout=self.refresh)  # type: ignore[call-arg]
        self._lay_out()
        self._restore_layout()
        self._connect()
        self.setAcceptDrops(not case.store.read_only)
        self.refresh()
        present = Samples.of(case).present
        for sample in present("questioned")[:1] + present("known")[:1] or present()[:1]:
            self.desk.show_sample(sample.key)
        if self.findings.list.count():
            self.findings.list.setCurrentRow(0)
        self.desk.activate(self.left)
        if case.store.read_only:
            self.say("This case is read-only. You can look and measure, but nothing is kept.")

    # Layout

    def _lay_out(self) -> None:
        self.toolbar.setIconSize(TOOLBAR_ICON)
        self.toolbar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.tool_palette.setIconSize(TOOLBAR_ICON)
        self.tool_palette.setOrientation(Qt.Orientation.Vertical)
        self.tabs.setDocumentMode(True)
        self.tabs.addTab(self.findings, "Findings")
        self.tabs.addTab(self.look_tab, "Look")
        self.tabs.addTab(self.notebook, "Notebook")
        middle, bench, panels = QSplitter(Qt.Orientation.Vertical), QWidget(), QSplitter()
        middle.addWidget(self.desk)
        middle.addWidget(self.chart)
        middle.setStretchFactor(0, 1)
        middle.setChildrenCollapsible(False)
        middle.setSizes([400, 220])
        bench.setLayout(beside := row(self.tool_palette, middle))
        beside.setContentsMargins(0, 0, 0, 0)
        beside.setSpacing(0)
        for part in (self.items, bench, self.tabs):
            panels.addWidget(part)
        panels.setStretchFactor(1, 1)
        panels.setCollapsible(1, False)
        panels.setSizes([215, 775, 350])
        self._splitters = {"panels": panels, "chart": middle}
        self._hideable = {"chart": self.chart, "items": self.items, "panel": self.tabs}
        self.job_bar = JobBar(self.lane)
        self.message.setMinimumSize(1, self.job_bar.sizeHint().height())
        status = row(self.job_bar, self.message, self.state)
        status.setStretch(1, 1)
        status.setContentsMargins(6, 0, 6, 2)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.toolbar)
        column.addWidget(panels, 1)
        column.addLayout(status)

    def _restore_layout(self) -> None:
        saved = settings()
        for name, splitter in self._splitters.items():
            splitter.restoreState(saved.value(f"layout/{name}", b""))
        self.desk.link(saved.value("layout/show link", True, bool))
        self.desk.stack(saved.value("layout/show stacked", False, bool))
        for name, panel in self._hideable.items():
            shown_at_first = panel is not self.chart
            panel.setVisible(saved.value(f"layout/show {name}", shown_at_first, bool))

    def _save_layout(self) -> None:
        saved = settings()
        for name, splitter in self._splitters.items():
            saved.setValue(f"layout/{name}", splitter.saveState())
        saved.setValue("layout/show link", self.desk.linked)
        saved.setValue("layout/show stacked", self.desk.stacked)
        for name, panel in self._hideable.items():
            saved.setValue(f"layout/show {name}", not panel.isHidden())

    def show_panel(self, panel: QWidget, shown: bool = True) -> None:
        panel.setVisible(shown)
        self.panels_changed.emit()

    def toggle_panel(self, panel: QWidget) -> None:
        self.show_panel(panel, panel.isHidden())

    def show_tab(self, tab: QWidget) -> None:
        self.show_panel(self.tabs)
        self.tabs.setCurrentWidget(tab)

    # Keeping the panels in step

    def _connect(self) -> None:
        self.items.chosen.connect(lambda place: self.desk.show_sample(place.key, place.page_id))
        self.items.found.connect(self._show_hit)
        self.desk.changed.connect(self._follow_desk)
        self.findings.chosen.connect(self._show_finding)
        self.findings.marks_changed.connect(self._show_marks)
        self.tabs.currentChanged.connect(self._show_marks)
        self.tools.taken_up.connect(self._show_marks)
        self.left.view.clicked.connect(self._pick_field)
        self.tools.collected.connect(self.chart.collect)
        self.chart.wanted.connect(lambda: self.show_panel(self.chart))
        for lane in (self.lane, self.quick_lane, self.edits.lane, self.chart.lane, self.chart.finder):
            lane.failed.connect(self.failed)
        self.chores.failed.connect(lambda error: self.state.setText(f"⚠ {error}"))
        self.lane.finished.connect(self.refresh)
        self.edits.lane.finished.connect(self.refresh)
        self.lane.progressed.connect(self._refresh_soon)
        for part in (self.edits, self.tools, self.chart):
            part.said.connect(self.say)

    def say(self, text: str) -> None:
        """In the status bar."""
        self.message.setText(text)

    def _shown_place(self) -> ListPlace | None:
        pane = self.desk.pane_in_view
        return ListPlace(pane.sample.key, pane.page_id) if pane.sample else None

    @property
    def current_sample(self) -> CaseSample | None:
        """What an action on a sample acts on: the one that is shown, or whose context menu is open."""
        place = self.items.menu_place or self._shown_place()
        return Samples.of(self.case).by_key.get(place.key) if place else None

    @property
    def current_item(self) -> int | None:
        return sample.item_id if (sample := self.current_sample) else None

    @property
    def current_page(self) -> int | None:
        place = self.items.menu_place or self._shown_place()
        return place.page_id if place else None

    @property
    def current_pages(self) -> tuple[int, ...]:
        """The pages of the current item that are selected in the list, or else the one that is shown."""
        chosen = [
            each for each in self.items.selected_pages() if self.case.pages[each].item_id == self.current_item
        ]
        if page_id := self.current_page:
            return tuple(sorted(chosen)) if page_id in chosen else (page_id,)
        return sample.page_ids[:1] if (sample := self.current_sample) else ()

    def refresh(self) -> None:
        for part in (self.items, self.findings, self.desk, self.survey, self.chart, self.notebook, self.look):
            part.refresh()
        self.items.follow(self._shown_place())
        self.refreshed.emit()

    def _refresh_soon(self) -> None:
        if not self._soon.isActive():
            self._soon.start()

    def _follow_desk(self) -> None:
        self.items.follow(self._shown_place())
        was_overlaid, self._overlaid = self._overlaid, self.left.overlay is not None
        if self._overlaid and not was_overlaid:
            self.show_tab(self.look_tab)  # it has the overlay's controls

    def show_item(self, item_id: int) -> None:
        self.desk.show_item(item_id)

    def show_page(self, page_id: int, region: Region | None = None) -> None:
        self.desk.show_page(page_id, region)

    def show_result(self, result_id: int) -> None:
        if self.tools.is_marking:
            self.tools.put_down.emit()
        self.survey.show(False)  # it would hide the finding's marks
        self.show_tab(self.findings)
        self.findings.choose(result_id)

    def _show_hit(self, hit: Hit) -> None:
        if hit.result_id:
            self.show_result(hit.result_id)
        elif hit.page_id:
            self.show_page(hit.page_id)
        elif hit.item_id:
            self.show_item(hit.item_id)

    def _show_finding(self, result: Result) -> None:
        plan = result.run.plan
        for pane, side in ((self.left, plan.questioned), (self.right, plan.known)):
            if (pages := [sample.page_id for sample in side]) and pane.page_id not in pages:
                pane.show_page(pages[0])
            if shown := next((each for each in side if each.page_id == pane.page_id), None):
                pane.attend_to(Samples.of(self.case).owner(shown.page_id, shown.region).key)
        self.right.setVisible(bool(plan.known))
        self._follow_desk()  # hiding the right pane makes the left one active

    def _show_marks(self) -> None:
        """A finding's marks are out of the way while the examiner is marking, or at another tab."""
        shown = self.tabs.currentWidget() is self.findings and not self.tools.is_marking
        for pane in self.desk.panes:
            pane.show_marks(self.findings.marks() if shown else {})

    def _pick_field(self, point: QPointF) -> None:
        result = self.findings.current if self.tabs.currentWidget() is self.findings else None
        if result and self.left.page_id in result.run.plan.page_ids and not self.left.chosen:
            self.findings.pick_at(point)

    # Dropping files, and closing

    def dragEnterEvent(self, event: QDragEnterEvent | None) -> None:
        if event and (data := event.mimeData()) and any(url.isLocalFile() for url in data.urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent | None) -> None:
        data = event.mimeData() if event else None
        assert event and data
        paths = [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]
        self.files_dropped.emit(paths, self.items.group_at(self.mapToGlobal(event.position().toPoint())))
        event.setDropAction(Qt.DropAction.CopyAction)  # never a move, which would delete the user's file
        event.accept()

    def shut(self) -> None:
        """Jobs are cancelled, but what the examiner has typed or drawn is written first."""
        self._soon.stop()
        self._save_layout()
        for dialog in (*self.findChildren(Sheet), *self.findChildren(LiveWindow)):
            dialog.reject()
        self.quick_lane.shut(finish=True)
        for lane in self.findChildren(Lane):
            lane.shut(finish=lane is self.edits.lane)
        self.pool.close()
