"""Seeded property tests, against plain and slow solvers."""

import itertools
import json
from collections import deque
from dataclasses import replace

import numpy as np
import pytest

from inkcase.sdk import InkcaseError
from inkcase_plugins.kakuro import solver as kakuro
from inkcase_plugins.kakuro.reader import KakuroReader
from inkcase_plugins.sliding import solver as sliding
from inkcase_plugins.sliding.reader import SlidingReader
from inkcase_plugins.sudoku import solver as sudoku
from inkcase_plugins.sudoku.reader import SudokuReader
from inkcase_resources import puzzles

GIVENS = np.array([int(cell) for cell in puzzles.SUDOKU.replace(".", "0")], np.int16)


def fillings(values, groups, sums):
    """Every way to fill the zeros so that each group's digits differ and meet its sum, if it has one."""
    if 0 not in values:
        if all(
            len({values[i] for i in g}) == len(g) and s in (0, sum(values[i] for i in g))
            for g, s in zip(groups, sums, strict=True)
        ):
            yield values
        return
    cell = values.index(0)
    for digit in set(range(1, 10)) - {values[i] for group in groups if cell in group for i in group}:
        yield from fillings([*values[:cell], digit, *values[cell + 1 :]], groups, sums)


def verdict(found):
    return ("none", "unique", "several")[len(found)]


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


def test_kakuro_verdicts_agree_with_plain_search():
    rng, seen = np.random.default_rng(0), set()
    white, runs = np.pad(np.ones((2, 2), bool), ((1, 0), (1, 0))), [[0, 2], [1, 3], [0, 1], [2, 3]]
    for _ in range(60):
        digits, sums = rng.choice([1, 2, 3, 8, 9], 4), np.zeros((3, 3, 2), np.int32)
        clues = digits[runs].sum(1) * (rng.random(4) < 0.9)
        sums[0, 1:, 0], sums[1:, 0, 1] = clues[:2], clues[2:]
        found = list(itertools.islice(fillings([0] * 4, runs, clues), 2))
        ours, solution = kakuro.solve(kakuro.Puzzle(white, sums))
        assert ours == verdict(found) and (ours != "unique" or solution[white].tolist() == found[0])
        seen.add(ours)
    assert len(seen) == 3


def test_a_search_out_of_time_is_undecided():
    sums = np.zeros((100, 100, 2), np.int32)
    white = np.add.outer(np.arange(100), 3 * np.arange(100)) % 8 > 0
    assert kakuro.solve(kakuro.Puzzle(white, sums), seconds=0) == ("undecided", None)
    hard = [0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 6, 1]
    moves, optimal = sliding.solve(hard, seconds=0)
    assert not optimal and played(hard, moves) == [*range(1, 16), 0]


def played(tiles, moves):
    tiles, side = list(tiles), round(len(tiles) ** 0.5)
    for tile in moves:
        gap, place = tiles.index(0), tiles.index(tile)
        assert np.abs(np.subtract(divmod(gap, side), divmod(place, side))).sum() == 1
        tiles[gap], tiles[place] = tile, 0
    return tiles


@pytest.mark.parametrize(("side", "most"), [(2, 100), (3, 60_000), (4, 60_000)])
def test_sliding_solutions_are_as_short_as_breadth_first_search_finds(side, most):
    goal = (*range(1, side * side), 0)
    depths, queue = {goal: 0}, deque([goal])
    while queue and len(depths) < most:
        tiles = queue.popleft()
        gap = tiles.index(0)
        for place in (
            gap - side,
            gap + side,
            gap - 1 if gap % side else -1,
            gap + 1 if (gap + 1) % side else -1,
        ):
            if 0 <= place < len(tiles):
                after = tuple(
                    0 if i == place else tiles[place] if i == gap else tile for i, tile in enumerate(tiles)
                )
                if after not in depths:
                    depths[after] = depths[tiles] + 1
                    queue.append(after)
    for tiles in list(depths)[:: len(depths) // 200 + 1]:
        moves, optimal = sliding.solve(tiles)
        assert optimal and len(moves) == depths[tiles] and tuple(played(tiles, moves)) == goal


@pytest.mark.parametrize("side", [3, 4, 5, 6, 7])
def test_a_shuffled_board_is_solved_or_its_swap_is(side):
    reader, rng = SlidingReader(), np.random.default_rng(side)
    for _ in range(6):
        tiles = rng.permutation(side * side).tolist()
        boards = tiles, [{1: 2, 2: 1}.get(tile, tile) for tile in tiles]
        bad, good = sorted(
            (reader.conclude(reader.parse(str(board))) for board in boards), key=lambda f: f.data["solvable"]
        )
        assert "cannot be solved" in bad.statement and bad.data["moves"] is None
        assert played(np.ravel(good.data["reading"]), good.data["moves"]) == [*range(1, side * side), 0]
        assert good.data["optimal"] == (side <= 4)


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


def test_a_kakuro_misprint_is_pointed_at():
    rows = [list(row) for row in puzzles.KAKURO]
    rows[0][1] = "2\\"
    found = KakuroReader().conclude(KakuroReader().parse(json.dumps({"grid": rows}))).data
    assert (found["solutions"], found["conflicts"]) == ("none", ["r1c2"])


@pytest.mark.parametrize(
    ("reader", "text", "cause"),
    [
        (SudokuReader, "x" * 81, "“x” is neither"),
        (KakuroReader, '{"grid": [["#", "."], ["."]]}', "equal rows"),
        (KakuroReader, '{"grid": [["#", "99\\\\"], ["#", "."]]}', "r1c2"),
        (KakuroReader, "[" * 5000, "JSON object"),
        (SlidingReader, "1 2 3 4 5", "square number"),
        (SlidingReader, "1 2 -3 0", "r2c1"),
    ],
)
def test_bad_typed_input_names_the_cause(reader, text, cause):
    with pytest.raises(InkcaseError, match=cause):
        reader().conclude(reader().parse(text))
