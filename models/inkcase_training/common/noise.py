"""Quick random fields and choices, for synthesis that must keep up with training."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import TypeVar

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
Rng = np.random.Generator
Shape = tuple[int, ...]  # (height, width)
TABLE_SIDE = 2048
T = TypeVar("T")


@cache
def _table() -> Array:
    return np.random.default_rng(0).standard_normal((TABLE_SIDE, TABLE_SIDE), np.float32)


def white(rng: Rng, shape: Shape) -> Array:
    """Standard normal noise, cut from a table. It must not be written to."""
    top, left = rng.integers(TABLE_SIDE // 4, size=2)
    cut = _table()[top : top + shape[0], left : left + shape[1]]
    if cut.shape == shape:
        return cut
    return np.pad(cut, ((0, shape[0] - cut.shape[0]), (0, shape[1] - cut.shape[1])), "symmetric")


def smooth(rng: Rng, shape: Shape, scale: float) -> Array:
    """Roughly standard normal noise whose features are about `scale` pixels across."""
    knots = white(rng, (int(shape[0] / scale) + 2, int(shape[1] / scale) + 2))
    return cv2.resize(knots, shape[::-1], interpolation=cv2.INTER_LINEAR) * np.float32(1.5)


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def pick(rng: Rng, choices: Sequence[T]) -> T:
    return choices[int(rng.integers(len(choices)))]


def weighted(rng: Rng, weights: Mapping[T, float]) -> T:
    """One of the keys, with a chance in proportion to its value."""
    totals = np.cumsum(list(weights.values()))
    return list(weights)[int(np.searchsorted(totals, rng.random() * totals[-1]))]
