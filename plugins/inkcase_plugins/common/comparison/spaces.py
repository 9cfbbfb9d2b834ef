"""From feature vectors to a family's score: project, pool, compare by cosine, normalise by a cohort."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
NEIGHBOURS = 40  # of the cohort's writers, the most similar this many set the yardstick
STEADY_AMOUNT = 100  # letters; a longer sample is no steadier
LEAST_ADDED_SHARE = 0.25


def unit(rows: Array) -> Array:
    """Each row scaled to unit length."""
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + np.float32(1e-9))


def pooled(rows: Array, amounts: Sequence[float] | Array) -> Array:
    """The mean of (samples, dimensions) rows, weighted by amount of writing, shaped (1, dimensions)."""
    return (np.asarray(amounts, np.float32) @ rows / np.sum(amounts, dtype=np.float32))[None]


def joint_amount(first: float | Array, second: float | Array) -> NDArray[np.float64]:
    """The amount of writing in a pair: the harmonic mean, because the shorter side limits a comparison."""
    return np.asarray(2 * first * second / (first + second), np.float64)


def steadiness(amounts: Array, writers: NDArray[np.intp]) -> Array:
    """Samples' weights in fitting. Long ones are the steadier, and a prolific writer must not dominate."""
    return (np.minimum(amounts, STEADY_AMOUNT) / np.sqrt(np.bincount(writers)[writers])).astype(np.float32)


@dataclass(frozen=True)
class Basis:
    """A family's leading directions, by PCA."""

    mean: Array
    axes: Array

    def reduce(self, vectors: Array) -> Array:
        """(n, features) vectors as (n, dimensions) rows."""
        return (vectors - self.mean) @ self.axes

    def outside(self, vectors: Array) -> Array:
        """How far each vector lies from all that the directions can describe."""
        return np.linalg.norm(vectors - self.mean - self.reduce(vectors) @ self.axes.T, axis=-1)


@dataclass(frozen=True)
class Design:
    dimensions: int  # kept by PCA
    shrinkage: float  # added to the within-writer covariance, as a share of its mean variance
    ceiling: float  # no direction keeps more between-writer variance than this
    credited: float  # of the usual squared radius; what two samples share beyond it is not taken for a habit
    by_cohort: bool = False  # whether cosines are set against those of the most similar writers


@dataclass(frozen=True)
class Placed:
    """Samples in a space. Each array has a row for each."""

    rows: Array
    oddity: Array  # how much of the squared radius is beyond what is credited
    usual: Array  # the mean of its cosines with the nearest writers of the cohort; 0 unless `by_cohort`
    spread: Array  # their standard deviation; 1 unless `by_cohort`

    def against(self, other: "Placed") -> Array:
        """For every pair of rows, the cosine that is left when their common oddity is taken away.

        Whatever is foreign to the population, such as its script, schooling or scanner, moves all the samples
        that have it the same way, and far. It would pass for a habit that they share. Taking it away can
        remove likeness, but never makes a difference.
        """
        products = self.rows @ other.rows.T
        shared = np.minimum(np.minimum(self.oddity[:, None], other.oddity), np.maximum(products, 0))
        ours, theirs = np.square(self.rows).sum(1)[:, None], np.square(other.rows).sum(1)
        cosines: Array = (products - shared) / np.sqrt((ours - shared) * (theirs - shared))
        return (
            (cosines - self.usual[:, None]) / self.spread[:, None] + (cosines - other.usual) / other.spread
        ) * np.float32(0.5)


@dataclass(frozen=True)
class Space:
    """One family's space for one script, in which a writer's own variation is equally wide every way.

    The script's writers are the cohort. Their mean is the origin, and their median radius is 1.
    """

    design: Design
    mean: Array
    axes: Array
    cohort: Array

    def radii(self, reduced: Array) -> Array:
        return np.linalg.norm((reduced - self.mean) @ self.axes, axis=1)

    def place(self, reduced: Array, usual_radii: Array) -> Placed:
        """Projects (n, dimensions) rows. `usual_radii` are the population's, with as much writing as each."""
        rows = (reduced - self.mean) @ self.axes
        oddity = np.maximum(np.square(rows).sum(1) - np.float32(self.design.credited) * usual_radii**2, 0)
        if not self.design.by_cohort:
            return Placed(rows, oddity, np.zeros_like(oddity), np.ones_like(oddity))
        count = min(NEIGHBOURS, len(self.cohort))
        nearest = np.partition(unit(rows) @ self.cohort.T, -count)[:, -count:]
        return Placed(rows, oddity, nearest.mean(1), nearest.std(1))


@dataclass(frozen=True)
class Population:
    """One family's account of some writers. A writer has a centre in each script that they write."""

    within: Array  # the covariance of samples round their writers' centres
    centres: Array
    scripts: NDArray[np.intp]  # of each centre

    @classmethod
    def of(cls, rows: Array, amounts: Array, writers: NDArray[np.intp], scripts: NDArray[np.intp]) -> Self:
        pairs, own = np.unique(np.column_stack([writers, scripts]), axis=0, return_inverse=True)
        weights = steadiness(amounts, own)
        membership = (own == np.arange(len(pairs))[:, None]) * weights
        centres = (membership @ rows / membership.sum(1, keepdims=True)).astype(np.float32)
        return cls(np.cov((rows - centres[own]).T, aweights=weights).astype(np.float32), centres, pairs[:, 1])

    def joined(self, added: "Population") -> "Population":
        """With more writers. However few they are, they say much of how their own samples vary."""
        share = max(len(added.centres) / (len(added.centres) + len(self.centres)), LEAST_ADDED_SHARE)
        within = self.within * np.float32(1 - share) + added.within * np.float32(share)
        return Population(
            within, np.vstack([self.centres, added.centres]), np.append(self.scripts, added.scripts)
        )

    def space(self, design: Design, script: int) -> Space:
        """Within-writer whitening, with the script's writers as the cohort.

        The few directions in which writers differ most, such as slant, are then damped, or they would
        drown the finer habits that tell similar writers apart.
        """
        variances, directions = np.linalg.eigh(self.within.astype(float))
        axes = directions / np.sqrt(variances + design.shrinkage * variances.mean())
        variances, directions = np.linalg.eigh(np.cov((self.centres @ axes).T))
        axes = (axes @ directions / np.sqrt(1 + np.maximum(variances, 0) / design.ceiling)).astype(np.float32)
        own = self.centres[self.scripts == script]
        cohort = (own - own.mean(0)) @ axes
        return Space(design, own.mean(0), axes / np.median(np.linalg.norm(cohort, axis=1)), unit(cohort))
