"""Runs the detector, and gathers its cells' votes into symbols."""

import cv2
import numpy as np

from inkcase.ink import Mask
from inkcase_plugins.equation.parsing.alphabet import BAR, INDEX, PROSE, ROOT
from inkcase_plugins.equation.parsing.symbols import Array, Symbols, shared_area
from inkcase_plugins.equation.vision import bar_tracing
from inkcase_plugins.equation.vision.detector_output import DetectorOutput, run_detector
from inkcase_plugins.equation.vision.inputs import CELL

FAINTEST_PEAK = 0.07
UNANNOUNCED = 0.22  # the presence of a symbol that its cells vote for, but whose centre shows no peak


def _compact(output: DetectorOutput) -> Symbols:
    """Each cell joins the peak nearest to the centre that it points at. Cells that find none, or that
    disagree with the rest of theirs about what it is, make further candidates."""
    votes, extents = (
        (output.boxes[:, :2] + output.boxes[:, 2:]) / 2,
        output.boxes[:, 2:] - output.boxes[:, :2],
    )
    reach, heat = 4.5 + 0.16 * extents, output.heat
    # Only the hook of a root knows where its centre is.
    roof = output.holding(ROOT) * (output.places[:, 1] < output.boxes[:, 1] + 0.3 * extents[:, 1])
    weight = output.ink - output.holding(BAR, PROSE) - roof
    tops = np.nonzero((heat > FAINTEST_PEAK) & (heat >= cv2.dilate(heat, np.ones((3, 3), np.uint8))))
    peaks, presence = (np.column_stack(tops[::-1]) + 0.5) * CELL, heat[tops].tolist()

    def distance(to: Array) -> Array:
        return np.hypot((votes[:, 0] - to[0]) / reach[:, 0], (votes[:, 1] - to[1]) / reach[:, 1])

    apart = np.array([weight + 9, *map(distance, peaks)], np.float32)
    weights = (weight * np.exp(-(np.minimum(apart, 3) ** 2)) * (apart < 1.3) * (apart == apart.min(0)))[1:]
    kinds = weights @ output.chances / (weights.sum(1, keepdims=True) + 1e-6)
    agreement = ((weights > 0) * (np.sqrt(kinds) @ np.sqrt(output.chances).T)).max(0, initial=0)
    stray = (weight > 0.6) & (agreement < 0.55) & (output.chances[:, INDEX[ROOT]] < 0.5)
    extra = []
    for cell in np.flatnonzero(stray & (output.chances.max(1) > 0.6)):
        alike = stray & (output.chances[:, output.chances[cell].argmax()] > 0.4) & (distance(votes[cell]) < 1)
        if stray[cell] and alike.sum() >= 3:
            extra.append(weight * alike)
            presence.append(min(UNANNOUNCED * alike.sum() / 3, 2 * UNANNOUNCED))
            weights[:, alike], stray = 0.2 * weights[:, alike], stray & ~alike
    weights = np.vstack([weights, *extra])
    voted = weights.sum(1) > 0.08
    found = output.mean(weights[voted], np.array(presence, np.float32)[voted])
    # A long or a large symbol may show two peaks.
    overlap = shared_area(found.boxes, found.boxes, 2)[0]
    same = overlap > np.where(found.labels[:, None] == found.labels, 0.42, 0.8)
    stronger = np.argsort(np.argsort(found.presence))
    return found[np.flatnonzero(~(same & (stronger[:, None] < stronger)).any(1))]


def detect(ink: Mask) -> tuple[Symbols, Array]:
    """The symbols in a picture from `inputs.stretched`, and the places of the cells that hold prose."""
    output = run_detector(ink)
    found, bars = _compact(output), bar_tracing.bars(output, ink)
    found = found[~found.are(PROSE) & (~found.are(BAR, ROOT) | (found.presence > 0.15))]
    found = bar_tracing.with_roofs(found, output, ink)
    on_bar = shared_area(found.boxes, bars.boxes, 3)[1].max(1, initial=0) > 0.6
    return Symbols.joined([found[~(found.are("-", BAR) & on_bar)], bars]), output.places[
        output.holding(PROSE) > 0.5
    ]
