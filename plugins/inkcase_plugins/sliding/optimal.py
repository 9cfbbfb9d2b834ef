"""The shortest solution of a board up to 4×4, by IDA* (Korf, 1985) on the best of several pattern sums."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from inkcase_plugins.grid.search import TIME_LIMIT, finishes
from inkcase_plugins.sliding import patterns

Ints = NDArray[np.int64]
SLICE = 2_000_000  # nodes
LONGEST = 82  # no 4×4 position needs more than 80 moves
BOUND, DEPTH, NODES = range(3)


@cache
def _views(side: int) -> tuple[patterns.Table, Ints, Ints, Ints]:
    """Each partition is looked up twice: as the board is, and mirrored in its main diagonal.

    Returns the tables, where each of a view's groups starts in them, each tile's group in each view, and what
    each tile at each place adds to that group's index.
    """
    joined, starts = patterns.tables(side)
    straight = np.arange(side * side)
    groups = np.zeros((side * side, 2 * len(starts)), np.int64)
    terms = np.zeros((side * side, side * side, 2 * len(starts)), np.int64)
    for number, partition in enumerate(patterns.PARTITIONS[side]):
        for view, places in enumerate((straight, straight.reshape(side, side).T.ravel()), 2 * number):
            for group, tiles in enumerate(partition):
                for index, tile in enumerate(tiles):
                    groups[places[tile - 1] + 1, view] = group
                    terms[places[tile - 1] + 1, :, view] = places << 4 * index
    return joined, np.repeat(starts, 2, 0), groups, terms


@njit(cache=True)
def _advance(
    board: Ints,
    around: Ints,
    joined: patterns.Table,
    groups: Ints,
    terms: Ints,
    indices: Ints,
    sums: Ints,
    gaps: Ints,
    tried: Ints,
    state: Ints,
) -> bool:
    """By depth: `sums` has each view's estimate, `gaps` the gap's place and `tried` the directions tried."""
    bound, depth, nodes, views = state[BOUND], state[DEPTH], 0, len(indices)
    while nodes < SLICE and sums[depth, 0]:
        gap = gaps[depth]
        if tried[depth] == 4:
            if depth == 0:
                bound, tried[0] = bound + 2, 0
                continue
            to, step = gaps[depth - 1], -1
        else:
            to, step = around[gap, tried[depth]], 1
            tried[depth] += 1
            if to < 0 or (depth and to == gaps[depth - 1]):
                continue
            nodes += 1
            tile = board[to]
            for view in range(views):
                index = indices[view, groups[tile, view]]
                moved = index + terms[tile, gap, view] - terms[tile, to, view]
                sums[depth + 1, view] = sums[depth, view] - joined[index] + joined[moved]
                if depth + 1 + sums[depth + 1, view] > bound:
                    step = 0
                    break
            if not step:
                continue
            gaps[depth + 1], tried[depth + 1] = to, 0
        tile = board[to]
        for view in range(views):
            indices[view, groups[tile, view]] += terms[tile, gap, view] - terms[tile, to, view]
        board[gap], board[to] = tile, 0
        depth += step
    state[BOUND], state[DEPTH] = bound, depth
    state[NODES] += nodes
    return bool(sums[depth, 0] == 0)


def shortest(tiles: Sequence[int], side: int, seconds: float = TIME_LIMIT) -> tuple[list[int] | None, int]:
    """The places that the gap goes through (None at the time limit), and the nodes generated."""
    joined, starts, groups, terms = _views(side)
    board, indices = np.array(tiles, np.int64), starts.copy()
    for place, tile in enumerate(tiles):
        indices[np.arange(len(indices)), groups[tile]] += terms[tile, place]
    sums = np.zeros((LONGEST, len(indices)), np.int64)
    sums[0] = joined[indices].sum(1)
    gaps, tried, state = (
        np.zeros(LONGEST, np.int64),
        np.zeros(LONGEST, np.int64),
        np.array([sums[0].max(), 0, 0]),
    )
    gaps[0], around = tiles.index(0), patterns.neighbours(side)
    done = finishes(
        lambda: _advance(board, around, joined, groups, terms, indices, sums, gaps, tried, state), seconds
    )
    return gaps[1 : state[DEPTH] + 1].tolist() if done else None, int(state[NODES])
