"""Compares many pairs of files, computing each file's features once."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from inkcase.runner import jobs
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Described, Finding, InkcaseError, Settings, Task

Pair = tuple[Sequence[Path], Sequence[Path]]  # the questioned files and the known files
MOST_PAIRS_A_JOB = 20_000


def describe_files(
    pool: Pool, analyzer: Analyzer, paths: Sequence[Path], task: Task, password: str | None = None
) -> tuple[dict[Path, list[Described]], dict[Path, str]]:
    """The pages of each file that can be read, and why each other file cannot."""
    quiet = task.quiet()

    def describe(path: Path) -> list[Described] | InkcaseError:
        source = jobs.Source.of_file(path, password)
        try:
            return list(pool.stream(jobs.describe, analyzer, source, task=quiet, limit=analyzer.time_limit))
        except InkcaseError as error:
            return error

    described: dict[Path, list[Described]] = {}
    failures: dict[Path, str] = {}
    for done, (path, result) in enumerate(zip(paths, pool.map(describe, paths, task), strict=True), 1):
        task.progress("Measuring the writing", done, len(paths))
        if isinstance(result, InkcaseError):
            failures[path] = str(result)
        else:
            described[path] = result
    return described, failures


def compare_files(
    pool: Pool,
    analyzer: Analyzer,
    pairs: Sequence[Pair],
    settings: Settings,
    task: Task,
    password: str | None = None,
    explain: bool = False,
) -> Iterator[Finding]:
    """A finding for each pair, in order. A file that cannot be read fails only the pairs that it is in."""
    quiet = task.quiet()
    paths = list(dict.fromkeys(path for pair in pairs for side in pair for path in side))
    described, failures = describe_files(pool, analyzer, paths, task, password)

    def first_failure(pair: Pair) -> str:
        if not failures:
            return ""
        return next((failures[path] for side in pair for path in side if path in failures), "")

    def compare(chunk: Sequence[Pair]) -> list[Finding]:
        causes = [first_failure(pair) for pair in chunk]
        index: dict[Path, int] = {}
        numbered = [
            [[index.setdefault(path, len(index)) for path in side] for side in pair]
            for pair, cause in zip(chunk, causes, strict=True)
            if not cause
        ]
        arguments = analyzer, [described[path] for path in index], numbered, settings, explain
        batches = pool.stream(jobs.compare, *arguments, task=quiet, limit=analyzer.time_limit)
        found = iter([finding for batch in batches for finding in batch] if numbered else [])
        return [Finding.failed(cause) if cause else next(found) for cause in causes]

    size = min(len(pairs) // pool.size + 1, MOST_PAIRS_A_JOB)
    starts = range(0, len(pairs), size)
    for start, findings in zip(
        starts, pool.map(compare, (pairs[s : s + size] for s in starts), task), strict=True
    ):
        task.progress("Comparing", start + len(findings), len(pairs))
        yield from findings
