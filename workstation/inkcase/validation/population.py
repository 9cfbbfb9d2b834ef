"""A laboratory's own writers: comparing pairs of their samples, and measuring the result."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

import numpy as np

from inkcase.files.inputs import read_csv, relative
from inkcase.files.names import normalized
from inkcase.runner.batch import compare_files
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, InkcaseError, Settings, Task, calibration
from inkcase.sdk.performance import Performance, Trials, measure

MOST_DIFFERENT_PAIRS = 60_000  # past this a seeded sample of them is used
MOST_PAIRS_A_WRITER = 400
COLUMNS = ("file", "writer", "document")
AMOUNT_EDGES = (4, 8, 16, 32, 64)


@dataclass(frozen=True)
class Collection:
    """A laboratory's files, each with its writer's number and its document."""

    folder: Path
    paths: list[Path]
    writers: list[int]
    documents: list[str]


@dataclass(frozen=True)
class Study:
    """Pairs from different documents of a population, compared."""

    collection: Collection
    scores: Trials
    llrs: Trials
    with_refusals: Trials  # the LLRs, with 0 for each pair that was declined
    left_out: dict[str, int]  # how many pairs each refusal or error cost
    errors: list[str]


def _index(folder: Path) -> Path:
    if folder.is_file():
        return folder
    lists = sorted(path for path in folder.glob("*") if path.suffix.lower() == ".csv")
    lists = [path for path in lists if path.stem.lower() == "index"] or lists
    if len(lists) != 1:
        raise InkcaseError(f"{folder} must hold one CSV file with the columns file, writer and document.")
    return lists[0]


def choose_pairs(writers: list[int], documents: list[str], refusal: str = "") -> list[tuple[int, int]]:
    """Of samples from different documents. `refusal` helps to explain too few writers."""
    rng = np.random.default_rng(0)
    own = defaultdict(list)
    for index, writer in enumerate(writers):
        own[writer].append(index)
    pairs = []
    for files in own.values():
        same = [(a, b) for a, b in combinations(files, 2) if documents[a] != documents[b]]
        pairs += [same[i] for i in sorted(rng.permutation(len(same))[:MOST_PAIRS_A_WRITER])]
    if (repeated := len({writers[a] for a, _ in pairs})) < calibration.FEWEST_WRITERS:
        raise calibration.too_few_writers(repeated, refusal)
    if len(writers) ** 2 / 2 <= MOST_DIFFERENT_PAIRS:
        candidates = list(combinations(range(len(writers)), 2))
    else:
        candidates = np.unique(
            np.sort(rng.integers(len(writers), size=(MOST_DIFFERENT_PAIRS, 2))), axis=0
        ).tolist()
    return pairs + [(a, b) for a, b in candidates if writers[a] != writers[b]]


def files_of(folder: Path) -> list[Path]:
    """The list of a collection, and the scans that it names."""
    index = _index(folder)
    return [index, *(relative(index.parent, file) for file, _, _ in read_csv(index, COLUMNS))]


def read_collection(folder: Path) -> Collection:
    index = _index(folder)
    rows = read_csv(index, COLUMNS)
    paths = [relative(index.parent, file) for file, _, _ in rows]
    seen = set()
    for path in paths:
        if path in seen or not path.is_file():
            raise InkcaseError(
                f"{index.name} lists {path.name}" + (" twice." if path in seen else ", which is missing.")
            )
        seen.add(path)
    numbers: dict[str, int] = {}
    writers = [numbers.setdefault(normalized(writer).casefold(), len(numbers)) for _, writer, _ in rows]
    documents = [normalized(document).casefold() for _, _, document in rows]
    return Collection(index.parent, paths, writers, documents)


def study(pool: Pool, analyzer: Analyzer, collection: Collection, settings: Settings, task: Task) -> Study:
    paths, writers = collection.paths, collection.writers
    pairs = choose_pairs(writers, collection.documents)
    findings = compare_files(pool, analyzer, [([paths[a]], [paths[b]]) for a, b in pairs], settings, task)
    left_out: dict[str, int] = defaultdict(int)
    kept, declined, errors = [], [], set()
    for (a, b), finding in zip(pairs, findings, strict=True):
        if finding.status == "ok":
            if not (ratio := finding.ratio) or ratio.score is None or ratio.amount is None:
                raise InkcaseError(f"{analyzer.title} gives no score and amount, so it cannot be measured.")
            kept.append([writers[a], writers[b], ratio.amount, ratio.score, ratio.log10])
            continue
        left_out[finding.statement] += 1
        if finding.status == "error":
            errors.add(finding.statement)
        else:
            declined.append([writers[a], writers[b], 0, 0, 0])
    table = np.array(kept + declined, float).reshape(-1, 5)
    scores, llrs = (Trials(table[:, column], table[:, 2], table[:, :2].astype(np.intp)) for column in (3, 4))
    answered = np.arange(len(table)) < len(kept)
    if (repeated := calibration.repeated_writers(scores[answered])) < calibration.FEWEST_WRITERS:
        raise calibration.too_few_writers(repeated, min(errors or left_out))
    return Study(collection, scores[answered], llrs[answered], llrs, dict(left_out), sorted(errors))


def performance(llrs: Trials) -> tuple[Performance, ...]:
    """Overall, then by amount of writing where there are writers enough."""
    bands = calibration.by_amount(llrs, AMOUNT_EDGES)
    rows = [
        measure(f"Amount {b.amounts.min():.0f} to {b.amounts.max():.0f}", b) for b in bands if len(bands) > 1
    ]
    return measure("All pairs", llrs), *rows
