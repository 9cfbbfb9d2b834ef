"""Runs the detector, and gathers its cells' votes into symbols."""

from dataclasses import dataclass

import cv2
import numpy as np

import inkcase_models
from inkcase_plugins.equation.alphabet import BAR, INDEX, LABELS, LEVELS, PROSE, ROOT
from inkcase_plugins.equation.shading import CELL
from inkcase_plugins.equation.symbols import Array, Symbols, shared_area
from inkcase_plugins.ink import Mask

NETWORK = "equation/symbols.onnx"
STRIDE = 16  # the sides of the network's input are multiples of this
FAINTEST_PEAK = 0.07
UNANNOUNCED = 0.2  # the presence of a symbol that its cells vote for, but whose centre shows no peak


@dataclass(frozen=True)
class _Cells:
    places: Array
    ink: Array
    chances: Array
    levels: Array
    boxes: Array

    def mean(self, weights: Array, presence: Array) -> Symbols:
        """A symbol for each row of weights."""
        shares = weights / weights.sum(1, keepdims=True)
        return Symbols(shares @ self.boxes, shares @ self.chances, shares @ self.levels, presence)

    def map(self, values: Array, shape: tuple[int, ...]) -> Array:
        spread = np.zeros(shape[:2], np.float32)
        spread[tuple((self.places[:, ::-1] // CELL).astype(int).T)] = values
        return spread


def softmax(logits: Array) -> Array:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def _inked(answers: Array) -> _Cells:
    where = np.nonzero(answers[..., 0] > -1.2)
    own, places = answers[where], (np.column_stack(where[::-1]).astype(np.float32) + 0.5) * CELL
    labels, levels, offset, extent = np.split(own[:, 2:], np.cumsum([len(LABELS), len(LEVELS), 2]), 1)
    centres, half = places + 8 * offset, np.maximum(8 * np.exp(extent / 2) - 2, 0.5)
    boxes = np.hstack([centres - half, centres + half])
    return _Cells(places, 1 / (1 + np.exp(-own[:, 0])), softmax(labels), softmax(levels), boxes)


def _compact(cells: _Cells, heat: Array) -> Symbols:
    """Each cell joins the peak nearest to the centre that it points at."""
    votes, extents = (cells.boxes[:, :2] + cells.boxes[:, 2:]) / 2, cells.boxes[:, 2:] - cells.boxes[:, :2]
    reach = 4.5 + 0.16 * extents
    weight = cells.ink * (1 - cells.chances[:, [INDEX[BAR], INDEX[PROSE]]].sum(1))
    tops = np.nonzero((heat > FAINTEST_PEAK) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    peaks, presence = list((np.column_stack(tops[::-1]) + 0.5) * CELL), heat[tops].tolist()

    def distance(to: Array) -> Array:
        return np.hypot((votes[:, 0] - to[0]) / reach[:, 0], (votes[:, 1] - to[1]) / reach[:, 1])

    distances = [distance(peak) for peak in peaks]
    stray = (
        (weight > 0.7) & (cells.chances[:, INDEX[ROOT]] < 0.5) & (np.min([weight + 9, *distances], 0) > 1.5)
    )
    for cell in np.flatnonzero(stray):
        if stray[cell] and (near := stray & (distance(votes[cell]) < 1)).sum() >= 4:
            distances.append(distance(votes[near].mean(0)))
            presence.append(UNANNOUNCED)
            stray &= distances[-1] > 1.5
    if not distances:
        return Symbols.joined([])
    apart = np.array(distances, np.float32)
    weights = weight * np.exp(-(np.minimum(apart, 3) ** 2)) * (apart < 1.3) * (apart == apart.min(0))
    voted = weights.sum(1) > 0.08
    found = cells.mean(weights[voted], np.array(presence, np.float32)[voted])
    # A long or a large symbol may show two peaks.
    overlap = shared_area(found.boxes, found.boxes, 2)[0]
    same = overlap > np.where(found.labels[:, None] == found.labels, 0.42, 0.72)
    stronger = np.argsort(np.argsort(found.presence))
    return found[np.flatnonzero(~(same & (stronger[:, None] < stronger)).any(1))]


def _roof_end(roots: Array, hook: Array) -> float:
    """Follows the line over a radicand to its right end, across short breaks."""
    column, top = int(hook[2] // CELL) - 1, int(hook[1] // CELL)
    rows = np.arange(top - 1, top + 4)
    end = hook[2]
    while column < roots.shape[1] and column * CELL < max(end, hook[2] + 2 * CELL) + 3 * CELL:
        rows = rows[(rows >= 0) & (rows < len(roots))]
        if column >= 0 and len(rows) and (strength := roots[rows, column]).max() > 0.25:
            row = rows[strength.argmax()] if column * CELL > hook[2] else rows[(strength > 0.25).argmax()]
            rows, end = (
                np.arange(row - (1 if column * CELL > hook[2] else 3), row + 2),
                max(end, (column + 0.8) * CELL),
            )
        column += 1
    return float(end)


def _bars(cells: _Cells, shape: tuple[int, ...]) -> Symbols:
    bar, minus = (cells.ink * cells.chances[:, INDEX[label]] for label in (BAR, "-"))
    level = (cells.map(bar + minus, shape) > 0.3).astype(np.uint8)
    level |= cv2.morphologyEx(
        (cells.map(bar, shape) > 0.3).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8)
    )
    pieces = cv2.connectedComponents(level)[1][tuple((cells.places[:, ::-1] // CELL).astype(int).T)]
    numbers = np.flatnonzero(np.bincount(pieces, bar * (pieces > 0), 1) > 0.9)
    members = pieces == numbers[:, None]
    found = cells.mean(members * (bar + minus), np.full(len(numbers), 0.9, np.float32))
    for box, own in zip(found.boxes, members, strict=True):
        places = cells.places[own]
        middle, spread = (
            np.average(places[:, 1], weights=(bar + minus)[own]),
            max(np.ptp(places[:, 1]) / 2 - 1, 1),
        )
        box[:] = places[:, 0].min() - 1, middle - spread, places[:, 0].max() + 1, middle + spread
    return found


def detect(ink: Mask) -> tuple[Symbols, Array]:
    """The symbols in a picture from `shading`, and the places of the cells that hold prose."""
    ink = cv2.copyMakeBorder(ink, 0, -len(ink) % STRIDE, 0, -ink.shape[1] % STRIDE, cv2.BORDER_CONSTANT)
    answers = inkcase_models.run_network(NETWORK, ink[None])[0]
    cells = _inked(answers)
    found, bars = _compact(cells, 1 / (1 + np.exp(-answers[..., 1].clip(-30)))), _bars(cells, answers.shape)
    if found.are(ROOT).any():
        roots = cells.map(cells.ink * cells.chances[:, [INDEX[ROOT], INDEX[BAR]]].sum(1), answers.shape)
        for number in np.flatnonzero(found.are(ROOT)):
            found.boxes[number, 2] = _roof_end(roots, found.boxes[number])
    on_bar = shared_area(found.boxes, bars.boxes, 3)[1].max(1, initial=0) > 0.45
    found = found[~(found.are("-", BAR) & on_bar) & ~found.are(PROSE)]
    prose = cells.places[cells.ink * cells.chances[:, INDEX[PROSE]] > 0.5]
    return Symbols.joined([found, bars]), prose
