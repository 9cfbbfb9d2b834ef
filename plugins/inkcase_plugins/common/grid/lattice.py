"""From scattered points to lattices: which point is which corner of which cell."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase_plugins.common.grid.inputs import Nodes

Floats = NDArray[np.float64]
REACH = 0.27  # of a cell: how far a point may lie from where its neighbours expect it
MOST_LINES = 52
_AROUND = np.array([(u, v) for u in (-1, 0, 1) for v in (-1, 0, 1)])
_ONWARD = np.array([(0, 0), (1, 0), (0, 1)])[:, None]


@dataclass(frozen=True)
class Lattice:
    """Points with their whole-number (column, row) places. It predicts any other place from them."""

    places: NDArray[np.intp]
    points: Floats

    def at(self, places: NDArray[np.number]) -> Floats:
        """A perspective fit, bent by how the nearby points depart from it, which follows a curved page."""
        known, wanted = self.places.astype(float), places.astype(float)
        if len(known) < 12 or min(np.ptp(known, axis=0)) < 2:
            matrix = np.eye(3)
            matrix[:2] = np.linalg.lstsq(np.column_stack([known, np.ones(len(known))]), self.points)[0].T
        else:
            matrix = _homography(known, self.points)
        flat = cv2.perspectiveTransform(np.vstack([known, wanted])[None], matrix)[0]
        distances = (wanted[:, :1] - known[:, 0]) ** 2 + (wanted[:, 1:] - known[:, 1]) ** 2
        weights = 1 / (distances + 0.3) ** 3
        return flat[len(known) :] + weights @ (self.points - flat[: len(known)]) / weights.sum(
            1, keepdims=True
        )

    def nodes(self, low: NDArray[np.intp], high: NDArray[np.intp]) -> Nodes:
        places = np.stack(np.meshgrid(*(np.arange(a, b + 1) for a, b in zip(low, high, strict=True))), -1)
        return self.at(places.reshape(-1, 2)).reshape(places.shape).astype(np.float32)


def _homography(source: Floats, target: Floats) -> Floats:
    """By linear least squares, which is close enough here and far quicker than an iterated fit."""
    origin, scale = target.mean(0), target.std()
    seen, ones = (target - origin) / scale, np.column_stack([source, np.ones(len(source))])
    rows = np.zeros((2, len(source), 8))
    rows[0, :, :3] = rows[1, :, 3:6] = ones
    rows[..., 6:] = -seen.T[..., None] * source
    flat = rows.reshape(-1, 8)
    found = np.append(np.linalg.solve(flat.T @ flat + 1e-9 * np.eye(8), flat.T @ seen.T.ravel()), 1)
    return np.array([[scale, 0, origin[0]], [0, scale, origin[1]], [0, 0, 1]]) @ found.reshape(3, 3)


def seeds(points: Floats, strengths: Floats) -> list[tuple[int, Floats]]:
    """Points at the middle of a good 3×3 patch of lattice, best first, each with its two steps
    (right, down)."""
    if len(points) < 9:
        return []
    z = points[:, 0] + 1j * points[:, 1]
    offsets = z - z[:, None]
    near = np.take_along_axis(offsets, np.argsort(np.abs(offsets), 1)[:, 1:13], 1)
    first = near[:, 0]
    sines = np.abs((near / first[:, None]).imag) / np.abs(near / first[:, None])
    second = near[np.arange(len(z)), (sines > 0.78).argmax(1)]
    expected = first[:, None] * _AROUND[:, 0] + second[:, None] * _AROUND[:, 1]
    misses = np.abs(expected[..., None] - near[:, None]).min(2) / np.abs(first)[:, None]
    quality = (
        np.maximum(1 - misses / (1.3 * REACH), 0).sum(1)
        * (np.abs(second / first) < 1.9)
        * (sines.max(1) > 0.78)
    )
    found = []
    for index in np.argsort(-quality - strengths)[: np.sum(quality > 3.5)]:
        across, down = sorted((first[index], second[index]), key=lambda step: -abs(step.real) / abs(step))
        across, down = across * np.sign(across.real or 1), down * np.sign(down.imag or 1)
        found.append((int(index), np.array([[across.real, across.imag], [down.real, down.imag]])))
    return found


def grow(points: Floats, start: int, steps: Floats) -> tuple[Lattice, NDArray[np.intp]]:
    """Spread from a seed, a ring of places at a time. Also returns which points were taken."""
    guess = Lattice(_AROUND, points[start] + _AROUND @ steps)
    taken = np.full((2 * MOST_LINES + 3,) * 2, -1)
    taken[MOST_LINES + 1, MOST_LINES + 1] = start
    free, z = np.arange(len(points)) != start, points[:, 0] + 1j * points[:, 1]
    while True:
        ring = (cv2.dilate((taken >= 0).view(np.uint8), np.ones((3, 3), np.uint8)) > 0) & (taken < 0)
        places = np.argwhere(ring[1:-1, 1:-1]) - MOST_LINES
        here, right, below = guess.at((places + _ONWARD).reshape(-1, 2)).view(complex).reshape(3, -1)
        size = np.minimum(np.abs(right - here), np.abs(below - here))
        misses = np.where(free, np.abs(here[:, None] - z), np.inf)
        nearest = misses.argmin(1)
        good = (misses.min(1) < REACH * size) & (misses.argmin(0)[nearest] == np.arange(len(places)))
        taken[tuple((places[good] + MOST_LINES + 1).T)] = nearest[good]
        free[nearest[good]] = False
        members = taken[taken >= 0]
        guess = Lattice(np.argwhere(taken >= 0) - MOST_LINES - 1, points[members])
        if not good.any() or len(members) < 4:
            return guess, members
