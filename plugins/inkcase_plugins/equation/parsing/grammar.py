"""Which kinds of token tend to follow which. All digits are one kind, so no sum can sway a reading."""

import math
import string
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

import inkcase_models
from inkcase_plugins.equation.parsing.alphabet import CAPITALS, DIGITS, LABELS, LETTERS
from inkcase_plugins.equation.parsing.exponents import WEIGHTS

END = "$"
# The tokens of layout, each by what it opens or closes.
OPEN, CLOSE = {"^": "^{", "_": "_{"}, {"^": "^}", "_": "_}"}
OVER_UNDER, FRACTION_END, INDEX_OPEN, INDEX_END, ROOT_END = "}{", "f}", "r[", "r]", "r}"
LAYOUT = (*OPEN.values(), *CLOSE.values(), OVER_UNDER, FRACTION_END, INDEX_OPEN, INDEX_END, ROOT_END)
_KIND_NAMES = {**dict.fromkeys(DIGITS, "0"), **dict.fromkeys(string.ascii_lowercase, "x")}
_KIND_NAMES |= {**dict.fromkeys(CAPITALS, "A"), r"\pi": "x"}
KINDS = tuple(dict.fromkeys(_KIND_NAMES.get(token, token) for token in (END, *LABELS, *LAYOUT)))
KIND = {token: KINDS.index(_KIND_NAMES.get(token, token)) for token in (END, *LABELS, *LAYOUT)}
NAMES = (*LETTERS, r"\pi")
RECURRENCE = 0.8  # in a line that has letters, how many new ones are expected for each that it has


@cache
def tables() -> tuple[list[list[list[float]]], dict[str, float]]:
    """The log chance of a kind after two others, and each letter's share of its kind."""
    stored = inkcase_models.arrays(WEIGHTS)
    return stored["trigrams"].tolist(), dict(zip(NAMES, stored["letters"].tolist(), strict=True))


def usual() -> NDArray[np.float32]:
    """The log share of each of `LABELS` among all symbols, which the networks have already learnt."""
    return inkcase_models.arrays(WEIGHTS)["labels"]


def within_kind(token: str, earlier: Sequence[str]) -> float:
    """The log chance of this token among its kind. A letter that the line already has is likelier."""
    if (share := tables()[1].get(token)) is None:
        return -math.log(len(DIGITS)) if token in DIGITS else 0.0
    known = set(earlier)
    if not known:
        return math.log(share)
    fresh = RECURRENCE / (RECURRENCE + len(earlier) / len(known))
    repeated = (1 - fresh) / len(known) if token in known else 0.0
    return math.log(fresh * share + repeated)
