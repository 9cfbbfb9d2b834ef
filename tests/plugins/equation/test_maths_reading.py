"""Reading maths from synthetic sheets, and correcting it."""

from dataclasses import replace

import cv2
import numpy as np
import pytest

from inkcase.cases.evidence.intake import add_picture
from inkcase.cases.runs import corrections, readings
from inkcase.cases.storage.records import Description
from inkcase.imaging.decode.document import encode
from inkcase.sdk import InkcaseError, Page, Region, Sample, Task, Unsuitable
from inkcase_plugins.equation.parsing import grammar
from inkcase_plugins.equation.parsing.alphabet import DIGITS
from inkcase_plugins.equation.reader import EquationReader
from inkcase_resources import maths, puzzles
from tests.support import samples

READINGS = [
    r"1 2 \times ( 3 + 4 ) =",
    "1 7 + 2 5 = 4 3",
    r"\frac { 1 } { 2 } + \frac { 3 } { 4 }",
    "x ^ { 2 } - 5 x + 6 = 0",
    "2 x + y = 7",
    "x - y = 2",
]


def read(picture, region=None, **settings):
    reader = EquationReader()
    return reader.conclude_page(
        reader.read(Sample(Page(np.ascontiguousarray(picture)), region), settings, Task())
    )


def turned(picture, degrees):
    matrix = cv2.getRotationMatrix2D((500, 480), degrees, 0.9)
    return cv2.warpAffine(picture, matrix, picture.shape[::-1], borderValue=(245,))


@pytest.mark.parametrize(
    "change",
    [
        lambda page: page,
        puzzles.photographed,
        lambda page: turned(page, 12),
        lambda page: cv2.resize(page, None, fx=3.3, fy=3.3),
        lambda page: 190 + page // 5,
    ],
    ids=["scan", "photo", "skewed", "large", "pencil"],
)
def test_a_page_gives_a_finding_for_each_line_in_order(change):
    found = [finding.data for finding in read(change(maths.sheet()))]
    assert [each["reading"] for each in found] == READINGS
    assert [(each["value"], each["holds"]) for each in found[:3]] == [
        ("84", None),
        ("42", False),
        ("5/4", None),
    ]
    assert found[3]["roots"] == ({"x": "2"}, {"x": "3"})
    assert found[4]["roots"] == found[5]["roots"] == ({"x": "3", "y": "1"},)


def test_a_tight_crop_and_a_region_put_each_symbol_on_its_ink():
    page = maths.sheet(["17+25=43"], ruled=False)
    x, y, width, height = cv2.boundingRect((page < 150).astype(np.uint8))
    (found,) = read(page, Region(x - 2, y - 2, width + 4, height + 4))
    assert found.data["reading"] == READINGS[1]
    for symbol in found.data["symbols"]:
        cv2.fillConvexPoly(page, np.int32(symbol["corners"]), (245,))
    assert np.sum(page < 150) < 0.1 * np.sum(maths.sheet(["17+25=43"], ruled=False) < 150)


@pytest.mark.parametrize("symbol", ["7", "1", "+", "-"])
def test_a_lone_symbol_is_read(symbol):
    page = maths.sheet([symbol], ruled=False)
    x, y, width, height = cv2.boundingRect((page < 150).astype(np.uint8))
    assert read(page[y - 16 : y + height + 16, x - 16 : x + width + 16])[0].data["reading"] == symbol


def test_the_grammar_cannot_tell_one_digit_from_another():
    assert len({(grammar.KIND[digit], grammar.within_kind(digit, ["x"])) for digit in DIGITS}) == 1


def test_a_blotted_symbol_is_not_read_with_confidence():
    page = maths.sheet(["17+25=43"], ruled=False)
    clean = read(page)[0].data
    assert not clean["doubtful"]
    corners = clean["symbols"][3]["corners"]
    cv2.ellipse(page, cv2.minAreaRect(np.float32(corners)), (60,), -1)
    assert read(page)[0].data["doubtful"]


@pytest.mark.parametrize("unasked", [False, True])
def test_a_page_without_maths_says_so(unasked):
    blanks = np.full((900, 700), 240, np.uint8), np.zeros((1, 1), np.uint8), np.zeros((3, 4000), np.uint8)
    for picture in (samples.page(samples.FIRST, 0), samples.printed(), puzzles.sudoku(), *blanks):
        with pytest.raises(Unsuitable, match="no maths"):
            read(picture, unasked=unasked)


def test_correcting_one_line_solves_its_system_again(case, pool):
    item = add_picture(
        case, pool, "a.png", encode(maths.sheet(maths.LINES[4:])), Description("", "other"), Task()
    )
    first, _ = readings.read(case, pool, "auto", Task(), [item.pages[0].id])
    first = corrections.correct(case, pool, first.id, "s6", "10", Task())
    second = case.results[case.siblings(first)[1]]
    assert first.data["reading"] == "2 x + y = 1 0" and second.data["roots"] == [{"x": "4", "y": "2"}]
    with pytest.raises(InkcaseError, match="%"):
        corrections.correct(case, pool, second.id, "line", "x % y", Task())
    second = corrections.correct(case, pool, second.id, "line", r"x = \frac{1}{2}", Task())
    assert second.data["roots"] == [{"x": "1/2", "y": "9"}] and second.data["doubtful"] == []
    assert case.finding(second.id).clipboard == r"x=\frac{1}{2}"
    again = readings.Readings().replayer(pool, Task())(case, second.run.plan)
    assert [finding.statement for finding in again] == [
        case.results[n].statement for n in case.siblings(second)
    ]


def test_a_correction_leaves_other_doubts_standing():
    reader = EquationReader()
    reading = read(maths.sheet(["17+25=43"]))[0].reading
    first, second, *rest = reading.fields
    fields = replace(first, text="", corrected=True), replace(second, confidence=0.5), *rest
    found = reader.conclude(replace(reading, fields=fields))
    assert (found.data["reading"], found.flagged[0]) == ("7 + 2 5 = 4 3", "s2")
