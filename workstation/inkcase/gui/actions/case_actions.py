"""The window's actions for managing a case: each asks what is needed and hands the work to `cases`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from PyQt6.QtCore import QObject, QTimer
from PyQt6.QtGui import QAction

from inkcase.cases.runs.planning import Planner
from inkcase.cases.runs.reproduction import rerun
from inkcase.cases.search import Hit
from inkcase.cases.signoff import export, reviews
from inkcase.cases.signoff.issued import Amendment
from inkcase.cases.signoff.report_parts import Design, save_design
from inkcase.cases.storage.case import Case, Result
from inkcase.cases.storage.verify import verify
from inkcase.gui.dialogs.case_dialogs import CustodyDialog, HistoryDialog, opinion_form, review_form
from inkcase.gui.dialogs.forms import DetailsDialog, Form, ItemDialog, ask_output
from inkcase.gui.dialogs.report_dialogs import IssuedDialog, ReportDialog
from inkcase.gui.widgets.background import Lane
from inkcase.gui.widgets.controls import action
from inkcase.gui.widgets.listing import Sheet
from inkcase.gui.widgets.messages import show_message, show_messages
from inkcase.report.issuing import issue
from inkcase.sdk import InkcaseError, Task

WATCH_EVERY = 1500  # milliseconds


class Managing(QObject):
    def __init__(self, workspace: Any) -> None:
        super().__init__(workspace)
        self._space = workspace
        self._case: Case = workspace.case
        self._say: Callable[[str], None] = workspace.message.setText
        self._watched, self._verdict = 0, ""  # the log entry last shown, and what verifying said
        self.lane = Lane(self)  # for short work, which must not wait behind an analysis
        self.lane.failed.connect(workspace.failed)
        self._timer = QTimer(self, interval=WATCH_EVERY, timeout=self._tick)  # type: ignore[call-arg]
        self._named: dict[str, QAction] = {}
        add = self._add
        self._groups = [
            [
                add("details", "Case &details…", self.edit_details, "Ctrl+D", "details"),
                add("describe", "Describe the &item…", self.describe, "F2"),
                add("custody", "&Custody…", self.show_custody, "", "custody", "Who has held each item"),
                add("search", "&Search", workspace.items.start_search, "Ctrl+F", "search"),
                add("history", "&History…", self.show_history, "Ctrl+H", "history", "Every run, and the log"),
            ],
            [
                add(
                    "opinion", "My &opinion…", self.give_opinion, "F3", "opinion", "Your opinion on the case"
                ),
                add("review", "Second examiner's re&view…", self.review, "F4", "review"),
                add("report", "&Report…", self.report, "Ctrl+P", "report", "Arrange, preview and issue"),
                add("reports", "Iss&ued reports…", self.show_issued),
            ],
            [
                add("export originals", "&Export the originals…", self.export_originals, "", "export"),
                add("export results", "Export the resu&lts as CSV…", self.export_results),
                add("verify", "Veri&fy the case", self.verify, "", "verify"),
            ],
        ]
        for name in ("details", "describe", "opinion", "review"):
            self._named[name].setEnabled(not self._case.store.read_only)
        workspace.items.tree.addActions([self._named["describe"], self._named["custody"]])
        workspace.items.found.connect(self._show_hit)
        workspace.items.opened.connect(self._open_hit)
        workspace.findings.opinion_wanted.connect(self.give_opinion)
        workspace.findings.rerun_wanted.connect(self.rerun)

    def _add(self, name: str, text: str, do: Callable[[], object], *more: str) -> QAction:
        self._named[name] = action(self._space, text, do, *more)
        self._named[name].setObjectName(name)
        return self._named[name]

    def actions(self) -> list[list[QAction]]:
        """Groups for the Case menu."""
        return self._groups

    def toolbar(self) -> list[QAction]:
        return [self._named["report"]]

    def begin(self) -> None:
        """Quietly verify the case, and keep up with what other windows do to it."""
        self._watched = self._case.last_entry
        self._show_state("verifying…")
        self._space.chores.start(lambda task: verify(self._case.store, task), self._show_verdict)
        self._timer.start()
        self.watch()

    def shut(self) -> None:
        self._timer.stop()
        for sheet in self._space.findChildren(Sheet):
            sheet.reject()
        self.lane.shut(finish=True)

    def _tick(self) -> None:
        if not self.lane.busy:
            self.watch()

    def watch(self) -> None:
        def look(_: Task) -> str | InkcaseError:
            try:
                self._case.refresh()
                return reviews.state(reviews.reviews(self._case))
            except InkcaseError as error:
                return error

        def show(review: str | InkcaseError) -> None:
            if isinstance(review, InkcaseError):
                self._space.state.setText(f"⚠ {review}")
                return
            self._show_state(self._verdict)
            self._space.findings.review.setText(f"Case: {review}")
            if self._watched != self._case.last_entry:
                self._watched = self._case.last_entry
                self._space.refresh()
                for dialog in self._space.findChildren(CustodyDialog):
                    dialog.refresh()

        self.lane.start(look, show)

    def _show_state(self, verdict: str) -> None:
        self._verdict = verdict
        self._space.state.setText(verdict)

    def _show_verdict(self, problems: list[str]) -> None:
        self._show_state("⚠ the case does not verify" if problems else "✓ case verified")
        if problems:
            show_messages(
                self._space, ["This case file has been changed outside Inkcase, or damaged.", *problems]
            )

    def verify(self) -> None:
        self._space.lane.start(lambda task: verify(self._case.store, task), self._show_verdict, "Verifying")

    def _ask(self, form: Form[Any]) -> None:
        form.lane = self.lane
        form.accepted.connect(self.watch)
        form.open()

    def edit_details(self) -> None:
        before = self._case.details
        self._ask(
            DetailsDialog(
                self._space, "Case details", before, lambda new: self._case.set_details(new, before)
            )
        )

    def describe(self) -> None:
        if (item_id := self._space.items.current) is None:
            self._say("Choose an item first.")
            return
        case, before = self._case, self._case.about(item_id)
        name, writers = case.items[item_id].name, Planner(case).writers
        self._ask(
            ItemDialog(self._space, name, before, writers, lambda new: case.describe(item_id, new, before))
        )

    def show_custody(self) -> None:
        CustodyDialog(self._space, self._case, self._space.items.current, self._ask).open()

    def show_history(self) -> None:
        dialog = HistoryDialog(self._space, self._case, self._space.pool, self.export_results)
        dialog.chosen.connect(self._space.show_result)
        dialog.open()

    def give_opinion(self, result: Result | None = None) -> None:
        self._ask(opinion_form(self._space, self._case, result))

    def review(self) -> None:
        self.lane.start(
            lambda _: reviews.reviews(self._case),
            lambda found: self._ask(review_form(self._space, self._case, found)),
        )

    def rerun(self, result: Result) -> None:
        def work(task: Task) -> str:
            ((run, outcome),) = rerun(self._case, self._space.pool, [result.id], task)
            return f"Run {run.id} {outcome}"

        self._space.lane.start(
            work, lambda words: show_message(self._space, words, warning=False), "Rerunning"
        )

    def _show_hit(self, hit: Hit) -> None:
        if hit.result_id:
            self._space.show_result(hit.result_id)
        elif hit.page_id:
            self._space.show_page(hit.page_id)
        elif hit.item_id:
            self._space.show_item(hit.item_id)

    def _open_hit(self, hit: Hit) -> None:
        if hit.source in self._named and not hit.result_id:
            self._named[hit.source].trigger()

    def export_originals(self) -> None:
        if folder := ask_output(
            self._space, "Export the originals to a new folder", self._case, " originals"
        ):
            self._space.lane.start(
                lambda task: export.export_originals(self._case, folder, task),
                lambda manifest: self._say(export.how_to_check(manifest)),
                "Exporting",
            )

    def export_results(self) -> None:
        if path := ask_output(self._space, "Export the results", self._case, " results.csv"):
            self._space.lane.start(
                lambda task: export.export_results(self._case, path, task),
                lambda count: self._say(f"Findings exported to {path}: {count}."),
                "Exporting",
            )

    def report(self, amending: str = "") -> None:
        def keep(design: Design) -> None:
            self.lane.start(lambda _: save_design(self._case, design))

        ReportDialog(self._space, self._case, self._space.pool, keep, self.issue, amending).open()

    def issue(self, path: Path, design: Design | None = None, amends: Amendment | None = None) -> None:
        self._space.lane.start(
            lambda task: issue(self._case, self._space.pool, path, task, design, amends),
            lambda identifier: self._say(f"Report {identifier} is in {path}."),
            "Writing the report",
        )

    def show_issued(self) -> None:
        IssuedDialog(self._space, self._case, self.report).open()
