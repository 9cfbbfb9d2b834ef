"""What every comparer that fuses several families of features has: its fitted numbers, and refitting them."""

import hashlib
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

import inkcase_models
from inkcase.sdk import Described, Features, Settings, Task
from inkcase.sdk.calibration import Calibration
from inkcase.sdk.performance import Trials
from inkcase.sdk.serialization import from_json_value
from inkcase_plugins.common.comparison.cross_fitting import CrossFitting, by_folds
from inkcase_plugins.common.comparison.reference import Examples, Reference
from inkcase_plugins.common.comparison.spaces import Array, Basis, Design
from inkcase_plugins.common.comparison.weighing import Side, Weigher


def reduced(bases: dict[str, Basis], vectors: dict[str, Array]) -> Features:
    """The features that stand for each family's vectors, whose first row is of the whole sample."""
    outside = np.array([basis.outside(vectors[family][0]) for family, basis in bases.items()])
    return {family: basis.reduce(vectors[family]) for family, basis in bases.items()} | {"outside": outside}


class FusedComparer:
    folder: ClassVar[str]  # in `inkcase_models`
    name: ClassVar[str]  # of its two files of fitted numbers there
    extractors: ClassVar[list[str]]  # the model files that its features need
    families: ClassVar[dict[str, str]]  # with their titles
    designs: ClassVar[dict[str, Design]]  # of the families that have a space

    def __init__(self) -> None:
        self._files = [f"{self.folder}/{self.name}.npz", f"{self.folder}/{self.name}.json"]
        self.arrays, self.fitted = (
            inkcase_models.arrays(self._files[0]),
            inkcase_models.record(self._files[1]),
        )
        self.bases = {f: Basis(self.arrays[f"{f}_mean"], self.arrays[f"{f}_axes"]) for f in self.designs}
        calibration = from_json_value(Calibration, self.fitted["calibration"])
        self.shipped = self._weigher(Reference.from_arrays(self.designs, self.arrays), calibration)
        self._chosen: tuple[object, Weigher] = None, self.shipped

    def _weigher(self, reference: Reference, calibration: Calibration) -> Weigher:
        return Weigher(reference, calibration, self.fitted["weights"], self.fitted["neutral"])

    def models(self) -> dict[str, str]:
        return {name: inkcase_models.sha256(name) for name in (*self.extractors, *self._files)}

    def features(self, facts: Features, vectors: dict[str, Array]) -> Features:
        """The facts must hold `amount`, `measures` and the entries of `same_ink.fingerprint`."""
        identity = hashlib.sha256(facts["path"].tobytes() + facts["measures"].tobytes())
        return facts | reduced(self.bases, vectors) | {"id": np.frombuffer(identity.digest(), np.uint8)}

    def weigher(self, settings: Settings) -> Weigher:
        """With the laboratory's calibration and reference if the settings hold one, otherwise as shipped."""
        if (stored := settings.get("calibration")) is None:
            return self.shipped
        if stored is not self._chosen[0]:
            calibration = from_json_value(Calibration, stored)
            reference = self.shipped.reference
            if calibration.reference:
                reference = Reference.from_bytes(self.designs, calibration.reference)
            self._chosen = stored, self._weigher(reference, calibration)
        return self._chosen[1]

    def other_scores(self, first: Sequence[Features], second: Sequence[Features]) -> dict[str, float]:
        """The similarities of the families that have no space."""
        return {}

    def scores(self, first: Side, second: Side) -> dict[str, float]:
        """Each family's similarity between the two sides."""
        placed = {f: float(own.against(second.placed[f])[0, 0]) for f, own in first.placed.items()}
        return placed | self.other_scores(*([s.features for s in side.samples] for side in (first, second)))

    def refitted(
        self,
        samples: Sequence[Described],
        writers: Sequence[int],
        scripts: Sequence[int],
        pairs: Sequence[tuple[int, int]],
        task: Task,
    ) -> tuple[bytes, Trials]:
        """As `Refitter.refit`, given each sample's script. The result speaks for those scripts alone."""
        features = [sample.features for sample in samples]
        examples = Examples.of(features, list(self.designs), writers, scripts)
        held_out = by_folds(examples, np.ones(len(samples), bool))
        fitting = CrossFitting(
            examples, self.designs, held_out, self.shipped.reference, lambda: task.progress("Refitting")
        )
        trials, scored = fitting.scores([[index] for index in range(len(samples))], np.array(pairs))
        scores = dict(zip(self.designs, trials.values.T, strict=True))
        others = [self.other_scores([features[a]], [features[b]]) for a, b in np.array(pairs)[scored]]
        scores |= {f: np.array([each[f] for each in others]) for f in self.families if f not in scores}
        fused = self.shipped.fused(scores)
        return fitting.reference().as_bytes(), Trials(fused, trials.amounts, trials.writers)
