"""Constraint propagation with backtracking. A cell's candidates are the bits of one number."""

import numpy as np
from numba import njit
from numpy.typing import NDArray

from inkcase_plugins.common.grid.search import TIME_LIMIT, VERDICTS, Verdict, finishes

Cells = NDArray[np.int16]
_INDEX = np.arange(81).reshape(9, 9)
UNITS = np.vstack([_INDEX, _INDEX.T, _INDEX.reshape(3, 3, 3, 3).swapaxes(1, 2).reshape(9, 9)]).astype(
    np.uint8
)
_SHARED = np.array([np.isin(np.arange(81), UNITS[np.any(cell == UNITS, 1)]) for cell in range(81)]) & ~np.eye(
    81, dtype=bool
)
_PEERS = np.nonzero(_SHARED)[1].reshape(81, 20).astype(np.uint8)
_BITS = np.array([mask.bit_count() for mask in range(512)], np.uint8)
ALL = 511
SLICE = 20_000  # guesses


# The inner loops below do arithmetic on flags, so that the compiled code has no branch to mispredict.
@njit(cache=True)
def _propagate(cells: Cells, queue: NDArray[np.uint8], waiting: int) -> bool:
    """Apply naked and hidden singles, starting from the cells in the queue. False on a contradiction."""
    while waiting:
        while waiting:
            waiting -= 1
            cell = queue[waiting]
            digit = cells[cell]
            for index in range(20):
                peer = _PEERS[cell, index]
                before = cells[peer]
                after = before & ~digit
                if after == 0:
                    return False
                cells[peer] = after
                queue[waiting] = peer
                waiting += (after != before) & (after & (after - 1) == 0)
        for unit in range(27):
            once = twice = placed = 0
            for index in range(9):
                mask = cells[UNITS[unit, index]]
                twice |= once & mask
                once |= mask
                placed |= mask * (mask & (mask - 1) == 0)
            if once != ALL:
                return False
            hidden = once & ~twice & ~placed
            if hidden:
                for index in range(9):
                    cell = UNITS[unit, index]
                    mask = cells[cell] & hidden
                    if mask:
                        if mask & (mask - 1):
                            return False
                        cells[cell] = mask
                        queue[waiting] = cell
                        waiting += 1
    return True


@njit(cache=True)
def _best_cell(cells: Cells) -> int:
    """Of those with fewest candidates, the one that shares them with the most open peers; -1 if all
    are set."""
    best, best_rank = -1, 1 << 20
    for cell in range(81):
        count = int(_BITS[cells[cell]])
        if count > 1 and count * 64 - 63 < best_rank:
            rank = count * 64
            for index in range(20):
                peer = cells[_PEERS[cell, index]]
                rank -= (peer & cells[cell] != 0) * (1 + (_BITS[peer] == 2))
            if rank < best_rank:
                best, best_rank = cell, rank
    return best


@njit(cache=True)
def _advance(givens: Cells, stack: Cells, state: NDArray[np.int64], solution: Cells) -> bool:
    """`state` is (depth of the stack or -1 at the start, solutions so far). The last column of a stack's row
    is the cell whose candidates have just been cut."""
    queue = np.empty(128, np.uint8)
    depth = state[0]
    if depth < 0:
        waiting = 0
        for cell in range(81):
            stack[0, cell] = 1 << (givens[cell] - 1) if givens[cell] else ALL
            queue[waiting] = cell
            waiting += givens[cell] > 0
        depth, stack[0, 81] = int(_propagate(stack[0], queue, waiting)), 0
    for _ in range(SLICE):
        if depth == 0 or state[1] == 2:
            return True
        cells = stack[depth - 1]
        queue[0] = cells[81]
        if _BITS[cells[cells[81]]] == 1 and not _propagate(cells, queue, 1):
            depth -= 1
            continue
        cell = _best_cell(cells)
        if cell < 0:
            state[1] += 1
            for each in range(81):
                solution[each] = _BITS[cells[each] - 1] + 1
            depth -= 1
        else:
            guess, cells[81] = cells[cell] & -cells[cell], cell
            for each in range(82):
                stack[depth, each] = cells[each]
            stack[depth, cell] = guess
            cells[cell] &= ~guess
            depth += 1
    state[0] = depth
    return False


def solve(givens: Cells, seconds: float = TIME_LIMIT) -> tuple[Verdict, Cells | None]:
    """For 81 digits with 0 for empty: how many solutions there are, and one of them."""
    stack, state, solution = np.empty((83, 82), np.int16), np.array([-1, 0]), np.empty(81, np.int16)
    if not finishes(lambda: _advance(givens, stack, state, solution), seconds):
        return "undecided", None
    return VERDICTS[state[1]], solution if state[1] else None


def conflicts(digits: Cells) -> NDArray[np.intp]:
    """The cells whose digit stands again in their row, column or box."""
    return np.flatnonzero((digits > 0) & (digits[_PEERS] == digits[:, None]).any(1))
