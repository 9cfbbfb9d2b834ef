"""Small functions on a page's pixels."""

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Page

Pixels = NDArray[np.uint8]  # (height, width) grey, or (height, width, channels)


def grey(pixels: Pixels) -> Pixels:
    return Page(pixels).gray


def reduced(pixels: Pixels, longest: float) -> Pixels:
    zoom = longest / max(pixels.shape[:2])
    size = max(round(pixels.shape[1] * zoom), 1), max(round(pixels.shape[0] * zoom), 1)
    return cv2.resize(pixels, size, interpolation=cv2.INTER_AREA) if zoom < 1 else pixels


def darkness(gray: Pixels, widest: int) -> Pixels:
    """How much darker than the paper round it each pixel is, for marks up to `widest` pixels thick."""
    paper = cv2.morphologyEx(gray, cv2.MORPH_CLOSE, np.ones((widest, widest), np.uint8))
    return cv2.divide(cv2.subtract(paper, gray), paper, scale=255)
