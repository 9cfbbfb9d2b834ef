"""Pages with three lines by another hand. Both hands are bilevel at 300 dpi, so only the writing differs."""

from dataclasses import dataclass

import cv2
import numpy as np

from inkcase_training.common.datasets import stack_lines
from tests.benchmarks.writer import sets
from tests.benchmarks.writer.pictures import ink_of, line_centres, trimmed

ADDED = 3
FEWEST_OWN_LINES = 6
PAGES = 40  # of each kind
GAP, MARGIN = 12, 60


@dataclass(frozen=True)
class Altered:
    page: sets.Side
    rows: slice  # of the added lines


def _altered(given, name, above, added, below=()):
    """From grey pictures of lines, or of blocks of lines."""
    top = MARGIN + sum(len(each) + GAP for each in above)
    rows = slice(top, top + sum(len(each) + GAP for each in added))
    path = sets.prepared(
        given, f"added/{name}.png", lambda: sets.bilevel(stack_lines([*above, *added, *below], GAP, MARGIN))
    )
    return Altered(sets.single(path, name), rows)


def iam(given, within):
    """The lines are added at the end, or `within` the text."""
    writers = sets.by_writer(sets.iam_lines(given)).values()
    documents = [max(sets.by_document(own).values(), key=len) for own in writers]
    long = [lines for lines in documents if len(lines) >= FEWEST_OWN_LINES]
    pages = []
    for own, other in zip(long[:PAGES], long[PAGES:], strict=False):
        at = len(own) // 2 if within else len(own)
        blocks = ([line.gray() for line in lines] for lines in (own[:at], other[:ADDED], own[at:]))
        pages.append(_altered(given, f"{own[0].name}-{at}", *blocks))
    return pages


def _first_lines(ink):
    """Marks are kept whole, each going with the side of the cut that its centre is on."""
    cut = line_centres(ink)[ADDED - 1 : ADDED + 1].mean()
    _, labels, _, centres = cv2.connectedComponentsWithStats((ink > 0.5).astype(np.uint8))
    return trimmed(ink * (centres[:, 1] < cut)[labels])


def csafe(given):
    """The lines are added at the end. The writers with one page are those whose scans are bilevel."""
    scans = [own[0] for own in sets.by_writer(sets.csafe(given)).values() if len(own) == 1]
    pages = []
    for own, other in zip(scans[:PAGES], scans[PAGES:], strict=False):
        inks = trimmed(ink_of(own.gray())), _first_lines(ink_of(other.gray()))
        pages.append(_altered(given, own.name, *([np.uint8(255 - 255 * ink)] for ink in inks)))
    return pages
