"""Traces fraction bars and the roofs of roots along their ink: they outrun the detector's field of view."""

from dataclasses import replace

import cv2
import numpy as np

from inkcase.ink import Mask
from inkcase_plugins.equation.parsing.alphabet import BAR, INDEX, ROOT
from inkcase_plugins.equation.parsing.symbols import Array, Symbols, shared_area
from inkcase_plugins.equation.vision.detector_output import DetectorOutput
from inkcase_plugins.equation.vision.inputs import CELL, MARGIN, SIZE

LONGEST_CROSSING = 14  # pixels of another symbol that a bar may pass through


def _darkest(ink: Mask, x: int, y: int, reach: int) -> int:
    top = max(y - reach, 0)
    column = ink[top : y + reach + 1, x].tolist()
    return top + max(range(len(column)), key=lambda row: column[row] - 12 * abs(top + row - y))


def _followed(ink: Mask, others: Array, start: Array, way: int, tilt: float = 0) -> tuple[float, float]:
    """The end of the level stroke through `start`, going left or right. `others` maps other symbols."""
    x, y = np.minimum(start.astype(int), (ink.shape[1] - 1, len(ink) - 1)).tolist()
    y = _darkest(ink, x, y, 3)
    first = end = x, y
    faint = max(0.5 * float(ink[y, x]), 50)
    while 0 <= (x := x + way) < ink.shape[1] and abs(x - end[0]) < LONGEST_CROSSING:
        y = _darkest(ink, x, y, 1)
        if ink[y, x] < faint or abs(y - first[1] - tilt * (x - first[0])) > 3 + 0.15 * abs(x - first[0]):
            break
        if others[y // CELL, x // CELL] < 0.5:
            end = x, y
    return end[0] + 0.5, end[1] + 0.5


def _is_ruling(ink: Mask, start: float, end: float) -> bool:
    """Whether a stroke was followed far, and out of the picture."""
    return abs(end - start) > SIZE and not MARGIN + 2 < end < ink.shape[1] - MARGIN - 3


def _others(output: DetectorOutput) -> Array:
    return output.map(output.ink - output.holding(BAR, ROOT))


def _roof_end(output: DetectorOutput, ink: Mask, hook: Array) -> tuple[float, float]:
    roots = output.map(output.holding(ROOT, BAR))
    column, top, end = int(hook[2] // CELL) - 1, int(hook[1] // CELL), (float(hook[2]), float(hook[1]))
    rows = np.arange(top - 1, top + 4)
    while column < roots.shape[1] and column * CELL < max(end[0], hook[2] + 2 * CELL) + 2 * CELL:
        rows, rising = rows[(rows >= 0) & (rows < len(roots))], column * CELL <= hook[2]
        if column >= 0 and len(rows) and (strength := roots[rows, column]).max() > 0.25:
            row = rows[(strength > 0.25).argmax() if rising else strength.argmax()]
            rows, end = (
                np.arange(row - (3 if rising else 1), row + 2),
                ((column + 0.3) * CELL, (row + 0.5) * CELL),
            )
        column += 1
    further = _followed(ink, _others(output), np.array(end).clip(0), 1)
    return end if _is_ruling(ink, end[0], further[0]) else further


def with_roofs(found: Symbols, output: DetectorOutput, ink: Mask) -> Symbols:
    """The symbols with each root widened to its roof, and with roots whose hook was only faintly detected."""
    root = output.holding(ROOT)
    if root.sum() < 2:
        return found
    strokes = cv2.connectedComponents((output.map(root) > 0.4).astype(np.uint8))[1][output.where]
    masses = np.bincount(strokes, root * (strokes > 0))
    for stroke in np.flatnonzero(masses > 7):
        (left, top), (right, bottom) = (end(output.places[strokes == stroke], 0) for end in (np.min, np.max))
        if bottom - top < 3 * CELL:
            continue
        hook = np.array(
            [[left - 1, top - 1, min(left + 0.6 * (bottom - top), right), bottom + 1]], np.float32
        )
        fit = shared_area(found.boxes, hook)[0][:, 0] * found.are(ROOT)
        sure = min(0.3 + 0.03 * masses[stroke], 0.8)
        if fit.max(initial=0) > 0.2:
            found.presence[fit.argmax()] = max(found.presence[fit.argmax()], sure)
        else:
            whole = output.mean((root * (strokes == stroke))[None], np.array([0.8 * sure], np.float32))
            found = Symbols.joined([found, replace(whole, boxes=hook)])
    for number in np.flatnonzero(found.are(ROOT)):
        found.boxes[number, 2] = max(_roof_end(output, ink, found.boxes[number])[0], found.boxes[number, 2])
    return Symbols.joined([found])


def bars(output: DetectorOutput, ink: Mask) -> Symbols:
    """The fraction bars, each traced to both of its ends."""
    bar, others = output.holding(BAR), _others(output)
    level = cv2.morphologyEx(
        (output.map(bar) > 0.25).astype(np.uint8), cv2.MORPH_CLOSE, np.ones((1, 3), np.uint8)
    )
    pieces = cv2.connectedComponents(level)[1][output.where]
    masses = np.bincount(pieces, bar * (pieces > 0), 1)
    spans: list[tuple[float, ...]] = []
    members: list[Array] = []
    for piece in np.argsort(-masses)[: np.sum(masses > 0.7)]:
        own = (pieces == piece) * bar
        x, y = output.places[own > 0.25].T
        middle = np.average(output.places, 0, own)
        tilt = float(np.polyfit(x, y, 1, w=own[own > 0.25])[0]) if np.ptp(x) > 4 * CELL else 0.0
        inset = min(np.ptp(x) / 2, CELL)
        ends = (
            np.array([at, middle[1] + tilt * (at - middle[0])]).clip(0)
            for at in (x.min() + inset, x.max() - inset)
        )
        (x0, y0), (x1, y1) = (
            _followed(ink, others, at, way, tilt) for at, way in zip(ends, (-1, 1), strict=True)
        )
        if _is_ruling(ink, x.min(), x0) or _is_ruling(ink, x.max(), x1):
            (x0, y0), (x1, y1), own = middle, middle, own * min(1, 0.3 / masses[piece])
        x0, x1 = min(x0, x.min() - 1), max(x1, x.max() + 1)
        for number, (u0, v0, u1, v1) in enumerate(spans):
            meeting = (max(x0, u0) + min(x1, u1)) / 2
            apart = abs(np.interp(meeting, (x0, x1), (y0, y1)) - np.interp(meeting, (u0, u1), (v0, v1)))
            if max(x0, u0) < min(x1, u1) + 1 and apart < 5:
                spans[number] = (*min((x0, y0), (u0, v0)), *max((x1, y1), (u1, v1)))
                members[number] += own
                break
        else:
            spans.append((x0, y0, x1, y1))
            members.append(own)
    if not spans:
        return Symbols.joined([])
    weights, (left, start, right, end) = np.array(members), np.array(spans, np.float32).T
    found = output.mean(weights, np.minimum(0.1 + 0.2 * weights.sum(1), 0.95))
    boxes = np.column_stack([left, np.minimum(start, end) - 1, right, np.maximum(start, end) + 1])
    chances = found.chances + np.eye(1, found.chances.shape[1], INDEX[BAR], dtype=np.float32)
    return Symbols(boxes, np.float32(0.5) * chances, found.levels, found.presence, end - start)
