"""All that is measured in one instance of the word "and", before it is compared with anything."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import strokes
from inkcase.ink.isolate import above
from inkcase.ink.tracing import moved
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
    """All the pen's strokes. Three letters say little of their kind, so only a plain case is declined."""
    if not surveyed.strokes:
        raise Unsuitable(NOT_HANDWRITING[Kind.PRINT] if surveyed.printed_letters > 1 else BLANK)
    everything = np.ones(len(surveyed.kinds), bool)
    writing = replace(surveyed.sized(everything), degrees=0)
    if writing.amount > 6 * LETTERS or writing.path[:, 1].std() > 4 * writing.size:
        raise Unsuitable(NOT_ONE_WORD)
    check_size(writing, SMALLEST_SIZE)
    if writing.amount < LETTERS / 3:
        raise Unsuitable("there is too little writing")
    chances = surveyed.chances.mean(0)
    if chances[[Kind.LATIN, Kind.CAPITALS]].sum() < LEAST_LATIN and not surveyed.overruled.any():
        raise Unsuitable(f"it looks like {TITLES[Kind(chances.argmax())]}, not the handwritten word “and”")
    return Handwriting(surveyed, everything, writing)


def extract(sample: Sample) -> tuple[Features, dict[str, Array]]:
    """Facts about the word, with its SIFT keypoints, and the other three families' vectors."""
    found = _word(surveyed(sample))
    writing = found.writing
    ink = real_ink(sample.gray, writing, Region(0, 0, *sample.gray.shape[::-1]))
    if not ink.any():
        raise Unsuitable(BLANK)
    large = on_canvas(np.ascontiguousarray(np.rot90(ink, found.surveyed.framed.turns)), zoom=2)
    drawing, matrix = writing.standard()
    path = moved(writing.path, matrix)
    facts: Features = {
        **measures.common_facts(sample, found, matrix, find_words(drawing, path, 0)),
        "amount": np.array(LETTERS),
        "scripts": np.array([kind == Kind.LATIN for kind in RUNNING], np.float32),
        "boldness": np.array(strokes.stroke_width(above(large, 127))),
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
