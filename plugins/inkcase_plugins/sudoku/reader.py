"""A Sudoku's fields, and what follows from them."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Field, Finding, InkcaseError, Reading
from inkcase_plugins.common.grid import doubt, search
from inkcase_plugins.common.grid.cells import Grid
from inkcase_plugins.common.grid.reader import GridReader, cell_name, number_fields, number_in, written
from inkcase_plugins.sudoku.solver import Cells, conflicts, solve

FEWEST_GIVENS = 17  # no Sudoku with fewer has one solution


def _digits(fields: Sequence[Field]) -> Cells:
    return np.array([number_in(field, 9) for field in fields], np.int16)


def _solved(
    fields: Sequence[Field], seconds: float = search.TIME_LIMIT
) -> tuple[search.Verdict, Cells | None]:
    """From the printed digits if they fix the solution, so that a wrong entry can be found; else from all."""
    digits = _digits(fields)
    printed = digits * np.array([not field.handwritten for field in fields])
    if FEWEST_GIVENS <= np.count_nonzero(printed) < np.count_nonzero(digits):
        verdict, solution = solve(printed, seconds)
        if verdict == "unique":
            return verdict, solution
    return solve(digits, seconds)


class SudokuReader(GridReader):
    noun = "Sudoku"

    def suits(self, grid: Grid) -> bool:
        numbers = grid.cells.numbers.argmax(1)
        ordinary = np.sum(grid.cells.block[:, 1] > 0.5) < 6 and np.sum(numbers > 9) < 8
        return grid.shape == (9, 9) and bool(ordinary and np.count_nonzero(numbers) >= 8)

    def check_size(self, rows: int, columns: int) -> None:
        if (rows, columns) != (9, 9):
            raise InkcaseError("A Sudoku has 9 rows and 9 columns.")

    def fields(self, grid: Grid, offset: NDArray[np.floating]) -> tuple[Field, ...]:
        return number_fields(grid, offset, 9)

    def parse(self, text: str) -> Reading:
        cells = re.sub(r"[\s,|]", "", text)
        if stray := re.search(r"[^0-9.]", cells):
            raise InkcaseError(
                f"A Sudoku is typed with digits, and . or 0 for empty; “{stray[0]}” is neither."
            )
        if len(cells) != 81:
            raise InkcaseError(f"A Sudoku is 81 characters on one line; this has {len(cells)}.")
        return Reading(
            tuple(Field(cell_name(*divmod(i, 9)), (), cell.strip(".0")) for i, cell in enumerate(cells))
        )

    def conclude(self, reading: Reading) -> Finding:
        fields = reading.fields
        verdict, solution = _solved(fields)
        if (
            verdict != "unique"
            and (other := doubt.settled(fields, lambda f: _solved(f, 0)[0] == "unique")) != fields
        ):
            fields, (verdict, solution) = other, _solved(other)
        answers = solution.tolist() if verdict == "unique" and solution is not None else None
        wrong, marks = [], []
        if answers:
            fields = tuple(
                replace(field, text=str(answer))
                if field.text and dict(doubt.plausible(field)).get(str(answer), 0) > 0.05
                else field
                for field, answer in zip(fields, answers, strict=True)
            )
            for field, answer in zip(fields, answers, strict=True):
                if not number_in(field, 9):
                    marks += written(field, answer)
                elif number_in(field, 9) != answer:
                    wrong.append(field.name)
                    marks += written(field, answer, "bad", corner=True)
        digits = _digits(fields)
        clashing = wrong if answers else [fields[cell].name for cell in conflicts(digits)]
        statement = (
            search.UNDECIDED
            if verdict == "undecided"
            else f"As read, this Sudoku has {search.WORDS[verdict]}."
        )
        if wrong:
            statement += (
                f" Solved from its printed digits, these handwritten entries are wrong: {', '.join(wrong)}."
            )
        elif clashing:
            statement += f" These cells repeat a digit in a row, column or box: {', '.join(clashing)}."
        rows, solved = (
            digits.reshape(9, 9).tolist(),
            None if solution is None else solution.reshape(9, 9).tolist(),
        )
        finding = Finding(
            search.WORDS[verdict].capitalize() + (f"; wrong entries: {len(wrong)}" if wrong else ""),
            statement,
            data={"kind": "sudoku", "reading": rows, "solutions": verdict, "solution": solved},
            marks=tuple(marks),
            legend="The solution is written in the empty cells." if answers else "",
            tables=doubt.grid_tables("As read", rows)
            + doubt.grid_tables("Solution" if answers else "One of the solutions", solved),
            clipboard="".join(str(digit or ".") for digit in digits),
        )
        return doubt.finished(
            finding, reading, fields, lambda f: bool(answers and f.text and f.name not in wrong), clashing
        )
