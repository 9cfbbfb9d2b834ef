"""A second network looks at each candidate alone, centred and at one size, whatever its size on the line."""

from dataclasses import replace

import cv2
import numpy as np

import inkcase_models
from inkcase.ink import Mask
from inkcase_plugins.equation.parsing.alphabet import BAR, INDEX, PROSE, ROOT
from inkcase_plugins.equation.parsing.symbols import Array, softmax
from inkcase_plugins.equation.vision.close_look import FoundLine
from inkcase_plugins.equation.vision.inputs import SIZE

NETWORK = "equation/crops.onnx"
SIDE, FILLED = 40, 26  # of a crop, and of the symbol in it
NOTHING = INDEX[PROSE]  # its answer for a box that does not hold one whole symbol
SHARES = 1.0, 0.5  # of the detector's log chances, and of these
DOUBTING = 0.35  # how far its sense of "nothing" moves the log odds of presence


def crops(ink: Mask, boxes: Array) -> Mask:
    """The classifier's input for (n, 4) boxes in `ink`: uint8 (n, SIDE, SIDE)."""
    centres = (boxes[:, :2] + boxes[:, 2:]) / 2 - 0.5
    steps = np.maximum((boxes[:, 2:] - boxes[:, :2]).max(1) + 2, 0.55 * SIZE) / FILLED
    smooth, cut = cv2.GaussianBlur(ink, (3, 3), 0.7), np.empty((len(boxes), SIDE, SIDE), np.uint8)
    for own, (x, y), step in zip(
        cut, (centres - steps[:, None] * (SIDE - 1) / 2).tolist(), steps.tolist(), strict=True
    ):
        matrix = np.array([[step, 0, x], [0, step, y]])
        cv2.warpAffine(
            smooth if step > 1.4 else ink, matrix, (SIDE, SIDE), own, cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        )
    return cut


def rescored(line: FoundLine) -> FoundLine:
    """The line with each symbol's chances and presence combined from the detector and the classifier."""
    symbols, ink, boxes = line.symbols, line.view.ink, line.symbols.moved(line.view.matrix).boxes
    asked = ~symbols.are(BAR, ROOT)
    if not asked.any():
        return line
    chances, presence = symbols.chances.copy(), symbols.presence.copy()
    second = softmax(inkcase_models.run_network(NETWORK, crops(ink, boxes[asked])))
    nothing = second[:, NOTHING].clip(0.02, 0.98)
    second[:, NOTHING] = 0
    second /= second.sum(1, keepdims=True)
    chances[asked] = softmax(SHARES[0] * np.log(chances[asked] + 1e-6) + SHARES[1] * np.log(second + 1e-4))
    odds = presence[asked] / (1.001 - presence[asked]) * ((1 - nothing) / nothing / 9) ** DOUBTING
    presence[asked] = odds / (1 + odds)
    return replace(line, symbols=replace(symbols, chances=chances, presence=presence))
