"""Writer comparison on the word "and" (Hybrid Deep Learning: Shaikh, Chauhan, Chu and Srihari, 2018)."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

import cv2
import numpy as np

from inkcase.sdk import Described, Features, Figure, Finding, Sample, Settings, Task, Unsuitable
from inkcase_plugins.common.comparison.spaces import Design
from inkcase_plugins.common.comparison.weighing import Side
from inkcase_plugins.common.survey.kinds import Kind
from inkcase_plugins.writer.hybrid import Hybrid, usable
from inkcase_plugins.writer.word import keypoints, word_features

MOST_MATCHES = 12
ZOOM = 3


def _matched(first: Features, second: Features) -> bytes:
    """The two words side by side, with lines between their closest keypoints."""
    pair = cv2.resize(255 - np.hstack([first["word"], second["word"]]) // 2, None, fx=ZOOM, fy=ZOOM)
    picture, colour = cv2.cvtColor(pair, cv2.COLOR_GRAY2BGR), (160, 70, 10)
    starts, ends = keypoints.places(first), keypoints.places(second) + np.array([first["word"].shape[1], 0])
    for one, other in keypoints.matches(first, second, MOST_MATCHES):
        start, end = (
            np.round((point + 0.5) * ZOOM).astype(int).tolist() for point in (starts[one], ends[other])
        )
        cv2.line(picture, start, end, colour, 1, cv2.LINE_AA)
        for point in (start, end):
            cv2.circle(picture, point, 6, colour, 2, cv2.LINE_AA)
    return cv2.imencode(".png", picture)[1].tobytes()


class WordAnd(Hybrid):
    name = "word_and"
    style_letters = 0
    extractors = word_features.MODELS
    families = {  # noqa: RUF012
        "cnn": "Two-channel CNN (learned)",
        "autoencoder": "Two-channel autoencoder (learned)",
        "gsc": "Gradient, structure and concavity",
        "sift": "SIFT keypoints",
    }
    designs = {  # noqa: RUF012
        "cnn": Design(160, shrinkage=2, ceiling=np.inf, credited=1.3, by_cohort=True),
        "autoencoder": Design(100, shrinkage=2, ceiling=np.inf, credited=1.3, by_cohort=True),
        "gsc": Design(120, shrinkage=2, ceiling=np.inf, credited=1.3, by_cohort=True),
    }
    method = (
        "Writer comparison of the word “and”\n"
        "Each instance is separated from its paper and brought to one size. Two neural networks trained to "
        "tell writers apart (a convolutional network and an autoencoder) and two engineered families (GSC "
        "bits and matched SIFT keypoints) each give a similarity, and these are added with fitted weights. "
        "This follows Hybrid Deep Learning (Shaikh, Chauhan, Chu and Srihari, ICFHR 2018)."
    )

    def script_of(self, sample: Described) -> Kind:
        return Kind.LATIN

    def describe(self, sample: Sample, task: Task) -> Features:
        facts, vectors = word_features.extract(sample)
        likeness = word_features.likeness(vectors["gsc"][0], self.arrays["is_and"])
        if likeness < 0:
            raise Unsuitable("it does not look like the word “and”, upright and alone")
        return self.features(facts | {"amount": word_features.worth(likeness)}, vectors)

    def other_scores(self, first: Sequence[Features], second: Sequence[Features]) -> dict[str, float]:
        return {"sift": keypoints.pooled_similarity(first, second)}

    def compare(
        self, questioned: Sequence[Described], known: Sequence[Described], settings: Settings, explain: bool
    ) -> Finding:
        """One word is too little to tell hands apart by, so each side is taken to be one."""
        weigher = self.weigher(settings)
        found = usable((questioned, known), weigher)
        first, second = (self.pooled(samples, weigher, found.remarks) for samples in found.sides)
        finding = self.finding(first, second, weigher, explain)
        finding = replace(finding, remarks=(*found.remarks, *finding.remarks))
        return self._illustrated(finding, first, second) if explain else finding

    @staticmethod
    def _illustrated(finding: Finding, first: Side, second: Side) -> Finding:
        pairs = sorted(
            product(first.samples, second.samples),
            key=lambda p: -keypoints.similarity(p[0].features, p[1].features),
        )
        figures = (
            Figure(
                f"The ink that was analysed, and the closest keypoints, in {a.name} (left) and {b.name}.",
                _matched(a.features, b.features),
            )
            for a, b in (pairs[index] for index in sorted({0, len(pairs) // 2, len(pairs) - 1}))
        )
        remarks = [f"{len(first.samples)} questioned and {len(second.samples)} known instances were used."]
        if len(pairs) > 3:
            remarks.append(
                "The keypoint figures show the most alike pair, a middling one and the least alike."
            )
        return replace(finding, figures=tuple(figures), remarks=(*finding.remarks, *remarks))
