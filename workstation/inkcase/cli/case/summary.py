"""What `inkcase case show` prints."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from inkcase.cases.evidence.page_numbers import page_notes
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.faults import known_fault
from inkcase.cases.runs.kinds import finding_title, title
from inkcase.cases.runs.standing import Standings
from inkcase.cases.signoff import issued, opinions, reviews
from inkcase.cases.storage.case import Case
from inkcase.sdk import Table
from inkcase.sdk.serialization import to_json_value

ITEM_COLUMNS = ("label", "role", "writer", "pages", "scale", "name", "sha256")


def _items(case: Case) -> list[dict[str, Any]]:
    return [
        {"name": item.name, "sha256": item.sha256, "pages": len(item.pages), "scale": case.scales(item)}
        | vars(case.about(item.id))
        | {"notes": page_notes(item)}
        for item in case.items.values()
    ]


def _samples(case: Case) -> list[dict[str, Any]]:
    return [
        vars(sample.about)
        | {
            "item": case.about(sample.item_id).label,
            "pages": [case.pages[each].number for each in sample.page_ids],
            "region": to_json_value(sample.region),
        }
        for sample in Samples.of(case).by_key.values()
        if sample.page_ids
    ]


def _runs(case: Case) -> list[dict[str, Any]]:
    standings, runs = Standings(case), dict[int, dict[str, Any]]()
    for result in case.results.values():
        if (run := result.run).id not in runs:
            standing = standings.of(result)
            facts = {"analyzer": run.plan.analyzer, "subject": title(case, run.plan)}
            runs[run.id] = facts | {"stale": standing.stale, "standing": str(standing), "findings": []}
            runs[run.id] |= to_json_value(run) | {"fault": known_fault(result)}
        said = {"id": result.id, "status": result.status, "statement": result.statement}
        runs[run.id]["findings"].append(said | result.data | {"opinion": opinions.opinion_on(case, result)})
    return list(runs.values())


def as_json(case: Case) -> dict[str, Any]:
    return asdict(case.details) | {
        "locked": case.store.locked,
        "items": _items(case),
        "samples": _samples(case),
        "runs": _runs(case),
        "opinion": opinions.opinion_on(case, None),
        "review": reviews.state(reviews.reviews(case)),
        "reports": to_json_value(issued.reports(case)),
    }


def heading(case: Case) -> str:
    facts = [f"examiner: {case.details.examiner}", reviews.state(reviews.reviews(case))]
    if case.store.locked:
        facts.append("locked")
    line, opinion = f"{case.details.title} ({'; '.join(facts)})", opinions.opinion_on(case, None)
    return f"{line}\nOpinion: {opinion}" if opinion else line


def tables(case: Case) -> Iterator[Table]:
    items = _items(case)
    rows = tuple(
        (*(str(each[key]) for key in ITEM_COLUMNS), "withdrawn" if each["withdrawn"] else "")
        for each in items
    )
    yield Table("Items", (*ITEM_COLUMNS, ""), rows)
    if notes := tuple((each["label"], note) for each in items for note in each["notes"]):
        yield Table("Notes on the files", ("label", "note"), notes)
    samples = Samples.of(case)
    if excerpts := [each for item_id in case.items for each in samples.excerpts_of(item_id)]:
        rows = tuple((e.about.label, e.about.role_words, samples.whereabouts(e)) for e in excerpts)
        yield Table("Samples within items", ("label", "role", "where"), rows)
    standings = Standings(case)
    rows = tuple(
        (str(each.id), finding_title(case, each), each.headline, standings.of(each).caveat, known_fault(each))
        for each in case.results.values()
    )
    yield Table("Findings", ("finding", "subject", "result", "", ""), rows)
