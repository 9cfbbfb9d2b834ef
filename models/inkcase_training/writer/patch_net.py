"""Trains the text-independent patch network on standard drawings of IAM pages and CEDAR words."""

from pathlib import Path

import keras
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, Points, tracing
from inkcase.ink.isolate import isolate
from inkcase.ink.strokes import at_most
from inkcase_training.common import augment, datasets, fitting
from inkcase_training.writer import networks

PATCH = (48, 144)  # at half the standard size
BATCH = 96
CEDAR_SHARE = 0.22
Drawing = tuple[Mask, Points]  # and places on its ink


def _drawings(rng: np.random.Generator, gray: NDArray[np.uint8], versions: int) -> list[Drawing]:
    """The picture as scanned, then with other pens and papers."""
    drawings = []
    for version in range(versions):
        page = 255 - augment.other_pen(rng, 255 - gray) if version else gray
        ink = isolate(augment.ruled(rng, page) if version == 2 else page)
        if ink and (writing := tracing.trace(ink)):
            drawing, matrix = writing.levelled().standard()
            drawings.append((drawing, tracing.moved(at_most(writing.path, 1500), matrix)))
    return drawings


def _in_a_row(words: list[NDArray[np.uint8]]) -> NDArray[np.uint8]:
    height = max(len(word) for word in words)
    return np.hstack([np.pad(w, ((height - len(w) + 9, 9), (20, 20)), constant_values=255) for w in words])


def train(data: Path, cache: Path, out: Path, steps: int = 11_000) -> None:
    rng = np.random.default_rng(0)
    writers: list[list[Drawing]] = []
    weights: list[float] = []
    for name, share in ((datasets.IAM, 1 - CEDAR_SHARE), (datasets.CEDAR, CEDAR_SHARE)):
        entries = datasets.for_features(name, data, cache)
        sizes = []
        for own in datasets.grouped(entries, lambda e: e.writer).values():
            if name == datasets.IAM:
                documents = datasets.grouped(own, lambda e: e.document).values()
                pages = [
                    datasets.stack_lines([e.gray() for e in d], int(rng.integers(30))) for d in documents
                ]
                writers.append([drawing for page in pages for drawing in _drawings(rng, page, 3)])
            else:
                writers.append(_drawings(rng, _in_a_row([e.gray() for e in own]), 2))
            sizes.append(len(own) ** 0.6)
        weights.extend(share * np.array(sizes) / sum(sizes))
    # CEDAR has writers enough, so only IAM's are multiplied by styles.
    styled = len(writers) - len(sizes)
    classes = len(writers) + styled * (len(augment.STYLES) - 1)

    def batch(rng: np.random.Generator) -> fitting.Batch:
        images, labels = [], []
        for writer in rng.choice(len(writers), BATCH, p=weights):
            drawing, places = writers[writer][rng.integers(len(writers[writer]))]
            style = int(rng.integers(len(augment.STYLES))) if writer < styled and rng.random() < 0.8 else 0
            x, y = places[rng.integers(len(places))] + rng.normal(0, (25, 5))
            matrix = augment.distortion(rng, style, 0.1)
            patch = augment.warp(rng, drawing, (x, y), matrix, (2 * PATCH[0], 2 * PATCH[1]), 0.8)
            images.append(tracing.halved(patch))
            labels.append(len(writers) + (style - 1) * styled + writer if style else writer)
        return augment.as_input(images), np.array(labels)

    fitting.begin()
    cells = networks.patch_net()
    net = networks.pooled(cells, PATCH)
    model = keras.Model(net.input, networks.writer_cosines(net.output, classes))
    fitting.fit(model, networks.margin_loss(0.1), batch, steps, cache / "patch_net")
    fitting.export(cells, networks.patch_net, out / "patch_net.onnx")
