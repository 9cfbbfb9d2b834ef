"""A sliding puzzle's fields, and what follows from them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from math import isqrt

import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Field, Finding, InkcaseError, Mark, Reading, Step
from inkcase_plugins.common.grid import doubt
from inkcase_plugins.common.grid.cells import Grid
from inkcase_plugins.common.grid.reader import GridReader, cell_name, inset, number_fields, number_in, written
from inkcase_plugins.sliding import patterns
from inkcase_plugins.sliding.solver import parity, solve

LARGEST = 10
MOST_STEPS = 400  # shown one by one; a longer solution is only listed
LEGEND = "Each tile's reading is in its corner."
ARROW_LEGEND = "The arrow shows the first move."


def _tiles(fields: Sequence[Field]) -> list[int]:
    return [number_in(field, 99) for field in fields]


def _is_complete(fields: Sequence[Field]) -> bool:
    return sorted(_tiles(fields)) == list(range(len(fields)))


def _steps(fields: Sequence[Field], moves: Sequence[int]) -> Iterator[Step]:
    """Each position, drawn over the page with the move that comes next."""
    tiles, covers = _tiles(fields), [Mark("patch", inset(field.place, 0.04, 0.04, 0.92)) for field in fields]
    for number, move in enumerate((*moves, 0), 1):
        marks = list(covers)
        for field, tile in zip(fields, tiles, strict=True):
            marks += written(field, tile, "note" if tile == move else "plain") if tile else []
        here, gap = tiles.index(move), tiles.index(0)
        if move:
            start, end = (np.mean(fields[place].place, 0) for place in (here, gap))
            points = np.round([start + 0.5 * (end - start), end + 0.2 * (end - start)], 1).tolist()
            marks.append(Mark("arrow", tuple(map(tuple, points))))
        yield Step(f"Move {number} of {len(moves)}: slide {move}" if move else "Solved", tuple(marks))
        tiles[gap], tiles[here] = move, 0


class SlidingReader(GridReader):
    noun = "sliding puzzle"
    tables = (patterns.FILE,)

    def suits(self, grid: Grid) -> bool:
        """Square, and nearly all of its numbers differ and belong to a board of that size."""
        numbers = grid.cells.numbers.argmax(1)
        different = len(np.unique(numbers[numbers < numbers.size]))
        return grid.shape[0] == grid.shape[1] <= LARGEST and different > 0.7 * numbers.size

    def check_size(self, rows: int, columns: int) -> None:
        if rows != columns or not 2 <= rows <= LARGEST:
            raise InkcaseError(f"A sliding puzzle is square, from 2×2 to {LARGEST}×{LARGEST}.")

    def fields(self, grid: Grid, offset: NDArray[np.floating]) -> tuple[Field, ...]:
        return number_fields(grid, offset, int(np.prod(grid.shape)) - 1)

    def parse(self, text: str) -> Reading:
        words = re.findall(r"[^\s,;|\[\]()]+", text)
        side = isqrt(len(words))
        if side**2 != len(words):
            raise InkcaseError(
                f"A sliding puzzle has a square number of tiles, with 0 for the gap; this has {len(words)}."
            )
        self.check_size(side, side)
        return Reading(tuple(Field(cell_name(*divmod(i, side)), (), word) for i, word in enumerate(words)))

    def conclude(self, reading: Reading) -> Finding:
        fields = (
            reading.fields if _is_complete(reading.fields) else doubt.settled(reading.fields, _is_complete)
        )
        tiles, side, complete = _tiles(fields), isqrt(len(fields)), _is_complete(fields)
        moves, optimal, wrong = None, None, []
        if not complete:
            counts = Counter(tiles)
            wrong = [
                f.name
                for f, tile in zip(fields, tiles, strict=True)
                if counts[tile] > 1 or tile >= len(tiles)
            ]
            missing = ", ".join(str(tile or "the gap") for tile in range(len(tiles)) if not counts[tile])
            headline = "Not a full set of tiles"
            statement = (
                f"As read, this is not a sliding puzzle's set of tiles. Missing: {missing}. "
                f"Repeated or too large: {', '.join(wrong)}."
            )
        elif sum(counted := parity(tiles)) % 2:
            rows = f", plus the rows below the gap ({counted[1]})," if side % 2 == 0 else ""
            headline = "Cannot be solved"
            statement = (
                "This position cannot be solved. The number of pairs of tiles out of order "
                f"({counted[0]}){rows} is odd. "
                "No move changes that, and in the goal it is even. "
                "Exchanging any two tiles would make it solvable."
            )
        else:
            moves, optimal = solve(tiles)
            count = "1 move" if len(moves) == 1 else f"{len(moves)} moves"
            headline = f"{count} ({'optimal' if optimal else 'not optimal'})" if moves else "Already solved"
            quality = (
                "No solution is shorter."
                if optimal
                else "This solution is not optimal; whether a shorter one exists is undecided."
            )
            statement = (
                f"This position is solved in {count}. {quality}"
                if moves
                else "This position is already solved."
            )
        board = np.reshape(tiles, (side, side)).tolist()
        steps = (
            tuple(_steps(fields, moves))
            if moves and reading.outline and len(moves) * len(tiles) < 25 * MOST_STEPS
            else ()
        )
        marks = [
            mark
            for field, tile in zip(fields, tiles, strict=True)
            if tile
            for mark in written(field, tile, corner=True)
        ]
        finding = Finding(
            headline,
            statement,
            data={
                "kind": "sliding",
                "reading": board,
                "solvable": moves is not None,
                "moves": moves,
                "optimal": optimal,
            },
            remarks=(f"Slide these tiles in turn: {', '.join(map(str, moves))}.",) if moves else (),
            marks=(*marks, *(mark for step in steps[:1] for mark in step.marks if mark.shape == "arrow")),
            legend=f"{LEGEND} {ARROW_LEGEND}" if steps else LEGEND,
            tables=doubt.grid_tables("As read", board),
            steps=steps,
            clipboard=" ".join(map(str, tiles)),
        )
        return doubt.finished(finding, reading, fields, lambda _: complete, wrong)
