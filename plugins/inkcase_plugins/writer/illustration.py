"""The marks, figures and remarks that go with a comparison of any text."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import numpy as np

from inkcase.sdk import Features, Figure, Finding, Mark, Point, Tone
from inkcase_plugins.common.comparison import same_ink
from inkcase_plugins.common.comparison.spaces import Array, joint_amount
from inkcase_plugins.common.comparison.weighing import Side, Weigher

MOST_MARKS = 10  # for, and against, on each sample
LEAST_MARKED = 0.3  # a word's log10 LR, either way
MOST_FIGURES = 2  # of each side
NOTABLE_SHARE = 0.05  # of the ink, set aside
SIGNS: tuple[tuple[int, Tone, str], ...] = ((1, "good", "+"), (-1, "bad", "−"))
LEGEND = (
    "Solid boxes with + are the parts that, taken alone, most favour the known writer; dashed boxes with − "
    "most favour someone else."
)


def _points(corners: Array) -> tuple[Point, ...]:
    return tuple((x, y) for x, y in corners.astype(float).round(1).tolist())


def _tag(corners: Array, size: float) -> Array:
    """A square of side `size` at a box's top right corner."""
    sides = corners[1] - corners[0], corners[3] - corners[0]
    across, down = (size * side / max(float(np.linalg.norm(side)), 1) for side in sides)
    return corners[1] - 0.2 * across - 0.6 * down + np.array([0 * down, across, across + down, down])


def _word_marks(features: Features, place: int, known: Side, weigher: Weigher) -> Iterator[Mark]:
    if len(features["word_amounts"]) < 2:
        return
    rows = {family: features[family][1:] for family in known.placed}
    placed = weigher.reference.place(rows, features["word_amounts"], known.script)
    scores = weigher.fused(
        {family: own.against(known.placed[family])[:, 0] for family, own in placed.items()}
    )
    llrs = weigher.calibration.llrs(scores, joint_amount(features["word_amounts"], known.amount))[1]
    boxes = features["word_corners"]
    size = 1.1 * float(np.median(np.linalg.norm(boxes[:, 2] - boxes[:, 1], axis=1)))
    for sign, tone, text in SIGNS:
        for word in np.argsort(-sign * llrs)[:MOST_MARKS]:
            if sign * llrs[word] > LEAST_MARKED:
                yield Mark("polygon", _points(boxes[word]), "", tone, place)
                yield Mark("text", _points(_tag(boxes[word], size)), text, tone, place)


def illustrated(
    finding: Finding, first: Side, second: Side, weigher: Weigher, places: Mapping[str, int]
) -> Finding:
    """`places` gives each sample's number in the run, by its name."""
    marks = [
        mark
        for sample in first.samples
        for mark in _word_marks(sample.features, places[sample.name], second, weigher)
    ]
    remarks = [
        f"About {first.amount:.0f} letters of questioned and {second.amount:.0f} of known writing were used."
    ]
    for sample in first.samples + second.samples:
        if sample.features["set_aside"] > NOTABLE_SHARE:
            remarks.append(f"Some of the ink in {sample.name} was set aside as print or other marks.")
        if sample.features["turned"]:
            remarks.append(
                f"The writing in {sample.name} lies sideways or upside down, and was turned upright."
            )
    figures = (
        Figure(f"The ink that was analysed in {sample.name}.", same_ink.picture(sample.features))
        for side in (first, second)
        for sample in side.samples[:MOST_FIGURES]
    )
    return replace(
        finding,
        marks=tuple(marks),
        legend=LEGEND if marks else "",
        figures=tuple(figures),
        remarks=(*finding.remarks, *remarks),
    )
