"""Small pictures for lists. A whole page that small looks blank, so each is a close-up of the writing."""

import cv2
import numpy as np

from inkcase.ink.paper import darkness
from inkcase.ink.pixels import Pixels, grey, reduced

SIDE = 128  # pixels
SHARE_OF_A_PAGE = 0.14  # of its longer side: on A4, a word or two of three or four lines
WIDEST_STROKE = 7  # pixels at that size
FAINTEST_INK = 30  # of 255
LEAST_STRETCH = 60  # grey levels; below this range there is only the grain of blank paper


def close_up(pixels: Pixels, share: float = SHARE_OF_A_PAGE) -> Pixels:
    """The square with the most ink, with its contrast stretched. Its side is that share of the picture's
    longer one, and at most SIDE pixels."""
    longest = round(SIDE / share)
    step = max(max(pixels.shape[:2]) // (2 * longest), 1)  # skipping rows is quicker than averaging them
    small = reduced(np.ascontiguousarray(pixels[::step, ::step]), longest)
    ink = (darkness(grey(small), WIDEST_STROKE) > FAINTEST_INK).astype(np.float32)
    height, width = (min(SIDE, side) for side in ink.shape)
    sums = cv2.boxFilter(ink, -1, (width, height), anchor=(0, 0), normalize=False)
    left, top = cv2.minMaxLoc(sums[: ink.shape[0] - height + 1, : ink.shape[1] - width + 1])[3]
    square = small[top : top + height, left : left + width].astype(np.float32)
    darkest, paper = np.percentile(square, (1, 90))
    if paper - darkest < LEAST_STRETCH:
        darkest = max(paper - LEAST_STRETCH, 0)
    return np.clip((square - darkest) * 255 / max(paper - darkest, 1), 0, 255).astype(np.uint8)
