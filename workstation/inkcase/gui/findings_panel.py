"""The list of results, and the one that is chosen in full."""

from collections import defaultdict

from PyQt6.QtCore import QSize, Qt, pyqtSignal
from PyQt6.QtGui import QPainter, QPaintEvent, QPixmap
from PyQt6.QtWidgets import (
    QApplication,
    QCheckBox,
    QFrame,
    QGridLayout,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QScrollArea,
    QSizePolicy,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from inkcase.cases.case import Case, Result
from inkcase.cases.planning import Planner, title
from inkcase.cases.readings import after_corrections
from inkcase.cases.store import shown
from inkcase.gui.field_editor import FieldEditor, Stepper
from inkcase.gui.painting import PlotView
from inkcase.gui.widgets import label, tip
from inkcase.sdk import Figure, Finding, Mark, Table

RESULT_ID = Qt.ItemDataRole.UserRole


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


def table_view(table: Table) -> QWidget:
    widget = QWidget()
    grid = QGridLayout(widget)
    grid.setContentsMargins(0, 6, 0, 6)
    grid.setVerticalSpacing(3)
    grid.addWidget(label(table.title, bold=True), 0, 0, 1, -1)
    for row, cells in enumerate((table.header, *table.rows), 1):
        for column, cell in enumerate(cells):
            grid.addWidget(label(cell, bold=row == 1, size=0.9), row, column)
            grid.setColumnStretch(column, max(grid.columnStretch(column), len(cell) + 3))
    return widget


def scrolling(widgets: list[QWidget]) -> QScrollArea:
    page, area = QWidget(), QScrollArea()
    column = QVBoxLayout(page)
    for widget in widgets:
        column.addWidget(widget)
    column.addStretch(1)
    area.setWidget(page)
    area.setWidgetResizable(True)
    area.setFrameShape(QFrame.Shape.NoFrame)
    return area


class FindingsPanel(QWidget):
    chosen = pyqtSignal(Result)
    marks_changed = pyqtSignal()

    def __init__(self, case: Case) -> None:
        super().__init__()
        self._case = case
        self._rows: list[tuple[int, str]] | None = None
        self.history = QCheckBox("Earlier runs")
        self.history.setToolTip("Every run is kept. Show those that a later one has replaced.")
        self.history.toggled.connect(self.refresh)
        self.list = QListWidget()
        self.list.setUniformItemSizes(True)
        self.list.setAlternatingRowColors(True)
        self.list.setSpacing(3)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.currentRowChanged.connect(self._show)
        self.list.itemClicked.connect(self._show)
        self.finding: Finding | None = None
        self.editor, self.stepper = FieldEditor(), Stepper()
        self.editor.picked.connect(self.marks_changed)
        self.stepper.moved.connect(self.marks_changed)
        self._parts = QSplitter(Qt.Orientation.Vertical)
        self._parts.addWidget(self.list)
        self._parts.addWidget(QWidget())
        self._parts.setSizes([160, 480])
        header = QHBoxLayout()
        header.addWidget(label("Findings", bold=True), 1)
        header.addWidget(self.history)
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 2, 4, 0)
        column.addLayout(header)
        column.addWidget(self._parts, 1)
        column.addWidget(self.stepper)
        column.addWidget(self.editor)

    @property
    def current(self) -> Result | None:
        row = self.list.currentItem()
        return self._case.results[row.data(RESULT_ID)] if row else None

    def marks(self) -> dict[int, list[Mark]]:
        """What to draw for the chosen finding, by page."""
        marks = defaultdict(list)
        if result := self.current:
            for mark in (*self.stepper.marks(), *self.editor.marks()):
                marks[result.run.plan.inputs[mark.sample].page_id].append(mark)
        return marks

    def choose(self, result_id: int) -> None:
        self.list.setCurrentRow(
            next((n for n, row in enumerate(self._rows or ()) if row[0] == result_id), -1)
        )

    def refresh(self) -> None:
        planner, rows, current = Planner(self._case), [], self.current
        for result in self._case.results.values():
            if self.history.isChecked() or planner.is_newest(result):
                standing = planner.standing(result).split(":")[0]
                name = title(self._case, result.run.plan) + (f" ({standing})" if standing else "")
                rows.append((result.id, f"{name}\n{result.headline}"))
        if rows == self._rows:
            return
        self._rows = rows
        self.list.blockSignals(True)
        self.list.clear()
        for result_id, text in rows:
            row = QListWidgetItem(text, self.list)
            row.setData(RESULT_ID, result_id)
            row.setToolTip(tip(text))
        self.choose(after_corrections(self._case, current).id if current else 0)
        self.list.blockSignals(False)
        self._show()

    def copy(self) -> None:
        if self.finding and (clipboard := QApplication.clipboard()):
            clipboard.setText(self.finding.clipboard or self.finding.statement)

    def _show(self) -> None:
        result = self.current
        self.finding = finding = self._case.finding(result.id) if result else None
        editable = result and not self._case.store.read_only and not Planner(self._case).standing(result)
        self.stepper.show_finding(finding)
        self.editor.show_finding(finding if editable else None)
        if result and finding:
            widgets = self._details(result, finding)
            self.chosen.emit(result)
        else:
            first = (
                "Import a questioned item and at least one known writer's, then press Compare. "
                "For a puzzle, press Read."
            )
            widgets = [label("Choose a finding to see it beside its pages." if self._rows else first)]
        if old := self._parts.replaceWidget(1, scrolling(widgets)):
            old.deleteLater()

    def _details(self, result: Result, finding: Finding) -> list[QWidget]:
        planner, run = Planner(self._case), result.run
        widgets: list[QWidget] = []
        if standing := planner.standing(result):
            widgets.append(label(f"⚠ This result is not reported ({standing}).", bold=True))
        widgets += [label(finding.headline, bold=True, size=1.15), label(finding.statement)]
        for plot in finding.plots:
            widgets += [PlotView(plot), label(plot.caption, size=0.85)]
        widgets += [label(words) for words in (*finding.remarks, finding.legend) if words]
        widgets += map(table_view, filter(None, (self._case.corrections(result), *finding.tables)))
        for figure in finding.figures:
            widgets += [_FigureView(figure), label(figure.caption, size=0.85)]
        widgets.append(label(f"Run {run.id}, {shown(run.time)}. {planner.other_runs(result)}", size=0.85))
        return widgets
