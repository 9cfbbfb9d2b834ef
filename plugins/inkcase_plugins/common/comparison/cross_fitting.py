"""Fits a reference to known writers, and scores each pair in one that was fitted without its writers.

The shipped references and a laboratory's are both made so.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from itertools import combinations

import numpy as np
from numpy.typing import NDArray

from inkcase.sdk.performance import Trials
from inkcase_plugins.common.comparison.reference import Examples, Range, Reference
from inkcase_plugins.common.comparison.spaces import Array, Design, joint_amount, pooled

FOLDS = 5
Chosen = NDArray[np.bool_]  # for each example
Group = list[int]  # examples by one writer in one script, which are pooled into one side


def by_folds(examples: Examples, measured: Chosen) -> list[Chosen]:
    """Sets of the `measured` examples to hold out, such that any two writers are together in one.

    Each script's writers are shared evenly among them.
    """
    order = np.lexsort((examples.writers[measured], examples.scripts[measured]))
    writers = list(dict.fromkeys(examples.writers[measured][order].tolist()))
    return [
        np.isin(examples.writers, writers[first::FOLDS] + writers[second::FOLDS])
        for first, second in combinations(range(FOLDS), 2)
    ]


class CrossFitting:
    def __init__(
        self,
        examples: Examples,
        designs: Mapping[str, Design],
        held_out: Sequence[Chosen],
        base: Reference | None = None,
        check: Callable[[], None] = lambda: None,
    ) -> None:
        """The examples' writers join those of `base`. `check` is called often, and may raise to stop."""
        self._examples, self._designs, self._base, self._check = examples, designs, base, check
        folds = [(held, self._fitted(~held)) for held in held_out]
        self._ranges = {script: self._range(folds, script) for script in np.unique(examples.scripts).tolist()}
        self._folds = [(held, replace(fitted, ranges=self._ranges)) for held, fitted in folds]

    def _fitted(self, use: Chosen) -> Reference:
        self._check()
        populations = self._examples.populations(use)
        if self._base:
            populations = {
                family: self._base.populations[family].joined(own) for family, own in populations.items()
            }
        return Reference(self._designs, populations)

    def _range(self, folds: Sequence[tuple[Chosen, Reference]], script: int) -> Range:
        examples, measures, amounts = self._examples, [], []
        for held, fitted in folds:
            own = held & (examples.scripts == script)
            rows = {family: each[own] for family, each in examples.rows.items()}
            measures.append(fitted.strangeness(rows, examples.outside[own], script))
            amounts.append(examples.amounts[own])
        return Range.of(np.vstack(measures), np.concatenate(amounts))

    def reference(self) -> Reference:
        """Of all the writers. Its ranges are those of the held-out examples."""
        return replace(self._fitted(np.ones(len(self._examples.writers), bool)), ranges=self._ranges)

    def scores(self, sides: Sequence[Group], pairs: NDArray[np.intp]) -> tuple[Trials, Chosen]:
        """A column of values for each family, and which of the (n, 2) `pairs` of sides have them.

        A pair has none if it is in two scripts, or if no set holds out both of its writers.
        """
        examples, firsts = self._examples, np.array([group[0] for group in sides])
        rows: dict[str, Array] = {
            family: np.vstack([pooled(own[group], examples.amounts[group]) for group in sides])
            for family, own in examples.rows.items()
        }
        amounts = np.array([examples.amounts[group].sum() for group in sides])
        values = np.full((len(pairs), len(rows)), np.nan)
        for held, fitted in self._folds:
            self._check()
            for script in np.unique(examples.scripts).tolist():
                inside = held[firsts] & (examples.scripts[firsts] == script)
                wanted = inside[pairs].all(1)
                first, second = (np.cumsum(inside) - 1)[pairs[wanted]].T
                chosen = {family: own[inside] for family, own in rows.items()}
                placed = fitted.place(chosen, amounts[inside], script)
                values[wanted] = np.column_stack(
                    [each.against(each)[first, second] for each in placed.values()]
                )
        scored = ~np.isnan(values[:, 0])
        writers = examples.writers[firsts][pairs[scored]]
        return Trials(values[scored], joint_amount(*amounts[pairs[scored]].T), writers), scored
