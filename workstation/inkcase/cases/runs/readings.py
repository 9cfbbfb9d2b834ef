"""Runs that read: one reader, or all of them, on a page."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.running import Replay, begin_run, difference, store_run, worker_parts
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Correction, Input, Plan
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.store import Unusable
from inkcase.runner import jobs, reading
from inkcase.runner.discovery import AUTO, installed, reading_settings
from inkcase.runner.pool import Pool
from inkcase.sdk import Finding, InkcaseError, Settings, Task


def _title(case: Case, plan: Plan) -> str:
    (page,) = plan.inputs
    return f"{plan.title} on {case.page_name(page.page_id)}"


def _plan(name: str, page: Input, settings: Settings) -> Plan:
    if name == AUTO:
        version, title = "", "Reading"
    else:
        reader = installed().get(name)
        version, title = reader.version, reader.title
    return Plan("read", name, version, title, (str(page.page_id),), (page,), settings=dict(settings))


def read(
    case: Case,
    pool: Pool,
    name: str,
    task: Task,
    page_ids: Collection[int] = (),
    settings: Settings | None = None,
) -> Iterator[Result]:
    """Read these pages, or all that are not withdrawn. `settings` may give a missed grid's place and size."""
    begin_run(case, task)
    readers, samples = installed().readers(name), Samples.of(case)
    given: Settings = {**(settings or {}), **reading_settings(name)}
    page_ids = page_ids or [each for each in case.pages if not samples.owner(each).about.withdrawn]
    if not page_ids:
        raise InkcaseError("There is nothing to read: add an item first.")
    limit, quiet = reading.time_limit(readers), task.quiet()
    models: dict[str, dict[str, str]] = {}

    def read_item(pages: list[Input]) -> list[tuple[Input, reading.PageRead]]:
        found: list[tuple[Input, reading.PageRead]] = []
        try:
            for source, parts in worker_parts(case, pages):
                arguments = readers, source, list(parts.values()), given
                found += zip(
                    parts, pool.stream(reading.read_pages, *arguments, task=quiet, limit=limit), strict=True
                )
            for each in readers.keys() - models.keys():
                models[each] = pool.call(jobs.models, readers[each], task=quiet, limit=limit)
        except Unusable:
            raise
        except InkcaseError as error:
            failure = Finding.failed(str(error))
            return [(page, reading.PageRead(jobs.Part("", page.page), {}, failure)) for page in pages]
        return found

    by_item = [list(own) for _, own in groupby(map(samples.whole_page, page_ids), lambda page: page.item_id)]
    done = 0
    task.progress("Reading", 0, len(page_ids))
    for found in pool.map(read_item, by_item, task):
        for page, outcome in found:
            by_reader = outcome.found or {name: [outcome.nothing or Finding.failed("Nothing was read.")]}
            for reader, findings in by_reader.items():
                plan = _plan(reader, page, given)
                yield from store_run(case, plan, _title(case, plan), models.get(reader, {}), findings)
            done += 1
            task.progress("Reading", done, len(page_ids))


def corrected(
    pool: Pool, plan: Plan, findings: Sequence[Finding], correction: Correction, task: Task
) -> list[Finding]:
    """All of a run's findings are concluded again, since one may rest on another."""
    readings = [finding.reading for finding in findings if finding.reading]
    before = readings[correction.finding]
    fields = (
        replace(field, text=correction.after, confidence=1.0, alternatives=(), corrected=True)
        if field.name == correction.field
        else field
        for field in before.fields
    )
    readings[correction.finding] = replace(before, fields=tuple(fields))
    analyzer = installed().get(plan.analyzer, "read")
    return pool.call(reading.conclude, analyzer, readings, task=task, limit=analyzer.time_limit)


def _replay(pool: Pool, task: Task, case: Case, plan: Plan) -> list[Finding]:
    """With its corrections made in order."""
    readers = installed().readers(plan.analyzer)
    limit = reading.time_limit(readers)
    ((source, parts),) = worker_parts(case, plan.inputs)
    page = pool.call(
        reading.read_pages, readers, source, list(parts.values()), plan.settings, task=task, limit=limit
    )
    findings = [page.nothing] if page.nothing else page.findings
    for correction in plan.corrections:
        if correction.finding < len(page.findings):
            findings = corrected(pool, plan, findings, correction, task)
    return findings


class Readings:
    """Implements `kinds.Handler`."""

    run = staticmethod(read)
    title = staticmethod(_title)

    def change_since(self, case: Case, samples: Samples, plan: Plan) -> str:
        (page,) = plan.inputs
        if (about := samples.owner(page.page_id).about).withdrawn:
            return f"{about.label} is withdrawn"
        return difference(plan.inputs, (samples.whole_page(page.page_id),))

    def replayer(self, pool: Pool, task: Task) -> Replay:
        return partial(_replay, pool, task)
