"""Writer comparison for any text, from a word to many pages."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from inkcase.sdk import Described, Features, Figure, Finding, Mark, Sample
from inkcase_plugins.common.comparison import same_ink
from inkcase_plugins.common.comparison.fusion import Side
from inkcase_plugins.common.comparison.spaces import Array, joint_amount
from inkcase_plugins.writer import any_text_features
from inkcase_plugins.writer.hybrid import Hybrid

MOST_MARKS = 10  # for, and against, on each sample
MOST_FIGURES = 2  # of each side
LEGEND = (
    "Solid boxes with + are the parts that, taken alone, most favour the known writer; dashed boxes with − "
    "most favour someone else."
)


class AnyText(Hybrid):
    name = "any_text"
    style_letters = 12
    extractors = any_text_features.MODELS
    families = {"patch": "Patch network (learned)", "hinge": "Contour hinge", "vlad": "RootSIFT and VLAD"}  # noqa: RUF012
    method = (
        "Writer comparison of any text\n"
        "The ink is separated from paper, ruling and print, reduced to the path of the pen, levelled, and "
        "drawn again at one size with one pen. Three families of features describe that drawing: a neural "
        "network trained to tell writers apart, histograms of the curvature of outlines (contour hinge), "
        "and local shapes (RootSIFT pooled by VLAD). Each family's similarity is set against that of the "
        "most similar reference writers, and the three are added with fitted weights."
    )

    def extract(self, sample: Sample) -> tuple[Features, dict[str, Array]]:
        return any_text_features.extract(sample)

    def _word_marks(self, features: Features, index: int, known: Side) -> Iterator[Mark]:
        if len(features["word_amounts"]) < 2:
            return
        scores = sum(
            self.weights[f] * (space.place(features[f][1:]).against(known.placed[f])[:, 0] - self.neutral[f])
            for f, space in self.spaces.items()
        )
        llrs = self.shipped.llrs(scores, joint_amount(features["word_amounts"], known.amount))[1]
        for sign, tone, text in ((1, "good", "+"), (-1, "bad", "−")):
            for word in np.argsort(-sign * llrs)[:MOST_MARKS]:
                if sign * llrs[word] > 0.3:
                    corners = features["word_corners"][word].astype(float).round(1)
                    across, down = corners[1] - corners[0], corners[3] - corners[0]
                    size = 1.1 * np.median(
                        np.linalg.norm(np.diff(features["word_corners"][:, 1:3], axis=1), axis=2)
                    )
                    across, down = (size * side / np.linalg.norm(side) for side in (across, down))
                    tag = (
                        corners[1]
                        - 0.2 * across
                        - 0.6 * down
                        + np.array([0 * down, across, across + down, down])
                    )
                    yield Mark("polygon", tuple(map(tuple, corners.tolist())), "", tone, index)  # type: ignore[arg-type]
                    yield Mark("text", tuple(map(tuple, tag.round(1).tolist())), text, tone, index)  # type: ignore[arg-type]

    def illustrate(
        self, finding: Finding, questioned: Sequence[Described], sides: tuple[Side, Side]
    ) -> Finding:
        marks = [
            mark
            for index, sample in enumerate(questioned)
            if not sample.refusal
            for mark in self._word_marks(sample.features, index, sides[1])
        ]
        remarks = [
            f"About {sides[0].amount:.0f} letters of questioned and {sides[1].amount:.0f} of "
            "known writing were used."
        ]
        for sample in sides[0].samples + sides[1].samples:
            if sample.features["set_aside"] > 0.05:
                remarks.append(f"Some of the ink in {sample.name} was set aside as print or other marks.")
            if abs(sample.features["degrees"]) > 45:
                remarks.append(
                    f"The writing in {sample.name} lies sideways or upside down, and was turned upright."
                )
        figures = (
            Figure(f"The ink that was analysed in {sample.name}.", same_ink.picture(sample.features))
            for side in sides
            for sample in side.samples[:MOST_FIGURES]
        )
        return replace(
            finding,
            marks=tuple(marks),
            legend=LEGEND if marks else "",
            figures=tuple(figures),
            remarks=(*finding.remarks, *remarks),
        )
