"""The measures that examiners take by eye: slant, size, spacing, stroke width and joining."""

import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Points
from inkcase.ink.strokes import writing_size
from inkcase.ink.tracing import LETTER, SIZE, Trace, moved
from inkcase.ink.units import MM_PER_INCH
from inkcase.ink.words_by_dilation import Words
from inkcase.sdk import Features, Sample
from inkcase_plugins.common.survey.real_ink import pen_width
from inkcase_plugins.common.survey.suitability import Handwriting


def _slant(path: Points) -> float:
    """The lean to the right, in degrees, at which the path has most in long upright strokes."""
    row, y = np.divmod(path[:, 1], 6 * SIZE)
    x = path[:, 0] + row * (path[:, 0].max() + 30 * SIZE) + 12 * SIZE

    def uprightness(degrees: float) -> float:
        columns = np.bincount(((x + y * np.tan(np.radians(degrees))) / 2).astype(np.intp))
        return float(np.square(np.convolve(columns, [1, 2, 1])).sum())

    coarse = max(range(-40, 56, 8), key=uprightness)
    return float(max(range(coarse - 4, coarse + 5, 2), key=uprightness))


def _by_stretch(
    writing: Trace, matrix: NDArray[np.float64], words: Words, pen: float, dpi: float | None
) -> NDArray[np.float32]:
    """Slant (degrees), size (mm), word spacing (in sizes) and stroke width (mm), for each of up to four
    stretches of the writing from top to bottom. What cannot be measured is NaN."""
    mm = MM_PER_INCH / dpi if dpi else np.nan
    stretches = int(np.clip(writing.amount // 40, 1, 4))
    path = moved(writing.path, matrix)
    spacings = np.array_split(words.gaps, stretches)
    rows = []
    for own, gaps in zip(np.array_split(np.arange(len(path)), stretches), spacings, strict=True):
        own = own[:: len(own) // 2500 + 1]
        size = 2 * writing_size(writing.path[own], writing.piece[own], writing.degrees)
        spacing = np.median(gaps) / (2 * SIZE) if len(gaps) > 2 else np.nan
        rows.append((_slant(path[own]), size * writing.scale * mm, spacing, pen * mm))
    return np.array(rows, np.float32)


def _letters_per_piece(writing: Trace) -> float:
    """Near 1 where letters stand apart; 3 or more in fully joined writing."""
    return float(np.median(np.bincount(writing.piece)[writing.piece]) / writing.size / LETTER)


def common_facts(sample: Sample, found: Handwriting, matrix: NDArray[np.float64], words: Words) -> Features:
    """What both comparers keep of a sample. `matrix` leads to its standard drawing, which has `words`."""
    writing, surveyed = found.writing, found.surveyed
    pen = pen_width(sample.gray, writing)
    other_letters = surveyed.printed_letters + writing.amount * np.mean(surveyed.kinds != surveyed.script)
    return {
        "amount": np.array(writing.amount),
        "scripts": found.scripts,
        "doubt": np.array(found.doubt),
        "boldness": np.array(pen / writing.scale / writing.size),
        "set_aside": np.array(other_letters / (other_letters + writing.amount)),
        "overruled": np.array(surveyed.overruled[found.chosen].any()),
        "turned": np.array(surveyed.framed.turns > 0),
        "joining": np.array(_letters_per_piece(writing)),
        "measures": _by_stretch(writing, matrix, words, pen, sample.page.dpi),
    }
