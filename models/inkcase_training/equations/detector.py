"""Trains the symbol detector on synthetic sheets."""

from pathlib import Path

import keras
import numpy as np

from inkcase_training import fitting
from inkcase_training.equations.network import Taught, parts
from inkcase_training.equations.sheets import Example, Sheets
from inkcase_training.muon import Muon

STEPS = 18_000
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
    fitting.begin()
    sheets, detector = Sheets(data, cache), parts()
    rate = keras.optimizers.schedules.CosineDecay(
        1e-4, STEPS - 200, 0.01, warmup_target=2e-3, warmup_steps=200
    )
    fitting.fit(
        Taught(detector),
        lambda _, loss: loss,
        lambda rng: batch(rng, [sheets.make(rng) for _ in range(BATCH)]),
        STEPS,
        cache / "symbols",
        Muon(rate, weight_decay=0.1),
    )
    fitting.export(detector, parts, out / "symbols.onnx")
