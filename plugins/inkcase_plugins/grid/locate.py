"""Finds the grids in a picture: a learned first look, then a closer one at each grid, straightened."""

from collections.abc import Iterator
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase_models import run_network
from inkcase_plugins.grid import inputs, lattice
from inkcase_plugins.grid.inputs import STRIDE, Gray, Nodes
from inkcase_plugins.grid.lattice import Floats, Lattice

NETWORK = "grid/locator.onnx"
BORDER = 16  # added round a picture, since a screenshot's grid may reach its edge
CLOSE_PITCH = 24  # pixels to a cell in the closer look
MOST_POINTS = 2_500
MOST_GRIDS = 12
MOST_SEEDS = 30


class _Look:
    """The locator's answer for one picture."""

    def __init__(self, gray: Gray) -> None:
        more = [BORDER + -(side + 2 * BORDER) % 32 for side in gray.shape]
        padded = cv2.copyMakeBorder(gray, BORDER, more[0], BORDER, more[1], cv2.BORDER_REPLICATE)
        logits = run_network(NETWORK, inputs.evened(padded)[None])[0]
        heat, self._inside = np.ascontiguousarray(
            1 / (1 + np.exp(-np.clip(logits, -30, 30))).transpose(2, 0, 1)
        )
        smooth = cv2.GaussianBlur(heat, (3, 3), 0.6)
        y, x = np.nonzero(
            ((smooth >= cv2.dilate(smooth, np.ones((3, 3), np.uint8))) & (heat > 0.16))[1:-1, 1:-1]
        )
        best = np.argsort(-heat[y + 1, x + 1])[:MOST_POINTS]
        y, x, logs = y[best] + 1, x[best] + 1, np.log(smooth + 1e-6)

        def peak(before: Floats, after: Floats) -> Floats:
            return (after - before) / (2 * (2 * logs[y, x] - before - after) + 1e-6)

        found = np.column_stack(
            [x + peak(logs[y, x - 1], logs[y, x + 1]), y + peak(logs[y - 1, x], logs[y + 1, x])]
        )
        self.points: Floats = (found + 0.5) * STRIDE - 0.5 - BORDER
        self.strengths: Floats = heat[y, x]

    def inside(self, points: NDArray[np.floating]) -> Floats:
        """For an image of points, how surely each lies within a grid."""
        return cv2.remap(
            self._inside, ((points + BORDER + 0.5) / STRIDE - 0.5).astype(np.float32), None, cv2.INTER_LINEAR
        )

    def bounded(self, found: Lattice) -> Nodes | None:
        """The lattice's nodes, without the rows and columns at its edges that are not in the grid."""
        low, high = found.places.min(0) - 1, found.places.max(0) + 1
        nodes = found.nodes(low, high)
        cells = self.inside((nodes[:-1, :-1] + nodes[1:, 1:] + nodes[1:, :-1] + nodes[:-1, 1:]) / 4)
        seen = np.zeros(nodes.shape[:2])
        seen[tuple((found.places - low).T[::-1])] = 1
        while min(cells.shape) >= 2:
            edges: list[tuple[Any, Any]] = [
                (np.s_[0], np.s_[1:]),
                (np.s_[-1], np.s_[:-1]),
                (np.s_[:, 0], np.s_[:, 1:]),
                (np.s_[:, -1], np.s_[:, :-1]),
            ]
            support = [0.65 * cells[edge].mean() + 0.35 * seen[edge].mean() for edge, _ in edges]
            if min(support) > 0.5:
                return nodes
            rest = edges[int(np.argmin(support))][1]
            nodes, cells, seen = nodes[rest], cells[rest], seen[rest]
        return None

    def grids(self) -> Iterator[Nodes]:
        used, tries = np.zeros(len(self.points), bool), 0
        for start, steps in lattice.seeds(self.points, self.strengths):
            if used[start] or (tries := tries + 1) > MOST_SEEDS:
                continue
            found, members = lattice.grow(self.points, start, steps)
            fresh = np.mean(~used[members])
            used[members] = True
            if len(members) >= 9 and fresh > 0.3 and (nodes := self.bounded(found)) is not None:
                yield nodes


def outline(nodes: Nodes) -> Nodes:
    """The four corners, clockwise from the top left."""
    return nodes[[0, 0, -1, -1], [0, -1, -1, 0]]


def area(nodes: Nodes) -> float:
    return float(cv2.contourArea(outline(nodes)))


def _covers(nodes: Nodes, other: Nodes) -> bool:
    return bool(cv2.pointPolygonTest(outline(nodes), other.mean((0, 1)).tolist(), False) > 0)


def closer(gray: Gray, nodes: Nodes, room: float = 1.5) -> Nodes | None:
    """The same grid as seen straightened and at an easy size, with `room` cells of its surroundings."""
    rows, columns = nodes.shape[0] - 1, nodes.shape[1] - 1
    step = CLOSE_PITCH if max(rows, columns) > 6 else 1.5 * CLOSE_PITCH
    places = (np.stack(np.meshgrid(np.arange(columns + 1), np.arange(rows + 1)), -1) + room) * step
    zoom = min(1.3 * step / inputs.pitch(nodes), 1)
    to_picture = cv2.findHomography(places.reshape(-1, 2), nodes.reshape(-1, 2))[0]
    if to_picture is None:
        return None
    size = round((columns + 2 * room) * step), round((rows + 2 * room) * step)
    to_small = np.array([[zoom, 0, (zoom - 1) / 2], [0, zoom, (zoom - 1) / 2], [0, 0, 1]]) @ to_picture
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    view = cv2.warpPerspective(
        inputs.shrunk(gray, zoom), to_small, size, flags=flags, borderMode=cv2.BORDER_REPLICATE
    )
    found = max((grid for grid in _Look(view).grids() if _covers(grid, places)), key=area, default=None)
    return None if found is None else cv2.perspectiveTransform(found, to_picture)


def find_grids(gray: Gray, side: int = inputs.LOCATOR_SIDE) -> list[Nodes]:
    """Largest first. `side` is the size at which the whole picture is looked at."""
    zoom = side / max(gray.shape)
    small = inputs.shrunk(gray, zoom)
    scale = np.array(gray.shape[::-1], np.float32) / np.array(small.shape[::-1], np.float32)
    grids: list[Nodes] = []
    for first in sorted(_Look(small).grids(), key=area, reverse=True)[:MOST_GRIDS]:
        nodes = (first + 0.5) * scale - 0.5
        if any(_covers(grid, nodes) for grid in grids):
            continue
        for _ in range(3):  # a grid that was seen only in part grows with each look
            again = closer(gray, nodes)
            grown = again is not None and again.size > nodes.size
            nodes = nodes if again is None else again
            if not grown:
                break
        if min(nodes.shape[:2]) > 3 and not any(_covers(grid, nodes) for grid in grids):
            grids.append(nodes)
    return sorted(grids, key=area, reverse=True)


def from_corners(gray: Gray, corners: NDArray[np.float32], rows: int, columns: int) -> Nodes:
    """A grid that a person has outlined, snapped to its lines if they are found there."""
    square = np.array([(0, 0), (columns, 0), (columns, rows), (0, rows)], np.float32)
    places = np.stack(np.meshgrid(np.arange(columns + 1), np.arange(rows + 1)), -1).astype(np.float32)
    nodes: Nodes = cv2.perspectiveTransform(places, cv2.getPerspectiveTransform(square, corners))
    found = closer(gray, nodes)
    if (
        found is not None
        and found.shape == nodes.shape
        and np.abs(found - nodes).max() < 0.6 * inputs.pitch(nodes)
    ):
        return found
    return nodes
