"""Finds the size of a page's writing and which way up it is, and shows it so to the network."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.ink.isolate import scaling
from inkcase_plugins.common.survey import network
from inkcase_plugins.common.survey.kinds import RUNNING, WRITTEN, Kind
from inkcase_plugins.common.survey.network import CELL, STRIDE, Maps

FIRST_ZOOM, FIRST_SIDE = 0.5, 1700  # right for ordinary writing at 300 dpi, and for a page at any resolution
MOST_ZOOM = 1.6  # writing that needs more is too coarse anyway
MOST_VIEW_PIXELS = 16_000_000
PROBE_SIDE = 128
PROBE_RANKS = (1, 0.9, 0.7, 0.5)  # which windows to probe, from the most inked (1) to the least (0)
PROBES, PASSES = 3, 3
# A view is kept if the log of its writing's size is this near that of `VIEW_SIZE`.
NEAR_ENOUGH_TO_PROBE, NEAR_ENOUGH_TO_KEEP = 0.4, 0.25
NOT_WORTH_RESIZING = 0.06
SURE_OF_TURN = 6.0  # cells' votes by which a turn must beat upright


@dataclass(frozen=True)
class Framed:
    """A picture as the network saw it, upright."""

    maps: Maps
    to_picture: NDArray[np.float64]  # 3×3, from pixel centres of `maps.pen` to those of the picture
    turns: int  # quarter turns clockwise of the writing in the picture


def _votes(maps: Maps) -> NDArray[np.float32]:
    """How much each cell has to say about size and turn. Handwriting outweighs a page of print round it."""
    running = maps.kinds[..., RUNNING].sum(-1)
    other = maps.kinds[..., WRITTEN].sum(-1) - running
    if running[running > 0.5].sum() >= SURE_OF_TURN:
        other = 0 * other
    other[maps.kinds.argmax(-1) == Kind.PRINT] *= 0.2
    return np.where(running + other > 0.15, running + other, 0)


def _size_and_turn(maps: Maps) -> tuple[float, int]:
    """The log of the writing's size over `VIEW_SIZE`, and its quarter turns; zeros if there is no writing."""
    votes = _votes(maps)
    if votes.sum() < 0.5:
        return 0, 0
    turns = np.tensordot(votes, maps.turns, 2)
    sure = turns.max() - turns[0] > max(SURE_OF_TURN, 0.3 * turns.sum())
    return float(np.average(maps.log_size, weights=votes)), int(turns.argmax()) if sure else 0


def _padded(darkness: Mask, multiple: int) -> Mask:
    """With a cell of paper above and to the left, and at least that much on the other sides."""
    below, right = (CELL + -(side + 2 * CELL) % multiple for side in darkness.shape)
    return cv2.copyMakeBorder(darkness, CELL, below, CELL, right, cv2.BORDER_CONSTANT)


def _probe(view: Mask) -> Mask:
    """A few windows of a view, side by side."""
    padded = _padded(view, PROBE_SIDE)
    if padded.size <= len(PROBE_RANKS) * PROBE_SIDE**2:
        return _padded(view, STRIDE)
    windows = padded.reshape(-1, PROBE_SIDE, padded.shape[1] // PROBE_SIDE, PROBE_SIDE).swapaxes(1, 2)
    ink = np.square(windows[..., ::2, ::2], dtype=np.float32).sum((2, 3)).ravel()
    order = np.argsort(ink, kind="stable")[np.count_nonzero(ink < 0.1 * ink.max()) :]
    chosen = np.unique(order[np.round(np.array(PROBE_RANKS) * (len(order) - 1)).astype(int)])
    return np.hstack([windows[divmod(int(index), windows.shape[1])] for index in chosen])


def _turned_back(shape: tuple[int, ...], turns: int) -> NDArray[np.float64]:
    """The matrix from the pixels of `np.rot90(image, turns)` to those of an image of `shape`."""
    matrix, (height, width) = np.eye(3), shape
    for _ in range(turns):
        matrix, height, width = matrix @ np.array([[0, -1, width - 1], [1, 0, 0], [0, 0, 1]]), width, height
    return matrix


def frame(gray: Mask) -> Framed:
    """Probes a few windows for the size, then looks at the whole, and again if that shows the probe wrong."""
    most = min(MOST_ZOOM, np.sqrt(MOST_VIEW_PIXELS / gray.size))
    least = min(CELL / min(gray.shape), FIRST_ZOOM)
    zoom, turns = max(min(FIRST_ZOOM, FIRST_SIDE / max(gray.shape)), least), 0
    view = network.stretched(network.darkness_at(gray, zoom))

    def rezoom(log_size: float) -> bool:
        nonlocal zoom, view
        wanted = float(np.clip(zoom / np.exp(log_size), least, most))
        if changed := abs(np.log(wanted / zoom)) > NOT_WORTH_RESIZING:
            zoom, view = wanted, network.stretched(network.darkness_at(gray, wanted))
        return changed

    for _ in range(PROBES):
        log_size, turns = _size_and_turn(network.look(_probe(view)))
        if not rezoom(log_size) or abs(log_size) < NEAR_ENOUGH_TO_PROBE:
            break
    for passes_left in reversed(range(PASSES)):
        maps = network.look(_padded(np.ascontiguousarray(np.rot90(view, turns)), STRIDE))
        log_size, more_turns = _size_and_turn(maps)
        if not passes_left or not ((abs(log_size) > NEAR_ENOUGH_TO_KEEP and rezoom(log_size)) or more_turns):
            break
        turns = (turns + more_turns) % 4
    to_view = _turned_back(view.shape, turns) @ scaling(0.5, -2 * CELL, -2 * CELL)
    return Framed(maps, scaling(1 / zoom) @ to_view, turns)
