"""The real ink along a survey's strokes, at the scan's own resolution."""

import cv2
import numpy as np

from inkcase.ink import Mask
from inkcase.ink.isolate import above
from inkcase.ink.paper import darkness, quantile
from inkcase.ink.strokes import stroke_width
from inkcase.ink.tracing import Trace, moved
from inkcase.sdk import Region

REACH = 0.42  # how far from the middle of a stroke its ink may lie, in sizes
EDGE = 0.42  # the darkness at the edge of a stroke, as a share of that in its middle
WINDOW = (40, 14)  # in which the width of strokes is measured, in sizes across and down


def real_ink(gray: Mask, writing: Trace, window: Region) -> Mask:
    """A mask of the ink in a window of the picture that belongs to `writing`, without ruling and the like."""
    size = writing.size * writing.scale
    crop = gray[window.within(Region(0, 0, 0, 0))]
    corner = np.maximum((window.x, window.y), 0)
    x, y = np.round(moved(writing.path, writing.to_picture) - corner).astype(np.intp).T
    inside = (x >= 0) & (x < crop.shape[1]) & (y >= 0) & (y < crop.shape[0])
    middle = np.zeros_like(crop)
    middle[y[inside], x[inside]] = 255
    dark = darkness(cv2.GaussianBlur(crop, (0, 0), max(size / 24, 0.3)), int(3 * size) | 1)
    nib = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (2 * int(REACH * size) + 1,) * 2)
    return above(dark, EDGE * quantile(dark, middle, 0.8)) & cv2.dilate(middle, nib)


def pen_width(gray: Mask, writing: Trace) -> float:
    """The width of the real strokes in the middle of the writing, in pixels of the picture."""
    x, y = moved(writing.path[len(writing.path) // 2][None], writing.to_picture)[0]
    width, height = (int(side * writing.size * writing.scale) for side in WINDOW)
    return stroke_width(
        real_ink(gray, writing, Region(int(x) - width // 2, int(y) - height // 2, width, height))
    )
