"""Reads the cells of a located grid, and finds which way up it is."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from inkcase_models import record, run_network
from inkcase_plugins.common.grid import inputs
from inkcase_plugins.common.grid.inputs import EMPTY, HEADS, Gray, Nodes

NETWORK = "grid/cells.onnx"
CALIBRATION = "grid/cells.json"
UPRIGHT_START = 8.0  # most pages are upright, so turning one takes the votes of two clear digits
Array = NDArray[np.float32]


@dataclass(frozen=True)
class Chances:
    """The cell network's calibrated probabilities, a row for each picture."""

    tens: Array
    units: Array
    handwritten: Array
    block: Array
    turn: Array

    @classmethod
    def of(cls, logits: Array, temperature: float) -> "Chances":
        heads = np.split(logits / np.float32(temperature), np.cumsum(list(HEADS.values()))[:-1], 1)
        return cls(*(np.exp(head - np.logaddexp.reduce(head, 1, keepdims=True)) for head in heads))

    @cached_property
    def numbers(self) -> Array:
        """Of each number from 0 to 99. An empty cell counts as 0."""
        chances = (self.tens[:, :, None] * self.units[:, None, :EMPTY]).reshape(-1, 100)
        chances[:, 0] += self.units[:, EMPTY]
        return chances


def pictures(
    gray: Gray,
    nodes: Nodes,
    part: tuple[float, float, float],
    which: NDArray[np.intp] | slice = slice(None),
    side: int = inputs.CELL,
) -> Gray:
    """One part of each cell in `which`, straightened: uint8 (cells, side, side)."""
    zoom = side / part[2] / inputs.pitch(nodes)
    if zoom < 0.7:  # reduce first, or thin strokes would fall between the samples
        small = inputs.shrunk(gray, 1.15 * zoom)
        scale = np.array(small.shape[::-1], np.float32) / np.array(gray.shape[::-1], np.float32)
        gray, nodes = small, (nodes + 0.5) * scale - 0.5
    return inputs.cut(gray, inputs.quads(nodes)[which], part, side)


def read(
    gray: Gray, nodes: Nodes, part: tuple[float, float, float], which: NDArray[np.intp] | slice = slice(None)
) -> Chances:
    """Runs the cell network on one part of each cell in `which`."""
    logits = run_network(NETWORK, inputs.standardised(pictures(gray, nodes, part, which)))
    return Chances.of(logits, record(CALIBRATION)["temperature"])


@dataclass(frozen=True, eq=False)
class Grid:
    """An upright grid and what is in its cells, row by row."""

    gray: Gray
    nodes: Nodes
    cells: Chances

    @property
    def shape(self) -> tuple[int, int]:
        return self.nodes.shape[0] - 1, self.nodes.shape[1] - 1


def upright(gray: Gray, nodes: Nodes) -> Grid:
    """Reads a grid's cells, after turning it by the quarter turn that its digits vote for."""
    cells = read(gray, nodes, inputs.WHOLE)
    votes = np.log(cells.turn / inputs.TURN_PRIOR + 0.1).sum(0) + np.array([UPRIGHT_START, 0, 0, 0])
    if turns := int(votes.argmax()):
        nodes = np.ascontiguousarray(np.rot90(nodes, turns))
        cells = read(gray, nodes, inputs.WHOLE)
    return Grid(gray, nodes, cells)
