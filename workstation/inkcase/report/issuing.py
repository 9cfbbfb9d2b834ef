"""Makes a report in a worker, keeps it in the case, and writes it out."""

from collections.abc import Iterator
from pathlib import Path

from inkcase.cases.signoff import issued
from inkcase.cases.signoff.issued import Amendment
from inkcase.cases.signoff.report_parts import Design, save_design, saved_design
from inkcase.cases.storage.case import Case
from inkcase.files import check_output, written_aside
from inkcase.report.request import ComposedReport, ReportRequest
from inkcase.runner.pool import Pool
from inkcase.sdk import Task

TIME_LIMIT = 300  # seconds without progress


def _compose(task: Task, path: Path, request: ReportRequest) -> Iterator[ComposedReport]:
    from inkcase.report.case_report import compose  # only the worker needs reportlab

    return compose(task, path, request)


def draft(case: Case, pool: Pool, task: Task, design: Design, amends: Amendment | None = None) -> bytes:
    """A preview, marked as such on every page. The case is not changed."""
    return pool.call(
        _compose, case.store.path, ReportRequest(design, amends, True), task=task, limit=TIME_LIMIT
    ).pdf


def issue(
    case: Case,
    pool: Pool,
    output: Path,
    task: Task,
    design: Design | None = None,
    amends: Amendment | None = None,
) -> str:
    """Returns the report's identifier. The file appears only once the case has kept its copy."""
    case.store.check_writable()
    check_output(output)
    case.refresh()
    amends = amends and issued.amendment(case, amends.replaces, amends.reason)
    save_design(case, design := design or saved_design(case))
    made = pool.call(_compose, case.store.path, ReportRequest(design, amends), task=task, limit=TIME_LIMIT)
    with written_aside(output) as aside:
        aside.write_bytes(made.pdf)
        issued.keep(case, made.identifier, made.pdf, made.number, amends)
    return made.identifier
