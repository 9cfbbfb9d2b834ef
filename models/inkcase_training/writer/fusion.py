"""Fits what follows the features: each family's directions, the reference, the fusion and the calibration.

Scores for fusion and calibration are cross-fitted. No network has seen a calibration writer, and each pair
is scored in a reference that was fitted without either of its writers.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from sklearn.utils.extmath import randomized_svd

from inkcase.sdk import calibration
from inkcase.sdk.performance import Trials, measure
from inkcase.sdk.serialization import to_json_value
from inkcase_plugins.common.comparison.cross_fitting import CrossFitting, Group, by_folds
from inkcase_plugins.common.comparison.reference import Examples
from inkcase_plugins.common.comparison.spaces import Basis, Design, steadiness
from inkcase_training.writer.extraction import Measured


@dataclass(frozen=True)
class Protocol:
    """Every questioned group is set against every known group of its set that shares no document with it."""

    label: str
    questioned: list[Group]
    known: list[Group]


def _numbers(names: Sequence[object]) -> NDArray[np.intp]:
    return np.unique(np.array(names), return_inverse=True)[1]


class Study:
    """Measured samples, reduced by PCAs that have seen only the networks' own training writers."""

    def __init__(self, samples: Sequence[Measured], designs: Mapping[str, Design]) -> None:
        self.samples, self.designs = samples, designs
        writers = _numbers([sample.writer for sample in samples])
        amounts = np.array([sample.facts["amount"] for sample in samples], np.float32)
        fit = np.array([sample.part == "fit" for sample in samples])
        weights = steadiness(amounts, writers)[fit]
        self.bases, rows, outside = {}, {}, []
        for family, design in designs.items():
            vectors = np.array([sample.vectors[family][0] for sample in samples], np.float32)
            mean = np.average(vectors[fit], 0, weights).astype(np.float32)
            spread = (vectors[fit] - mean) * np.sqrt(weights[:, None])
            axes = randomized_svd(spread, design.dimensions, n_iter=3, random_state=0)[2].T
            basis = self.bases[family] = Basis(mean, axes.astype(np.float16).astype(np.float32))  # as stored
            rows[family] = basis.reduce(vectors)
            outside.append(basis.outside(vectors))
        scripts = np.array([sample.script for sample in samples])
        self.examples = Examples(rows, np.column_stack(outside), amounts, writers, scripts)
        self.fitting = CrossFitting(self.examples, designs, by_folds(self.examples, ~fit))

    def pairs(self, protocol: Protocol, most: int) -> NDArray[np.intp]:
        """Indices into its questioned and then its known groups: all true pairs, and about `most` others."""
        groups, split = protocol.questioned + protocol.known, len(protocol.questioned)
        firsts = [self.samples[group[0]] for group in groups]
        writers, sets = (
            _numbers([s.writer for s in firsts]),
            _numbers([f"{s.source} {s.script}" for s in firsts]),
        )
        documents = [{self.samples[index].document for index in group} for group in groups]
        alike, same = (numbers[:split, None] == numbers[split:] for numbers in (sets, writers))
        wanted = alike & (np.random.default_rng(0).random(same.shape) < most / max(alike.sum(), 1))
        for q, k in np.argwhere(same & alike):
            wanted[q, k] = not documents[q] & documents[split + k]
        return np.argwhere(wanted) + np.array([0, split])

    def trials(
        self, protocol: Protocol, most: int, others: Callable[[Group, Group], list[float]] | None = None
    ) -> Trials:
        """With a column of values for each family, then those that `others` adds."""
        groups, pairs = protocol.questioned + protocol.known, self.pairs(protocol, most)
        trials, scored = self.fitting.scores(groups, pairs)
        if not others:
            return trials
        more = np.array([others(groups[a], groups[b]) for a, b in pairs[scored]])
        return replace(trials, values=np.hstack([trials.values, more]))


def by_writer(samples: Sequence[Measured], *kinds: str) -> list[list[Group]]:
    """For each calibration writer in each script, for each of their documents, its samples of these kinds."""
    found: dict[tuple[str, int], dict[str, Group]] = defaultdict(lambda: defaultdict(list))
    for index, sample in enumerate(samples):
        if sample.part == "calibrate" and sample.kind in kinds:
            found[sample.writer, sample.script][sample.document].append(index)
    return [list(documents.values()) for documents in found.values()]


def joined(trials: Sequence[Trials]) -> Trials:
    return Trials(
        *(np.concatenate([getattr(t, name) for t in trials]) for name in ("values", "amounts", "writers"))
    )


def fit_weights(trials: Trials) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Each column's weight, which is never negative, and the value at which it favours neither side."""
    weights, same = trials.writer_weights(), trials.same

    def fitted(columns: NDArray[np.intp]) -> LogisticRegression:
        return LogisticRegression(C=1e4, tol=1e-7, max_iter=500).fit(trials.values[:, columns], same, weights)

    alone = [fitted(np.array([column])) for column in range(trials.values.shape[1])]
    kept = np.arange(len(alone))
    while (slopes := fitted(kept).coef_[0]).min() < 0:
        kept = np.delete(kept, slopes.argmin())
    found = np.zeros(len(alone))
    found[kept] = slopes / np.log(10)
    return found, np.array([-one.intercept_[0] / one.coef_[0, 0] for one in alone])


def save(
    path: Path,
    study: Study,
    names: Sequence[str],
    trials: Sequence[Trials],
    fuse_on: Trials,
    population: str,
    edges: Sequence[float],
    sources: Mapping[str, str],
    **arrays: NDArray[Any],
) -> None:
    """Writes PATH.npz and PATH.json. The benchmark then adds the validation figures to the latter."""
    weights, neutral = fit_weights(fuse_on)
    scores = joined([replace(t, values=(t.values - neutral) @ weights) for t in trials])
    fitted = calibration.fit("shipped", population, scores, edges)
    arrays |= study.fitting.reference().as_arrays()
    for family, basis in study.bases.items():
        arrays |= {f"{family}_mean": basis.mean, f"{family}_axes": basis.axes.astype(np.float16)}
    np.savez_compressed(path.with_suffix(".npz"), allow_pickle=False, **arrays)
    record = {
        "weights": dict(zip(names, weights, strict=True)),
        "neutral": dict(zip(names, neutral, strict=True)),
        "sources": sources,
    }
    path.with_suffix(".json").write_text(json.dumps(to_json_value(record | {"calibration": fitted})) + "\n")
    print(record["weights"])
    for band, part in zip(fitted.bands, calibration.by_amount(scores, edges), strict=True):
        found = measure("", replace(part, values=fitted.llrs(part.values, part.amounts)[0]), 1).figures
        print(
            f"amount {band.amount:.1f}: bounds {band.lower:.2f} to {band.upper:.2f}, "
            f"EER {found['eer'][0]}, Cllr {found['cllr'][0]}"
        )
