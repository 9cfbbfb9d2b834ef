"""All on a sheet that is not maths: prose, ruling, stray marks, the desk, and the camera's faults."""

from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase_plugins.equation.vision.inputs import CELL
from inkcase_plugins.equation.vision.views import corners
from inkcase_training.common import clutter, datasets, fonts
from inkcase_training.common.crohme import Strokes

_BRACE = np.array([[1, 0], [0.55, 0.04], [0.5, 0.42], [0, 0.5], [0.5, 0.58], [0.5, 0.95], [1, 1]], np.float32)


def _free_place(
    rng: np.random.Generator, taken: Mask, width: float, height: float
) -> NDArray[np.float32] | None:
    """The centre of a box of this size that holds no symbol."""
    reach = np.ones((int(height / CELL) + 3, int(width / CELL) + 3), np.uint8)
    free = np.argwhere(cv2.dilate(taken, reach) == 0)
    return (free[rng.integers(len(free)), ::-1] * CELL).astype(np.float32) if len(free) else None


def distractions(rng: np.random.Generator, size: float, taken: Mask) -> Iterator[Strokes]:
    """The brace of a system of equations, a form's box, and crossings-out."""
    tall, wide = size * rng.uniform(2.6, 6), size * rng.uniform(0.3, 0.9)
    if rng.random() < 0.6 and (at := _free_place(rng, taken, wide, tall)) is not None:
        brace = cv2.resize(_BRACE + rng.normal(0, (0.22, 0.02), _BRACE.shape), (2, 28))
        yield [(cv2.blur(brace, (1, 3)) - 0.5) * (wide, tall) + at]
    wide, tall = size * rng.uniform(0.5, 4), size * rng.uniform(0.3, 2)
    if rng.random() < 0.2 and (at := _free_place(rng, taken, wide, tall)) is not None:
        yield [corners(np.array([-wide, -tall, wide, tall]) / 2)[[0, 1, 2, 3, 0]] + at]
    wide = size * rng.uniform(0.7, 2)
    if rng.random() < 0.25 and (at := _free_place(rng, taken, wide, size)) is not None:
        knots = rng.uniform(-0.55, 0.55, (rng.integers(10, 22), 2))
        yield [cv2.resize(knots, (2, 90), interpolation=cv2.INTER_CUBIC) * (wide, size) + at]


def edges(rng: np.random.Generator, line: tuple[float, ...], size: float) -> Iterator[tuple[Strokes, float]]:
    """Round a line's box: a printed line to write on, or the dark borders of a turned crop. With widths."""
    left, top, right, bottom = line
    across = np.array([left - rng.uniform(0, 2) * size, right + rng.uniform(0, 2) * size])
    if rng.random() < 0.55:
        rows = bottom + size * (rng.uniform(-0.25, 0.25) + rng.normal(0, 0.06, 2))
        yield [np.column_stack([across, rows])], rng.uniform(0.8, 2.2)
        return
    box = np.array([left, top, right, bottom]) + size * rng.uniform(0.15, 0.45, 4) * (-1, -1, 1, 1)
    points = corners(box) + rng.normal(0, 1.5, (4, 2))
    for start, end in zip(points, np.roll(points, 1, 0), strict=True):
        if rng.random() < 0.6:
            for share, pen in zip(
                np.sort(rng.uniform(0.2, 1.3, 3)).clip(0, 1), (rng.uniform(2, 7), 2.5, 1), strict=True
            ):
                yield [np.array([start, start + share * (end - start)])], pen


