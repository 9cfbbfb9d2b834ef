"""The real puzzle photos, and which of them training may see."""

import json
import zlib
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from inkcase.imaging.decode.document import Document
from inkcase_plugins.common.grid.inputs import Gray

TRAINED_SETS = ("sudoku/wicht", "sudoku/kubiesa", "sudoku/rozet")
PENCIL_MARKS = 10


@dataclass(frozen=True)
class Photo:
    path: Path
    grid: list[list[int | str]]
    held_out: bool

    def gray(self) -> Gray:
        return Document(self.path.read_bytes(), self.path.name).page(1).gray

    @property
    def numbers(self) -> NDArray[np.int_]:
        return np.array(self.grid, int)


def load(data: Path, name: str) -> list[Photo]:
    """A set's own split is kept. Otherwise two in five *puzzles* are held out, with all their photos."""
    photos = []
    for line in (data / name / "truth.jsonl").read_text("utf-8").splitlines():
        truth = json.loads(line)
        grid = truth["grid"]
        if "split" in truth:
            grid = [[0 if cell == PENCIL_MARKS else cell for cell in row] for row in grid]
        by_puzzle = name not in TRAINED_SETS or zlib.crc32(json.dumps(grid).encode()) % 5 < 2
        photos.append(
            Photo(
                data / name / truth["file"],
                grid,
                truth["split"] != "train" if "split" in truth else by_puzzle,
            )
        )
    return photos


def for_training(data: Path, name: str) -> list[Photo]:
    """The photos of a set that are not held out. A set that is only for measuring has none."""
    return [photo for photo in load(data, name) if not photo.held_out]
