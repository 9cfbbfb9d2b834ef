"""Propagates over each run's digit combinations, and branches on the cell with fewest candidates."""

from dataclasses import dataclass

import numpy as np
from numba import njit
from numpy.typing import NDArray

from inkcase_plugins.common.grid.search import TIME_LIMIT, VERDICTS, Verdict, finishes

Ints = NDArray[np.int32]
Masks = NDArray[np.int16]
_SETS = np.arange(512)
_MEMBERS = _SETS[:, None] >> np.arange(9) & 1
_BITS, _SUMS = _MEMBERS.sum(1), _MEMBERS @ np.arange(1, 10)
SLICE = 2_000  # guesses


def _completions() -> NDArray[np.int16]:
    """[length, sum, digits used]: the digits that can be added on the way to such a run. Sum 0 is any sum."""
    table = np.zeros((10, 46, 512), np.int16)
    for whole in _SETS[1:]:
        parts = _SETS[_SETS & ~whole == 0]
        for total in (0, _SUMS[whole]):
            table[_BITS[whole], total, parts] |= (whole & ~parts).astype(np.int16)
    return table


_COMPLETIONS = _completions()


@njit(cache=True)
def _narrow(
    cells: Masks, run: Ints, completions: Masks, reached: Masks, marks: NDArray[np.uint8], kept: Masks
) -> bool:
    """Leave in `kept` only the candidates that some filling of the run uses. False if there is none.

    Goes forward through the sets of digits that the first cells can use up, then back along those that work.
    """
    length, start, end = run[0], 0, 1
    reached[0] = 0
    for position in range(length):
        count, mask = end, cells[run[2 + position]]
        for index in range(start, end):
            used = reached[index]
            options = mask & completions[used]
            while options:
                more = used | (options & -options)
                options &= options - 1
                reached[count] = more
                count += marks[more] == 0
                marks[more] = 1
        start, end, kept[position] = end, count, 0
    for index in range(start, end):
        marks[reached[index]] = 2
    for index in range(start - 1, -1, -1):
        used = reached[index]
        position = _BITS[used]
        options = cells[run[2 + position]] & completions[used]
        while options:
            digit = options & -options
            options &= options - 1
            if marks[used | digit] == 2:
                marks[used] = 2
                kept[position] |= digit
    for index in range(end):
        marks[reached[index]] = 0
    return bool(end > start)


@njit(cache=True)
def _advance(
    runs: Ints,
    homes: Ints,
    table: Masks,
    stack: Masks,
    state: NDArray[np.int64],
    blame: NDArray[np.float64],
    solution: Masks,
) -> bool:
    """A run is (length, sum, cells…), and `homes` gives each cell's two runs. `state` is (depth of the stack,
    solutions so far). The last column of a stack's row is the cell just cut, or -1 for all of them."""
    reached, marks, kept = np.empty(513, np.int16), np.zeros(512, np.uint8), np.empty(9, np.int16)
    queue, queued, size = np.empty(len(runs), np.int32), np.zeros(len(runs), np.bool_), len(homes)
    for _ in range(SLICE):
        if state[0] == 0 or state[1] == 2:
            return True
        cells, head, waiting, alive = stack[state[0] - 1], 0, 0, True
        for length in range(1, 10 if cells[size] < 0 else 1):  # short runs first: they are cheap and say most
            for run in range(len(runs)):
                if runs[run, 0] == length:
                    queue[waiting], queued[run] = run, True
                    waiting += 1
        if cells[size] >= 0:
            for run in homes[cells[size], :2]:
                queue[waiting], queued[run] = run, True
                waiting += 1
        while waiting:
            run = queue[head]
            head, waiting, queued[run] = (head + 1) % len(runs), waiting - 1, False
            if alive and not _narrow(
                cells, runs[run], table[runs[run, 0], runs[run, 1]], reached, marks, kept
            ):
                alive = False
                blame[run] += 1
            for position in range(runs[run, 0] if alive else 0):
                cell = runs[run, 2 + position]
                other = homes[cell, 0] + homes[cell, 1] - run
                if cells[cell] != kept[position] and not queued[other]:
                    queue[(head + waiting) % len(runs)], queued[other] = other, True
                    waiting += 1
                cells[cell] = kept[position]
        best, fewest = -1, np.inf
        for cell in range(size if alive else 0):  # runs that have often failed are settled first
            count = _BITS[cells[cell]]
            rank = count / (blame[homes[cell, 0]] + blame[homes[cell, 1]])
            if count > 1 and rank < fewest:
                best, fewest = cell, rank
        if best >= 0:
            guess, cells[size] = cells[best] & -cells[best], best
            for cell in range(size + 1):
                stack[state[0], cell] = cells[cell]
            stack[state[0], best] = guess
            cells[best] &= ~guess
            state[0] += 1
            continue
        state[0] -= 1
        state[1] += alive
        for cell in range(size if alive else 0):
            solution[cell] = _BITS[cells[cell] - 1] + 1
    return False


