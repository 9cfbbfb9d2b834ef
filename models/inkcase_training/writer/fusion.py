"""Fits what follows the features: each family's space and cohort, their fusion, and the calibration.

Scores for fusion and calibration are cross-fitted. No network has seen a calibration writer, and each pair
is scored in spaces that were fitted without either of its writers.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from sklearn.cluster import KMeans
from sklearn.linear_model import LogisticRegression
from sklearn.utils.extmath import randomized_svd

from inkcase.sdk import calibration
from inkcase.sdk.performance import Trials, measure
from inkcase.sdk.serialization import to_json_value
from inkcase_plugins.common.comparison.spaces import Array, Space, joint_amount, pooled, unit
from inkcase_training.writer.extraction import Measured

FOLDS = 5
Mask = NDArray[np.bool_]  # over samples
Group = list[int]  # samples that are pooled into one side


@dataclass(frozen=True)
class Design:
    dimensions: int  # kept by PCA
    shrinkage: float  # added to the within-writer covariance, as a share of its mean variance
    ceiling: float  # no direction keeps more between-writer variance than this


@dataclass(frozen=True)
class Protocol:
    """Every questioned group is set against every known group that shares no document with it."""

    label: str
    questioned: list[Group]
    known: list[Group]


class Family:
    """One family's vectors, reduced by a PCA that has seen only the networks' own training writers."""

    def __init__(self, samples: Sequence[Measured], name: str, design: Design) -> None:
        self._design = design
        self._writers = np.unique([s.writer for s in samples], return_inverse=True)[1]
        self._amounts = np.array([s.facts["amount"] for s in samples], np.float32)
        vectors = np.array([s.vectors[name] for s in samples])
        # Long samples are the steadier, and a prolific writer should not set the axes.
        self._weights = np.minimum(self._amounts, 100) / np.bincount(self._writers)[self._writers] ** 0.5
        fit = np.array([s.part == "fit" for s in samples])
        self._mean = np.average(vectors[fit], 0, self._weights[fit]).astype(np.float32)
        spread = (vectors[fit] - self._mean) * np.sqrt(self._weights[fit, None], dtype=np.float32)
        self._axes = randomized_svd(spread, design.dimensions, n_iter=3, random_state=0)[2].T
        self.reduced: Array = (vectors - self._mean) @ self._axes

    def _centres(self, use: Mask) -> tuple[Array, NDArray[np.intp]]:
        writers = np.unique(self._writers[use], return_inverse=True)[1]
        membership = (writers == np.arange(writers.max() + 1)[:, None]) * self._weights[use]
        return (membership @ self.reduced[use] / membership.sum(1, keepdims=True)).astype(np.float32), writers

    def space(self, use: Mask) -> Space:
        """Within-writer whitening of the reduced vectors, with the same writers as its cohort.

        The few directions in which writers differ most, such as slant, are then damped, or they would
        drown the finer habits that tell similar writers apart.
        """
        centres, writers = self._centres(use)
        within = np.cov((self.reduced[use] - centres[writers]).T, aweights=self._weights[use])
        variances, directions = np.linalg.eigh(within)
        axes = directions / np.sqrt(variances + self._design.shrinkage * variances.mean())
        variances, directions = np.linalg.eigh(np.cov((centres @ axes).T))
        axes = (axes @ directions / np.sqrt(1 + np.maximum(variances, 0) / self._design.ceiling)).astype(
            np.float32
        )
        mean = centres.mean(0)
        return Space(mean, axes, unit((centres - mean) @ axes))

    def styles(self, count: int) -> NDArray[np.intp]:
        """For each sample, which of `count` clusters of similar writers its writer is in."""
        everyone = np.ones(len(self.reduced), bool)
        return KMeans(count, n_init=10, random_state=0).fit_predict(unit(self._centres(everyone)[0]))[
            self._writers
        ]

    def shipped(self) -> Space:
        space = self.space(np.ones(len(self.reduced), bool))
        return Space(self._mean + self._axes @ space.mean, self._axes @ space.axes, space.cohort)

    def pool(self, groups: list[Group]) -> Array:
        return np.vstack([pooled(self.reduced[group], self._amounts[group]) for group in groups])


def by_writer(samples: Sequence[Measured], *kinds: str) -> list[list[Group]]:
    """For each calibration writer, for each of their documents, its samples of these kinds."""
    found: dict[str, dict[str, Group]] = defaultdict(lambda: defaultdict(list))
    for index, sample in enumerate(samples):
        if sample.part == "calibrate" and sample.kind in kinds:
            found[sample.writer][sample.document].append(index)
    return [list(documents.values()) for documents in found.values()]


def by_folds(samples: Sequence[Measured]) -> list[Mask]:
    """Sets of samples to hold out, such that any two calibration writers are together in one."""
    writers = np.unique([s.writer for s in samples], return_inverse=True)[1]
    folds = np.random.default_rng(0).integers(FOLDS, size=writers.max() + 1)[writers]
    calibrating = np.array([s.part == "calibrate" for s in samples])
    return [np.isin(folds, pair) & calibrating for pair in combinations(range(FOLDS), 2)]


def by_style(family: Family, count: int) -> list[Mask]:
    """Sets to hold out that are each a whole style of writing. Their pairs show what happens in a population
    whose writers resemble one another and nobody in the cohort."""
    styles = family.styles(count)
    return [styles == style for style in range(count)]


def cross_fitted(
    samples: Sequence[Measured],
    families: dict[str, Family],
    protocols: Sequence[Protocol],
    held_out: Sequence[Mask],
    most: int = 60_000,
    others: Callable[[Group, Group], list[float]] = lambda first, second: [],
) -> list[Trials]:
    """For each protocol, the pairs within each held-out set, scored in spaces fitted without that set.

    The trials have a column of values for each family, then those that `others` adds.
    """
    writers = np.unique([s.writer for s in samples], return_inverse=True)[1]
    spaces = [[family.space(~held) for family in families.values()] for held in held_out]
    found = []
    for protocol in protocols:
        sides = protocol.questioned, protocol.known
        firsts = [np.array([group[0] for group in side]) for side in sides]
        documents = [[{samples[i].document for i in group} for group in side] for side in sides]
        same = writers[firsts[0]][:, None] == writers[firsts[1]]
        wanted = same | (np.random.default_rng(0).random(same.shape) < most / same.size)
        for q, k in np.argwhere(same):
            wanted[q, k] = not documents[0][q] & documents[1][k]
        values = np.full((*same.shape, len(families)), np.nan, np.float32)
        for column, family in enumerate(families.values()):
            rows = [family.pool(side) for side in sides]
            for held, own in zip(held_out, spaces, strict=True):
                inside = [held[first] for first in firsts]
                ours, theirs = (
                    own[column].place(own[column].embed(r[i])) for r, i in zip(rows, inside, strict=True)
                )
                values[..., column][np.ix_(*inside)] = ours.against(theirs)
        q, k = np.nonzero(wanted & ~np.isnan(values[..., 0]))
        more = np.array([others(sides[0][a], sides[1][b]) for a, b in zip(q, k, strict=True)])
        amounts = [
            np.array([sum(samples[i].facts["amount"] for i in group) for group in side]) for side in sides
        ]
        pairs = np.column_stack([writers[firsts[0][q]], writers[firsts[1][k]]])
        found.append(
            Trials(np.hstack([values[q, k], more]), joint_amount(amounts[0][q], amounts[1][k]), pairs)
        )
    return found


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
    families: dict[str, Family],
    names: Sequence[str],
    trials: Sequence[Trials],
    fuse_on: Trials,
    population: str,
    edges: Sequence[float],
    **arrays: Array,
) -> None:
    """Writes PATH.npz and PATH.json. The benchmark then adds the validation figures to the latter."""
    weights, neutral = fit_weights(fuse_on)
    scores = joined([replace(t, values=(t.values - neutral) @ weights) for t in trials])
    fitted = calibration.fit("shipped", population, scores, edges)
    for name, family in families.items():
        arrays |= {f"{name}_{part}": value for part, value in vars(family.shipped()).items()}
    np.savez_compressed(
        path.with_suffix(".npz"),
        allow_pickle=False,
        **{n: a.astype(np.float16) if a.ndim > 1 else a for n, a in arrays.items()},
    )
    record = {
        "weights": dict(zip(names, weights, strict=True)),
        "neutral": dict(zip(names, neutral, strict=True)),
    }
    path.with_suffix(".json").write_text(json.dumps(to_json_value(record | {"calibration": fitted})) + "\n")
    print(record["weights"])
    for band, part in zip(fitted.bands, calibration.by_amount(scores, edges), strict=True):
        found = measure("", replace(part, values=fitted.llrs(part.values, part.amounts)[0]), 1).figures
        print(
            f"amount {band.amount:.1f}: bounds {band.lower:.2f} to {band.upper:.2f}, "
            f"EER {found['eer'][0]}, Cllr {found['cllr'][0]}"
        )
