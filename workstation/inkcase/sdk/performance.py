"""How well likelihood ratios perform on pairs whose truth is known. All LLRs are base 10."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkcase.sdk.finding import Table

Floats = NDArray[np.float64]
Truth = NDArray[np.bool_]


@dataclass(frozen=True)
class Trials:
    """Compared pairs: each one's value (a score or an LLR), amount of writing and two writers' numbers."""

    values: Floats
    amounts: Floats
    writers: NDArray[np.intp]  # (n, 2)

    @property
    def same(self) -> Truth:
        return self.writers[:, 0] == self.writers[:, 1]

    def __getitem__(self, keep: Truth) -> "Trials":
        return Trials(self.values[keep], self.amounts[keep], self.writers[keep])

    def writer_weights(self) -> Floats:
        """Weights under which a prolific writer counts for no more than any other. Each class sums to 1.

        In each class a writer has one share. It is divided among the writers that they are paired with, and
        then among the pairs with each.
        """
        span = int(self.writers.max()) + 1
        codes, pairing, repeats = np.unique(
            np.sort(self.writers) @ [span, 1], return_inverse=True, return_counts=True
        )
        first, second = np.divmod(codes, span)
        differ = first != second
        partners = np.bincount(np.append(first[differ], second[differ]), minlength=span)
        shares = np.ones(len(codes))
        shares[differ] = 1 / partners[first[differ]] + 1 / partners[second[differ]]
        return _balanced(self.same, (shares / repeats)[pairing])

    def writer_counts(self) -> tuple[int, int]:
        """How many writers have same-writer pairs, and how many are in different-writer pairs."""
        return len(np.unique(self.writers[self.same])), len(np.unique(self.writers[~self.same]))


def _balanced(same: Truth, weights: Floats | None) -> Floats:
    weights = np.ones(len(same)) if weights is None else weights
    return weights / np.where(same, weights[same].sum(), weights[~same].sum())


def cllr(llrs: Floats, same: Truth, weights: Floats | None = None) -> float:
    """The log-likelihood-ratio cost (Brümmer and du Preez, 2006): 0 is perfect, 1 is no information."""
    costs = np.logaddexp(0, np.where(same, -llrs, llrs) * np.log(10)) / np.log(2)
    return float(costs @ _balanced(same, weights) / 2)


def best_llrs(llrs: Floats, same: Truth, weights: Floats | None = None) -> Floats:
    """The LLRs after the best order-keeping recalibration (pool adjacent violators)."""
    from scipy.optimize import isotonic_regression

    weights = _balanced(same, weights)
    counted = weights > 0
    # Equal LLRs must stay equal, so each distinct value is one point, with the weight of all its pairs.
    values, rank = np.unique(llrs[counted], return_inverse=True)
    totals = np.bincount(rank, weights[counted])
    shares_same = np.bincount(rank, (weights * same)[counted]) / totals
    fitted = isotonic_regression(shares_same, weights=totals).x
    chance = np.clip(np.interp(llrs, values, fitted), 1e-12, 1 - 1e-12)
    return np.log10(chance / (1 - chance))


def error_curve(llrs: Floats, same: Truth, weights: Floats | None = None) -> tuple[Floats, Floats]:
    """The rates of false negatives (rising) and false positives (falling) over every threshold."""
    rank, weights = np.unique(llrs, return_inverse=True)[1], _balanced(same, weights)
    misses, rejections = (np.cumsum(np.bincount(rank, weights * side)) for side in (same, ~same))
    return np.append(0, misses), 1 - np.append(0, rejections)


def equal_error_rate(llrs: Floats, same: Truth, weights: Floats | None = None) -> float:
    misses, alarms = error_curve(llrs, same, weights)
    return float(np.interp(0, misses - alarms, misses))


def empirical_bounds(
    llrs: Floats, same: Truth, weights: Floats | None = None, counts: tuple[int, int] | None = None
) -> tuple[float, float]:
    """The widest LLRs that the data support (ELUB; Vergeer and others, 2016).

    Within them, acting on the LR is better than ignoring it, even with one more misleading observation
    of each kind than was seen. `counts` says how many independent same-writer and different-writer
    observations there are, if not one for each pair. No bound is wider than its count plus one.
    """
    counts = counts or (int(np.sum(same)), int(np.sum(~same)))
    low, high = max(llrs.min(), -np.log10(counts[0] + 1)), min(llrs.max(), np.log10(counts[1] + 1))
    steps = np.arange(min(0, np.floor(low * 100)), max(0, np.floor(high * 100) + 1) + 1) / 100
    misses, alarms = error_curve(llrs, same, weights)
    at = np.searchsorted(np.unique(llrs), steps, "right")
    miss, alarm = ((r[at] * n + 1) / (n + 1) for r, n in zip((misses, alarms), counts, strict=True))
    worse = miss + 10**steps * alarm > np.minimum(10**steps, 1)
    lower = np.max(steps[worse & (steps <= 0)] + 0.01, initial=steps[0])
    upper = np.min(steps[worse & (steps >= 0)] - 0.01, initial=steps[-1])
    return float(min(lower, 0)), float(max(upper, 0))


def figures(llrs: Floats, same: Truth, weights: Floats | None = None) -> dict[str, float]:
    weights = _balanced(same, weights)
    return {
        "cllr": cllr(llrs, same, weights),
        "cllr_min": cllr(best_llrs(llrs, same, weights), same, weights),
        "eer": equal_error_rate(llrs, same, weights),
        "misleading_same": float(weights[same & (llrs <= 0)].sum()),
        "misleading_different": float(weights[~same & (llrs > 0)].sum()),
        "different_over_100": float(weights[~same & (llrs >= 2)].sum()),
    }


@dataclass(frozen=True)
class Performance:
    """Each figure as (value, low, high), the interval being the middle 95% when writers are resampled."""

    label: str
    writers: int
    same_pairs: int
    different_pairs: int
    figures: dict[str, list[float]]


def measure(label: str, trials: Trials, resamples: int = 200) -> Performance:
    """Each writer weighs the same, however many pairs they are in."""
    names, writers = np.unique(trials.writers, return_inverse=True)
    (first, second), same = writers.reshape(-1, 2).T, trials.same
    evenly, rng = trials.writer_weights(), np.random.default_rng(0)
    draws = []
    for _ in range(resamples):
        times = rng.multinomial(len(names), np.full(len(names), 1 / len(names))).astype(float)
        weights = evenly * times[first] * np.where(same, 1, times[second])
        if (drawn := weights > 0)[same].any() and drawn[~same].any():
            draws.append(figures(trials.values[drawn], same[drawn], weights[drawn]))
    found = {
        key: np.round([value, *np.percentile([draw[key] for draw in draws], [2.5, 97.5])], 5).tolist()
        for key, value in figures(trials.values, same, evenly).items()
    }
    return Performance(label, len(names), int(same.sum()), int((~same).sum()), found)


def performance_table(rows: tuple[Performance, ...]) -> Table:
    def cells(row: Performance) -> tuple[str, ...]:
        costs = ("{:.3f} ({:.2f}–{:.2f})".format(*row.figures[key]) for key in ("cllr", "cllr_min"))
        keys = ("eer", "misleading_same", "misleading_different")
        rates = ("{:.1f} ({:.1f}–{:.1f})".format(*100 * np.array(row.figures[key])) for key in keys)
        return row.label, f"{row.writers}; {row.same_pairs:,}; {row.different_pairs:,}", *costs, *rates

    header = (
        *("Comparison", "Writers; same; different pairs", "Cllr", "Cllr-min", "Equal errors per 100"),
        *("Misleading per 100 same", "Misleading per 100 different"),
    )
    return Table("Validation (95% intervals from resampling writers)", header, tuple(map(cells, rows)))
