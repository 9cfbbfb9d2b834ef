"""Turns a picture into the detector's input: ink as 255 and paper as 0, whatever the light and the pen."""

import cv2
import numpy as np

from inkcase.ink import Mask
from inkcase.ink.paper import smoothed_darkness

SIZE = 26  # the height of a digit in pixels, at which the detector reads best
CELL = 4  # the detector answers once for each square of this side
MARGIN = 6  # of blank paper round what it is shown
FAINTEST = 22  # of 255: paler marks are not stretched to full ink


def ink_level(dark: Mask) -> float:
    """The darkness of a typical stroke's middle: the 85th percentile of the pixels over Otsu's threshold."""
    floor, marks = cv2.threshold(dark, 0, 255, cv2.THRESH_OTSU)
    counts = np.cumsum(cv2.calcHist([dark], [0], marks, [256], [0, 256]).ravel())
    return float(max(np.searchsorted(counts, 0.85 * counts[-1]), floor, FAINTEST))


def stretched(gray: Mask, inside: Mask | None = None) -> Mask:
    """The input for a grey picture: its darkness, at a standard contrast, and 0 outside `inside`."""
    dark = smoothed_darkness(gray)
    if inside is not None:
        dark &= inside
    return cv2.convertScaleAbs(dark, alpha=220 / ink_level(dark))
