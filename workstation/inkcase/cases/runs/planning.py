"""Decides what each run takes in, and whether a stored result still stands."""

from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from typing import Any

from inkcase.cases.storage import chain
from inkcase.cases.storage.case import Case, Item, Result, dumps
from inkcase.cases.storage.plans import Input, Plan
from inkcase.cases.storage.records import ChosenCalibration, Selection
from inkcase.runner.discovery import AUTO
from inkcase.sdk import Analyzer, InkcaseError


def calibration_named(chosen: ChosenCalibration) -> dict[str, Any]:
    """A run names and hashes its calibration; the record that holds it stays in the case."""
    return {"calibration": chosen.calibration.name, "sha256": chain.digest({"body": dumps(chosen)})}


class Planner:
    """A view of the case at one moment; make a new one after any change."""

    def __init__(self, case: Case) -> None:
        self._case = case
        self._inputs: dict[tuple[int, str], tuple[Input, ...]] = {}
        self._knowns: dict[tuple[str, str], tuple[Input, ...]] = {}
        self._standing: dict[int, str] = {}
        self._settings: dict[str, dict[str, Any]] = {}

    @cached_property
    def _selections(self) -> dict[int, list[Selection]]:
        by_page = defaultdict(list)
        for selection in self._case.records(Selection).values():
            by_page[selection.page_id].append(selection)
        return by_page

    @cached_property
    def writers(self) -> dict[str, list[Item]]:
        writers = defaultdict(list)
        for item in self._case.present("known"):
            writers[self._case.about(item.id).writer].append(item)
        return dict(writers)

    @cached_property
    def _marked_words(self) -> set[str]:
        present = (page.id for item in self._case.present() for page in item.pages)
        return {s.word for page_id in present for s in self._selections.get(page_id, []) if s.word}

    def whole_page(self, page_id: int) -> Input:
        page = self._case.pages[page_id]
        excluded = tuple(s.region for s in self._selections.get(page_id, []) if s.exclude)
        return Input(
            page.item_id,
            page_id,
            page.number,
            self._case.items[page.item_id].sha256,
            self._case.dpi(page_id),
            None,
            excluded,
        )

    def inputs(self, item: Item, word: str) -> tuple[Input, ...]:
        """The regions drawn for this word (or for no word) stand for the item; without any, its pages do.

        But where a word has been marked on any item, the pages are not crops of it, and stand for nothing.
        """
        if (item.id, word) not in self._inputs:
            signature = self._case.about(item.id).signature
            whole = [replace(self.whole_page(page.id), signature=signature) for page in item.pages]
            chosen = [
                replace(page, region=selection.region)
                for page in whole
                for selection in self._selections.get(page.page_id, [])
                if not selection.exclude and selection.word == word
            ]
            self._inputs[item.id, word] = tuple(chosen if chosen or word in self._marked_words else whole)
        return self._inputs[item.id, word]

    def _known(self, writer: str, word: str) -> tuple[Input, ...]:
        if (writer, word) not in self._knowns:
            items = self.writers.get(writer, [])
            self._knowns[writer, word] = tuple(part for item in items for part in self.inputs(item, word))
        return self._knowns[writer, word]

    def settings(self, analyzer: str) -> dict[str, Any]:
        if analyzer not in self._settings:
            chosen = self._case.records(ChosenCalibration).get(analyzer)
            self._settings[analyzer] = calibration_named(chosen) if chosen else {}
        return self._settings[analyzer]

    def comparisons(self, name: str, analyzer: Analyzer) -> list[Plan]:
        """Each questioned item against each known writer."""
        questioned = self._case.present("questioned")
        if not questioned or not self.writers:
            missing = "a known writer's" if questioned else "a questioned"
            raise InkcaseError(f"There is nothing to compare: add {missing} item first.")
        about = name, analyzer.version, analyzer.title, analyzer.word
        plans = [
            Plan(*about, own, known, writer, self.settings(name))
            for item in questioned
            for writer in self.writers
            if (own := self.inputs(item, analyzer.word)) and (known := self._known(writer, analyzer.word))
        ]
        if not plans:
            raise InkcaseError(f"Mark “{analyzer.word}” on a questioned item and on a known writer's first.")
        return plans

    @cached_property
    def _newest(self) -> dict[tuple[object, ...], int]:
        """The last run on each subject that gave an answer; with "error" added, the last of any kind."""
        newest: dict[tuple[object, ...], int] = {}
        for result in self._case.results.values():
            subject = result.run.plan.subject
            subjects = [subject]
            if result.status == "ok" and not result.run.plan.known:  # "nothing was found" no longer holds
                subjects.append((AUTO, *subject[1:]))
            for each in subjects:
                newest[*each, "error"] = result.run.id
                if result.status != "error":
                    newest[each] = result.run.id
        return newest

    def is_newest(self, result: Result) -> bool:
        """No later run has answered the same question. A failure replaces only earlier failures."""
        subject = result.run.plan.subject
        return result.run.id >= self._newest[(*subject, "error") if result.status == "error" else subject]

    def _changed(self, plan: Plan) -> str:
        """How a run's inputs differ from what they would be now; empty if they do not."""
        item = self._case.items[plan.questioned[0].item_id]
        about = self._case.about(item.id)
        if about.withdrawn or (plan.known and about.role != "questioned"):
            return f"{about.label} is {'withdrawn' if about.withdrawn else 'no longer questioned'}"
        present: tuple[Input, ...] = (self.whole_page(plan.questioned[0].page_id),)
        if plan.known:
            present = self.inputs(item, plan.word) + self._known(plan.writer, plan.word)
        if present == plan.inputs:
            return "the calibration has changed" * bool(
                plan.known and plan.settings != self.settings(plan.analyzer)
            )
        if {each.item_id for each in present} != {each.item_id for each in plan.inputs}:
            return "the items to compare have changed"
        scales = {each.page_id: each.dpi for each in plan.inputs}
        if any(scales.get(each.page_id, each.dpi) != each.dpi for each in present):
            return "the scale has changed"
        if {each.signature for each in present} != {each.signature for each in plan.inputs}:
            return "what is marked as a signature has changed"
        return "the regions have changed"

    def is_stale(self, result: Result) -> bool:
        return self.standing(result).startswith("stale")

    def standing(self, result: Result) -> str:
        """Why a result no longer counts; empty if it does."""
        if result.run.id not in self._standing:
            changed = self._changed(result.run.plan)
            later = "" if self.is_newest(result) else "run again since"
            self._standing[result.run.id] = f"stale: {changed}" if changed else later
        return self._standing[result.run.id]

    def current(self) -> list[Result]:
        return [result for result in self._case.results.values() if not self.standing(result)]

    @cached_property
    def _runs(self) -> dict[object, set[int]]:
        """The runs' ids by each item that they used, and by their subject."""
        runs: dict[object, set[int]] = defaultdict(set)
        for run in {result.run.id: result.run for result in self._case.results.values()}.values():
            for key in (run.plan.subject, *(sample.item_id for sample in run.plan.inputs)):
                runs[key].add(run.id)
        return dict(runs)

    def other_runs(self, result: Result) -> str:
        """So that nobody can re-crop unseen until the number suits."""
        plan, item_id = result.run.plan, result.run.plan.questioned[0].item_id
        own, label = self._runs[item_id], self._case.about(item_id).label
        same = len(self._runs[plan.subject]) - 1
        further = len({number for sample in plan.known for number in self._runs[sample.item_id]} - own)
        words = f"Other runs on {label}: {len(own) - 1}, of which {same} asked this same question."
        return words + f" Further runs on the known items: {further}." * bool(further)


def title(case: Case, plan: Plan) -> str:
    first = plan.questioned[0]
    if not plan.known:
        return f"{plan.title} on {case.page_name(first.page_id)}"
    return f"{case.about(first.item_id).label} and writer {plan.writer}" + (
        f", “{plan.word}”" if plan.word else ""
    )


def finding_title(case: Case, result: Result) -> str:
    """With its number, if its run has several."""
    own, name = case.siblings(result), title(case, result.run.plan)
    return name if len(own) == 1 else f"{name}, {own.index(result.id) + 1} of {len(own)}"
