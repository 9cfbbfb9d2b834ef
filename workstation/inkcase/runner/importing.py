"""The job that decodes a file for a case, which takes it whole or not at all."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from inkcase.imaging.decode.limits import Undecodable
from inkcase.runner.jobs import PageFacts, Source, inspect
from inkcase.sdk import Task


def every_page(task: Task, source: Source, pictures: Sequence[str]) -> Iterator[PageFacts]:
    """Stops at the first page that fails; for one that is too large, before any is decoded."""
    source = replace(source, content=source.read())
    source.open().check_sizes()
    for page in inspect(task, source, pictures):
        if page.error:
            raise Undecodable(page.error)
        yield page
