"""Finds the grids in a picture: a learned first look, then a closer one at each grid, straightened."""

from collections.abc import Iterator

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase_models import run_network
from inkcase_plugins.common.grid import inputs, lattice
from inkcase_plugins.common.grid.inputs import STRIDE, Gray, Nodes
from inkcase_plugins.common.grid.lattice import Floats, Lattice

NETWORK = "grid/locator.onnx"
BORDER = 16  # added round a picture, since a screenshot's grid may reach its edge
CLOSE_PITCH = 24  # pixels to a cell in the closer look
MOST_POINTS = 2_500
MOST_GRIDS = 12
MOST_SEEDS = 30
SOLID = 0.5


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

    def _support(self, found: Lattice, others: NDArray[np.bool_]) -> tuple[Nodes, Floats]:
        """The lattice's nodes, and for each cell how much it looks like a cell of this very grid."""
        low, high = found.places.min(0) - 1, found.places.max(0) + 1
        nodes = found.nodes(low, high)
        probes = inputs.blend((0, 0, 1), np.array([0.22, 0.5, 0.78])) @ inputs.quads(nodes)
        inside = np.sort(self.inside(probes), 1)[:, 1].reshape(high[1] - low[1], -1)
        seen = np.zeros(nodes.shape[:2])
        seen[tuple((found.places - low).T[::-1])] = 1
        support = inside * (0.5 + (seen[:-1, :-1] + seen[1:, 1:] + seen[1:, :-1] + seen[:-1, 1:]) / 8)
        # A clear lattice point in the midst of a cell belongs to some other grid.
        strays = self.points[others & (self.strengths > 0.4)].view(complex)
        corners = np.ascontiguousarray(nodes, float).view(complex)[..., 0]
        middles, reach = (
            (corners[:-1, :-1] + corners[1:, 1:]) / 2,
            np.abs(corners[:-1, :-1] - corners[1:, 1:]) * 0.4,
        )
        crowded = (np.abs(middles[..., None] - strays.ravel()) < reach[..., None]).any(2)
        return nodes, support * np.where(crowded, 0.4, 1)

    def grids(self) -> Iterator[Nodes]:
        unused, tries = np.ones(len(self.points), bool), 0
        tried = ~unused
        for start, steps in lattice.seeds(self.points, self.strengths):
            if tried[start] or (tries := tries + 1) > MOST_SEEDS:
                continue
            free = np.flatnonzero(unused)
            found, members = lattice.grow(self.points[free], int(np.searchsorted(free, start)), steps)
            tried[members := free[members]] = True
            others = np.ones_like(unused)
            others[members] = False
            for nodes in _solid_parts(*self._support(found, others)) if len(members) >= 9 else ():
                edge = np.vstack([nodes[0], nodes[:, -1], nodes[-1, ::-1], nodes[::-1, 0]])
                unused[
                    [i for i in members if cv2.pointPolygonTest(edge, self.points[i].tolist(), True) > -2]
                ] = False
                yield nodes


def _solid_parts(nodes: Nodes, support: Floats) -> Iterator[Nodes]:
    """Cut out the weakest row or column until none is weak. That trims the edges, and parts neighbouring
    grids whose lines happen to run on from one to the other."""
    if min(support.shape) < 2:
        return
    rows, columns = support.mean(1), support.mean(0)
    if min(rows.min(), columns.min()) > SOLID:
        yield nodes
    elif rows.min() < columns.min():
        at = int(rows.argmin())
        yield from _solid_parts(nodes[: at + 1], support[:at])
        yield from _solid_parts(nodes[at + 1 :], support[at + 1 :])
    else:
        at = int(columns.argmin())
        yield from _solid_parts(nodes[:, : at + 1], support[:, :at])
        yield from _solid_parts(nodes[:, at + 1 :], support[:, at + 1 :])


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
    """The nodes of each grid in a picture, largest first. The locator sees it at `side` pixels."""
    zoom = side / max(gray.shape)
    small = inputs.shrunk(gray, zoom)
    scale = np.array(gray.shape[::-1], np.float32) / np.array(small.shape[::-1], np.float32)
    grids: list[Nodes] = []
    for first in sorted(_Look(small).grids(), key=area, reverse=True)[:MOST_GRIDS]:
        nodes: Nodes = (first + 0.5) * scale - 0.5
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
