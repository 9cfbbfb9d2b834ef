"""What pens, scanners and cameras do to writing. Lengths suit writing of the standard size.

Ink and other marks are float32 from 0 (none) to 1 (black), and a page is float32 from 0 (black) to 1.
"""

import cv2
import numpy as np
from PIL import Image

from inkcase.ink import Mask
from inkcase.ink.pixels import resized
from inkcase_training.common.datasets import left_out
from inkcase_training.common.noise import Array, Rng, log_uniform, pick, smooth, white

BAYER = np.array([[0, 8, 2, 10], [12, 4, 14, 6], [3, 11, 1, 9], [15, 7, 13, 5]])
CLUSTERED = np.array([[12, 5, 6, 13], [4, 0, 1, 7], [11, 3, 2, 8], [15, 10, 9, 14]])


def _blurred(image: Array, sigma: float) -> Array:
    return cv2.GaussianBlur(image, (2 * int(2.2 * sigma + 0.7) + 1,) * 2, sigma)


def _unit(image: Array) -> Array:
    return np.clip(image, 0, 1)


def inked(rng: Rng, real: Mask, middle: Mask, scale: float = 1.0) -> Array:
    """Writing in some pen, from its `real` ink and a standard drawing of it. `scale` is its relative size."""
    pen = rng.random()
    if pen < 0.5:
        ink = real * np.float32(1 / 255)
    elif pen < 0.68:  # a finer pen, or a plain one
        ink = _unit((middle - np.float32(rng.uniform(40, 170))) * np.float32(1 / 90))
    else:  # a broader one, up to a felt pen or a slanted nib
        radius = scale * min(rng.exponential(0.9) + 0.4, 3.2)
        reach = int(radius + 1.5)
        y, x = np.mgrid[-reach : reach + 1, -reach : reach + 1]
        nib = np.hypot(x, y) <= radius + 0.5
        if rng.random() < 0.2:
            nib &= np.abs(x + y * rng.uniform(0.3, 1.5)) < 1.3
        ink = cv2.dilate(real if rng.random() < 0.65 else middle, nib.astype(np.uint8)) * np.float32(1 / 255)
        if rng.random() < 0.5:  # it bleeds
            ink = _blurred(ink, scale * rng.uniform(0.6, 1.4))
            ink = _unit((ink * (1 + 0.1 * smooth(rng, ink.shape, 2)) - 0.15) * np.float32(1.7))
    ink = _blurred(ink, rng.uniform(0.3, 0.9))
    if rng.random() < 0.7:  # pressure
        ink *= _unit(0.85 + rng.uniform(0.05, 0.25) * smooth(rng, ink.shape, log_uniform(rng, 5, 40)))
    if rng.random() < 0.35:  # the grain of pencil or of a dry ballpoint
        ink *= _unit(0.85 + rng.uniform(0.05, 0.3) * smooth(rng, ink.shape, rng.uniform(1, 2.5)))
    return ink * np.float32(rng.uniform(0.6, 1) if rng.random() < 0.75 else rng.uniform(0.25, 0.6))


def _shaken(rng: Rng, page: Array) -> Array:
    length, angle = rng.uniform(3, 12), rng.uniform(0, np.pi)
    along = np.linspace(-0.5, 0.5, 24)
    track = (length * along + 1j * rng.normal(0, 0.4) * length * (along**2 - 1 / 12)) * np.exp(1j * angle)
    reach = int(np.abs(track).max() + 1.5)
    kernel = np.zeros((2 * reach + 1,) * 2, np.float32)
    np.add.at(kernel, tuple(np.round(axis + reach).astype(int) for axis in (track.imag, track.real)), 1 / 24)
    return cv2.filter2D(page, -1, kernel)


def _lit(rng: Rng, page: Array) -> Array:
    """Under uneven light, perhaps with the edge of a shadow."""
    light = _unit(0.85 + 0.1 * smooth(rng, page.shape, rng.uniform(150, 600)))
    if rng.random() < 0.3:
        edge = _unit(smooth(rng, page.shape, 400) * np.float32(log_uniform(rng, 3, 60)))
        light *= 1 - rng.uniform(0.15, 0.55) * edge
    return page * light


def _thresholded(rng: Rng, gray: Mask) -> Mask:
    small = gray[::2, ::2]
    paper, darkest = float(np.median(small[::4, ::4])), float(cv2.blur(small, (2, 2)).min())
    if rng.random() < 0.2:  # as a telephone's scanning program does it
        block, margin = 2 * int(rng.integers(7, 30)) + 1, max((paper - darkest) * rng.uniform(0.1, 0.3), 7)
        return cv2.adaptiveThreshold(gray, 255, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY, block, margin)
    level = paper - max(paper - darkest, 60) * rng.uniform(0.2, 0.72)
    return cv2.threshold(gray, level, 255, cv2.THRESH_BINARY)[1]


def _dithered(rng: Rng, gray: Mask) -> Mask:
    if rng.random() < 0.6:
        return np.asarray(Image.fromarray(gray).convert("1").convert("L"))
    screen = (pick(rng, (BAYER, CLUSTERED)) * 16 + 8).astype(np.uint8)
    levels = np.tile(screen, (len(gray) // 4 + 1, gray.shape[1] // 4 + 1))[: len(gray), : gray.shape[1]]
    return cv2.compare(gray, np.ascontiguousarray(levels), cv2.CMP_GT)


def scanned(rng: Rng, page: Array, coarsest: float = 0.4) -> tuple[Mask, float]:
    """The page as a scanner or a camera stores it, and by how much that has resized it."""
    device = rng.random()
    camera, bilevel, dithering = device < 0.3, 0.3 <= device < 0.53, 0.53 <= device < 0.66
    dithering = dithering and "dithering" not in left_out
    page = page * np.float32(min(rng.uniform(0.8, 1.12), 1))
    if camera:
        page = _lit(rng, page)
        shaken = rng.random() < 0.4 and "shake" not in left_out
        page = _shaken(rng, page) if shaken else _blurred(page, log_uniform(rng, 0.5, 2.2))
    elif rng.random() < 0.4:
        page = _blurred(page, rng.uniform(0.4, 1.2))
    zoom = rng.uniform(max(coarsest, 0.65) if dithering or rng.random() < 0.6 else coarsest, 1.35)
    gray = resized(cv2.convertScaleAbs(page, alpha=255), zoom)
    if rng.random() < (0.9 if camera else 0.5):
        grain = white(rng, gray.shape) if rng.random() < 0.6 else smooth(rng, gray.shape, 2)
        gray = cv2.addWeighted(gray, 1, grain, log_uniform(rng, 1, 10), 0, dtype=cv2.CV_8U)
    if rng.random() < 0.15:  # sharpening
        gain = rng.uniform(0.4, 1.5)
        gray = cv2.addWeighted(gray, 1 + gain, cv2.GaussianBlur(gray, (7, 7), 1.5), -gain, 0)
    if bilevel:
        gray = _thresholded(rng, gray)
    elif dithering:
        gray = _dithered(rng, gray)
    elif rng.random() < 0.5:
        stored = cv2.imencode(".jpg", gray, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(20, 92))])[1]
        gray = cv2.imdecode(stored, cv2.IMREAD_GRAYSCALE)
    return gray, zoom
