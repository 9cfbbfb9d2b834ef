"""Finds writing that looks like given examples. It compares shapes, and knows no letters.

Each candidate is stood upright and brought to one size, and described column by column by the directions
of its strokes. Columns are matched by dynamic time warping.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import regions
from inkcase.ink.pixels import Pixels
from inkcase.ink.words import Group, Writing
from inkcase.sdk import Region

Floats = NDArray[np.float32]
HEIGHT, CELL, DIRECTIONS = 32, 4, 8  # a candidate's rows, and a column's width, in pixels
SPREAD = 2.3  # standard deviations of the ink's height that are kept on each side of its middle
COLUMNS = 12  # to a stretch as long as it is high
COUNTS = (8, 12, 18, 27, 40)  # of columns; examples with the same count share their candidates' descriptions
HABIT = 0.7  # how much of a word's mean column is taken off, as telling more of the hand than the word
WARP = 0.08  # the cost of a step off the diagonal
LENGTH = 0.2  # the cost of other proportions, by their squared log ratio
APART = 0.3  # the cost of not being spaced as a word
MOST_MISFIT = 0.1  # a candidate whose build costs more than this is not described at all
SIZE, DROP = 0.2, 0.4  # for a part of a word, the costs of another size and of another height on the line
PART = 2  # its distances run this much smaller than a whole word's
AT_ONCE = 200  # candidates; this bounds the memory


@dataclass(frozen=True)
class Example:
    columns: Floats  # (columns, features)
    build: tuple[float, float, float]  # as `_build` gives it
    whole: bool  # it stands apart as a word does, and is not a part of one


def _upright(ink: Pixels, lean: float) -> Floats:
    height, width = ink.shape
    shear = np.array([[1, lean, -min(lean * height, 0)], [0, 1, 0]])
    return cv2.warpAffine(ink.astype(np.float32), shear, (width + int(abs(lean) * height) + 1, height))


def _frame(ink: Floats) -> tuple[int, int, float, float]:
    """The ink's first column and width, and the middle and spread of its rows."""
    rows, (columns,) = ink.sum(1), np.nonzero(ink.sum(0) > 0.3)
    if not len(columns):
        return 0, 1, 0, 1
    middle = float(rows @ np.arange(len(rows)) / rows.sum())
    spread = float(np.sqrt(rows @ (np.arange(len(rows)) - middle) ** 2 / rows.sum()))
    return int(columns[0]), int(columns[-1] - columns[0] + 1), middle, max(spread, 1.5)


def _build(writing: Writing, ink: Floats, box: Region) -> tuple[float, float, float]:
    """Its width and the spread of its rows, and how far it hangs below its line, all in letter heights."""
    _, width, middle, spread = _frame(ink)
    reach = round(3 * writing.size)
    around = Region(
        box.x - reach, round(box.y + middle - writing.size), box.width + 2 * reach, round(2 * writing.size)
    )
    rows = writing.ink[around.within(regions.ORIGIN)].sum(1, float) ** 2
    line = max(around.y, 0) + rows @ np.arange(len(rows)) / max(rows.sum(), 1)
    return width / writing.size, spread / writing.size, (box.y + middle - line) / writing.size


