"""Shows the detector a part of a picture, level and at the size that it reads best."""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase_plugins.equation.parsing.symbols import Array, Symbols
from inkcase_plugins.equation.vision import inputs
from inkcase_plugins.equation.vision.detection import detect
from inkcase_plugins.equation.vision.inputs import MARGIN

Matrix = NDArray[np.float64]


def rotation(angle: float, zoom: float = 1) -> Matrix:
    """A 3×3 matrix that levels writing which runs at `angle` radians clockwise, and scales it by `zoom`."""
    cos, sin = zoom * np.cos(angle), zoom * np.sin(angle)
    return np.array([[cos, sin, 0], [-sin, cos, 0], [0, 0, 1]])


def translation(x: float, y: float) -> Matrix:
    """A 3×3 matrix that shifts by (x, y)."""
    return np.array([[1, 0, x], [0, 1, y], [0, 0, 1]], float)


def transformed(matrix: NDArray[np.floating], points: NDArray[np.floating]) -> Array:
    """(…, 2) points, x then y, after an affine 3×3 matrix."""
    return (points @ matrix[:2, :2].T + matrix[:2, 2]).astype(np.float32)


def corners(box: NDArray[np.floating]) -> Array:
    """The (…, 4, 2) corners of (…, 4) boxes of left, top, right and bottom, clockwise from the top left."""
    return np.array(box[..., [0, 1, 2, 1, 2, 3, 0, 3]], np.float32).reshape(*box.shape[:-1], 4, 2)


class Picture:
    """A grey picture with its pyramid of halved copies, made on demand."""

    def __init__(self, gray: Mask) -> None:
        self.height, self.width = gray.shape
        self._levels = [gray]

    def halved(self, times: int) -> Mask:
        while len(self._levels) <= times:
            last = self._levels[-1]
            even = (
                cv2.copyMakeBorder(last, 0, len(last) % 2, 0, last.shape[1] % 2, cv2.BORDER_REPLICATE)
                if len(last) % 2 or last.shape[1] % 2
                else last
            )
            self._levels.append(cv2.resize(even, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA))
        return self._levels[times]

    def cut(self, matrix: Matrix, width: int, height: int) -> tuple[Mask, Mask]:
        """The picture through a matrix, and where that lies on the picture at all."""
        times = max(int(-np.log2(2 * np.hypot(*matrix[1, :2])) + 0.3), 0)
        warp = (
            translation(-0.5, -0.5)
            @ np.diag([2, 2, 1])
            @ matrix
            @ np.diag([2**times, 2**times, 1])
            @ translation(0.5, 0.5)
        )
        fine = cv2.warpAffine(
            self.halved(times), warp[:2], (2 * width, 2 * height), borderMode=cv2.BORDER_REPLICATE
        )
        edges = transformed(matrix, corners(np.array([0, 0, self.width, self.height]))) - 0.5
        inside = cv2.fillConvexPoly(
            np.zeros((height, width), np.uint8), np.array(edges.round(), np.int32), (255,)
        )
        return cv2.resize(fine, (width, height), interpolation=cv2.INTER_AREA), inside


@dataclass(frozen=True)
class View:
    """`symbols` and `prose` are in the levelled picture's pixels, which `matrix` takes to those of `ink`."""

    gray: Mask
    ink: Mask
    matrix: Matrix
    symbols: Symbols
    prose: Array


def look(picture: Picture, angle: float, box: NDArray[np.floating], zoom: float) -> View:
    """Runs the detector on `box` at `zoom`. The box is in pixels of the picture levelled by `angle`."""
    whole = transformed(rotation(angle), corners(np.array([0, 0, picture.width, picture.height])))
    low, high = np.maximum(box[:2], whole.min(0)), np.minimum(box[2:], whole.max(0))
    matrix = translation(MARGIN, MARGIN) @ rotation(0, zoom) @ translation(*-low)
    width, height = np.ceil(np.maximum(high - low, 1) * zoom).astype(int) + 2 * MARGIN
    gray, inside = picture.cut(matrix @ rotation(angle), width, height)
    ink = inputs.stretched(gray, inside)
    symbols, prose = detect(ink)
    back = np.linalg.inv(matrix)
    return View(gray, ink, matrix, symbols.moved(back), transformed(back, prose))
