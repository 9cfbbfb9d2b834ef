import numpy as np
import pytest

from inkcase_plugins.common.comparison.spaces import Design, Space

DIMENSIONS = 200


def directions(rng, count):
    """Of about unit length."""
    return (rng.normal(size=(count, DIMENSIONS)) / np.sqrt(DIMENSIONS)).astype(np.float32)


def scores(first, second, credited=1.0):
    """Of each row with the one in the same place, in a space whose usual radius is 1."""
    origin, axes = np.zeros(DIMENSIONS, np.float32), np.eye(DIMENSIONS, dtype=np.float32)
    space = Space(Design(DIMENSIONS, 0, np.inf, credited), origin, axes, axes)
    ours, theirs = (space.place(rows, np.ones(len(rows), np.float32)) for rows in (first, second))
    return np.diagonal(ours.against(theirs))


@pytest.mark.parametrize("distance", [0.7, 1, 1.5])
def test_an_oddity_that_strangers_share_is_not_taken_for_a_habit(distance):
    rng = np.random.default_rng(0)
    oddity = distance * directions(rng, 1)
    first, second = (directions(rng, 100) + oddity for _ in range(2))
    assert scores(first, second, credited=np.inf).mean() > 0.25 > 2 * scores(first, second).mean()


@pytest.mark.parametrize("distance", [0, 1.5, 3])
def test_a_habit_still_counts_beside_an_oddity(distance):
    rng = np.random.default_rng(0)
    habits = 0.85 * directions(rng, 100) + distance * directions(rng, 1)
    assert scores(*(habits + 0.5 * directions(rng, 100) for _ in range(2))).mean() > 0.65


def test_taking_an_oddity_away_never_makes_a_difference():
    rng = np.random.default_rng(0)
    first, second = (3 * directions(rng, 100) for _ in range(2))
    plain = scores(first, second, credited=np.inf)
    assert np.all(scores(first, second)[plain >= 0] >= 0)
