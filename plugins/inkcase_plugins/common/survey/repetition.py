"""Notices a font that imitates handwriting, by its letters' being the same each time.

The survey's network knows only the fonts that it was shown. No hand repeats its letters so exactly.
"""

import cv2
import numpy as np

from inkcase.ink import Mask

MOST_PIXELS = 900_000  # of the drawing, from its middle
MOST_PLACES = 700
FEWEST_PLACES = 40
REACH = 14  # of a patch from its centre: about one letter, in pixels of a standard drawing
CLOSEST_SHARE = 0.25  # of the patches, which are taken to show letters that recur


def variation(drawing: Mask) -> float:
    """How much small patches of a standard drawing differ from their nearest matches elsewhere in it.

    It is one less the correlation, so 0 for exact copies; and 1 if there is too little writing to tell.
    """
    rows = min(MOST_PIXELS // drawing.shape[1] + 4 * REACH, len(drawing))
    top = (len(drawing) - rows) // 2
    soft = cv2.GaussianBlur(drawing[top : top + rows], (5, 5), 1.0)
    # Knots and tight curves are where the ink is densest, and recur at the same places of a letter.
    density = cv2.GaussianBlur(soft.astype(np.float32), (15, 15), 3.0)
    peaks = (density == cv2.dilate(density, np.ones((11, 11), np.uint8))) & (density > 100)
    y, x = np.nonzero(peaks[REACH:-REACH, REACH:-REACH])
    if len(y) < FEWEST_PLACES:
        return 1.0
    windows = np.lib.stride_tricks.sliding_window_view(soft, (2 * REACH + 1,) * 2)
    bell = cv2.getGaussianKernel(REACH + 1, REACH / 3.5, cv2.CV_32F)
    patches = windows[y[:MOST_PLACES], x[:MOST_PLACES], ::2, ::2].astype(np.float32)
    patches = ((patches - patches.mean((1, 2), keepdims=True)) * np.sqrt(bell * bell.T)).reshape(len(patches), -1)
    patches /= np.linalg.norm(patches, axis=1, keepdims=True) + 1e-6
    alike = patches @ patches.T
    np.fill_diagonal(alike, -1)
    return float(1 - np.quantile(alike.max(1), 1 - CLOSEST_SHARE))
