"""Trains the symbol detector on synthetic sheets and real photos."""

from pathlib import Path

import numpy as np

from inkcase_training.common import fitting
from inkcase_training.equation import pupils
from inkcase_training.equation.networks import Taught, detector_net, optimizer
from inkcase_training.equation.sheets import Sheets
from inkcase_training.equation.targets import Example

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
    sheets, detector, photos = Sheets(data, cache), detector_net(), list[pupils.Photo]()
    taught, descent = Taught(detector), optimizer(STEPS)

    def draw(rng: np.random.Generator) -> fitting.Batch:
        real = [pupils.sheet_of(rng, photos)] if photos and rng.random() < 0.75 else []
        return batch(rng, real + [sheets.make(rng) for _ in range(BATCH - len(real))])

    for steps in (SYNTHETIC_STEPS, STEPS):
        fitting.fit(taught, fitting.own_loss, draw, steps, cache / "symbols", descent)
        fitting.export(detector, detector_net, out / "symbols.onnx")
        photos = photos or pupils.photos(data)
