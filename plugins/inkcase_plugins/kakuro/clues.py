"""Which of a Kakuro's cells are blocks, and what their clues say."""

from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Field
from inkcase_plugins.common.grid import cells, inputs
from inkcase_plugins.common.grid.cells import Grid
from inkcase_plugins.common.grid.reader import MOST_ALTERNATIVES, cell_name, corners

Floats = NDArray[np.float64]
HIGHEST = 45
LEADS = 12.0  # a clue makes a white cell after it this much likelier; a block with none, this much less
UNSURE = 0.55  # the most confidence given to "no clue" before a run


def clue_text(down: int, across: int) -> str:
    return f"{down or ''}\\{across or ''}" if down or across else "#"


def block_odds(grid: Grid) -> Floats:
    """By looks alone. The network sees each cell at one brightness, so darkness is weighed here."""
    white, block = grid.cells.block.T.astype(float).reshape(2, *grid.shape) + 1e-4
    pictures = cells.pictures(grid.gray, grid.nodes, inputs.WHOLE, side=32).astype(np.float32) + 1
    shades = np.median(pictures[:, 6:-6:3, 6:-6:3], (1, 2))
    across, down = (pictures[:, 6:-6].mean(1), pictures[:, :, 6:-6].mean(2))
    edges = np.median([ends.min(1) for side in (across, down) for ends in (side[:, :5], side[:, -5:])], 0)
    unruled = (edges > 0.9 * shades).reshape(grid.shape)  # a white cell in a shadow still has darker lines
    shades = shades.reshape(grid.shape)
    darkness = unruled * np.clip((0.65 - shades / cv2.dilate(shades, np.ones((5, 5), np.uint8))) / 0.3, 0, 1)
    return block / white * 3e4**darkness


def _blocks(odds: Floats, clued: Floats) -> Floats:
    """The chance that each cell is a block, given what stands above it and to its left."""
    block = np.zeros_like(odds)
    for r, c in np.ndindex(odds.shape):
        own = odds[r, c]
        for direction, before in enumerate(((r - 1, c), (r, c - 1))):
            own *= 1e4 if min(before) < 0 else LEADS ** (block[before] * (1 - 2 * clued[*before, direction]))
        own *= LEADS ** (2 * clued[r, c].max() ** 2)
        block[r, c] = own / (1 + own)
    return block


@lru_cache(1)
def blocks_and_sums(grid: Grid) -> tuple[Floats, Floats]:
    """Each cell's chance of being a block, and of each down and across sum from 0 (none)."""
    odds = block_odds(grid)
    likely = np.flatnonzero((odds > 0.002) | (np.indices(grid.shape) == 0).any(0))
    sums = np.zeros((*grid.shape, 2, HIGHEST + 1))
    sums[..., 0] = 1
    for direction, part in enumerate((inputs.DOWN, inputs.ACROSS)):
        chances = cells.read(grid.gray, grid.nodes, part, likely).numbers[:, : HIGHEST + 1] + 1e-9
        sums.reshape(-1, 2, HIGHEST + 1)[likely, direction] = chances / chances.sum(1, keepdims=True)
    return _blocks(odds, 1 - sums[..., 0]), sums


def cell_fields(grid: Grid, offset: NDArray[np.floating]) -> tuple[Field, ...]:
    block, sums = blocks_and_sums(grid)
    sums = sums.copy()
    # A triangle that faces a white cell nearly always holds a clue, and one that does not nearly never.
    beyond = 1 - np.pad(block, (0, 2), constant_values=1)
    facing = np.dstack([beyond[1:-1, :-2], beyond[:-2, 1:-1]])
    runs = facing * np.dstack([beyond[2:, :-2], beyond[:-2, 2:]])
    sums[..., 1:] *= (0.003 + facing + LEADS * runs)[..., None]
    sums /= sums.sum(-1, keepdims=True)
    best, places = np.argsort(-sums)[..., :3], inputs.quads(grid.nodes) + offset
    found = []
    for cell, place in zip(np.ndindex(grid.shape), places, strict=True):
        (down, across), (downs, acrosses) = sums[cell], best[cell].tolist()
        options = [(clue_text(d, a), block[cell] * down[d] * across[a]) for d in downs for a in acrosses]
        (text, confidence), *others = sorted([*options, (".", 1 - block[cell])], key=lambda pair: -pair[1])
        if text != "." and np.any((runs[cell] > 0.5) & (best[cell][:, 0] == 0)):
            confidence = min(confidence, UNSURE)
        alternatives = tuple((each, round(float(p), 5)) for each, p in others[:MOST_ALTERNATIVES] if p > 1e-4)
        found.append(Field(cell_name(*cell), corners(place), text, round(float(confidence), 5), alternatives))
    return tuple(found)
