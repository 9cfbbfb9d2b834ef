import cv2
import numpy as np
import pytest

from inkcase.imaging import spotting
from inkcase.ink import regions
from inkcase.ink.words import Writing
from inkcase.sdk import Region
from tests.support import samples

WORDS = ["river", "and", "garden", "the", "hand", "and", "papers", "under", "and", "quick", "band", "night"]


def sheet(hand, sitting):
    """One of WORDS in each cell of four columns, and the cells."""
    writer = samples.Hand(hand)
    cells = [writer.write(word, sitting + n, (420, 170)) for n, word in enumerate(WORDS)]
    page = np.vstack([np.hstack(cells[row : row + 4]) for row in (0, 4, 8)])
    return page, [Region(420 * (n % 4), 170 * (n // 4), 420, 170) for n in range(12)]


def words_of(found, cells):
    return [WORDS[int(np.argmax([regions.overlap(place, cell) for cell in cells]))] for _, place in found]


def test_a_click_takes_a_whole_word_and_nothing_of_its_neighbours():
    page, cells = sheet(samples.FIRST, 0)
    word = Writing(page).word_at((900, 75))
    ink = page < 128
    assert ink[word.within(regions.ORIGIN)].sum() == ink[cells[2].within(regions.ORIGIN)].sum()
    assert regions.area(word) < 0.6 * regions.area(cells[2])


@pytest.mark.parametrize("hand, zoom", [(samples.FIRST, 1), (samples.FIRST, 2), (samples.SECOND, 1)])
def test_a_word_is_found_at_any_resolution_and_in_another_hand(hand, zoom):
    first = Writing(sheet(samples.FIRST, 0)[0])
    example = spotting.example(first, first.word_at((480, 75)))
    page, cells = sheet(hand, 50)
    cells = [Region(*(zoom * n for n in (c.x, c.y, c.width, c.height))) for c in cells]
    found = spotting.find(Writing(cv2.resize(page, None, fx=zoom, fy=zoom)), [example], 3)
    assert example.whole and words_of(found, cells) == ["and"] * 3


def test_a_letter_is_found_inside_other_words():
    page, cells = sheet(samples.FIRST, 0)
    writing = Writing(page)
    word = writing.word_at((480, 75))
    example = spotting.example(writing, Region(word.x, word.y, word.width // 3, word.height))
    found = spotting.find(writing, [example], 6)
    assert not example.whole and all(place.width < 0.7 * word.width for _, place in found)
    assert all("a" in each for each in words_of(found, cells)) and len(set(words_of(found, cells))) > 1


@pytest.mark.parametrize("size, shade", [((600, 800), 250), ((1, 1), 0), ((3, 900), 0)])
def test_a_page_without_writing_has_no_words(size, shade):
    written, blank = Writing(sheet(1, 0)[0]), Writing(np.full(size, shade, np.uint8))
    example = spotting.example(written, written.word_at((480, 75)))
    assert blank.word_at((0, 0)) is None and spotting.example(blank, blank.page) is None
    assert spotting.find(blank, [example], 5) == []
