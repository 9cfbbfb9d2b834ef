"""Trains the second opinion on symbols cut from the detector's own kind of sheet."""

from pathlib import Path

import keras
import numpy as np

from inkcase_plugins.equation.parsing.symbols import Array, shared_area
from inkcase_plugins.equation.vision.second_opinion import NOTHING, crops
from inkcase_training.common import fitting
from inkcase_training.equation import pupils
from inkcase_training.equation.networks import crop_net, optimizer
from inkcase_training.equation.sheets import Sheets
from inkcase_training.equation.targets import Example

STEPS = 5_000
BATCH = 256


def _wrong_boxes(rng: np.random.Generator, boxes: Array) -> Array:
    """A part of a symbol, two neighbours together, or the gap between them."""
    first = rng.integers(len(boxes), size=len(boxes) // 7 + 1)
    own, other = boxes[first], boxes[np.minimum(first + 1, len(boxes) - 1)]
    extent, share = own[:, 2:] - own[:, :2], rng.uniform(0.1, 0.9, (len(own), 2))
    corner = own[:, :2] + extent * (1 - share) * rng.integers(2, size=share.shape)
    part = np.hstack([corner, corner + extent * share])
    both = np.hstack([np.minimum(own, other)[:, :2], np.maximum(own, other)[:, 2:]])
    wrong = np.choose(rng.choice(3, (len(own), 1), p=[0.6, 0.2, 0.2]), [part, both, (own + other) / 2])
    near = (wrong[:, 2:] - wrong[:, :2]).max(1) < 70
    return wrong[near & (shared_area(wrong, boxes, 2)[0].max(1) < 0.5)].astype(np.float32)


def _cut(rng: np.random.Generator, example: Example) -> list[tuple[np.ndarray, int]]:
    labels, boxes = example.symbols[:, 0].astype(int), example.symbols[:, 2:]
    if not len(boxes):
        return []
    wrong = _wrong_boxes(rng, boxes) if example.maps[..., 2].mean() > 0.93 else boxes[:0]
    spread = np.tile(0.055 * (boxes[:, 2:] - boxes[:, :2]) + 0.5, 2)
    cut = crops(example.image, np.vstack([boxes + rng.normal(0, spread), wrong]))
    return list(zip(cut, [*labels, *[NOTHING] * len(wrong)], strict=True))


def train(data: Path, cache: Path, out: Path) -> None:
    fitting.begin()
    sheets, photos, model = Sheets(data, cache), pupils.photos(data), crop_net()

    def batch(rng: np.random.Generator) -> fitting.Batch:
        cut = _cut(rng, pupils.sheet_of(rng, photos)) if rng.random() < 0.7 else []
        while len(cut) < BATCH:
            cut += _cut(rng, sheets.make(rng))
        images, labels = zip(*cut[:BATCH], strict=True)
        return np.array(images)[..., None] * np.float32(1 / 255), np.eye(model.output_shape[1])[list(labels)]

    loss = keras.losses.CategoricalCrossentropy(from_logits=True, label_smoothing=0.01)
    fitting.fit(model, loss, batch, STEPS, cache / "crops", optimizer(STEPS))
    fitting.export(model, crop_net, out / "crops.onnx")
