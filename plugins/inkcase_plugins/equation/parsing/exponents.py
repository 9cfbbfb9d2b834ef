"""Tells exponents and subscripts from neighbours in a row, from their boxes, by a small learned model."""

from collections.abc import Sequence

import numpy as np

import inkcase_models
from inkcase_plugins.equation.parsing.alphabet import (
    BAR,
    DIGITS,
    EXTENT,
    INDEX,
    LABELS,
    OPERATORS,
    RELATIONS,
    ROOT,
)
from inkcase_plugins.equation.parsing.structure import Item
from inkcase_plugins.equation.parsing.symbols import Array, Symbols, softmax

WEIGHTS = "equation/layout.npz"
# The later item is in the earlier one's row, in its exponent, in its subscript, or in a row outside it.
BESIDE, RAISED, LOWERED, OUTSIDE = range(4)
_GROUPS = (DIGITS, OPERATORS, RELATIONS, ("-",), tuple("(["), tuple(")]"), (".", ","), (BAR,), (ROOT,))
_TRAITS = np.array([[*EXTENT[label], *(label in group for group in _GROUPS)] for label in LABELS], np.float32)


def features(symbols: Symbols, row: Sequence[Item]) -> Array:
    """The model's input for each pair of a row's items, shaped (earlier, later, feature)."""
    numbers = [item.symbol for item in row]
    boxes, traits = np.array([item.box for item in row]) / symbols.size, symbols.chances[numbers] @ _TRAITS
    axes = symbols.axes[numbers] / symbols.size
    for at, item in enumerate(row):
        if item.kind:
            traits[at] = _TRAITS[INDEX[item.kind]]
    own = np.column_stack([np.log(boxes[:, 2:] - boxes[:, :2] + 0.15), traits])
    first, second = boxes[:, None], boxes[None]
    steps = np.stack(
        [
            second[..., 1] - first[..., 1],
            second[..., 3] - first[..., 3],
            second[..., 3] - first[..., 1],
            second[..., 1] - first[..., 3],
            axes[None] - axes[:, None],
        ],
        -1,
    )
    gap = np.arcsinh(second[..., :1] - first[..., 2:3])
    tall = np.maximum(first[..., 3:] - first[..., 1:2], 0.4)
    pair = np.broadcast_arrays(own[:, None], own[None])
    return np.concatenate(
        [np.arcsinh(2 * steps), np.arcsinh(2 * steps / tall), gap, *pair], -1, dtype=np.float32
    )


def relation_log_chances(symbols: Symbols, row: Sequence[Item]) -> Array:
    """The log chances of BESIDE, RAISED, LOWERED and OUTSIDE, shaped (earlier, later, 4)."""
    weights, x = inkcase_models.arrays(WEIGHTS), features(symbols, row)
    for layer in range(3):
        x = (np.maximum(x, 0) if layer else x) @ weights[f"kernel{layer}"] + weights[f"bias{layer}"]
    return np.log(softmax(x) + 1e-5)
