"""A person's corrections to what a reader read."""

from dataclasses import replace

from inkcase.cases.runs import readings
from inkcase.cases.runs.kinds import title
from inkcase.cases.runs.running import begin_run, store_run
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Correction
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.times import format_time, now
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Table, Task
from inkcase_db import tables


def correct(case: Case, pool: Pool, result_id: int, field: str, text: str, task: Task) -> Result:
    """Conclude again with one field changed. This is a new run, so the case keeps both values."""
    begin_run(case, task)
    case.verifier.require([tables.runs], task.quiet(), "Nothing was corrected")
    if (result := case.results.get(result_id)) is None or (before := case.finding(result_id).reading) is None:
        raise InkcaseError(f"Finding {result_id} is not a reading that can be corrected.")
    if not (standing := Standings(case).of(result)).current:
        raise InkcaseError(f"Finding {result_id} cannot be corrected ({standing}).")
    if (old := next((each for each in before.fields if each.name == field), None)) is None:
        raise InkcaseError(
            f"There is no field “{field}”. They run from {before.fields[0].name} to {before.fields[-1].name}."
        )
    plan, siblings = result.run.plan, case.siblings(result)
    correction = Correction(
        siblings.index(result_id), field, old.text, text.strip(), case.details.examiner, now()
    )
    findings = readings.corrected(pool, plan, [case.finding(other) for other in siblings], correction, task)
    plan = replace(plan, corrections=(*plan.corrections, correction))
    return store_run(case, plan, title(case, plan), result.run.models, findings)[correction.finding]


def after_corrections(case: Case, result: Result) -> Result:
    """The same finding in the latest run that only corrects this one."""
    index, latest = case.siblings(result).index(result.id), result
    for other in case.results.values():
        if other.run.id > latest.run.id and other.run.plan.subject == result.run.plan.subject:
            if not other.run.plan.corrections:
                break
            latest = case.results[case.siblings(other)[index]]
    return latest


def corrections_table(case: Case, result: Result) -> Table | None:
    index = case.siblings(result).index(result.id)
    rows = tuple(
        (
            each.field,
            each.before or "empty",
            each.after or "empty",
            f"{each.author}, {format_time(each.time)}",
        )
        for each in result.run.plan.corrections
        if each.finding == index
    )
    return Table("Corrections", ("Field", "Was", "Became", "By"), rows) if rows else None
