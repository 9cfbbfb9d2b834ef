"""Changes that a pen, a scanner or a day's mood make to writing, which a network must see through."""

import cv2
import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float32]
# Slant and width changes that make a *different* writer, which multiplies the writers there are to learn.
STYLES = ((0.0, 1.0), (0.35, 1.0), (-0.35, 1.0), (0.0, 1.3), (0.0, 0.77))


def distortion(rng: np.random.Generator, style: int, zoom: float) -> NDArray[np.float64]:
    """A 2×2 matrix: one of `STYLES`, then a small turn, slant and stretch, and a zoom of spread `zoom`."""
    slant, width = STYLES[style]
    turn = rng.normal(0, np.radians(2.2))
    rotation = np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])
    shape = np.array([[width * np.exp(rng.normal(0, 0.04)), slant + rng.normal(0, 0.035)], [0, 1]])
    return rotation @ shape * np.exp(rng.normal(0, zoom))


def warp(
    rng: np.random.Generator,
    image: NDArray[np.uint8],
    centre: tuple[float, float],
    matrix: NDArray[np.float64],
    shape: tuple[int, int],
    wobble: float,
) -> NDArray[np.uint8]:
    """Cut `shape` round `centre` (x, y) through `matrix`, with a smooth wobble in output pixels."""
    height, width = shape
    knots = rng.normal(0, wobble, (3, 6, 2)).astype(np.float32)
    grid = cv2.resize(knots, (width, height), interpolation=cv2.INTER_CUBIC)
    grid[..., 0] += np.arange(width, dtype=np.float32) - (width - 1) / 2
    grid[..., 1] += np.arange(height, dtype=np.float32)[:, None] - (height - 1) / 2
    source = cv2.transform(grid, np.column_stack([np.linalg.inv(matrix), centre]))
    return cv2.remap(image, source, None, cv2.INTER_LINEAR)


def other_pen(rng: np.random.Generator, ink: NDArray[np.uint8], strength: float = 1.0) -> NDArray[np.uint8]:
    """Blur and threshold again: a wider or finer pen, a softer scan, another binarisation."""
    soft = cv2.GaussianBlur(ink, (0, 0), rng.uniform(0.5, 0.7 + 0.8 * strength))
    return (soft > 120 + strength * rng.uniform(-60, 35)).astype(np.uint8) * np.uint8(255)


def as_input(images: list[NDArray[np.uint8]]) -> Array:
    return (np.stack(images)[..., None] / np.float32(255)).astype(np.float32)


def ruled(rng: np.random.Generator, gray: NDArray[np.uint8], spacing: int = 95) -> NDArray[np.uint8]:
    """The same writing on ruled paper."""
    page, shade, thickness = gray.copy(), rng.integers(0, 190), rng.integers(1, 4)
    for top in range(rng.integers(spacing), len(page), spacing):
        page[top : top + thickness] = np.minimum(page[top : top + thickness], shade)
    return page
