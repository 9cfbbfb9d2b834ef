"""Fuses the similarities of several families of features, and calibrates the sum into a likelihood ratio."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product
from typing import ClassVar

import numpy as np

import inkcase_models
from inkcase.sdk import Described, Features, LikelihoodRatio, Sample, Settings, Task, Unsuitable
from inkcase.sdk.calibration import Calibration
from inkcase.sdk.serialization import from_json_value
from inkcase_plugins.common.comparison.same_ink import same_ink
from inkcase_plugins.common.comparison.spaces import Array, Placed, Space, joint_amount, pooled

MOST_SIDES = 4_000  # kept ready for further pairs
MOST_AGREEMENTS = 12


@dataclass(frozen=True)
class Side:
    """The questioned writing, or the known writer, as one model."""

    samples: tuple[Described, ...]
    placed: dict[str, Placed]
    amount: float


@dataclass(frozen=True)
class Weighed:
    """One comparison's scores, and the likelihood ratio that they give."""

    scores: dict[str, float]  # each family's similarity
    families: dict[str, float]  # each one's part of the score
    amount: float
    ratio: LikelihoodRatio

    @property
    def score(self) -> float:
        return sum(self.families.values())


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


class FusedComparer(ABC):
    """All of `inkcase.sdk.Comparer` but `compare`, which a subclass builds from `side` and `weigh`."""

    folder: ClassVar[str]  # in `inkcase_models`
    name: ClassVar[str]  # of its two files of fitted numbers there
    extractors: ClassVar[list[str]]  # the model files that its features need
    families: ClassVar[dict[str, str]]  # with their titles

    def __init__(self) -> None:
        self._files = [f"{self.folder}/{self.name}.npz", f"{self.folder}/{self.name}.json"]
        self.arrays, fitted = inkcase_models.arrays(self._files[0]), inkcase_models.record(self._files[1])
        self.spaces = {f: Space.named(f, self.arrays) for f in self.families if f"{f}_axes" in self.arrays}
        self.weights: dict[str, float] = fitted["weights"]
        self.neutral: dict[str, float] = fitted["neutral"]
        self._calibrations: tuple[object, Calibration] = (
            None,
            from_json_value(Calibration, fitted["calibration"]),
        )
        self.shipped = self._calibrations[1]
        self._sides: dict[tuple[tuple[str, bytes], ...], Side] = {}

    @abstractmethod
    def extract(self, sample: Sample) -> tuple[Features, dict[str, Array]]:
        """Facts about the sample, and each family's vectors, shaped (rows, dimensions) with the whole first.

        The facts must hold `amount`, `measures` and the entries of `same_ink.fingerprint`.
        """

    def scores(self, first: Side, second: Side) -> dict[str, float]:
        """Each family's normalised similarity between the two sides."""
        return {
            family: float(placed.against(second.placed[family])[0, 0])
            for family, placed in first.placed.items()
        }

    def models(self) -> dict[str, str]:
        return {name: inkcase_models.sha256(name) for name in (*self.extractors, *self._files)}

    def describe(self, sample: Sample, task: Task) -> Features:
        features, vectors = self.extract(sample)
        features |= {family: space.embed(vectors[family]) for family, space in self.spaces.items()}
        identity = hashlib.sha256(features["path"].tobytes() + features["measures"].tobytes())
        return features | {"id": np.frombuffer(identity.digest(), np.uint8)}

    def side(self, samples: Sequence[Described], what: str) -> Side:
        """Pools the usable samples, or raises Unsuitable. `what` is "questioned" or "known"."""
        key = tuple((s.name, s.refusal.encode() or s.features["id"].tobytes()) for s in samples)
        if key not in self._sides:
            usable: list[Described] = []
            for sample in samples:  # the same ink given twice counts once
                if not sample.refusal and not any(
                    same_ink(sample.features, u.features) for u in usable[-50:]
                ):
                    usable.append(sample)
            if not usable:
                causes = "; ".join(f"{s.name}: {s.refusal}" for s in samples[:3])
                raise Unsuitable(f"there is no usable {what} writing ({causes})")
            amounts = [float(sample.features["amount"]) for sample in usable]
            placed = {
                family: space.place(pooled(np.array([s.features[family][0] for s in usable]), amounts))
                for family, space in self.spaces.items()
            }
            if len(self._sides) > MOST_SIDES:
                self._sides.clear()
            self._sides[key] = Side(tuple(usable), placed, sum(amounts))
        return self._sides[key]

    def calibration(self, settings: Settings) -> Calibration:
        """The laboratory's calibration if the settings hold one, otherwise the shipped one."""
        if (stored := settings.get("calibration")) is None:
            return self.shipped
        if stored is not self._calibrations[0]:
            self._calibrations = stored, from_json_value(Calibration, stored)
        return self._calibrations[1]

    def weigh(self, first: Side, second: Side, calibration: Calibration) -> Weighed:
        """Fuses the families' scores, and calibrates them for the amount of writing."""
        scores = self.scores(first, second)
        families = {
            family: weight * (scores[family] - self.neutral[family])
            for family, weight in self.weights.items()
        }
        amount = float(joint_amount(first.amount, second.amount))
        return Weighed(scores, families, amount, calibration.ratio(sum(families.values()), amount))

    def agreement(self, known: Side, calibration: Calibration) -> dict[str, float]:
        """The log10 LR of each known sample against the others."""
        found = {}
        for sample in known.samples[:MOST_AGREEMENTS] if len(known.samples) > 1 else ():
            others = [other for other in known.samples if other is not sample]
            try:
                weighed = self.weigh(self.side([sample], "known"), self.side(others, "known"), calibration)
            except Unsuitable:
                continue
            found[sample.name] = weighed.ratio.log10
        return found
