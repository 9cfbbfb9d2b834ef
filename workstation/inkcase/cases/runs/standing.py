"""Whether a stored result still counts. That is worked out each time, and never stored."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.kinds import HANDLERS
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Plan
from inkcase.cases.storage.rows import Result, Run
from inkcase.runner.discovery import AUTO

Subject = tuple[str, str, str]


@dataclass(frozen=True)
class Standing:
    change: str = ""  # how its inputs have changed since, as a clause
    replaced: bool = False  # a later run has answered the same question

    @property
    def stale(self) -> bool:
        return bool(self.change)

    @property
    def current(self) -> bool:
        return not (self.stale or self.replaced)

    @property
    def caveat(self) -> str:
        """Why it no longer counts, for people to read; empty if it does."""
        if self.stale:
            return f"stale: {self.change}"
        return "run again since" if self.replaced else ""

    def __str__(self) -> str:
        return self.caveat or "current"


class Standings:
    """A view of the case at one moment; make a new one after any change."""

    def __init__(self, case: Case) -> None:
        self._case, self._samples = case, Samples.of(case)
        self._changes: dict[int, str] = {}

    @cached_property
    def _newest(self) -> tuple[dict[Subject, int], dict[Subject, int]]:
        """The last run on each subject, and the last that gave an answer."""
        tried: dict[Subject, int] = {}
        answered: dict[Subject, int] = {}
        for result in self._case.results.values():
            plan = result.run.plan
            subjects = [plan.subject]
            if result.status == "ok" and plan.kind == "read":  # "nothing was found" no longer holds
                subjects.append((AUTO, *plan.subject[1:]))
            for subject in subjects:
                tried[subject] = result.run.id
                if result.status != "error":
                    answered[subject] = result.run.id
        return tried, answered

    def is_newest(self, result: Result) -> bool:
        """No later run has answered the same question. A failure replaces only earlier failures."""
        tried, answered = self._newest
        newest = tried if result.status == "error" else answered
        return result.run.id >= newest[result.run.plan.subject]

    def of(self, result: Result) -> Standing:
        run = result.run
        if run.id not in self._changes:
            self._changes[run.id] = HANDLERS[run.plan.kind].change_since(self._case, self._samples, run.plan)
        return Standing(self._changes[run.id], not self.is_newest(result))

    def current(self) -> list[Result]:
        return [result for result in self._case.results.values() if self.of(result).current]

    @cached_property
    def _runs(self) -> dict[int | Subject, set[int]]:
        """The runs' ids by each item that they used, and by their subject."""
        runs: dict[int | Subject, set[int]] = defaultdict(set)
        for run in {result.run.id: result.run for result in self._case.results.values()}.values():
            runs[run.plan.subject].add(run.id)
            for each in run.plan.inputs:
                runs[each.item_id].add(run.id)
        return dict(runs)

    @cached_property
    def _of_vanished_samples(self) -> list[Run]:
        """Comparisons of samples whose pages or region have since gone to another."""
        held = {key for key, sample in self._samples.by_key.items() if sample.page_ids}
        runs = (result.run for result in self._case.results.values())
        return [run for run in runs if run.plan.kind == "compare" and not held.issuperset(run.plan.targets)]

    def _asked_under_another_label(self, plan: Plan) -> set[int]:
        """Setting the same writing apart afresh does not make a new question of it."""
        return {
            run.id
            for run in self._of_vanished_samples
            if (run.plan.analyzer, run.plan.writer) == (plan.analyzer, plan.writer)
            and not set(run.plan.page_ids).isdisjoint(plan.page_ids)
        }

    def other_runs(self, result: Result) -> str:
        """So that nobody can re-crop unseen until the number suits."""
        plan = result.run.plan
        own = {number for item_id in plan.item_ids for number in self._runs[item_id]}
        labels = " and ".join(self._case.about(item_id).label for item_id in plan.item_ids)
        same = len(self._runs[plan.subject] | self._asked_under_another_label(plan)) - 1
        words = f"Other runs on {labels}: {len(own) - 1}, of which {same} asked this same question."
        if further := {number for each in plan.known for number in self._runs[each.item_id]} - own:
            words += f" Further runs on the {'known' if plan.writer else 'other'} items: {len(further)}."
        return words
