"""Trains the network that marks lattice points and the inside of grids."""

from pathlib import Path

import cv2
import keras
import numpy as np

from inkcase_plugins.common.grid import inputs
from inkcase_plugins.common.grid.inputs import STRIDE, Gray, Nodes
from inkcase_training.common import augment, clutter, fitting
from inkcase_training.common.layers import Tensor
from inkcase_training.grid import networks
from inkcase_training.grid.glyphs import Faces
from inkcase_training.grid.scenes import KINDS, Studio

SIDE = 224
BATCH = 12
Example = tuple[Gray, list[Nodes]]


def _example(image: Gray, grids: list[Nodes]) -> Example:
    zoom = inputs.LOCATOR_SIDE / max(image.shape)
    return inputs.shrunk(image, zoom), [(nodes + 0.5) * np.float32(zoom) - 0.5 for nodes in grids]


def _crop(rng: np.random.Generator, image: Gray, grids: list[Nodes]) -> tuple[Gray, augment.Array]:
    """A turned and zoomed part of an example, with its two targets."""
    zoom = np.exp(rng.normal(0, 0.15))
    if grids and rng.random() < 0.25:  # as the second, straightened look sees it
        zoom = rng.uniform(20, 30) / inputs.pitch(grids[0])
    centre = rng.random(2) * image.shape[::-1]
    if grids and rng.random() < 0.6:
        centre = grids[0].reshape(-1, 2)[rng.integers(grids[0].size // 2)] + rng.normal(0, 25, 2)
    matrix = cv2.getRotationMatrix2D(
        tuple(centre.tolist()), 90 * int(rng.integers(4)) + rng.choice([0, 0, rng.normal(0, 14)]), zoom
    )
    matrix[:, 2] += SIDE / 2 - centre
    smooth = cv2.GaussianBlur(image, (0, 0), 0.35 / zoom) if zoom < 0.75 else image
    view = cv2.warpAffine(smooth, matrix, (SIDE, SIDE), borderMode=cv2.BORDER_REPLICATE)
    side = SIDE // STRIDE
    heat, inside, axis = np.zeros((side, side), np.float32), np.zeros((side, side), np.uint8), np.arange(side)
    for nodes in grids:
        own = (cv2.transform(nodes, matrix) + 0.5) / STRIDE - 0.5
        outline = np.vstack([own[0], own[:, -1], own[-1, ::-1], own[::-1, 0]])
        cv2.fillPoly(inside, [np.round(outline * 16).astype(np.int32)], (255,), cv2.LINE_AA, 4)
        x, y = own.reshape(-1, 2).T
        spread = np.clip(inputs.pitch(own) / 12, 0.65, 1.5)
        heat += (
            np.exp(-0.5 * ((axis[:, None] - y) / spread) ** 2)
            @ np.exp(-0.5 * ((axis - x[:, None]) / spread) ** 2)
        ).astype(np.float32)
    pictured = cv2.dilate(
        cv2.warpAffine(np.ones_like(image), matrix, (SIDE, SIDE))[2::STRIDE, 2::STRIDE],
        np.ones((3, 3), np.uint8),
    )
    return inputs.evened(view), (np.dstack([np.minimum(heat, 1), inside / 255]) * pictured[..., None]).astype(
        np.float32
    )


def _loss(target: Tensor, logits: Tensor) -> Tensor:
    each = keras.ops.binary_crossentropy(target, logits, from_logits=True)
    return 6 * each[..., 0] + each[..., 1]


def train(data: Path, cache: Path, out: Path, steps: int = 12_000, scenes: int = 3_600) -> None:
    rng, studio = np.random.default_rng(0), Studio(Faces(data))
    made = (studio.scene(rng, KINDS[index % 3]) for index in range(scenes))
    examples = [_example(scene.image, [nodes for _, nodes in scene.grids]) for scene in made]
    examples += [_example(clutter.no_writing(rng), []) for _ in range(scenes // 30)]
    examples += [_example(clutter.printed(rng, font), []) for font in studio.faces.font_files[::6]]

    def batch(rng: np.random.Generator) -> fitting.Batch:
        views, targets = zip(
            *(_crop(rng, *examples[i]) for i in rng.integers(len(examples), size=BATCH)), strict=True
        )
        return augment.as_input(list(views)), np.array(targets)

    fitting.begin()
    net = networks.locator_net()
    fitting.fit(net, _loss, batch, steps, cache / "locator")
    fitting.export(net, networks.locator_net, out / "locator.onnx")
