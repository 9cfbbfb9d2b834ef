"""Notices a font that imitates handwriting, by its letters' being the same each time.

The survey's network knows only the fonts that it was shown. No hand repeats its letters so exactly.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask

MOST_PIXELS = 600_000  # of the drawing, from its middle
FEWEST_PLACES, MOST_PLACES, MOST_MATCHES = 20, 600, 60
LEAST_DENSITY, LEAST_INK = 80, 35  # of 255: at a place, and over its patch. Any two bare strokes match
# How far patches reach from their centres, in pixels of a standard drawing. A letter is about 20 wide.
TO_PAIR, TO_MATCH, SHIFT = 18, 22, 2
CLOSEST_SHARE = 0.3  # of the matches, which are taken to show letters that recur


def _places(soft: Mask) -> NDArray[np.intp]:
    """The rows and columns of knots and tight curves, which recur at the same places of a letter."""
    density = cv2.GaussianBlur(soft.astype(np.float32), (15, 15), 3.0)
    peaks = (density == cv2.dilate(density, np.ones((11, 11), np.uint8))) & (density > LEAST_DENSITY)
    ink = cv2.blur(soft, (2 * TO_MATCH + 1,) * 2)
    return np.argwhere(peaks & (ink >= LEAST_INK))[:MOST_PLACES]


def _patch(soft: Mask, place: NDArray[np.intp], reach: int) -> Mask:
    y, x = place
    return soft[y - reach : y + reach + 1, x - reach : x + reach + 1]


def _likely_pairs(soft: Mask, places: NDArray[np.intp]) -> list[tuple[int, int]]:
    """Places with their most similar others. The half that match worst are dropped."""
    bell = cv2.getGaussianKernel(TO_PAIR + 1, TO_PAIR / 3.5, cv2.CV_32F)
    patches = np.array([_patch(soft, place, TO_PAIR)[::2, ::2] for place in places], np.float32)
    patches = (patches - patches.mean((1, 2), keepdims=True)) * np.sqrt(bell * bell.T)
    rows = patches.reshape(len(patches), -1)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True) + 1e-6
    alike = rows @ rows.T
    np.fill_diagonal(alike, -1)
    best = np.argsort(-alike.max(1))[: len(places) // 2]
    return [(one, int(alike[one].argmax())) for one in best[:: len(best) // MOST_MATCHES + 1]]


def variation(drawing: Mask) -> float:
    """How much small patches of a standard drawing differ from their nearest matches elsewhere in it.

    It is one less the correlation, so 0 for exact copies; and 1 if there is too little writing to tell.
    """
    rows = min(MOST_PIXELS // drawing.shape[1] + 2 * TO_MATCH, len(drawing))
    top = (len(drawing) - rows) // 2
    soft = np.pad(cv2.GaussianBlur(drawing[top : top + rows], (5, 5), 1.0), TO_MATCH + SHIFT)
    if len(places := _places(soft)) < FEWEST_PLACES:
        return 1.0
    correlations = []
    for one, other in _likely_pairs(soft, places):
        patch, area = _patch(soft, places[one], TO_MATCH), _patch(soft, places[other], TO_MATCH + SHIFT)
        correlations.append(cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED).max())
    return float(1 - np.quantile(correlations, 1 - CLOSEST_SHARE))
