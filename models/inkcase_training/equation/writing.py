"""A line of maths as pen strokes, in heights of a digit, and CROHME's lines in that form."""

import zlib
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase_plugins.equation.parsing.alphabet import INDEX, LEVELS, PROSE, UNKNOWN, writing_size
from inkcase_training.common import crohme
from inkcase_training.common.crohme import Strokes, Token

_READ_AS = {r"\lt": "<", r"\gt": ">", **{capital: capital.lower() for capital in "CPSVXY"}}
# Symbols made of others, which would teach the detector to miss those.
COMPOUND = (r"\sin", r"\cos", r"\tan", r"\log", r"\lim", r"\ldots", r"\prime", "I")


def bounds(strokes: Strokes) -> NDArray[np.float32]:
    points = strokes[0] if len(strokes) == 1 else np.concatenate(strokes)
    return np.concatenate([points.min(0), points.max(0)])


@dataclass(frozen=True)
class Writing:
    labels: list[str]
    strokes: list[Strokes]
    tokens: list[Token]
    printed: bool = False  # then the strokes are outlines to fill

    @cached_property
    def boxes(self) -> NDArray[np.float32]:
        return np.array([bounds(own) for own in self.strokes])

    @cached_property
    def classes(self) -> NDArray[np.intp]:
        return np.array([INDEX.get(label, INDEX[PROSE]) for label in self.labels])

    @cached_property
    def levels(self) -> NDArray[np.intp]:
        """Each symbol's index into `LEVELS`."""
        levels, nesting, before = np.zeros(len(self.labels), np.intp), [0], ""
        for token, number in self.tokens:
            if number >= 0:
                levels[number] = nesting[-1]
            elif token == "{":
                nesting.append(LEVELS.index(before) if before in LEVELS[1:] else nesting[-1])
            elif token == "}":
                nesting.pop()
            before = token
        return levels


def simplified(stroke: NDArray[np.float32]) -> NDArray[np.float32]:
    fewer = cv2.approxPolyDP(stroke, 0.008, False).reshape(-1, 2) if len(stroke) > 2 else stroke
    return fewer if len(fewer) > 1 else np.vstack([fewer, fewer + 0.01])


def _from_crohme(expression: crohme.Expression) -> Writing:
    labels = [_READ_AS.get(label, label) for label in expression.labels]
    labels = [label if label in INDEX or label in COMPOUND else UNKNOWN for label in labels]
    raw = Writing(labels, expression.strokes, expression.tokens)
    order = [number for _, number in raw.tokens if number >= 0]
    for before, number, after in zip(order, order[1:], order[2:], strict=False):
        if labels[number] == ".":  # CROHME has one label for a point and a raised dot
            top, bottom = raw.boxes[[before, after], 1].max(), raw.boxes[[before, after], 3].min()
            if raw.boxes[number, 1::2].mean() < bottom - 0.36 * (bottom - top):
                labels[number] = r"\cdot"
    size, origin = np.float32(writing_size(raw.classes, raw.boxes)), raw.boxes[:, :2].min(0)
    strokes = [[simplified((stroke - origin) / size) for stroke in own] for own in raw.strokes]
    tokens = [(labels[number] if number >= 0 else token, number) for token, number in raw.tokens]
    return Writing(labels, strokes, tokens)


@cache
def real_lines(data: Path) -> tuple[list[Writing], list[Writing]]:
    """CROHME's lines by the writers that are fitted on, and by the one writer in 25 that is held out."""
    fitted: list[Writing] = []
    held_out: list[Writing] = []
    for expression in crohme.expressions(data):
        line = _from_crohme(expression)
        if line.boxes[:, 3].max() < 9 and line.boxes[:, 2].max() < 90:
            (fitted if zlib.crc32(expression.writer.encode()) % 25 else held_out).append(line)
    return fitted, held_out
