"""Runs the detector, and gathers its cells' votes into symbols."""

import cv2
import numpy as np

from inkcase_plugins.equation import rules
from inkcase_plugins.equation.alphabet import BAR, INDEX, PROSE, ROOT
from inkcase_plugins.equation.cells import Cells, answers_for
from inkcase_plugins.equation.shading import CELL
from inkcase_plugins.equation.symbols import Array, Symbols, shared_area
from inkcase_plugins.ink import Mask

FAINTEST_PEAK = 0.07
UNANNOUNCED = 0.2  # the presence of a symbol that its cells vote for, but whose centre shows no peak


def _compact(cells: Cells) -> Symbols:
    """Each cell joins the peak nearest to the centre that it points at."""
    votes, extents = (cells.boxes[:, :2] + cells.boxes[:, 2:]) / 2, cells.boxes[:, 2:] - cells.boxes[:, :2]
    reach = 4.5 + 0.16 * extents
    weight, heat = cells.ink - cells.holding(BAR, PROSE), cells.heat
    tops = np.nonzero((heat > FAINTEST_PEAK) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    peaks, presence = list((np.column_stack(tops[::-1]) + 0.5) * CELL), heat[tops].tolist()

    def distance(to: Array) -> Array:
        return np.hypot((votes[:, 0] - to[0]) / reach[:, 0], (votes[:, 1] - to[1]) / reach[:, 1])

    distances = [distance(peak) for peak in peaks]
    stray = (
        (weight > 0.7) & (cells.chances[:, INDEX[ROOT]] < 0.5) & (np.min([weight + 9, *distances], 0) > 1.5)
    )
    for cell in np.flatnonzero(stray):
        if stray[cell] and (near := stray & (distance(votes[cell]) < 1)).sum() >= 4:
            distances.append(distance(votes[near].mean(0)))
            presence.append(UNANNOUNCED)
            stray &= distances[-1] > 1.5
    if not distances:
        return Symbols.joined([])
    apart = np.array(distances, np.float32)
    weights = weight * np.exp(-(np.minimum(apart, 3) ** 2)) * (apart < 1.3) * (apart == apart.min(0))
    voted = weights.sum(1) > 0.08
    found = cells.mean(weights[voted], np.array(presence, np.float32)[voted])
    # A long or a large symbol may show two peaks.
    overlap = shared_area(found.boxes, found.boxes, 2)[0]
    same = overlap > np.where(found.labels[:, None] == found.labels, 0.42, 0.72)
    stronger = np.argsort(np.argsort(found.presence))
    return found[np.flatnonzero(~(same & (stronger[:, None] < stronger)).any(1))]


def detect(ink: Mask) -> tuple[Symbols, Array]:
    """The symbols in a picture from `shading`, and the places of the cells that hold prose."""
    cells = answers_for(ink)
    found, bars = _compact(cells), rules.bars(cells, ink)
    found = found[~found.are(PROSE) & (~found.are(BAR, ROOT) | (found.presence > 0.15))]
    for number in np.flatnonzero(found.are(ROOT)):
        found.boxes[number, 2] = max(
            rules.roof_end(cells, ink, found.boxes[number])[0], found.boxes[number, 2]
        )
    on_bar = shared_area(found.boxes, bars.boxes, 3)[1].max(1, initial=0) > 0.6
    return Symbols.joined([found[~(found.are("-", BAR) & on_bar)], bars]), cells.places[
        cells.holding(PROSE) > 0.5
    ]
