"""Picking an ink by its colour."""

import numpy as np
import pytest

from inkcase.ink.colour import colour_at, only_ink, parse_colour
from inkcase.sdk import InkcaseError, Unsuitable

INKS = {"blue": (60, 70, 190), "black": (50, 50, 50), "red": (210, 50, 60), "green": (40, 150, 80)}
ROWS = dict(zip(INKS, (100, 200, 300, 400), strict=True))
CROSSING = 300  # the column of an upright black stroke


@pytest.fixture(scope="module")
def page():
    """A level stroke of each ink, heavier to the right, on cream paper in a light that fails downwards."""
    light = np.linspace(1, 0.6, 500)[:, None, None] * np.ones((500, 600, 1)) * (250, 238, 205)
    for name, row in ROWS.items():
        light[row : row + 4, 50:550] *= (np.array(INKS[name]) / 255) ** np.linspace(0.3, 1.5, 500)[:, None]
    light[50:450, CROSSING : CROSSING + 4] *= np.array(INKS["black"]) / 255
    return light.round().astype(np.uint8)


@pytest.mark.parametrize("column", [80, 520])
@pytest.mark.parametrize("name", INKS)
def test_one_ink_is_kept_whole_wherever_it_is_picked_and_the_others_go(page, name, column):
    kept = only_ink(page, colour_at(page, (column, ROWS[name] - 1)))
    darkness = 1 - kept.mean(axis=2) / kept[:, :1].mean(axis=2)
    assert (darkness[ROWS[name] + 1, 50:550] > 0.1).all()
    for other in ROWS.keys() - {name}:
        assert darkness[ROWS[other] + 1, np.r_[50 : CROSSING - 6, CROSSING + 10 : 550]].max() < 0.05
    upright = darkness[60:440, CROSSING + 1] > 0.1
    assert upright.all() if name == "black" else upright.mean() < 0.05


def test_a_typed_colour_is_taken_as_on_white_paper(page):
    assert (
        only_ink(page, parse_colour("#3c46be")) == only_ink(page, colour_at(page, (400, 101)))
    ).mean() > 0.999


def test_what_cannot_be_picked_says_why(page):
    for grey in (page[..., 0], page[..., [0, 0, 0]]):
        with pytest.raises(InkcaseError, match="page is grey"):
            colour_at(grey, (80, 101))
        with pytest.raises(Unsuitable, match="page is grey"):
            only_ink(grey, INKS["blue"])
    for point in ((80, 150), (-900, 101), (80, 9000)):
        with pytest.raises(InkcaseError, match="no stroke"):
            colour_at(page, point)
    for typed, cause in (("blue", "not a colour"), ("12345", "not a colour"), ("FFFFFF", "too pale")):
        with pytest.raises(InkcaseError, match=cause):
            parse_colour(typed)
