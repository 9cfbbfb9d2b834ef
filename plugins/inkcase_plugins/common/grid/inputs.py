"""How pictures are prepared for the two networks, in training and in use."""

import cv2
import numpy as np
from numpy.typing import NDArray

Gray = NDArray[np.uint8]
Nodes = NDArray[np.floating]  # (rows + 1, columns + 1, 2): the corners of a grid's cells, x then y

LOCATOR_SIDE = 512
STRIDE = 4  # of the locator's output
CELL = 48  # the side of a cell's picture
# Parts of a cell, as (left, top, side) in cell widths.
WHOLE, ACROSS, DOWN = (-0.08, -0.08, 1.16), (0.28, -0.08, 0.8), (-0.08, 0.28, 0.8)
# The cell network's heads and their sizes. Tens 0 is "no tens"; units 10 is "empty".
HEADS = {"tens": 10, "units": 11, "handwritten": 2, "block": 2, "turn": 4}
EMPTY = 10
TURN_PRIOR = (0.85, 0.05, 0.05, 0.05)  # in training, and so what the network says of a cell with no digit


def shrunk(gray: Gray, zoom: float) -> Gray:
    """Resized without aliasing; halving is much the quickest way down."""
    size = max(round(gray.shape[1] * zoom), 1), max(round(gray.shape[0] * zoom), 1)
    while gray.shape[1] >= 1.7 * size[0] and min(gray.shape) > 1:
        gray = cv2.resize(gray, (gray.shape[1] // 2, gray.shape[0] // 2), interpolation=cv2.INTER_LINEAR)
    return cv2.resize(gray, size, interpolation=cv2.INTER_LINEAR)


def evened(gray: Gray) -> Gray:
    """A grey picture normalised to the same local mean and contrast everywhere."""
    detail = cv2.subtract(gray, cv2.blur(gray, (31, 31)), dtype=cv2.CV_32F)
    return cv2.add(cv2.divide(detail, cv2.blur(np.abs(detail), (47, 47)) + 4, scale=30), 128, dtype=cv2.CV_8U)


def quads(nodes: Nodes) -> Nodes:
    """Each cell's corners, clockwise from the top left, row by row: (cells, 4, 2)."""
    return np.stack([nodes[:-1, :-1], nodes[:-1, 1:], nodes[1:, 1:], nodes[1:, :-1]], 2).reshape(-1, 4, 2)


def pitch(nodes: Nodes) -> float:
    """The typical side of a cell."""
    return float(np.mean([np.linalg.norm(np.diff(nodes, axis=axis), axis=2).mean() for axis in (0, 1)]))


def blend(part: tuple[float, float, float], steps: NDArray[np.floating]) -> NDArray[np.float32]:
    """The weights of a cell's four corners at a square of places in one of its parts: (places, 4)."""
    u, v = (axis.ravel() for axis in np.meshgrid(part[0] + part[2] * steps, part[1] + part[2] * steps))
    return np.column_stack([(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v]).astype(np.float32)


def cut(gray: Gray, corners: Nodes, part: tuple[float, float, float], side: int = CELL) -> Gray:
    """The same part of many cells, straightened: (cells, side, side)."""
    weights = blend(part, (np.arange(side) + 0.5) / side).T
    x, y = (np.ascontiguousarray(corners[..., axis], np.float32) @ weights for axis in (0, 1))
    return cv2.remap(gray, x, y, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE).reshape(-1, side, side)


def standardised(cells: NDArray[np.number]) -> Gray:
    """(cells, side, side) pictures at one mean and contrast, without amplifying a flat cell's noise."""
    values = cells.astype(np.float32)
    mean = values.mean((1, 2), keepdims=True)
    values -= mean
    values *= 45 / (np.sqrt(np.square(values).mean((1, 2), keepdims=True)) + 2 + mean / 40)
    return np.clip(values + 150, 0, 255).astype(np.uint8)
