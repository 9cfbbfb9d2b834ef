"""What every run does: hand its samples to a worker, and store what comes back."""

from collections.abc import Iterator, Sequence

from inkcase.cases.evidence import intake
from inkcase.cases.runs.planning import title
from inkcase.cases.storage.case import Case, Result, dumps
from inkcase.cases.storage.plans import Input, Plan
from inkcase.runner import jobs
from inkcase.sdk import Finding
from inkcase.sdk.serialization import to_json_value
from inkcase_db import tables


def store_run(case: Case, plan: Plan, models: dict[str, str], findings: Sequence[Finding]) -> list[Result]:
    name = title(case, plan)
    with case.changing() as transaction:
        who = {"author": transaction.author, "time": transaction.time}
        action = f"Ran {plan.analyzer} {plan.version}: {name}"
        action = f"Corrected {plan.corrections[-1]}: {name}" if plan.corrections else action
        run_id = transaction.add(tables.runs, action, plan=dumps(plan), models=dumps(models), **who)
        ids = []
        for finding in findings:
            body = to_json_value(finding)
            brief = {key: body.pop(key) for key in ("status", "headline", "statement")}
            brief |= {"data": dumps(body.pop("data")), "run_id": run_id}
            action = f"Finding for {name}: {finding.headline}"
            ids.append(transaction.add(tables.findings, action, body=dumps(body), **brief))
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
