"""Sorts a page's symbols into lines, in reading order."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from inkcase_plugins.equation.parsing.alphabet import BAR, OPERATORS, RELATIONS, ROOT
from inkcase_plugins.equation.parsing.symbols import Array, Indices, Symbols, shared_area

LEAST_TURN = np.radians(3)  # less is taken as level
# In heights of a digit.
TALLEST = 2.3
WIDEST_GAP = 3.2
WIDEST_GAP_AT_A_SIGN = 8


def slope(symbols: Symbols) -> float:
    """The angle of the writing in radians, clockwise, from pairs of neighbours on the line."""
    on_line = (symbols.levels[:, 0] > 0.8) & (symbols.presence > 0.4) & ~symbols.are(BAR, ROOT, ".", ",")
    for left, top, right, _ in symbols.boxes[symbols.are(BAR)]:
        x, y = symbols.centres.T
        on_line &= ~((left < x) & (x < right) & (abs(y - top) < 2 * symbols.size))
    places = np.column_stack([symbols.centres[:, 0], symbols.axes])[on_line] / symbols.size
    dx, dy = np.moveaxis(places[None] - places[:, None], -1, 0)
    if len(places) < 4:
        return 0.0
    cost = np.where((dx > 0.3) & (dx < 4) & (abs(dy) < 0.8 * dx), dx + abs(dy), np.inf)
    first = np.flatnonzero(np.isfinite(cost.min(1)))
    if len(first) < 3:
        return 0.0
    pairs = first, cost[first].argmin(1)
    rough = np.median(dy[pairs] / dx[pairs])
    along = (dx > 2.5) & (dx < 12) & (abs(dy - rough * dx) < 0.5 + 0.07 * dx)
    angle = float(np.arctan(np.median(dy[along] / dx[along]))) if along.sum() >= 3 else 0.0
    return angle if abs(angle) > LEAST_TURN else 0.0


def _gaps(boxes: Array) -> tuple[Array, Array]:
    """Across and down between each two boxes; negative where they overlap."""
    gaps = np.maximum(boxes[:, None, :2], boxes[None, :, :2]) - np.minimum(
        boxes[:, None, 2:], boxes[None, :, 2:]
    )
    return gaps[..., 0], gaps[..., 1]


def _links(symbols: Symbols) -> NDArray[np.bool_]:
    """From each symbol to its neighbours on the same level, and from bars and roots to their parts."""
    boxes, (x, _), axes = (
        symbols.boxes / symbols.size,
        symbols.centres.T / symbols.size,
        symbols.axes / symbols.size,
    )
    (across, _), every = _gaps(boxes), np.arange(len(symbols))
    links, rise = np.zeros(across.shape, bool), abs(axes[:, None] - axes)

    def link_nearest(cost: Array, allowed: NDArray[np.bool_]) -> None:
        nearest = np.where(allowed, cost, np.inf).argmin(1)
        links[every, nearest] |= allowed[every, nearest]

    sure = symbols.presence > 0.3
    for side in (x[:, None] < x, x[:, None] > x):
        link_nearest(across + 2 * rise, side & sure & (rise < 0.55) & (across < 1.5) & sure[:, None])
    spanned = (boxes[:, :1] < x) & (x < boxes[:, 2:3]) & symbols.are(BAR)[:, None] & sure
    for bar in np.flatnonzero(symbols.are(BAR)).tolist():
        tops, below, bottoms = symbols.below(bar) / symbols.size
        for clear in (np.where(below > 0, tops, np.inf), np.where(below < 0, -bottoms, np.inf)):
            clear = np.where(spanned[bar] & (every != bar), clear, np.inf)
            links[bar] |= clear < min(max(clear.min(), 0.2) + 0.6, 3 if symbols.presence[bar] > 0.8 else 1.5)
    return links | (symbols.are(ROOT)[:, None] & (shared_area(boxes, boxes)[1].T > 0.5))


def _mergers(symbols: Symbols, groups: list[Indices]) -> list[tuple[int, int]]:
    """The pairs of groups that are plainer partners for each other than for any other."""
    boxes = np.array([[*symbols.boxes[own, :2].min(0), *symbols.boxes[own, 2:].max(0)] for own in groups])
    boxes /= symbols.size
    short = np.maximum(0.7 - (boxes[:, 3] - boxes[:, 1]), 0) / 2
    boxes[:, 1], boxes[:, 3] = boxes[:, 1] - short, boxes[:, 3] + short
    (across, down), heights = _gaps(boxes), boxes[:, 3] - boxes[:, 1]
    shared = -down / np.minimum(heights[:, None], heights)
    signs, equals = symbols.are(*OPERATORS, *RELATIONS, ","), symbols.are("=")
    starts, ends, equated, script, counts = np.array(
        [
            (
                signs[own[symbols.boxes[own, 0].argmin()]],
                signs[own[symbols.boxes[own, 2].argmax()]],
                equals[own].any(),
                symbols.levels[own, 0].mean() < 0.5,
                np.sum(symbols.presence[own] > 0.3),
            )
            for own in groups
        ]
    ).T
    left = boxes[:, :1] < boxes[:, 0]
    open_ended = np.where(left, ends[:, None] + starts, starts[:, None] + ends) > 0
    reach = np.where(open_ended & ~np.outer(equated, equated).astype(bool), WIDEST_GAP_AT_A_SIGN, WIDEST_GAP)
    widths = boxes[:, 2] - boxes[:, 0]
    stacked = (-across > 0.5 * np.minimum(widths[:, None], widths)) & (
        np.minimum(counts[:, None], counts) > 3
    )
    level = (shared > np.where(stacked, 0.8, np.where(across < 1.5, 0.15, 0.4))) & (across < reach)
    attached = (script[:, None] > 0) & ~left & (across < 1.3) & (down < 0.7) & (counts[:, None] < 8)
    cost = np.where(level | attached, np.maximum(across, 0) + 3 * (1 - shared), np.inf)
    cost = np.minimum(cost, cost.T)
    np.fill_diagonal(cost, np.inf)
    partners = cost.argmin(1).tolist()
    return [(a, b) for a, b in enumerate(partners) if a < b and partners[b] == a and np.isfinite(cost[a, b])]


def grouped(symbols: Symbols) -> list[Indices]:
    """The symbols must be level. Faint and very tall ones, which could join two lines, are placed last."""
    heights = symbols.boxes[:, 3] - symbols.boxes[:, 1]
    loose = (symbols.presence < min(0.3, symbols.presence.max())) | (heights > TALLEST * symbols.size)
    loose &= ~symbols.are(ROOT, BAR) | (symbols.presence < 0.2)
    firm = np.flatnonzero(~loose | loose.all())
    core = symbols[firm]
    count, numbers = connected_components(_links(core), directed=False)
    groups = [np.flatnonzero(numbers == number) for number in range(count)]
    while pairs := _mergers(core, groups):
        paired = {number for pair in pairs for number in pair}
        single = [own for number, own in enumerate(groups) if number not in paired]
        groups = [np.concatenate([groups[a], groups[b]]) for a, b in pairs] + single
    reach = np.array([core[own].bounds for own in groups]) + symbols.size * np.array([-2, -0.4, 2, 0.4])
    inside = shared_area(symbols.boxes, reach)[1] * ~np.isin(np.arange(len(symbols)), firm)[:, None]
    home = np.where(inside.max(1) > 0.75, inside.argmax(1), -1)
    return [np.concatenate([firm[own], np.flatnonzero(home == number)]) for number, own in enumerate(groups)]


def reading_order(boxes: Array) -> list[int]:
    """Row by row, and from left to right within a row."""
    rows: list[list[int]] = []
    for number in np.argsort(boxes[:, 1] + boxes[:, 3]).tolist():
        left, top, right, bottom = boxes[number]
        apart = rows and all(left > boxes[n, 2] or right < boxes[n, 0] for n in rows[-1])
        if apart and (top + bottom) / 2 < boxes[rows[-1][0], 3]:
            rows[-1].append(number)
        else:
            rows.append([number])
    return [number for row in rows for number in sorted(row, key=lambda n: boxes[n, 0])]
