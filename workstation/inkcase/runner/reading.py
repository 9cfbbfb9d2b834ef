"""The jobs that run readers."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import merge

from inkcase.imaging.decode.document import encode
from inkcase.runner.jobs import Part, Source, engine, samples
from inkcase.sdk import (
    Analyzer,
    Finding,
    InkcaseError,
    PageConcluder,
    Reading,
    Sample,
    Settings,
    Task,
    Unsuitable,
)


@dataclass(frozen=True)
class PageRead:
    """What the readers made of one sample. If they found nothing, `nothing` says why."""

    part: Part
    found: dict[str, list[Finding]]  # by reader
    nothing: Finding | None = None
    overlay: bytes = b""

    @property
    def findings(self) -> list[Finding]:
        """In each reader's own order; between readers, the larger comes first."""
        return list(merge(*self.found.values(), key=lambda f: -f.reading.area if f.reading else 0))


def time_limit(readers: dict[str, Analyzer]) -> float:
    """Of a job that runs these readers: the longest of theirs."""
    return max(reader.time_limit for reader in readers.values())


def _concluded(analyzer: Analyzer, readings: Sequence[Reading]) -> list[Finding]:
    reader = engine(analyzer)
    if isinstance(reader, PageConcluder):
        return reader.conclude_page(readings)
    return [reader.conclude(each) for each in readings]


def _declined(error: InkcaseError) -> Finding:
    return (Finding.unsuitable if isinstance(error, Unsuitable) else Finding.failed)(str(error))


def _readings(
    task: Task, readers: dict[str, Analyzer], sample: Sample, settings: Settings
) -> dict[str, list[Reading]]:
    found, reasons = dict[str, list[Reading]](), []
    for name, analyzer in sorted(readers.items(), key=lambda entry: not entry[1].grid):
        if not analyzer.grid and any(readers[other].grid for other in found):
            break  # a puzzle's digits and lines would pass for other things
        try:
            found[name] = engine(analyzer).read(sample, settings, task)
        except Unsuitable as reason:
            reasons.append(str(reason))
    if not any(found.values()):
        kinds = ", ".join(analyzer.title for analyzer in readers.values())
        raise Unsuitable(
            reasons[0]
            if len(readers) == len(reasons) == 1
            else f"none of these was found on the page: {kinds}"
        )
    return found


def read_pages(
    task: Task,
    readers: dict[str, Analyzer],
    source: Source,
    parts: Sequence[Part] | None,
    settings: Settings,
    overlay: bool = False,
) -> Iterator[PageRead]:
    for part, sample in samples(source, parts):
        try:
            if isinstance(sample, InkcaseError):
                raise sample
            readings = _readings(task, readers, sample, settings)
        except InkcaseError as error:
            yield PageRead(part, {}, _declined(error))
            continue
        found = {name: _concluded(readers[name], own) for name, own in readings.items()}
        picture = b""
        if overlay:
            from inkcase.imaging.display.overlay import layer, over

            marks = [mark for findings in found.values() for finding in findings for mark in finding.marks]
            picture = encode(
                over(sample.page.pixels, layer(marks, sample.page.width, sample.page.height)),
                compress_level=1,
            )
        yield PageRead(part, found, overlay=picture)


def read_only(
    task: Task, readers: dict[str, Analyzer], sample: Sample
) -> Iterator[tuple[str, Reading] | None]:
    """The largest thing that any reader finds, without its conclusion."""
    try:
        found = _readings(task, readers, sample, {})
    except Unsuitable:
        found = {}
    yield max(
        ((name, each) for name, own in found.items() for each in own),
        key=lambda pair: pair[1].area,
        default=None,
    )


def conclude(task: Task, analyzer: Analyzer, readings: Sequence[Reading]) -> Iterator[list[Finding]]:
    """For all that one reader found on one page."""
    yield _concluded(analyzer, readings)


def solve_typed(task: Task, analyzer: Analyzer, lines: Sequence[str]) -> Iterator[Finding]:
    """Only the statement, remarks and data of each finding are sent back."""
    for line in lines:
        try:
            found = engine(analyzer).conclude(engine(analyzer).parse(line))
            yield Finding(
                found.headline, found.statement, found.status, found.data, found.remarks, tables=found.tables
            )
        except InkcaseError as error:
            yield _declined(error)
