"""What the detector should answer for a sheet."""

from dataclasses import dataclass, field

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase_plugins.equation.parsing.alphabet import BAR, INDEX, PROSE, ROOT
from inkcase_plugins.equation.vision.inputs import CELL

UNSURE = -1  # the class of ink that may or may not be a symbol, where any answer will do
HEIGHT, WIDTH = 192, 320
FINE = 2  # strokes are drawn this many times larger, for pens between whole pixels


@dataclass
class Sheet:
    """`owner` numbers the symbol whose ink is in each cell, from 1, as do the lists."""

    ink: Mask = field(default_factory=lambda: np.zeros((HEIGHT * FINE, WIDTH * FINE), np.uint8))
    owner: Mask = field(default_factory=lambda: np.zeros((HEIGHT // CELL, WIDTH // CELL), np.uint8))
    symbols: list[list[float]] = field(default_factory=lambda: [[0, 0, 0, 0, 1, 1]])  # class, level, box

    def add(self, label: int, level: int, box: list[float]) -> int:
        self.symbols.append([label, level, *box])
        return min(len(self.symbols) - 1, 255)


@dataclass(frozen=True)
class Example:
    """The detector's input, its two maps, and a row of answers for each inked cell."""

    image: Mask
    maps: NDArray[np.float32]  # ink, centres, and where those two count
    cells: NDArray[np.float32]  # flat index, weight, class, level, the box's weight, and the box
    symbols: NDArray[np.float32]  # those that are whole and not bars or roots: class, level and box


def example(ink: Mask, sheet: Sheet) -> Example:
    symbols = np.array(sheet.symbols[:256], np.float32)
    roots = symbols[:, 0] == INDEX[ROOT]  # found by their hooks
    symbols[roots, 4] = np.minimum(symbols[:, 4], symbols[:, 2] + 0.6 * (symbols[:, 5] - symbols[:, 3]))[
        roots
    ]
    centre, extent = (symbols[:, 2:4] + symbols[:, 4:]) / 2, symbols[:, 4:] - symbols[:, 2:4]
    compact = ~np.isin(
        symbols[:, 0], (INDEX[BAR], INDEX[PROSE], UNSURE)
    )  # those are found by their ink alone
    seen = np.minimum(symbols[:, 4:], (WIDTH, HEIGHT)) - np.maximum(symbols[:, 2:4], 0)
    whole = ((seen + 1) / (extent + 1)).clip(0).prod(1) > np.where(compact, 0.7, 0)
    whole &= symbols[:, 0] != UNSURE
    maps = np.zeros((*sheet.owner.shape, 3), np.float32)
    maps[..., 0], maps[..., 2] = sheet.owner > 0, whole[sheet.owner]
    maps[..., 2][
        cv2.dilate((symbols[sheet.owner, 0] == UNSURE).astype(np.uint8), None, iterations=2) > sheet.owner
    ] = 0
    across, down = np.arange(WIDTH // CELL) + 0.5, np.arange(HEIGHT // CELL) + 0.5
    for number in np.flatnonzero(compact[1:]) + 1:
        (x, y), spread = centre[number] / CELL, np.clip(0.13 * extent[number] / CELL, 0.7, 1.3)
        near = np.s_[max(int(y) - 3, 0) : max(int(y) + 4, 0), max(int(x) - 3, 0) : max(int(x) + 4, 0)]
        if whole[number]:
            bump = np.exp(
                -(((down[near[0], None] - y) / spread[1]) ** 2 + ((across[near[1]] - x) / spread[0]) ** 2) / 2
            )
            np.maximum(maps[..., 1][near], bump / bump.max(), out=maps[..., 1][near])
        else:
            maps[..., 2][near] = 0
    index = np.flatnonzero((sheet.owner > 0) & whole[sheet.owner])
    own = sheet.owner.ravel()[index]
    weight = np.minimum((12 / np.bincount(own)[own]) ** 0.7, 4)
    place = (np.column_stack([index % len(across), index // len(across)]) + 0.5) * CELL
    box = np.column_stack([(centre[own] - place) / 8, 2 * np.log((extent[own] + 4) / 16)])
    placing = weight * (compact[own] & (place[:, 0] < symbols[own, 4] + 2 * CELL))
    cells = np.column_stack([index, weight, symbols[own, :2], placing, box])
    return Example(ink, maps, cells.astype(np.float32), symbols[1:][(whole & compact & ~roots)[1:]])
