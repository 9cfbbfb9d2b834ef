"""The units and coordinates that the ink library's docstrings promise."""

import cv2
import numpy as np
import pytest

from inkcase.ink import paper, strokes
from inkcase.ink.isolate import isolate
from inkcase.ink.tracing import SIZE, moved, trace
from inkcase.ink.words import Writing
from inkcase.ink.words_by_dilation import find_words

WORDS = 4
LEFT, TOP, PITCH, LENGTH, HEIGHT = 100, 120, 260, 160, 30


def zigzags():
    """A page with one line of `WORDS` joined-up words."""
    gray = np.full((300, 1300), 240, np.uint8)
    for left in range(LEFT, LEFT + WORDS * PITCH, PITCH):
        xs = np.arange(left, left + LENGTH + 1, 16)
        points = np.column_stack([xs, TOP + HEIGHT * (np.arange(len(xs)) % 2)])
        cv2.polylines(gray, [points.astype(np.int32)], False, 40, 3, cv2.LINE_AA)
    return gray


@pytest.mark.parametrize(
    "darkness", [lambda gray: paper.darkness(gray, 15), paper.smoothed_darkness, paper.page_darkness]
)
def test_darkness_is_a_share_of_the_paper_whatever_the_light(darkness):
    reflectance = np.ones((200, 600))
    reflectance[98:102] = 0.5
    found = darkness((reflectance * np.linspace(120, 250, 600)).astype(np.uint8))
    assert found.dtype == np.uint8 and found.shape == reflectance.shape
    assert found[100, 30:-30].astype(int) == pytest.approx(128, abs=5)
    assert found[:80, 30:-30].max() <= 5


@pytest.mark.parametrize("degrees", [-7, 4])
def test_skew_is_in_degrees_clockwise(degrees):
    x = np.arange(600)
    points = np.column_stack([x, x * np.tan(np.radians(degrees))]).astype(np.float32)
    assert strokes.skew(points, 2) == pytest.approx(degrees, abs=0.2)


def test_a_trace_maps_back_onto_the_ink_of_its_picture():
    gray = zigzags()
    writing = trace(isolate(gray))
    x, y = moved(writing.path, writing.to_picture).round().astype(int).T
    assert gray[y, x].max() < 140


def test_a_standard_drawing_has_the_standard_size_at_any_resolution():
    for zoom in (1, 2):
        writing = trace(isolate(cv2.resize(zigzags(), None, fx=zoom, fy=zoom))).levelled()
        path = moved(writing.path, writing.standard()[1])
        assert path[:, 1].std() == pytest.approx(SIZE, rel=0.05)


def test_both_ways_of_finding_words_find_each_one():
    gray = zigzags()
    page = Writing(gray)
    lefts = sorted(page.region(word).x for word in page.words())
    assert lefts == pytest.approx([LEFT + number * PITCH for number in range(WORDS)], abs=10)
    writing = trace(isolate(gray)).levelled()
    drawing, matrix = writing.standard()
    assert len(find_words(drawing, moved(writing.path, matrix), writing.amount).boxes) == WORDS
