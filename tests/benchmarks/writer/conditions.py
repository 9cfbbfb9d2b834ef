"""What happens to writing before an examiner gets it.

These share no code with the training's augmentation, so that they are an independent test of it. Each takes a
generator and a page's ink at 300 dpi, and returns grey, RGB or Boolean pixels.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass

import cv2
import numpy as np
from PIL import Image

from tests.benchmarks.writer import sets
from tests.benchmarks.writer.pictures import (
    as_bytes,
    blurred,
    displaced,
    ink_of,
    line_centres,
    noise,
    resized,
    trimmed,
    turned,
)

MARGIN = 0.06  # of the writing's width
PHOTO_ZOOM = 0.75  # a phone's picture of a sheet has about 225 pixels to the inch
FAX_DPI = (204, 98)
GENERATIONS = 7


def _on_paper(rng, ink):
    """Grey levels of a ballpoint, whose pressure varies. Many of the sets' pages are bilevel."""
    paper, pen = rng.uniform(238, 252), rng.uniform(35, 95)
    pressure = np.clip(0.9 + 0.09 * noise(rng, ink.shape, 25), 0.6, 1)
    return paper - (paper - pen) * blurred(ink * pressure, 0.8)


def _scanned(rng, picture):
    return as_bytes(picture + 2 * noise(rng, picture.shape))


def _photographed(rng, picture):
    picture = resized(picture, PHOTO_ZOOM)
    light = rng.uniform(0.7, 0.85) + 0.05 * noise(rng, picture.shape, 900)
    return as_bytes(blurred(picture, 0.7) * light + 3 * noise(rng, picture.shape))


def coarse(rng, ink):
    return _scanned(rng, resized(_on_paper(rng, ink), 0.5))


def dotted(rng, ink):
    """Each line of writing stands on a row of dots."""
    dots, step, radius = np.zeros(ink.shape, np.uint8), rng.integers(11, 17), int(rng.integers(2, 4))
    for y in line_centres(ink) + rng.integers(12, 22):
        for x in range(step, ink.shape[1], step):
            cv2.circle(dots, (x, int(y)), radius, 255, -1, cv2.LINE_AA)
    return _scanned(rng, _on_paper(rng, ink) * (1 - 0.85 * blurred(dots / np.float32(255), 0.7)))


def black_and_white(rng, ink):
    """An office scanner's 200 dpi, with a threshold that may break light strokes."""
    gray = _scanned(rng, resized(_on_paper(rng, ink), 2 / 3))
    return gray > rng.uniform(135, 190)


def dithered(rng, ink):
    gray = _scanned(rng, resized(_on_paper(rng, ink), 2 / 3))
    return np.asarray(Image.fromarray(gray).convert("1"))


def felt_pen(rng, ink):
    """A line about a millimetre wide, which bleeds a little."""
    distance = cv2.distanceTransform((ink < 0.5).astype(np.uint8), cv2.DIST_L2, 5)
    reach = rng.uniform(3, 4.5) + 0.35 * noise(rng, ink.shape, 3)
    cover = blurred(np.clip(reach - distance, 0, 1), 0.9)
    return _scanned(rng, 247 - cover * (rng.uniform(195, 230) + 7 * noise(rng, ink.shape, 12)))


def tilted(rng, ink):
    """The sheet lies on a desk, and the camera looks at it from 15 to 30 degrees off the vertical."""
    height, width = ink.shape
    angles = np.radians([rng.uniform(-30, -15), rng.uniform(-10, 10), rng.uniform(-6, 6)])
    corners = np.float32([[0, 0], [width, 0], [width, height], [0, height]])
    in_space = np.c_[corners - (width / 2, height / 2), np.zeros(4)] @ cv2.Rodrigues(angles)[0].T
    distance, border = 1.3 * max(width, height), 60
    seen = in_space[:, :2] * distance / (distance + in_space[:, 2:])
    seen += border - seen.min(axis=0)
    matrix = cv2.getPerspectiveTransform(corners, np.float32(seen))
    size = (seen.max(axis=0) + border).astype(int).tolist()
    desk = rng.uniform(70, 150)
    return _photographed(rng, cv2.warpPerspective(_on_paper(rng, ink), matrix, size, borderValue=desk))


