"""All that is measured in one instance of the word "and", before it is compared with anything."""

from dataclasses import replace

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import strokes
from inkcase.ink.isolate import above
from inkcase.ink.tracing import moved
from inkcase.ink.words_by_dilation import find_words
from inkcase.sdk import Features, Sample, Unsuitable
from inkcase_models import run_network
from inkcase_plugins.common.comparison import same_ink
from inkcase_plugins.common.comparison.spaces import Array
from inkcase_plugins.common.survey import screening
from inkcase_plugins.common.survey.suitability import check_size, traced
from inkcase_plugins.writer import keypoints, measures
from inkcase_plugins.writer.gsc import gsc
from inkcase_plugins.writer.word_shape import on_canvas

LETTERS = 3.0
NOT_ONE_WORD = "it is not a single word. Mark each “and” as a region of its own"
NETWORKS = {"cnn": "writer/word_cnn.onnx", "autoencoder": "writer/word_autoencoder.onnx"}
MODELS = [screening.NETWORK, *NETWORKS.values()]


def likeness(bits: Array, is_and: Array) -> float:
    """Below 0 the GSC bits are not those of an "and"; from 1 they are those of an ordinary one."""
    return float(bits @ is_and[1:] + is_and[0])


def worth(likeness: float) -> NDArray[np.float64]:
    """The amount of writing that an instance counts for. An odd or badly cut one says less, either way."""
    return np.array(LETTERS * np.clip(likeness, 0.25, 1))


def extract(sample: Sample) -> tuple[Features, dict[str, Array]]:
    """Facts about the word, with its SIFT keypoints, and the other three families' vectors."""
    writing = traced(sample)
    writing = replace(writing, size=strokes.writing_size(writing.path, writing.piece, 0))
    if writing.amount > 6 * LETTERS or writing.path[:, 1].std() > 4 * writing.size:
        raise Unsuitable(NOT_ONE_WORD)
    check_size(writing, 3.5)
    if writing.amount < LETTERS / 3:
        raise Unsuitable("there is too little writing")
    if screening.screen(writing).printed > 0.8:
        raise Unsuitable("it is printed, not handwritten")
    ink = above(writing.cover, 127)
    large = on_canvas(ink, zoom=2)
    drawing, matrix = writing.standard()
    path = moved(writing.path, matrix)
    facts: Features = {
        "amount": np.array(LETTERS),
        "joining": np.array(measures.letters_per_piece(writing)),
        "measures": measures.by_stretch(writing, matrix, find_words(drawing, path, 0), sample.page.dpi),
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
