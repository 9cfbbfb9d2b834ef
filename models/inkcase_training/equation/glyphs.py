"""Single symbols to compose lines from: real pen strokes, traced scans, our own forms, and print."""

from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from inkcase.ink.strokes import thin
from inkcase_plugins.equation.parsing.alphabet import BAR, DIGITS, EXTENT, LETTERS, ROOT
from inkcase_plugins.equation.parsing.notation import SIGNS
from inkcase_resources.handwriting import ALPHABET, Hand
from inkcase_training.common import fonts
from inkcase_training.common.crohme import Strokes
from inkcase_training.equation.writing import Writing, bounds, simplified

_MIRRORS = {"<": ">", r"\leq": r"\geq", "[": "]", "(": ")"}
_MIRRORS |= {right: left for left, right in _MIRRORS.items()}
_WIDTHS = {"-": 0.62, "=": 0.7, BAR: 1.0}
# Signs that CROHME lacks or has few of: each is minus signs from one point to another, and dots.
_BUILT: dict[str, list[tuple[tuple[float, ...], ...]]] = {
    ":": [((0, 0), (0, 1))],
    r"\div": [((0, 0.5, 1, 0.5), (0.5, 0), (0.5, 1)), ((0, 0.5, 1.3, 0.45), (0.7, 0), (0.6, 1))],
    "*": [
        ((0, 0.1, 0.9, 0.9), (0.9, 0.1, 0, 0.9), (-0.1, 0.5, 1, 0.5)),
        ((0, 0.2, 0.9, 0.8), (0.9, 0.2, 0, 0.8), (0.45, 0, 0.45, 1)),
        ((0.1, 0.1, 0.9, 0.9), (0.9, 0.1, 0.1, 0.9), (0, 0.5, 1, 0.5), (0.5, 0, 0.5, 1)),
    ],
    "/": [((0.6, 0, 0, 1),), ((0.4, 0, 0, 1),)],
    r"\times": [((0, 0, 0.9, 1), (0.9, 0, 0, 1))],
    r"\geq": [((0, 0, 0.7, 0.3), (0.7, 0.3, 0, 0.7), (0.8, 0.6, 0.1, 1))],
    r"\leq": [((0.7, 0, 0, 0.4), (0, 0.4, 0.7, 0.7), (-0.05, 0.7, 0.6, 1))],
    r"\neq": [((0, 0.38, 0.9, 0.35), (0, 0.65, 0.9, 0.62), (0.25, 0, 0.65, 1))],
}


def _normalised(label: str, strokes: Strokes) -> Strokes | None:
    """At its usual size with its top left at the origin. Marks as small as dots keep their own size."""
    box = bounds(strokes)
    width, height = np.maximum(box[2:] - box[:2], 1e-3)
    if label in (".", ",", r"\cdot"):
        zoom = 1.0 if max(width, height) < (0.7 if label == "," else 0.22) else 0
    else:
        zoom = _WIDTHS[label] / width if label in _WIDTHS else (EXTENT[label][0] - EXTENT[label][1]) / height
    if not zoom or (label != ROOT and max(width, height) * zoom > 1.9):
        return None
    return [(stroke - box[:2]) * np.float32(zoom) for stroke in strokes]


def _outlines(mask: NDArray[np.uint8]) -> Strokes:
    found, _ = cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    return [outline.reshape(-1, 2).astype(np.float32) for outline in found]


def _traced_digits(data: Path) -> Iterator[tuple[str, Strokes]]:
    mnist, semeion = np.load(data / "digits" / "mnist.npz"), np.load(data / "digits" / "semeion.npz")
    scans = [*zip(mnist["x_train"][:20_000], mnist["y_train"], strict=False)]
    scans += zip((np.pad(image, ((2, 2), (4, 4))) for image in semeion["x"]), semeion["y"], strict=True)
    for image, digit in scans:
        large = cv2.resize(np.pad(image, 1), (72, 72), interpolation=cv2.INTER_CUBIC)
        large = cv2.GaussianBlur(large, (0, 0), 1.6)
        if (mask := (large > 0.5 * large.max()).astype(np.uint8)).mean() < 0.17:  # or its loops are blots
            paths = [cv2.blur(np.vstack([path, path[:1]]), (1, 5)) for path in _outlines(thin(mask, 12))]
            if paths and not (digit == 1 and np.ptp(paths[0][:, 0]) > 0.3 * np.ptp(paths[0][:, 1])):
                yield str(digit), [simplified(path / 50) for path in paths]


