"""Additive pattern databases (Korf and Felner, 2002).

A table gives, for the places of a group of tiles, the fewest moves of those tiles that bring them home. It is
indexed by four bits a tile. The groups of one partition share no tile, so their values add.
"""

from functools import cache
from typing import Any

import numpy as np
from numba import njit
from numpy.typing import NDArray

import inkcase_models

FILE = "grid/patterns.npz"  # the tables for 4×4; the smaller ones take a moment to build
PARTITIONS = {
    2: (((1, 2, 3),),),
    3: (((1, 2, 3, 6), (4, 5, 7, 8)),),
    4: (
        ((1, 5, 6, 9, 10, 13), (7, 8, 11, 12, 14, 15), (2, 3, 4)),
        ((1, 2, 3, 5, 6, 7), (9, 10, 11, 13, 14, 15), (4, 8, 12)),
        ((3, 4, 7, 8, 11, 12), (1, 2, 5, 6, 9, 13), (10, 14, 15)),
        ((2, 3, 4, 6, 7, 8), (1, 5, 9, 10, 13, 14), (11, 12, 15)),
        ((1, 2, 3, 4, 5, 8), (6, 7, 10, 11, 12, 15), (9, 13, 14)),
    ),
}
Table = NDArray[np.uint8]


def neighbours(side: int) -> NDArray[np.int64]:
    """For each place, the places above, left, right and below; -1 off the board."""
    places = np.pad(np.arange(side * side).reshape(side, side), 1, constant_values=-1)
    around = (places[:-2, 1:-1], places[1:-1, :-2], places[1:-1, 2:], places[2:, 1:-1])
    return np.stack(around, -1).reshape(-1, 4)


@njit(cache=True)
def _spread(gaps: Any, free: int, beside: NDArray[np.int64]) -> int:
    """All the free places that a gap at any of these can reach."""
    while beside[gaps] & free & ~gaps:
        gaps |= beside[gaps] & free
    return gaps


@njit(cache=True)
def _search(home: int, tiles: int, around: NDArray[np.int64], beside: NDArray[np.int64]) -> Table:
    """Breadth first from home. For each arrangement, a mask holds the places of the gap reached so far."""
    size = 1 << 4 * tiles
    table = np.zeros(size, np.uint8)
    seen, front, following = np.zeros(size, np.uint16), np.zeros(size, np.uint16), np.zeros(size, np.uint16)
    front[home], depth, found = 1 << len(around) - 1, 0, True
    while found:
        found = False
        for index in range(size):
            if front[index] & ~seen[index]:
                free = (1 << len(around)) - 1
                for tile in range(tiles):
                    free &= ~(1 << (index >> 4 * tile & 15))
                gaps = _spread(np.int64(front[index]) & ~np.int64(seen[index]), free, beside)
                if not seen[index]:
                    table[index] = depth
                seen[index] |= gaps
                found = True
                for tile in range(tiles):
                    place = index >> 4 * tile & 15
                    for to in around[place]:
                        if to >= 0 and gaps >> to & 1:
                            following[index + (to - place << 4 * tile)] |= 1 << place
            front[index] = 0
        front, following, depth = following, front, depth + 1
    return table


def manhattan(side: int, group: tuple[int, ...]) -> Table:
    """The same table if tiles could pass through each other."""
    row, column = np.divmod(np.arange(16), side)
    total = np.zeros(1, np.uint8)
    for tile in group:
        total = (
            (abs(row - row[tile - 1]) + abs(column - column[tile - 1])).astype(np.uint8)[:, None] + total
        ).ravel()
    return total


def build(side: int, group: tuple[int, ...]) -> Table:
    around, masks = neighbours(side), np.arange(1 << side * side)
    beside = np.zeros_like(masks)
    for place, others in enumerate(around):
        beside |= (masks >> place & 1) * sum(1 << int(other) for other in others if other >= 0)
    return _search(sum(tile - 1 << 4 * index for index, tile in enumerate(group)), len(group), around, beside)


def name(group: tuple[int, ...]) -> str:
    return "-".join(map(str, group))


def packed(group: tuple[int, ...]) -> Table:
    """For the file: half of what a table adds to the Manhattan distance, two values to a byte."""
    table = build(4, group)
    extra = (np.maximum(table, distance := manhattan(4, group)) - distance) // 2
    return (extra[::2] | extra[1::2] << 4).astype(np.uint8)


@cache
def tables(side: int) -> tuple[Table, NDArray[np.int64]]:
    """All the tables end to end, and where each starts: (partitions, groups)."""
    groups = [group for partition in PARTITIONS[side] for group in partition]
    starts = np.cumsum([0, *(16 ** len(group) for group in groups)])
    joined = np.empty(starts[-1], np.uint8)
    for group, start, end in zip(groups, starts, starts[1:], strict=False):
        if side < 4:
            joined[start:end] = build(side, group)
            continue
        with np.load(inkcase_models.FOLDER / FILE) as file:
            pairs = file[name(group)].astype("<u2")
        joined[start:end] = ((pairs & 15) << 1 | (pairs & 240) << 5).view(np.uint8) + manhattan(4, group)
    return joined, starts[:-1].reshape(len(PARTITIONS[side]), -1)
