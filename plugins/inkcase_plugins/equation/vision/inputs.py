"""Turns a picture into the detector's input: ink as 255 and paper as 0, whatever the light and the pen."""

import cv2
import numpy as np

from inkcase.ink import Mask

SIZE = 26  # the height of a digit in pixels, at which the detector reads best
CELL = 4  # the detector answers once for each square of this side
MARGIN = 6  # of blank paper round what it is shown
FAINTEST = 22  # of 255: paler marks are not stretched to full ink


def darkness(gray: Mask, reach: int = 15) -> Mask:
    """How far each pixel is below the paper round it. Dark areas wider than `reach` count as paper."""
    kernel = np.ones((reach, reach), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(gray, (3, 3)), cv2.MORPH_CLOSE, kernel)
    return cv2.divide(cv2.subtract(paper, gray), cv2.max(paper, 48), scale=255)


def ink_level(dark: Mask) -> float:
    """The darkness of a typical stroke's middle: of the darker of the two kinds of pixel that stand out."""
    floor, marks = cv2.threshold(dark, 0, 255, cv2.THRESH_OTSU)
    counts = np.cumsum(cv2.calcHist([dark], [0], marks, [256], [0, 256]).ravel())
    return float(max(np.searchsorted(counts, 0.85 * counts[-1]), floor, FAINTEST))


def stretched(gray: Mask, inside: Mask | None = None) -> Mask:
    dark = darkness(gray) if inside is None else darkness(gray) & inside
    return cv2.convertScaleAbs(dark, alpha=220 / ink_level(dark))
