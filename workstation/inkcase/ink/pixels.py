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


def resized(pixels: Pixels, zoom: float) -> Pixels:
    """uint8 pixels at exactly `zoom` times their size, smoothed if they shrink.

    Halving, then interpolating, is several times quicker than area averaging by an odd factor.
    """
    while zoom <= 0.5 and min(pixels.shape[:2]) > 1:
        pixels, zoom = cv2.resize(pixels, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), 2 * zoom
    if zoom == 1 or min(pixels.shape[:2]) * zoom < 1:
        return pixels
    if zoom < 0.8:
        pixels = cv2.GaussianBlur(pixels, (3, 3), 0.35 / zoom)
    return cv2.resize(pixels, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_LINEAR)
