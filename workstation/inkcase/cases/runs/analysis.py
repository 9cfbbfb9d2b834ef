"""Runs an analyzer of either role by its name."""

from collections.abc import Iterator

from inkcase.cases.runs import comparisons, readings
from inkcase.cases.storage.case import Case, Result
from inkcase.runner.discovery import AUTO, installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Task


def run(case: Case, pool: Pool, name: str, task: Task) -> Iterator[Result]:
    """Run any analyzer on the whole case, storing each result as it comes."""
    case.store.check_writable()
    case.refresh()
    if name == AUTO or installed().get(name).role == "read":
        return readings.read(case, pool, name, task)
    return comparisons.compare(case, pool, name, task)