def _describe(inks: Sequence[Floats], count: int, whole: bool) -> Floats:
    """(inks, count, features), each column of unit length."""
    wide, tall = (count + 2) * CELL, HEIGHT + 2 * CELL
    sheet = np.zeros((len(inks), 2 * tall, 2 * wide), np.float32)
    for ink, place in zip(inks, sheet, strict=True):
        left, width, middle, spread = _frame(ink)
        across, down = 2 * count * CELL / width, HEIGHT / (SPREAD * spread)
        matrix = np.array([[across, 0, 2 * CELL - (left - 0.5) * across], [0, down, tall - middle * down]])
        place[2 * CELL : -2 * CELL] = cv2.warpAffine(ink, matrix, (2 * wide, 2 * tall))[2 * CELL : -2 * CELL]
    small = cv2.resize(sheet.reshape(-1, 2 * wide), None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    small = cv2.GaussianBlur(small, (0, 0), 0.8)
    strength, angle = cv2.cartToPolar(*(cv2.Sobel(small, cv2.CV_32F, *way) for way in ((1, 0), (0, 1))))
    angle *= DIRECTIONS / (2 * np.pi)
    planes = []
    for direction in range(DIRECTIONS):
        away = abs(angle - direction)
        share = np.maximum(1 - np.minimum(away, DIRECTIONS - away), 0)
        pooled = cv2.GaussianBlur(strength * share, (0, 0), 1.5)
        planes.append(cv2.resize(pooled, None, fx=1 / CELL, fy=1 / CELL, interpolation=cv2.INTER_AREA))
    cells = np.sqrt(np.stack(planes, -1)).reshape(len(inks), tall // CELL, count + 2, DIRECTIONS)
    cells = cells.transpose(0, 2, 1, 3).reshape(len(inks), count + 2, -1)
    if whole:
        cells = cells - HABIT * cells.mean(1, keepdims=True)
    columns = np.concatenate([cells[:, start : start + count] for start in range(3)], -1)
    return columns / (np.linalg.norm(columns, axis=-1, keepdims=True) + 1e-6)


def _warped(example: Floats, candidates: Floats) -> Floats:
    """The mean distance between columns along the best path, for each candidate."""
    count = len(example)
    costs = (1 - candidates @ example.T).transpose(1, 2, 0)
    band = max(count // 5, 1)
    total = np.full((count + 1, count + 1, len(candidates)), np.inf, np.float32)
    total[0, 0] = 0
    for i in range(count):
        for j in range(max(i - band, 0), min(i + band + 1, count)):
            aside = np.minimum(total[i, j + 1], total[i + 1, j]) + WARP
            total[i + 1, j + 1] = costs[i, j] + np.minimum(total[i, j] + costs[i, j], aside)
    return total[count, count] / (2 * count)


def example(writing: Writing, region: Region) -> Example | None:
    """None if the region holds no ink."""
    box = regions.common(writing.from_page(region), Region(0, 0, *writing.ink.shape[::-1]))
    ink = writing.ink[box.within(regions.ORIGIN)]
    if ink.sum() < 8:
        return None
    within = (
        group
        for group in writing.groups
        if regions.area(regions.common(group.box, box)) > 0.9 * regions.area(group.box)
    )
    best = max(within, key=lambda group: regions.area(group.box), default=None)
    whole = False
    if best and (own := writing.ink_of(best)).sum() > 0.8 * ink.sum():
        ink, box, whole = own, best.box, best.outside > 0.6 * writing.word_gap
    upright = _upright(ink, writing.lean)
    build = _build(writing, upright, box)
    wanted = COLUMNS * build[0] / (2 * SPREAD * build[1])
    count = min(COUNTS, key=lambda count: abs(np.log(count / wanted)))
    return Example(_describe([upright], count, whole)[0], build, whole)


def _slices(writing: Writing, word: Group, widths: Sequence[float]) -> Iterator[tuple[Floats, Region]]:
    """Upright stretches of a word, for letters that are joined to their neighbours."""
    ink, lean = _upright(writing.ink_of(word), writing.lean), writing.lean
    for width in (max(round(each * writing.size), 4) for each in widths):
        for left in range(0, ink.shape[1] - width + 1, max(width // 5, 1)):
            rows, columns = np.nonzero((part := ink[:, left : left + width]) > 0.5)
            if len(rows) > 2 * width:
                xs = word.box.x + left + columns - lean * rows + min(lean * len(ink), 0)
                yield (
                    part[rows.min() : rows.max() + 1],
                    regions.around(
                        [(xs.min(), word.box.y + rows.min()), (xs.max() + 1, word.box.y + rows.max() + 1)]
                    ),
                )


def _doubt(writing: Writing, group: Group) -> float:
    """From 0 for a group that is spaced as a word, to 2 for one that has spaces in it and none round it."""
    gap = writing.word_gap
    return min(max(group.inside / gap - 1, 0), 1) + max(1 - group.outside / gap, 0)


def _distances(inks: Sequence[Floats], builds: Floats, examples: Sequence[Example]) -> NDArray[np.float64]:
    """From each candidate to the nearest example; infinite if it has the proportions of none."""
    distances, whole = np.full(len(inks), np.inf), examples[0].whole
    for count in {len(each.columns) for each in examples}:
        own = [each for each in examples if len(each.columns) == count]
        theirs = np.array([each.build for each in own])[:, None]
        wider, taller = np.log(builds[:, :2] / theirs[..., :2]).transpose(2, 0, 1)
        misfits = LENGTH * (wider - taller) ** 2
        if not whole:
            misfits += SIZE * taller**2 + DROP * (builds[:, 2] - theirs[..., 2]) ** 2
        (fitting,) = np.nonzero(misfits.min(0) < MOST_MISFIT)
        for some in (fitting[start : start + AT_ONCE] for start in range(0, len(fitting), AT_ONCE)):
            described = _describe([inks[index] for index in some], count, whole)
            for each, misfit in zip(own, misfits[:, some], strict=True):
                distances[some] = np.minimum(distances[some], _warped(each.columns, described) + misfit)
    return distances if whole else PART * distances


def find(writing: Writing, examples: Sequence[Example], most: int) -> list[tuple[float, Region]]:
    """The places that are most like any example, best first, each with its distance from 0 to about 1."""
    whole = 2 * sum(each.whole for each in examples) >= len(examples)
    examples = [each for each in examples if each.whole == whole]
    groups = [group for group in writing.groups if not whole or _doubt(writing, group) < 0.8]
    candidates = [(_upright(writing.ink_of(group), writing.lean), group.box) for group in groups]
    if not whole:
        width = float(np.median([each.build[0] for each in examples]))
        candidates += [
            each for word in writing.words() for each in _slices(writing, word, (0.85 * width, 1.15 * width))
        ]
    builds = np.array([_build(writing, *each) for each in candidates], np.float32).reshape(-1, 3)
    distances = _distances([ink for ink, _ in candidates], builds, examples)
    if whole:
        distances += [APART * _doubt(writing, group) for group in groups]
    found: list[tuple[float, Region]] = []
    for index in np.argsort(distances)[: np.isfinite(distances).sum()]:
        region = (
            writing.region(groups[index]) if index < len(groups) else writing.to_page(candidates[index][1])
        )
        if all(regions.overlap(region, other) < 0.5 for _, other in found):
            found.append((float(distances[index]), region))
        if len(found) == most:
            break
    return found
