"""Rehashes a case's rows and log, and names what has changed."""

import threading
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Table, select, text

from inkcase.cases.storage import chain
from inkcase.cases.storage.store import Store
from inkcase.sdk import InkcaseError, Task
from inkcase_db import tables

ALL_TABLES = tuple(table for table in tables.metadata.sorted_tables if table is not tables.log)
ENTERED = (tables.items, tables.pages, tables.records)  # all that a run takes in, besides the originals
RESULTS = (*ENTERED, tables.runs, tables.findings)
# Rows are read a few at a time, so that no lock is held long. The tables that are not named have small rows.
ROWS_A_READ = {
    tables.originals: 1,
    tables.reports: 1,
    tables.pictures: 50,
    tables.features: 50,
    tables.findings: 50,
}
SMALL_ROWS_A_READ = 2_000
MOST_GAPS_NAMED = 100


def _name(table: str, row_id: int, entry: Any) -> str:
    return f"Row {row_id} of {table}" + (f" (log entry {entry['id']}: {entry['action']})" if entry else "")


def _as_dicts(table: Table, rows: Collection[Any]) -> list[dict[str, Any]]:
    """Several times as quick as SQLAlchemy's own mappings."""
    names = table.columns.keys()
    return [dict(zip(names, row, strict=True)) for row in rows]


def _deleted(numbers: range) -> list[str]:
    return [f"Log entry {missing} has been deleted." for missing in numbers[:MOST_GAPS_NAMED]]


class Verifier:
    """Checks each log entry and row once, so that asking again costs only what has been added since."""

    def __init__(self, store: Store) -> None:
        self._store, self._lock = store, threading.Lock()
        self._last_entry, self._last_hash = 0, chain.START
        self._last_row: dict[str, int] = defaultdict(int)
        self._unmatched: dict[str, dict[int, Any]] = defaultdict(dict)  # log entries by table, then row
        self._problems: dict[str, list[str]] = defaultdict(list)  # by table

    def problems(self, checked: Collection[Table], task: Task) -> list[str]:
        """One sentence for each problem in the log or in these tables."""
        with self._lock:
            with self._store.reading() as connection:  # one view of what there is
                new = select(tables.log).where(tables.log.c.id > self._last_entry).order_by(tables.log.c.id)
                entries = connection.execute(new).all()
                highest = connection.scalar(text("SELECT seq FROM sqlite_sequence WHERE name = 'log'")) or 0
                ids = {table: connection.scalars(self._new_ids(table)).all() for table in checked}
            self._check_log(entries)
            done, total = 0, sum(map(len, ids.values()))
            for table, own in ids.items():
                step = ROWS_A_READ.get(table, SMALL_ROWS_A_READ)
                for start in range(0, len(own), step):
                    task.progress("Verifying", done + start, total)
                    self._check_rows(table, own[start : start + step])
                done += len(own)
            found = self._problems[tables.log.name] + _deleted(range(self._last_entry + 1, highest + 1))
            for table in checked:
                found += self._problems[table.name]
                for row_id, entry in self._unmatched[table.name].items():
                    found.append(f"{_name(table.name, row_id, entry)} has been deleted.")
            return found

    def require(self, checked: Collection[Table], task: Task, otherwise: str) -> None:
        """`otherwise` says what was not done, such as "Nothing was exported"."""
        if problems := self.problems(checked, task):
            raise InkcaseError(f"{otherwise}, because the case does not verify. {problems[0]}")

    def _new_ids(self, table: Table) -> Any:
        query = select(table.c.id).order_by(table.c.id)
        last = self._last_row[table.name]
        return query.where(table.c.id > last) if last else query

    def _check_log(self, entries: Collection[Any]) -> None:
        problems = self._problems[tables.log.name]
        for entry in _as_dicts(tables.log, entries):
            number = entry["id"]
            if number != self._last_entry + 1:
                problems += _deleted(range(self._last_entry + 1, number))
            elif chain.link(self._last_hash, entry) != entry["hash"]:
                problems.append(f"Log entry {number} ({entry['action']}) has been changed.")
            self._last_entry, self._last_hash = number, entry["hash"]
            self._unmatched[entry["table_name"]][entry["row_id"]] = entry

    def _check_rows(self, table: Table, ids: Sequence[int]) -> None:
        problems = self._problems[table.name]
        for row in _as_dicts(
            table, self._store.rows(select(table).where(table.c.id.between(ids[0], ids[-1])))
        ):
            entry = self._unmatched[table.name].pop(row["id"], None)
            if entry is None:
                problems.append(f"{_name(table.name, row['id'], None)} has no log entry.")
            elif entry["digest"] != chain.digest(row):
                problems.append(f"{_name(table.name, row['id'], entry)} has been changed.")
        self._last_row[table.name] = ids[-1]


def verify(store: Store, task: Task) -> list[str]:
    """One sentence for each problem in the whole case; none if it is as its log says."""
    return Verifier(store).problems(ALL_TABLES, task)


def require_verified(store: Store, task: Task, otherwise: str) -> None:
    Verifier(store).require(ALL_TABLES, task, otherwise)


def vouched_rows(store: Store, table: Table, *conditions: ColumnElement[bool]) -> list[Any]:
    """The rows that meet the conditions, less any that are not as their log entries say."""
    log = tables.log.c
    with store.reading() as connection:
        if not (rows := connection.execute(select(table).where(*conditions)).all()):
            return []
        own = log.table_name == table.name, log.row_id.in_([row.id for row in rows])
        digests = dict(connection.execute(select(log.row_id, log.digest).where(*own).limit(len(rows))).all())
    return [row for row in rows if digests.get(row.id) == chain.digest(row._mapping)]
