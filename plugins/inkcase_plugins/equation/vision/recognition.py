"""From a found line to its reading, with how sure each symbol is and what else it may be."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from inkcase_plugins.equation.parsing import search
from inkcase_plugins.equation.parsing.alphabet import DIGITS, LABELS, OPERATORS, RELATIONS, UNKNOWN
from inkcase_plugins.equation.parsing.search import Placed
from inkcase_plugins.equation.parsing.symbols import Symbols, shared_area, softmax
from inkcase_plugins.equation.vision.close_look import FoundLine

TEMPERATURE = 1.5  # the search's scores count some evidence twice
AMBIGUOUS = 0.6  # the confidence of a choice that the ink cannot settle
BLOT = 0.72  # a box this full of ink holds no legible symbol
Choices = list[tuple[str, float]]  # likeliest first


@dataclass(frozen=True)
class RecognisedLine:
    """A line's best parse, with the alternatives for each symbol and for the whole."""

    found: FoundLine
    placed: list[Placed]
    choices: dict[int, Choices]  # by symbol, starting with the one that was read
    readings: list[tuple[list[str], float]]  # of the whole line, likewise

    @property
    def tokens(self) -> list[str]:
        return self.readings[0][0]

    @cached_property
    def symbols(self) -> Symbols:
        return self.found.symbols[list(self.choices)]

    def doubted(self) -> "RecognisedLine":
        (tokens, chance), *others = self.readings
        return replace(self, readings=[(tokens, min(chance, AMBIGUOUS)), *others])


def _raised_points(symbols: Symbols, placed: list[Placed]) -> dict[int, str]:
    """A raised dot between digits is a product on the Continent and a decimal point in Britain.

    It is taken as a point if the line has another sign for products, or if it is set much closer than
    the line's other signs. The result is each such dot's token.
    """
    spaces: dict[int, float] = {}
    between_digits = []
    for (before, left), (token, own), (after, right) in zip(placed, placed[1:], placed[2:], strict=False):
        if min(left, own, right) >= 0 and token in (*OPERATORS, *RELATIONS):
            boxes = symbols.boxes
            spaces[own] = float(boxes[right, 0] - boxes[own, 2] + boxes[own, 0] - boxes[left, 2])
            if token == r"\cdot" and before in DIGITS and after in DIGITS:
                between_digits.append(own)
    tokens = [token for token, symbol in placed if symbol not in between_digits]
    others = [space for symbol, space in spaces.items() if symbol not in between_digits]
    usual = float(np.median(others)) if others else symbols.size
    return {
        dot: "."
        if not {r"\cdot", ","} & set(tokens) and ({r"\times", "*"} & set(tokens) or spaces[dot] < 0.8 * usual)
        else r"\cdot"
        for dot in between_digits
    }


def _unread_ink(found: FoundLine, read: Symbols) -> bool:
    """Whether the line holds a blot, or a mark as large as a symbol that its symbols do not account for."""
    read = read.moved(found.view.matrix)
    size, left = read.size, (found.view.ink > 130).astype(np.uint8)
    strokes = cv2.connectedComponentsWithStats(left)[2][1:, :4].astype(np.float32)
    strokes = strokes[strokes[:, 3] > 0.6 * size]
    strokes[:, 2:] += strokes[:, :2]
    inside = shared_area(strokes, read.boxes, 2)[1]
    held = np.bincount(inside.argmax(1), inside.max(1) > 0.7, len(read))
    if np.any(held[read.are(*"()[]1/")] > 1):  # one upright stroke has swallowed its neighbour
        return True
    gray = found.view.gray  # in which, unlike the ink, a wide blot is still dark
    dark = gray < (np.median(gray[left > 0]) + np.median(gray)) / 2 if left.any() else left
    for x0, y0, x1, y1 in np.maximum(read.boxes, 0).astype(int):
        if min(x1 - x0, y1 - y0) > 0.45 * size and dark[y0:y1, x0:x1].sum() > BLOT * (x1 - x0) * (y1 - y0):
            return True
    for box in np.maximum(read.boxes + np.array([-3, -3, 4, 4], np.float32), 0).astype(int):
        left[box[1] : box[3], box[0] : box[2]] = 0
    x0, y0, x1, y1 = np.maximum(read.bounds + size * np.array([-0.9, 0.1, 0.9, -0.1], np.float32), 0).astype(
        int
    )
    if not (part := left[y0:y1, x0:x1]).size:
        return False
    _, _, width, height, area = cv2.connectedComponentsWithStats(part)[2][1:].T
    return bool(np.any((np.minimum(width, height) > 0.27 * size) & (area > 1.2 * size)))


def recognised(found: FoundLine) -> RecognisedLine | None:
    """Parses a found line; None if it has no reading."""
    scores, parses = zip(*search.parses(found.symbols), strict=True)
    if not parses[0]:
        return None
    dots = _raised_points(found.symbols, parses[0])
    votes: dict[int, dict[str, float]] = {
        symbol: defaultdict(float) for _, symbol in parses[0] if symbol >= 0
    }
    lines: dict[tuple[str, ...], float] = defaultdict(float)
    for chance, parse in zip(
        softmax(np.array(scores, np.float32) / TEMPERATURE).tolist(), parses, strict=True
    ):
        parse = [(dots.get(symbol, token) if token == r"\cdot" else token, symbol) for token, symbol in parse]
        lines[tuple(token for token, _ in parse)] += chance
        labels = {symbol: token for token, symbol in parse}
        for symbol, own in votes.items():
            own[labels.get(symbol, "")] += chance
    for dot, token in dots.items():
        other = "." if token == r"\cdot" else r"\cdot"
        votes[dot][other] += (1 - AMBIGUOUS) * votes[dot][token]
        votes[dot][token] *= AMBIGUOUS
    choices = {}
    for symbol, own in votes.items():
        first, *others = own.items()
        seen = found.symbols.chances[symbol]
        others += [(LABELS[n], 1e-3 * float(seen[n])) for n in np.argsort(-seen)[:3] if LABELS[n] not in own]
        choices[symbol] = [
            (first[0], 0.0) if first[0] == UNKNOWN else first,
            *sorted(others, key=lambda c: -c[1]),
        ]
    readings = [(list(tokens), chance) for tokens, chance in lines.items()]
    placed = [(token, symbol) for token, (_, symbol) in zip(readings[0][0], parses[0], strict=True)]
    line = RecognisedLine(found, placed, choices, readings)
    return line.doubted() if found.unread or _unread_ink(found, line.symbols) else line
