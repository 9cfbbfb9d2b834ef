"""Digits to print or write with: from fonts, from real handwriting, and from our own synthetic hands."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from inkcase_plugins.common.grid.inputs import Gray
from inkcase_resources.handwriting import Hand
from inkcase_training.common import crohme, fonts
from inkcase_training.common.crohme import Strokes

HEIGHT = 56  # of a stored glyph


@dataclass(frozen=True)
class Face:
    """For each digit, one or more pictures of it as ink coverage."""

    digits: Sequence[Sequence[Gray]]
    handwritten: bool

    def number(self, rng: np.random.Generator, value: int) -> Gray:
        parts = [
            self.digits[int(digit)][int(rng.integers(len(self.digits[int(digit)])))] for digit in str(value)
        ]
        if len(parts) == 1:
            return parts[0]
        first, second = parts
        if self.handwritten:
            zoom = rng.uniform(0.82, 1.15)
            second = cv2.resize(second, None, fx=zoom, fy=zoom)
        gap, drop = (
            (int(rng.integers(-5, 20)), int(rng.integers(-6, 7)))
            if self.handwritten
            else (int(rng.integers(-3, 3)), 0)
        )
        left = max(first.shape[1] + gap, 1)
        both = np.zeros((max(len(first), len(second)) + abs(drop), left + max(second.shape[1], 6)), np.uint8)
        both[max(-drop, 0) :][: len(first), : first.shape[1]] = first
        place = both[max(drop, 0) :][: len(second), left : left + second.shape[1]]
        np.maximum(place, second, out=place)
        return both


def _tight(image: Gray) -> Gray:
    x, y, width, height = cv2.boundingRect((image > 40).astype(np.uint8))
    size = max(round(width * HEIGHT / height), 2), HEIGHT
    return cv2.resize(image[y : y + height, x : x + width], size, interpolation=cv2.INTER_AREA)


def _from_font(path: Path, handwritten: bool) -> Face:
    font = ImageFont.truetype(path, 80)
    images = []
    for digit in "0123456789":
        sheet = Image.new("L", (round(font.getlength(digit)) + 40, 150))
        ImageDraw.Draw(sheet).text((20, 20), digit, 255, font)
        images.append(np.asarray(sheet))
    if handwritten:
        return Face([[_tight(image)] for image in images], True)
    rows = np.flatnonzero(np.hstack(images).any(1))  # shared, so that old-style figures keep their drop
    glyphs = []
    for image in images:
        columns = np.flatnonzero(image.any(0))
        own = image[rows[0] : rows[-1] + 1, min(columns[0], 20) : max(columns[-1] + 1, image.shape[1] - 20)]
        glyphs.append(
            [cv2.resize(own, None, fx=HEIGHT / len(own), fy=HEIGHT / len(own), interpolation=cv2.INTER_AREA)]
        )
    return Face(glyphs, False)


def _inked(strokes: Sequence[NDArray[np.floating]], pen: int) -> Gray:
    points = np.vstack(strokes)
    zoom = 100 / max(np.ptp(points[:, 1]), 0.7 * np.ptp(points[:, 0]), 1e-6)
    lines = [((stroke - points.min(0)) * zoom + 12).astype(np.int32) for stroke in strokes]
    return _tight(cv2.polylines(np.zeros((125, 170), np.uint8), lines, False, (255,), pen, cv2.LINE_AA))


def _crohme_digits(data: Path, held_out: bool) -> Iterator[tuple[int, Strokes]]:
    for expression in crohme.expressions(data):
        sheet = re.sub(r"(-equation|-|_sub_|_)?\d{1,3}\.inkml$", "", expression.file)  # one writer's
        if (zlib.crc32(sheet.encode()) % 8 == 0) == held_out:
            for label, strokes in zip(expression.labels, expression.strokes, strict=True):
                width, height = np.ptp(np.vstack(strokes), axis=0)
                if label.isdigit() and height > 0.6 * width:
                    yield int(label), strokes


def _thinned(rng: np.random.Generator, image: Gray) -> Gray:
    """MNIST and Semeion are drawn far bolder than a pen writes in a cell."""
    large = cv2.GaussianBlur(cv2.resize(np.pad(image, 2), (96, 96), interpolation=cv2.INTER_CUBIC), (0, 0), 2)
    depth = cv2.distanceTransform((large > 0.45 * large.max()).astype(np.uint8), cv2.DIST_L2, 3)
    ridge = cv2.dilate(depth, np.ones((7, 7), np.uint8))
    return _tight((np.clip(depth - ridge + rng.uniform(1.6, 3.5), 0, 1) * (depth > 0) * 255).astype(np.uint8))


class Faces:
    """With `held_out`, only fonts and writers that training never uses."""

    def __init__(self, data: Path, held_out: bool = False) -> None:
        rng = np.random.default_rng(0)
        folders = fonts.HELD_OUT if held_out else fonts.TEXT + fonts.DISPLAY
        self.font_files = fonts.files(folders)
        self._print = [_from_font(path, False) for path in self.font_files]
        slanted = [
            bool(re.search("ital|obli|slant|It\\.", path.name, re.IGNORECASE)) for path in self.font_files
        ]
        self._shares = np.where(slanted, 0.2, 1) / np.where(slanted, 0.2, 1).sum()
        pens: list[list[Gray]] = [[] for _ in range(10)]
        for digit, strokes in _crohme_digits(data, held_out):
            pens[digit].append(_inked(strokes, int(rng.integers(4, 13))))
        mnist, part = np.load(data / "digits" / "mnist.npz"), "test" if held_out else "train"
        scans = list(zip(mnist[f"x_{part}"][:15_000], mnist[f"y_{part}"], strict=False))
        if not held_out:
            semeion = np.load(data / "digits" / "semeion.npz")
            scans += zip(
                (np.pad(image, ((2, 2), (5, 5))) for image in semeion["x"]), semeion["y"], strict=True
            )
        scanned: list[list[Gray]] = [[] for _ in range(10)]
        for image, digit in scans:
            scanned[digit].append(_thinned(rng, image))
        self._hands = [Face(pens, True), Face(pens, True), Face(scanned, True)]
        self._hand_fonts = []
        if not held_out:
            hands = [Hand(number) for number in range(200)]
            drawn = [
                [_inked(hand.strokes(str(d), rng), int(rng.integers(4, 11))) for hand in hands]
                for d in range(10)
            ]
            self._hands += [Face(pens, True), Face(drawn, True)]
            self._hand_fonts = [_from_font(path, True) for path in fonts.files(fonts.HAND)]

    def printed(self, rng: np.random.Generator) -> Face:
        return self._print[rng.choice(len(self._print), p=self._shares)]

    def hand(self, rng: np.random.Generator) -> Face:
        faces = self._hand_fonts if self._hand_fonts and rng.random() < 0.12 else self._hands
        return faces[rng.integers(len(faces))]
