"""All that is measured in a sample of any text, before it is compared with anything."""

import numpy as np

import inkcase_models
from inkcase.ink.tracing import moved
from inkcase.ink.words_by_dilation import find_words
from inkcase.sdk import Features, Sample, box
from inkcase_plugins.common.comparison import same_ink
from inkcase_plugins.common.survey import screening
from inkcase_plugins.common.survey.suitability import handwriting
from inkcase_plugins.writer import measures, texture

CODEBOOK = "writer/codebook.npz"
MODELS = [screening.NETWORK, texture.NETWORK, CODEBOOK]


def extract(sample: Sample) -> tuple[Features, dict[str, texture.Array]]:
    """Facts about the sample, and each family's vectors: the whole, then each of its longest words."""
    writing, set_aside = handwriting(sample)
    drawing, matrix = writing.standard()
    path = moved(writing.path, matrix)
    words = find_words(drawing, path, writing.amount)
    corners = words.boxes[:, None, :2] + words.boxes[:, None, 2:] * np.array(box(0, 0, 1, 1))
    to_sample = writing.to_picture @ np.linalg.inv(matrix)
    on_page = corners @ to_sample[:2, :2].T + to_sample[:2, 2] + (sample.area.x + 0.5, sample.area.y + 0.5)
    facts: Features = {
        "amount": np.array(writing.amount),
        "set_aside": np.array(set_aside),
        "degrees": np.array(writing.degrees),
        "joining": np.array(measures.letters_per_piece(writing)),
        "measures": measures.by_stretch(writing, matrix, words, sample.page.dpi),
        "word_corners": on_page.astype(np.float32),
        "word_amounts": words.amounts,
        **same_ink.fingerprint(path, writing.piece),
    }
    return facts, texture.statistics(drawing, words.parts, inkcase_models.arrays(CODEBOOK))
