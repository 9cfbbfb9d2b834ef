"""Trains the network that tells handwriting, and its way up, from print and from other marks."""

from pathlib import Path

import keras
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, Points, tracing
from inkcase.ink.isolate import isolate
from inkcase.ink.strokes import at_most
from inkcase_plugins.common.survey import screening
from inkcase_training.common import augment, clutter, datasets, fitting, fonts
from inkcase_training.common.layers import Tensor
from inkcase_training.survey import networks

SIDE = 96
BATCH = 64
View = tuple[Mask, Points]  # and places on its ink


def _views(pages: list[NDArray[np.uint8]]) -> list[View]:
    views = []
    for page in pages:
        if (ink := isolate(page)) and (writing := tracing.trace(ink)) and writing.size > 3:
            image, matrix = screening.view(writing)
            views.append((image, tracing.moved(at_most(writing.path, 400), matrix)))
    return views


def _loss(target: Tensor, logits: Tensor) -> Tensor:
    """Cross-entropy in which an all-zero target counts for nothing. The built-in one's gradient
    breaks on it."""
    return -keras.ops.sum(target * keras.ops.log_softmax(logits), -1)


def train(data: Path, cache: Path, out: Path, steps: int = 6_000) -> None:
    rng = np.random.default_rng(0)
    lines = datasets.for_features(datasets.IAM, data, cache)
    words = datasets.for_features(datasets.CEDAR, data, cache)
    pages = [
        datasets.stack_lines([e.gray() for e in document], int(rng.integers(30)))
        for document in datasets.grouped(lines, lambda e: e.document).values()
    ]
    pages += [np.pad(e.gray(), 9, constant_values=255) for e in words[::30] + lines[::30]]
    handwriting = _views(pages + [255 - augment.other_pen(rng, 255 - page) for page in pages])
    prints = _views([clutter.printed(rng, font) for font in fonts.files(fonts.TEXT) for _ in range(4)])
    others = _views([clutter.no_writing(rng) for _ in range(900)])

    def patch(rng: np.random.Generator, kind: int) -> Mask:
        views = {screening.PRINT: prints, screening.OTHER: others}.get(kind, handwriting)
        image, places = views[rng.integers(len(views))]
        x, y = places[rng.integers(len(places))] + rng.normal(0, 10, 2)
        style = int(rng.integers(len(augment.STYLES))) if views is handwriting and rng.random() < 0.3 else 0
        tilt = rng.normal(0, 0.05)
        matrix = np.array([[1, -tilt], [tilt, 1]]) @ augment.distortion(rng, style, 0.27)
        cut = augment.warp(rng, image, (x, y), matrix, (SIDE, SIDE), 0.3)
        turns = kind if views is handwriting else rng.choice(4, p=[0.61, 0.13, 0.13, 0.13])
        return (np.rot90(cut, -turns) * rng.uniform(0.65, 1)).astype(np.uint8)

    def batch(rng: np.random.Generator) -> fitting.Batch:
        images, targets = [], []
        for _ in range(BATCH):
            kind, second = rng.choice(6, 2, p=[0.3, 0.08, 0.1, 0.08, 0.3, 0.14])
            image, label = patch(rng, kind), np.full((SIDE // screening.CELL,) * 2, kind)
            if rng.random() < 0.3:  # forms and letterheads mix the kinds
                row = rng.integers(1, len(label))
                image[row * screening.CELL :] = patch(rng, second)[row * screening.CELL :]
                image[row * screening.CELL - 2 : row * screening.CELL + 2] = 0
                label[row:] = second
            inked = image.reshape(len(label), screening.CELL, len(label), screening.CELL).mean((1, 3)) > 3
            images.append(image)
            targets.append(np.eye(6, dtype=np.float32)[label] * inked[..., None])
        return augment.as_input(images), np.array(targets)

    fitting.begin()
    net = networks.ink_kind_net()
    fitting.fit(net, _loss, batch, steps, cache / "ink_kind")
    fitting.export(net, networks.ink_kind_net, out / "ink_kind.onnx")
