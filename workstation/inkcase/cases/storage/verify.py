"""Rehashes a whole case and names what has changed."""

from collections.abc import Iterator
from typing import Any

from sqlalchemy import select, text

from inkcase.cases.storage import chain
from inkcase.cases.storage.store import Store
from inkcase.sdk import InkcaseError, Task
from inkcase_db import tables

_LOGGED = [table for table in tables.metadata.sorted_tables if table is not tables.log]
_LARGE = (tables.originals, tables.reports)


def _name(table: str, row_id: int, entry: Any) -> str:
    return f"Row {row_id} of {table}" + (f" (log entry {entry.id}: {entry.action})" if entry else "")


def _log_problems(entries: list[Any], highest: int) -> Iterator[str]:
    previous, expected = chain.START, 1
    for entry in entries:
        content = {key: value for key, value in entry._mapping.items() if key != "id"}
        if entry.id != expected:
            yield from (
                f"Log entry {missing} has been deleted." for missing in range(expected, entry.id)[:100]
            )
        elif chain.link(previous, content) != entry.hash:
            yield f"Log entry {entry.id} ({entry.action}) has been changed."
        previous, expected = entry.hash, entry.id + 1
    yield from (f"Log entry {missing} has been deleted." for missing in range(expected, highest + 1)[:100])


def verify(store: Store, task: Task) -> list[str]:
    """One sentence for each problem; none if the case is as its log says."""
    with store.reading() as connection:  # one view of what there is; the rows are then read a few at a time
        entries = connection.execute(select(tables.log).order_by(tables.log.c.id)).all()
        highest = connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'log'")) or 0
        ids = {table: connection.scalars(select(table.c.id).order_by(table.c.id)).all() for table in _LOGGED}
    problems = list(_log_problems(entries, highest))
    unseen = {(entry.table_name, entry.row_id): entry for entry in entries}
    for table, own in ids.items():
        step = 1 if table in _LARGE else 50
        for start in range(0, len(own), step):
            task.progress("Verifying", len(entries) - len(unseen), len(entries))
            for row in store.rows(select(table).where(table.c.id.in_(own[start : start + step]))):
                entry = unseen.pop((table.name, row.id), None)
                if entry is None:
                    problems.append(f"{_name(table.name, row.id, None)} has no log entry.")
                elif entry.digest != chain.digest(row._mapping):
                    problems.append(f"{_name(table.name, row.id, entry)} has been changed.")
    return problems + [f"{_name(*key, entry)} has been deleted." for key, entry in unseen.items()]


def require_verified(store: Store, task: Task, otherwise: str) -> None:
    if problems := verify(store, task):
        raise InkcaseError(f"{otherwise}, because the case does not verify. {problems[0]}")