def _ruling(rng: np.random.Generator, shape: tuple[int, ...], size: float) -> NDArray[np.float32]:
    """How much light the printed lines take, from 0 to 1: ruled or squared paper, or a form's boxes."""
    lines, (height, width) = np.zeros(shape, np.uint8), shape
    kind, turn = rng.choice(["ruled", "squared", "form"], p=[0.5, 0.35, 0.15]), rng.normal(0, 0.025)
    step = (
        size
        * {"ruled": rng.uniform(1.1, 3), "squared": rng.uniform(0.55, 2), "form": rng.uniform(3, 7)}[kind]
    )
    ends = [(0, y, width, y + turn * width) for y in np.arange(-rng.uniform(0, step), height + 9, step)]
    if kind != "ruled" or rng.random() < 0.2:
        step = step if kind == "squared" else width * rng.uniform(0.7, 1.5)
        ends += [(x, 0, x - turn * height, height) for x in np.arange(-rng.uniform(0, step), width, step)]
    cv2.polylines(
        lines, list(np.array(np.reshape(ends, (-1, 2, 2)) * 16, np.int32)), False, (255,), 1, cv2.LINE_AA, 4
    )
    if rng.random() < 0.15:
        lines[:, np.arange(width) // rng.integers(2, 5) % 2 == 0] = 0
    darkest = {"ruled": 0.9, "squared": 0.6, "form": 1.1}[kind]
    return lines * np.float32(darkest * rng.uniform(0.25, 1) ** 2 / 255)


class Paper:
    def __init__(self, data: Path, cache: Path) -> None:
        rng = np.random.default_rng(0)
        lines = datasets.for_features(datasets.IAM, data, cache)
        self._written = [255 - entry.gray() for entry in lines[::4]]
        self._printed = [
            255 - clutter.printed(rng, font, digits=False) for font in fonts.files(fonts.TEXT)[::2]
        ]
        self._textures = [clutter.texture(rng) for _ in range(120)]
        self._noise = rng.standard_normal((1024, 1024), np.float32)

    def prose(self, rng: np.random.Generator, size: float) -> Mask:
        """A line of handwritten words or a few of print, as ink."""
        if rng.random() < 0.65:
            words = self._written[rng.integers(len(self._written))]
            zoom = size * rng.uniform(1.3, 2.4) / len(words)
        else:
            words = self._printed[rng.integers(len(self._printed))]
            zoom = size * rng.uniform(4, 11) / len(words)
            words = words[len(words) // 12 : len(words) // 3]
        start = rng.integers(words.shape[1] // 2 + 1)
        words = words[:, start : start + int(size * rng.uniform(4, 16) / zoom)]
        return cv2.resize(words, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)

    def _field(self, rng: np.random.Generator, shape: tuple[int, ...], grain: float) -> NDArray[np.float32]:
        """Noise of about unit spread that changes over `grain` pixels."""
        y, x = rng.integers(512, size=2)
        patch = self._noise[y : y + int(shape[0] / grain) + 2, x : x + int(shape[1] / grain) + 2]
        return cv2.resize(patch, shape[::-1])

    def scanned(self, rng: np.random.Generator, ink: Mask, size: tuple[int, int]) -> Mask:
        ink = cv2.threshold(ink, 0, 255, cv2.THRESH_BINARY)[1] if rng.random() < 0.7 else ink
        small = cv2.resize(ink, size, interpolation=cv2.INTER_AREA)
        return 255 - cv2.GaussianBlur(small, (3, 3), rng.uniform(0.2, 0.7))

    def photographed(self, rng: np.random.Generator, ink: Mask, size: float, taken: Mask) -> Mask:
        shape = (len(taken) * CELL, taken.shape[1] * CELL)
        cover = cv2.resize(ink, shape[::-1], interpolation=cv2.INTER_AREA) * np.float32(1 / 255)
        cover *= np.clip(1 + rng.uniform(0, 0.3) * self._field(rng, shape, rng.uniform(1.5, 9)), 0.25, 1.2)
        for _ in range(rng.choice([0, 0, 3, 12])):
            place = int(rng.integers(shape[1])), int(rng.integers(shape[0]))
            cv2.circle(cover, place, int(rng.random() < 0.3), (rng.uniform(0.1, 0.6),), -1)
        if rng.random() < 0.2:  # writing on the back of the sheet
            back = cv2.GaussianBlur(np.roll(cover[:, ::-1], rng.integers(99), 0), (0, 0), rng.uniform(0.8, 2))
            cover = np.maximum(cover, back * rng.uniform(0.1, 0.4))
        if rng.random() < 0.5:
            cover = np.maximum(cover, _ruling(rng, shape, size))
        contrast = rng.uniform(0.2, 0.95)
        light = rng.uniform(110, 245) * (
            1 + rng.uniform(0, 0.08) * self._field(rng, shape, rng.uniform(15, 120))
        )
        if rng.random() < 0.3:  # a shadow
            light *= 1 - rng.uniform(0.1, 0.5) * np.clip(
                self._field(rng, shape, 150) * rng.uniform(2, 40), 0, 1
            )
        gray = light * (1 - contrast * cover)
        wide, tall = rng.uniform(20, 110), rng.uniform(20, 190)
        if (
            rng.random() < 0.4 and (at := _free_place(rng, taken, wide, tall)) is not None
        ):  # things on the desk
            left, top = np.maximum(at - (wide / 2, tall / 2), 0).astype(int)
            part = gray[top : int(at[1] + tall / 2) + 1, left : int(at[0] + wide / 2) + 1]
            texture = self._textures[rng.integers(len(self._textures))][:: rng.integers(1, 3), ::2]
            part[:] = texture[: len(part), : part.shape[1]] * rng.uniform(0.15, 1)
        gray = cv2.GaussianBlur(
            gray, (0, 0), rng.choice([0.4, 0.6, rng.uniform(0.6, 1.6)]) * min(size / 26, 1)
        )
        if rng.random() < 0.2:  # a phone's sharpening
            gray += rng.uniform(0.3, 1.2) * (gray - cv2.GaussianBlur(gray, (0, 0), 1.5))
        gray += self._field(rng, shape, rng.choice([1, 1, 1.6, 3])) * (contrast * rng.uniform(0, 3) ** 2)
        picture = np.clip(gray, 0, 255).astype(np.uint8)
        if rng.random() < 0.3:
            packed = cv2.imencode(".jpg", picture, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(35, 90))])[1]
            return cv2.imdecode(packed, cv2.IMREAD_GRAYSCALE)
        return picture