def along(line: Strokes, start: complex, end: complex) -> Strokes:
    """A minus sign or a bar, laid from one point to another."""
    box = bounds(line)
    turn = (end - start) / max(box[2], 1e-3)
    thinner = min(1, 0.12 / max(abs(turn) * box[3], 1e-3)) if abs(turn) > 1.5 else 1
    laid = (start + turn * (s[:, 0] + 1j * thinner * (s[:, 1] - box[3] / 2)) for s in line)
    return [np.column_stack([points.real, points.imag]).astype(np.float32) for points in laid]


class Pens:
    """Handwritten symbols. Each source of a symbol is a list of its examples."""

    def __init__(self, lines: list[Writing], data: Path) -> None:
        self._real: dict[str, list[Strokes]] = defaultdict(list)
        for line in lines:
            for label, strokes, box in zip(line.labels, line.strokes, line.boxes, strict=True):
                if label in EXTENT and not (label == ROOT and box[2] - box[0] < 0.9 * (box[3] - box[1])):
                    self._add(self._real, label, strokes)
                    if label in _MIRRORS:
                        self._add(
                            self._real, _MIRRORS[label], [s * np.array([-1, 1], np.float32) for s in strokes]
                        )
        self._real[r"\cdot"] = self._real["."] = self._real["."] + self._real[r"\cdot"]
        self._traced: dict[str, list[Strokes]] = defaultdict(list)
        for label, strokes in _traced_digits(data):
            self._add(self._traced, label, strokes)
        self._drawn: dict[str, list[Strokes]] = defaultdict(list)
        rng, dice = np.random.default_rng(0), Random(0)
        for hand in map(Hand, range(150)):
            for label in filter(str.isalnum, ALPHABET):
                strokes = [simplified((s / 50).astype(np.float32)) for s in hand.strokes(label, rng)]
                self._add(self._drawn, label, strokes)
        for label, forms in _BUILT.items():
            for _ in range(400):
                self._add(self._drawn, label, self._built(dice, dice.choice(forms)))

    @staticmethod
    def _add(source: dict[str, list[Strokes]], label: str, strokes: Strokes) -> None:
        if usual := _normalised(label, strokes):
            source[label].append(usual)

    def _built(self, dice: Random, form: tuple[tuple[float, ...], ...]) -> Strokes:
        strokes = []
        for part in form:
            x, y, *end = (value + dice.gauss(0, 0.055) for value in part)
            if end:
                strokes += along(dice.choice(self._real["-"]), complex(x, y), complex(*end))
            else:
                strokes += [stroke + np.array([x, y], np.float32) for stroke in dice.choice(self._real["."])]
        return strokes

    def glyph(self, dice: Random, label: str) -> Strokes:
        sources = (self._real[label], self._traced[label], self._drawn[label])
        shares = (min(len(sources[0]), 400), 230, 130 if label in _BUILT else 35)
        weights = [share if source else 0 for share, source in zip(shares, sources, strict=True)]
        return dice.choice(dice.choices(sources, weights)[0])


def _typeface(path: Path) -> dict[str, Strokes]:
    """Outlines in heights of a digit, from the left end of the baseline."""
    font, face = ImageFont.truetype(path, 90), {}

    def drawn(text: str) -> NDArray[np.uint8]:
        sheet = Image.new("L", (150, 170))
        ImageDraw.Draw(sheet).text((20, 120), text, 255, font, "ls")
        return (np.asarray(sheet) > 127).astype(np.uint8)

    missing, size = drawn("\U0010fff0"), np.float32(cv2.boundingRect(drawn("8"))[3])
    for label in (*DIGITS, *LETTERS, *"+=()[]/.,<>:*", *SIGNS):
        if (mask := drawn(SIGNS.get(label, label))).any() and not np.array_equal(mask, missing):
            origin = np.array([cv2.boundingRect(mask)[0], 120], np.float32)
            face[label] = [simplified((outline - origin) / size) for outline in _outlines(mask)]
    return face


def typefaces() -> list[dict[str, Strokes]]:
    return [_typeface(path) for path in fonts.files(fonts.TEXT)[::2]]
