"""The reports that have been issued, which the case keeps."""

from dataclasses import dataclass

from sqlalchemy import select

from inkcase.cases.storage.case import Case
from inkcase.cases.storage.times import format_time
from inkcase.cases.storage.verify import vouched_rows
from inkcase.sdk import InkcaseError, Table
from inkcase_db import tables


@dataclass(frozen=True)
class Issued:
    id: int
    identifier: str
    replaces: str | None
    author: str
    time: str
    replaced_by: str | None


@dataclass(frozen=True)
class Amendment:
    replaces: str  # a report's identifier
    reason: str


def reports(case: Case) -> list[Issued]:
    columns = tables.reports.c
    listed = columns.id, columns.identifier, columns.replaces, columns.author, columns.time
    rows = case.store.rows(select(*listed).order_by(columns.id))
    successors = {row.replaces: row.identifier for row in rows}
    return [Issued(**row._mapping, replaced_by=successors.get(row.identifier)) for row in rows]


def reports_table(found: list[Issued]) -> Table:
    rows = tuple(
        (each.identifier, format_time(each.time), each.author, each.replaces or "", each.replaced_by or "")
        for each in found
    )
    return Table("Issued reports", ("Report", "Issued", "By", "Replaces", "Replaced by"), rows)


def called(case: Case, name: str) -> Issued:
    """A report by its identifier, or by its number: R2 or 2."""
    found = reports(case)
    for number, report in enumerate(found, 1):
        if name.strip().casefold() in (report.identifier.casefold(), f"r{number}", str(number)):
            return report
    choices = (
        f"Choose from: {', '.join(each.identifier for each in found)}." if found else "None has been issued."
    )
    raise InkcaseError(f"There is no report “{name}”. {choices}")


def amendment(case: Case, name: str, reason: str) -> Amendment:
    if (report := called(case, name)).replaced_by:
        raise InkcaseError(
            f"Report {report.identifier} has been replaced by {report.replaced_by}. Amend that one."
        )
    if not reason.strip():
        raise InkcaseError("An amended report needs the reason for the amendment.")
    return Amendment(report.identifier, reason.strip())


def keep(case: Case, identifier: str, pdf: bytes, number: int, amends: Amendment | None) -> None:
    with case.changing() as transaction:
        if len(reports(case)) != number - 1:
            raise InkcaseError("Another window issued a report while this one was being made. Try again.")
        if amends:
            amendment(case, amends.replaces, amends.reason)
        action = f"Issued report {identifier}" + (
            f", replacing {amends.replaces}: {amends.reason}" if amends else ""
        )
        about = {
            "author": transaction.author,
            "time": transaction.time,
            "replaces": amends.replaces if amends else None,
        }
        transaction.add(tables.reports, action, identifier=identifier, data=pdf, **about)


def pdf_of(case: Case, report: Issued) -> bytes:
    if not (rows := vouched_rows(case.store, tables.reports, tables.reports.c.id == report.id)):
        raise InkcaseError(f"The stored copy of report {report.identifier} has changed since it was issued.")
    return bytes(rows[0].data)
