"""Separates ink from paper, whatever the light and the ruling."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.ink.ruling import find_lines, lift_lines
from inkcase.ink.strokes import stroke_width

WORKING_PIXELS = 20_000_000  # larger pictures are reduced by a whole factor first
FAINTEST = 24  # of 255: marks closer than this to the paper's shade are not ink
DESK = 0.36  # an area this dark, against the brightest paper, is not paper in a shadow
MARGIN = 6


@dataclass(frozen=True)
class Ink:
    """The inked part of a picture."""

    cover: Mask  # how much of each pixel is inked; a stroke's edge is at 128
    to_picture: NDArray[np.float64]  # 3×3, from pixel centres of `cover` to those of the picture
    width: float  # of strokes, in pixels of `cover`


def above(image: Mask, level: float) -> Mask:
    return cv2.threshold(image, level, 255, cv2.THRESH_BINARY)[1]


def scaling(factor: float, x: float = 0, y: float = 0) -> NDArray[np.float64]:
    """3×3: pixel centres shifted by (x, y), then resized by `factor` as cv2.resize does."""
    half = (factor - 1) / 2
    return np.array([[factor, 0, factor * x + half], [0, factor, factor * y + half], [0, 0, 1]])


def _darkness(gray: Mask) -> Mask:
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
    desk = small < DESK * _quantile(small, None, 0.95)
    if desk.any():
        small &= ~cv2.dilate(desk * np.uint8(255), np.ones((5, 5), np.uint8))
    paper = cv2.resize(small, padded.shape[::-1], interpolation=cv2.INTER_LINEAR)[:height, :width]
    return cv2.divide(cv2.subtract(paper, gray), cv2.max(paper, 40), scale=255)


def _quantile(image: Mask, where: Mask | None, share: float) -> int:
    counts = np.cumsum(cv2.calcHist([image], [0], where, [256], [0, 256]).ravel())
    return int(np.searchsorted(counts, share * counts[-1]))


def _without_specks(mask: Mask, width: float) -> Mask:
    outlines, _ = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    specks = [c for c in outlines if -0.2 * width**2 < cv2.contourArea(c, oriented=True) <= 0 and len(c) < 12]
    specks = [c for c in specks if max(cv2.boundingRect(c)[2:]) <= max(width, 2)]
    return cv2.drawContours(mask, specks, -1, (0,), cv2.FILLED) if specks else mask


def isolate(gray: Mask) -> Ink | None:
    """The ink in a grey picture of dark writing on light paper; None if there is none."""
    factor = int(np.ceil(np.sqrt(gray.size / WORKING_PIXELS)))
    if factor > 1:
        gray = cv2.resize(gray, None, fx=1 / factor, fy=1 / factor, interpolation=cv2.INTER_AREA)
    darkness = _darkness(gray)
    sample = np.ascontiguousarray(darkness[::3, ::3])
    low, middle = (_quantile(sample, None, share) for share in (0.25, 0.5))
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
    edge = max(noise, 0.42 * _quantile(darkness, writing, 0.8))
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
