"""Trains the two learned families for the word "and" to tell writers apart."""

from collections.abc import Callable
from pathlib import Path

import cv2
import keras
import numpy as np

from inkcase_plugins.writer.word.word_shape import CANVAS, on_canvas
from inkcase_training.common import augment, datasets, fitting
from inkcase_training.common.layers import Tensor
from inkcase_training.writer import networks

BATCH = 96
PENS = 6  # renderings of each word, made once; the first is the word as scanned


def _batches(data: Path, cache: Path) -> tuple[Callable[[np.random.Generator], fitting.Batch], int]:
    """A source of (words, writer numbers), and how many writers there are."""
    entries = datasets.for_features(datasets.CEDAR, data, cache)
    names, writers = np.unique([e.writer for e in entries], return_inverse=True)
    rng = np.random.default_rng(0)
    words = []
    for entry in entries:
        ink = np.pad(255 - entry.gray(), 4)
        pens = [ink, *(augment.other_pen(rng, ink, 0.7) for _ in range(PENS - 1))]
        words.append([on_canvas(pen if pen.any() else ink, zoom=2) for pen in pens])

    def batch(rng: np.random.Generator) -> fitting.Batch:
        chosen = rng.integers(len(words), size=BATCH)
        styles = rng.choice(len(augment.STYLES), BATCH, p=[0.44, 0.14, 0.14, 0.14, 0.14])
        images = []
        for index, style in zip(chosen, styles, strict=True):
            word = words[index][rng.integers(PENS)]
            matrix = augment.distortion(rng, style, 0.04) / np.sqrt(augment.STYLES[style][1]) / 2
            centre = (CANVAS[1] + rng.normal(0, 4), CANVAS[0] + rng.normal(0, 3))
            image = augment.warp(rng, cv2.blur(word, (2, 2)), centre, matrix, CANVAS, 0.7)
            if rng.random() < 0.35:  # hide a part, so that no one letter decides
                left, top = rng.integers(CANVAS[1] - 16), rng.integers(CANVAS[0] - 16)
                image[top : top + rng.integers(12, 30), left : left + rng.integers(10, 26)] = 0
            images.append(image)
        return augment.as_input(images), writers[chosen] * len(augment.STYLES) + styles

    return batch, len(names) * len(augment.STYLES)


def train_cnn(data: Path, cache: Path, out: Path, steps: int = 12_000) -> None:
    batch, writers = _batches(data, cache)
    fitting.begin()
    net = networks.word_cnn()
    model = keras.Model(net.input, networks.writer_cosines(net.output, writers))
    fitting.fit(model, networks.margin_loss(0.15), batch, steps, cache / "word_cnn")
    fitting.export(net, networks.word_cnn, out / "word_cnn.onnx")


def train_autoencoder(data: Path, cache: Path, out: Path, steps: int = 6_000) -> None:
    batch, writers = _batches(data, cache)

    def with_targets(rng: np.random.Generator) -> fitting.Batch:
        images, labels = batch(rng)
        half = images.reshape(BATCH, CANVAS[0] // 2, 2, CANVAS[1] // 2, 2, 1).mean((2, 4))
        return images, (labels, half)

    def reconstruction(word: Tensor, rebuilt: Tensor) -> Tensor:
        return 30 * keras.ops.mean(keras.ops.square(word - rebuilt), (1, 2, 3))

    fitting.begin()
    net = networks.word_encoder()
    outputs = (networks.writer_cosines(net.output, writers), networks.word_decoder()(net.output))
    losses = (networks.margin_loss(0.15), reconstruction)
    fitting.fit(keras.Model(net.input, outputs), losses, with_targets, steps, cache / "word_autoencoder")
    fitting.export(net, networks.word_encoder, out / "word_autoencoder.onnx")
