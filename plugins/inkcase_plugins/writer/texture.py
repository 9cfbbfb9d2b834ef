"""The three feature families for any text. Each sums statistics over numbered parts of a standard drawing,
so that the same pass describes the whole, its words and its lines.

`parts` is a picture of part numbers at a quarter of the drawing's size.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.ink.isolate import above
from inkcase.ink.strokes import at_most
from inkcase.ink.tracing import halved
from inkcase.ink.words_by_dilation import Parts
from inkcase_models import run_network
from inkcase_plugins.common.comparison.spaces import unit

Array = NDArray[np.float32]
NETWORK = "writer/patch_net.onnx"
LEGS = (3, 6, 12, 24)
ANGLES = 24
MOST_DESCRIPTORS = 6_000
STRIP = 512  # rows that the network takes at once, which bounds its memory
CONTEXT = 48


def sums(values: Array, groups: NDArray[np.integer], count: int) -> Array:
    """The sum of the rows of `values` in each of `count` groups."""
    order = np.argsort(groups, kind="stable")
    present, starts = np.unique(groups[order], return_index=True)
    total = np.zeros((count, values.shape[1]), np.float32)
    total[present] = np.add.reduceat(values[order], starts)
    return total


def outlines(drawing: Mask) -> tuple[NDArray[np.int32], NDArray[np.intp]]:
    """The points of all outlines, end to end, and the length of each outline."""
    found = cv2.findContours(above(drawing, 100), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)[0]
    return np.concatenate(found).reshape(-1, 2).astype(np.int32), np.array([len(c) for c in found])


def hinge(points: NDArray[np.int32], lengths: NDArray[np.intp], parts: Parts) -> Array:
    """Joint histograms of the directions of two legs hinged on the outline (Bulacu and Schomaker, 2007)."""
    count = int(parts.max()) + 1
    length, start = np.repeat(lengths, lengths), np.repeat(np.cumsum(lengths) - lengths, lengths)
    along = np.arange(len(points)) - start
    x, y = points.T.astype(np.float32)
    # Smoothing along the outline takes the pixel grid's favourite angles out of the short legs.
    after, before = start + (along + 1) % length, start + (along - 1) % length
    x, y = ((axis[before] + axis + axis[after]) / 3 for axis in (x, y))
    part = parts[points[:, 1] // 4, points[:, 0] // 4].astype(np.intp) * ANGLES**2
    histograms, ahead, behind = [], np.arange(len(points)), np.arange(len(points))
    for leg in LEGS:
        if leg == LEGS[0]:
            ahead, behind = start + (along + leg) % length, start + (along - leg) % length
        else:
            ahead, behind = ahead[ahead], behind[behind]  # each leg is twice the last
        angle = cv2.phase(x[ahead] - x, y[ahead] - y).ravel()
        forward = (angle * np.float32(ANGLES / 2 / np.pi) + 0.5).astype(np.intp) % ANGLES
        cells = (part + forward[behind] * ANGLES + forward)[length > 2 * leg]
        histograms.append(np.bincount(cells, minlength=count * ANGLES**2).reshape(count, -1))
    return np.hstack(histograms).astype(np.float32)


def root_sift(half: Mask, points: NDArray[np.int32]) -> Array:
    """Upright RootSIFT (Arandjelović and Zisserman, 2012) over 32 pixels of the drawing round each point.

    `half` is the halved drawing. Gradients are binned and pooled once for the whole picture.
    """
    dx, dy = (d.ravel() for d in cv2.spatialGradient(half))
    at = np.flatnonzero((dx | dy) != 0)
    size, angle = (a.ravel() for a in cv2.cartToPolar(dx[at].astype(np.float32), dy[at].astype(np.float32)))
    position = angle * np.float32(4 / np.pi)
    low = position.astype(np.intp)
    share = (position - low).astype(np.float32)
    height, width = half.shape[0] // 2, half.shape[1] // 2
    cell = (at // half.shape[1] // 2 * width + at % half.shape[1] // 2) * 8
    bins = np.zeros(height * width * 8, np.float32)
    np.add.at(bins, cell + low % 8, size * (1 - share))
    np.add.at(bins, cell + (low + 1) % 8, size * share)
    pooled = cv2.GaussianBlur(bins.reshape(height, width, 8), (3, 3), 0.85).reshape(-1, 8)
    steps = np.array([-3, -1, 1, 3])
    centre = points[:, 1] // 4 * width + points[:, 0] // 4
    cells = centre[:, None] + (steps[:, None] * width + steps).ravel()
    descriptors = pooled.take(cells, 0, mode="clip").reshape(len(points), 128)
    return np.sqrt(descriptors / (descriptors.sum(1, keepdims=True) + 1e-6))


def sift_points(points: NDArray[np.int32]) -> NDArray[np.int32]:
    return at_most(points[::3].astype(np.float32), MOST_DESCRIPTORS).astype(np.int32)


def vlad(half: Mask, points: NDArray[np.int32], parts: Parts, codebook: dict[str, Array]) -> Array:
    """RootSIFT at outline points, as residuals from the nearest of 64 centres (Jégou and others, 2010)."""
    points, centres, count = sift_points(points), codebook["centres"], int(parts.max()) + 1
    reduced = (root_sift(half, points) - codebook["mean"]) @ codebook["axes"]
    nearest = (reduced @ centres.T - (centres**2).sum(1) / 2).argmax(1)
    residuals = reduced - centres[nearest]
    residuals /= np.linalg.norm(residuals, axis=1, keepdims=True) + 1e-6
    groups = parts[points[:, 1] // 4, points[:, 0] // 4] * len(centres) + nearest
    return sums(residuals, groups, count * len(centres)).reshape(count, -1)


def patches(half: Mask, parts: Parts) -> Array:
    """The patch network's descriptors, weighted by the ink in each cell."""
    ink = cv2.resize(half, None, fx=1 / 8, fy=1 / 8, interpolation=cv2.INTER_AREA) / np.float32(255)
    part, count = parts[2::4, 2::4], int(parts.max()) + 1
    totals = []
    for top in range(0, len(half), STRIP):
        rows, first = slice(top // 8, (top + STRIP) // 8), max(top - CONTEXT, 0)
        if (inked := ink[rows] > 0).any():
            cells = run_network(NETWORK, half[None, first : top + STRIP + CONTEXT])[0]
            cells = cells[(top - first) // 8 :][: len(inked)][inked]
            weights = (part[rows][inked] == np.arange(count)[:, None]) * ink[rows][inked]
            totals.append(weights.astype(np.float32) @ cells)
    return np.sum(totals, 0)


def statistics(drawing: Mask, parts: Parts, codebook: dict[str, Array]) -> dict[str, Array]:
    """For each family, a row of sums for each part."""
    points, lengths = outlines(drawing)
    half = halved(drawing)
    return {
        "patch": patches(half, parts),
        "hinge": hinge(points, lengths, parts),
        "vlad": vlad(half, points, parts, codebook),
    }


def normalized(rows: Array) -> Array:
    """Rows of sums as vectors of length 1. Taking roots first makes a burst of one shape count for less."""
    return unit(np.copysign(np.sqrt(np.abs(rows)), rows))
