"""Runs that compare: a questioned sample with a known writer, or with another questioned sample.

All computing is done outside transactions.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

from inkcase.cases.evidence import one_hand
from inkcase.cases.evidence.samples import CaseSample, Samples
from inkcase.cases.runs.features import FeatureCache, Measured, by_item, features_of, measure
from inkcase.cases.runs.running import Replay, begin_run, difference, input_name, store_run
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Input, Plan
from inkcase.cases.storage.records import ChosenCalibration
from inkcase.cases.storage.rows import Entry, Result
from inkcase.runner import jobs
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Described, Finding, InkcaseError, Settings, Task
from inkcase.sdk.analyzer import Side

STAND_IN = "Both samples are questioned: here “the known writer” is whoever wrote the second."
Conclude = Callable[
    [Case, Pool, Plan, Measured, Settings, Task], Finding
]  # from the features of a plan's inputs


def _naming(entry: Entry[ChosenCalibration] | None) -> dict[str, Any]:
    """A plan's settings name and hash its calibration; the record that holds it stays in the case."""
    if entry is None or entry.record is None:
        return {}
    return {"calibration": entry.record.calibration.name, "sha256": entry.digest}


def calibration_named(case: Case, analyzer: str) -> dict[str, Any]:
    """The settings of a plan that is made now."""
    return _naming(case.latest(ChosenCalibration, analyzer))


def _stated_one_hand(case: Case, targets: Sequence[str], writer: str) -> tuple[Side, ...]:
    samples = Samples.of(case)
    other = samples.writers[writer][0] if writer else samples.by_key[targets[1]]
    sides: dict[Side, CaseSample] = {"questioned": samples.by_key[targets[0]], "known": other}
    return tuple(side for side, sample in sides.items() if one_hand.is_stated(case, sample))


def _plans(case: Case, name: str, analyzer: Analyzer, among_questioned: bool) -> list[Plan]:
    samples, word = Samples.of(case), analyzer.word
    questioned = samples.present("questioned")
    among_questioned = among_questioned or (len(questioned) > 1 and not samples.writers)
    if among_questioned and len(questioned) < 2:
        raise InkcaseError("There is nothing to compare: that needs two questioned samples.")
    if not among_questioned and not (questioned and samples.writers):
        missing = "a known writer's" if questioned else "a questioned"
        raise InkcaseError(f"There is nothing to compare: add {missing} item first.")
    settings = calibration_named(case, name)

    def plan(targets: tuple[CaseSample, ...], other_side: tuple[Input, ...], writer: str = "") -> Plan:
        keys, own = tuple(each.key for each in targets), samples.inputs(targets[0], word)
        about = name, analyzer.version, analyzer.title
        made = Plan("compare", *about, keys, own, other_side, writer, word, analyzer.propositions, settings)
        return replace(made, one_hand=_stated_one_hand(case, keys, writer))

    if among_questioned:
        plans = [plan(pair, samples.inputs(pair[1], word)) for pair in combinations(questioned, 2)]
    else:
        known = {writer: samples.writer_inputs(writer, word) for writer in samples.writers}
        plans = [plan((each,), known[writer], writer) for each in questioned for writer in known]
    if not (plans := [each for each in plans if each.questioned and each.known]):
        other = "another" if among_questioned else "a known writer's"
        raise InkcaseError(f"Mark “{word}” on a questioned item and on {other} first.")
    return plans


def _weigh(
    case: Case, pool: Pool, plan: Plan, described: Measured, settings: Settings, task: Task
) -> Finding:
    analyzer = installed().get(plan.analyzer, "compare")
    sides = [features_of(side, described) for side in (plan.questioned, plan.known)]
    if plan.one_hand:
        settings = {**settings, "one_hand": list(plan.one_hand)}
    arguments = analyzer, sides, [([0], [1])], settings, True
    (finding,) = pool.call(jobs.compare, *arguments, task=task.quiet(), limit=analyzer.time_limit)
    if not plan.writer:
        return replace(finding, statement=f"{finding.statement} {STAND_IN}")
    return finding


