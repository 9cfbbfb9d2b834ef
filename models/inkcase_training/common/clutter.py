"""Synthetic pages that hold no handwriting: print, pictures, diagrams and flourishes."""

import string
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

Gray = NDArray[np.uint8]
WORDS = ("the", "of", "and", "to", "in", "is", "that", "for", "it", "as", "with", "was", "on", "be", "have")
LETTERS = list("eeeeeettttaaaaooooiiiinnnnssssrrrhhhlldddccuummffppggwwyybbvkxjqz")


def word(rng: np.random.Generator, numbers: float) -> str:
    if rng.random() < numbers:
        return "".join(rng.choice(list(string.digits + "0.,/-$%()"), rng.integers(1, 8)))
    word = str(rng.choice(WORDS)) if rng.random() < 0.4 else "".join(rng.choice(LETTERS, rng.integers(2, 10)))
    return (word.title() if rng.random() < 0.15 else word) + rng.choice(["", "", "", "", "", ",", ".", ":"])


def printed(rng: np.random.Generator, font_file: Path, digits: bool = True) -> Gray:
    """A paragraph as a printer and then a scanner or fax would leave it."""
    size = int(rng.integers(30, 60))
    numbers = 0.8 if rng.random() < 0.1 else 0.05
    if not digits:
        numbers = 0
    text = "\n".join(" ".join(word(rng, numbers) for _ in range(rng.integers(2, 9))) for _ in range(6))
    page = Image.new("L", (size * 22, size * 11), 255)
    ImageDraw.Draw(page).multiline_text(
        (size, size),
        text.upper() if rng.random() < 0.15 else text,
        0,
        ImageFont.truetype(font_file, size),
        spacing=size * rng.uniform(0.1, 0.7),
    )
    gray = cv2.GaussianBlur(np.asarray(page, np.float32), (0, 0), rng.uniform(0.4, 1.5))
    zoom = rng.uniform(0.35, 1)
    tall = max(zoom / 2, 0.3) if rng.random() < 0.15 else zoom
    gray = cv2.resize(gray, None, fx=zoom, fy=tall, interpolation=cv2.INTER_AREA)
    gray = gray + rng.standard_normal(gray.shape, np.float32) * rng.uniform(0, 14)
    if rng.random() < 0.6:
        gray = (gray > rng.uniform(110, 190)) * np.float32(255)
    return np.clip(cv2.resize(gray, None, fx=1, fy=zoom / tall), 0, 255).astype(np.uint8)


def texture(rng: np.random.Generator) -> Gray:
    field = np.zeros((480, 480), np.float32)
    slope, stretch = rng.uniform(0.1, 1.1), np.exp(rng.normal(0, 0.6))
    for cells in (4, 9, 20, 45, 100, 220)[: rng.integers(3, 7)]:
        noise = rng.standard_normal((cells, max(int(cells * stretch), 2)), np.float32)
        field += cv2.resize(noise, (480, 480), interpolation=cv2.INTER_CUBIC) / cells**slope
    field /= field.std()
    if rng.random() < 0.4:  # outlines, as on a map
        field = np.minimum(np.abs(field) * rng.uniform(8, 25), 2) - 1
    return np.clip(170 + field * rng.uniform(30, 160), 0, 255).astype(np.uint8)


def diagram(rng: np.random.Generator) -> Gray:
    page = np.full((600, 600), 255, np.uint8)
    for _ in range(rng.integers(8, 90)):
        (x, y), (dx, dy) = rng.integers(600, size=2).tolist(), rng.integers(-90, 90, 2).tolist()
        shade, pen = (int(rng.integers(120)),), int(rng.choice([-1, 1, 2, 2, 3, 5]))
        match rng.integers(4):
            case 0:
                cv2.rectangle(page, (x, y), (x + dx, y + dy), shade, pen)
            case 1:
                cv2.ellipse(page, (x, y), (abs(dx) // 2, abs(dy) // 2), dx, 0, 360, shade, pen)
            case 2:
                cv2.line(page, (x, y), (x + dx, y + dy), shade, abs(pen))
            case _:
                cv2.circle(page, (x, y), int(rng.integers(1, 5)), shade, -1)
    return page


def flourish(rng: np.random.Generator) -> Gray:
    """Fast, overlapping sweeps, like an illegible signature or a scribble."""
    page = np.full((420, 800), 255, np.uint8)
    for _ in range(rng.integers(1, 4)):
        knots = rng.normal(0, (rng.uniform(25, 90), rng.uniform(35, 70)), (rng.integers(8, 26), 2))
        knots[:, 0] += np.linspace(-1, 1, len(knots)) * rng.uniform(40, 220) - 0.5 * knots[:, 1]
        curve = cv2.resize(knots + np.array([400, 210]), (2, 600), interpolation=cv2.INTER_LANCZOS4)
        cv2.polylines(page, [curve.astype(np.int32)], False, (20,), int(rng.integers(2, 6)), cv2.LINE_AA)
    return page


def no_writing(rng: np.random.Generator) -> Gray:
    return (texture, texture, diagram, flourish)[rng.integers(4)](rng)
