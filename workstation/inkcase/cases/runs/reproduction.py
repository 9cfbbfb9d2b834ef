"""Works a stored run out again from the originals, and says whether the same comes out."""

import json
import math
from collections.abc import Iterable, Iterator
from typing import Any

from inkcase.cases.runs import comparisons, readings
from inkcase.cases.storage.case import Case, Result, Run, dumps
from inkcase.cases.storage.records import Rerun
from inkcase.cases.storage.store import Unusable
from inkcase.runner import jobs
from inkcase.runner.discovery import AUTO, installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Finding, InkcaseError, Task

TOLERANCE = 1e-3  # processors round differently; the words of a finding must be the same to the letter
SHOWN = 120


def _same(stored: Any, new: Any) -> bool:
    """A later version may add keys."""
    if isinstance(stored, dict) and isinstance(new, dict):
        return all(key in new and _same(value, new[key]) for key, value in stored.items())
    if isinstance(stored, list) and isinstance(new, list):
        return len(stored) == len(new) and all(map(_same, stored, new))
    if isinstance(stored, float) and isinstance(new, float | int):
        return math.isclose(stored, new, abs_tol=TOLERANCE)
    return bool(stored == new)


def _brief(value: Any) -> str:
    text = dumps(value)
    return text if len(text) <= SHOWN else f"{text[:SHOWN]}…"


def _differences(stored: list[Result], new: list[Finding]) -> Iterator[str]:
    if len(stored) != len(new):
        yield f"The run had {len(stored)} finding(s), and now has {len(new)}."
    for before, after in zip(stored, new, strict=False):
        if (before.status, before.statement) != (after.status, after.statement):
            yield f"Finding {before.id} said “{before.statement}” and now says “{after.statement}”"
            continue
        data = json.loads(dumps(after.data))
        for key, value in before.data.items():
            if key not in data or not _same(value, data[key]):
                yield f"Finding {before.id}: {key} was {_brief(value)} and is now {_brief(data.get(key))}."


def _software(pool: Pool, run: Run, task: Task) -> Iterator[str]:
    """How the installed analyzer differs from the one that made the run."""
    if run.plan.analyzer == AUTO:
        return
    analyzer = installed().get(run.plan.analyzer)
    if analyzer.version != run.plan.version:
        yield f"The analyzer was version {run.plan.version} and is now version {analyzer.version}."
    models = pool.call(jobs.models, analyzer, task=task, limit=analyzer.time_limit)
    if changed := [name for name, digest in run.models.items() if models.get(name) != digest]:
        yield f"Its models have changed: {', '.join(changed)}."


def rerun(case: Case, pool: Pool, result_ids: Iterable[int], task: Task) -> Iterator[tuple[Run, Rerun]]:
    """The run of each of these findings, with its own regions, settings and corrections, and no cached
    features. The outcome is kept if the case can be written to, but it never becomes a result."""
    runs = {result.run.id: result for result in map(case.result, result_ids)}
    if not runs:
        raise InkcaseError("There are no results to rerun.")
    quiet, replay = Task(stop=task.stop), comparisons.Replay(pool, task)

    def again(result: Result) -> Rerun:
        run, stored = result.run, [case.results[number] for number in case.siblings(result)]
        try:
            past, software = case.as_it_was(run), tuple(_software(pool, run, quiet))
            new = [replay(past, run.plan)] if run.plan.known else readings.replay(past, pool, run.plan, quiet)
        except Unusable:
            raise
        except InkcaseError as error:
            return Rerun("could not be rerun", (str(error),))
        differences = tuple(_differences(stored, new))
        return Rerun("does not reproduce" if differences else "reproduces", differences + software)

    task.progress("Rerunning", 0, len(runs))
    for done, (result, outcome) in enumerate(
        zip(runs.values(), pool.map(again, runs.values(), task), strict=True), 1
    ):
        if not case.store.read_only:
            case.add(Rerun, str(result.run.id), outcome, f"Reran run {result.run.id}: it {outcome.verdict}")
        yield result.run, outcome
        task.progress("Rerunning", done, len(runs))
