"""Flattens paper."""

import cv2
import numpy as np

from inkcase.ink import Mask

DESK = 0.36  # an area this dark, against the brightest paper, is not paper in a shadow


def quantile(image: Mask, where: Mask | None, share: float) -> int:
    counts = np.cumsum(cv2.calcHist([image], [0], where, [256], [0, 256]).ravel())
    return int(np.searchsorted(counts, share * counts[-1]))


def darkness(gray: Mask, widest: int) -> Mask:
    """How much darker than the paper round it each pixel is, for marks up to `widest` pixels thick."""
    paper = cv2.morphologyEx(gray, cv2.MORPH_CLOSE, np.ones((widest, widest), np.uint8))
    return cv2.divide(cv2.subtract(paper, gray), paper, scale=255)


def smoothed_darkness(gray: Mask, reach: int = 15) -> Mask:
    """How far each pixel is below the paper round it. Dark areas wider than `reach` count as paper."""
    kernel = np.ones((reach, reach), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(gray, (3, 3)), cv2.MORPH_CLOSE, kernel)
    return cv2.divide(cv2.subtract(paper, gray), cv2.max(paper, 48), scale=255)


def page_darkness(gray: Mask) -> Mask:
    """How far each pixel is below the paper round it. Wide dark areas, such as a desk, hold no ink."""
    height, width = gray.shape
    reach = max(max(height, width) / 45, min(height, width, 150) / 3, 15)
    step = 4 if reach < 100 else 8
    padded = cv2.copyMakeBorder(gray, 0, -height % step, 0, -width % step, cv2.BORDER_REPLICATE)
    small = padded
    for _ in range(step // 4 + 1):
        small = cv2.resize(small, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    kernel = np.ones((int(reach / step) | 1,) * 2, np.uint8)
    small = cv2.morphologyEx(small, cv2.MORPH_CLOSE, kernel)
    desk = small < DESK * quantile(small, None, 0.95)
    if desk.any():
        small &= ~cv2.dilate(desk * np.uint8(255), np.ones((5, 5), np.uint8))
    paper = cv2.resize(small, padded.shape[::-1], interpolation=cv2.INTER_LINEAR)[:height, :width]
    return cv2.divide(cv2.subtract(paper, gray), cv2.max(paper, 40), scale=255)
