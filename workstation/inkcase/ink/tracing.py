"""Reduces ink to the path of the pen, and draws that path again at one size with one pen.

Everything that compares free text sees only this drawing, so resolution, pen width and binarisation
have little way into a score.
"""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, Points, strokes
from inkcase.ink.isolate import Ink, above, scaling

SIZE = 12.0  # strokes.writing_size of a standard drawing, in pixels: an x-height of about 24
BORDER = 24  # paper left round a standard drawing
PEN = 1.15  # standard deviation of the standard pen
LETTER = 8.0  # the path of an average letter, in units of size


@dataclass(frozen=True)
class Trace:
    """The centre lines of some ink, in the pixels of `cover`.

    `cover` is `Ink.cover`, resized if its strokes were very thin or thick, and the 3×3 `to_picture` takes its
    pixel centres to the original picture's. `path` is float32 (n, 2), in rows and not in the pen's order, and
    `piece` is int32 (n,). `width` and `size` (see `strokes.writing_size`) are in pixels of `cover`.
    """

    cover: Mask
    to_picture: NDArray[np.float64]
    width: float  # of the real strokes
    path: Points
    piece: NDArray[np.int32]  # for each point of the path, the number of its connected piece
    size: float
    degrees: float = 0.0  # how far clockwise the lines of writing are turned

    @property
    def amount(self) -> float:
        """How much writing there is, in letters of average length."""
        return len(self.path) / self.size / LETTER

    @property
    def scale(self) -> float:
        """How many pixels of the original picture there are to one of `cover`."""
        return float(np.hypot(*self.to_picture[:2, 0]))

    def only(self, keep: NDArray[np.bool_]) -> "Trace":
        """With only the points for which `keep`, boolean (n,), is true. Its size is not measured again."""
        return replace(self, path=self.path[keep], piece=self.piece[keep])

    def levelled(self, size: float = 0) -> "Trace":
        """With `degrees` measured, and with the given `size`, or else a measured one.

        The path does not move. A word or two cannot show a skew, and is taken to have none.
        """
        upright = replace(self, degrees=0, size=size or strokes.writing_size(self.path, self.piece, 0))
        matrix, (width, _) = upright.frame()
        trust = np.clip((width - 2 * BORDER) / SIZE / 10 - 1.5, 0, 1)
        turn = trust * strokes.skew(moved(self.path, matrix), SIZE / 2) if trust else 0
        return replace(self, degrees=turn, size=size or strokes.writing_size(self.path, self.piece, turn))

    def frame(self, zoom: float = 1.0) -> tuple[NDArray[np.float64], tuple[int, int]]:
        """The matrix that levels the writing at `zoom` times the standard size, and the size of the result.

        The matrix is float64 3×3. The size is (width, height) in pixels, both multiples of 16.
        """
        matrix = np.eye(3)
        matrix[:2] = cv2.getRotationMatrix2D((0, 0), self.degrees, zoom * SIZE / self.size)
        x, y = moved(self.path, matrix).T
        low, high = np.array([x.min(), y.min()]), np.array([x.max(), y.max()])
        matrix[:2, 2] = zoom * BORDER - low
        width, height = np.ceil((high - low + 2 * zoom * BORDER) / 16).astype(int) * 16
        return matrix, (int(width), int(height))

    def standard(self) -> tuple[Mask, NDArray[np.float64]]:
        """The standard drawing, and the float64 3×3 matrix from this trace's pixels to it.

        The drawing is uint8 (height, width), 0 on paper: the path, level, at `SIZE`, in a Gaussian pen.
        """
        matrix, (width, height) = self.frame()
        path = moved(self.path, matrix)
        corner = np.floor(path)
        right, below = (path - corner).T
        at = corner[:, 1].astype(np.intp) * width + corner[:, 0].astype(np.intp)
        dots = np.zeros(width * height, np.float32)
        np.add.at(dots, at, (1 - right) * (1 - below))
        np.add.at(dots, at + 1, right * (1 - below))
        np.add.at(dots, at + width, (1 - right) * below)
        np.add.at(dots, at + width + 1, right * below)
        soft = cv2.GaussianBlur(dots.reshape(height, width), (7, 7), PEN)
        return cv2.convertScaleAbs(soft, alpha=255 * 3.3 * PEN * SIZE / self.size), matrix


def trace(ink: Ink) -> Trace | None:
    """Thins ink to its centre lines; None if nothing is left of it but dots.

    The trace's `size` is a first guess, and its `degrees` 0, until it is `levelled`.
    """
    zoom = 3.2 / ink.width if ink.width < 2.4 else 6 / ink.width if ink.width > 8 else 1.0
    zoom = min(zoom, max(1.0, np.sqrt(24e6 / ink.cover.size)))
    cover = ink.cover
    if zoom != 1:
        method = cv2.INTER_LINEAR if zoom > 1 else cv2.INTER_AREA
        cover = cv2.resize(cover, None, fx=zoom, fy=zoom, interpolation=method)
    width = ink.width * zoom
    mask = above(cv2.GaussianBlur(cover, (5, 5), 0.22 * width), 100)
    return centre_lines(cover, mask, ink.to_picture @ scaling(1 / zoom), width)


def centre_lines(cover: Mask, mask: Mask, to_picture: NDArray[np.float64], width: float) -> Trace | None:
    """The trace of `mask`, which is `cover` after a threshold; None if it has nothing but dots."""
    path = strokes.points_of(strokes.thin(mask, int(width) + 4))
    if len(path) < 20:
        return None
    # Pieces are found at half size, which also bridges the small gaps that a dry pen leaves.
    even = cv2.copyMakeBorder(mask, 0, mask.shape[0] % 2, 0, mask.shape[1] % 2, cv2.BORDER_CONSTANT)
    labels = cv2.connectedComponents(halved(np.asarray(even)))[1]
    x, y = path.astype(np.intp).T // 2
    piece = np.asarray(labels[y, x], np.int32)
    size = 1.3 * strokes.writing_size(path, piece, None)
    return Trace(cover, to_picture, width, path, piece, size)


def moved(points: Points, matrix: NDArray[np.float64]) -> Points:
    """float32 (n, 2) points after an affine 3×3 matrix."""
    return np.asarray(cv2.transform(points[:, None], matrix[:2]), np.float32).reshape(-1, 2)


def halved(image: Mask) -> Mask:
    """A uint8 image at half its width and height, by area averaging."""
    return cv2.resize(image, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
