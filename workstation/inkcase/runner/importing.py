"""The jobs that decode a file for a case, which takes it whole or not at all."""

from collections.abc import Iterator
from dataclasses import replace

from inkcase.imaging.decode.limits import Undecodable
from inkcase.runner.jobs import PageFacts, PictureKind, Source, as_png, inspect
from inkcase.sdk import Task


def every_page(task: Task, source: Source) -> Iterator[PageFacts]:
    """With the pictures that a case keeps. Stops at the first page that fails; for one that is too large,
    before any is decoded."""
    source = replace(source, content=source.read())
    document = source.open().document
    document.check_sizes()
    pictures: tuple[PictureKind, ...] = ("thumbnail", "page", "scan") if document.locked else ("thumbnail",)
    for page in inspect(task, source, pictures):
        if page.error:
            raise Undecodable(page.error)
        yield page


def bare_scan(task: Task, source: Source, number: int) -> Iterator[bytes | None]:
    """A PNG of a page's scan without what covers it; None if nothing does."""
    scan = source.open().document.bare_scan(number)
    yield as_png(scan) if scan else None
