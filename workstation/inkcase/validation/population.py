"""A laboratory's own writers: validating a comparer on them, and calibrating it to them."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np

from inkcase import home
from inkcase.cases.storage.case import Case, dumps
from inkcase.cases.storage.records import ChosenCalibration
from inkcase.files import normalized, read_csv, read_text, relative, write_output
from inkcase.runner import jobs
from inkcase.runner.batch import compare_files
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, InkcaseError, Settings, Task, calibration
from inkcase.sdk.performance import Performance, Trials, measure
from inkcase.sdk.serialization import from_json_value

MOST_DIFFERENT_PAIRS = 60_000  # past this a seeded sample of them is used
MOST_PAIRS_A_WRITER = 400
AMOUNT_EDGES = (4, 8, 16, 32, 64)
FOLDS = 5
SHIPPED = "shipped"


@dataclass(frozen=True)
class Study:
    """Pairs from different documents of a population, compared."""

    folder: Path
    files: int
    scores: Trials
    llrs: Trials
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


def _pairs(writers: list[int], documents: list[str]) -> list[tuple[int, int]]:
    rng = np.random.default_rng(0)
    own = defaultdict(list)
    for index, writer in enumerate(writers):
        own[writer].append(index)
    pairs = []
    for files in own.values():
        same = [(a, b) for a, b in combinations(files, 2) if documents[a] != documents[b]]
        pairs += [same[i] for i in sorted(rng.permutation(len(same))[:MOST_PAIRS_A_WRITER])]
    if (repeated := len({writers[a] for a, _ in pairs})) < calibration.FEWEST_WRITERS:
        raise calibration.too_few_writers(repeated)
    if len(writers) ** 2 / 2 <= MOST_DIFFERENT_PAIRS:
        candidates = list(combinations(range(len(writers)), 2))
    else:
        candidates = np.unique(
            np.sort(rng.integers(len(writers), size=(MOST_DIFFERENT_PAIRS, 2))), axis=0
        ).tolist()
    return pairs + [(a, b) for a, b in candidates if writers[a] != writers[b]]


def study(pool: Pool, analyzer: Analyzer, folder: Path, settings: Settings, task: Task) -> Study:
    index = _index(folder)
    rows = read_csv(index, ("file", "writer", "document"))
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
    pairs = _pairs(writers, [normalized(document).casefold() for _, _, document in rows])
    findings = compare_files(pool, analyzer, [([paths[a]], [paths[b]]) for a, b in pairs], settings, task)
    left_out: dict[str, int] = defaultdict(int)
    kept, errors = [], set()
    for (a, b), finding in zip(pairs, findings, strict=True):
        if finding.status == "ok":
            kept.append(
                [writers[a], writers[b], *(finding.data[key] for key in ("amount", "score", "log10_lr"))]
            )
        else:
            left_out[finding.statement] += 1
            errors |= {finding.statement} if finding.status == "error" else set()
    table = np.array(kept).reshape(-1, 5)
    scores, llrs = (Trials(table[:, column], table[:, 2], table[:, :2].astype(np.intp)) for column in (3, 4))
    return Study(index.parent, len(paths), scores, llrs, dict(left_out), sorted(errors))


def performance(llrs: Trials) -> tuple[Performance, ...]:
    """Overall, then by amount of writing where there are writers enough."""
    bands = calibration.by_amount(llrs, AMOUNT_EDGES)
    rows = [
        measure(f"Amount {b.amounts.min():.0f} to {b.amounts.max():.0f}", b) for b in bands if len(bands) > 1
    ]
    return measure("All pairs", llrs), *rows


def _cross_validated(scores: Trials) -> Trials:
    """Each pair's LLR from a calibration that saw neither of its writers."""
    folds = np.unique(scores.writers, return_inverse=True)[1].reshape(-1, 2) % FOLDS
    llrs = np.empty(len(scores.values))
    for held in np.unique(np.sort(folds), axis=0):
        tested = (np.sort(folds) == held).all(1)
        fitted = calibration.fit("", "", scores[np.isin(folds, held).sum(1) == 0], AMOUNT_EDGES, fewest=8)
        llrs[tested] = fitted.llrs(scores.values[tested], scores.amounts[tested])[0]
    return replace(scores, values=llrs)


def _file(name: str) -> Path:
    if not re.fullmatch(r"\w[\w .-]{0,79}", name):
        raise InkcaseError(
            "A calibration's name may have up to 80 letters, digits, spaces, dots and hyphens."
        )
    return calibrations_folder() / f"{name}.json"


def calibrations_folder() -> Path:
    return home() / "calibrations"


def calibrate(
    pool: Pool, analyzer: Analyzer, folder: Path, name: str, task: Task
) -> tuple[Path, ChosenCalibration]:
    """Fit a named calibration, and save it where cases can choose it."""
    if (path := _file(name)).exists() or name == SHIPPED:
        raise InkcaseError(f"There is already a calibration called “{name}”. Choose another name.")
    found = study(pool, analyzer, folder, {}, task)
    if found.errors:
        raise InkcaseError(f"No calibration was made. {found.errors[0]}")
    writers = len(np.unique(found.scores.writers))
    population = (
        f"the laboratory's own collection “{found.folder.resolve().name}”, "
        f"{found.files} samples by {writers} "
        "writers. Its validation figures are cross-validated over those writers"
    )
    fitted = calibration.fit(name, population, found.scores, AMOUNT_EDGES)
    fitted = replace(fitted, validation=performance(_cross_validated(found.scores)))
    chosen = ChosenCalibration(fitted, pool.call(jobs.models, analyzer, task=task))
    path.parent.mkdir(parents=True, exist_ok=True)
    write_output(path, dumps(chosen).encode())
    return path, chosen


def load_calibration(name: str) -> ChosenCalibration:
    """By its name, or by the path of its file."""
    path = Path(name) if name.endswith(".json") else _file(name)
    if not path.is_file():
        raise InkcaseError(f"There is no calibration “{name}”. Make one with “inkcase calibrate”.")
    try:
        return from_json_value(ChosenCalibration, json.loads(read_text(path)))
    except (ValueError, KeyError, TypeError, AttributeError):
        raise InkcaseError(f"{path} is not an Inkcase calibration.") from None


def choose_calibration(case: Case, pool: Pool, name: str, task: Task) -> None:
    """Make the case use a calibration for the comparer that it was fitted to; SHIPPED undoes that."""
    if name == SHIPPED:
        for key in case.records(ChosenCalibration):
            case.save(ChosenCalibration, key, None, f"Chose the shipped calibration for {key}")
        return
    chosen = load_calibration(name)
    for key, analyzer in installed().with_role("compare").items():
        if pool.call(jobs.models, analyzer, task=task) == chosen.models:
            case.save(
                ChosenCalibration, key, chosen, f"Chose the calibration “{chosen.calibration.name}” for {key}"
            )
            return
    raise chosen.misfit()
