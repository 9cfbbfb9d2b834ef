"""Runs analyzers on a case and stores what they find. All computing is done outside transactions."""

import io
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import numpy as np
from sqlalchemy import select

from inkcase.cases import chain, intake
from inkcase.cases.case import Case, Result, dumps
from inkcase.cases.planning import Planner, title
from inkcase.cases.plans import Input, Plan
from inkcase.cases.records import ChosenCalibration
from inkcase.runner import jobs
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Described, Finding, InkcaseError, Task
from inkcase.sdk.plain import to_plain
from inkcase_db import tables


def store_run(case: Case, plan: Plan, models: dict[str, str], findings: Sequence[Finding]) -> list[Result]:
    name = title(case, plan)
    with case.writing() as transaction:
        who = {"author": transaction.author, "time": transaction.time}
        action = f"Ran {plan.analyzer} {plan.version}: {name}"
        run_id = transaction.add(tables.runs, action, plan=dumps(plan), models=dumps(models), **who)
        ids = []
        for finding in findings:
            body = to_plain(finding)
            brief = {key: body.pop(key) for key in ("status", "headline", "statement")}
            brief |= {"data": dumps(body.pop("data")), "run_id": run_id}
            action = f"Finding for {name}: {finding.headline}"
            ids.append(transaction.add(tables.findings, action, body=dumps(body), **brief))
    case.refresh()
    return [case.results[result_id] for result_id in ids]


def sample_name(case: Case, sample: Input) -> str:
    name = case.page_name(sample.page_id)
    return f"{name} (region at {sample.region.x}, {sample.region.y})" if sample.region else name


def cuttings(case: Case, samples: Sequence[Input]) -> Iterator[tuple[jobs.Source, dict[Input, jobs.Part]]]:
    """What a worker must decode for these samples of one item."""
    page_ids = list(dict.fromkeys(sample.page_id for sample in samples))
    for source, numbers in intake.sources(case, case.items[samples[0].item_id], page_ids):
        own = (sample for sample in samples if sample.page_id in numbers)
        yield (
            source,
            {
                s: jobs.Part(sample_name(case, s), numbers[s.page_id], s.region, s.excluded, s.dpi)
                for s in own
            },
        )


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


def _compare(
    case: Case, pool: Pool, name: str, analyzer: Analyzer, task: Task, only: Collection[int]
) -> Iterator[Result]:
    plans = Planner(case).comparisons(name, analyzer, only)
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

    def compare(plan: Plan) -> Finding:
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

    for done, (plan, finding) in enumerate(zip(plans, pool.map(compare, plans, task), strict=True), 1):
        yield from store_run(case, plan, models, [finding])
        task.progress("Comparing", done, len(plans))


def run(case: Case, pool: Pool, name: str, task: Task, only: Collection[int] = ()) -> Iterator[Result]:
    """Run an analyzer on the case (or on `only` these items), storing each result as it comes."""
    case.refresh()
    return _compare(case, pool, name, installed().get(name, "compare"), task, only)
