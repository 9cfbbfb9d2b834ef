"""Custody, the history of runs, and the forms for an opinion and a review."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from PyQt6.QtCore import pyqtSignal
from PyQt6.QtWidgets import QTabWidget, QWidget

from inkcase.cases.evidence import custody
from inkcase.cases.runs import history
from inkcase.cases.runs.kinds import finding_title
from inkcase.cases.runs.reproduction import rerun
from inkcase.cases.signoff import opinions, reviews
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Rerun
from inkcase.cases.storage.rows import Result
from inkcase.gui.dialogs.forms import Form
from inkcase.gui.widgets.background import JobBar, Lane
from inkcase.gui.widgets.controls import button, label
from inkcase.gui.widgets.listing import Listing, Sheet
from inkcase.runner.pool import Pool
from inkcase.sdk import Table, Task

EVERY_ITEM = "every item"


@dataclass(frozen=True)
class _Words:
    text: str = ""


@dataclass(frozen=True)
class _Handover:
    item: str
    giver: str
    receiver: str
    when: str = ""
    note: str = ""


def opinion_form(parent: QWidget, case: Case, result: Result | None) -> Form[_Words]:
    before = opinions.opinion_at(case, result)
    title = f"My opinion on {finding_title(case, result) if result else 'the case'}"
    form = Form(
        parent,
        title,
        _Words(before.text if before else ""),
        lambda typed: opinions.give(case, typed.text, result, before),
    )
    form.explain(result.statement if result else case.details.question)
    if result and before and before.statement != result.statement:
        form.explain(f"⚠ The text below was written when the finding was: {before.statement}")
    form.text("text", "", lines=12)
    form.explain(
        "The report prints it as your own, apart from the machine's results. Empty it to withdraw it."
    )
    return form


def review_form(parent: QWidget, case: Case, found: list[reviews.Reviewed]) -> Form[reviews.Review]:
    form = Form(
        parent, "Second examiner's review", reviews.blank(case), lambda typed: reviews.record(case, typed)
    )
    for each in found[-3:]:
        listed = [f"• {change}" for change in each.changes[:4]]
        if len(each.changes) > len(listed):
            listed.append("• …")
        form.explain("\n".join(filter(None, (str(each), each.review.comments[:300], *listed))))
    form.line("reviewer", "Reviewer")
    form.choice("verdict", "Verdict", reviews.VERDICTS)
    form.editors["verdict"].setCurrentIndex(-1)
    form.text("comments", "Comments", lines=7)
    form.explain(
        "A review covers the case as it stands now. After any change, the report says it is unreviewed."
    )
    return form


class CustodyDialog(Sheet):
    def __init__(
        self, parent: QWidget, case: Case, item_id: int | None, ask: Callable[[Form[Any]], object]
    ) -> None:
        """`ask` opens a form and saves what is typed in it."""
        super().__init__(parent, "Custody", (860, 420))
        self._case, self._item_id, self._ask = case, item_id, ask
        self.listing = Listing()
        self.add = button("&Add a handover…", self._add, bool(case.items) and not case.store.read_only)
        self.strike = button("&Strike out…", self._strike)
        self.lay_out(self.listing, self.add, self.strike)
        self.refresh()

    def refresh(self) -> None:
        self._entries = custody.handovers(self._case)
        self.listing.show_table(custody.custody_table(self._case, self._entries))
        self.strike.setEnabled(bool(self._entries) and not self._case.store.read_only)
        hint = (
            "Add an entry each time an item changes hands." if self._case.items else "Import an item first."
        )
        self.message.setText("" if self._entries else hint)

    def _add(self) -> None:
        case, entries = self._case, [each.custody for each in self._entries if not each.custody.struck]
        items = {f"{case.about(item.id).label}: {item.name}": [item.id] for item in case.items.values()}
        items = {EVERY_ITEM: [item.id for item in case.present()], **items}
        holders = [each.receiver for each in entries if self._item_id in (None, each.item_id)]
        start = _Handover(
            next((name for name, ids in reversed(items.items()) if ids == [self._item_id]), EVERY_ITEM),
            holders[-1] if holders else case.details.client,
            "" if holders else case.details.examiner,
        )

        def save(typed: _Handover) -> None:
            entry = custody.Custody(0, typed.giver, typed.receiver, typed.when, typed.note)
            custody.hand_over(case, items[typed.item], entry)

        people = (
            case.details.examiner,
            case.details.client,
            *(n for e in entries for n in (e.giver, e.receiver)),
        )
        form = Form(self, "A handover", start, save)
        form.choice("item", "Item", items)
        for name, caption in (("giver", "From"), ("receiver", "To")):
            form.choice(name, caption, dict.fromkeys(filter(None, people)), editable=True)
        form.line("when", "When")
        form.editors["when"].setPlaceholderText("now, or such as 2027-01-31 14:30")
        form.text("note", "Note")
        self._ask(form)

    def _strike(self) -> None:
        if row := self.listing.current:
            form = Form(
                self,
                f"Strike out entry {row[0]}",
                _Words(),
                lambda typed: custody.strike_out(self._case, int(row[0]), typed.text),
            )
            form.line("text", "Reason")
            form.explain("The entry stays in the list and in the report, marked as struck out.")
            self._ask(form)


class HistoryDialog(Sheet):
    chosen = pyqtSignal(int)  # a result's id

    def __init__(self, parent: QWidget, case: Case, pool: Pool, export: Callable[[], object]) -> None:
        super().__init__(parent, "History", (1120, 520))
        self._case, self._pool = case, pool
        self._outcomes: dict[str, Rerun] = {}  # which a read-only case cannot keep
        self.runs, self.log, self.lane, tabs = Listing(), Listing(), Lane(self), QTabWidget()
        tabs.addTab(self.runs, "&Runs")
        tabs.addTab(self.log, "&Log")
        self.lane.failed.connect(lambda error: self.message.setText(str(error)))
        self.runs.picked.connect(self._explain)
        self.runs.activated.connect(self._show)
        some = bool(case.results)
        self.rerun = button("Re&run", lambda: self._rerun([self._result_id()]), some)
        self.rerun.setToolTip("Work it out again from the originals, and see whether it reproduces")
        self.rerun_all = button("Rerun &all", lambda: self._rerun(list(case.results)), some)
        buttons = (
            button("&Show", self._show, some),
            self.rerun,
            self.rerun_all,
            button("&Export as CSV…", export, some),
        )
        self.lay_out(tabs, *buttons, label(), JobBar(self.lane))
        self.refresh()

    def refresh(self) -> None:
        def work(_: Task) -> tuple[Table, Table]:
            return history.runs_table(self._case), history.log_table(history.log(self._case))

        def show(tables: tuple[Table, Table]) -> None:
            self.log.show_table(tables[1])
            self.runs.show_table(tables[0])

        self.lane.start(work, show, "Listing")

    def _result_id(self) -> int:
        return int(self.runs.current[0]) if self.runs.current else max(self._case.results)

    def _explain(self) -> None:
        if not self.runs.current:
            self.message.setText("Nothing has been run yet. Every run will be listed here.")
            return
        run = self._case.results[self._result_id()].run
        outcome = self._outcomes.get(str(run.id)) or self._case.records(Rerun).get(str(run.id))
        self.message.setText(f"Run {run.id} {outcome}"[:700] if outcome else "")

    def _show(self) -> None:
        self.chosen.emit(self._result_id())
        self.accept()

    def _rerun(self, result_ids: list[int]) -> None:
        def work(task: Task) -> tuple[dict[str, Rerun], Table]:
            outcomes = {
                str(run.id): outcome for run, outcome in rerun(self._case, self._pool, result_ids, task)
            }
            return outcomes, history.runs_table(self._case, self._outcomes | outcomes)

        def done(found: tuple[dict[str, Rerun], Table]) -> None:
            self._outcomes |= found[0]
            self.runs.show_table(found[1])
            self._explain()
            if (count := len(found[0])) > 1:
                same = sum(each.verdict == "reproduces" for each in found[0].values())
                self.message.setText(f"Runs that reproduce: {same} of {count}.")

        self.lane.start(work, done, "Rerunning")

    def done(self, result: int) -> None:
        self.lane.shut()
        super().done(result)
