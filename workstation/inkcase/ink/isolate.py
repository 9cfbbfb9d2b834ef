"""Separates ink from paper, whatever the light and the ruling.

It uses `paper.page_darkness` and `ruling`. The maths reader takes its first guess at where writing is from
it, and training lifts specimens off their paper with it.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.ink.paper import page_darkness, quantile
from inkcase.ink.ruling import find_lines, lift_lines
from inkcase.ink.strokes import stroke_width

WORKING_PIXELS = 20_000_000  # larger pictures are reduced by a whole factor first
FAINTEST = 24  # of 255: marks closer than this to the paper's shade are not ink
MARGIN = 6


@dataclass(frozen=True)
class Ink:
    """The inked part of a picture, cropped to the ink with `MARGIN` pixels round it.

    `cover` is uint8 (height, width), and is reduced if the picture has over `WORKING_PIXELS` pixels.
    """

    cover: Mask  # how much of each pixel is inked; a stroke's edge is at 128
    to_picture: NDArray[np.float64]  # 3×3, from pixel centres of `cover` to those of the picture
    width: float  # of strokes, in pixels of `cover`


def above(image: Mask, level: float) -> Mask:
    """A mask in the shape of a uint8 image: 255 where it is greater than `level`, and 0 elsewhere."""
    return cv2.threshold(image, level, 255, cv2.THRESH_BINARY)[1]


def scaling(factor: float, x: float = 0, y: float = 0) -> NDArray[np.float64]:
    """A float64 3×3 matrix: shifts pixel centres by (x, y), then scales by `factor` like cv2.resize."""
    half = (factor - 1) / 2
    return np.array([[factor, 0, factor * x + half], [0, factor, factor * y + half], [0, 0, 1]])


def _without_specks(mask: Mask, width: float) -> Mask:
    outlines, _ = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    specks = [c for c in outlines if -0.2 * width**2 < cv2.contourArea(c, oriented=True) <= 0 and len(c) < 12]
    specks = [c for c in specks if max(cv2.boundingRect(c)[2:]) <= max(width, 2)]
    return cv2.drawContours(mask, specks, -1, (0,), cv2.FILLED) if specks else mask


def isolate(gray: Mask) -> Ink | None:
    """The ink in a uint8 (height, width) picture of dark writing on light paper; None if there is none.

    The paper is flattened, the threshold is set from the noise and from the darkness of the writing, and
    ruled lines and specks are removed.
    """
    factor = int(np.ceil(np.sqrt(gray.size / WORKING_PIXELS)))
    if factor > 1:
        gray = cv2.resize(gray, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    darkness = page_darkness(gray)
    sample = np.ascontiguousarray(darkness[::3, ::3])
    low, middle = (quantile(sample, None, share) for share in (0.25, 0.5))
    noise = max(FAINTEST, min(middle + 6 * (middle - low), 100))
    marks = above(darkness, noise)
    left, top, width, height = cv2.boundingRect(marks)
    if min(width, height) < 3:
        return None
    darkness, marks = (a[top : top + height, left : left + width] for a in (darkness, marks))

    reach = 55 * stroke_width(marks)
    across = find_lines(marks, min(max(reach, width / 8), 0.9 * gray.shape[1]))
    # In a tight crop a tall letter reaches from edge to edge too, so only squared paper lowers the length.
    tallest = 0.97 * gray.shape[0] if across is not None else np.inf
    down = find_lines(cv2.transpose(marks), min(max(reach, height / 8), tallest))
    writing = marks if across is None else marks & ~across
    writing = writing if down is None else writing & ~cv2.transpose(down)
    if not writing.any():
        return None
    edge = max(noise, 0.42 * quantile(darkness, writing, 0.8))
    mask = above(darkness, edge)
    if across is not None:
        mask = lift_lines(mask, darkness, across)
    if down is not None:
        turned = lift_lines(cv2.transpose(mask), cv2.transpose(darkness), down)
        mask = cv2.transpose(turned)
    pen = stroke_width(mask)
    mask = _without_specks(mask, pen)

    x, y, width, height = cv2.boundingRect(mask)
    if min(width, height) < 3:
        return None
    darkness, mask = (a[y : y + height, x : x + width] for a in (darkness, mask))
    # Kept ink with its soft edge; what was lifted beside it stays below the level of an edge.
    rim = cv2.min(darkness, int(0.8 * edge)) & cv2.dilate(mask, np.ones((3, 3), np.uint8))
    cover = cv2.convertScaleAbs(cv2.max(darkness & mask, rim), alpha=128 / edge)
    cover = cv2.copyMakeBorder(cover, MARGIN, MARGIN, MARGIN, MARGIN, cv2.BORDER_CONSTANT)
    return Ink(np.asarray(cover, np.uint8), scaling(factor, left + x - MARGIN, top + y - MARGIN), pen)
