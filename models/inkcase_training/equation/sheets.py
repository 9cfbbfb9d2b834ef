"""Sheets of lines of maths, as a camera or a scanner shows them, with what the detector should answer."""

from itertools import pairwise
from pathlib import Path
from random import Random

import cv2
import numpy as np

from inkcase.ink import Mask
from inkcase_plugins.equation.parsing.alphabet import BAR, DIGITS, INDEX, PROSE, ROOT
from inkcase_plugins.equation.vision.inputs import CELL, SIZE, stretched
from inkcase_training.common.crohme import Strokes
from inkcase_training.equation import compose, school
from inkcase_training.equation.glyphs import Pens, typefaces
from inkcase_training.equation.paper import Paper, distractions, edges
from inkcase_training.equation.targets import FINE, HEIGHT, WIDTH, Example, Sheet, example
from inkcase_training.equation.writing import Writing, real_lines

_UNJOINED = (":", "i", "j", "!", "1", "7", ROOT, BAR)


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

    def line(self, dice: Random, cramped: bool) -> Writing:
        kind = dice.random()
        if cramped and kind > 0.3:
            return compose.narrowed(compose.composed(dice, school.line(dice), self.pens, cramped=True), dice)
        if cramped:
            return compose.narrowed(compose.rewritten(dice, dice.choice(self._lines), self.pens, 0.3), dice)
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
        spare = max(float(np.ptp(boxes[:, ::2])) - (WIDTH - at[0]), 0) if at[0] < size * 2 else 0
        x = at[0] - boxes[:, 0].min() - np.clip(rng.uniform(-0.4, 1.4), 0, 1) * spare
        visible = np.flatnonzero((boxes[:, 2] + x > 0) & (boxes[:, 0] + x < WIDTH))
        if not len(visible):
            return WIDTH, at[1]
        shift = np.array([x, at[1] - boxes[visible, 1].min()])
        boxes, shade = boxes + np.tile(shift, 2), 255 * min(rng.uniform(0.4, 2), 1)
        dot = rng.choice([0.09, rng.uniform(0.09, 0.24)])  # some draw dots as blobs
        hurried = not line.printed and rng.random() < 0.15  # the pen drags between a symbol's strokes
        for number in visible:
            strokes = [stroke + shift for stroke in symbols[number]]
            dotted = line.labels[number] in (".", ":", r"\cdot") and rng.random() < 0.6
            width = max(pen, dot * size) if dotted else pen
            draw(sheet.ink, strokes, shade * rng.uniform(0.8, 1), width, line.printed)
            if hurried and len(strokes) > 1 and rng.random() < 0.4 and line.labels[number] not in _UNJOINED:
                joins = [np.array([first[-1], second[0]]) for first, second in pairwise(strokes)]
                draw(sheet.ink, [*joins, *strokes], shade * rng.uniform(0.5, 0.9), 0.7 * pen)
            if line.labels[number] == r"\div" and not line.printed and len(strokes) == 3:
                draw(
                    sheet.ink, sorted(strokes, key=lambda s: np.ptp(s[:, 0]))[:2], shade, max(pen, dot * size)
                )
            own = sheet.add(line.classes[number], line.levels[number], boxes[number].tolist())
            cells = [(stroke * (16 / CELL) - 8).astype(np.int32) for stroke in strokes]
            cv2.polylines(sheet.owner, cells, line.printed, (own,), 1, cv2.LINE_8, 4)
        return boxes[visible, 2].max(), boxes[visible, 3].max()

    def make(self, rng: np.random.Generator) -> Example:
        dice, sheet, clean = Random(int(rng.integers(2**62))), Sheet(), rng.random() < 0.33
        usual = SIZE * np.exp(rng.normal(-0.05, 0.15) if rng.random() < 0.88 else rng.uniform(-0.75, 0.7))
        boldness = np.exp(rng.uniform(np.log(0.05 if clean else 0.035), np.log(0.16)))
        y, tops, cramped = rng.uniform(-2, 14), [], not clean and rng.random() < 0.35
        written = [(0.0, -99.0, 1.0, -98.0)]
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
                right, low = self._write(rng, sheet, self.line(dice, cramped), size, (x, y), boldness * size)
                written.append((x, y, right, low))
                x, bottom = right + rng.uniform(1.6, 3.5) * usual, max(bottom, low)
            y = bottom + rng.uniform(0.15, 1.0) * usual
        if clean:
            return example(stretched(self.paper.scanned(rng, sheet.ink, (WIDTH, HEIGHT))), sheet)
        stray = np.zeros_like(sheet.ink)
        if rng.random() < 0.4:  # the edge of a neighbouring line, which a crop has cut through
            top = dice.choice(tops) - rng.uniform(0.15, 0.4) * usual
            for strokes in varied(rng, self.line(dice, cramped), usual):
                draw(
                    stray,
                    [np.add(stroke, (0, top - rng.choice([0, usual]))) for stroke in strokes],
                    240,
                    boldness * usual,
                )
            stray[: max(int((top - 0.3 * usual) * FINE), 0)] = stray[max(int(top * FINE), 0) :] = 0
        for strokes in distractions(rng, usual, sheet.owner):
            draw(stray, strokes, rng.uniform(120, 255), boldness * usual)
        if rng.random() < 0.4:
            for strokes, pen in edges(rng, dice.choice(written[1:] or written), usual):
                draw(stray, strokes, rng.uniform(130, 255), pen)
        gray = self.paper.photographed(rng, np.maximum(sheet.ink, stray), usual, sheet.owner)
        return example(stretched(gray), sheet)
