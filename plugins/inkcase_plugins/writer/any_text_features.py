"""All that is measured in a sample of any text, before it is compared with anything."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

import inkcase_models
from inkcase.ink import Points
from inkcase.ink.tracing import SIZE, Trace, moved
from inkcase.ink.words_by_dilation import find_words
from inkcase.sdk import Features, Sample, box
from inkcase_plugins.common.comparison import same_ink
from inkcase_plugins.common.survey import network
from inkcase_plugins.common.survey.account import on_page
from inkcase_plugins.common.survey.lines import STEP, find_lines
from inkcase_plugins.common.survey.repetition import variation
from inkcase_plugins.common.survey.suitability import Handwriting
from inkcase_plugins.writer import measures, texture

CODEBOOK = "writer/codebook.npz"
MODELS = [network.NETWORK, texture.NETWORK, CODEBOOK]
MOST_LINES = 120  # past this, neighbouring ones are taken together


@dataclass(frozen=True)
class Vectors:
    """One family's vectors, each shaped (rows, dimensions)."""

    whole: texture.Array
    words: texture.Array
    lines: texture.Array


class Drawn:
    """A trace's standard drawing, divided into words and lines."""

    def __init__(self, writing: Trace) -> None:
        self.writing = writing
        self.drawing, self.matrix = writing.standard()
        self.path = moved(writing.path, self.matrix)
        self.words = find_words(self.drawing, self.path, writing.amount)
        lines = find_lines(self.drawing)
        self._lines = lines // (lines.max() // MOST_LINES + 1)
        x, y = self.path.astype(np.intp).T // STEP
        self.line_of: NDArray[np.int32] = self._lines[y, x]  # for each point of the path
        counts = np.bincount(self.line_of, minlength=self._lines.max() + 1)
        self.line_amounts = (counts * writing.amount / len(self.path)).astype(np.float32)

    @cached_property
    def vectors(self) -> dict[str, Vectors]:
        """One pass sums each family's statistics over the parts that words and lines cut each other into."""
        lines = len(self.line_amounts)
        codes = self.words.parts * lines + self._lines
        present = np.flatnonzero(np.bincount(codes.ravel()))
        numbers = np.zeros(present[-1] + 1, np.int32)
        numbers[present] = np.arange(len(present))
        word, line = np.divmod(present, lines)
        groups = (
            np.ones((1, len(present))),
            word == np.arange(1, len(self.words.amounts) + 1)[:, None],
            line == np.arange(lines)[:, None],
        )
        sums = texture.statistics(self.drawing, numbers[codes], inkcase_models.arrays(CODEBOOK))
        return {
            family: Vectors(*(texture.normalized(group.astype(np.float32) @ rows) for group in groups))
            for family, rows in sums.items()
        }

    def on_page(self, sample: Sample, corners: Points) -> NDArray[np.float32]:
        """(n, 2) points of the drawing as places on the sample's page."""
        to_picture = self.writing.to_picture @ np.linalg.inv(self.matrix)
        return np.array(on_page(sample, moved(corners, to_picture)) if len(corners) else (), np.float32)

    def runs(self, sample: Sample, lines: NDArray[np.bool_]) -> Features:
        """Each unbroken run of some lines: its first and last line's numbers, and its corners on the page."""
        inked = np.flatnonzero(self.line_amounts > 0)
        ends = np.flatnonzero(np.diff(lines[inked], prepend=False, append=False)).reshape(-1, 2)
        outlines = []
        for start, end in ends:
            path = self.path[np.isin(self.line_of, inked[start:end])]
            low, high = path.min(0) - SIZE / 3, path.max(0) + SIZE / 3
            outlines.append(self.on_page(sample, np.array(box(*low, *(high - low)), np.float32)))
        return {"line_runs": ends + np.array([1, 0]), "outlines": np.array(outlines)}


def facts(sample: Sample, found: Handwriting, drawn: Drawn) -> Features:
    boxes = drawn.words.boxes
    corners = boxes[:, None, :2] + boxes[:, None, 2:] * np.array(box(0, 0, 1, 1), np.float32)
    return {
        **measures.common_facts(sample, found, drawn.matrix, drawn.words),
        "word_corners": drawn.on_page(sample, corners.reshape(-1, 2)).reshape(-1, 4, 2),
        "page_size": np.array([sample.page.width, sample.page.height]),
        "variation": np.array(variation(drawn.drawing)),
        "word_amounts": drawn.words.amounts,
        **same_ink.fingerprint(drawn.path, found.writing.piece),
    }
