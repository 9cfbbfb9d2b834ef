"""Marks that belong to the paper: ruling, boxes, stamps, security patterns, specks and stains.

Each function returns float32 in the given (height, width), from 0 (no mark) to 1 (black). Lengths suit
writing of the standard size.
"""

import math

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase_training.common.noise import Array, Rng, Shape, log_uniform, pick, smooth, weighted, white

SHIFT = 4  # OpenCV draws with this many bits of a pixel
Line = NDArray[np.complex128]  # points as x + iy


def _draw(image: Mask, lines: list[Line], thickness: int, shade: int = 255) -> None:
    points = [(np.column_stack([line.real, line.imag]) * 2**SHIFT).astype(np.int32) for line in lines]
    cv2.polylines(image, points, False, (shade,), thickness, cv2.LINE_AA, SHIFT)


def _shaded(image: Mask, shade: float) -> Array:
    return image * np.float32(shade / 255)


def _parallels(rng: Rng, reach: float, spacing: float, pitch: float, dash: float, share: float) -> list[Line]:
    """A `share` of the horizontal lines round the origin; with a `pitch`, as dashes of length `dash`."""
    lines: list[Line] = []
    bend = rng.normal(0, 4) if rng.random() < 0.25 else 0
    for y in np.arange(-reach + rng.uniform(0, spacing), reach, spacing):
        if rng.random() > share:
            continue
        left, right = (-reach, reach) if share == 1 else np.sort(rng.uniform(-1.3, 1.3, 2)) * reach
        x = np.arange(left, right, pitch) if pitch else np.linspace(left, right, 9)
        points = x + 1j * (y + rng.normal(0, 0.5) + bend * (x / reach) ** 2)
        lines += list(points[:, None] + np.array([0, dash])) if pitch else [points]
    return lines


def _boxes(rng: Rng, reach: float) -> list[Line]:
    lines = []
    for _ in range(rng.integers(2, 8)):
        corner, height = complex(*rng.uniform(-0.8 * reach, 0.6 * reach, 2)), rng.uniform(30, 130)
        count = int(rng.integers(3, 14)) if rng.random() < 0.5 else 1
        width = rng.uniform(0.6, 1) * height if count > 1 else log_uniform(rng, 30, 700)
        box = np.array([0, width, width + 1j * height, 1j * height, 0])
        lines += [corner + box + number * width for number in range(count)]
    return lines


def ruling(rng: Rng, shape: Shape, degrees: float, scale: float = 1.0) -> Array:
    """Solid, dotted or dashed lines, squares, or a form's boxes, turned clockwise by `degrees`."""
    style = weighted(
        rng, {"lines": 4, "dots": 3, "dashes": 1.2, "squares": 1.6, "dot grid": 0.5, "boxes": 1.5}
    )
    reach, spacing = math.hypot(*shape) / 2 / scale, rng.uniform(50, 130)
    thickness = weighted(rng, {1: 4, 2: 3, 3: 1.5, 4: 0.5})
    share = 1 if rng.random() < 0.75 else 0.6
    match style:
        case "lines":
            lines = _parallels(rng, reach, spacing if rng.random() < 0.85 else spacing / 4, 0, 0, share)
        case "dots":
            thickness = int(rng.integers(1, 6))
            lines = _parallels(rng, reach, spacing, thickness + log_uniform(rng, 2.5, 16), 0.3, share)
        case "dashes":
            dash = log_uniform(rng, 3, 30)
            lines = _parallels(rng, reach, spacing, dash + thickness + rng.uniform(3, 14), dash, share)
        case "squares":
            spacing, thickness = rng.uniform(28, 90), min(thickness, 2)
            lines = [turn * line for turn in (1, 1j) for line in _parallels(rng, reach, spacing, 0, 0, 1)]
        case "dot grid":
            lines = _parallels(rng, reach, spacing / 2, spacing / 2, 0.3, 1)
        case _:
            lines = _boxes(rng, reach)
    if rng.random() < 0.25:  # a margin, or a table's columns
        lines += [1j * line for line in _parallels(rng, reach, rng.uniform(150, 900), 0, 0, 1)]
    image = np.zeros(shape, np.uint8)
    turn, centre = scale * np.exp(1j * np.radians(degrees)), complex(shape[1], shape[0]) / 2
    _draw(image, [line * turn + centre for line in lines], max(round(thickness * scale), 1))
    marks = _shaded(image, rng.uniform(0.5, 1) if rng.random() < 0.55 else rng.uniform(0.1, 0.5))
    if rng.random() < 0.3:  # worn by copying
        marks *= np.clip(0.8 + 0.5 * smooth(rng, shape, log_uniform(rng, 2, 40)), 0, 1)
    return marks


