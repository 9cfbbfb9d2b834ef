"""What the writer comparers were not validated on, and so decline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkcase.sdk import Described, Features
from inkcase_plugins.common.comparison.weighing import Weigher
from inkcase_plugins.common.survey.kinds import RUNNING, TITLES, Kind
from inkcase_plugins.common.survey.suitability import OVERRULE

# The survey's chances that a sample needs to be taken as in a script, by letters: a word or two says little.
# About one in a hundred, or fewer, of the calibration writers' pages falls short of each.
LEAST_OWN = ((6, 60), (0.05, 0.3))
LEAST_WITH_KIN = ((6, 60), (0.25, 0.7))  # a script that it never met gets middling chances of several
# How much of which chances counts for a script. Latin and Greek share letters, and both have capitals.
_ALPHABETIC = {Kind.LATIN: 1, Kind.GREEK: 1, Kind.CAPITALS: 0.5}
KIN = {Kind.LATIN: _ALPHABETIC, Kind.GREEK: _ALPHABETIC, Kind.ARABIC: {Kind.ARABIC: 1.0}}
# The survey's doubt about the strokes, by letters, past which the calibration writers' true pairs fail. The
# middle of a broad pen's stroke is less sure with no harm done, so that is allowed more.
MOST_DOUBT = ((6, 60), (0.4, 0.33))
BROAD_PEN, MORE_FOR_BROAD_PEN = 0.55, 0.09  # the stroke's width in sizes, and the doubt that is added
LEAST_VARIATION = 0.1  # see `repetition.variation`; the calibration writers' pages all have more
FONT = f"its letters repeat exactly, like those of a font. {OVERRULE}"
UNCLEAR = (
    "its strokes are too blurred, broken or faint to follow; scan the original at 300 dpi in grey or colour"
)
NOVEL = "it is unlike the reference population's writing, in its forms or in how it was scanned"
ADD_OWN = "“inkcase calibrate” can add a laboratory's own writers"

Scripted = tuple[Described, Kind]  # a usable sample, and the script in which it is taken


def likeliest(features: Features) -> Kind:
    return RUNNING[int(features["scripts"].argmax())]


def plausible(features: Features) -> set[Kind]:
    chances, amount = dict(zip(RUNNING, features["scripts"], strict=True)), float(features["amount"])
    found = {kind for kind, chance in chances.items() if chance >= np.interp(amount, *LEAST_OWN)}
    for script, kin in KIN.items():
        if sum(share * chances[kind] for kind, share in kin.items()) < np.interp(amount, *LEAST_WITH_KIN):
            found.discard(script)
    return found


def flaw(features: Features) -> str:
    """Why a sample is of no use with any reference population; empty if it has no such flaw."""
    if features.get("variation", 1) < LEAST_VARIATION and not features.get("overruled"):
        return FONT
    most = np.interp(features["amount"], *MOST_DOUBT) + MORE_FOR_BROAD_PEN * (
        features.get("boldness", 0) > BROAD_PEN
    )
    return UNCLEAR if features["doubt"] > most else ""


def _not_covered(features: Features, weigher: Weigher) -> str:
    if likeliest(features) in weigher.reference.ranges:
        return "its script is not clear, or it mixes several"
    return f"it is {TITLES[likeliest(features)]}, for which there is no reference population ({ADD_OWN})"


def screened(
    sides: Sequence[Sequence[Described]], weigher: Weigher
) -> list[tuple[list[Scripted], list[Described]]]:
    """For each side, its usable samples, and the others with their refusals.

    A sample whose script is in doubt is taken in the one that most of all the writing seems to be in.
    """
    weight: Counter[Kind] = Counter()
    for sample in (sample for side in sides for sample in side if not sample.refusal):
        weight.update(dict(zip(RUNNING, sample.features["scripts"] * sample.features["amount"], strict=True)))
    found = []
    for side in sides:
        usable, refused = [], []
        for sample in side:
            if sample.refusal:
                refused.append(sample)
            elif refusal := flaw(sample.features):
                refused.append(replace(sample, refusal=refusal))
            elif not (scripts := plausible(sample.features) & set(weigher.reference.ranges)):
                refused.append(replace(sample, refusal=_not_covered(sample.features, weigher)))
            elif weigher.is_novel(sample, script := Kind(max(sorted(scripts), key=weight.__getitem__))):
                refused.append(replace(sample, refusal=f"{NOVEL} ({ADD_OWN})"))
            else:
                usable.append((sample, script))
        found.append((usable, refused))
    return found
