"""New lines of maths: set from single symbols, or made from a real line by changing its symbols."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random

import numpy as np

from inkcase_plugins.equation.parsing.alphabet import BAR, DIGITS, EXTENT, OPERATORS, RELATIONS, ROOT
from inkcase_training.common.crohme import Strokes, Token
from inkcase_training.equation.glyphs import Pens, along
from inkcase_training.equation.writing import COMPOUND, Writing, bounds

AXIS = -0.45  # the height of a minus sign; y runs down from the baseline
_ALIKE = (
    *(DIGITS, "acemnorsuvwxxxz", "bdhklt", "gpqyy"),
    *(("+", r"\times", r"\div", "+", "*"), (r"\leq", r"\geq", r"\neq", "<", ">")),
)
_SWAPS = {label: group for group in _ALIKE for label in group}


def _moved(strokes: Strokes, zoom: float | tuple[float, float], x: float, y: float) -> Strokes:
    factor, shift = np.array(zoom, np.float32), np.array([x, y], np.float32)
    return [stroke * factor + shift for stroke in strokes]


@dataclass
class _Row:
    symbols: dict[int, Strokes] = field(default_factory=dict)
    right: float = 0
    top: float = AXIS
    bottom: float = AXIS

    def add(self, number: int, strokes: Strokes) -> None:
        _, top, right, bottom = bounds(strokes).tolist()
        self.symbols[number] = strokes
        self.right, self.top, self.bottom = (
            max(self.right, right),
            min(self.top, top),
            max(self.bottom, bottom),
        )

    def take(self, other: "_Row", zoom: float, x: float, y: float) -> None:
        for number, strokes in other.symbols.items():
            self.add(number, _moved(strokes, zoom, x, y))


class _Setter:
    """One writer's habits of spacing and proportion."""

    def __init__(self, dice: Random, pens: Pens, face: dict[str, Strokes] | None, cramped: bool) -> None:
        self.dice, self.pens, self.face = dice, pens, face
        self.gap = 0.13 if face else dice.choice([0.02, 0.1, 0.2, 0.35]) * dice.uniform(0.5, 1.4)
        self.space = self.gap + dice.choice([0.03, 0.15, 0.4, 0.9]) * dice.uniform(0.4, 1.3)
        self.unrest = 0 if face else dice.uniform(0.03, 0.13)
        self.small, self.signs = dice.uniform(0.9, 1.45), dice.uniform(0.7, 1.35)
        self.script, self.lift = dice.uniform(0.42, 0.8), dice.uniform(0.45, 1.0)
        self.narrow, self.stacked, self.clear = dice.uniform(0.72, 1.15), (0.65, 1.0), 0.1
        self.noughts = min(dice.uniform(0.55, 1.4), 1)
        if cramped:  # to fit between the lines of an exercise book
            self.gap = dice.uniform(-0.03, 0.16)
            self.space, self.stacked, self.clear = self.gap + dice.uniform(-0.02, 0.2), (0.55, 0.85), 0.02

    def _off(self, share: float = 1) -> float:
        return self.dice.gauss(0, share * self.unrest)

    def _symbol(self, label: str, x: float) -> Strokes:
        if self.face:
            return _moved(self.face[label], 1, x, 0)
        glyph, (top, bottom) = self.pens.glyph(self.dice, label), EXTENT[label]
        zoom = float(np.exp(self._off(1.2)))
        zoom *= self.signs if label in OPERATORS or label in RELATIONS else self.small if top == 0.7 else 1
        zoom *= self.noughts if label == "0" else 1
        height = float(bounds(glyph)[3]) * zoom
        y = -height if bottom == 0 else -(top + bottom + height) / 2
        return _moved(glyph, (zoom * self.narrow * float(np.exp(self._off())), zoom), x, y + self._off(0.8))

    def _fraction(self, row: _Row, number: int, tokens: Iterator[Token], x: float) -> None:
        over, under = (self.row(tokens) for _ in range(2) if next(tokens))
        zoom = self.dice.uniform(*self.stacked)
        width = max(max(over.right, under.right) * zoom + self.dice.uniform(-0.1, 0.7), 0.6)
        y, tilt = AXIS + self._off(), self._off(0.8)
        bar = [np.array([[0, 0], [1, 0], [1, 0.02], [0, 0.02]], np.float32)] if self.face else None
        row.add(
            number, along(bar or self.pens.glyph(self.dice, BAR), complex(x, y), complex(x + width, y + tilt))
        )
        for part, edge, side in ((over, over.bottom, -1), (under, under.top, 1)):
            clear = side * max(self.gap + self.clear + self._off(0.7), -0.04)
            row.take(part, zoom, x + (width - part.right * zoom) / 2 + self._off(), y + clear - edge * zoom)

    def _root(self, row: _Row, number: int, tokens: Iterator[Token], x: float) -> None:
        index = self.row(tokens, "]") if next(tokens)[0] == "[" else None
        inside = self.row(tokens) if not index or next(tokens) else _Row()
        top = inside.top - max(self.gap + 0.1 + self._off(), 0.03)
        glyph = self.pens.glyph(self.dice, ROOT)
        points = np.concatenate(glyph)
        width, height = points.max(0)
        foot = points[points[:, 1].argmax(), 0]
        roof = points[(points[:, 1] < 0.25 * height) & (points[:, 0] >= foot - 0.2), 0]
        knee = float(np.clip(max(foot, roof.min(initial=width)), 0.1, 0.7 * width))
        hook = min(knee, self.dice.uniform(0.25, 0.8))
        end = hook + self.gap + max(inside.right + self.dice.uniform(-0.15, 0.4), 0.5)
        tall = (inside.bottom + self._off() + 0.05 - top) / height
        stretched = [
            np.column_stack([np.interp(s[:, 0], [0, knee, width], [0, hook, end]), s[:, 1] * tall])
            for s in glyph
        ]
        row.add(number, _moved([stroke.astype(np.float32) for stroke in stretched], 1, x, top))
        row.take(inside, 1, x + hook + self.gap + 0.08, 0)
        if index:
            row.take(index, 0.5, x + hook - 0.65, top + 0.3 + self._off())

    def row(self, tokens: Iterator[Token], end: str = "}") -> _Row:
        row, before, height = _Row(), "", -1.0
        for token, number in tokens:
            if token == end and number < 0:
                break
            wide = any(each in OPERATORS or each in RELATIONS for each in (token, before))
            gap = (self.space if wide else self.gap) * self.dice.uniform(
                1 - 4 * self.unrest, 1 + 4 * self.unrest
            )
            beside_point = 0.08 if "." in (token, before) else 0
            x = row.right + gap + self._off(0.4) + beside_point if before else 0
            if token == "^":
                exponent = self.row(tokens) if next(tokens) else _Row()
                y = min(height, -0.75) * self.lift + self._off(0.7) - max(exponent.bottom, 0) * self.script
                row.take(exponent, self.script * float(np.exp(self._off())), x - 0.5 * self.gap, y)
            elif token == BAR:
                self._fraction(row, number, tokens, x)
            elif token == ROOT:
                self._root(row, number, tokens, x)
            else:
                row.add(number, self._symbol(token, x))
                height = float(bounds(row.symbols[number])[1])
            before = token
        return row


