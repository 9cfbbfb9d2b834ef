"""A laboratory's named calibrations: fitting, keeping and choosing them."""

import json
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from inkcase import home
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import ChosenCalibration
from inkcase.files.inputs import read_text
from inkcase.files.outputs import Destination
from inkcase.runner import jobs
from inkcase.runner.discovery import installed
from inkcase.runner.pool import Pool
from inkcase.sdk import Analyzer, InkcaseError, Task, calibration
from inkcase.sdk.performance import Trials
from inkcase.sdk.serialization import from_json_value, to_json
from inkcase.validation.population import AMOUNT_EDGES, Collection, performance, read_collection, study
from inkcase.validation.refitting import can_refit, refit

FOLDS = 5
SHIPPED = "shipped"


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


def _reference_and_scores(
    pool: Pool, analyzer: Analyzer, collection: Collection, task: Task
) -> tuple[bytes, Trials]:
    if can_refit(pool, analyzer, task):
        return refit(pool, analyzer, collection, task)
    found = study(pool, analyzer, collection, {}, task)
    if found.errors:
        raise InkcaseError(f"No calibration was made. {found.errors[0]}")
    return b"", found.scores


def calibrate(
    pool: Pool, analyzer: Analyzer, folder: Path, name: str, task: Task
) -> tuple[Path, ChosenCalibration]:
    """Fit a named calibration, and save it where cases can choose it."""
    if (path := _file(name)).exists() or name == SHIPPED:
        raise InkcaseError(f"There is already a calibration called “{name}”. Choose another name.")
    collection = read_collection(folder)
    reference, scores = _reference_and_scores(pool, analyzer, collection, task)
    writers = len(np.unique(scores.writers))
    population = (
        f"the laboratory's own collection “{collection.folder.resolve().name}”, "
        f"{len(collection.paths)} samples by {writers} "
        "writers. Its validation figures are cross-validated over those writers"
    )
    fitted = calibration.fit(name, population, scores, AMOUNT_EDGES)
    fitted = replace(fitted, validation=performance(_cross_validated(scores)), reference=reference)
    chosen = ChosenCalibration(fitted, pool.call(jobs.models, analyzer, task=task))
    path.parent.mkdir(parents=True, exist_ok=True)
    Destination(path).write(to_json(chosen).encode())
    return path, chosen


def calibration_file(name: str) -> Path:
    """A calibration is given by its name, or by the path of its file."""
    return Path(name) if name.endswith(".json") else _file(name)


def load_calibration(name: str) -> ChosenCalibration:
    if not (path := calibration_file(name)).is_file():
        raise InkcaseError(f"There is no calibration “{name}”. Make one with “inkcase calibrate”.")
    try:
        return from_json_value(ChosenCalibration, json.loads(read_text(path)))
    except ValueError:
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
