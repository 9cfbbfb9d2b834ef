"""Groups writing by hand: the job, and its use on files."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from inkcase.runner import jobs
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Described, InkcaseError, Settings, Task, Unsuitable
from inkcase.sdk.handwriting import HandArea

T = TypeVar("T")
PROPOSALS = "The groups are proposals for the examiner to check, and not evidence of who wrote what."


@dataclass(frozen=True)
class SampleHands:
    areas: tuple[HandArea, ...]
    refusal: str = ""  # why there are none, as a clause


def _find(
    task: Task, analyzer: Analyzer, samples: Sequence[Described], settings: Settings
) -> Iterator[list[SampleHands]]:
    try:
        areas, left_out = jobs.engine(analyzer).hands(samples, settings)
    except Unsuitable as reason:
        areas, left_out = [], dict.fromkeys(range(len(samples)), str(reason))
    found = []
    for index, sample in enumerate(samples):
        own = tuple(area for area in areas if area.sample == index)
        refusal = left_out.get(index) or sample.refusal or "no hand was found in it"
        found.append(SampleHands(own, "" if own else refusal))
    yield found


def find_hands(
    pool: Pool, analyzer: Analyzer, samples: Sequence[Described], settings: Settings, task: Task
) -> list[SampleHands]:
    """The hands of each sample, in order. Their labels hold across all the samples."""
    task.progress("Grouping by hand")
    return pool.call(_find, analyzer, samples, settings, task=task.quiet(), limit=analyzer.time_limit)


def shared_out(groups: Sequence[Sequence[T]], workers: int) -> list[Sequence[T]]:
    """The groups, with any over one worker's share cut up, so that a long file keeps all busy."""
    share = max(math.ceil(sum(map(len, groups)) / workers), 1)
    return [group[start : start + share] for group in groups for start in range(0, len(group), share)]


def hands_of_files(
    pool: Pool,
    analyzer: Analyzer,
    paths: Sequence[Path],
    settings: Settings,
    task: Task,
    password: str | None = None,
) -> Iterator[tuple[Path, int | None, SampleHands | InkcaseError]]:
    """Each page's file, number and hands, in order. A file that does not open comes once, unnumbered."""
    quiet, paths = task.quiet(), list(dict.fromkeys(paths))

    def list_pages(path: Path) -> list[jobs.Part] | InkcaseError:
        try:
            return pool.call(jobs.pages, jobs.Source.of_file(path, password), task=quiet)
        except InkcaseError as error:
            return error

    def describe(pages: Sequence[tuple[Path, jobs.Part]]) -> list[Described | InkcaseError]:
        arguments = analyzer, jobs.Source.of_file(pages[0][0], password), [part for _, part in pages]
        try:
            return list(pool.stream(jobs.describe_each, *arguments, task=quiet, limit=analyzer.time_limit))
        except InkcaseError as error:
            return [error] * len(pages)

    listed = dict(zip(paths, pool.map(list_pages, paths, task), strict=True))
    by_file = [[(path, part) for part in parts] for path, parts in listed.items() if isinstance(parts, list)]
    described: list[Described | InkcaseError] = []
    for own in pool.map(describe, shared_out(by_file, pool.size), task):
        described += own
        task.progress("Measuring the writing", len(described), sum(map(len, by_file)))
    samples = [each for each in described if isinstance(each, Described)]
    found = iter(find_hands(pool, analyzer, samples, settings, task) if samples else ())
    outcomes = (each if isinstance(each, InkcaseError) else next(found) for each in described)
    for path, parts in listed.items():
        if isinstance(parts, InkcaseError):
            yield path, None, parts
        else:
            yield from ((path, part.page, next(outcomes)) for part in parts)
