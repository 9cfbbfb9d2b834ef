"""Paints out a page's ruled lines and squares in the shade of its paper, keeping the strokes across them.

The viewing filter and `words` use this; no model depends on it. It works on grey levels and returns a
picture, where `ruling` works on a binary mask and returns a mask.
"""

import cv2
import numpy as np

from inkcase.ink.paper import darkness
from inkcase.ink.pixels import Pixels, grey, reduced

SEARCH_SIDE = 1400  # lines are looked for in a copy of this size
REACH = 13  # a line is straight for at least twice this many steps
STEP = 4  # pixels
MOST_RISE = 7  # pixels over REACH steps: about 8°
FAINTEST, PALE = 3, 40  # of 255; a line between the two may be blurred wide, as in a photograph


def _level_lines(dark: Pixels) -> Pixels:
    """The darkness of each nearly level line: a grey opening by a row of points, at each of many slopes."""
    thick, lines = cv2.dilate(dark, np.ones((2, 1), np.uint8)), np.zeros_like(dark)
    steps = np.arange(-REACH, REACH + 1)
    for rise in np.arange(-MOST_RISE, MOST_RISE + 0.1, 0.5):
        row = np.zeros((2 * MOST_RISE + 1, 2 * REACH * STEP + 1), np.uint8)
        row[MOST_RISE + np.round(steps * rise / REACH).astype(int), (steps + REACH) * STEP] = 1
        lines = cv2.max(lines, cv2.dilate(cv2.erode(thick, row, borderValue=(0,)), row))
    # Handwriting can touch every point of one row by chance, but not of its neighbours too.
    lines = cv2.morphologyEx(lines, cv2.MORPH_OPEN, np.ones((1, 2 * STEP + 1), np.uint8))
    grain = float(np.median(thick[::4, ::4]))
    return cv2.dilate(
        cv2.threshold(lines, grain + FAINTEST, 0, cv2.THRESH_TOZERO)[1], np.ones((3, 9), np.uint8)
    )


def _lift(pixels: Pixels, lines: Pixels, across: tuple[int, ...]) -> Pixels:
    """`across` is a kernel's shape, a little longer than the lines are thick."""
    if not lines.any():
        return pixels
    lifted = cv2.morphologyEx(pixels, cv2.MORPH_CLOSE, np.ones(across, np.uint8))
    before, after = grey(pixels), grey(lifted)
    removed = cv2.divide(cv2.subtract(after, before), after, scale=255)
    # Ink that runs along a line stays if it is plainly the darker.
    most = cv2.threshold(lines, 0, 16, cv2.THRESH_BINARY)[1]
    most = cv2.resize(cv2.scaleAdd(lines, 2, most), before.shape[::-1], interpolation=cv2.INTER_NEAREST)
    return cv2.copyTo(lifted, cv2.compare(removed, most, cv2.CMP_LT), pixels.copy())


def without_ruling(pixels: Pixels) -> Pixels:
    """A picture without its lines that lie within about 8° of horizontal or vertical.

    `pixels` is uint8 grey or RGB, and is not changed. The result has its shape and dtype, and is the same
    array if no line is found.
    """
    small = reduced(grey(pixels), SEARCH_SIDE)
    dark, zoom = darkness(cv2.blur(small, (2, 2)), 17), pixels.shape[0] / small.shape[0]
    horizontal, vertical = _level_lines(dark), cv2.transpose(_level_lines(cv2.transpose(dark)))
    for lines in (horizontal, vertical):
        pale = cv2.threshold(lines, PALE, 0, cv2.THRESH_TOZERO_INV)[1]
        for own, thickest in ((lines, 5), (pale, 15)):
            reach = round(thickest * zoom) | 1
            pixels = _lift(pixels, own, (reach, 1) if lines is horizontal else (1, reach))
    return pixels
