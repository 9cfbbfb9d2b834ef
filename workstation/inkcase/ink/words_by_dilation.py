"""Finds the words of a standard drawing, by smearing its ink sideways until letters join.

The drawing is level and of one size, so one fixed gap serves, where `words` estimates the gap on each page.
The writer comparers use this for their marks on single words and their measure of spacing. No model was
trained on it.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, Points
from inkcase.ink.isolate import above
from inkcase.ink.tracing import SIZE, halved

Parts = NDArray[np.int32]
MOST_WORDS = 60


@dataclass(frozen=True)
class Words:
    """The longest words, numbered from 1, longest first. Lengths are in pixels of the drawing.

    `parts` is int32, at a quarter of the drawing's width and height: each word's number, and 0 elsewhere.
    `boxes` is (words, 4), `amounts` is (words,) in letters, and `gaps` has one dimension.
    """

    parts: Parts
    boxes: NDArray[np.float32]  # (x, y, width, height) in the drawing
    amounts: NDArray[np.float32]
    gaps: NDArray[np.float32]  # from every word to the next on its line, in the drawing's pixels


def find_words(drawing: Mask, path: Points, amount: float) -> Words:
    """Up to `MOST_WORDS` words of two letters or more. Ink with gaps under about half a letter is one word.

    `drawing` is the uint8 picture from `Trace.standard`, `path` the float32 (n, 2) path in its pixels, and
    `amount` the length of that path in letters.
    """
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
