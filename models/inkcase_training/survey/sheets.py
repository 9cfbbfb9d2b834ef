"""Composes pieces of letters, forms and cheques, scans them, and says what is where.

A sheet is composed at the standard size, which is twice that of the network's view.
"""

from collections import defaultdict
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.ink.isolate import above
from inkcase.ink.tracing import halved
from inkcase_plugins.common.survey import network
from inkcase_plugins.common.survey.kinds import Kind
from inkcase_training.common import clutter, datasets, scanning, stationery
from inkcase_training.common.noise import Array, Rng, log_uniform, pick, smooth, weighted
from inkcase_training.common.specimens import Specimen, Standardized
from inkcase_training.survey import lettering, sources

SIDE = 512
SHAPE = (SIDE, SIDE)
CELLS = SIDE // 2 // network.CELL
MIRRORED = "mirrored"  # real prose back to front: true pen strokes in no script that the survey knows
# How often each kind of specimen is drawn.
MIX = {
    (Kind.LATIN, datasets.IAM): 12,
    (Kind.LATIN, datasets.ICDAR): 5,
    (Kind.LATIN, datasets.COPISTE): 8,
    (Kind.LATIN, datasets.CEDAR): 2.5,
    (Kind.LATIN, lettering.IMITATION): 2,
    (Kind.LATIN, "synthetic"): 1,
    (Kind.GREEK, datasets.ICDAR): 8,
    (Kind.GREEK, lettering.IMITATION): 0.6,
    (Kind.ARABIC, datasets.ARABIC): 7,
    (Kind.ARABIC, lettering.IMITATION): 0.4,
    (Kind.CAPITALS, lettering.IMITATION): 2,
    (Kind.CAPITALS, datasets.IAM): 0.8,
    (Kind.CAPITALS, "crohme symbols"): 0.8,
    (Kind.OTHER_SCRIPT, lettering.IMITATION): 4,
    (Kind.OTHER_SCRIPT, "hindi"): 1.5,
    (Kind.OTHER_SCRIPT, MIRRORED): 3,
    (Kind.SIGNATURE, "cedar"): 3,
    (Kind.SIGNATURE, "svc2004"): 0.8,
    (Kind.SIGNATURE, "flourish"): 0.5,
    (Kind.SIGNATURE, sources.TOBACCO_SIGNATURES): 3,
    (Kind.NUMERALS, "crohme"): 4,
    (Kind.NUMERALS, "crohme symbols"): 2,
    (Kind.PRINT, lettering.TYPEFACE): 6,
    (Kind.PRINT, sources.TOBACCO): 2,
    (Kind.PRINT, lettering.HAND_FONT): 5,
}
TYPESET = ((Kind.PRINT, lettering.TYPEFACE), (Kind.PRINT, sources.TOBACCO))
TRACEABLE = (0.6, 1.7)  # relative sizes at which the network is asked for strokes
# Channels of a sheet's cells after the network's own: the weight of each kind of label.
KIND_WEIGHT, TURN_WEIGHT, SIZE_WEIGHT, STROKE_WEIGHT = range(network.LOG_SIZE + 1, network.LOG_SIZE + 5)
Zone = tuple[float, float, float, float]  # left, top, right, bottom
Group = tuple[Kind, str]
# The view; a bit for each channel of the network's strokes; and the cells' labels.
Sheet = tuple[Mask, NDArray[np.int32], Array]


@dataclass(frozen=True)
class _Layer:
    group: Group
    real: Mask
    middle: Mask
    scale: float


def _per_cell(image: Mask | Array) -> Array:
    return cv2.resize(image[::2, ::2], (CELLS, CELLS), interpolation=cv2.INTER_AREA).astype(np.float32)


def _zones(rng: Rng) -> list[Zone]:
    layout = rng.random()
    if layout < 0.42:
        return [(0, 0, SIDE, SIDE)]
    if layout < 0.62:  # a word or a line alone
        x, y = rng.uniform(0.3, 0.7, 2) * SIDE
        across, down = log_uniform(rng, 50, 400), pick(rng, (30, 30, 70))
        return [(x - across, y - down, x + across, y + down)]
    x, y = rng.uniform(0.25, 0.75, 2) * SIDE
    if layout < 0.82:
        return [(0, 0, SIDE, y - 30), (0, y + 30, SIDE, SIDE)]
    return [(0, 0, SIDE, y - 70), (0, y - 30, x - 60, y + 30), (x + 60, y - 30, SIDE, y + 30)]


def _bits(mask: Mask, side: int) -> NDArray[np.int32]:
    """A mask's `side`×`side` blocks as numbers, in the order of the network's channels."""
    places = (2 ** np.arange(side * side)).astype(np.float32).reshape(side, side)
    return cv2.filter2D(mask & 1, cv2.CV_32F, places, anchor=(0, 0))[::side, ::side].astype(np.int32)


