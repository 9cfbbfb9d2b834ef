"""Makes a report in a worker, keeps it in the case, and writes it out."""

from collections.abc import Iterator
from pathlib import Path

from inkcase.cases import history
from inkcase.cases.case import Case
from inkcase.files import write_output
from inkcase.runner.pool import Pool
from inkcase.sdk import Task

TIME_LIMIT = 900


def _compose(task: Task, path: Path) -> Iterator[tuple[str, bytes]]:
    from inkcase.report.case_report import compose  # only the worker needs reportlab

    return compose(task, path)


def issue(case: Case, pool: Pool, output: Path, task: Task) -> str:
    """Returns the report's identifier."""
    identifier, pdf = pool.call(_compose, case.store.path, task=task, limit=TIME_LIMIT)
    write_output(output, pdf)
    if not case.store.read_only:
        history.keep_report(case, identifier, pdf)
    return identifier
