"""The geometry of pen strokes: their width, centre lines, size and skew."""

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, Points

# Clockwise from north.
_NEIGHBOURS = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))


def points_of(mask: Mask) -> Points:
    """The centres of a uint8 mask's nonzero pixels, row by row, as float32 (n, 2), x then y."""
    found = cv2.findNonZero(mask)
    return np.empty((0, 2), np.float32) if found is None else found.reshape(-1, 2).astype(np.float32)


def at_most(points: Points, count: int) -> Points:
    """Up to `count` of the (n, 2) points, in their order.

    They are drawn at random with a fixed seed: the same on every call, and not aliased with the pixel grid.
    """
    if len(points) <= count:
        return points
    return points[np.sort(np.random.default_rng(0).choice(len(points), count, replace=False))]


def stroke_width(mask: Mask) -> float:
    """The mean width of the strokes in a uint8 mask of 0 and 255, in pixels; 0 if it is empty.

    It is twice the area over the perimeter, which is estimated from edge crossings by Cauchy's formula.
    """
    crossings = cv2.countNonZero(cv2.absdiff(mask[1:], mask[:-1])) if mask.shape[0] > 1 else 0
    crossings += cv2.countNonZero(cv2.absdiff(mask[:, 1:], mask[:, :-1])) if mask.shape[1] > 1 else 0
    return 2 * cv2.countNonZero(mask) / max(crossings * np.pi / 4, 1)


def _removable(second: bool) -> NDArray[np.bool_]:
    n, ne, e, se, s, sw, w, nw = ((np.arange(256) >> bit & 1).astype(bool) for bit in range(8))
    joins = np.sum([~n & (ne | e), ~e & (se | s), ~s & (sw | w), ~w & (nw | n)], 0)
    pairs = np.minimum(
        np.sum([nw | n, ne | e, se | s, sw | w], 0), np.sum([n | ne, e | se, s | sw, w | nw], 0)
    )
    far_side = (n | ne | ~se) & e if second else (s | sw | ~nw) & w
    return (joins == 1) & (pairs >= 2) & (pairs <= 3) & ~far_side


_REMOVABLE = (_removable(False), _removable(True))


def thin(mask: Mask, passes: int) -> Mask:
    """Centre lines one pixel wide, by the two-subiteration thinning of Guo and Hall (1989).

    `mask` and the result are uint8 (height, width), 0 or 255. Each of at most `passes` passes peels a pixel
    from both sides of a stroke. It stops early once a pass removes almost nothing.
    """
    image = cv2.copyMakeBorder(mask & 1, 1, 1, 1, 1, cv2.BORDER_CONSTANT)
    flat = image.reshape(-1)
    steps = [dy * image.shape[1] + dx for dy, dx in _NEIGHBOURS]
    alive = np.flatnonzero(flat.view(bool))
    for _ in range(passes):
        before = len(alive)
        for table in _REMOVABLE:
            code = np.zeros(len(alive), np.uint8)
            for bit, step in enumerate(steps):
                code += flat.take(alive + step) * np.uint8(1 << bit)
            gone = table.take(code)
            flat[alive[gone]] = 0
            alive = alive[~gone]
        if len(alive) > 0.995 * before:
            break
    return np.asarray(image[1:-1, 1:-1] * np.uint8(255), np.uint8)


def piece_means(values: NDArray[np.floating], piece: NDArray[np.integer]) -> NDArray[np.float64]:
    """The mean of `values`, shaped (n,), over each piece that the integers `piece`, shaped (n,), number.

    The result is float64 (piece.max() + 1,), and 0 for a number that is not used.
    """
    return np.bincount(piece, values) / np.maximum(np.bincount(piece), 1)


def writing_size(path: Points, piece: NDArray[np.integer], degrees: float | None) -> float:
    """How far a typical connected piece spreads across the line of writing: about half the x-height.

    `path` is float32 (n, 2), and `piece`, shaped (n,), numbers each point's piece. The result is a standard
    deviation in the path's pixels: the geometric mean over the middle three fifths of the path. Lines run at
    `degrees` clockwise; with None, each piece is measured across its own narrowest direction.
    """
    x, y = (axis - piece_means(axis, piece)[piece] for axis in path.T)
    xx, yy, xy = (piece_means(product, piece) for product in (x * x, y * y, x * y))
    if degrees is None:
        variance = (xx + yy) / 2 - np.hypot((xx - yy) / 2, xy)
    else:
        sin, cos = np.sin(np.radians(degrees)), np.cos(np.radians(degrees))
        variance = sin * sin * xx + cos * cos * yy - 2 * sin * cos * xy
    spreads = np.sort(np.log(np.maximum(variance, 1.0))[piece]) / 2
    return float(np.exp(spreads[len(spreads) // 5 : len(spreads) - len(spreads) // 5].mean()))


def skew(points: Points, row: float, limit: float = 15.0) -> float:
    """The angle of the lines that float32 (n, 2) points form, in degrees clockwise, to a tenth of a degree.

    It is the angle, within about ±`limit`, of the sharpest projection profile in rows `row` pixels high.
    """
    x, y = (at_most(points, 12_000) / row).T

    def sharpness(angle: float) -> float:
        across = y * np.float32(np.cos(np.radians(angle))) - x * np.float32(np.sin(np.radians(angle)))
        counts = np.bincount(((across - across.min()) * 2).astype(np.intp))
        return float(np.square(np.convolve(counts, [1, 3, 4, 3, 1])).sum())

    best = max(np.arange(-limit, limit + 0.1, 0.75), key=sharpness)
    return float(max(best + np.arange(-0.6, 0.61, 0.1), key=sharpness))
