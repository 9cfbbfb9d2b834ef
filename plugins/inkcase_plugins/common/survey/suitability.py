"""Finds the handwriting in a sample, or says why there is none to compare."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from inkcase.ink.tracing import Trace
from inkcase.sdk import Sample, Unsuitable
from inkcase_plugins.common.survey.kinds import RUNNING, Kind
from inkcase_plugins.common.survey.page import Surveyed, survey

SMALLEST_SIDE = 8  # pixels
SMALLEST_SIZE = 4.5  # in the scan's pixels: an x-height of about 9, or ordinary writing at 100 dpi
FEWEST_LETTERS = 1.5
MOST_LETTERS = 12_000
MOST_DRAWN_PIXELS = 60_000_000
# Amid much else, a little "handwriting" is more likely a mistake of the survey's.
FEWEST_AMID_STROKES, LEAST_SHARE_OF_STROKES, FEWEST_AMID_PRINT = 25, 0.25, 6
# On a typed page, an engraved letterhead passes partly for handwriting, and partly for a signature.
FEWEST_ON_TYPED_PAGE, LEAST_SHARE_ON_TYPED_PAGE = 70, 0.7
BLANK = "it is blank, or has only specks, ruling or a picture"
COARSE = "the scan is too coarse for the size of its marks; scan it at 300 dpi"
OVERRULE = "If there is handwriting, mark it as such"
NOT_HANDWRITING = {
    Kind.PRINT: f"it is printed or typed, not handwritten. {OVERRULE}",
    Kind.SIGNATURE: f"it looks like a signature or a scrawl, not running handwriting. {OVERRULE}",
    Kind.NUMERALS: f"it is numerals or maths, not running handwriting. {OVERRULE}",
}


@dataclass(frozen=True)
class Handwriting:
    """Some of a survey's strokes."""

    surveyed: Surveyed
    chosen: NDArray[np.bool_]  # of the survey's path
    writing: Trace

    @property
    def scripts(self) -> NDArray[np.float32]:
        """The chance of each kind in RUNNING."""
        totals = self.surveyed.chances[self.chosen][:, RUNNING].sum(0)
        return totals / (totals.sum() + 1e-12)

    @property
    def doubt(self) -> float:
        """How unsure the survey is of where the strokes run, from 0 to 1."""
        x, y = self.writing.path[:: len(self.writing.path) // 2000 + 1].astype(np.intp).T
        reach = np.arange(-3, 4)
        pen = self.writing.cover
        around = (
            pen.take(((y[:, None] + reach) * pen.shape[1] + x[:, None])[..., None] + reach, mode="clip") / 255
        )
        return float((around * (1 - around)).sum() / around.sum())

    def part(self, keep: NDArray[np.bool_]) -> "Handwriting":
        """With only some points of its path, sized and levelled afresh."""
        chosen = self.chosen.copy()
        chosen[chosen] = keep
        return Handwriting(self.surveyed, chosen, self.surveyed.sized(chosen))


def surveyed(sample: Sample) -> Surveyed:
    if min(sample.gray.shape) < SMALLEST_SIDE:
        raise Unsuitable(BLANK)
    return survey(sample)


def check_size(writing: Trace, smallest: float = SMALLEST_SIZE) -> None:
    """Raises Unsuitable if the size is under `smallest` pixels of the scan, or there is too much ink."""
    if writing.size * writing.scale < smallest:
        raise Unsuitable(COARSE)
    width, height = writing.frame()[1]
    if writing.amount > MOST_LETTERS or width * height > MOST_DRAWN_PIXELS:
        raise Unsuitable("it holds far more marks than a page of handwriting; select a region")


def handwriting(found: Surveyed) -> Handwriting:
    """The running handwriting in a survey's main script. Raises Unsuitable if there is not enough."""
    chosen = found.kinds == found.script
    stroked = found.strokes.amount if found.strokes else 0
    letters = np.bincount(found.kinds, minlength=len(Kind)) * stroked / max(len(chosen), 1)
    own, share = letters[found.script], letters[list(RUNNING)].sum() / max(stroked, 1e-9)
    letters[Kind.PRINT] += found.printed_letters
    if letters.sum() < 0.5:
        raise Unsuitable(BLANK)
    amid_strokes = share < LEAST_SHARE_OF_STROKES or (share < 0.5 and own < FEWEST_AMID_STROKES)
    fewest = FEWEST_ON_TYPED_PAGE if share < LEAST_SHARE_ON_TYPED_PAGE else FEWEST_AMID_PRINT
    amid_print = own < min(fewest, letters[Kind.PRINT])
    if (amid_strokes or amid_print) and not found.overruled.any():
        raise Unsuitable(NOT_HANDWRITING[max(NOT_HANDWRITING, key=lambda kind: letters[kind])])
    if own < FEWEST_LETTERS:
        raise Unsuitable("there is too little writing")
    writing = found.sized(chosen)
    check_size(writing)
    return Handwriting(found, chosen, writing)