@dataclass(frozen=True)
class Puzzle:
    white: NDArray[np.bool_]
    sums: Ints  # (rows, columns, 2): a block's down and across clues; 0 for none

    def runs(self) -> tuple[Ints, Ints, Ints, Ints]:
        """Each run's length and sum (0 without a clue), the (row, column, direction) of the block before it,
        and each white cell's two runs. White cells are numbered row by row."""
        lengths: list[NDArray[np.intp]] = []
        sums, heads, homes = [], [], []
        for direction, white in enumerate((self.white.T, self.white)):
            first = white & ~np.pad(white, ((0, 0), (1, 0)))[:, :-1]
            number = (np.cumsum(first) - 1).reshape(white.shape)
            line, along = np.nonzero(first)
            row, column = (line, along - 1) if direction else (along - 1, line)
            homes.append((number if direction else number.T)[self.white] + sum(len(each) for each in lengths))
            lengths.append(np.bincount(number[white]))
            sums.append(np.where(along > 0, self.sums[row, column, direction], 0))
            heads.append(np.column_stack([row, column, np.full(len(row), direction)]))
        return (
            np.concatenate(lengths),
            np.concatenate(sums),
            np.vstack(heads),
            np.column_stack(homes).astype(np.int32),
        )

    def impossible_clues(self) -> list[tuple[int, int, int]]:
        """(row, column, direction) of each clue that has no run, or that no run of its length can meet."""
        lengths, sums, heads, _ = self.runs()
        met = (lengths <= 9) & (_COMPLETIONS[np.minimum(lengths, 9), sums, 0] > 0)
        unmet = self.sums > 0
        unmet[tuple(heads[met & (sums > 0)].T)] = False
        return [(row, column, direction) for row, column, direction in np.argwhere(unmet).tolist()]


def solve(puzzle: Puzzle, seconds: float = TIME_LIMIT) -> tuple[Verdict, Masks | None]:
    """How many solutions there are, and one of them, with 0 outside the white cells."""
    lengths, sums, heads, homes = puzzle.runs()
    totals = np.bincount(heads[:, 2], sums)
    # Every clue needs a run; and where every run has a clue, across and down add up the same digits.
    if (
        lengths.max() > 9
        or np.count_nonzero(sums) != np.count_nonzero(puzzle.sums)
        or (sums.all() and totals[0] != totals[1])
    ):
        return "none", None
    runs = np.zeros((len(lengths), 11), np.int32)
    runs[:, 0], runs[:, 1] = lengths, sums
    runs[:, 2:][np.arange(9) < lengths[:, None]] = np.argsort(homes.ravel(), kind="stable") // 2
    stack, state = np.empty((len(homes) + 2, len(homes) + 1), np.int16), np.array([1, 0])
    stack[0], stack[0, -1] = 511, -1
    blame, digits = np.ones(len(runs)), np.empty(len(homes), np.int16)
    if not finishes(lambda: _advance(runs, homes, _COMPLETIONS, stack, state, blame, digits), seconds):
        return "undecided", None
    solution = np.zeros(puzzle.white.shape, np.int16)
    solution[puzzle.white] = digits
    return VERDICTS[state[1]], solution if state[1] else None
