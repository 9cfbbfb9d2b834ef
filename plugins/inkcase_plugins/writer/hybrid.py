"""What the two comparers share: several families, fused and calibrated into one likelihood ratio."""

import hashlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import ClassVar

import numpy as np

import inkcase_models
from inkcase.sdk import Described, Features, Finding, Sample, Settings, Task, Unsuitable, verbal
from inkcase.sdk.calibration import Calibration, Evidence
from inkcase.sdk.serialization import from_json_value
from inkcase_plugins.common.comparison.same_ink import same_ink
from inkcase_plugins.common.comparison.spaces import Array, Placed, Space, joint_amount, pooled
from inkcase_plugins.writer import explanation

UNJOINED, JOINED = 1.4, 2.0  # letters to a connected piece
STYLE_LIMIT = -1.95  # the log10 LR goes no lower where one side is joined and the other is not
MOST_SIDES = 4_000  # kept ready for further pairs
MOST_AGREEMENTS = 12


@dataclass(frozen=True)
class Side:
    """The questioned writing, or the known writer, as one model."""

    samples: tuple[Described, ...]
    placed: dict[str, Placed]
    amount: float
    style: str


@dataclass(frozen=True)
class Weighed:
    scores: dict[str, float]  # each family's similarity
    families: dict[str, float]  # each one's part of the score
    amount: float
    evidence: Evidence

    @property
    def score(self) -> float:
        return sum(self.families.values())


def _refuse_same_ink(first: Side, second: Side, evidence: Evidence) -> None:
    # Two long samples of about one length that are plainly unlike cannot be copies. Most pairs are such.
    shorter, longer = sorted((first.amount, second.amount))
    if len(first.samples + second.samples) == 2 and 100 < longer < 1.6 * shorter and evidence.uncapped < -1:
        return
    for one, other in product(first.samples, second.samples):
        if same_ink(one.features, other.features):
            raise Unsuitable(
                f"{one.name} and {other.name} show the same ink: "
                "one is a copy, a crop or another scan of the other"
            )


class Hybrid(ABC):
    """Implements `inkcase.sdk.Comparer`."""

    name: ClassVar[str]  # of its two files of fitted numbers
    extractors: ClassVar[list[str]]  # the model files that its features need
    families: ClassVar[dict[str, str]]  # with their titles
    method: ClassVar[str]
    style_letters: ClassVar[int]  # a shorter sample cannot show whether the hand is joined

    def __init__(self) -> None:
        self._files = [f"writer/{self.name}.npz", f"writer/{self.name}.json"]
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
    def extract(self, sample: Sample) -> tuple[Features, dict[str, Array]]: ...

    @abstractmethod
    def illustrate(
        self, finding: Finding, questioned: Sequence[Described], sides: tuple[Side, Side]
    ) -> Finding:
        """Add the marks and figures that are particular to this comparer."""

    def style(self, samples: Sequence[Described]) -> str:
        """Empty if the samples are of mixed or middling style, or too short to show one."""
        joining = [
            float(s.features["joining"]) for s in samples if s.features["amount"] >= self.style_letters
        ]
        if joining and max(joining) < UNJOINED:
            return "unjoined"
        return "joined" if joining and min(joining) > JOINED else ""

    def scores(self, first: Side, second: Side) -> dict[str, float]:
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
            self._sides[key] = Side(tuple(usable), placed, sum(amounts), self.style(usable))
        return self._sides[key]

    def _calibration(self, settings: Settings) -> Calibration:
        if (plain := settings.get("calibration")) is None:
            return self.shipped
        if plain is not self._calibrations[0]:
            self._calibrations = plain, from_json_value(Calibration, plain)
        return self._calibrations[1]

    def weigh(self, first: Side, second: Side, calibration: Calibration) -> Weighed:
        scores = self.scores(first, second)
        families = {
            family: weight * (scores[family] - self.neutral[family])
            for family, weight in self.weights.items()
        }
        amount = float(joint_amount(first.amount, second.amount))
        return Weighed(scores, families, amount, calibration.evidence(sum(families.values()), amount))

    def _agreement(self, known: Side, calibration: Calibration) -> dict[str, float]:
        """The log10 LR of each known sample against the others."""
        found = {}
        for sample in known.samples[:MOST_AGREEMENTS] if len(known.samples) > 1 else ():
            others = [other for other in known.samples if other is not sample]
            try:
                weighed = self.weigh(self.side([sample], "known"), self.side(others, "known"), calibration)
            except Unsuitable:
                continue
            found[sample.name] = weighed.evidence.log10_lr
        return found

    def compare(
        self, questioned: Sequence[Described], known: Sequence[Described], settings: Settings, explain: bool
    ) -> Finding:
        first, second = self.side(questioned, "questioned"), self.side(known, "known")
        calibration = self._calibration(settings)
        weighed = self.weigh(first, second, calibration)
        _refuse_same_ink(first, second, weighed.evidence)
        llr = weighed.evidence.log10_lr
        remarks = explanation.unused(questioned, first.samples) + explanation.unused(known, second.samples)
        if {first.style, second.style} == {"joined", "unjoined"}:
            remarks.append(explanation.STYLES.format(questioned=first.style, known=second.style))
            llr = max(llr, STYLE_LIMIT)
        capped = weighed.evidence.capped and llr == weighed.evidence.log10_lr
        statement = (
            verbal.statement(llr) + " The ratio is capped at what the reference data can support." * capped
        )
        data: dict[str, object] = {
            "log10_lr": round(llr, 4),
            "capped": capped,
            "score": round(weighed.score, 4),
        }
        data |= {"amount": round(weighed.amount, 2), "calibration": calibration.name}
        data |= {"families": {family: round(score, 3) for family, score in weighed.scores.items()}}
        finding = Finding(verbal.headline(llr), statement, data=data, remarks=tuple(remarks))
        if not explain:
            return finding
        agreement = self._agreement(second, calibration)
        shares = {self.families[family]: part for family, part in weighed.families.items()}
        finding = replace(
            finding,
            remarks=(*explanation.disagreement(agreement), *remarks),
            plots=(calibration.plot(llr, weighed.amount),),
            tables=(
                explanation.contributions(shares, calibration, weighed.amount, llr),
                explanation.measures(first.samples, second.samples),
                *explanation.agreement_table(agreement),
            ),
            method=explanation.method(self.method, calibration),
        )
        return self.illustrate(finding, questioned, (first, second))
