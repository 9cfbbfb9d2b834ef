"""Small pictures for lists. A whole page that small looks blank, so each is a close-up of the writing."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

SIDE = 128  # pixels
SHARE_OF_A_PAGE = 0.14  # of its longer side: on A4, a word or two of three or four lines
SAMPLES_A_SIDE = 48  # of the square, in the search for ink
FAINTEST_INK = 25  # grey levels between one sample and the next; shadows change more slowly
LEAST_STRETCH = 60  # grey levels; below this range there is only the grain of blank paper


def _inkiest_corner(pixels: NDArray[np.uint8], height: int, width: int) -> tuple[int, int]:
    """The row and column at which a window of this size holds the most edges of ink."""
    step = max(max(height, width) // SAMPLES_A_SIDE, 1)
    samples = np.atleast_3d(pixels[::step, ::step]).min(axis=2).astype(np.int16)  # ink of any colour
    edges = np.abs(np.diff(samples, axis=1, prepend=samples[:, :1])) > FAINTEST_INK
    totals = np.pad(edges.cumsum(0, np.int32).cumsum(1), ((1, 0), (1, 0)))
    rows, columns = max(height // step, 1), max(width // step, 1)
    bands = totals[rows:] - totals[:-rows]
    sums = bands[:, columns:] - bands[:, :-columns]
    row, column = np.unravel_index(sums.argmax(), sums.shape)
    return min(int(row) * step, pixels.shape[0] - height), min(int(column) * step, pixels.shape[1] - width)


def close_up(pixels: NDArray[np.uint8], share: float = SHARE_OF_A_PAGE) -> NDArray[np.uint8]:
    """The square with the most ink, from grey or RGB pixels, at most SIDE wide and with its contrast
    stretched. Its side is that share of the picture's longer one."""
    side = max(round(share * max(pixels.shape[:2])), SIDE)
    height, width = min(side, pixels.shape[0]), min(side, pixels.shape[1])
    top, left = _inkiest_corner(pixels, height, width)
    image = Image.fromarray(pixels[top : top + height, left : left + width])
    image.thumbnail((SIDE, SIDE), Image.Resampling.BOX)
    square = np.asarray(image, np.float32)
    shades = np.sort(square[::2, ::2], axis=None)
    darkest, paper = shades[len(shades) // 100], shades[len(shades) * 9 // 10]
    darkest = max(min(darkest, paper - LEAST_STRETCH), 0)
    return np.clip((square - darkest) * 255 / max(paper - darkest, 1), 0, 255).astype(np.uint8)
