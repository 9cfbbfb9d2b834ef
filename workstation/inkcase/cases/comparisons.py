"""Runs comparers on a case. All computing is done outside transactions."""

import io
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import select

from inkcase.cases import chain
from inkcase.cases.case import Case, Result, dumps
from inkcase.cases.planning import Planner
from inkcase.cases.plans import Input, Plan
from inkcase.cases.records import ChosenCalibration
from inkcase.cases.running import cuttings, sample_name, store_run
from inkcase.runner import jobs
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Described, Finding, InkcaseError, Task
from inkcase_db import tables


class _FeatureCache:
    """Features are kept in the case, under a key that changes with the sample, the plugin and its models."""

    def __init__(
        self, case: Case, pool: Pool, analyzer: Analyzer, models: dict[str, str], task: Task
    ) -> None:
        self._case, self._pool, self._analyzer, self._task = case, pool, analyzer, Task(stop=task.stop)
        self._maker = dumps([analyzer.engine, analyzer.version, models])

    def _key(self, sample: Input) -> str:
        return chain.digest({"maker": self._maker, "sample": dumps(sample)})

    def _load(self, sample: Input) -> Described | None:
        name = sample_name(self._case, sample)
        if sample.signature:
            return Described(name, {}, "it is a signature, and the method is made for running handwriting")
        columns = tables.features.c
        for row in self._case.store.rows(
            select(columns.data).where(columns.key == self._key(sample)).limit(1)
        ):
            features = dict(np.load(io.BytesIO(row.data), allow_pickle=False))
            return Described(name, features, str(features.pop("_refusal")))
        return None

    def _keep(self, sample: Input, described: Described) -> None:
        file = io.BytesIO()
        arrays: dict[str, Any] = described.features
        np.savez_compressed(file, _refusal=described.refusal, **arrays)
        with self._case.writing() as transaction:
            action = f"Measured {described.name}"
            transaction.add(tables.features, action, key=self._key(sample), data=file.getvalue())

    def describe(self, samples: Sequence[Input]) -> dict[Input, Described | InkcaseError]:
        """The samples of one item."""
        found: dict[Input, Described | InkcaseError] = {s: d for s in samples if (d := self._load(s))}
        missing = [sample for sample in samples if sample not in found]
        try:
            for source, parts in cuttings(self._case, missing) if missing else ():
                arguments = self._analyzer, source, list(parts.values())
                made = self._pool.stream(
                    jobs.describe, *arguments, task=self._task, limit=self._analyzer.time_limit
                )
                for sample, described in zip(parts, made, strict=True):
                    self._keep(sample, described)
                    found[sample] = described
        except InkcaseError as error:
            return dict.fromkeys(samples, error)
        return found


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

    by_item = defaultdict(list)
    for sample in dict.fromkeys(sample for plan in plans for sample in plan.inputs):
        by_item[sample.item_id].append(sample)
    described: dict[Input, Described | InkcaseError] = {}
    cache = _FeatureCache(case, pool, analyzer, models, task)
    for done, own in enumerate(pool.map(cache.describe, by_item.values(), task), 1):
        task.progress("Measuring the writing", done, len(by_item))
        described |= own

    def weigh(plan: Plan) -> Finding:
        try:
            sides = [[described[sample] for sample in side] for side in (plan.questioned, plan.known)]
            for sample in (*sides[0], *sides[1]):
                if isinstance(sample, InkcaseError):
                    raise sample
            arguments = analyzer, sides, [([0], [1])], settings, True
            return pool.call(jobs.compare, *arguments, task=Task(stop=task.stop), limit=analyzer.time_limit)[
                0
            ]
        except InkcaseError as error:
            return Finding.failed(str(error))

    for done, (plan, finding) in enumerate(zip(plans, pool.map(weigh, plans, task), strict=True), 1):
        yield from store_run(case, plan, models, [finding])
        task.progress("Comparing", done, len(plans))
