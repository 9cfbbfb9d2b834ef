"""Trains the cell reader on synthetic scenes and on real Sudoku photos, then calibrates its confidence."""

import json
from collections.abc import Iterator
from pathlib import Path

import cv2
import keras
import numpy as np
from numpy.typing import NDArray

from inkcase_models import run_network
from inkcase_plugins.common.grid import cells, inputs, locate
from inkcase_plugins.common.grid.inputs import CELL, EMPTY, HEADS, Gray, Nodes
from inkcase_training.common import augment, fitting
from inkcase_training.common.layers import Model, Tensor
from inkcase_training.grid import networks, photos
from inkcase_training.grid.boards import Board, Rng
from inkcase_training.grid.glyphs import Faces
from inkcase_training.grid.scenes import KINDS, Studio

BATCH = 128
ROOM = 1.25  # pictures are kept this much wider than the network sees, to be shifted and turned
UNKNOWN = -1
Labels = NDArray[np.int8]  # a column for each head
Examples = tuple[Gray, Labels]


def _roomy(gray: Gray, nodes: Nodes, part: tuple[float, float, float], which: NDArray[np.intp]) -> Gray:
    more = part[2] * (ROOM - 1) / 2
    return cells.pictures(
        gray, nodes, (part[0] - more, part[1] - more, part[2] * ROOM), which, round(CELL * ROOM)
    )


def _labels(
    numbers: NDArray[np.int_], handwritten: NDArray[np.int_] | int, block: NDArray[np.bool_] | int
) -> Labels:
    filled = numbers > 0
    columns = (
        numbers // 10,
        np.where(filled, numbers % 10, EMPTY),
        np.where(filled, handwritten, UNKNOWN),
        block,
    )
    return np.column_stack(np.broadcast_arrays(*columns, 0)).astype(np.int8)


