"""Runs readers on a case's pages, and records corrections to what they read."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from inkcase.cases.runs.planning import Planner
from inkcase.cases.runs.running import cuttings, store_run
from inkcase.cases.storage.case import Case, Result
from inkcase.cases.storage.plans import Correction, Input, Plan
from inkcase.cases.storage.store import Unusable, now
from inkcase.runner import jobs, reading
from inkcase.runner.discovery import AUTO, installed, reading_settings
from inkcase.runner.pool import Pool
from inkcase.sdk import Finding, InkcaseError, Settings, Task


def read(
    case: Case,
    pool: Pool,
    kind: str,
    task: Task,
    page_ids: Collection[int] = (),
    settings: Settings | None = None,
) -> Iterator[Result]:
    """Read these pages, or those of every item. `settings` may give a missed grid's `corners` and `size`."""
    case.store.check_writable()
    case.refresh()
    readers, planner, settings = installed().readers(kind), Planner(case), dict(settings or {})
    settings |= reading_settings(kind)
    pages = [case.pages[page_id] for page_id in page_ids] or [
        p for item in case.present() for p in item.pages
    ]
    if not pages:
        raise InkcaseError("There is nothing to read: add an item first.")
    limit, quiet = max(reader.time_limit for reader in readers.values()), Task(stop=task.stop)
    models: dict[str, dict[str, str]] = {}

    def read_item(samples: list[Input]) -> list[tuple[Input, reading.PageRead]]:
        found: list[tuple[Input, reading.PageRead]] = []
        try:
            for source, parts in cuttings(case, samples):
                arguments = readers, source, list(parts.values()), settings
                found += zip(
                    parts, pool.stream(reading.read_pages, *arguments, task=quiet, limit=limit), strict=True
                )
            for name in readers.keys() - models.keys():
                models[name] = pool.call(jobs.models, readers[name], task=quiet, limit=limit)
        except Unusable:
            raise
        except InkcaseError as error:
            return [
                (s, reading.PageRead(jobs.Part("", s.page), {}, Finding.failed(str(error)))) for s in samples
            ]
        return found

    by_item = [
        [planner.whole_page(page.id) for page in own] for _, own in groupby(pages, lambda page: page.item_id)
    ]
    done = 0
    task.progress("Reading", 0, len(pages))
    for found in pool.map(read_item, by_item, task):
        for sample, page in found:
            for name, findings in (
                page.found or {kind: [page.nothing or Finding.failed("Nothing was read.")]}
            ).items():
                version, title = (
                    ("", "Reading") if name == AUTO else (readers[name].version, readers[name].title)
                )
                plan = Plan(name, version, title, "", (sample,), settings=settings)
                yield from store_run(case, plan, models.get(name, {}), findings)
            task.progress("Reading", done := done + 1, len(pages))


def _corrected(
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


def correct(case: Case, pool: Pool, result_id: int, field: str, text: str, task: Task) -> Result:
    """Conclude again with one field changed. This is a new run, so the case keeps both values."""
    case.store.check_writable()
    case.refresh()
    if (result := case.results.get(result_id)) is None or (before := case.finding(result_id).reading) is None:
        raise InkcaseError(f"Finding {result_id} is not a reading that can be corrected.")
    if standing := Planner(case).standing(result):
        raise InkcaseError(f"Finding {result_id} cannot be corrected ({standing}).")
    if (old := next((each for each in before.fields if each.name == field), None)) is None:
        raise InkcaseError(
            f"There is no field “{field}”. They run from {before.fields[0].name} to {before.fields[-1].name}."
        )
    plan, siblings = result.run.plan, case.siblings(result)
    correction = Correction(
        siblings.index(result_id), field, old.text, text.strip(), case.details.examiner, now()
    )
    findings = _corrected(pool, plan, [case.finding(other) for other in siblings], correction, task)
    corrected = replace(plan, corrections=(*plan.corrections, correction))
    return store_run(case, corrected, result.run.models, findings)[correction.finding]


def replay(case: Case, pool: Pool, plan: Plan, task: Task) -> list[Finding]:
    """The findings that a stored plan gives today, with its corrections made in order. Stores nothing."""
    readers = installed().readers(plan.analyzer)
    limit = max(reader.time_limit for reader in readers.values())
    source, parts = next(cuttings(case, plan.inputs))
    page = pool.call(
        reading.read_pages, readers, source, list(parts.values()), plan.settings, task=task, limit=limit
    )
    findings = [page.nothing] if page.nothing else page.findings
    for correction in plan.corrections:
        if correction.finding < len(page.findings):
            findings = _corrected(pool, plan, findings, correction, task)
    return findings


def after_corrections(case: Case, result: Result) -> Result:
    """The same finding in the latest run that only corrects this one."""
    index, latest = case.siblings(result).index(result.id), result
    for other in case.results.values():
        if other.run.id > latest.run.id and other.run.plan.subject == result.run.plan.subject:
            if not other.run.plan.corrections:
                break
            latest = case.results[case.siblings(other)[index]]
    return latest
