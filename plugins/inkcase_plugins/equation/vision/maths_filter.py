"""Which of the lines that were read are maths, and not words, numbering or dirt."""

from contextlib import suppress
from itertools import pairwise

import numpy as np

from inkcase.sdk import InkcaseError
from inkcase_plugins.equation.parsing import syntax
from inkcase_plugins.equation.parsing.alphabet import BAR, DIGITS, OPERATORS, RELATIONS, ROOT
from inkcase_plugins.equation.parsing.symbols import shared_area
from inkcase_plugins.equation.vision.line_finding import is_prose
from inkcase_plugins.equation.vision.recognition import RecognisedLine
from inkcase_plugins.equation.vision.views import Picture

_SIGNS = {*OPERATORS, *RELATIONS, BAR, ROOT, "^"}
_PLAIN_SIGNS = {*RELATIONS, "+", r"\times", r"\div"}  # dates, numbering and tables seem to have the others


def _quality(line: RecognisedLine) -> float:
    """From 0 to 1: how plainly its symbols are there, and how few other candidates stand among them."""
    spare = max(len(line.found.symbols) - 1.4 * len(line.choices), 0)
    return line.symbols.evidence / max(np.sum(np.where(line.symbols.slight, 0.2, 1)) + 0.5 * spare, 0.2)


def _plainly_maths(line: RecognisedLine, signs: set[str]) -> bool:
    with suppress(InkcaseError):
        syntax.parse(line.tokens)
        return bool(signs & set(line.tokens)) and len(line.choices) >= 3 and _quality(line) > 0.72
    return False


def _is_sum(line: RecognisedLine) -> bool:
    """The lines and cells of a table pass for fractions, minus signs and ones, but seldom with confidence."""
    sure = line.readings[0][1] > (0.4 if "-" in line.tokens else 0.7)
    return bool(_PLAIN_SIGNS & set(line.tokens)) or (sure and not _is_scattered(line))


def _is_scattered(line: RecognisedLine) -> bool:
    """Whether its neighbouring digits stand as far apart as those in the cells of a table."""
    boxes = line.found.symbols.boxes
    gaps = [
        boxes[b, 0] - boxes[a, 2] for (s, a), (t, b) in pairwise(line.placed) if s in DIGITS and t in DIGITS
    ]
    return len(gaps) > 1 and bool(np.median(gaps) > 0.9 * line.symbols.size)


def _is_equation(line: RecognisedLine) -> bool:
    """Whether it stands out from prose: a relation, with an operator or a number and two sides."""
    shaped = (set(DIGITS) & set(line.tokens) and line.tokens[-1] not in RELATIONS) or {*OPERATORS} & {
        *line.tokens
    }
    return bool(shaped) and _plainly_maths(line, set(RELATIONS)) and line.readings[0][1] > 0.4


def _cut_off(line: RecognisedLine, picture: Picture) -> bool:
    _, top, _, bottom = line.found.box
    return min(top, picture.height - bottom) < 0.12 * line.symbols.size


def _belongs(line: RecognisedLine, best: RecognisedLine, picture: Picture) -> bool:
    """Whether a line is maths, on a page whose plainest line is `best`."""
    quality = _quality(line)
    if line is best:
        return quality > 0.3
    if _cut_off(line, picture) and line.symbols.evidence < 0.6 * best.symbols.evidence:
        return _plainly_maths(line, set(RELATIONS))
    if not 0.5 < line.symbols.size / best.symbols.size < 2:
        return _plainly_maths(line, _PLAIN_SIGNS)
    if _SIGNS & set(line.tokens) and len(line.choices) >= 3:
        return _plainly_maths(line, _SIGNS) or (quality > 0.7 and len(line.choices) >= 5 and _is_sum(line))
    number = all(token in (*DIGITS, ".", ",", "-", "=") for token in line.tokens)
    return number and quality > (0.8 if len(line.choices) > 1 else 0.92) and line.tokens != ["1"]


def _beside(line: RecognisedLine, dropped: list[RecognisedLine]) -> RecognisedLine:
    """A line is doubtful if something close to it was read and left out, since that may be a part of it."""
    reach = line.found.box + line.symbols.size * np.array([-3, -0.8, 3, 0.8])
    near = np.reshape([other.found.box for other in dropped if other.symbols.evidence > 0.6], (-1, 4))
    return line.doubted() if shared_area(near, reach[None])[1].any() else line


def maths_among(
    lines: list[RecognisedLine], prose: int, picture: Picture, unasked: bool
) -> list[RecognisedLine]:
    """The lines that are maths. The bar is higher on a page of prose, and for a stray line by good ones."""
    signed = sum(len(line.choices) for line in lines if _SIGNS & set(line.tokens))
    if is_prose(prose, signed):
        return list(filter(_is_equation, lines))
    if not lines or (unasked and not any(_plainly_maths(line, _PLAIN_SIGNS) for line in lines)):
        return []
    best = max(lines, key=lambda line: line.symbols.evidence * _quality(line) ** 4)
    kept, dropped = list[RecognisedLine](), list[RecognisedLine]()
    for line in lines:
        (kept if _belongs(line, best, picture) else dropped).append(line)
    if not any(_plainly_maths(line, _SIGNS) and _is_sum(line) for line in kept):
        # With no sum to show for it, only a few lines that are most of the picture's ink count.
        many = len(lines) > 2 and sum(len(line.choices) for line in lines) > 12 and best.found.share < 0.5
        if many or any(map(_is_scattered, kept)) or sum(line.found.share for line in kept) < 0.45:
            return []
    return [_beside(line, dropped) for line in kept]
