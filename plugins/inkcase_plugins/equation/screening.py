"""Which of the lines that were read are maths, and not words, numbering or dirt."""

import re
from contextlib import suppress

import numpy as np

from inkcase.sdk import InkcaseError
from inkcase_plugins.equation import syntax
from inkcase_plugins.equation.alphabet import BAR, DIGITS, OPERATORS, RELATIONS, ROOT
from inkcase_plugins.equation.finding_lines import evidence
from inkcase_plugins.equation.recognition import Recognised
from inkcase_plugins.equation.views import Picture

CELLS_A_SYMBOL = 14  # about how many of the detector's cells one symbol inks
_SIGNS = {*OPERATORS, *RELATIONS, BAR, ROOT, "^"}
_PLAIN_SIGNS = {*RELATIONS, "+", r"\times", r"\div", BAR, ROOT}  # dates and numbering use the others


def _quality(line: Recognised) -> float:
    return evidence(line.symbols) / max(np.sum(np.where(line.symbols.slight, 0.2, 1)), 1)


def _plainly_maths(line: Recognised, signs: set[str]) -> bool:
    with suppress(InkcaseError):
        syntax.parse(line.tokens)
        return bool(signs & set(line.tokens)) and len(line.choices) >= 3 and _quality(line) > 0.72
    return False


def _cut_off(line: Recognised, picture: Picture) -> bool:
    _, top, _, bottom = line.found.box
    return min(top, picture.height - bottom) < 0.12 * line.symbols.size


def maths_among(lines: list[Recognised], prose: int, picture: Picture, unasked: bool) -> list[Recognised]:
    """The more of the page is prose, the more a line must prove. So must a stray line beside good ones."""
    lines = [line for line in lines if evidence(line.symbols) > 0.12 or len(lines) == 1]
    if not lines:
        return []
    if prose > max(
        2 * CELLS_A_SYMBOL * sum(len(line.choices) for line in lines if _SIGNS & set(line.tokens)), 120
    ):
        return [line for line in lines if _plainly_maths(line, set(RELATIONS))]
    if unasked and not any(_plainly_maths(line, _PLAIN_SIGNS) for line in lines):
        return []
    best = max(lines, key=lambda line: evidence(line.symbols))
    alone = (
        len(lines) == 1 or len(best.choices) * best.symbols.size**2 > 0.03 * picture.width * picture.height
    )

    def is_maths(line: Recognised) -> bool:
        signed, quality = bool(_SIGNS & set(line.tokens)), _quality(line)
        if line is best:
            return quality > 0.3 or (alone and len(line.choices) * line.symbols.size > 0.3 * picture.width)
        if _cut_off(line, picture) and evidence(line.symbols) < 0.6 * evidence(best.symbols):
            return _plainly_maths(line, set(RELATIONS))
        if not 0.5 < line.symbols.size / best.symbols.size < 2:
            return _plainly_maths(line, _PLAIN_SIGNS)
        if signed and len(line.choices) >= 3:
            return quality > 0.5 and not re.search(
                "[a-zA-Z]{4}", "".join(t[-1] if len(t) == 1 else " " for t in line.tokens)
            )
        number = all(token in (*DIGITS, ".", ",", "-", "=") for token in line.tokens)
        return number and quality > (0.7 if len(line.choices) > 1 else 0.9) and line.tokens != ["1"]

    kept = [line for line in lines if is_maths(line)]
    # Many bare numbers with no sum among them are a table or a puzzle.
    return kept if len(kept) < 8 or any(_plainly_maths(line, _SIGNS) for line in kept) else []
