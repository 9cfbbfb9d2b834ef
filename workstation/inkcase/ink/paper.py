"""Flattens paper: says how much darker each pixel is than the paper round it, whatever the light.

Each function estimates the paper by a grey closing with a square, and returns 255 × (paper − gray) / paper
as uint8 in the shape of `gray`: 0 on paper, 255 for black ink. They differ in the estimate:

- `darkness` closes the picture as it is. `words`, `ruling_removal` and the comparer of “and” use it.
- `smoothed_darkness` blurs first. The survey's network and the maths reader's were trained on it.
- `page_darkness` works at a reduced size, chooses its own square, and ignores a desk. `isolate` uses it.
"""

import cv2
import numpy as np

from inkcase.ink import Mask

DESK = 0.36  # an area this dark, against the brightest paper, is not paper in a shadow


def quantile(image: Mask, where: Mask | None, share: float) -> int:
    """The level, from 0 to 255, at or below which `share` (0 to 1) of a uint8 image's pixels lie.

    `where` is a mask of the pixels to count, or None for all of them.
    """
    counts = np.cumsum(cv2.calcHist([image], [0], where, [256], [0, 256]).ravel())
    return int(np.searchsorted(counts, share * counts[-1]))


def darkness(gray: Mask, widest: int) -> Mask:
    """The darkness of a uint8 (height, width) picture, for marks less than `widest` pixels thick."""
    paper = cv2.morphologyEx(gray, cv2.MORPH_CLOSE, np.ones((widest, widest), np.uint8))
    return cv2.divide(cv2.subtract(paper, gray), paper, scale=255)


def smoothed_darkness(gray: Mask, reach: int = 15) -> Mask:
    """The darkness of a uint8 (height, width) picture. Dark areas over `reach` pixels wide count as paper.

    A 3×3 blur keeps a camera's noise out of the estimate of the paper, and a floor under the divisor keeps it
    from being amplified in deep shadow.
    """
    kernel = np.ones((reach, reach), np.uint8)
    paper = cv2.morphologyEx(cv2.blur(gray, (3, 3)), cv2.MORPH_CLOSE, kernel)
    return cv2.divide(cv2.subtract(paper, gray), cv2.max(paper, 48), scale=255)


def page_darkness(gray: Mask) -> Mask:
    """The darkness of a uint8 (height, width) picture of any size, from one word to a page on a desk.

    The paper is estimated at a quarter or an eighth of the size, with a square that grows with the picture.
    Wide areas darker than `DESK` hold no ink.
    """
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
