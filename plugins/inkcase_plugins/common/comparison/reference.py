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
FEWEST_IN_RANGE = 99.5  # per cent of the reference samples, for each measure of strangeness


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


def strangeness(outside: Array, placed: Mapping[str, Placed]) -> Array:
    """(n, 2): how far samples lie outside the families' directions, and how far out within them."""
    radii = np.log([each.radius for each in placed.values()]).mean(0)
    return np.column_stack([np.log(outside).mean(1), radii]).astype(np.float32)


def _by_amount(amounts: Array) -> Array:
    """Terms from which the usual strangeness of that much writing is predicted: less is more erratic."""
    return np.column_stack([np.ones(len(amounts)), np.log(amounts), amounts**-0.5]).astype(np.float32)


@dataclass(frozen=True)
class Range:
    """How strange one script's samples get."""

    usual: Array  # (terms, 2)
    limit: Array  # (2,): the greatest excess over the usual that is accepted

    @classmethod
    def of(cls, measures: Array, amounts: Array) -> Self:
        terms = _by_amount(amounts)
        ridge = np.diag([0, 0.1, 0.1])  # for a population whose samples are all of about one length
        usual = np.linalg.solve(terms.T @ terms + ridge, terms.T @ measures).astype(np.float32)
        return cls(usual, np.percentile(measures - terms @ usual, FEWEST_IN_RANGE, axis=0).astype(np.float32))

    def novelty(self, measures: Array, amounts: Array) -> Array:
        """Over 1 for a sample that is unlike the population."""
        return ((measures - _by_amount(amounts) @ self.usual) / self.limit).max(1)


@dataclass(frozen=True)
class Reference:
    designs: Mapping[str, Design]
    populations: Mapping[str, Population]
    ranges: Mapping[int, Range] = field(default_factory=dict)  # for each script that it speaks for
    _spaces: dict[tuple[str, int], Space] = field(default_factory=dict, compare=False)

    def writers(self, script: int) -> int:
        return int(np.sum(next(iter(self.populations.values())).scripts == script))

    def place(self, rows: Rows, script: int) -> dict[str, Placed]:
        for family, population in self.populations.items():
            if (family, script) not in self._spaces:
                self._spaces[family, script] = population.space(self.designs[family], script)
        return {family: self._spaces[family, script].place(rows[family]) for family in self.populations}

    def novelty(self, features: Features, script: int) -> float:
        placed = self.place({family: features[family][:1] for family in self.populations}, script)
        measures = strangeness(features["outside"][None], placed)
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
