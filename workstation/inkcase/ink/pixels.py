"""Conversions of a page's pixels: to grey, and to a smaller size."""

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Page

Pixels = NDArray[np.uint8]  # (height, width) grey, or (height, width, channels)


def grey(pixels: Pixels) -> Pixels:
    """uint8 (height, width), from uint8 grey or RGB pixels, converted as `Page.gray` does."""
    return Page(pixels).gray


def reduced(pixels: Pixels, longest: float) -> Pixels:
    """uint8 grey or RGB pixels, shrunk by area averaging until their longer side is `longest` pixels.

    A picture that is small enough already is returned itself, not copied.
    """
    zoom = longest / max(pixels.shape[:2])
    size = max(round(pixels.shape[1] * zoom), 1), max(round(pixels.shape[0] * zoom), 1)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA) if zoom < 1 else pixels
