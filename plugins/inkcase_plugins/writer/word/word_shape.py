"""Puts a single word in a standard place at a standard size."""

import cv2
import numpy as np
from numpy.typing import NDArray

CANVAS = (48, 96)  # height, width
SPREAD = (10.5, 23.0)  # the most that the ink's standard deviation may be, down and across


def canvas_transform(ink: NDArray[np.uint8], zoom: int = 1) -> NDArray[np.float64]:
    """The 2×3 matrix that centres the ink on the canvas and scales it to fit, keeping its proportions.

    Size comes from the ink's moments, never from a resolution tag, so it survives a rescan.
    """
    m = cv2.moments(ink)
    down, across = (np.sqrt(m[key] / m["m00"]) + 1e-3 for key in ("mu02", "mu20"))
    scale = zoom * min(SPREAD[0] / down, SPREAD[1] / across)
    x, y = m["m10"] / m["m00"], m["m01"] / m["m00"]
    height, width = zoom * CANVAS[0], zoom * CANVAS[1]
    return np.array([[scale, 0, (width - 1) / 2 - scale * x], [0, scale, (height - 1) / 2 - scale * y]])


def on_canvas(ink: NDArray[np.uint8], zoom: int = 1) -> NDArray[np.uint8]:
    """Ink coverage (0 to 255) on a canvas `zoom` times the size of `CANVAS`."""
    matrix = canvas_transform(ink, zoom)
    smooth = cv2.GaussianBlur(ink, (0, 0), max(0.35 / matrix[0, 0], 0.3), borderType=cv2.BORDER_CONSTANT)
    return cv2.warpAffine(smooth, matrix, (zoom * CANVAS[1], zoom * CANVAS[0]))