def _legible(pictures: Gray, labels: Labels) -> Examples:
    """Without digits that the camera has all but lost, which would teach that a blank cell may hold one."""
    middles = pictures[:, CELL // 3 : -CELL // 3, CELL // 3 : -CELL // 3]
    keep = (np.ptp(middles, axis=(1, 2)) > 9 + 0.07 * middles.mean((1, 2))) | (labels[:, 2] == UNKNOWN)
    return pictures[keep], labels[keep]


def _synthetic(rng: Rng, gray: Gray, board: Board, nodes: Nodes) -> Iterator[Examples]:
    blocks, numbers = board.blocks.ravel(), board.numbers.ravel()
    labels = _labels(numbers, board.handwritten.ravel().astype(int), blocks)
    labels[blocks, :3] = UNKNOWN
    which = np.argsort(rng.random(len(labels)) * np.where(blocks | (numbers > 0), 1, 1.6))[
        : 20 if blocks.any() else 30
    ]
    yield _legible(_roomy(gray, nodes, inputs.WHOLE, which), labels[which])
    for direction, part in enumerate((inputs.DOWN, inputs.ACROSS) if blocks.any() else ()):
        clues = board.clues[..., direction].ravel()
        which = np.flatnonzero(blocks)
        which = which[np.argsort(rng.random(len(which)) * np.where(clues[which] > 0, 1, 2.5))[:14]]
        labels = _labels(clues[which], 0, UNKNOWN)
        labels[:, 4] = UNKNOWN
        yield _legible(_roomy(gray, nodes, part, which), labels)


def _scenes(studio: Studio, rng: Rng, count: int) -> Examples:
    made = (studio.scene(rng, KINDS[index % 3]) for index in range(count))
    pictures, labels = zip(
        *(each for s in made for each in _synthetic(rng, s.image, *s.grids[0])), strict=True
    )
    return np.concatenate(pictures), np.concatenate(labels)


def _agreement(gray: Gray, nodes: Nodes, numbers: NDArray[np.int_]) -> float:
    """How alike the cells look that the truth gives the same digit. It is highest the right way up."""
    middles = cells.pictures(gray, nodes, (0.18, 0.18, 0.64), np.flatnonzero(numbers), 10).reshape(-1, 100)
    same = np.triu(numbers[numbers > 0] == numbers[numbers > 0, None], 1)
    return float(np.nanmean(np.atleast_2d(np.corrcoef(middles + np.linspace(0, 0.01, 100)))[same]))


def _real(data: Path) -> Examples:
    """Wicht's photos are all print, and some lie on their side or their head."""
    pictures, labels = [], []
    for name in photos.TRAINED_SETS:
        wicht = name == "sudoku/wicht"
        for photo in photos.for_training(data, name):
            gray, numbers = photo.gray(), photo.numbers.ravel()
            for nodes in [n for n in locate.find_grids(gray) if n.shape[:2] == (10, 10)][:1]:
                turned = [np.ascontiguousarray(np.rot90(nodes, turns)) for turns in range(4 if wicht else 1)]
                upright = turned[int(np.argmax([_agreement(gray, each, numbers) for each in turned]))]
                pictures.append(_roomy(gray, upright, inputs.WHOLE, np.arange(81)))
                labels.append(_labels(numbers, 0 if wicht else UNKNOWN, 0))
    return np.concatenate(pictures), np.concatenate(labels)


def _seen(rng: Rng, examples: Examples, count: int, real: bool = False) -> Examples:
    """As a slightly misplaced lattice would cut them; some lie on their side or their head."""
    chosen = rng.integers(len(examples[0]), size=count)
    labels, views = examples[1][chosen], np.empty((count, CELL, CELL), np.uint8)
    shapes = (np.eye(2) + rng.normal(0, 0.05 if real else 0.025, (count, 2, 2))) * rng.normal(
        1, 0.035, (count, 1, 1)
    )
    shifts = (
        (CELL * ROOM - 1) / 2
        + rng.normal(0, 2.0 if real else 1.5, (count, 2))
        - shapes.sum(2) * (CELL - 1) / 2
    )
    turns = (
        rng.integers(1, 4, count) * (rng.random(count) < 1 - inputs.TURN_PRIOR[0]) * (labels[:, 3] != UNKNOWN)
    )
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    for index, matrix in enumerate(np.dstack([shapes, shifts])):
        view = cv2.warpAffine(
            examples[0][chosen[index]], matrix, (CELL, CELL), flags=flags, borderMode=cv2.BORDER_REPLICATE
        )
        if real and rng.random() < 0.3:
            view = cv2.GaussianBlur(view, (0, 0), rng.uniform(0.5, 1.5))
        views[index] = np.rot90(view, -turns[index])
    labels[(turns > 0) & (labels[:, 1] != EMPTY), :3] = UNKNOWN
    labels[:, 4] = np.where(labels[:, 4] == UNKNOWN, UNKNOWN, turns)
    return inputs.standardised(views), labels


def _loss(labels: Tensor, logits: Tensor) -> Tensor:
    ops, total, start = keras.ops, 0, 0
    for column, (size, weight) in enumerate(zip(HEADS.values(), (1, 1, 0.3, 0.7, 0.3), strict=True)):
        target = ops.one_hot(ops.cast(labels[:, column], "int32"), size)  # all zero where unknown
        total -= weight * ops.sum(target * ops.log_softmax(logits[:, start : start + size]), -1)
        start += size
    return total


def _temperature(examples: Examples) -> float:
    """The one that makes the numbers' probabilities truest."""
    views, labels = _seen(np.random.default_rng(0), examples, 12_000)
    views, labels = views[labels[:, 1] >= 0], labels[labels[:, 1] >= 0]
    logits = np.vstack([run_network(cells.NETWORK, part) for part in np.array_split(views, 40)])

    def cost(temperature: float) -> float:
        chances, rows = cells.Chances.of(logits, temperature), np.arange(len(labels))
        return -float(
            np.log(chances.tens[rows, labels[:, 0]] * chances.units[rows, labels[:, 1]] + 1e-9).mean()
        )

    return round(float(min(np.arange(0.7, 2.5, 0.05), key=cost)), 2)


def train(data: Path, cache: Path, out: Path, steps: int = 26_000, scenes: int = 9_000) -> None:
    rng = np.random.default_rng(1)
    real, synthetic = _real(data), _scenes(Studio(Faces(data)), rng, scenes)
    print(f"{len(real[0])} real and {len(synthetic[0])} synthetic cells", flush=True)

    def batch(rng: Rng) -> fitting.Batch:
        parts = _seen(rng, synthetic, BATCH - BATCH // 6), _seen(rng, real, BATCH // 6, real=True)
        return augment.as_input([view for views, _ in parts for view in views]), np.vstack(
            [labels for _, labels in parts]
        )

    def build() -> Model:
        return networks.cell_net(CELL, sum(HEADS.values()))

    fitting.begin()
    fitting.fit(net := build(), _loss, batch, steps, cache / "cells")
    fitting.export(net, build, out / "cells.onnx")
    unseen = _scenes(Studio(Faces(data, held_out=True)), rng, 400)
    (out / "cells.json").write_text(json.dumps({"temperature": _temperature(unseen)}) + "\n")
