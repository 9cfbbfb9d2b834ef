"""Notices when two samples show the very same ink: one file twice, or a crop, re-save or rescan.

Nobody writes a word twice along the same path, so one stretch that coincides settles it.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Points
from inkcase.ink.strokes import at_most, piece_means
from inkcase.ink.tracing import SIZE
from inkcase.sdk import Features
from inkcase_plugins.common.comparison.spaces import unit

GRID = 8
MOST_PIECES = 600
PROBES = 32  # the longest pieces of the smaller sample are looked for in the other
LIKENESS = 0.93
MISFIT = 0.62  # mean distance between the two paths, in pixels of the standard drawing
STRETCH = 2.5 * SIZE  # how far to either side of a piece the paths are compared
FEWEST_LETTERS = 1.4  # in the stretch that is compared; single strokes coincide by chance
SUBPIXELS = 4


def fingerprint(path: Points, piece: NDArray[np.int32]) -> Features:
    """The path of a standard drawing, with the place and shape of the whole and of its longest pieces."""
    counts = np.bincount(piece)
    longest = np.argsort(-counts, kind="stable")[: min(MOST_PIECES, np.count_nonzero(counts))]
    rank = np.zeros(len(counts), np.intp)
    rank[longest] = np.arange(1, len(longest) + 1)
    whole = at_most(path, 1500)
    points = np.vstack([whole, path[rank[piece] > 0]])
    owner = np.append(np.zeros(len(whole), np.intp), rank[piece][rank[piece] > 0])
    centres = np.column_stack([piece_means(axis, owner) for axis in points.T])
    offsets = points - centres[owner]
    spreads = np.sqrt(np.column_stack([piece_means(axis**2, owner) for axis in offsets.T])) + 0.5
    fine = 2 * GRID
    x, y = np.clip((offsets / spreads[owner] / 4.4 + 0.5) * fine, 0, fine - 1).astype(np.intp).T
    cells = np.bincount((owner * fine + y) * fine + x, minlength=len(centres) * fine**2)
    blur = np.exp(-0.5 * ((np.arange(fine) - 2 * np.arange(GRID)[:, None] - 0.5) / 0.9) ** 2)
    shapes = (blur @ cells.reshape(-1, fine, fine) @ blur.T).reshape(len(centres), -1)
    shapes -= shapes.mean(1, keepdims=True)
    stored = np.round(path * SUBPIXELS)
    return {
        "path": stored.astype(np.min_scalar_type(int(stored.max()))),
        "places": np.hstack([centres, spreads]).astype(np.float32),
        "shapes": unit(shapes.astype(np.float32)),
    }


def path_of(features: Features) -> Points:
    """A fingerprint's path as float32 (n, 2), in pixels of the standard drawing."""
    return (features["path"] / np.float32(SUBPIXELS)).astype(np.float32)


def _near(features: Features, place: NDArray[np.float32], margin: float) -> Points:
    """The path round a piece, relative to its centre."""
    path, centre = features["path"], place[:2] * SUBPIXELS
    reach = (2 * np.minimum(place[2:], 4 * SIZE) + (STRETCH + margin, margin)) * SUBPIXELS
    rows = path[np.abs(path[:, 1] - centre[1]) < reach[1]]
    return ((rows[np.abs(rows[:, 0] - centre[0]) < reach[0]] - centre) / SUBPIXELS).astype(np.float32)


def misfit(first: Features, second: Features, piece: int, other: int) -> float:
    """How far apart the paths round two pieces stay, after the best turn, shift and scale."""
    here, there = first["places"][piece], second["places"][other]
    scale = float(np.hypot(*there[2:]) / np.hypot(*here[2:]))
    moving, fixed = _near(first, here, 0), _near(second, there, 6 + STRETCH * max(scale - 1, 0))
    letters = first["amount"] * len(moving) / len(first["path"])
    if not (0.5 < scale < 2 and letters >= FEWEST_LETTERS and len(fixed)):
        return np.inf
    source = moving[:: len(moving) // 100 + 1].view(np.complex64).ravel()
    targets = fixed.view(np.complex64).ravel()
    placed = source * scale
    for step in range(6):  # iterated closest points, as complex numbers
        points = placed.astype(np.complex64).view(np.float32).reshape(-1, 2)
        nearest = targets[(points @ fixed.T - (fixed**2).sum(1) / 2).argmax(1)]
        distance = float(np.minimum(np.abs(nearest - placed), 4).mean())
        if step == 1 and distance > 2.5 * MISFIT:
            break
        centred = source - source.mean()
        placed = centred * (np.vdot(centred, nearest) / np.vdot(centred, centred)) + nearest.mean()
    return distance / max(min(scale, 1.0), 0.7)


def closest(first: Features, second: Features) -> float:
    """The least misfit among the few most alike pieces."""
    if len(first["path"]) > len(second["path"]):
        first, second = second, first
    likeness = first["shapes"][: PROBES + 1] @ second["shapes"].T
    best = likeness.max(1)
    if best.max() < LIKENESS:
        return np.inf
    # Long pieces come first, and say more than a shared "o" or "l" does.
    pieces = np.argsort(-best + 0.002 * np.arange(len(best)))[:3]
    fits = (misfit(first, second, i, int(likeness[i].argmax())) for i in pieces if best[i] >= LIKENESS)
    return min(fits, default=np.inf)


def same_ink(first: Features, second: Features) -> bool:
    """Whether two samples' fingerprints share a stretch of the same path."""
    return closest(first, second) < MISFIT


def picture(features: Features) -> bytes:
    """The path as a PNG: the ink as it was analysed."""
    x, y = np.round(path_of(features)).astype(np.intp).T
    image = np.full((y.max() + 20, x.max() + 20), 255, np.uint8)
    image[y, x] = 0
    drawn = cv2.erode(image, np.ones((3, 3), np.uint8))
    if (zoom := 1400 / max(image.shape)) < 1:
        drawn = cv2.resize(drawn, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
    return cv2.imencode(".png", drawn & 0xC0 | (drawn >> 6) * 21, [cv2.IMWRITE_PNG_COMPRESSION, 4])[
        1
    ].tobytes()
