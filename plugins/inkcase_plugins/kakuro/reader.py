"""A Kakuro's fields, and what follows from them. Each cell is one field, in the notation `.`, `#`, `D\\A`."""

import json
import re
from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Field, Finding, InkcaseError, Reading
from inkcase_plugins.common.grid import doubt, inputs, search
from inkcase_plugins.common.grid.cells import Chances, Grid
from inkcase_plugins.common.grid.reader import GridReader, cell_name, written
from inkcase_plugins.kakuro.clues import HIGHEST, block_odds, blocks_and_sums, cell_fields, clue_text
from inkcase_plugins.kakuro.solver import Puzzle, solve

MOST_LINES = 100


@lru_cache(4096)
def _cell(text: str) -> tuple[int, int, int] | None:
    """(white, down, across), or None if the text is not a cell."""
    if text in (".", "#"):
        return text == ".", 0, 0
    clue = re.fullmatch(r"\s*([0-9]{0,2})\s*\\\s*([0-9]{0,2})\s*", text)
    sums = [int(part or 0) for part in clue.groups()] if clue else [HIGHEST + 1]
    return (False, sums[0], sums[1]) if max(sums) <= HIGHEST else None


def puzzle_of(fields: Sequence[Field], size: Sequence[int]) -> Puzzle:
    parsed = [_cell(field.text) for field in fields]
    if None in parsed:
        field = fields[parsed.index(None)]
        raise InkcaseError(
            f"{field.name} must be . (white), # (block) or down\\across with sums up to "
            f"{HIGHEST}, not “{field.text}”."
        )
    table = np.array(parsed, np.int32).reshape(*size, 3)
    if not table[..., 0].any():
        raise InkcaseError("A Kakuro needs at least one white cell.")
    return Puzzle(table[..., 0] > 0, table[..., 1:])


class KakuroReader(GridReader):
    noun = "Kakuro"

    def suits(self, grid: Grid) -> bool:
        """Its top row and left column are blocks, and blocks that stand before a run hold numbers."""
        odds = block_odds(grid)
        if min(np.mean(odds[0] > 1), np.mean(odds[:, 0] > 1)) < 0.6:
            return False
        chances, sums = blocks_and_sums(grid)
        heads = (chances[:, :-1] > 0.5) & (chances[:, 1:] <= 0.5)
        return bool(np.sum(chances <= 0.5) >= 4 and np.mean(sums[:, :-1, 1, 0][heads] < 0.5) > 0.4)

    def check_size(self, rows: int, columns: int) -> None:
        if not 2 <= min(rows, columns) <= max(rows, columns) <= MOST_LINES:
            raise InkcaseError(
                f"A Kakuro has from 2 to {MOST_LINES} rows and columns, counting those of clues."
            )

    def trimmed(self, grid: Grid) -> Grid:
        """Without a margin that only looks like more blocks: one line of clues is kept above and to
        the left."""
        rows, columns = np.nonzero(blocks_and_sums(grid)[0] <= 0.5)
        top, left, bottom, right = (
            max(rows.min() - 1, 0),
            max(columns.min() - 1, 0),
            rows.max() + 1,
            columns.max() + 1,
        )
        if (bottom - top, right - left) == grid.shape:
            return grid
        kept = np.arange(np.prod(grid.shape)).reshape(grid.shape)[top:bottom, left:right].ravel()
        chances = Chances(*(getattr(grid.cells, head)[kept] for head in inputs.HEADS))
        return Grid(grid.gray, grid.nodes[top : bottom + 1, left : right + 1], chances)

    def fields(self, grid: Grid, offset: NDArray[np.floating]) -> tuple[Field, ...]:
        return cell_fields(grid, offset)

    def parse(self, text: str) -> Reading:
        try:
            rows = json.loads(text)["grid"]
            size = [len(rows), len(rows[0])]
            whole = all(
                isinstance(row, list) and len(row) == size[1] and all(isinstance(c, str) for c in row)
                for row in rows
            )
        except (ValueError, LookupError, TypeError, RecursionError):
            whole = False
        if not whole:
            raise InkcaseError(
                'A Kakuro is a JSON object whose "grid" is equal rows of strings, '
                'such as {"grid": [["#", "4\\\\"], ["\\\\4", "."]]}.'
            )
        self.check_size(*size)
        fields = (
            Field(cell_name(r, c), (), cell.strip())
            for r, row in enumerate(rows)
            for c, cell in enumerate(row)
        )
        return Reading(tuple(fields), {"size": size})

    def conclude(self, reading: Reading) -> Finding:
        fields, size = reading.fields, reading.layout["size"]
        verdict, solution = solve(puzzle_of(fields, size))

        def solvable(candidate: Sequence[Field]) -> bool:
            return (
                any(f.text == "." for f in candidate) and solve(puzzle_of(candidate, size), 0)[1] is not None
            )

        # Real Kakuro may have several solutions, so only a reading with none is second-guessed.
        if solution is None and (other := doubt.settled(fields, solvable)) != fields:
            fields, (verdict, solution) = other, solve(puzzle_of(other, size))
        puzzle = puzzle_of(fields, size)
        statement = (
            search.UNDECIDED
            if verdict == "undecided"
            else f"As read, this Kakuro has {search.WORDS[verdict]}."
        )
        impossible, remarks = [], []
        if verdict != "unique":
            lengths, sums, _, _ = puzzle.runs()
            impossible = [cell_name(row, column) for row, column, _ in puzzle.impossible_clues()]
            down, across = puzzle.sums.sum((0, 1))
            if impossible:
                statement += f" No run can meet the clues in {', '.join(impossible)}."
            elif sums.all() and down != across:
                statement += (
                    f" Its down clues add up to {down} and its across clues to {across}; they must be equal."
                )
            if bare := np.sum((sums == 0) & (lengths > 1)):
                remarks.append(f"Runs without a clue: {bare}. Their digits need only differ.")
        rows = [
            [clue_text(*puzzle.sums[r, c].tolist()) if not white else "." for c, white in enumerate(row)]
            for r, row in enumerate(puzzle.white.tolist())
        ]
        solved = None if solution is None else solution.tolist()
        digits = solution.ravel().tolist() if solution is not None else [0] * len(fields)
        title = "Solution" if verdict == "unique" else "One of the solutions"
        finding = Finding(
            search.WORDS[verdict].capitalize(),
            statement,
            data={"kind": "kakuro", "reading": rows, "solutions": verdict, "solution": solved},
            remarks=tuple(remarks),
            marks=tuple(
                mark
                for field, digit in zip(fields, digits, strict=True)
                if digit
                for mark in written(field, digit)
            ),
            legend=f"{title} in the white cells." if solved else "",
            tables=doubt.grid_tables("As read (down\\across)", rows) + doubt.grid_tables(title, solved),
            clipboard=json.dumps({"grid": rows}),
        )
        return doubt.finished(finding, reading, fields, lambda _: verdict == "unique", impossible)
