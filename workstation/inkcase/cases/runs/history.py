"""The log and the runs, as a reader wants them listed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby
from typing import Any

from sqlalchemy import select

from inkcase.cases.runs.faults import known_fault, with_fault
from inkcase.cases.runs.kinds import finding_title, title
from inkcase.cases.runs.standing import Standings
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Rerun
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.times import format_time
from inkcase.sdk import Table
from inkcase_db import tables

MOST_LISTED = 3
_DERIVED = {table.name for table in (tables.originals, tables.pages, tables.pictures, tables.features)}


def log(case: Case) -> list[Any]:
    """Up to the entry that this view of the case has reached."""
    number = tables.log.c.id
    return case.store.rows(select(tables.log).where(number <= case.last_entry).order_by(number))


def log_table(entries: Sequence[Any]) -> Table:
    rows = []
    for table, same in groupby(entries, lambda entry: entry.table_name):
        own = [] if table in _DERIVED else list(same)
        if table == tables.findings.name and len(own) > MOST_LISTED:
            span, first = f"{own[0].id}–{own[-1].id}", own[0]
            rows.append((span, format_time(first.time), first.author, f"The {len(own)} findings of that run"))
        else:
            rows += [(str(entry.id), format_time(entry.time), entry.author, entry.action) for entry in own]
    title = "Entries, without those for stored bytes, thumbnails and cached features"
    return Table(title, ("Entry", "Time", "By", "Action"), tuple(rows))


def facts(case: Case, unkept: Mapping[str, Rerun] | None = None) -> Iterator[dict[str, Any]]:
    """Of every finding of every run. `unkept` are reruns that a read-only case could not keep."""
    standings, reruns = Standings(case), {**case.records(Rerun), **(unkept or {})}
    for result in case.results.values():
        run, again = result.run, reruns.get(str(result.run.id))
        yield {
            "finding": result.id,
            "run": run.id,
            "time": run.time,
            "author": run.author,
            "subject": finding_title(case, result),
            "headline": result.headline,
            "standing": str(standings.of(result)),
            "rerun": again.verdict if again else "",
            "fault": known_fault(result),
        }


def runs_table(case: Case, unkept: Mapping[str, Rerun] | None = None) -> Table:
    rows = tuple(
        tuple(map(str, (each | {"time": format_time(each["time"])}).values())) for each in facts(case, unkept)
    )
    header = "Finding", "Run", "Time", "By", "Subject", "Result", "Standing", "Rerun", "Warning"
    return Table("Runs", header, rows)


def superseded_table(case: Case, results: Iterable[Result]) -> Table:
    """A row for each run of these results, which are not current."""
    standings, rows = Standings(case), []
    for run, own in groupby(results, lambda result: result.run):
        first, *more = own
        said = (
            f"{len(more) + 1} findings"
            if len(more) >= MOST_LISTED
            else "; ".join(r.headline for r in (first, *more))
        )
        said = with_fault(said, first)
        rows.append(
            (str(run.id), format_time(run.time), title(case, run.plan), said, standings.of(first).caveat)
        )
    return Table("Other runs", ("Run", "Time", "Subject", "Result", "Why it is not reported"), tuple(rows))
