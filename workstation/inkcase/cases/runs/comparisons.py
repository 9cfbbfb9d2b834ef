"""Runs comparers on a case. All computing is done outside transactions."""

import io
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from sqlalchemy import select

from inkcase.cases.runs.planning import Planner, calibration_named
from inkcase.cases.runs.running import cuttings, sample_name, store_run
from inkcase.cases.storage import chain
from inkcase.cases.storage.case import Case, Result, dumps
from inkcase.cases.storage.plans import Input, Plan
from inkcase.cases.storage.records import ChosenCalibration
from inkcase.cases.storage.store import Unusable
from inkcase.runner import jobs
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Described, Finding, InkcaseError, Settings, Task
from inkcase_db import tables

Measured = dict[Input, Described | InkcaseError]


def _measure(
    case: Case, pool: Pool, analyzer: Analyzer, samples: Sequence[Input], task: Task
) -> Iterator[tuple[Input, Described]]:
    """The samples of one item."""
    for sample in (sample for sample in samples if sample.signature):
        refusal = "it is a signature, and the method is made for running handwriting"
        yield sample, Described(sample_name(case, sample), {}, refusal)
    writing = [sample for sample in samples if not sample.signature]
    for source, parts in cuttings(case, writing) if writing else ():
        arguments = analyzer, source, list(parts.values())
        made = pool.stream(jobs.describe, *arguments, task=Task(stop=task.stop), limit=analyzer.time_limit)
        yield from zip(parts, made, strict=True)


def _by_item(samples: Iterable[Input]) -> list[list[Input]]:
    by_item = defaultdict(list)
    for sample in dict.fromkeys(samples):
        by_item[sample.item_id].append(sample)
    return list(by_item.values())


def _weigh(
    pool: Pool, analyzer: Analyzer, plan: Plan, described: Measured, settings: Settings, task: Task
) -> Finding:
    sides = [[described[sample] for sample in side] for side in (plan.questioned, plan.known)]
    for sample in (*sides[0], *sides[1]):
        if isinstance(sample, InkcaseError):
            raise sample
    arguments = analyzer, sides, [([0], [1])], settings, True
    return pool.call(jobs.compare, *arguments, task=Task(stop=task.stop), limit=analyzer.time_limit)[0]


class _FeatureCache:
    """Features are kept in the case, under a key that changes with the sample, the plugin and its models."""

    def __init__(
        self, case: Case, pool: Pool, analyzer: Analyzer, models: dict[str, str], task: Task
    ) -> None:
        self._case, self._pool, self._analyzer, self._task = case, pool, analyzer, task
        self._maker = dumps([analyzer.engine, analyzer.version, models])

    def _key(self, sample: Input) -> str:
        return chain.digest({"maker": self._maker, "sample": dumps(sample)})

    def _load(self, sample: Input) -> Described | None:
        columns = tables.features.c
        for row in self._case.store.rows(
            select(columns.data).where(columns.key == self._key(sample)).limit(1)
        ):
            features = dict(np.load(io.BytesIO(row.data), allow_pickle=False))
            return Described(sample_name(self._case, sample), features, str(features.pop("_refusal")))
        return None

    def _keep(self, sample: Input, described: Described) -> None:
        file = io.BytesIO()
        arrays: dict[str, Any] = described.features
        np.savez_compressed(file, _refusal=described.refusal, **arrays)
        with self._case.changing() as transaction:
            action = f"Measured {described.name}"
            transaction.add(tables.features, action, key=self._key(sample), data=file.getvalue())

    def describe(self, samples: Sequence[Input]) -> Measured:
        """The samples of one item."""
        found: Measured = {s: d for s in samples if (d := self._load(s))}
        missing = [sample for sample in samples if sample not in found]
        try:
            for sample, described in _measure(self._case, self._pool, self._analyzer, missing, self._task):
                self._keep(sample, described)
                found[sample] = described
        except Unusable:
            raise
        except InkcaseError as error:
            return dict.fromkeys(samples, error)
        return found


class Replay:
    """Weighs stored plans again, from the originals. Samples that the plans share are measured once."""

    def __init__(self, pool: Pool, task: Task) -> None:
        self._pool, self._task = pool, task
        self._measured: dict[tuple[str, Input], Described] = {}

    def __call__(self, case: Case, plan: Plan) -> Finding:
        analyzer, settings = installed().get(plan.analyzer, "compare"), {}
        if plan.settings:
            chosen = (entry.record for entry in case.entries(ChosenCalibration) if entry.record)
            if not (used := [each for each in chosen if calibration_named(each) == plan.settings]):
                raise InkcaseError("The calibration that it used is not in the case.")
            settings = used[0].settings(
                self._pool.call(jobs.models, analyzer, task=Task(stop=self._task.stop))
            )
        for own in _by_item(s for s in plan.inputs if (plan.analyzer, s) not in self._measured):
            for sample, made in _measure(case, self._pool, analyzer, own, self._task):
                self._measured[plan.analyzer, sample] = made
        described: Measured = {
            s: replace(self._measured[plan.analyzer, s], name=sample_name(case, s)) for s in plan.inputs
        }
        return _weigh(self._pool, analyzer, plan, described, settings, self._task)


def compare(case: Case, pool: Pool, name: str, task: Task) -> Iterator[Result]:
    """Each questioned item against each known writer."""
    analyzer = installed().get(name, "compare")
    plans = Planner(case).comparisons(name, analyzer)
    task.progress("Starting", 0, 0)
    try:
        models = pool.call(jobs.models, analyzer, task=task, limit=analyzer.time_limit)
    except InkcaseError as error:
        yield from store_run(case, plans[0], {}, [Finding.failed(str(error))])
        return
    settings = {}
    if chosen := case.records(ChosenCalibration).get(name):
        settings = chosen.settings(models)

    by_item = _by_item(sample for plan in plans for sample in plan.inputs)
    described: Measured = {}
    cache = _FeatureCache(case, pool, analyzer, models, task)
    for done, own in enumerate(pool.map(cache.describe, by_item, task), 1):
        task.progress("Measuring the writing", done, len(by_item))
        described |= own

    def weigh(plan: Plan) -> Finding:
        try:
            return _weigh(pool, analyzer, plan, described, settings, task)
        except InkcaseError as error:
            return Finding.failed(str(error))

    for done, (plan, finding) in enumerate(zip(plans, pool.map(weigh, plans, task), strict=True), 1):
        yield from store_run(case, plan, models, [finding])
        task.progress("Comparing", done, len(plans))
