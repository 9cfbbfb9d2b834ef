"""Sheets of lines of maths, as a camera or a scanner shows them, with what the detector should answer."""

from dataclasses import dataclass, field
from pathlib import Path
from random import Random

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase_plugins.equation.alphabet import BAR, DIGITS, INDEX, PROSE, ROOT
from inkcase_plugins.equation.shading import CELL, SIZE, stretched
from inkcase_plugins.ink import Mask
from inkcase_training.crohme import Strokes
from inkcase_training.equations import compose, school
from inkcase_training.equations.glyphs import Pens, typefaces
from inkcase_training.equations.paper import Paper, distractions
from inkcase_training.equations.writing import Writing, real_lines

HEIGHT, WIDTH = 192, 320
FINE = 2  # strokes are drawn this many times larger, for pens between whole pixels


@dataclass
class Sheet:
    """`owner` numbers the symbol whose ink is in each cell, from 1, as do the lists."""

    ink: Mask = field(default_factory=lambda: np.zeros((HEIGHT * FINE, WIDTH * FINE), np.uint8))
    owner: Mask = field(default_factory=lambda: np.zeros((HEIGHT // CELL, WIDTH // CELL), np.uint8))
    symbols: list[list[float]] = field(default_factory=lambda: [[0, 0, 0, 0, 1, 1]])  # class, level, box

    def add(self, label: int, level: int, box: list[float]) -> int:
        self.symbols.append([label, level, *box])
        return min(len(self.symbols) - 1, 255)


@dataclass(frozen=True)
class Example:
    """The detector's input, its two maps, and a row of answers for each inked cell."""

    image: Mask
    maps: NDArray[np.float32]  # ink, centres, and where those two count
    cells: NDArray[np.float32]  # flat index, weight, class, level, the box's weight, and the box


def example(gray: Mask, sheet: Sheet) -> Example:
    symbols = np.array(sheet.symbols[:256], np.float32)
    roots = symbols[:, 0] == INDEX[ROOT]  # found by their hooks
    symbols[roots, 4] = np.minimum(symbols[:, 4], symbols[:, 2] + 0.6 * (symbols[:, 5] - symbols[:, 3]))[
        roots
    ]
    centre, extent = (symbols[:, 2:4] + symbols[:, 4:]) / 2, symbols[:, 4:] - symbols[:, 2:4]
    compact = ~np.isin(symbols[:, 0], (INDEX[BAR], INDEX[PROSE]))  # those two are found by their ink alone
    seen = np.minimum(symbols[:, 4:], (WIDTH, HEIGHT)) - np.maximum(symbols[:, 2:4], 0)
    whole = ((seen + 1) / (extent + 1)).clip(0).prod(1) > np.where(compact, 0.7, 0)
    maps = np.zeros((*sheet.owner.shape, 3), np.float32)
    maps[..., 0], maps[..., 2] = sheet.owner > 0, whole[sheet.owner]
    across, down = np.arange(WIDTH // CELL) + 0.5, np.arange(HEIGHT // CELL) + 0.5
    for number in np.flatnonzero(compact[1:]) + 1:
        (x, y), spread = centre[number] / CELL, np.clip(0.13 * extent[number] / CELL, 0.7, 1.3)
        near = np.s_[max(int(y) - 3, 0) : max(int(y) + 4, 0), max(int(x) - 3, 0) : max(int(x) + 4, 0)]
        if whole[number]:
            bump = np.exp(
                -(((down[near[0], None] - y) / spread[1]) ** 2 + ((across[near[1]] - x) / spread[0]) ** 2) / 2
            )
            np.maximum(maps[..., 1][near], bump / bump.max(), out=maps[..., 1][near])
        else:
            maps[..., 2][near] = 0
    index = np.flatnonzero((sheet.owner > 0) & whole[sheet.owner])
    own = sheet.owner.ravel()[index]
    weight = np.minimum((12 / np.bincount(own)[own]) ** 0.7, 4)
    place = (np.column_stack([index % len(across), index // len(across)]) + 0.5) * CELL
    box = np.column_stack([(centre[own] - place) / 8, 2 * np.log((extent[own] + 4) / 16)])
    placing = weight * (compact[own] & (place[:, 0] < symbols[own, 4] + 2 * CELL))
    cells = np.column_stack([index, weight, symbols[own, :2], placing, box])
    return Example(stretched(gray), maps, cells.astype(np.float32))


def varied(rng: np.random.Generator, line: Writing, size: float) -> list[Strokes]:
    """In pixels, with each symbol bent a little, and the whole slanted, turned and respaced."""
    strokes = [stroke for own in line.strokes for stroke in own]
    lengths, counts = [len(stroke) for stroke in strokes], [len(own) for own in line.strokes]
    points, stroke_of = np.concatenate(strokes), np.repeat(np.arange(len(strokes)), lengths)
    own = np.repeat(np.arange(len(counts)), counts)[stroke_of]
    unrest = 0 if line.printed else rng.uniform(0.3, 1.3)
    centre = (line.boxes[:, :2] + line.boxes[:, 2:]) / 2
    extent = (line.boxes[:, 2:] - line.boxes[:, :2]).max(1)
    local, spanning = points - centre[own], np.isin(line.classes, (INDEX[BAR], INDEX[ROOT]))
    bend = rng.normal(0, 0.075 * unrest, (len(counts), 2, 2)) * ~spanning[:, None, None]
    waves = rng.normal(0, 2.6, (len(counts), 2, 2)) / np.maximum(extent, 0.3)[:, None, None]
    ripple = np.sin(np.einsum("pij,pj->pi", waves[own], local) + rng.uniform(0, 7, (len(counts), 2))[own])
    slip = ripple * 0.045 + rng.normal(0, 0.018, (len(strokes), 2))[stroke_of]
    local = (
        local + np.einsum("pij,pj->pi", bend[own], local) + slip * unrest * np.minimum(extent, 1)[own, None]
    )
    spacing = 1 if line.printed else rng.choice([1, 1, rng.uniform(0.78, 1), rng.uniform(1, 1.25)])
    local[:, 0] *= np.where(spanning, spacing, 1)[own]
    points = local + centre[own] * (spacing, 1)
    slant, turn = rng.normal(0.04, 0.14) * unrest, rng.normal(0, 0.035) * rng.choice([1, 1, 1, 2.5])
    points = points @ np.array([[np.exp(rng.normal(-0.03, 0.13)), turn], [-slant - turn, 1]]) * size
    pieces = iter(np.split(points, np.cumsum(lengths)[:-1]))
    return [[next(pieces) for _ in range(count)] for count in counts]


def draw(ink: Mask, strokes: Strokes, shade: float, pen: float, filled: bool = False) -> None:
    lines = [(stroke * (FINE * 16) - 8).astype(np.int32) for stroke in strokes]
    if filled:
        cv2.fillPoly(ink, lines, (shade,), cv2.LINE_8, 4)
    else:
        cv2.polylines(ink, lines, False, (shade,), max(round(pen * FINE), 1), cv2.LINE_8, 4)


class Sheets:
    def __init__(self, data: Path, cache: Path) -> None:
        self._lines = real_lines(data)[0]
        self.pens, self._faces, self.paper = Pens(self._lines, data), typefaces(), Paper(data, cache)

    def line(self, dice: Random) -> Writing:
        kind = dice.random()
        if kind < 0.52:
            return compose.rewritten(dice, dice.choice(self._lines), self.pens, dice.choice([0, 0.3, 0.7]))
        tokens = [dice.choice((*DIGITS, "+", "-"))] if kind > 0.94 else school.line(dice)
        return compose.composed(dice, tokens, self.pens, dice.choice(self._faces) if kind < 0.555 else None)

    def _write(
        self,
        rng: np.random.Generator,
        sheet: Sheet,
        line: Writing,
        size: float,
        at: tuple[float, float],
        pen: float,
    ) -> tuple[float, float]:
        """Returns the right and the bottom of what was written. A long line runs off either side."""
        symbols = varied(rng, line, size)
        boxes = Writing(line.labels, symbols, line.tokens).boxes
        spare = max(float(np.ptp(boxes[:, ::2])) - (WIDTH - at[0]), 0) * (at[0] < size * 2)
        x = at[0] - boxes[:, 0].min() - np.clip(rng.uniform(-0.4, 1.4), 0, 1) * spare
        shown = np.flatnonzero((boxes[:, 2] + x > 0) & (boxes[:, 0] + x < WIDTH))
        if not len(shown):
            return WIDTH, at[1]
        shift = np.array([x, at[1] - boxes[shown, 1].min()])
        boxes, shade = boxes + np.tile(shift, 2), 255 * min(rng.uniform(0.4, 2), 1)
        for number in shown:
            strokes = [stroke + shift for stroke in symbols[number]]
            dotted = line.labels[number] in (".", ":", r"\cdot") and rng.random() < 0.6
            draw(
                sheet.ink, strokes, shade * rng.uniform(0.8, 1), max(pen, 0.09 * size * dotted), line.printed
            )
            own = sheet.add(line.classes[number], line.levels[number], boxes[number].tolist())
            cells = [(stroke * (16 / CELL) - 8).astype(np.int32) for stroke in strokes]
            cv2.polylines(sheet.owner, cells, line.printed, (own,), 1, cv2.LINE_8, 4)
        return boxes[shown, 2].max(), boxes[shown, 3].max()

    def make(self, rng: np.random.Generator) -> Example:
        dice, sheet, clean = Random(int(rng.integers(2**62))), Sheet(), rng.random() < 0.33
        usual = SIZE * np.exp(rng.normal(-0.05, 0.15) if rng.random() < 0.88 else rng.uniform(-0.75, 0.7))
        boldness = np.exp(rng.uniform(np.log(0.05 if clean else 0.035), np.log(0.16)))
        y, tops = rng.uniform(-2, 14), []
        while y < HEIGHT - 0.8 * usual:
            x, bottom = rng.uniform(0, 1.5 * usual), y + usual / 2
            tops.append(y)
            if rng.random() < 0.07:
                words = self.paper.prose(rng, usual * FINE)[
                    : (HEIGHT - int(max(y, 0))) * FINE, : WIDTH * FINE
                ]
                layer = np.zeros_like(sheet.ink)
                layer[int(max(y, 0)) * FINE :][: len(words), : words.shape[1]] = words
                np.maximum(sheet.ink, layer, out=sheet.ink)
                inked = cv2.resize(layer, sheet.owner.shape[::-1], interpolation=cv2.INTER_AREA) > 40
                sheet.owner[inked] = sheet.add(INDEX[PROSE], 0, [0, y, WIDTH, y + usual])
                x, bottom = words.shape[1] / FINE + usual, y + len(words) / FINE
            while x < WIDTH - 1.5 * usual:
                size = usual * np.exp(rng.normal(0, 0.07))
                right, low = self._write(rng, sheet, self.line(dice), size, (x, y), boldness * size)
                x, bottom = right + rng.uniform(1.6, 3.5) * usual, max(bottom, low)
            y = bottom + rng.uniform(0.15, 1.0) * usual
        if clean:
            return example(self.paper.scanned(rng, sheet.ink, (WIDTH, HEIGHT)), sheet)
        stray = np.zeros_like(sheet.ink)
        if rng.random() < 0.3:  # the edge of a neighbouring line, which a crop has cut through
            top = dice.choice(tops) - rng.uniform(0.15, 0.4) * usual
            for strokes in varied(rng, self.line(dice), usual):
                draw(
                    stray,
                    [np.add(stroke, (0, top - rng.choice([0, usual]))) for stroke in strokes],
                    240,
                    boldness * usual,
                )
            stray[: max(int((top - 0.3 * usual) * FINE), 0)] = stray[max(int(top * FINE), 0) :] = 0
        for strokes in distractions(rng, usual, sheet.owner):
            draw(stray, strokes, rng.uniform(120, 255), boldness * usual)
        return example(self.paper.photographed(rng, np.maximum(sheet.ink, stray), usual, sheet.owner), sheet)
