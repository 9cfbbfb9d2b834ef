"""Candidate symbols: where each is, what it may be, and how sure it is that it is there at all."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from inkcase_plugins.equation.parsing.alphabet import BAR, EXTENT, LABELS, LEVELS, ROOT, writing_size

Array = NDArray[np.float32]
Indices = NDArray[np.intp]
_ABOVE_AXIS = np.array([sum(EXTENT[label]) / 2 - 0.45 for label in LABELS], np.float32)


def softmax(logits: Array) -> Array:
    """Probabilities from logits, along the last axis."""
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


@cache
def among(labels: tuple[str, ...]) -> NDArray[np.bool_]:
    """For each of `LABELS`, whether it is one of these."""
    return np.isin(LABELS, labels)


@dataclass(frozen=True)
class Symbols:
    """Candidate symbols as parallel arrays, with one row for each."""

    boxes: Array  # left, top, right, bottom
    chances: Array  # of each of `LABELS`
    levels: Array  # of each of `LEVELS`
    presence: Array  # from 0 to 1
    fall: Array  # of a fraction bar, from its left end to its right

    def __len__(self) -> int:
        return len(self.boxes)

    def __getitem__(self, which: Indices | NDArray[np.bool_] | list[int]) -> "Symbols":
        return Symbols(*(getattr(self, field.name)[which] for field in fields(self)))

    @staticmethod
    def joined(parts: Sequence["Symbols"]) -> "Symbols":
        empty = Symbols(
            *(np.zeros((0, *shape), np.float32) for shape in ((4,), (len(LABELS),), (len(LEVELS),), (), ()))
        )
        return Symbols(
            *(np.concatenate([getattr(p, f.name) for p in (empty, *parts)]) for f in fields(Symbols))
        )

    @cached_property
    def labels(self) -> Indices:
        return self.chances.argmax(1)

    @cached_property
    def centres(self) -> Array:
        return (self.boxes[:, :2] + self.boxes[:, 2:]) / 2

    @cached_property
    def size(self) -> float:
        sure = self.presence >= min(0.35, self.presence.max())
        return writing_size(self.labels[sure], self.boxes[sure])

    @cached_property
    def axes(self) -> Array:
        """The height at which a minus sign beside each symbol would be."""
        return self.centres[:, 1] + np.float32(self.size) * (self.chances @ _ABOVE_AXIS)

    @property
    def bounds(self) -> Array:
        return np.concatenate([self.boxes[:, :2].min(0), self.boxes[:, 2:].max(0)])

    @property
    def slight(self) -> NDArray[np.bool_]:
        """Dots and dashes, which dirt and ruling look like."""
        return self.are(".", ",", r"\cdot", "-", ":", BAR)

    @cached_property
    def evidence(self) -> float:
        """About how many symbols are plainly there."""
        sure = (self.presence / 0.6).clip(0, 1) ** 2 * self.chances.max(1)
        return float(np.sum(sure * np.where(self.slight, 0.2, 1)))

    def are(self, *labels: str) -> NDArray[np.bool_]:
        return among(labels)[self.labels]

    def moved(self, matrix: NDArray[np.floating]) -> "Symbols":
        """Centres go through a 3×3 matrix; boxes are scaled, and stay upright."""
        centres = self.centres @ matrix[:2, :2].T + matrix[:2, 2]
        half = (self.boxes[:, 2:] - self.centres) * np.hypot(*matrix[:2, :2].T)
        fall = self.fall * matrix[1, 1] + 2 * (self.boxes[:, 2] - self.centres[:, 0]) * matrix[1, 0]
        bars = self.are(BAR)
        half[bars, 1] = abs(fall[bars]) / 2 + np.maximum(
            half[bars, 1] - abs(self.fall[bars] * matrix[1, 1]) / 2, 0
        )
        boxes = np.hstack([centres - half, centres + half])
        return replace(self, boxes=boxes.astype(np.float32), fall=(fall * bars).astype(np.float32))

    def below(self, bar: int) -> Array:
        """How far the top, centre and bottom of each symbol are below a bar, shaped (3, symbols)."""
        (left, _, right, _), (x, y) = self.boxes[bar], self.centres[bar]
        line = y + self.fall[bar] * ((self.centres[:, 0] - x) / max(right - left, 1e-3)).clip(-0.5, 0.5)
        return np.array([self.boxes[:, 1], self.centres[:, 1], self.boxes[:, 3]]) - line


def shared_area(first: Array, second: Array, margin: float = 0) -> tuple[Array, Array]:
    """For each pair of boxes, their overlap as a share of their union, and as a share of the first."""
    grow = np.array([-margin, -margin, margin, margin], np.float32)
    a, b = (first + grow)[:, None], (second + grow)[None]
    both = (np.minimum(a[..., 2:], b[..., 2:]) - np.maximum(a[..., :2], b[..., :2])).clip(0).prod(-1)
    own, other = ((each[..., 2:] - each[..., :2]).prod(-1) + 1e-6 for each in (a, b))
    return both / (own + other - both), both / own


def within(points: Array, box: Array) -> int:
    """How many of the (n, 2) points lie inside a box of left, top, right and bottom."""
    return int(np.all((box[:2] < points) & (points < box[2:]), 1).sum())


def consensus(views: Sequence[Symbols], margin: float) -> Symbols:
    """The mean of several views of the same writing. A symbol that only some of them saw is less present."""
    every, view = Symbols.joined(views), np.repeat(np.arange(len(views)), [len(each) for each in views])
    alike = shared_area(every.boxes, every.boxes, margin)[0] + 0.25 * np.sqrt(every.chances @ every.chances.T)
    within, bars = shared_area(every.boxes, every.boxes, 2 * margin)[1], every.are(BAR)
    alike += np.outer(bars, bars) * (np.maximum(within, within.T) > 0.6)
    left, rows = np.ones(len(every), bool), []
    for first in np.argsort(-every.presence):
        if left[first]:
            row = np.zeros(len(every), np.float32)
            for own in range(len(views)):
                fit = np.where(left & (view == own), alike[first], 0)
                if fit.max() > 0.6:
                    match = first if own == view[first] else fit.argmax()
                    row[match], left[match] = every.presence[match], False
            rows.append(row)
    if not rows:
        return every
    weights = np.array(rows)
    shares = weights / weights.sum(1, keepdims=True)
    # Views differ about a bar or a root mostly because one of them lost its end.
    longest = np.eye(len(every), dtype=np.float32)[
        ((weights > 0) * (every.boxes[:, 2] - every.boxes[:, 0])).argmax(1)
    ]
    extents = np.where(shares @ every.are(BAR, ROOT)[:, None] > 0.5, longest, shares)
    presence = weights.sum(1) / len(views)
    return Symbols(
        extents @ every.boxes, shares @ every.chances, shares @ every.levels, presence, extents @ every.fall
    )
