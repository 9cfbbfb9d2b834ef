"""The words of a standard drawing, and the measures that examiners take by eye."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, Points
from inkcase.ink.isolate import above
from inkcase.ink.strokes import writing_size
from inkcase.ink.tracing import LETTER, SIZE, Trace, halved, moved
from inkcase_plugins.writer.texture import Parts

MOST_WORDS = 60
MM_PER_INCH = 25.4


@dataclass(frozen=True)
class Words:
    """The longest words, numbered from 1."""

    parts: Parts
    boxes: NDArray[np.float32]  # (x, y, width, height) in the drawing
    amounts: NDArray[np.float32]
    gaps: NDArray[np.float32]  # from every word to the next on its line, in the drawing's pixels


def find_words(drawing: Mask, path: Points, amount: float) -> Words:
    """Ink with gaps narrower than about half a letter is one word."""
    joined = cv2.dilate(above(halved(halved(drawing)), 10), np.ones((1, 5), np.uint8))
    count, labels, boxes, _ = cv2.connectedComponentsWithStats(joined)
    x, y = path.astype(np.intp).T // 4
    amounts = np.bincount(labels[y, x], minlength=count) * amount / len(path)
    amounts[0] = 0
    order = np.argsort(-amounts, kind="stable")[: np.sum(amounts >= 1)]
    boxes = (boxes[:, :4] * 4 + np.array([4, 0, -8, 0])).astype(np.float32)
    left, top, width, height = boxes[order[:400]].T
    gaps = left - (left + width)[:, None] + 8
    beside = (np.abs(top + height / 2 - (top + height / 2)[:, None]) < 2 * SIZE) & (gaps > 0)
    gaps = np.where(beside, gaps, np.inf).min(1, initial=np.inf)
    kept = order[amounts[order] >= 2][:MOST_WORDS]
    number = np.zeros(count, np.float32)
    number[kept] = np.arange(1, len(kept) + 1)
    parts = cv2.dilate(number[labels], np.ones((5, 3), np.uint8)).astype(np.int32)
    return Words(parts, boxes[kept], amounts[kept].astype(np.float32), gaps[gaps < 15 * SIZE])


def _slant(path: Points) -> float:
    """The lean to the right, in degrees, at which the path has most in long upright strokes."""
    row, y = np.divmod(path[:, 1], 6 * SIZE)
    x = path[:, 0] + row * (path[:, 0].max() + 30 * SIZE) + 12 * SIZE

    def uprightness(degrees: float) -> float:
        columns = np.bincount(((x + y * np.tan(np.radians(degrees))) / 2).astype(np.intp))
        return float(np.square(np.convolve(columns, [1, 2, 1])).sum())

    coarse = max(range(-40, 56, 8), key=uprightness)
    return float(max(range(coarse - 4, coarse + 5, 2), key=uprightness))


def measures(
    writing: Trace, matrix: NDArray[np.float64], words: Words, dpi: float | None
) -> NDArray[np.float32]:
    """Slant (degrees), size (mm), word spacing (in sizes) and stroke width (mm), for each of up to four
    stretches of the writing from top to bottom. What cannot be measured is NaN."""
    mm = writing.to_picture[0, 0] * MM_PER_INCH / dpi if dpi else np.nan
    stretches = int(np.clip(writing.amount // 40, 1, 4))
    path = moved(writing.path, matrix)
    spacings = np.array_split(words.gaps, stretches)
    rows = []
    for own, gaps in zip(np.array_split(np.arange(len(path)), stretches), spacings, strict=True):
        own = own[:: len(own) // 2500 + 1]
        size = 2 * writing_size(writing.path[own], writing.piece[own], writing.degrees)
        spacing = np.median(gaps) / (2 * SIZE) if len(gaps) > 2 else np.nan
        rows.append((_slant(path[own]), size * mm, spacing, writing.width * mm))
    return np.array(rows, np.float32)


def letters_per_piece(writing: Trace) -> float:
    """Near 1 where letters stand apart; 3 or more in fully joined writing."""
    return float(np.median(np.bincount(writing.piece)[writing.piece]) / writing.size / LETTER)
