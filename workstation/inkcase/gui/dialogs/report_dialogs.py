"""Arranging, previewing and issuing a report, and looking at those that were issued."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from PyQt6.QtCore import Qt, QTimer
from PyQt6.QtGui import QPixmap
from PyQt6.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QFileDialog,
    QFormLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from inkcase import home
from inkcase.cases.signoff import issued, report_parts
from inkcase.cases.signoff.issued import Amendment
from inkcase.cases.signoff.report_parts import Design
from inkcase.cases.storage.case import Case
from inkcase.files.outputs import Destination
from inkcase.gui.dialogs.forms import ask_output
from inkcase.gui.dialogs.pdf_view import PdfView
from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.controls import button, label, row
from inkcase.gui.widgets.listing import Listing, Sheet
from inkcase.gui.widgets.settings import settings
from inkcase.gui.widgets.text import tooltip
from inkcase.report.issuing import draft
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError

KEY = Qt.ItemDataRole.UserRole


def _check_state(ticked: bool) -> Qt.CheckState:
    return Qt.CheckState.Checked if ticked else Qt.CheckState.Unchecked


def _usual_design() -> Design:
    """A laboratory chooses its paper and logo once."""
    paper, logo = settings().value("paper", ""), home() / "logo.png"
    return Design(
        paper=paper if paper in report_parts.PAPERS else "A4",
        logo=logo.read_bytes() if logo.is_file() else b"",
    )


def _make_usual(design: Design) -> None:
    settings().setValue("paper", design.paper)
    with suppress(OSError, InkcaseError):  # only a convenience
        home().mkdir(parents=True, exist_ok=True)
        Destination(home() / "logo.png", overwrite=True).write(design.logo)


class _PartList(QListWidget):
    def __init__(self, parts: list[report_parts.Part]) -> None:
        super().__init__()
        self.setAccessibleName("What the report shows")
        self.setDragDropMode(QAbstractItemView.DragDropMode.InternalMove)
        self.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setUniformItemSizes(True)
        self.setSpacing(2)
        self.setAlternatingRowColors(True)
        for part in parts:
            words = "\n".join(
                " ".join(line.split()) for line in (part.title, part.headline or "From the bench")
            )
            entry = QListWidgetItem(words, self)
            entry.setData(KEY, part.key)
            entry.setToolTip(tooltip(words))
            entry.setCheckState(_check_state(part.shown))

    def rows(self) -> list[QListWidgetItem]:
        return [entry for number in range(self.count()) if (entry := self.item(number))]

    def tick(self, shown: bool) -> None:
        """Those that are selected, if several are; otherwise all."""
        for entry in self.selectedItems() if len(self.selectedItems()) > 1 else self.rows():
            entry.setCheckState(_check_state(shown))

    def shift(self, step: int) -> None:
        chosen = self.selectedItems()
        numbers = sorted(map(self.row, chosen), reverse=step > 0)
        if numbers and 0 <= numbers[0] + step < self.count():
            for number in numbers:
                self.insertItem(number + step, self.takeItem(number))
            self.setCurrentItem(chosen[0])
            for entry in chosen:
                entry.setSelected(True)


class ReportDialog(Sheet):
    """`keep` is given the choices when the dialog is closed, and `issue` when the report is to be issued."""

    def __init__(
        self,
        parent: QWidget,
        case: Case,
        pool: Pool,
        keep: Callable[[Design], object],
        issue: Callable[[Destination, Design, Amendment | None], object],
        amending: str = "",
    ) -> None:
        super().__init__(parent, "Report", (1120, 620))
        self._case, self._pool, self._keep, self._issue = case, pool, keep, issue
        self._base = report_parts.saved_design(case) if case.records(Design) else _usual_design()
        self.lane, self.preview, self.pdf = Lane(self), PdfView(), b""
        self.lane.failed.connect(lambda error: self.preview.show_message(str(error)))
        self.parts = _PartList(report_parts.parts(case, self._base))
        self.paper, self.amends, self.reason, self._logo = QComboBox(), QComboBox(), QLineEdit(), label()
        self.paper.addItems(report_parts.PAPERS)
        self.paper.setCurrentText(self._base.paper)
        self.amends.addItems(
            ["No: it is a new report", *(r.identifier for r in issued.reports(case) if not r.replaced_by)]
        )
        self.amends.setCurrentText(amending)
        self.amends.setEnabled(self.amends.count() > 1)
        self.amends.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.reason.setPlaceholderText("Why it is amended")
        self._show_logo(self._base.logo)
        self._opening = self.design()
        self.issue_button = button("&Issue…", self._ask_issue, not case.store.read_only)
        self.issue_button.setToolTip("Write the PDF, and keep a copy in the case")
        both = QSplitter()
        both.addWidget(self._controls())
        both.addWidget(self.preview)
        both.setSizes([390, 730])
        self.lay_out(both, self.issue_button, button("Save a &draft…", self._ask_draft))

        self.soon = QTimer(self, singleShot=True, interval=500, timeout=self._make_preview)  # type: ignore[call-arg]
        model = self.parts.model()
        assert model
        for signal in (model.dataChanged, model.rowsMoved, model.rowsInserted, self.reason.textChanged):
            signal.connect(self._changed)
        for choice in (self.paper, self.amends):
            choice.currentIndexChanged.connect(self._changed)
        self.preview.show_message("Making the preview…")
        self._make_preview()

    def _controls(self) -> QWidget:
        panel, form = QWidget(), QFormLayout()
        logo = self._logo, None, button("Choose…", self._ask_logo), button("None", lambda: self.set_logo(b""))
        form.addRow("Paper", self.paper)
        form.addRow("Logo", row(*logo))
        form.addRow("Amends", self.amends)
        form.addRow("Reason", self.reason)
        column = QVBoxLayout(panel)
        column.setContentsMargins(0, 0, 6, 0)
        hint = "Tick what to show, and drag it into order. The report lists whatever is left out."
        column.addWidget(
            label(hint if self.parts.count() else "There are no current findings, figures or charts.")
        )
        column.addWidget(self.parts, 1)
        moves = button("&Up", lambda: self.parts.shift(-1)), button("Do&wn", lambda: self.parts.shift(1))
        ticks = (
            button("&Tick", lambda: self.parts.tick(True)),
            button("U&ntick", lambda: self.parts.tick(False)),
        )
        for each in ticks:
            each.setToolTip("Those that are selected, if several are; otherwise all")
        column.addLayout(row(*moves, None, *ticks))
        column.addLayout(form)
        return panel

    def design(self) -> Design:
        """Choices about parts that are stale just now are kept for when they are back."""
        rows = {row.data(KEY): row.checkState() == Qt.CheckState.Checked for row in self.parts.rows()}
        left_out = {key for key in (*rows, *self._base.left_out) if not rows.get(key)}
        paper = report_parts.PAPERS[self.paper.currentIndex()]
        return replace(self._base, order=tuple(rows), left_out=tuple(sorted(left_out)), paper=paper)

    def _amendment(self) -> Amendment | None:
        return (
            Amendment(self.amends.currentText(), self.reason.text()) if self.amends.currentIndex() else None
        )

    def _show_logo(self, png: bytes) -> None:
        self._base, picture = replace(self._base, logo=png), QPixmap()
        if picture.loadFromData(png):
            self._logo.setPixmap(
                picture.scaled(
                    110, 28, Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
                )
            )
        else:
            self._logo.setText("none")

    def set_logo(self, png: bytes) -> None:
        self._show_logo(png)
        self._changed()

    def _ask_logo(self) -> None:
        if name := QFileDialog.getOpenFileName(self, "The laboratory's logo")[0]:
            try:
                self.set_logo(report_parts.logo_from(Path(name)))
            except InkcaseError as error:
                self.message.setText(str(error))

    def _changed(self) -> None:
        self.reason.setEnabled(self.amends.currentIndex() > 0)
        self.message.setText("Updating the preview…")
        self.soon.start()

    def _draft(self, then: Callable[[bytes], object]) -> None:
        design, amends = self.design(), self._amendment()
        self.lane.start(lambda task: draft(self._case, self._pool, task, design, amends), then)

    def _make_preview(self) -> None:
        def show(pdf: bytes) -> None:
            self.pdf = pdf
            self.preview.show_pdf(pdf)
            self.message.clear()

        self.reason.setEnabled(self.amends.currentIndex() > 0)
        self.lane.cancel()
        self._draft(show)

    def _ask_draft(self) -> None:
        if self.soon.isActive() or self.lane.busy or not self.preview.count:
            self.message.setText("The draft is what the preview shows. Wait for the preview first.")
        elif destination := ask_output(self, "Save a draft", self._case, " draft.pdf"):
            try:
                destination.write(self.pdf)
                self.message.setText(f"A draft is in {destination.path}.")
            except InkcaseError as error:
                self.message.setText(str(error))

    def _ask_issue(self) -> None:
        try:
            amends = self._amendment()
            if amends:
                amends = issued.amendment(self._case, amends.replaces, amends.reason)
        except InkcaseError as error:
            self.soon.stop()
            self.message.setText(str(error))
            self.reason.setFocus()
            return
        number = len(issued.reports(self._case)) + 1
        if destination := ask_output(self, "Issue the report", self._case, f" R{number}.pdf"):
            design = self.design()
            self.accept()
            self._issue(destination, design, amends)

    def done(self, result: int) -> None:
        self.soon.stop()
        for lane in (self.lane, self.preview.lane):
            lane.shut()
        if (design := self.design()) != self._opening:
            if (design.paper, design.logo) != (self._opening.paper, self._opening.logo):
                _make_usual(design)
            if not result and not self._case.store.read_only:
                self._keep(design)
        super().done(result)


class IssuedDialog(Sheet):
    def __init__(self, parent: QWidget, case: Case, amend: Callable[[str], object]) -> None:
        super().__init__(parent, "Issued reports", (900, 620))
        self._case, self._amend, self._reports = case, amend, issued.reports(case)
        self.listing, self.view, self.lane = Listing(), PdfView(), Lane(self)
        self.lane.failed.connect(lambda error: self.view.show_message(str(error)))
        self.save, self.amend = (
            button("&Save a copy…", self._save, False),
            button("&Amend…", self._start_amending, False),
        )
        both = QSplitter(Qt.Orientation.Vertical)
        both.addWidget(self.listing)
        both.addWidget(self.view)
        both.setSizes([110, 500])
        self.lay_out(both, self.save, self.amend)
        self.view.show_message("No report has been issued yet. Press Report to make one.")
        self.listing.picked.connect(self._show)
        self.listing.show_table(issued.reports_table(self._reports))

    @property
    def _chosen(self) -> issued.Issued:
        return self._reports[self.listing.currentIndex().row()]

    def _show(self) -> None:
        if self.listing.current:
            report = self._chosen
            self.save.setEnabled(True)
            self.amend.setEnabled(not report.replaced_by and not self._case.store.read_only)
            self.lane.cancel()
            self.view.show_message("Opening…")
            self.lane.start(lambda _: issued.pdf_of(self._case, report), self.view.show_pdf)

    def _save(self) -> None:
        report = self._chosen
        if destination := ask_output(
            self, "Save a copy", self._case, f" R{self._reports.index(report) + 1}.pdf"
        ):
            self.lane.start(
                lambda _: destination.write(issued.pdf_of(self._case, report)),
                lambda _: self.message.setText(
                    f"Report {report.identifier} is in {destination.path}, as it was issued."
                ),
            )

    def _start_amending(self) -> None:
        identifier = self._chosen.identifier
        self.accept()
        self._amend(identifier)

    def done(self, result: int) -> None:
        for lane in (self.lane, self.view.lane):
            lane.shut()
        super().done(result)
