"""Makes a report in a worker, keeps it in the case, and writes it out."""

from collections.abc import Iterator
from pathlib import Path

from inkcase.cases.signoff import issued
from inkcase.cases.signoff.issued import Amendment
from inkcase.cases.signoff.report_parts import Design, save_design, saved_design
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.keys import Key
from inkcase.cases.storage.store import Store
from inkcase.files.outputs import Destination
from inkcase.report.request import ComposedReport, ReportRequest
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Task

TIME_LIMIT = 300  # seconds without progress


def _compose(task: Task, path: Path, key: Key | None, request: ReportRequest) -> Iterator[ComposedReport]:
    from inkcase.report.case_report import compose  # only the worker needs reportlab

    yield compose(Case(Store(path, key)), request, task)


def _in_worker(case: Case, pool: Pool, task: Task, request: ReportRequest) -> ComposedReport:
    return pool.call(_compose, case.store.path, case.store.key, request, task=task, limit=TIME_LIMIT)


def draft(case: Case, pool: Pool, task: Task, design: Design, amends: Amendment | None = None) -> bytes:
    """A preview, marked as such on every page. The case is not changed."""
    return _in_worker(case, pool, task, ReportRequest(design, amends, draft=True)).pdf


def issue(
    case: Case,
    pool: Pool,
    destination: Destination,
    task: Task,
    design: Design | None = None,
    amends: Amendment | None = None,
) -> str:
    """Returns the report's identifier. It counts as issued only if its file can be written, and the file
    appears only once the case has kept its copy."""
    case.store.check_writable()
    destination.check()
    case.refresh()
    if amends:
        amends = issued.amendment(case, amends.replaces, amends.reason)
    save_design(case, design := design or saved_design(case))
    report, kept = _in_worker(case, pool, task, ReportRequest(design, amends)), False

    def keep() -> None:
        nonlocal kept
        issued.keep(case, report.identifier, report.pdf, report.number, amends)
        kept = True

    try:
        destination.write_after(report.pdf, keep)
    except InkcaseError as error:
        if kept:
            raise InkcaseError(
                f"{error} Report {report.identifier} was issued all the same: take it from the case."
            ) from error
        raise
    return report.identifier
