"""The shortest solution of a board up to 4×4, by IDA* (Korf, 1985) on the best of several pattern sums."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numba import njit
from numpy.typing import NDArray

from inkcase_plugins.common.grid.search import finishes
from inkcase_plugins.sliding import patterns

Ints = NDArray[np.int64]
TIME_LIMIT = 20.0  # seconds; the very hardest positions take longer
SLICE = 2_000_000  # nodes
LONGEST = 82  # no 4×4 position needs more than 80 moves
BOUND, DEPTH, TAKEN, NODES = range(4)
SPENT = 1 << 20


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
def _is_repeat(gaps: Ints, depth: int, to: int) -> bool:
    """Whether the move undoes the last, or is the sixth round a square. Six one way round equal six the
    other way, so only one of the two is followed."""
    if depth >= 5 and to == gaps[depth - 3] and gaps[depth] == gaps[depth - 4] > gaps[depth - 2]:
        return bool(gaps[depth - 1] == gaps[depth - 5])
    return bool(depth > 0 and to == gaps[depth - 1])


@njit(cache=True)
def _advance(
    board: Ints,
    around: Ints,
    joined: patterns.Table,
    groups: Ints,
    terms: Ints,
    indices: Ints,
    sums: Ints,
    ranks: Ints,
    gaps: Ints,
    state: Ints,
) -> bool:
    """By depth: `gaps` has the gap's place and, for each move from there, `sums` has each view's estimate
    and `ranks` their total, or SPENT. The most promising move is followed first."""
    bound, depth, taken, nodes, views = state[BOUND], state[DEPTH], state[TAKEN], 0, len(indices)
    while nodes < SLICE:
        gap = gaps[depth]
        if taken >= 0 and sums[depth, taken, 0] == 0:
            break
        for move in range(4 if taken >= 0 else 0):  # only on first coming to a position
            to, ranks[depth, move] = around[gap, move], SPENT
            if to < 0 or _is_repeat(gaps, depth, to):
                continue
            nodes += 1
            tile, total = board[to], 0
            for view in range(views):
                index = indices[view, groups[tile, view]]
                moved = index + terms[tile, gap, view] - terms[tile, to, view]
                estimate = sums[depth, taken, view] - joined[index] + joined[moved]
                if depth + 1 + estimate > bound:
                    total = SPENT
                    break
                sums[depth + 1, move, view] = estimate
                total += estimate
            ranks[depth, move] = total
        taken = 0
        for move in range(1, 4):
            taken = move if ranks[depth, move] < ranks[depth, taken] else taken
        if ranks[depth, taken] < SPENT:
            to, ranks[depth, taken] = around[gap, taken], SPENT
            depth += 1
        elif depth:
            to, taken = gaps[depth - 1], -1
            depth -= 1
        else:
            bound, taken = bound + 2, 0
            continue
        tile = board[to]
        for view in range(views):
            indices[view, groups[tile, view]] += terms[tile, gap, view] - terms[tile, to, view]
        board[gap], board[to], gaps[depth] = tile, 0, to
    state[BOUND], state[DEPTH], state[TAKEN] = bound, depth, taken
    state[NODES] += nodes
    return nodes < SLICE


def shortest(tiles: Sequence[int], side: int, seconds: float = TIME_LIMIT) -> tuple[list[int] | None, int]:
    """The places that the gap goes through (None at the time limit), and the nodes generated."""
    joined, starts, groups, terms = _views(side)
    board, indices = np.array(tiles, np.int64), starts.copy()
    for place, tile in enumerate(tiles):
        indices[np.arange(len(indices)), groups[tile]] += terms[tile, place]
    sums, ranks = np.zeros((LONGEST, 4, len(indices)), np.int64), np.zeros((LONGEST, 4), np.int64)
    sums[0] = joined[indices].sum(1)
    gaps, state = np.full(LONGEST, tiles.index(0), np.int64), np.array([sums[0].max(), 0, 0, 0], np.int64)
    arguments = board, patterns.neighbours(side), joined, groups, terms, indices, sums, ranks, gaps, state
    done = finishes(lambda: _advance(*arguments), seconds)
    return gaps[1 : state[DEPTH] + 1].tolist() if done else None, int(state[NODES])
