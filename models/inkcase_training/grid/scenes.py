"""Puts boards on pages, and pages in front of a camera."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase_plugins.common.grid.inputs import Gray, Nodes
from inkcase_training.common import clutter
from inkcase_training.grid import boards
from inkcase_training.grid.boards import Board, Rng
from inkcase_training.grid.glyphs import Faces

KINDS = ("sudoku", "kakuro", "sliding")


@dataclass(frozen=True)
class Scene:
    image: Gray
    grids: list[tuple[Board, Nodes]]  # the main one first; others may be partly out of the picture


class Studio:
    """Holds the paragraphs and surfaces that scenes are dressed with."""

    def __init__(self, faces: Faces) -> None:
        rng = np.random.default_rng(0)
        self.faces = faces
        self._texts = [
            clutter.printed(rng, faces.font_files[rng.integers(len(faces.font_files))]) for _ in range(60)
        ]
        self._surfaces = [clutter.no_writing(rng) for _ in range(160)]

    def _surface(self, rng: Rng, size: tuple[int, int]) -> Gray:
        surface = cv2.resize(self._surfaces[rng.integers(len(self._surfaces))], size)
        surface = cv2.convertScaleAbs(surface, alpha=rng.uniform(0.05, 0.7), beta=rng.uniform(0, 90))
        if rng.random() < 0.2:  # squared paper, planks or a cloth: lines, but no puzzle
            step, shade = int(rng.integers(12, 45)), rng.uniform(0.5, 0.9)
            surface[::step] = surface[::step] * shade
            surface[:, :: step * rng.choice([1, 1, 7])] //= 2
        return surface

    def _page(self, rng: Rng, board: Board) -> tuple[Gray, list[tuple[Board, Nodes]]]:
        """The board among text, rules, pictures and perhaps another puzzle."""
        height, width = board.image.shape
        top, bottom, left, right = (rng.uniform(0, 0.7, 4) ** 1.5 * max(height, width)).astype(int)
        page = np.full((top + height + bottom, left + width + right), board.paper, np.uint8)
        if rng.random() < 0.2:
            page = cv2.addWeighted(page, 0.75, self._surface(rng, page.shape[::-1]), 0.25, 20)
        for _ in range(rng.choice([0, 4, 12])):
            piece = (
                self._texts[rng.integers(len(self._texts))]
                if rng.random() < 0.8
                else self._surface(rng, (250, 200))
            )
            place = page[rng.integers(len(page)) :, rng.integers(page.shape[1]) :][
                : len(piece), : piece.shape[1]
            ]
            np.minimum(place, piece[: len(place), : place.shape[1]], out=place)
        grids = [(board, board.nodes() + np.array([left, top], np.float32))]
        if rng.random() < 0.3 and max(right, bottom) > 90:
            other, zoom = boards.any_board(rng, self.faces, KINDS[rng.integers(2)]), rng.uniform(0.4, 1)
            x, y = (
                (left + width, int(rng.integers(top + height // 2)))
                if right > bottom
                else (int(rng.integers(left + width // 2)), top + height)
            )
            small = cv2.resize(other.image, None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            place = page[y:, x:][: len(small), : small.shape[1]]
            place[:] = small[: len(place), : place.shape[1]]
            nodes = other.nodes() * np.float32(zoom) + np.array([x, y], np.float32)
            grids.append((other, nodes[nodes[:, 0, 1] < len(page)][:, nodes[0, :, 0] < page.shape[1]]))
        trim = int(rng.uniform(0, 0.45) * min(board.width, board.height)) if board.kind != "sliding" else 0
        page[top + trim : top + height - trim, left + trim : left + width - trim] = board.image[
            trim : height - trim, trim : width - trim
        ]
        if rng.random() < 0.3:  # a frame round the puzzle
            a, b, c, d = rng.integers(-trim, 70, 4).tolist()
            cv2.rectangle(
                page,
                (left - a, top - b),
                (left + width + c, top + height + d),
                (int(rng.integers(120)),),
                int(rng.integers(1, 6)),
            )
        return page, [(each, nodes) for each, nodes in grids if min(nodes.shape[:2]) > 1]

    def scene(self, rng: Rng, kind: str) -> Scene:
        board = boards.any_board(rng, self.faces, kind)
        page, grids = self._page(rng, board)
        corners = grids[0][1][[0, 0, -1, -1], [0, -1, -1, 0]]
        extent, flat = np.ptp(corners, axis=0), rng.random() < 0.2
        least = (34 if kind == "kakuro" else 22) / min(board.width, board.height)
        zoom = rng.uniform(max(min(least, 1), 0.4), 1.1)
        if flat:  # a screenshot, often cropped to the puzzle
            low, high = (
                corners[0] - rng.choice([1, 8, 150]) * rng.random(2),
                corners[2] + rng.choice([2, 8, 150]) * rng.random(2),
            )
            (x, y), (right, bottom) = np.maximum(low, 0).astype(int), high.astype(int) + 1
            image = cv2.resize(page[y:bottom, x:right], None, fx=zoom, fy=zoom, interpolation=cv2.INTER_AREA)
            return Scene(image, [(b, ((n - (x, y) + 0.5) * zoom - 0.5).astype(np.float32)) for b, n in grids])
        turn = rng.normal(0, 0.13)
        rotation = np.array([[np.cos(turn), np.sin(turn)], [-np.sin(turn), np.cos(turn)]])
        seen = (
            (
                corners
                - corners.mean(0)
                + rng.normal(0, rng.choice([0.02, 0.06]), (4, 2)).clip(-0.13, 0.13) * extent
            )
            @ rotation
            * zoom
        )
        room = rng.uniform(0.1, 0.8, (2, 2)) ** 2 * np.ptp(seen, axis=0).max()
        seen += room[0] - seen.min(0)
        size = tuple((seen.max(0) + room[1]).astype(int).tolist())
        camera = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
        depth, phase, waves = (
            rng.normal(0, rng.choice([0.002, 0.014]), 2) * extent,
            rng.uniform(0, 7, 2),
            rng.uniform(2, 6, 2) / extent,
        )

        def curl(points: NDArray[np.floating]) -> NDArray[np.floating]:
            return depth * np.sin(points[..., :1] * waves + points[..., 1:] * waves[::-1] * 0.25 + phase)

        coarse = (np.stack(np.meshgrid(np.arange(40), np.arange(40)), -1) + 0.5) / 40 * size - 0.5
        flat_points = cv2.perspectiveTransform(coarse, np.linalg.inv(camera))
        source = cv2.resize((flat_points + curl(flat_points)).astype(np.float32), size)
        page = cv2.GaussianBlur(page, (3, 3), 0.4 / zoom)
        image = cv2.remap(
            page, source, None, cv2.INTER_LINEAR, self._surface(rng, size), cv2.BORDER_TRANSPARENT
        )
        placed = []
        for each, nodes in grids:
            uncurled = nodes - curl(nodes - curl(nodes - curl(nodes)))
            placed.append((each, cv2.perspectiveTransform(uncurled, camera).astype(np.float32)))
        finest = min(board.width, 90) * zoom * (0.5 if kind == "kakuro" else 1)
        return Scene(_photographed(rng, image, finest), placed)


def _photographed(rng: Rng, image: Gray, detail: float) -> Gray:
    """Light, a shadow, blur in proportion to `detail`, noise and JPEG."""
    size = image.shape[::-1]
    light = cv2.resize(
        rng.uniform(rng.uniform(0.45, 0.95), 1, (3, 3)).astype(np.float32),
        (96, 96),
        interpolation=cv2.INTER_CUBIC,
    )
    if rng.random() < 0.4:
        shadow = cv2.fillPoly(
            np.ones_like(light), [rng.integers(-30, 126, (4, 2), np.int32)], (rng.uniform(0.4, 0.85),)
        )
        light *= cv2.GaussianBlur(shadow, (0, 0), rng.uniform(0.4, 4))
    lit = (image * np.float32(rng.uniform(0.5, 0.9)) + np.float32(rng.uniform(0, 50))) * cv2.resize(
        light, size
    )
    lit = cv2.GaussianBlur(lit, (0, 0), 0.3 + detail * rng.choice([0.012, 0.025, 0.055]) * rng.random())
    if rng.random() < 0.15:
        lit = cv2.blur(lit, tuple(rng.permutation([1, 1 + 2 * int(detail * 0.06 * rng.random())]).tolist()))
    grain = rng.standard_normal((size[1] // 2, size[0] // 2), np.float32) * np.float32(rng.uniform(0.3, 4))
    noisy = cv2.add(lit, cv2.resize(grain, size), dtype=cv2.CV_8U)
    return cv2.imdecode(
        cv2.imencode(".jpg", noisy, [cv2.IMWRITE_JPEG_QUALITY, int(rng.integers(40, 95))])[1], 0
    )
