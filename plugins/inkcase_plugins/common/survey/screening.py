"""Tells handwriting from print and from marks that are no writing, and finds which way up it is."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.ink.strokes import piece_means
from inkcase.ink.tracing import SIZE, Trace, moved
from inkcase_models import run_network

# The network's classes: handwriting turned clockwise by 0 to 3 quarters, then these two.
PRINT, OTHER = 4, 5
NETWORK = "writer/ink_kind.onnx"
CELL = 16
ZOOM = 0.5
SURE_OF_TURN = 8.0  # evidence, in nats, needed before writing is turned


@dataclass(frozen=True)
class Screening:
    """What kind of ink a trace holds, and by how many quarter turns clockwise its handwriting is turned."""

    handwritten: NDArray[np.bool_]  # for each point of the path
    printed: float  # the share of the path that is print
    quarter_turns: int


def view(writing: Trace) -> tuple[Mask, NDArray[np.float64]]:
    """The real ink as the network sees it, and the matrix from the trace's pixels to that picture."""
    matrix, size = writing.frame(ZOOM)
    blur = max(0.35 * writing.size / (ZOOM * SIZE), 0.3)
    smooth = cv2.GaussianBlur(writing.cover, (int(2 * blur) * 2 + 1,) * 2, blur)
    return cv2.warpAffine(smooth, matrix[:2], size), matrix


def screen(writing: Trace) -> Screening:
    """Classifies each connected piece of a trace as handwriting, print or other marks."""
    image, matrix = view(writing)
    logits = run_network(NETWORK, image[None])[0]
    logs = logits - np.logaddexp.reduce(logits, -1, keepdims=True)
    x, y = moved(writing.path, matrix).astype(np.intp).T // CELL
    cell = y * logs.shape[1] + x
    ink = np.bincount(cell, minlength=logs[..., 0].size).reshape(logs.shape[:2]).astype(np.float32)
    # A cell's neighbours vote with it, so a round "o" in a handwritten line is not taken for print.
    chances = np.exp(logs) * np.sqrt(ink)[..., None]
    kinds = np.dstack([chances[..., :PRINT].sum(-1), chances[..., PRINT], chances[..., OTHER]])
    kinds = cv2.GaussianBlur(kinds, (0, 0), sigmaX=2.5, sigmaY=0.8, borderType=cv2.BORDER_CONSTANT)
    kinds = kinds.reshape(-1, 3)[cell]
    votes = np.array([piece_means(kind, writing.piece) for kind in kinds.T])
    kind = votes.argmax(0)[writing.piece]
    handwritten = kind == 0
    used = np.unique(cell[handwritten])
    evidence = np.maximum(logs.reshape(-1, logs.shape[-1])[used, :PRINT], -5).sum(0) / 6  # cells overlap
    turns = int(evidence.argmax()) if evidence.max() - evidence[0] > SURE_OF_TURN else 0
    return Screening(handwritten, float(np.mean(kind == 1)), turns)
