"""Runs readers on a case's pages, and records corrections to what they read."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from itertools import groupby

from inkcase.cases.case import Case, Result
from inkcase.cases.planning import Planner
from inkcase.cases.plans import Correction, Input, Plan
from inkcase.cases.running import cuttings, store_run
from inkcase.cases.store import now
from inkcase.runner import jobs, reading
from inkcase.runner.discovery import AUTO, installed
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
    case.refresh()
    readers, planner, settings = installed().readers(kind), Planner(case), dict(settings or {})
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


def correct(case: Case, pool: Pool, result_id: int, field: str, text: str, task: Task) -> Result:
    """Conclude again with one field changed. This is a new run, so the case keeps both values."""
    case.refresh()
    if (result := case.results.get(result_id)) is None or (before := case.finding(result_id).reading) is None:
        raise InkcaseError(f"Finding {result_id} is not a reading that can be corrected.")
    if standing := Planner(case).standing(result):
        raise InkcaseError(f"Finding {result_id} cannot be corrected ({standing}).")
    if (old := next((each for each in before.fields if each.name == field), None)) is None:
        raise InkcaseError(
            f"There is no field “{field}”. They run from {before.fields[0].name} to {before.fields[-1].name}."
        )
    new = replace(old, text=text.strip(), confidence=1.0, alternatives=(), corrected=True)
    after = replace(before, fields=tuple(new if each is old else each for each in before.fields))
    plan = result.run.plan
    analyzer = installed().get(plan.analyzer, "read")
    concluded = pool.call(reading.conclude, analyzer, after, task=task, limit=analyzer.time_limit)
    siblings = case.siblings(result)
    correction = Correction(
        siblings.index(result_id), field, old.text, new.text, case.details.examiner, now()
    )
    findings = [concluded if other == result_id else case.finding(other) for other in siblings]
    corrected = replace(plan, corrections=(*plan.corrections, correction))
    return store_run(case, corrected, result.run.models, findings)[correction.finding]


def after_corrections(case: Case, result: Result) -> Result:
    """The same puzzle's finding in the latest run that only corrects this one."""
    index, latest = case.siblings(result).index(result.id), result
    for other in case.results.values():
        if other.run.id > latest.run.id and other.run.plan.subject == result.run.plan.subject:
            if not other.run.plan.corrections:
                break
            latest = case.results[case.siblings(other)[index]]
    return latest
