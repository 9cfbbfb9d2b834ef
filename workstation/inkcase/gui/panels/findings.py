"""The list of results, and the one that is chosen in full."""

from collections import defaultdict

from PyQt6.QtCore import QPointF, QSize, Qt, QTimer, pyqtSignal
from PyQt6.QtGui import QPainter, QPaintEvent, QPixmap, QPolygonF
from PyQt6.QtWidgets import (
    QApplication,
    QCheckBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QScrollBar,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from inkcase.cases.runs.corrections import after_corrections, corrections_table
from inkcase.cases.runs.faults import known_fault, with_fault
from inkcase.cases.runs.kinds import finding_title, title
from inkcase.cases.runs.running import overrulings
from inkcase.cases.runs.standing import Standing, Standings
from inkcase.cases.signoff.opinions import opinion_at, opinion_on
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Rerun
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.store import Unusable
from inkcase.cases.storage.times import format_time
from inkcase.gui.panels.field_editor import FieldEditor, Stepper
from inkcase.gui.widgets.controls import button, label, row, scrolling
from inkcase.gui.widgets.painting import PlotView
from inkcase.gui.widgets.table_view import table_view
from inkcase.gui.widgets.text import tooltip
from inkcase.imaging.display.extent import extent, grown
from inkcase.sdk import Figure, Finding, InkcaseError, Mark

MOST_IN_VIEW = 100  # rows


class _FigureView(QWidget):
    def __init__(self, figure: Figure) -> None:
        super().__init__()
        self._pixmap = QPixmap()
        self._pixmap.loadFromData(figure.png)
        policy = QSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        policy.setHeightForWidth(True)
        self.setSizePolicy(policy)

    def heightForWidth(self, width: int) -> int:
        return min(width, self._pixmap.width()) * self._pixmap.height() // max(self._pixmap.width(), 1)

    def sizeHint(self) -> QSize:
        return QSize(200, self.heightForWidth(200))

    def paintEvent(self, event: QPaintEvent | None) -> None:
        density = self.devicePixelRatioF()
        width = round(min(self.width(), self._pixmap.width()) * density)
        scaled = self._pixmap.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        scaled.setDevicePixelRatio(density)
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, scaled)


