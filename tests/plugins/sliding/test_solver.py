from collections import deque

import numpy as np
import pytest

from inkcase.sdk import InkcaseError
from inkcase_plugins.sliding import solver as sliding
from inkcase_plugins.sliding.reader import SlidingReader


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


def test_a_search_out_of_time_gives_a_solution_that_is_not_optimal():
    hard = [0, 12, 9, 13, 15, 11, 10, 14, 3, 7, 2, 5, 4, 8, 6, 1]
    moves, optimal = sliding.solve(hard, seconds=0)
    assert not optimal and played(hard, moves) == [*range(1, 16), 0]


@pytest.mark.parametrize(("text", "cause"), [("1 2 3 4 5", "square number"), ("1 2 -3 0", "r2c1")])
def test_bad_typed_input_names_the_cause(text, cause):
    reader = SlidingReader()
    with pytest.raises(InkcaseError, match=cause):
        reader.conclude(reader.parse(text))
