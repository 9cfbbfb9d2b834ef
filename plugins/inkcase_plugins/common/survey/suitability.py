"""Finds the handwriting in a sample, or says why there is none to compare."""

from inkcase.ink.isolate import isolate
from inkcase.ink.tracing import Trace, trace
from inkcase.sdk import Sample, Unsuitable
from inkcase_plugins.common.survey.screening import screen

SMALLEST_SIZE = 4.5  # in the scan's pixels: an x-height of about 9, or ordinary writing at 100 dpi
FEWEST_LETTERS = 1.5
MOST_LETTERS = 12_000
MOST_DRAWN_PIXELS = 60_000_000
COARSE = "the scan is too coarse for the size of its marks; scan it at 300 dpi"


def traced(sample: Sample) -> Trace:
    """The trace of all of a sample's ink, handwriting or not. Raises Unsuitable if it is blank."""
    ink = isolate(sample.gray) if min(sample.gray.shape) >= 8 else None
    writing = trace(ink) if ink else None
    if not writing:
        raise Unsuitable("it is blank, or has only specks or ruling")
    return writing


def check_size(writing: Trace, smallest: float = SMALLEST_SIZE) -> None:
    """Raises Unsuitable if the size is under `smallest` pixels of the scan, or there is too much ink."""
    if writing.size * writing.to_picture[0, 0] < smallest:
        raise Unsuitable(COARSE)
    width, height = writing.frame()[1]
    if writing.amount > MOST_LETTERS or width * height > MOST_DRAWN_PIXELS:
        raise Unsuitable("it holds far more marks than a page of handwriting; select a region")


def handwriting(sample: Sample) -> tuple[Trace, float]:
    """The levelled handwriting, and the share of all the ink that was set aside as something else."""
    writing = traced(sample)
    check_size(writing, SMALLEST_SIZE / 2)
    found = screen(writing)
    share = float(found.handwritten.mean())
    letters = share * writing.amount
    # Amid much else, a few letters' worth of "handwriting" is more likely a mistake of the screening.
    if (share < 0.5 and letters < 25) or share < 0.08:
        if found.printed > 0.5:
            raise Unsuitable(
                "it is printed, not handwritten. If there is handwriting, draw a region round it"
            )
        raise Unsuitable("its marks are a picture, a drawing or a signature, not running handwriting")
    writing = writing.only(found.handwritten).levelled(found.quarter_turns)
    if writing.amount < FEWEST_LETTERS:
        raise Unsuitable("there is too little writing")
    check_size(writing)
    return writing, 1 - share
