import cv2
import numpy as np
import pytest

from inkcase.sdk import InkcaseError, Page, Sample, Task, Unsuitable
from inkcase_plugins.kakuro.reader import KakuroReader
from inkcase_plugins.sliding.reader import SlidingReader
from inkcase_plugins.sudoku.reader import SudokuReader
from inkcase_resources import puzzles
from tests.support import samples

DIGITS = np.array([int(cell) for cell in puzzles.SUDOKU.replace(".", "0")]).reshape(9, 9).tolist()
PUZZLES = [
    (SudokuReader, puzzles.sudoku, DIGITS),
    (KakuroReader, puzzles.kakuro, list(map(list, puzzles.KAKURO))),
    (SlidingReader, puzzles.sliding, np.reshape(puzzles.SLIDING, (4, 4)).tolist()),
]


def read(reader, picture, **settings):
    return [
        reader().conclude(each)
        for each in reader().read(Sample(Page(np.ascontiguousarray(picture))), settings, Task())
    ]


@pytest.mark.parametrize("turns", range(4))
@pytest.mark.parametrize(("reader", "draw", "truth"), PUZZLES)
def test_a_photo_is_read_at_any_quarter_turn(reader, draw, truth, turns):
    (found,) = read(reader, np.rot90(puzzles.photographed(draw(), turns), turns))
    assert found.data["reading"] == truth and found.data["adjusted"] == []


def test_several_puzzles_on_a_page_come_largest_first():
    small = cv2.resize(puzzles.sudoku(puzzles.SUDOKU[::-1]), (560, 560), interpolation=cv2.INTER_AREA)
    page = np.hstack([np.pad(small, ((0, 250), (0, 0)), constant_values=245), puzzles.sudoku()])
    assert [found.data["reading"] for found in read(SudokuReader, page)] == [DIGITS, np.flip(DIGITS).tolist()]


def test_light_on_dark_and_handwriting():
    assert read(SudokuReader, 255 - puzzles.sudoku())[0].data["reading"] == DIGITS
    cell = puzzles.SUDOKU.index(".")
    (found,) = read(SudokuReader, puzzles.sudoku(by_hand={cell: 2}))
    assert [(i, field.text) for i, field in enumerate(found.reading.fields) if field.handwritten] == [
        (cell, "2")
    ]


def test_the_solution_is_drawn_in_its_own_cell():
    (found,) = read(SudokuReader, puzzles.sudoku())
    digits = [mark for mark in found.marks if mark.shape == "text"]
    assert len(digits) == puzzles.SUDOKU.count(".")
    for mark in digits:
        column, row = (np.mean(mark.points, 0) - puzzles.MARGIN) / 70 - 0.5
        assert (row, column) == pytest.approx((round(row), round(column)), abs=0.08)
        assert int(mark.text) == found.data["solution"][round(row)][round(column)]


@pytest.mark.parametrize(("reader", "draw", "_"), PUZZLES)
def test_a_reader_declines_what_is_not_its_own(reader, draw, _):
    others = [other() for _, other, _ in PUZZLES if other is not draw]
    for picture in (*others, samples.printed(), np.zeros((50, 3000), np.uint8), np.zeros((1, 1), np.uint8)):
        with pytest.raises(Unsuitable, match=f"no {reader.noun} was found"):
            read(reader, picture)


def test_corners_in_the_wrong_order_are_refused():
    with pytest.raises(InkcaseError, match="clockwise"):
        read(
            SudokuReader, puzzles.sudoku(), corners=[[90, 90], [720, 720], [720, 90], [90, 720]], size=[9, 9]
        )