def security_pattern(rng: Rng, shape: Shape) -> Array:
    """The waves, rosettes or tint of a cheque."""
    image = np.zeros(shape, np.uint8)
    reach, centre = math.hypot(*shape) / 2, complex(shape[1], shape[0]) / 2
    style = rng.random()
    if style < 0.55:
        x = np.arange(-reach, reach, 7)
        for _ in range(rng.integers(1, 3)):
            turn = np.exp(1j * pick(rng, (0, 0, rng.uniform(0, np.pi))))
            height, length, drift = rng.uniform(0, 30), rng.uniform(8, 50), rng.normal(0, 0.03)
            rows = np.arange(-reach, reach, rng.uniform(8, 30))
            waves = [(x + 1j * (y + height * np.sin(x / length + drift * y))) * turn + centre for y in rows]
            _draw(image, waves, 1)
    elif style < 0.8:
        angle, petals = np.linspace(0, 2 * np.pi, 400), rng.integers(5, 24)
        radius = rng.uniform(80, 350)
        centre += complex(*rng.normal(0, reach / 4, 2))
        depth, phases = rng.uniform(0.2, 0.8), np.linspace(0, 2 * np.pi, rng.integers(4, 12), endpoint=False)
        radii = [radius * (1 + depth * np.sin(petals * angle + phase)) for phase in phases]
        _draw(image, [centre + each * np.exp(1j * angle) for each in radii], 1)
    else:
        pitch = int(rng.integers(3, 8))
        top, bottom = np.sort(rng.integers(-100, shape[0] + 100, 2)).clip(0)
        image[top:bottom:pitch, ::pitch] = 255
        image = cv2.dilate(image, np.ones((pitch // 3 + 1,) * 2, np.uint8))
    return _shaded(image, rng.uniform(0.08, 0.4))


def stamp(rng: Rng, shape: Shape) -> Array:
    """A round or square rubber stamp, unevenly inked."""
    side = 360
    face, thickness = np.zeros((side, side), np.uint8), int(rng.integers(2, 7))
    rows = int(rng.integers(1, 5))
    half = (int(rng.integers(140, 172)), 24 * rows + int(rng.integers(15, 70)))
    for inset in (0, 11)[: rng.integers(1, 3)]:
        x, y = half[0] - inset, half[1] - inset
        if half[0] % 2:
            cv2.ellipse(face, (side // 2,) * 2, (x, y + 8), 0, 0, 360, (255,), thickness)
        else:
            cv2.rectangle(
                face, (side // 2 - x, side // 2 - y), (side // 2 + x, side // 2 + y), (255,), thickness
            )
    for row in range(rows):
        text = "".join(rng.choice(list("AEEINORSTDCLPV 0129"), rng.integers(5, 11)))
        place = (side // 2 - 12 * len(text), side // 2 - 22 * rows + 44 * row + 34)
        cv2.putText(face, text, place, cv2.FONT_HERSHEY_DUPLEX, rng.uniform(0.9, 1.3), (255,), thickness // 2)
    matrix = cv2.getRotationMatrix2D((side / 2, side / 2), rng.normal(0, 18), rng.uniform(0.7, 1.4))
    matrix[:, 2] += rng.uniform(0.1, 0.9, 2) * shape[::-1] - side / 2
    marks = _shaded(cv2.warpAffine(face, matrix, shape[::-1]), rng.uniform(0.3, 0.9))
    return marks * np.clip(0.8 + 0.25 * smooth(rng, shape, 50) + 0.2 * smooth(rng, shape, 3), 0, 1)


def show_through(rng: Rng, back: Mask) -> Array:
    """The ink `back`, seen from the other side of the paper."""
    seen = cv2.GaussianBlur(cv2.flip(back, 1), (0, 0), rng.uniform(0.9, 2.4))
    return _shaded(seen, rng.uniform(0.06, 0.3)) * np.clip(1 + 0.3 * smooth(rng, back.shape, 3), 0, 2)


def dirt(rng: Rng, shape: Shape) -> Array:
    """Specks, a stain, highlighting, fibres or a fold."""
    match rng.integers(5):
        case 0 | 1:
            field = smooth(rng, shape, rng.uniform(1, 3.5))
            return np.clip((field - np.float32(rng.uniform(2.2, 3.8))) * 4, 0, rng.uniform(0.4, 1))
        case 2:
            field = smooth(rng, shape, rng.uniform(80, 300)) + 0.1 * smooth(rng, shape, 12)
            return np.clip((field - 0.5) * np.float32(log_uniform(rng, 1, 30)), 0, 1) * rng.uniform(0.08, 0.4)
        case 3:
            field = 1.5 + smooth(rng, shape, log_uniform(rng, 2, 14)) + 0.4 * white(rng, shape)
            return np.clip(field * np.float32(rng.uniform(0.01, 0.05)), 0, 1)
    image = np.zeros(shape, np.uint8)
    thickness = pick(rng, (1, 2, 4, 8, 45))
    ends = rng.uniform(0, shape[1], 2) + 1j * rng.uniform(0, shape[0], 2)
    _draw(image, [ends + 3 * (ends - ends.mean())], thickness)
    return _shaded(cv2.blur(image, (3, 3)), rng.uniform(0.1, 0.35))
