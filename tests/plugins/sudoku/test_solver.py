import itertools
from dataclasses import replace

import numpy as np
import pytest

from inkcase.sdk import InkcaseError
from inkcase_plugins.sudoku import solver as sudoku
from inkcase_plugins.sudoku.reader import SudokuReader
from inkcase_resources import puzzles
from tests.plugins.oracles import fillings, verdict

GIVENS = np.array([int(cell) for cell in puzzles.SUDOKU.replace(".", "0")], np.int16)


def test_sudoku_verdicts_agree_with_plain_search():
    rng, seen, whole = np.random.default_rng(0), set(), sudoku.solve(GIVENS)[1]
    for _ in range(60):
        cells = (whole * (rng.random(81) < 0.5)).astype(np.int16)
        cells[rng.integers(81)] = rng.choice([0, 0, rng.integers(1, 10)])
        found = (
            []
            if len(sudoku.conflicts(cells))
            else list(itertools.islice(fillings(cells.tolist(), sudoku.UNITS.tolist(), [0] * 27), 2))
        )
        ours, solution = sudoku.solve(cells)
        assert ours == verdict(found) and (ours != "unique" or solution.tolist() == found[0])
        seen.add(ours)
    assert len(seen) == 3


def with_field(reading, index, **changes):
    return replace(
        reading,
        fields=tuple(replace(f, **changes) if i == index else f for i, f in enumerate(reading.fields)),
    )


def test_the_rules_settle_a_doubtful_digit_but_never_a_clear_one():
    reader, (first, second) = SudokuReader(), np.flatnonzero(GIVENS)[:2]
    reading, right, wrong = reader.parse(puzzles.SUDOKU), str(GIVENS[first]), str(GIVENS[second])
    doubtful = reader.conclude(
        with_field(reading, first, text=wrong, confidence=0.7, alternatives=((right, 0.3),))
    ).data
    assert doubtful["solutions"] == "unique"
    assert doubtful["adjusted"] == [
        {"field": reading.fields[first].name, "first_choice": wrong, "chosen": right}
    ]
    clear = reader.conclude(
        with_field(reading, first, text=wrong, confidence=0.995, alternatives=((right, 0.005),))
    ).data
    assert (clear["solutions"], clear["adjusted"]) == ("none", [])
    assert {reading.fields[first].name, reading.fields[second].name} <= set(clear["conflicts"])


def test_a_wrong_handwritten_entry_is_marked_and_the_givens_are_solved():
    reader, cell = SudokuReader(), puzzles.SUDOKU.index(".")
    wrong = int(sudoku.solve(GIVENS)[1][cell]) % 9 + 1
    found = reader.conclude(
        with_field(reader.parse(puzzles.SUDOKU), cell, text=str(wrong), handwritten=True)
    ).data
    assert (found["solutions"], found["conflicts"], found["reading"][0][cell]) == (
        "unique",
        [f"r1c{cell + 1}"],
        wrong,
    )


def test_bad_typed_input_names_the_cause():
    with pytest.raises(InkcaseError, match="“x” is neither"):
        SudokuReader().conclude(SudokuReader().parse("x" * 81))
