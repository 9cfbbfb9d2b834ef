"""Turns a comparer's score into a likelihood ratio, by amount of writing."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from inkcase.sdk import verbal
from inkcase.sdk.errors import InkcaseError, Unsuitable
from inkcase.sdk.finding import Plot, Series
from inkcase.sdk.likelihood import LikelihoodRatio
from inkcase.sdk.performance import Floats, Performance, Trials, empirical_bounds

FEWEST_WRITERS = 20  # with same-writer pairs from different documents, for each band of amount
AXIS = np.linspace(-6, 6, 49)  # the LLRs at which distributions are kept


@dataclass(frozen=True)
class Band:
    """The calibration at one amount of writing: LLR = slope × score + offset, within the bounds."""

    amount: float
    slope: float
    offset: float
    lower: float
    upper: float
    same: tuple[float, ...]  # the density of same-writer pairs along AXIS
    different: tuple[float, ...]


@dataclass(frozen=True)
class Calibration:
    name: str
    population: str  # who the writers were, for the report
    least: float  # the smallest amount of writing that it speaks for
    bands: tuple[Band, ...]
    validation: tuple[Performance, ...] = ()
    reference: bytes = b""  # from `Refitter.refit`; empty for the comparer's own reference population

    @cached_property
    def _columns(self) -> Floats:
        return np.array([(np.log(b.amount), b.slope, b.offset, b.lower, b.upper) for b in self.bands]).T

    def llrs(self, scores: Floats | float, amounts: Floats | float) -> tuple[Floats, Floats]:
        """Capped and uncapped LLRs, interpolating between bands."""
        knots, *columns = self._columns
        slope, offset, lower, upper = (np.interp(np.log(amounts), knots, column) for column in columns)
        uncapped = slope * scores + offset
        return np.minimum(np.maximum(uncapped, lower), upper), uncapped

    def ratio(self, score: float, amount: float) -> LikelihoodRatio:
        """Raises Unsuitable for less writing than the calibration speaks for."""
        if amount < self.least:
            raise Unsuitable(f"there is less writing than the calibration “{self.name}” covers")
        log10, uncapped = map(float, self.llrs(score, amount))
        return LikelihoodRatio(log10, log10 != uncapped, score, amount, self.name, uncapped)

    def plot(self, log10_lr: float, amount: float) -> Plot:
        """The result placed on the distributions of the nearest band."""
        band = min(self.bands, key=lambda b: abs(np.log(b.amount / amount)))
        top = max(*band.same, *band.different)
        return Plot(
            "The result among reference pairs with about as much writing. The curves are not capped, and "
            "pairs beyond the axis are gathered at its ends.",
            "log10 likelihood ratio",
            "",
            tuple((float(x), f"{x:+}".replace("-", "−") if x else "0") for x in range(-6, 7, 2)),
            ((0, ""), (1.25 * top, "")),
            (
                Series("different writers", tuple(zip(AXIS.tolist(), band.different, strict=True)), "bad"),
                Series("same writer", tuple(zip(AXIS.tolist(), band.same, strict=True)), "good"),
            ),
            (log10_lr, f"LR {verbal.ratio(log10_lr)}"),
        )


def _density(llrs: Floats, weights: Floats) -> tuple[float, ...]:
    bumps = np.exp(-0.5 * ((AXIS[:, None] - np.clip(llrs, AXIS[0], AXIS[-1])) / 0.4) ** 2)
    return tuple(np.round(bumps @ weights, 4).tolist())


def _fit_line(trials: Trials, weights: Floats) -> tuple[float, float]:
    """The slope and offset with the least Cllr.

    A few writers change their hand altogether between documents, and score like strangers. The fit allows
    for such a share, or those pairs would flatten the line for everyone else.
    """
    from scipy.optimize import minimize

    same, centre = trials.same, np.average(trials.values, weights=weights)
    spread = np.sqrt(np.average((trials.values - centre) ** 2, weights=weights))
    scores = (trials.values - centre) / spread
    # Each pair counts a little for the wrong side too, as if a misleading writer had been missed. That keeps
    # the slope finite, and modest, when a small population happens to separate perfectly.
    doubt = 0.25 / np.where(same, *trials.writer_counts())
    truth = np.where(same, 1 - doubt, doubt)

    def cost(fit: Floats) -> float:
        logs = np.logaddexp(fit[0] * scores + fit[1], fit[2])
        return float(weights @ (np.logaddexp(0, logs) - truth * logs))

    slope, offset, _ = minimize(cost, [2, -2, -5], bounds=[(None, None), (None, None), (-12, -3)]).x / np.log(
        10
    )
    return float(slope / spread), float(offset - slope * centre / spread)


def _fit_band(trials: Trials) -> Band:
    same, weights = trials.same, trials.writer_weights()
    slope, offset = _fit_line(trials, weights)
    if slope <= 0:
        raise InkcaseError("Same-writer pairs score no higher than others here. Check the writer labels.")
    llrs = slope * trials.values + offset
    # Pairs that share a writer are not independent, so only more writers can widen the bounds.
    lower, upper = empirical_bounds(llrs, same, weights, trials.writer_counts())
    curves = (_density(llrs[side], weights[side]) for side in (same, ~same))
    return Band(float(np.median(trials.amounts)), slope, offset, lower, upper, *curves)


def repeated_writers(trials: Trials) -> int:
    return trials.writer_counts()[0]


def too_few_writers(count: int, refusal: str = "") -> InkcaseError:
    """`refusal` is a sentence on one of the samples that were not usable."""
    return InkcaseError(
        f"Too few writers: {count} have usable writing in two or more documents, "
        f"and at least {FEWEST_WRITERS} are needed. {refusal}".strip()
    )


def by_amount(trials: Trials, edges: Sequence[float], fewest: int = FEWEST_WRITERS) -> list[Trials]:
    """Trials divided at `edges`. A band with too few writers joins the next one up, or the last."""
    starts: list[float] = []
    start = 0.0
    for end in (*edges, np.inf):
        part = trials[(trials.amounts >= start) & (trials.amounts < end)]
        if repeated_writers(part) >= fewest and not part.same.all():
            starts.append(start)
            start = end
    if not starts:
        raise too_few_writers(repeated_writers(trials))
    return [trials[(trials.amounts >= a) & (trials.amounts < b)] for a, b in pairwise([*starts, np.inf])]


def fit(
    name: str, population: str, scores: Trials, edges: Sequence[float], fewest: int = FEWEST_WRITERS
) -> Calibration:
    """Logistic regression with empirical bounds, in each band of amount."""
    bands = [_fit_band(part) for part in by_amount(scores, edges, fewest)]
    for index in reversed(range(len(bands) - 1)):  # less writing never earns a wider bound than more
        band, above = bands[index], bands[index + 1]
        bands[index] = replace(band, lower=max(band.lower, above.lower), upper=min(band.upper, above.upper))
    return Calibration(name, population, 0.8 * float(np.percentile(scores.amounts, 0.2)), tuple(bands))
