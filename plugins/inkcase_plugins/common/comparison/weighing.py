"""Pools samples into sides, fuses the families' similarities, and calibrates the sum."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from numpy.typing import ArrayLike

from inkcase.sdk import Described, LikelihoodRatio, Unsuitable
from inkcase.sdk.calibration import Calibration
from inkcase.sdk.performance import Floats
from inkcase_plugins.common.comparison.reference import Reference, Rows
from inkcase_plugins.common.comparison.same_ink import same_ink
from inkcase_plugins.common.comparison.spaces import Array, Placed, joint_amount, pooled

MOST_KEPT = 4_000  # sides and novelties that are kept ready for further pairs
RECENT_COPIES = 50  # a sample is checked for being a copy of this many before it


@dataclass(frozen=True)
class Side:
    """The writing of one hand in one script, as one model."""

    samples: tuple[Described, ...]
    script: int
    placed: dict[str, Placed]
    amount: float


@dataclass(frozen=True)
class Weighed:
    """One comparison's scores, and the likelihood ratio that they give."""

    scores: dict[str, float]  # each family's similarity
    neutral: dict[str, float]  # the scores that would favour neither side, with this amount of writing
    parts: dict[str, float]  # each family's part of the uncapped log10 LR
    amount: float
    ratio: LikelihoodRatio


def refuse_same_ink(first: Side, second: Side, ratio: LikelihoodRatio) -> None:
    """Raises Unsuitable if a sample on one side is a copy of one on the other."""
    # Two long samples of about one length that are plainly unlike cannot be copies. Most pairs are such.
    shorter, longer = sorted((first.amount, second.amount))
    unlike = ratio.uncapped is not None and ratio.uncapped < -1
    if len(first.samples + second.samples) == 2 and 100 < longer < 1.6 * shorter and unlike:
        return
    for one, other in product(first.samples, second.samples):
        if same_ink(one.features, other.features):
            raise Unsuitable(
                f"{one.name} and {other.name} show the same ink: "
                "one is a copy, a crop or another scan of the other"
            )


class Weigher:
    """A reference population and a calibration, with the families' weights and their usual neutral scores."""

    def __init__(
        self,
        reference: Reference,
        calibration: Calibration,
        weights: Mapping[str, float],
        neutral: Mapping[str, float],
    ) -> None:
        self.reference, self.calibration = reference, calibration
        self._weights, self._neutral = weights, neutral
        self._sides: dict[tuple[int, tuple[tuple[str, bytes], ...]], Side] = {}
        self._novelties: dict[tuple[int, bytes], float] = {}

    def is_novel(self, sample: Described, script: int) -> bool:
        """Whether it is unlike the reference population's writing in that script."""
        if (key := (script, sample.features["id"].tobytes())) not in self._novelties:
            if len(self._novelties) > MOST_KEPT:
                self._novelties.clear()
            self._novelties[key] = self.reference.novelty(sample.features, script)
        return self._novelties[key] > 1

    def side(self, samples: Sequence[Described], script: int) -> Side:
        """Pools one or more usable samples. The same ink given twice counts once."""
        key = script, tuple((sample.name, sample.features["id"].tobytes()) for sample in samples)
        if key not in self._sides:
            kept: list[Described] = []
            for sample in samples:
                if not any(same_ink(sample.features, other.features) for other in kept[-RECENT_COPIES:]):
                    kept.append(sample)
            amounts = [float(sample.features["amount"]) for sample in kept]
            rows = {
                family: pooled(np.array([sample.features[family][0] for sample in kept]), amounts)
                for family in self.reference.populations
            }
            if len(self._sides) > MOST_KEPT:
                self._sides.clear()
            placed = self.reference.place(rows, np.array([sum(amounts)], np.float32), script)
            self._sides[key] = Side(tuple(kept), script, placed, sum(amounts))
        return self._sides[key]

    def fused(self, scores: Mapping[str, ArrayLike]) -> Floats:
        """The families' scores, each one number or an array, as one."""
        parts = [
            w * np.subtract(scores[family], self._neutral[family]) for family, w in self._weights.items()
        ]
        return np.sum(parts, 0, np.float64)

    def weigh(self, scores: dict[str, float], first: Side, second: Side) -> Weighed:
        """Raises Unsuitable for less writing than the calibration speaks for."""
        amount = float(joint_amount(first.amount, second.amount))
        ratio = self.calibration.ratio(float(self.fused(scores)), amount)
        offset, at_one = self.calibration.llrs(np.array([0.0, 1.0]), amount)[1]
        slope = float(at_one - offset)
        # What the amount of writing does to the ratio is the same as moving every neutral score by this.
        shift = float(-offset / slope / sum(self._weights.values()))
        neutral = {family: usual + shift for family, usual in self._neutral.items()}
        parts = {
            family: slope * weight * (scores[family] - neutral[family])
            for family, weight in self._weights.items()
        }
        return Weighed(scores, neutral, parts, amount, ratio)

    def llrs(self, first: tuple[Rows, Array], second: tuple[Rows, Array], script: int) -> Floats:
        """The uncapped log10 LR of every row of one against every row of the other. Each has its amounts."""
        ours, theirs = (self.reference.place(*each, script) for each in (first, second))
        scores = self.fused({family: placed.against(theirs[family]) for family, placed in ours.items()})
        return self.calibration.llrs(scores, joint_amount(first[1][:, None], second[1]))[1]
