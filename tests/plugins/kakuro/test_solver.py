import itertools
import json

import numpy as np
import pytest

from inkcase.sdk import InkcaseError
from inkcase_plugins.kakuro import solver as kakuro
from inkcase_plugins.kakuro.reader import KakuroReader
from inkcase_resources import puzzles
from tests.plugins.oracles import fillings, verdict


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


def test_a_kakuro_misprint_is_pointed_at():
    rows = [list(row) for row in puzzles.KAKURO]
    rows[0][1] = "2\\"
    found = KakuroReader().conclude(KakuroReader().parse(json.dumps({"grid": rows}))).data
    assert (found["solutions"], found["conflicts"]) == ("none", ["r1c2"])


def test_a_search_out_of_time_is_undecided():
    sums = np.zeros((100, 100, 2), np.int32)
    white = np.add.outer(np.arange(100), 3 * np.arange(100)) % 8 > 0
    assert kakuro.solve(kakuro.Puzzle(white, sums), seconds=0) == ("undecided", None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"grid": [["#", "."], ["."]]}', "equal rows"),
        ('{"grid": [["#", "99\\\\"], ["#", "."]]}', "r1c2"),
        ("[" * 5000, "JSON object"),
    ],
)
def test_bad_typed_input_names_the_cause(text, cause):
    reader = KakuroReader()
    with pytest.raises(InkcaseError, match=cause):
        reader.conclude(reader.parse(text))