def _title(case: Case, plan: Plan) -> str:
    sides = [case.about(key).label for key in plan.targets]
    if plan.writer:
        sides.append(f"writer {plan.writer}")
    return " and ".join(sides) + (f", “{plan.word}”" if plan.word else "")


def compare(
    case: Case, pool: Pool, name: str, task: Task, among_questioned: bool = False
) -> Iterator[Result]:
    """Each questioned sample against each known writer; or against each other, if asked or none is known."""
    analyzer = installed().get(name, "compare")
    begin_run(case, task)
    plans = _plans(case, name, analyzer, among_questioned)
    chosen = case.records(ChosenCalibration).get(name)
    task.progress("Starting", 0, 0)
    try:
        models = pool.call(jobs.models, analyzer, task=task, limit=analyzer.time_limit)
    except InkcaseError as error:
        yield from store_run(case, plans[0], _title(case, plans[0]), {}, [Finding.failed(str(error))])
        return
    settings: Settings = chosen.settings(models) if chosen else {}

    groups = by_item(each for plan in plans for each in plan.inputs)
    described = FeatureCache(case, pool, analyzer, models, task).describe_all(groups)

    def weigh(plan: Plan) -> Finding:
        try:
            return _weigh(case, pool, plan, described, settings, task)
        except InkcaseError as error:
            return Finding.failed(str(error))

    for done, (plan, finding) in enumerate(zip(plans, pool.map(weigh, plans, task), strict=True), 1):
        yield from store_run(case, plan, _title(case, plan), models, [finding])
        task.progress("Comparing", done, len(plans))


class FreshReplay:
    """Uses no cached features. Inputs that several plans share are measured once."""

    def __init__(self, pool: Pool, task: Task, conclude: Conclude) -> None:
        self._pool, self._task, self._conclude = pool, task, conclude
        self._measured: dict[tuple[str, Input], Described] = {}

    def _settings(self, case: Case, plan: Plan, analyzer: Analyzer) -> Settings:
        if not plan.settings:
            return {}
        for entry in case.entries(ChosenCalibration):
            if entry.record and _naming(entry) == plan.settings:
                models = self._pool.call(jobs.models, analyzer, task=self._task)
                if models != entry.record.models:
                    name = entry.record.calibration.name
                    raise InkcaseError(f"Its calibration “{name}” fits only the models that it was run with.")
                return entry.record.settings(models)
        raise InkcaseError("The calibration that it used is not in the case.")

    def __call__(self, case: Case, plan: Plan) -> list[Finding]:
        analyzer = installed().get(plan.analyzer, "compare")
        settings = self._settings(case, plan, analyzer)
        for own in by_item(each for each in plan.inputs if (plan.analyzer, each) not in self._measured):
            for each, made in measure(case, self._pool, analyzer, own, self._task):
                self._measured[plan.analyzer, each] = made
        described: Measured = {
            each: replace(self._measured[plan.analyzer, each], name=input_name(case, each))
            for each in plan.inputs
        }
        return [self._conclude(case, self._pool, plan, described, settings, self._task)]


class Comparisons:
    """Implements `kinds.Handler`."""

    run = staticmethod(compare)
    title = staticmethod(_title)

    def change_since(self, case: Case, samples: Samples, plan: Plan) -> str:
        sides = []
        for key in plan.targets:
            sample, label = samples.by_key.get(key), case.about(key).label
            if sample is None:
                return f"{label} has rejoined its item"
            if sample.about.withdrawn:
                return f"{label} is withdrawn"
            if sample.about.role != "questioned":
                return f"{label} is no longer questioned"
            sides.append(samples.inputs(sample, plan.word))
        if plan.writer:
            sides.append(samples.writer_inputs(plan.writer, plan.word))
        for then, now in zip((plan.questioned, plan.known), sides, strict=True):
            if change := difference(then, now):
                return change
        if plan.one_hand != _stated_one_hand(case, plan.targets, plan.writer):
            return "what is stated to be by one hand has changed"
        if plan.settings != calibration_named(case, plan.analyzer):
            return "the calibration has changed"
        return ""

    def replayer(self, pool: Pool, task: Task) -> Replay:
        return FreshReplay(pool, task, _weigh)
