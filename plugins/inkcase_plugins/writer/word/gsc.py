"""Gradient, structural and concavity features of a binarised word (after Favata and Srikantan, 1996)."""

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask

GRID = 4
# Each structural rule asks that two neighbours (dy, dx) of an edge pixel have gradients near given
# directions, in twelfths of a turn: both edges of horizontal, vertical and diagonal strokes, then corners.
RULES = (
    *((((0, -1), facing), ((0, 1), facing)) for facing in (3, 9)),
    *((((-1, 0), facing), ((1, 0), facing)) for facing in (0, 6)),
    *((((1, -1), facing), ((-1, 1), facing)) for facing in (1.5, 7.5)),
    *((((-1, -1), facing), ((1, 1), facing)) for facing in (4.5, 10.5)),
    (((0, 2), 3), ((2, 0), 0)),
    (((0, -2), 3), ((2, 0), 6)),
    (((0, 2), 9), ((-2, 0), 0)),
    (((0, -2), 9), ((-2, 0), 6)),
)
# The share of a cell's pixels that sets each bit.
THRESHOLDS = np.repeat([0.02, 0.012, 0.004, 0.16, 0.02, 0.04], [12, 8, 4, 1, 2, 5])


def _cuts(profile: NDArray[np.integer]) -> NDArray[np.intp]:
    """Grid lines that give each strip the same amount of ink."""
    total = np.cumsum(profile)
    return np.array([0, *np.searchsorted(total, total[-1] * np.arange(1, GRID) / GRID), len(profile)])


def gsc(word: Mask) -> NDArray[np.bool_]:
    """512 bits. For each cell of a 4×4 grid: 12 gradient directions, 12 structural rules, ink density,
    long horizontal and vertical strokes, and concavities that open up, down, left, right or not at all."""
    x, y, width, height = cv2.boundingRect(word)
    ink = np.pad(word[y : y + height, x : x + width] > 0, 3)
    soft = cv2.GaussianBlur(ink.astype(np.float32), (3, 3), 0.8)
    size, angle = cv2.cartToPolar(cv2.Sobel(soft, -1, 1, 0), cv2.Sobel(soft, -1, 0, 1))
    edge, direction = size > 1.2, angle * (6 / np.pi)
    maps = [edge & (np.round(direction) % 12 == bin_) for bin_ in range(12)]

    def faces(offset: tuple[int, int], facing: float) -> NDArray[np.bool_]:
        near = edge & (np.abs((direction - facing + 6) % 12 - 6) <= 1)
        return np.roll(near, (-offset[0], -offset[1]), (0, 1))

    maps += [edge & faces(*first) & faces(*second) for first, second in RULES]
    maps.append(ink)
    for shape in ((1, max(width // 12, 3)), (max(height // 6, 3), 1)):
        maps.append(cv2.morphologyEx(ink.astype(np.uint8), cv2.MORPH_OPEN, np.ones(shape, np.uint8)) > 0)
    walls = [
        np.flip(np.logical_or.accumulate(np.flip(ink, flip), axis), flip)
        for axis, flip in ((0, ()), (0, (0,)), (1, ()), (1, (1,)))
    ]
    closed = np.sum(walls, 0)
    maps += [~ink & (closed == 3) & ~wall for wall in walls] + [~ink & (closed == 4)]

    rows, columns = _cuts(ink.sum(1)), _cuts(ink.sum(0))
    counts = np.add.reduceat(np.add.reduceat(np.array(maps, np.int32), rows[:-1], 1), columns[:-1], 2)
    areas = np.maximum(np.outer(np.diff(rows), np.diff(columns)), 1)
    return (counts / areas > THRESHOLDS[:, None, None]).transpose(1, 2, 0).ravel()
