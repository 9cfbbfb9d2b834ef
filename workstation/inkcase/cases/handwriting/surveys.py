"""Surveys of a case's pages. They are shown and never kept: a run keeps what the examiner overruled."""

from collections.abc import Sequence

from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.running import worker_parts
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Input
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.runner.surveying import Surveyed, survey_parts
from inkcase.sdk import InkcaseError, Task


def inputs_on(case: Case, page_id: int) -> tuple[Input, ...]:
    """All that a comparer of handwriting would be given of a page."""
    return tuple(each for each in Samples.of(case).handwriting if each.page_id == page_id)


def survey(case: Case, pool: Pool, inputs: Sequence[Input], task: Task) -> list[Surveyed]:
    """Of the inputs of one page."""
    analyzer, found = installed().get(installed().surveyor()), []
    for source, parts in worker_parts(case, inputs) if inputs else ():
        arguments = analyzer, source, list(parts.values())
        for each in pool.stream(survey_parts, *arguments, task=task, limit=analyzer.time_limit):
            if isinstance(each, InkcaseError):
                raise each
            found.append(each)
    return found