def composed(
    dice: Random, line: list[str], pens: Pens, face: dict[str, Strokes] | None = None, cramped: bool = False
) -> Writing:
    """The line in handwriting; or in print, if `face` has all its symbols."""
    tokens, labels, in_index = [], list[str](), False
    raised = dice.random() < 0.2  # as decimal points are in Britain
    for before, token in zip(["", *line], line, strict=False):
        opens, closes = token == "[" and before == ROOT, token == "]" and in_index
        in_index = opens or (in_index and not closes)
        if token in ("^", "{", "}") or opens or closes:
            tokens.append((token, -1))
        else:
            labels.append(r"\cdot" if raised and token == "." else token)
            tokens.append((labels[-1], len(labels) - 1))
    face = face if face and all(label in face or label == BAR for label in labels) else None
    symbols = _Setter(dice, pens, face, cramped).row(iter(tokens)).symbols
    return Writing(labels, [symbols[number] for number in range(len(labels))], tokens, bool(face))


def narrowed(line: Writing, dice: Random) -> Writing:
    width = dice.uniform(0.62, 1)
    return Writing(line.labels, [_moved(own, (width, 1), 0, 0) for own in line.strokes], line.tokens)


def rewritten(dice: Random, line: Writing, pens: Pens, share: float) -> Writing:
    """A real line with `share` of its symbols, and all its `COMPOUND` ones, swapped for others."""
    labels, strokes = list(line.labels), list(line.strokes)
    for number, (label, box) in enumerate(zip(line.labels, line.boxes.tolist(), strict=True)):
        left, top, right, bottom = box
        if label in COMPOUND:
            labels[number], top = dice.choice("acemnorsuvwz"), min(max(top, bottom - 0.8), bottom - 0.5)
            left = max(left, right - 1)
        elif label in _SWAPS and dice.random() < share:
            labels[number] = dice.choice(_SWAPS[label])
        else:
            continue
        glyph = pens.glyph(dice, labels[number])
        width, height = np.maximum(bounds(glyph)[2:], 1e-3).tolist()
        tall = (bottom - top) / height
        wide = min(tall, max((right - left + 0.25) / width, 0.6 * tall))
        strokes[number] = _moved(glyph, (wide, tall), (left + right - width * wide) / 2, top)
    return Writing(labels, strokes, line.tokens)