class FindingsPanel(QWidget):
    chosen = pyqtSignal(Result)
    marks_changed = pyqtSignal()
    opinion_wanted = pyqtSignal(Result)
    rerun_wanted = pyqtSignal(Result)

    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case
        self._rows: list[int] = []  # results' ids
        self._standings = Standings(case)
        self._seen = 0, False  # the log entry that is shown, and whether with earlier runs
        self._detailed: object = None  # what the details were made from
        self._announced = 0
        self._others: dict[int, Finding] = {}  # the rest of the chosen finding's run
        self._later = QTimer(self, singleShot=True, interval=100, timeout=self._show)  # type: ignore[call-arg]
        self.review = label(wrap=False)
        self.review.setToolTip("Whether a second examiner has reviewed the case as it stands")
        self.review.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.history = QCheckBox("Earlier runs")
        self.history.setToolTip("Every run is kept. Show those that a later one has replaced.")
        self.history.toggled.connect(self.refresh)
        self.list = QListWidget()
        self.list.setAccessibleName("Findings")
        self.list.setAlternatingRowColors(True)
        self.list.setSpacing(3)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.setVerticalScrollMode(QListWidget.ScrollMode.ScrollPerItem)
        self.list.setVerticalScrollBar(bar := QScrollBar())
        self._bar = bar
        bar.valueChanged.connect(self._word_rows)
        self._settled = QTimer(self, singleShot=True, interval=30, timeout=self._keep_in_view)  # type: ignore[call-arg]
        self.list.currentRowChanged.connect(self._show)
        self.list.itemClicked.connect(self._announce)
        self.finding: Finding | None = None
        self.editor, self.stepper = FieldEditor(), Stepper()
        self.editor.picked.connect(self.marks_changed)
        self.stepper.moved.connect(self.marks_changed)
        self._parts = QSplitter(Qt.Orientation.Vertical)
        self._parts.addWidget(self.list)
        self._parts.addWidget(QWidget())
        self._parts.setSizes([190, 450])
        header = QHBoxLayout()
        header.addWidget(self.review, 1)
        header.addWidget(self.history)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 4, 0)
        column.addLayout(header)
        column.addWidget(self._parts, 1)
        column.addWidget(self.stepper)
        column.addWidget(self.editor)

    @property
    def current(self) -> Result | None:
        return self._case.results[self._rows[at]] if (at := self.list.currentRow()) >= 0 else None

    def marks(self) -> dict[int, list[Mark]]:
        """What to draw, by page: the chosen finding, outlined among the others of its run."""
        marks = defaultdict(list)
        if (result := self.current) and self.finding and not self._later.isActive():
            others = [mark for other in self._others.values() for mark in other.marks]
            around = extent(self.finding.marks) if others else ()
            outline = [Mark("polygon", grown(around, share)) for share in (0.06, 0.1) if around]
            for mark in (*others, *outline, *self.stepper.marks(), *self.editor.marks()):
                marks[result.run.plan.inputs[mark.sample].page_id].append(mark)
        return marks

    def pick_at(self, point: QPointF) -> None:
        """The field under a point of the page, in whichever of the run's findings it is."""

        def holds(finding: Finding | None) -> bool:
            shape = QPolygonF([QPointF(*corner) for corner in extent(finding.marks)] if finding else [])
            return shape.containsPoint(point, Qt.FillRule.OddEvenFill)

        under = [number for number, other in self._others.items() if holds(other)]
        if under and not holds(self.finding):
            self.choose(under[0])
        self.editor.pick_at(point)

    def _row_of(self, result_id: int) -> int:
        return self._rows.index(result_id) if result_id in self._rows else -1

    def choose(self, result_id: int) -> None:
        self.refresh()
        if self._row_of(result_id) < 0 and result_id in self._case.results:
            self.history.setChecked(True)
        self.list.setCurrentRow(self._row_of(result_id))

    def _words(self, result: Result) -> str:
        """A run is named once, over the first of its findings."""
        own, headline = self._case.siblings(result), " ".join(result.headline.split())
        line = f"({own.index(result.id) + 1})   {headline}" if len(own) > 1 else headline
        if result.id != own[0]:
            return line
        name, standing = title(self._case, result.run.plan), self._standings.of(result)
        if not standing.current:
            name += " (stale)" if standing.stale else f" ({standing})"
        if known_fault(result):
            name += " (known faults)"
        return f"{name}\n{line}"

    def refresh(self) -> None:
        if (state := (self._case.last_entry, self.history.isChecked())) == self._seen:
            return
        self._seen, self._standings, current = state, Standings(self._case), self.current
        rows = [r.id for r in self._case.results.values() if state[1] or self._standings.is_newest(r)]
        if rows != self._rows:
            self.list.blockSignals(True)
            if rows[: len(self._rows)] != self._rows:
                self.list.clear()
            self._rows, height = rows, self.fontMetrics().lineSpacing()
            for result in map(self._case.result, rows[self.list.count() :]):
                made = QListWidgetItem()
                lines = 2 if self._case.siblings(result)[0] == result.id else 1
                made.setSizeHint(QSize(100, height * lines + 2))
                self.list.addItem(made)
            self.list.setCurrentRow(self._row_of(after_corrections(self._case, current).id if current else 0))
            self.list.blockSignals(False)
        self._word_rows()
        self._show()

    def _word_rows(self) -> None:
        """Only those in view, since saying whether a result is stale takes a while in a large case."""
        for number in range(top := self._bar.value(), min(top + MOST_IN_VIEW, self.list.count())):
            words = self._words(self._case.results[self._rows[number]])
            if (shown_row := self.list.item(number)) and shown_row.text() != words:
                shown_row.setText(words)
                shown_row.setToolTip(tooltip(words))

    def _keep_in_view(self) -> None:
        if chosen := self.list.currentItem():
            self.list.scrollToItem(chosen)

    def copy(self) -> None:
        if self.finding and self.current and (clipboard := QApplication.clipboard()):
            clipboard.setText(with_fault(self.finding.clipboard or self.finding.statement, self.current))

    def _announce(self) -> None:
        if result := self.current:
            self.chosen.emit(result)

    def _show(self) -> None:
        result, case = self.current, self._case
        standing = self._standings.of(result) if result else Standing()
        state: tuple[object, ...] = (bool(self._rows),)
        if result:
            state = (
                result.id,
                standing,
                finding_title(case, result),
                self._standings.other_runs(result),
                opinion_at(case, result),
                self._rerun(result),
            )
        if state == self._detailed:
            return
        if result and case.store.busy:  # another thread or window is committing
            self._later.start()
            return
        self._later.stop()
        self._detailed, known = state, self._others
        self._others = {n: known.get(n) or self._load(n) for n in (case.siblings(result) if result else ())}
        self.finding = finding = self._others.pop(result.id) if result else None
        self.stepper.show_finding(finding)
        self.editor.show_finding(finding if standing.current and not case.store.read_only else None)
        if result and finding:
            widgets = self._details(result, finding)
            if result.id != self._announced:
                self._announce()
                self._settled.start()  # the editor may yet take some of the list's room
        else:
            first = (
                "Import a questioned item and at least one known writer's, then press Compare. "
                "To have a page read and solved, press Read."
            )
            widgets = [label("Choose a finding to see it beside its pages." if self._rows else first)]
        self._announced = result.id if result else 0
        if old := self._parts.replaceWidget(1, scrolling(widgets)):
            old.deleteLater()

    def _load(self, result_id: int) -> Finding:
        """One that has been changed outside Inkcase gives way to the message that says so."""
        try:
            return self._case.finding(result_id)
        except Unusable:
            raise
        except InkcaseError as error:
            return Finding.failed(str(error))

    def _rerun(self, result: Result) -> str:
        again = self._case.records(Rerun).get(str(result.run.id))
        return f" When last rerun: it {again}" if again else ""

    def _opinion(self, result: Result) -> list[QWidget]:
        words, given, holder = opinion_on(self._case, result), opinion_at(self._case, result), QWidget()
        self.opinion = button(
            "My opinion…", lambda: self.opinion_wanted.emit(result), not self._case.store.read_only
        )
        self.rerun = button("Rerun", lambda: self.rerun_wanted.emit(result))
        self.rerun.setToolTip("Work it out again from the originals, and see whether it reproduces")
        holder.setLayout(buttons := row(self.opinion, self.rerun, None))
        buttons.setContentsMargins(0, 0, 0, 0)
        said = f"My opinion: {words}" if words else "⚠ Your opinion was on a different result."
        return [label(said), holder] if given else [holder]

    def _details(self, result: Result, finding: Finding) -> list[QWidget]:
        widgets: list[QWidget] = []
        if not (standing := self._standings.of(result)).current:
            widgets.append(label(f"⚠ This result is not reported ({standing}).", bold=True))
        if fault := known_fault(result):
            widgets.append(label(f"⚠ {fault}", bold=True))
        widgets += [label(finding.headline, bold=True, size=1.15), label(finding.statement)]
        for plot in finding.plots:
            widgets += [PlotView(plot), label(plot.caption, size=0.85)]
        widgets += self._opinion(result)
        overruled = overrulings(self._case, result.run.plan)
        widgets += [label(words) for words in (*finding.remarks, *overruled, finding.legend) if words]
        widgets += map(table_view, filter(None, (corrections_table(self._case, result), *finding.tables)))
        for figure in finding.figures:
            widgets += [_FigureView(figure), label(figure.caption, size=0.85)]
        run = f"Run {result.run.id}, {format_time(result.run.time)}. {self._standings.other_runs(result)}"
        widgets.append(label(run + self._rerun(result), size=0.85))
        return widgets
