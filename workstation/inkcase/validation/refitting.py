"""Adding a laboratory's writers to the reference population of a comparer that is a `Refitter`."""

from collections.abc import Iterator, Sequence

from inkcase.runner import jobs
from inkcase.runner.batch import describe_files
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, Described, InkcaseError, Task
from inkcase.sdk.handwriting import Refitter
from inkcase.sdk.performance import Trials
from inkcase.validation.population import Collection, choose_pairs


def _is_refitter(task: Task, analyzer: Analyzer) -> Iterator[bool]:
    yield isinstance(jobs.engine(analyzer), Refitter)


def _refit(
    task: Task,
    analyzer: Analyzer,
    samples: Sequence[Described],
    writers: Sequence[int],
    pairs: Sequence[tuple[int, int]],
) -> Iterator[tuple[bytes, Trials]]:
    yield jobs.engine(analyzer).refit(samples, writers, pairs, task)


def can_refit(pool: Pool, analyzer: Analyzer, task: Task) -> bool:
    return pool.call(_is_refitter, analyzer, task=task, limit=analyzer.time_limit)


def refit(pool: Pool, analyzer: Analyzer, collection: Collection, task: Task) -> tuple[bytes, Trials]:
    """The new reference, and the scores to calibrate on. Each page that is not declined is a sample."""
    described, failures = describe_files(pool, analyzer, collection.paths, task)
    if failures:
        raise InkcaseError(f"No calibration was made. {next(iter(failures.values()))}")
    samples, writers, documents, refusals = [], [], [], []
    for path, writer, document in zip(
        collection.paths, collection.writers, collection.documents, strict=True
    ):
        for page in described[path]:
            if page.refusal:
                refusals.append(f"{page.name} was declined: {page.refusal}.")
            else:
                samples.append(page)
                writers.append(writer)
                documents.append(document)
    pairs = choose_pairs(writers, documents, refusals[0] if refusals else "")
    task.progress("Refitting")
    return pool.call(_refit, analyzer, samples, writers, pairs, task=task, limit=analyzer.time_limit)
