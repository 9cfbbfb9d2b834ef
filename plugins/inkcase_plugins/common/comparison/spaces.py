"""From feature vectors to a family's score: project, pool, compare by cosine, normalise by a cohort."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
NEIGHBOURS = 40  # of the cohort's writers, the most similar this many set the yardstick


def unit(rows: Array) -> Array:
    """Each row scaled to unit length."""
    return rows / (np.linalg.norm(rows, axis=-1, keepdims=True) + np.float32(1e-9))


def pooled(rows: Array, amounts: Sequence[float] | Array) -> Array:
    """The mean of (samples, dimensions) rows, weighted by amount of writing, shaped (1, dimensions)."""
    return (np.asarray(amounts, np.float32) @ rows / np.sum(amounts, dtype=np.float32))[None]


def joint_amount(first: float | Array, second: float | Array) -> NDArray[np.float64]:
    """The amount of writing in a pair: the harmonic mean, because the shorter side limits a comparison."""
    return np.asarray(2 * first * second / (first + second), np.float64)


@dataclass(frozen=True)
class Placed:
    """Unit embeddings, with how they score against their nearest neighbours in the cohort."""

    rows: Array
    usual: Array
    spread: Array

    def against(self, other: "Placed") -> Array:
        """Scores for every pair of rows (adaptive symmetric normalisation).

        Two writers who are alike only in the way that many are get no credit for it.
        """
        cosines: Array = self.rows @ other.rows.T
        return (
            (cosines - self.usual[:, None]) / self.spread[:, None] + (cosines - other.usual) / other.spread
        ) * np.float32(0.5)


@dataclass(frozen=True)
class Space:
    """One family's space, in which a writer's own variation is equally wide in every direction."""

    mean: Array
    axes: Array
    cohort: Array

    @classmethod
    def named(cls, family: str, arrays: Mapping[str, Array]) -> "Space":
        """A family's space from a model file's arrays."""
        return cls(*(arrays[f"{family}_{part}"] for part in ("mean", "axes", "cohort")))

    def embed(self, vectors: Array) -> Array:
        """Projects (n, features) vectors into the space."""
        return (vectors - self.mean) @ self.axes

    def place(self, embeddings: Array) -> Placed:
        """Scales (n, dimensions) embeddings to unit length, and scores them against the cohort."""
        rows = unit(embeddings)
        nearest = np.partition(rows @ self.cohort.T, -NEIGHBOURS)[:, -NEIGHBOURS:]
        return Placed(rows, nearest.mean(1), nearest.std(1))
