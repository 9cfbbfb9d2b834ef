"""What every kind of run does: hand its inputs to a worker, and store what comes back."""

from collections.abc import Callable, Iterator, Sequence

from inkcase.cases.evidence import stored_pages
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Input, Plan
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.verify import ENTERED
from inkcase.ink.colour import format_colour
from inkcase.runner import jobs
from inkcase.sdk import Finding, Task
from inkcase.sdk.serialization import from_json_value, to_json, to_json_value
from inkcase_db import tables

Replay = Callable[[Case, Plan], list[Finding]]  # the findings that a stored plan gives today


def begin_run(case: Case, task: Task) -> None:
    """Brings the view up to date. Nothing is run on entries that the log does not vouch for."""
    case.store.check_writable()
    case.refresh()
    case.verifier.require(ENTERED, task.quiet(), "Nothing was run")


def _columns(finding: Finding) -> dict[str, str]:
    """A plugin's finding that could not be read back is stored as a failure."""
    try:
        body = to_json_value(finding)
        from_json_value(Finding, body)
        brief = {key: body.pop(key) for key in ("status", "headline", "statement")}
        return brief | {"data": to_json(body.pop("data")), "body": to_json(body)}
    except ValueError as error:
        return _columns(Finding.failed(f"The analyzer gave a finding that cannot be stored: {error}."))


def store_run(
    case: Case, plan: Plan, title: str, models: dict[str, str], findings: Sequence[Finding]
) -> list[Result]:
    rows = [_columns(finding) for finding in findings]
    verb = f"Corrected {plan.corrections[-1]}" if plan.corrections else f"Ran {plan.analyzer} {plan.version}"
    with case.changing() as transaction:
        who = {"author": transaction.author, "time": transaction.time}
        run_id = transaction.add(
            tables.runs, f"{verb}: {title}", plan=to_json(plan), models=to_json(models), **who
        )
        ids = [
            transaction.add(tables.findings, f"Finding for {title}: {row['headline']}", run_id=run_id, **row)
            for row in rows
        ]
    return [case.results[result_id] for result_id in ids]


def input_name(case: Case, each: Input) -> str:
    """Such as "Q1, page 2", or for a part of an excerpt "K1 (X1, page 3, region at 40, 900)"."""
    page = case.page_name(each.page_id)
    corner = f"region at {each.region.x}, {each.region.y}" if each.region else ""
    if each.excerpt:
        label = case.about(each.excerpt).label
        return f"{label} ({page}, {corner})" if corner else f"{label} ({page})"
    return f"{page} ({corner})" if corner else page


def overrulings(case: Case, plan: Plan) -> list[str]:
    """A sentence for each kind of thing that the examiner decided for a run, in the analyzer's place."""
    said = []
    if marked := [input_name(case, each) for each in plan.inputs if each.handwritten]:
        said.append(f"The examiner marked regions as handwriting on {'; '.join(marked)}.")
    for ink in dict.fromkeys(each.ink for each in plan.inputs if each.ink):
        names = "; ".join(input_name(case, each) for each in plan.inputs if each.ink == ink)
        said.append(
            f"Only ink of the colour that the examiner picked, {format_colour(ink)}, was used on {names}."
        )
    sides = {
        "questioned": "the questioned sample",
        "known": "the known specimens" if plan.writer else "the second sample",
    }
    said += [f"The examiner stated that one hand wrote all of {sides[side]}." for side in plan.one_hand]
    return said


def difference(then: Sequence[Input], now: Sequence[Input]) -> str:
    """How two lists of inputs differ, as a clause; empty if they do not."""
    if then == now:
        return ""
    if {each.item_id for each in now} != {each.item_id for each in then}:
        return "the items to compare have changed"
    scales = {each.page_id: each.dpi for each in then}
    if any(scales.get(each.page_id, each.dpi) != each.dpi for each in now):
        return "the scale has changed"
    if {each.signature for each in now} != {each.signature for each in then}:
        return "what is marked as a signature has changed"
    if {each.ink for each in now} != {each.ink for each in then}:
        return "the picked ink has changed"
    if not any(each.region for each in (*then, *now)) and scales.keys() != {each.page_id for each in now}:
        return "the pages to compare have changed"
    return "the regions have changed"


def worker_parts(case: Case, inputs: Sequence[Input]) -> Iterator[tuple[jobs.Source, dict[Input, jobs.Part]]]:
    """What a worker must decode for these inputs, which are of one item."""
    page_ids = list(dict.fromkeys(each.page_id for each in inputs))
    for source, numbers in stored_pages.sources(case, page_ids):
        parts = {
            each: jobs.Part(
                input_name(case, each),
                numbers[each.page_id],
                each.region,
                each.excluded,
                each.dpi,
                each.handwritten,
                each.ink,
            )
            for each in inputs
            if each.page_id in numbers
        }
        yield source, parts