class Composer:
    """Makes a sheet from a seed."""

    def __init__(self, specimens: list[tuple[Specimen, Standardized]]) -> None:
        self._groups: dict[Group, list[Standardized]] = defaultdict(list)
        for specimen, standardized in specimens:
            self._groups[specimen.kind, specimen.source].append(standardized)
            if specimen.source in datasets.PROSE and specimen.kind != Kind.CAPITALS:
                self._groups[Kind.OTHER_SCRIPT, MIRRORED].append(standardized)
        self._mix = {group: weight for group, weight in MIX.items() if group in self._groups}
        rng = np.random.default_rng(0)
        self._pictures = [pick(rng, (clutter.texture, clutter.diagram))(rng) for _ in range(150)]

    def _layer(self, rng: Rng, group: Group, zone: Zone, view: NDArray[np.float64], scale: float) -> _Layer:
        """The whole pieces of a specimen that fall in a zone."""
        source = pick(rng, self._groups[group])
        matrix = view * scale
        if group[0] != Kind.PRINT:
            slant, width = rng.normal(0, 0.13), np.exp(rng.normal(0, 0.1))
            matrix = matrix @ np.array([[-width if group[1] == MIRRORED else width, slant], [0, 1]])
        left, top, right, bottom = zone
        anchor = source.places[rng.integers(len(source.places))]
        if bottom - top > SIDE / 3 or group[0] == Kind.SIGNATURE:
            anchor = (anchor + source.places.mean(0)) / 2
        placing = np.column_stack([matrix, ((left + right) / 2, (top + bottom) / 2) - matrix @ anchor])
        real, middle = source.real, source.middle
        if scale < 0.6:
            real, middle, placing[:, :2] = halved(real), halved(middle), 2 * matrix
        real, middle = (cv2.warpAffine(image, placing, SHAPE) for image in (real, middle))
        if zone != (0, 0, SIDE, SIDE) and group[0] != Kind.SIGNATURE:
            _, pieces, _, centres = cv2.connectedComponentsWithStats(above(halved(real | middle), 0))
            x, y = 2 * centres.T
            inside = (left <= x) & (x <= right) & (top <= y) & (y <= bottom)
            keep = cv2.resize((inside * np.uint8(255))[pieces], SHAPE, interpolation=cv2.INTER_NEAREST)
            real, middle = real & keep, middle & keep
        return _Layer(group, real, middle, scale)

    def _layers(self, rng: Rng, degrees: float, scale: float) -> list[_Layer]:
        view = cv2.getRotationMatrix2D((0, 0), -degrees, 1)[:, :2]
        if rng.random() < 0.25:  # photographed at a tilt
            view = view @ (np.eye(2) + rng.normal(0, 0.08, (2, 2)))
        zones = _zones(rng) if rng.random() < 0.95 else []
        groups = [weighted(rng, self._mix) for _ in zones]
        if len(zones) > 1 and rng.random() < 0.6:  # a form, or a letter with a note
            groups[rng.integers(len(zones))] = pick(rng, TYPESET)
        if len(zones) == 1 and groups[0][0] != Kind.PRINT and rng.random() < 0.14:  # written over print
            zones.append(_zones(rng)[0])
            groups.append(pick(rng, TYPESET))
        layers = []
        for group, zone in zip(groups, zones, strict=True):
            own = scale * np.exp(rng.normal(0, 0.12)) if len(zones) > 1 else scale
            if len(zones) > 1 and group in TYPESET:
                own *= rng.uniform(0.4, 1.1)
            elif len(zones) > 1 and group[0] == Kind.SIGNATURE:
                own *= rng.uniform(0.9, 1.7)
            layers.append(self._layer(rng, group, zone, view, own))
        return layers

    def _paper(self, rng: Rng, degrees: float, scale: float, bare: bool) -> dict[Kind, Array]:
        marks = {}
        boost = 2 if bare else 1
        if rng.random() < 0.42:
            marks[Kind.RULING] = stationery.ruling(rng, SHAPE, degrees + rng.normal(0, 1), scale)
        if rng.random() < 0.05 * boost:
            marks[Kind.STAMP] = stationery.stamp(rng, SHAPE)
        if rng.random() < 0.08 * boost:
            back = self._layer(rng, weighted(rng, self._mix), (0, 0, SIDE, SIDE), np.eye(2), scale)
            marks[Kind.SHOW_THROUGH] = stationery.show_through(rng, back.real)
        if rng.random() < 0.08:
            marks[Kind.PATTERN] = stationery.security_pattern(rng, SHAPE)
        if rng.random() < 0.25:
            marks[Kind.BLANK] = stationery.dirt(rng, SHAPE)
        return marks

    def _covering(self, rng: Rng, whole: bool) -> tuple[Mask, Array]:
        """A desk, a picture or the edge of a crop: what it leaves of the sheet, and its own shades."""
        left = np.full(SHAPE, 0 if whole else 255, np.uint8)
        ends = rng.uniform(0, 0.4 * SIDE, 2)
        cv2.fillPoly(left, [np.array([(0, 0), (SIDE, 0), (SIDE, ends[0]), (0, ends[1])], np.int32)], (0,))
        shades = cv2.resize(pick(rng, self._pictures), SHAPE) * np.float32(rng.uniform(0.2, 1) / 255)
        if rng.random() < 0.4 and not whole:
            shades = np.full(SHAPE, pick(rng, (1, rng.random())), np.float32)
        return np.ascontiguousarray(np.rot90(left, int(rng.integers(4)))), shades

    def __call__(self, seed: int) -> Sheet:
        rng = np.random.default_rng(seed)
        degrees = rng.normal(0, 2 if rng.random() < 0.75 else 10)
        scale = np.exp(rng.normal(0, 0.16)) if rng.random() < 0.8 else log_uniform(rng, 0.3, 3.3)
        layers = self._layers(rng, degrees, scale)
        page = np.ones(SHAPE, np.float32)
        labels = np.zeros((CELLS, CELLS, STROKE_WEIGHT + 1), np.float32)
        labels[..., Kind.BLANK], labels[..., KIND_WEIGHT], labels[..., STROKE_WEIGHT] = 1, 0.1, 1

        def label(where: NDArray[np.bool_], kind: Kind, weight: float) -> None:
            labels[where, network.KINDS] = np.eye(len(Kind))[kind]
            labels[where, KIND_WEIGHT] = weight

        for kind, marks in self._paper(rng, degrees, scale, not layers).items():
            page *= 1 - marks
            if kind != Kind.BLANK:
                label(_per_cell(marks) > 0.004, kind, 0.25)
        pen, printed = np.zeros(SHAPE, np.uint8), np.zeros(SHAPE, np.uint8)
        for layer in sorted(layers, key=lambda layer: layer.group not in TYPESET):  # pens go over print
            if layer.group[0] == Kind.PRINT:
                ink = cv2.GaussianBlur(layer.real, (3, 3), rng.uniform(0.2, 0.8))
                page *= 1 - ink * np.float32(rng.uniform(0.55, 1) / 255)
            else:
                page *= 1 - scanning.inked(rng, layer.real, layer.middle, layer.scale)
            if layer.group in TYPESET:
                printed |= above(layer.real, 110)
            else:
                pen |= above(layer.middle, 140)
            inked = _per_cell(layer.middle) > 4
            label(inked, layer.group[0], 1)
            labels[inked, network.LOG_SIZE] = np.log(layer.scale)
            labels[inked, SIZE_WEIGHT] = 1 if layer.group[0] <= Kind.ARABIC else 0.3
            labels[inked, TURN_WEIGHT] = layer.group[1] != MIRRORED
            if layer.group[1] == sources.TOBACCO_SIGNATURES:  # its box holds print too
                labels[_per_cell(layer.real) > 0, STROKE_WEIGHT] = 0
        if not TRACEABLE[0] < scale < TRACEABLE[1]:
            labels[..., STROKE_WEIGHT] *= 0.15
        if rng.random() < (0.12 if layers else 0.5):
            left, shades = self._covering(rng, not layers and rng.random() < 0.7)
            page, pen, printed = np.where(left > 0, page, shades), pen & left, printed & left
            covered = _per_cell(left) < 128
            label(covered, Kind.PATTERN if shades.std() > 0.01 else Kind.BLANK, 0.25)
            labels[covered, TURN_WEIGHT], labels[covered, SIZE_WEIGHT] = 0, 0
        if rng.random() < 0.1:
            page *= np.clip(0.92 + 0.05 * smooth(rng, SHAPE, 25), 0, 1)
        view = self._view(rng, page, scale)
        turns = int(rng.choice(4, p=[0.82, 0.06, 0.06, 0.06]))
        labels[..., network.TURNS.start + turns] = 1
        view, pen, printed = (np.ascontiguousarray(np.rot90(mask, -turns)) for mask in (view, pen, printed))
        bits = _bits(pen, 4) | _bits(above(halved(printed), 100), 2) << network.PEN_CHANNELS
        return view, bits, np.ascontiguousarray(np.rot90(labels, -turns))

    @staticmethod
    def _view(rng: Rng, page: Array, scale: float) -> Mask:
        gray, zoom = scanning.scanned(rng, page, 0.4 if scale > 0.85 else 0.7)
        darkness = network.darkness_at(gray, 0.5 / zoom)
        missing = np.maximum(SIDE // 2 - np.array(darkness.shape), 0)
        darkness = np.pad(darkness, [(0, missing[0]), (0, missing[1])], "edge")[: SIDE // 2, : SIDE // 2]
        # Something darker may lie elsewhere on the page.
        return network.stretched(darkness) if rng.random() < 0.7 else darkness
