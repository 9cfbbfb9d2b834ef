"""Runs the detector's network, and decodes its output for the 4×4 cells that hold ink."""

from dataclasses import dataclass

import cv2
import numpy as np

import inkcase_models
from inkcase.ink import Mask
from inkcase_plugins.equation.parsing.alphabet import INDEX, LABELS, LEVELS
from inkcase_plugins.equation.parsing.symbols import Array, Indices, Symbols, softmax
from inkcase_plugins.equation.vision.inputs import CELL

NETWORK = "equation/symbols.onnx"
STRIDE = 16  # the sides of the network's input are multiples of this


@dataclass(frozen=True)
class DetectorOutput:
    """The detector's predictions. All but `heat` have one row for each inked cell; lengths are in pixels."""

    heat: Array  # for every cell, inked or not: the chance that a symbol's centre is in it
    where: tuple[Indices, ...]  # rows and columns
    places: Array
    ink: Array
    chances: Array
    levels: Array
    boxes: Array  # of the symbol that each belongs to

    def holding(self, *labels: str) -> Array:
        """For each inked cell, the chance that it holds ink of one of these labels."""
        return self.ink * self.chances[:, [INDEX[label] for label in labels]].sum(1)

    def mean(self, weights: Array, presence: Array) -> Symbols:
        """A symbol for each row of weights."""
        shares = weights / weights.sum(1, keepdims=True)
        level = np.zeros(len(shares), np.float32)
        chances = (shares @ self.chances + softmax(shares @ np.log(self.chances + 1e-8))) / 2
        return Symbols(shares @ self.boxes, chances, shares @ self.levels, presence, level)

    def map(self, values: Array) -> Array:
        """A value for each inked cell, laid out in the shape of `heat`."""
        spread = np.zeros_like(self.heat)
        spread[self.where] = values
        return spread


def run_detector(ink: Mask) -> DetectorOutput:
    """The detector's output for a uint8 (height, width) picture from `inputs.stretched`."""
    ink = cv2.copyMakeBorder(ink, 0, -len(ink) % STRIDE, 0, -ink.shape[1] % STRIDE, cv2.BORDER_CONSTANT)
    answers = inkcase_models.run_network(NETWORK, ink[None])[0]
    inked, heat = np.moveaxis(1 / (1 + np.exp(-answers[..., :2].clip(-30))), -1, 0)
    where = np.nonzero(inked > 0.2)
    places = (np.column_stack(where[::-1]).astype(np.float32) + 0.5) * CELL
    labels, levels, offset, extent = np.split(
        answers[where][:, 2:], np.cumsum([len(LABELS), len(LEVELS), 2]), 1
    )
    centres, half = places + 8 * offset, np.maximum(8 * np.exp(extent.clip(-9, 9) / 2) - 2, 0.5)
    boxes = np.hstack([centres - half, centres + half])
    return DetectorOutput(
        np.ascontiguousarray(heat), where, places, inked[where], softmax(labels), softmax(levels), boxes
    )