def shaken(rng, ink):
    """The camera moves about a millimetre, along a curve."""
    headings = rng.uniform(0, 2 * np.pi) + np.cumsum(rng.normal(0, 0.15, 40))
    path = np.cumsum([np.cos(headings), np.sin(headings)], axis=1) * rng.uniform(9, 14) / len(headings)
    x, y = np.rint(path - path.mean(axis=1, keepdims=True) + 10).astype(int)
    kernel = np.zeros((21, 21), np.float32)
    np.add.at(kernel, (y, x), 1 / len(headings))
    return _photographed(rng, cv2.filter2D(_on_paper(rng, ink), -1, kernel))


def fax(rng, ink):
    """Standard mode, fed a little askew, with a streak from dirt on the sensor."""
    gray = resized(turned(_on_paper(rng, ink), rng.uniform(-1, 1)), FAX_DPI[0] / 300, FAX_DPI[1] / 300)
    white = gray + 7 * noise(rng, gray.shape) > rng.uniform(170, 195)
    white[:, rng.integers(white.shape[1])] = rng.random(len(white)) < 0.3
    return white


def photocopied(rng, ink):
    """Each generation rounds the strokes, roughens their edges and adds specks of toner."""
    level, toner = rng.uniform(0.42, 0.5), ink
    for _ in range(GENERATIONS):
        seen = blurred(turned(toner, rng.uniform(-0.3, 0.3)), 1.1) + 0.08 * noise(rng, ink.shape, 2)
        toner = np.clip(6 * (seen - level) + 0.5, 0, 1)
        for x, y in rng.integers(ink.shape[::-1], size=(ink.size // 60_000, 2)).tolist():
            cv2.circle(toner, (x, y), int(rng.integers(1, 4)), 1, -1)
    return _scanned(rng, 248 - 220 * blurred(toner, 0.6))


def crumpled(rng, ink):
    """Flattened again and photographed. Its creases are the edges of cones round random points."""
    relief = np.zeros(ink.shape, np.float32)
    for size, steepness in ((380, 1), (150, -0.7), (60, 0.4)):
        points = (rng.random(ink.shape, np.float32) > 1 / size**2).astype(np.uint8)
        cones = cv2.distanceTransform(points, cv2.DIST_L2, 5)
        relief += steepness * displaced(cones, 9 * noise(rng, ink.shape, 70), 0)
    slope = cv2.Sobel(blurred(relief, 1.2), -1, 1, 0) / 8
    page = displaced(_on_paper(rng, ink), 0.04 * relief, 0.08 * (relief - relief.mean()))
    return _photographed(rng, page * (0.95 + 0.085 * slope))


def screen(rng, ink):
    """The scan is shown at about 130 dpi, and the screen's stripes beat against the sensor's grid."""
    shown = resized(_on_paper(rng, ink), rng.uniform(0.4, 0.46))
    cell = np.vstack([np.eye(3, dtype=np.float32)[None].repeat(2, axis=0), np.full((1, 3, 3), 0.15)])
    lit = shown.repeat(3, axis=0).repeat(3, axis=1)[..., None] * np.tile(np.float32(cell), (*shown.shape, 1))
    seen = turned(blurred(lit, 0.95), rng.uniform(1, 3), rng.uniform(0.62, 0.65))
    return as_bytes(20 + seen * np.float32([2.6, 2.7, 2.9]) + 3 * noise(rng, seen.shape)[..., None])


def carbon_copy(rng, ink):
    """Soft blue strokes that take the paper's grain, and smudges from the hand."""
    pressure = np.clip(0.8 + 0.17 * noise(rng, ink.shape, 50), 0.3, 1)
    smudges = 0.07 * np.clip(noise(rng, ink.shape, 170), 0, None)
    grain = 1 + 0.3 * noise(rng, ink.shape, 2)
    carbon = np.clip((1.3 * blurred(ink, 2) * pressure + smudges) * grain, 0, 1)[..., None]
    return as_bytes(np.float32([243, 238, 215]) * (1 - carbon) + np.float32([55, 60, 135]) * carbon)


def negative(rng, ink):
    """Light writing on dark film."""
    film = 275 - blurred(_on_paper(rng, ink), 0.9)
    return as_bytes(film + 6 * noise(rng, ink.shape, 2) + 8 * noise(rng, ink.shape, 700))


def highlighted(rng, ink):
    """Most lines were gone over with a highlighter, which a grey copy shows as dark bands."""
    bands = np.zeros(ink.shape, np.float32)
    for y in line_centres(ink):
        if rng.random() < 0.7:
            left, right = ink.shape[1] * rng.uniform((0.03, 0.6), (0.3, 0.97))
            start, end = (int(left), int(y)), (int(right), int(y + rng.integers(-12, 12)))
            cv2.line(bands, start, end, rng.uniform(0.25, 0.45), 52)
    streaks = 1 + 0.12 * cv2.blur(noise(rng, ink.shape, 3), (25, 1))
    return _scanned(rng, _on_paper(rng, ink) * (1 - blurred(bands, 1.5) * streaks))


def bound(rng, ink):
    """A page of a register. Towards the spine it curves off the glass, into shadow and out of focus."""
    height, width = ink.shape
    reach = rng.uniform(0.3, 0.45) * width
    lift = np.clip(1 - np.arange(width, dtype=np.float32) / reach, 0, 1) ** 2
    rows = np.arange(height, dtype=np.float32)[:, None] - height / 2
    page = displaced(_on_paper(rng, ink), -0.2 * reach * lift, lift * (0.06 * rows - 25))
    return _scanned(rng, (page + lift * (blurred(page, 3) - page)) * (1 - 0.75 * lift))


@dataclass(frozen=True)
class Condition:
    alter: Callable
    suffix: str = ".jpg"
    dpi: tuple[int, int] | None = sets.SCAN_DPI


TRAINED = {
    "dotted": Condition(dotted),
    "black-and-white": Condition(black_and_white, ".png", (200, 200)),
    "dithered": Condition(dithered, ".png", (200, 200)),
    "felt pen": Condition(felt_pen),
    "tilted photograph": Condition(tilted, dpi=None),
    "camera shake": Condition(shaken, dpi=None),
}
UNSEEN = {  # keep these out of all training and fitting
    "fax": Condition(fax, ".tif", FAX_DPI),
    "seventh photocopy": Condition(photocopied),
    "crumpled": Condition(crumpled, dpi=None),
    "photographed screen": Condition(screen, dpi=None),
    "carbon copy": Condition(carbon_copy),
    "negative": Condition(negative),
    "highlighted": Condition(highlighted),
    "bound register": Condition(bound),
}
CONDITIONS = {"150 dpi": Condition(coarse, dpi=(150, 150)), **TRAINED, **UNSEEN}


def under(given, name, samples):
    """The samples under a condition. Each is cut to its writing, and has a seed of its own."""
    condition = CONDITIONS[name]

    def draw(sample):
        rng = np.random.default_rng(zlib.crc32(f"{name} {sample.name}".encode()))
        ink = trimmed(ink_of(sample.gray()))
        return condition.alter(rng, np.pad(ink, round(MARGIN * ink.shape[1])))

    folder = condition.alter.__name__
    return [
        sets.redrawn(given, f"{folder}/{each.name}{condition.suffix}", each, draw, condition.dpi)
        for each in samples
    ]
