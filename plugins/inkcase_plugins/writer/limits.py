"""What the writer comparers were not validated on, and so decline."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from inkcase.sdk import Described, Features
from inkcase_plugins.common.comparison.weighing import Weigher
from inkcase_plugins.common.survey.kinds import RUNNING, TITLES, Kind
from inkcase_plugins.common.survey.suitability import OVERRULE

# The survey's chance that a sample needs to count as being in a script, by letters. Set so that under one in
# a hundred of the calibration writers' samples falls short: a word or two says little of its script.
PLAUSIBLE = ((6, 60), (0.08, 0.5))
MOST_DOUBT = 0.33  # of the survey's about the strokes; the calibration writers' errors rise steeply past it
LEAST_VARIATION = 0.08  # see `repetition.variation`; about one in a thousand calibration samples has less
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
    least = np.interp(float(features["amount"]), *PLAUSIBLE)
    return {kind for kind, chance in zip(RUNNING, features["scripts"], strict=True) if chance >= least}


def flaw(features: Features) -> str:
    """Why a sample is of no use with any reference population; empty if it has no such flaw."""
    if features.get("variation", 1) < LEAST_VARIATION and not features.get("overruled"):
        return FONT
    return UNCLEAR if features["doubt"] > MOST_DOUBT else ""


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
