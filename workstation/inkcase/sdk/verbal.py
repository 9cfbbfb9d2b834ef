"""Likelihood ratios in words. The bands and phrases are data, in verbal_scale.json."""

import json
from itertools import pairwise
from pathlib import Path

from inkcase.sdk.finding import Table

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


def headline(log10_lr: float) -> str:
    words, side = support(log10_lr), "the same writer" if log10_lr > 0 else "different writers"
    return f"LR {ratio(log10_lr)}: " + (f"{words} support for {side}" if words else "supports neither side")


def statement(log10_lr: float) -> str:
    side, other = ("same", "different") if log10_lr > 0 else ("different", "same")
    words = support(log10_lr)
    text = _SCALE["sentence" if words else "neutral"]
    text = text.format(support=words, proposition=_SCALE[side], other=_SCALE[f"rather_{other}"])
    return f"{text} (score-based likelihood ratio {ratio(log10_lr)})."


def scale_table() -> Table:
    starts = [start for start, _ in _SCALE["bands"]]
    spans = [f"{low:,} to {high:,}" for low, high in pairwise(starts)]
    rows = zip([*spans, f"above {starts[-1]:,}"], (words for _, words in _SCALE["bands"]), strict=True)
    header = ("LR, or its reciprocal for the other proposition", "Support")
    return Table("Verbal scale", header, ((f"under {starts[0]}", "neither proposition"), *rows))
