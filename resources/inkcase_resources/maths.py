"""A synthetic sheet of handwritten maths for the demo and the tests. No person wrote it."""

import re
from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase_resources.handwriting import Hand

# Here "^" raises the next character, and "3/4" is written as a stacked fraction.
LINES = ("12×(3+4)=", "17+25=43", "1/2+3/4", "x^2-5x+6=0", "2x+y=7", "x-y=2")
HAND = 8
LINE_SPACING = 135


def _strokes(line: str, hand: Hand, rng: np.random.Generator) -> list[NDArray[np.float64]]:
    strokes: list[NDArray[np.float64]] = []
    x = 0.0
    for piece in re.findall(r"\d+/\d+|\^.|[\d.]+|.", line):
        if piece[0] == "^":
            own = [0.55 * stroke - (8, 30) for stroke in hand.strokes(piece[1], rng)]
        elif "/" in piece:
            over, under = ([0.8 * stroke for stroke in hand.strokes(part, rng)] for part in piece.split("/"))
            width = max(stroke[:, 0].max() for stroke in over + under)
            own = [np.add(s, (8, -34)) for s in over] + [np.add(s, (8, 30)) for s in under]
            own.append(np.array([[0, -22], [width + 16, -23]]))
        else:
            own = hand.strokes(piece, rng)
        space = 12 if piece in "+-×=" else 0
        strokes += [np.add(stroke, (x + space, 0)) for stroke in own]
        x = max(stroke[:, 0].max() for stroke in strokes) + 12 + space
    return strokes


def sheet(lines: Sequence[str] = LINES, ruled: bool = True) -> NDArray[np.uint8]:
    rng, hand = np.random.default_rng(0), Hand(HAND)
    page = np.full((LINE_SPACING * (len(lines) + 1), 1150), 245, np.uint8)
    page[10 :: LINE_SPACING // 2] = 205 if ruled else 245
    for number, line in enumerate(lines, 1):
        paths = [16 * np.add(stroke, (80, number * LINE_SPACING)) for stroke in _strokes(line, hand, rng)]
        cv2.polylines(page, [path.astype(np.int32) for path in paths], False, (50,), 3, cv2.LINE_AA, 4)
    return cv2.GaussianBlur(page, (0, 0), 0.8)
