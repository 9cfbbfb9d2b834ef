"""What is said only of writer comparison: its method and limits, and its table of measures."""

from collections.abc import Sequence

import numpy as np

from inkcase.sdk import Described, Section, Table
from inkcase.sdk.calibration import Calibration
from inkcase.sdk.performance import performance_table
from inkcase_plugins.common.survey.kinds import TITLES, Kind

STYLES = (
    "The samples differ in kind: the questioned writing is mostly {questioned} and the known writing mostly "
    "{known}. One person's print and cursive look like two people, so no more than moderate support for "
    "different writers is claimed. Ask for known writing of the same kind."
)
CALIBRATION = (
    "Samples by one hand are pooled into one model; their ratios are never multiplied. The score "
    "becomes a likelihood ratio by logistic regression on pairs from different documents, by writers whom "
    "the features were not fitted on, for each amount of writing. The ratio is capped at the empirical "
    "bounds (ELUB) that so many writers can support."
)
LIMITS = (
    "The models know natural, running handwriting in the scripts of the reference population. They decline "
    "other scripts, block capitals, numerals, signatures, type, and writing that is unlike the population's, "
    "where they notice it. They do not address disguise, imitation or tracing, nor the effects of age, "
    "illness or posture.",
    "The ratio is score-based, and is relative to the reference population. If the plausible other writers "
    "are more alike than that population (for example relatives, or pupils of one school), it overstates "
    "the support for the same writer.",
)
MEASURES = (
    ("Slant to the right", "{:.0f}", "°"),
    ("Size (about the x-height)", "{:.1f}", " mm"),
    ("Word spacing, in sizes", "{:.1f}", ""),
    ("Stroke width", "{:.2f}", " mm"),
)


def other_scripts(questioned: Kind, known: Kind) -> str:
    return (
        f"the questioned writing is {TITLES[questioned]} and the known writing is {TITLES[known]}. "
        "Ask for known writing in the same script"
    )


def measures(questioned: Sequence[Described], known: Sequence[Described]) -> Table:
    first, second = (
        np.vstack([sample.features["measures"] for sample in side]).T for side in (questioned, known)
    )
    rows = []
    for (name, digits, unit), ours, theirs in zip(MEASURES, first, second, strict=True):
        ours, theirs = ours[~np.isnan(ours)], theirs[~np.isnan(theirs)]
        missing = "scale unknown" if unit == " mm" else "too few words"
        value = digits.format(np.median(ours)) + unit if len(ours) else missing
        ends = dict.fromkeys(map(digits.format, (theirs.min(), theirs.max()))) if len(theirs) else None
        span = " to ".join(ends) + unit if ends else missing
        rows.append((name, value.replace("-", "−"), span.replace("-", "−")))
    return Table("Measures, for comparison by eye", ("Measure", "Questioned", "Known range"), tuple(rows))


def method(account: str, calibration: Calibration) -> tuple[Section, ...]:
    title, words = account.split("\n", 1)
    population = f"The calibration used is “{calibration.name}”. It was fitted on {calibration.population}."
    tables = (performance_table(calibration.validation),) if calibration.validation else ()
    return Section(title, (words, CALIBRATION, population), tables), Section(
        "What writer comparison cannot do", LIMITS
    )
