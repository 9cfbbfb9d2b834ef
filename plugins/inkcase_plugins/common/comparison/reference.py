"""A reference population: each family's writers, and its range in each script that it speaks for."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from numpy.typing import NDArray

from inkcase.sdk import Features
from inkcase_plugins.common.comparison.spaces import Array, Design, Placed, Population, Space

Rows = dict[str, Array]  # each family's reduced vectors, shaped (n, dimensions)
SETTLED_AMOUNT = 400  # letters; more writing than this is no less erratic
# Strangeness runs in writers, and a few hundred do not show how far real ones go. The limit lies beyond.
MARGIN = 1.8
FEWEST_IN_RANGE = 99.5  # per cent of the longer reference samples, for each measure of strangeness


@dataclass(frozen=True)
class Examples:
    """Samples whose writers are known. Each array has a row for each."""

    rows: Rows
    outside: Array  # (n, families): see `Basis.outside`
    amounts: Array
    writers: NDArray[np.intp]
    scripts: NDArray[np.intp]

    @classmethod
    def of(
        cls,
        samples: Sequence[Features],
        families: Sequence[str],
        writers: Sequence[int],
        scripts: Sequence[int],
    ) -> Self:
        rows = {family: np.array([sample[family][0] for sample in samples]) for family in families}
        outside, amounts = (np.array([s[key] for s in samples], np.float32) for key in ("outside", "amount"))
        return cls(rows, outside, amounts, np.array(writers), np.array(scripts))

    def populations(self, use: NDArray[np.bool_]) -> dict[str, Population]:
        return {
            family: Population.of(rows[use], self.amounts[use], self.writers[use], self.scripts[use])
            for family, rows in self.rows.items()
        }


def _by_amount(amounts: Array) -> Array:
    """Terms from which the usual strangeness of that much writing is predicted: less is more erratic."""
    amounts = np.minimum(amounts, SETTLED_AMOUNT)
    return np.column_stack([np.ones(len(amounts)), np.log(amounts), amounts**-0.5]).astype(np.float32)


def _excess(residuals: Array) -> Array:
    """(n, 2): outside the families' directions, and within them."""
    return np.column_stack([residuals[:, 0], residuals[:, 1:].mean(1)])


@dataclass(frozen=True)
class Range:
    """How strange one script's samples get, by the measures of `Reference.strangeness`."""

    usual: Array  # (terms, measures)
    limit: Array  # (2,): the greatest excess over the usual that is accepted

    @classmethod
    def of(cls, measures: Array, amounts: Array) -> Self:
        terms = _by_amount(amounts)
        ridge = np.diag([0, 0.1, 0.1])  # for a population whose samples are all of about one length
        usual = np.linalg.solve(terms.T @ terms + ridge, terms.T @ measures).astype(np.float32)
        longer = amounts >= np.median(amounts)  # in these, no noise hides how far real writers stray
        limit = np.percentile(_excess(measures - terms @ usual)[longer], FEWEST_IN_RANGE, axis=0)
        return cls(usual, MARGIN * limit.astype(np.float32))

    def radii(self, amounts: Array) -> Array:
        """(families, n): the usual radius of so much writing."""
        return np.exp(_by_amount(amounts) @ self.usual[:, 1:]).T

    def novelty(self, measures: Array, amounts: Array) -> Array:
        """Over 1 for a sample that is unlike the population."""
        return (_excess(measures - _by_amount(amounts) @ self.usual) / self.limit).max(1)


@dataclass(frozen=True)
class Reference:
    designs: Mapping[str, Design]
    populations: Mapping[str, Population]
    ranges: Mapping[int, Range] = field(default_factory=dict)  # for each script that it speaks for
    _spaces: dict[tuple[str, int], Space] = field(default_factory=dict, compare=False)

    def writers(self, script: int) -> int:
        return int(np.sum(next(iter(self.populations.values())).scripts == script))

    def _space(self, family: str, script: int) -> Space:
        if (family, script) not in self._spaces:
            self._spaces[family, script] = self.populations[family].space(self.designs[family], script)
        return self._spaces[family, script]

    def place(self, rows: Rows, amounts: Array, script: int) -> dict[str, Placed]:
        usual = zip(self.populations, self.ranges[script].radii(amounts), strict=True)
        return {family: self._space(family, script).place(rows[family], radii) for family, radii in usual}

    def strangeness(self, rows: Rows, outside: Array, script: int) -> Array:
        """For each sample, logs: of how far it lies outside the families' directions, then of each radius."""
        radii = [self._space(family, script).radii(rows[family]) for family in self.populations]
        return np.column_stack([np.log(outside).mean(1), *np.log(radii)]).astype(np.float32)

    def novelty(self, features: Features, script: int) -> float:
        rows = {family: features[family][:1] for family in self.populations}
        measures = self.strangeness(rows, features["outside"][None], script)
        return float(self.ranges[script].novelty(measures, features["amount"][None])[0])

    def as_arrays(self) -> dict[str, NDArray[np.generic]]:
        arrays: dict[str, NDArray[np.generic]] = {"range_scripts": np.array(list(self.ranges))}
        for family, population in self.populations.items():
            arrays |= {f"{family}_within": population.within, "scripts": population.scripts}
            arrays[f"{family}_centres"] = population.centres.astype(np.float16)
        arrays["range_usual"] = np.array([each.usual for each in self.ranges.values()])
        arrays["range_limit"] = np.array([each.limit for each in self.ranges.values()])
        return arrays

    @classmethod
    def from_arrays(cls, designs: Mapping[str, Design], arrays: Mapping[str, Array]) -> Self:
        scripts = arrays["scripts"].astype(np.intp)
        populations = {
            family: Population(
                arrays[f"{family}_within"], arrays[f"{family}_centres"].astype(np.float32), scripts
            )
            for family in designs
        }
        ranges = map(Range, arrays["range_usual"], arrays["range_limit"])
        return cls(designs, populations, dict(zip(map(int, arrays["range_scripts"]), ranges, strict=True)))

    def as_bytes(self) -> bytes:
        file = io.BytesIO()
        np.savez_compressed(file, allow_pickle=False, **self.as_arrays())
        return file.getvalue()

    @classmethod
    def from_bytes(cls, designs: Mapping[str, Design], stored: bytes) -> Self:
        with np.load(io.BytesIO(stored), allow_pickle=False) as arrays:
            return cls.from_arrays(designs, arrays)
