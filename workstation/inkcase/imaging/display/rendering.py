"""Turns pages and the way they are being looked at into pixels, for the screen and the report alike."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from inkcase.imaging.display.view_settings import UNFILTERED, Filters, Overlay, Placing
from inkcase.ink.pixels import Pixels, grey

BLOCKY = 4  # from this zoom up, the real pixels are shown as squares


class Pyramid:
    """A page at full size, a half, a quarter and so on, so that no view has to reduce it by much."""

    def __init__(self, pixels: Pixels) -> None:
        self.height, self.width = pixels.shape[:2]
        self.levels = [np.ascontiguousarray(pixels)]
        while max(self.levels[-1].shape[:2]) > 400 and min(self.levels[-1].shape[:2]) > 4:
            half = cv2.resize(self.levels[-1], None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
            self.levels.append(np.asarray(half, np.uint8))

    def render(self, placing: Placing, size: tuple[int, int]) -> Pixels:
        """A picture of (width, height) with the page placed on it, and white beyond the page."""
        level = min(max(int(-math.log2(placing.zoom) + 0.25), 0), len(self.levels) - 1)
        step = placing.factor * 2**level
        # Points are measured from the corner of the first pixel, but OpenCV measures from its middle.
        shift = complex(*placing.shift) + (step - 1) * (0.5 + 0.5j)
        matrix = np.array([[step.real, -step.imag, shift.real], [step.imag, step.real, shift.imag]])
        method = cv2.INTER_NEAREST if placing.zoom >= BLOCKY else cv2.INTER_LINEAR
        return cv2.warpAffine(self.levels[level], matrix, size, flags=method, borderValue=(255,) * 3)


def _channel(pixels: Pixels, filters: Filters) -> Pixels:
    if filters.channel == "colourfulness":
        if pixels.ndim == 2:
            return np.full_like(pixels, 255)
        red, green, blue = cv2.split(pixels)
        spread = cv2.subtract(cv2.max(cv2.max(red, green), blue), cv2.min(cv2.min(red, green), blue))
        return cv2.bitwise_not(spread)
    if pixels.ndim == 2 or filters.channel == "all":
        return pixels
    if filters.channel == "grey":
        return grey(pixels)
    return cv2.extractChannel(pixels, ("red", "green", "blue").index(filters.channel))


def filtered(pixels: Pixels, filters: Filters) -> Pixels:
    """All the filters but the removal of ruling, which needs the whole page."""
    pixels = _channel(pixels, filters)
    tones = np.clip((np.arange(256) - filters.black) / max(filters.white - filters.black, 1), 0, 1)
    table = np.round(255 * abs(filters.invert - tones ** (1 / filters.gamma))).astype(np.uint8)
    return pixels if (table == np.arange(256)).all() else cv2.LUT(pixels, table)


def automatic_levels(pyramid: Pyramid, filters: Filters) -> tuple[int, int]:
    """The black and white points that make the darkest ink black and most of the paper white."""
    shades = grey(_channel(pyramid.levels[len(pyramid.levels) // 3], filters))
    shares = np.cumsum(cv2.calcHist([shades], [0], None, [256], [0, 256])) / shades.size
    black, white = map(int, np.searchsorted(shares, (0.002, 0.4)))
    return (black, white) if white - black >= 8 else (0, 255)


def _blend(below: Pixels, above: Pixels, overlay: Overlay) -> Pixels:
    if overlay.separate:
        strengths = min(2 - 2 * overlay.opacity, 1), min(2 * overlay.opacity, 1)
        blue, red = (
            cv2.convertScaleAbs(grey(layer), None, strength, 255 * (1 - strength))
            for layer, strength in zip((below, above), strengths, strict=True)
        )
        return cv2.merge([red, cv2.addWeighted(blue, 0.42, red, 0.58, 0), blue])
    if below.ndim != above.ndim:
        below, above = (p if p.ndim == 3 else cv2.cvtColor(p, cv2.COLOR_GRAY2RGB) for p in (below, above))
    return cv2.addWeighted(below, 1 - overlay.opacity, above, overlay.opacity, 0)


@dataclass(frozen=True)
class Scene:
    """A page with its filters, and perhaps another over it. A pyramid is of the unruled page if need be."""

    page: Pyramid
    filters: Filters = UNFILTERED
    above: tuple[Pyramid, Overlay] | None = None

    def render(self, placing: Placing, size: tuple[int, int]) -> Pixels:
        below = filtered(self.page.render(placing, size), self.filters)
        if not self.above:
            return below
        page, overlay = self.above
        above = filtered(page.render(overlay.placing.then(placing), size), overlay.filters)
        return _blend(below, above, overlay)
