"""Where on a picture there may be writing, and how large, from its pieces of ink alone."""

from collections.abc import Iterator

import cv2
import numpy as np

from inkcase.ink.isolate import above, isolate
from inkcase_plugins.equation.parsing.alphabet import ROOT
from inkcase_plugins.equation.parsing.symbols import Array, Symbols, shared_area
from inkcase_plugins.equation.vision.views import Picture, rotation

WORKING_SIDE = 1700
SMALLEST = 6  # pixels: lower writing cannot be read
MOST_PIECES = 3000


def pieces(picture: Picture) -> tuple[Array, Array]:
    """The boxes of the connected pieces of ink, and how much each looks like a pen's symbol."""
    times = max(int(np.ceil(np.log2(np.sqrt(picture.width * picture.height) / WORKING_SIDE))), 0)
    if (ink := isolate(picture.halved(times))) is None:
        return np.zeros((0, 4), np.float32), np.zeros(0, np.float32)
    stats = cv2.connectedComponentsWithStats(above(ink.cover, 127))[2][1:].astype(np.float32)
    width, height, area = stats[np.argsort(-stats[:, 4])[:MOST_PIECES], 2:].T
    boxes = stats[np.argsort(-stats[:, 4])[:MOST_PIECES], :4]
    boxes[:, 2:] += boxes[:, :2]
    boxes = (boxes * ink.to_picture[0, 0] + np.tile(ink.to_picture[:2, 2], 2)) * 2**times
    upright = (height >= SMALLEST) & (height > 0.25 * width) & (height > 2.2 * ink.width)
    penned = np.where((area < 0.55 * width * height) | (height > 3 * width), 1, 0.2)
    weights = upright * penned * np.sqrt(np.minimum(area, 4 * ink.width * height))
    return boxes.astype(np.float32), weights.astype(np.float32)


def commonest_height(boxes: Array, weights: Array) -> float:
    heights = np.log(boxes[:, 3] - boxes[:, 1])
    steps = np.arange(heights.min(), heights.max() + 0.05, 0.05)
    return float(np.exp(steps[(np.exp(-(((steps[:, None] - heights) / 0.4) ** 2)) @ weights).argmax()]))


def regions(boxes: Array, seeds: Array, size: float) -> Iterator[Array]:
    """Boxes that do not overlap, each round some of the `seeds` and the pieces near them."""
    sane = (boxes[:, 3] - boxes[:, 1] < 7 * size) & ((boxes[:, 2:] - boxes[:, :2]).max(1) > 0.25 * size)
    step, origin = size / 4, boxes[:, :2].min(0) - 4 * size
    grid = np.zeros((np.ceil((boxes[:, 2:].max(0) - origin) / step).astype(int) + 16)[::-1], np.uint8)
    found = ((boxes[sane] - np.tile(origin, 2)) / step + (-7, -3, 7, 3)).astype(int)
    while True:
        for left, top, right, bottom in found:
            grid[top:bottom, left:right] = 1
        merged = cv2.connectedComponentsWithStats(grid, connectivity=4)[2][1:, :4]
        merged[:, 2:] += merged[:, :2]
        if len(merged) == len(found):
            break
        found = merged
    found = np.array((np.add(merged, (3, 0, -3, 0))) * step + np.tile(origin, 2), np.float32)
    yield from found[shared_area(seeds, found)[1].max(0) > 0.5]


def outside_braces(symbols: Symbols, boxes: Array, angle: float) -> Symbols:
    """The symbols, level at `angle`, less those that are only part of a tall stroke such as a brace."""
    if not len(symbols):
        return symbols
    (width, height), own = (boxes[:, 2:] - boxes[:, :2]).T, symbols.moved(rotation(-angle)).boxes
    long = (height > 2.8 * symbols.size) & (width < 0.22 * height)
    inside = shared_area(own, boxes[long], 0.15 * symbols.size)[1] > 0.65
    partial = (own[:, 3] - own[:, 1])[:, None] < 0.65 * height[long]
    return symbols[np.flatnonzero(~(inside & partial).any(1) | symbols.are(ROOT))]
