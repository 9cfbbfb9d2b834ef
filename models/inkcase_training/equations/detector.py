"""Trains the symbol detector on synthetic sheets and real photos."""

from pathlib import Path

import keras
import numpy as np

from inkcase_training import fitting
from inkcase_training.equations import pupils
from inkcase_training.equations.answers import Example
from inkcase_training.equations.network import Taught, parts
from inkcase_training.equations.sheets import Sheets
from inkcase_training.muon import Muon

STEPS = 18_000
SYNTHETIC_STEPS = 8_000
BATCH = 8
CELLS = 3584  # inked cells in a batch


def batch(rng: np.random.Generator, examples: list[Example]) -> fitting.Batch:
    cells = np.vstack([each.cells for each in examples])
    starts = np.arange(len(examples)) * examples[0].maps[..., 0].size
    cells[:, 0] += np.repeat(starts, [len(each.cells) for each in examples])
    cells = np.pad(rng.permutation(cells)[:CELLS], ((0, max(CELLS - len(cells), 0)), (0, 0)))
    images = np.stack([each.image for each in examples])[..., None] * np.float32(1 / 255)
    return (images, np.stack([each.maps for each in examples]), cells), np.zeros(1, np.float32)


def train(data: Path, cache: Path, out: Path) -> None:
    """Half way, the detector is good enough to place the symbols of real photos, which then join in."""
    fitting.begin()
    sheets, detector, photos = Sheets(data, cache), parts(), list[pupils.Photo]()
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, STEPS - 200, 0.01, warmup_target=2e-3, warmup_steps=200
    )
    taught, optimizer = Taught(detector), Muon(rate, weight_decay=0.1)

    def draw(rng: np.random.Generator) -> fitting.Batch:
        real = [pupils.sheet_of(rng, photos)] if photos and rng.random() < 0.75 else []
        return batch(rng, real + [sheets.make(rng) for _ in range(BATCH - len(real))])

    for steps in (SYNTHETIC_STEPS, STEPS):
        fitting.fit(taught, lambda _, loss: loss, draw, steps, cache / "symbols", optimizer)
        fitting.export(detector, parts, out / "symbols.onnx")
        photos = photos or pupils.photos(data)
