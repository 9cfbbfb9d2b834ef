"""Writer comparison for any text, from a word to many pages."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkcase.sdk import Described, Features, Finding, Sample, Settings, Task, Unsuitable
from inkcase.sdk.handwriting import HandArea, Survey
from inkcase_plugins.common.comparison.spaces import Design
from inkcase_plugins.common.comparison.weighing import Side
from inkcase_plugins.common.survey import suitability
from inkcase_plugins.common.survey.account import account
from inkcase_plugins.common.survey.kinds import Kind
from inkcase_plugins.writer import any_text_features, hands, limits, several_hands, wording
from inkcase_plugins.writer.any_text_features import Drawn
from inkcase_plugins.writer.hybrid import SIDES, Hybrid, usable
from inkcase_plugins.writer.illustration import illustrated


class AnyText(Hybrid):
    """Also a `Surveyor` and a `HandFinder`."""

    name = "any_text"
    style_letters = 12
    extractors = any_text_features.MODELS
    families = {"patch": "Patch network (learned)", "hinge": "Contour hinge", "vlad": "RootSIFT and VLAD"}  # noqa: RUF012
    designs = {  # noqa: RUF012
        "patch": Design(400, shrinkage=0.05, ceiling=2, credited=1.05),
        "hinge": Design(200, shrinkage=0.05, ceiling=2, credited=1.05),
        "vlad": Design(400, shrinkage=0.05, ceiling=2, credited=1.05),
    }
    method = (
        "Writer comparison of any text\n"
        "A neural network surveys the page. It follows the path of the pen through ruling, print and the "
        "faults of scanning, and says what kind of writing each piece is. The running handwriting is "
        "levelled, and drawn again at one size with one pen. Three families of features describe that "
        "drawing: a neural network trained to tell writers apart, histograms of the curvature of outlines "
        "(contour hinge), and local shapes (RootSIFT pooled by VLAD). Each family's score says how far the "
        "two sides depart from the reference writers of their script in the same way. What they share "
        "beyond the usual distance from those writers is not counted. The three scores are added with "
        "fitted weights."
    )

    def script_of(self, sample: Described) -> Kind:
        return limits.likeliest(sample.features)

    def survey(self, sample: Sample, task: Task) -> Survey:
        """A refusal for its script, or for being unlike the reference, is by the shipped population."""

        def check(found: suitability.Handwriting) -> None:
            described = Described("", self._features(sample, found, Drawn(found.writing)))
            ((_, refused),) = limits.screened([[described]], self.shipped)
            if refused:
                raise Unsuitable(refused[0].refusal)

        return account(sample, check)

    def _features(self, sample: Sample, found: suitability.Handwriting, drawn: Drawn) -> Features:
        vectors = {family: np.vstack([own.whole, own.words]) for family, own in drawn.vectors.items()}
        return self.features(any_text_features.facts(sample, found, drawn), vectors)

    def describe(self, sample: Sample, task: Task) -> Features:
        """The features of all the handwriting, and of each hand if the lines seem to be by several."""
        found = suitability.handwriting(suitability.surveyed(sample))
        drawn = Drawn(found.writing)
        whole = self._features(sample, found, drawn)
        rows = {family: self.bases[family].reduce(own.lines) for family, own in drawn.vectors.items()}
        script = max(map(Kind, self.shipped.reference.ranges), key=lambda kind: found.scripts[kind])
        divided = hands.of_lines(rows, drawn.line_amounts, script, self.shipped)
        parts = []
        for lines in divided if len(divided) > 1 else ():
            task.check()
            part = found.part(lines[drawn.line_of])  # each hand is measured at its own size
            parts.append(self._features(sample, part, Drawn(part.writing)) | drawn.runs(sample, lines))
        return hands.packed(whole | drawn.runs(sample, np.ones_like(divided[0])), parts)

    def hands(
        self, samples: Sequence[Described], settings: Settings
    ) -> tuple[list[HandArea], dict[int, str]]:
        weigher, left_out = self.weigher(settings), {}
        owners, parts = [], []
        for index, (kept, refused) in enumerate(
            limits.screened([hands.unpacked(s) for s in samples], weigher)
        ):
            owners += [index] * len(kept)
            parts += kept
            if not kept:
                left_out[index] = refused[0].refusal
        groups = hands.of_samples(parts, weigher, hands.JOIN_IN_A_BUNDLE)
        labels = {index: hands.label(number) for number, group in enumerate(groups) for index in group}
        areas = [
            HandArea(owners[index], labels[index], corners)
            for index, (part, _) in enumerate(parts)
            for corners in several_hands.outlines(part)
        ]
        return areas, left_out

    def compare(
        self, questioned: Sequence[Described], known: Sequence[Described], settings: Settings, explain: bool
    ) -> Finding:
        weigher, stated = self.weigher(settings), settings.get("one_hand", ())
        given: list[list[Described]] = [[], []]
        places: dict[str, int] = {}
        for place, sample in enumerate((*questioned, *known)):
            side = place >= len(questioned)
            for part in [sample] if SIDES[side] in stated else hands.unpacked(sample):
                given[side].append(part)
                places.setdefault(part.name, place)
        found = usable(given, weigher)
        sides: list[list[Side]] = []
        for what, samples in zip(SIDES, found.sides, strict=True):
            join = hands.JOIN_ALWAYS if what in stated else hands.JOIN_IN_A_SIDE
            groups = hands.of_samples(samples, weigher, join)
            sides.append(
                [self.pooled([samples[i] for i in group], weigher, found.remarks) for group in groups]
            )
        if len(sides[0] + sides[1]) > len(SIDES):
            finding = several_hands.finding(
                sides[0], sides[1], lambda a, b: self.finding(a, b, weigher, False), places
            )
            finding = replace(
                finding, method=wording.method(self.method, weigher.calibration) if explain else ()
            )
        else:
            finding = self.finding(sides[0][0], sides[1][0], weigher, explain)
            finding = illustrated(finding, sides[0][0], sides[1][0], weigher, places) if explain else finding
        return replace(finding, remarks=(*found.remarks, *finding.remarks))
