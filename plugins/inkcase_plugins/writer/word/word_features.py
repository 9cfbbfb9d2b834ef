"""All that is measured in one instance of the word "and", before it is compared with anything."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, strokes
from inkcase.ink.isolate import above
from inkcase.ink.tracing import SIZE, Trace, moved
from inkcase.ink.words_by_dilation import find_words
from inkcase.sdk import Features, Region, Sample, Unsuitable
from inkcase_models import run_network
from inkcase_plugins.common.comparison import same_ink
from inkcase_plugins.common.comparison.spaces import Array
from inkcase_plugins.common.survey import network
from inkcase_plugins.common.survey.kinds import RUNNING, TITLES, Kind
from inkcase_plugins.common.survey.page import Surveyed
from inkcase_plugins.common.survey.real_ink import real_ink
from inkcase_plugins.common.survey.suitability import (
    BLANK,
    NOT_HANDWRITING,
    Handwriting,
    check_size,
    surveyed,
)
from inkcase_plugins.writer import measures
from inkcase_plugins.writer.word import keypoints
from inkcase_plugins.writer.word.gsc import gsc
from inkcase_plugins.writer.word.word_shape import on_canvas

LETTERS = 3.0
SMALLEST_SIZE = 3.5  # pixels of the scan
SHORTEST_PIECE = 0.6  # in sizes; “and” has no dots, so anything shorter is the paper's
FINEST_PEN, USUAL_PEN, BROADEST_PEN = 0.16, 0.3, 0.5  # widths of strokes, in sizes
REDRAWN_ZOOM = 2.5
LEAST_LATIN = 0.05  # the survey's chance of Latin handwriting
NOT_ONE_WORD = "it is not a single word. Mark each “and” as a region of its own"
NETWORKS = {"cnn": "writer/word_cnn.onnx", "autoencoder": "writer/word_autoencoder.onnx"}
MODELS = [network.NETWORK, *NETWORKS.values()]


def likeness(bits: Array, is_and: Array) -> float:
    """Below 0 the GSC bits are not those of an "and"; from 1 they are those of an ordinary one."""
    return float(bits @ is_and[1:] + is_and[0])


def worth(likeness: float) -> NDArray[np.float64]:
    """The amount of writing that an instance counts for. An odd or badly cut one says less, either way."""
    return np.array(LETTERS * np.clip(likeness, 0.25, 1))


def _word(surveyed: Surveyed) -> Handwriting:
    """The pen's strokes. Three letters say little of their kind, so only a plain case is declined."""
    if not surveyed.strokes:
        raise Unsuitable(NOT_HANDWRITING[Kind.PRINT] if surveyed.printed_letters > 1 else BLANK)
    pieces = surveyed.strokes.piece
    chosen = np.bincount(pieces)[pieces] >= SHORTEST_PIECE * SIZE
    if not chosen.any():
        raise Unsuitable(BLANK)
    writing = replace(surveyed.sized(chosen), degrees=0)
    if writing.amount > 6 * LETTERS or writing.path[:, 1].std() > 4 * writing.size:
        raise Unsuitable(NOT_ONE_WORD)
    check_size(writing, SMALLEST_SIZE)
    if writing.amount < LETTERS / 3:
        raise Unsuitable("there is too little writing")
    chances = surveyed.chances.mean(0)
    if chances[[Kind.LATIN, Kind.CAPITALS]].sum() < LEAST_LATIN and not surveyed.overruled.any():
        raise Unsuitable(f"it looks like {TITLES[Kind(chances.argmax())]}, not the handwritten word “and”")
    return Handwriting(surveyed, chosen, writing)


def _redrawn(writing: Trace) -> Mask:
    """The path in an ordinary pen."""
    matrix, (width, height) = writing.frame(REDRAWN_ZOOM)
    paper = np.full((height, width), 255, np.uint8)
    x, y = np.round(moved(writing.path, matrix)).astype(np.intp).T
    paper[y, x] = 0
    size = REDRAWN_ZOOM * SIZE
    ink = (cv2.distanceTransform(paper, cv2.DIST_L2, 5) <= USUAL_PEN * size / 2) * np.uint8(255)
    return above(cv2.GaussianBlur(ink, (0, 0), size / 14), 127)


def _ink(gray: Mask, found: Handwriting) -> Mask:
    """The word's real ink, upright, which says more than its path does.

    Where a broad pen, dithering or ruling has shaped that ink, two words would share it like a habit.
    Then the path is used.
    """
    writing, framed = found.writing, found.surveyed.framed
    ink = real_ink(gray, writing, Region(0, 0, *gray.shape[::-1]))
    ruled = (framed.maps.kinds.argmax(-1) == Kind.RULING).any()
    width = strokes.stroke_width(ink) / writing.scale / writing.size if ink.any() else 0
    if ruled or not FINEST_PEN < width < BROADEST_PEN:
        return _redrawn(writing)
    return np.ascontiguousarray(np.rot90(ink, framed.turns))


def extract(sample: Sample) -> tuple[Features, dict[str, Array]]:
    """Facts about the word, with its SIFT keypoints, and the other three families' vectors."""
    found = _word(surveyed(sample))
    writing = found.writing
    large = on_canvas(_ink(sample.gray, found), zoom=2)
    drawing, matrix = writing.standard()
    path = moved(writing.path, matrix)
    facts: Features = {
        **measures.common_facts(sample, found, matrix, find_words(drawing, path, 0)),
        "amount": np.array(LETTERS),
        "scripts": np.array([kind == Kind.LATIN for kind in RUNNING], np.float32),
        "word": large,
        **keypoints.detect(large),
        **same_ink.fingerprint(path, writing.piece),
    }
    # Made as the training pictures were: from the large canvas, and averaged over small shifts.
    soft = cv2.blur(large, (2, 2))
    views = np.array(
        [soft[1::2, 1::2], np.roll(soft, (2, 3), (0, 1))[::2, ::2], np.roll(soft, (-1, -2), (0, 1))[::2, ::2]]
    )
    vectors = {family: run_network(name, views).mean(0, keepdims=True) for family, name in NETWORKS.items()}
    return facts, vectors | {"gsc": gsc(above(large, 100))[None].astype(np.float32)}
