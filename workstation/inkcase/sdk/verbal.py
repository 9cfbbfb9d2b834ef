"""Likelihood ratios in words. The bands and phrases are data, in verbal_scale.json."""

import json
from itertools import pairwise
from pathlib import Path
from typing import Any

from inkcase.sdk.finding import Finding, Table
from inkcase.sdk.likelihood import SAME_WRITER, LikelihoodRatio, Proposition, Propositions

_SCALE = json.loads(Path(__file__).with_name("verbal_scale.json").read_bytes())
SEARCH_WARNING = (
    "A search is not an identification. The writer may be nobody on this list, and among many writers "
    "one can rank first, even with a large LR, by chance."
)


def _rounded(log10_lr: float) -> float:
    """The LR or its reciprocal, whichever is larger, to two figures. Words follow the printed number."""
    return float(f"{10 ** abs(log10_lr):.2g}")


def ratio(log10_lr: float) -> str:
    """Such as "400" or "1/25"."""
    size = _rounded(log10_lr)
    text = f"{size:,.0f}" if size >= 10 else f"{size:g}"
    return f"1/{text}" if log10_lr < 0 and size > 1 else text


def support(log10_lr: float) -> str | None:
    """The verbal band; None if it supports neither proposition."""
    return next((words for start, words in reversed(_SCALE["bands"]) if _rounded(log10_lr) >= start), None)


def _favoured_first(log10_lr: float, propositions: Propositions) -> tuple[Proposition, Proposition]:
    if log10_lr > 0:
        return propositions.first, propositions.second
    return propositions.second, propositions.first


def headline(log10_lr: float, propositions: Propositions = SAME_WRITER) -> str:
    """Such as "LR 400: moderately strong support for the same writer"."""
    words, (favoured, _) = support(log10_lr), _favoured_first(log10_lr, propositions)
    meaning = f"{words} support for {favoured.brief}" if words else "supports neither side"
    return f"LR {ratio(log10_lr)}: {meaning}"


def statement(log10_lr: float, propositions: Propositions = SAME_WRITER) -> str:
    """The ratio as a sentence that names both propositions."""
    words, (favoured, other) = support(log10_lr), _favoured_first(log10_lr, propositions)
    text = _SCALE["sentence" if words else "neutral"]
    text = text.format(support=words, proposition=favoured.clause, other=other.contrast)
    return f"{text} (score-based likelihood ratio {ratio(log10_lr)})."


def finding(weight: LikelihoodRatio, propositions: Propositions, **data: Any) -> Finding:
    """A comparer's result in words and as data. The keywords are added to its `data`."""
    sentence = statement(weight.log10, propositions)
    if weight.capped:
        sentence += " The ratio is capped at what the reference data can support."
    return Finding(headline(weight.log10, propositions), sentence, data=weight.as_data() | data)


def scale_table() -> Table:
    starts = [start for start, _ in _SCALE["bands"]]
    spans = [f"{low:,} to {high:,}" for low, high in pairwise(starts)]
    rows = zip([*spans, f"above {starts[-1]:,}"], (words for _, words in _SCALE["bands"]), strict=True)
    header = ("LR, or its reciprocal for the other proposition", "Support")
    return Table("Verbal scale", header, ((f"under {starts[0]}", "neither proposition"), *rows))
