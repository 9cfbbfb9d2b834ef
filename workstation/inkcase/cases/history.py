"""The log, and the reports that have been issued."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import func, select

from inkcase.cases.case import Case
from inkcase_db import tables

_DERIVED = {table.name for table in (tables.originals, tables.pages, tables.pictures, tables.features)}


def log(case: Case) -> list[Any]:
    return case.store.rows(select(tables.log).order_by(tables.log.c.id))


def actions(entries: Sequence[Any]) -> list[Any]:
    """The entries that a reader cares for: not those for thumbnails, cached features and the like."""
    return [entry for entry in entries if entry.table_name not in _DERIVED]


def report_count(case: Case) -> int:
    return case.store.rows(select(func.count()).select_from(tables.reports))[0][0]


def keep_report(case: Case, identifier: str, pdf: bytes) -> None:
    with case.writing() as transaction:
        who = {"author": transaction.author, "time": transaction.time}
        transaction.add(tables.reports, f"Issued report {identifier}", identifier=identifier, data=pdf, **who)
