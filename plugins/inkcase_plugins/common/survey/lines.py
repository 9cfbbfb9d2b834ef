"""Finds the lines of a standard drawing, as the ridges of its ink when that is smeared along them."""

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.ink.tracing import SIZE, halved

SMEAR = (7.0, 0.95)  # standard deviations along and across the lines, in sizes
FAINTEST_RIDGE = 0.3  # of the usual one; ascenders and stray marks make fainter ones
SHORTEST_RIDGE = 6  # in sizes
STEP = 4  # pixels of the drawing to one of the result


def find_lines(drawing: Mask) -> NDArray[np.int32]:
    """For every place, the number of the nearest line, from 0 at the top. Lines may bend and slope a little.

    `drawing` is the uint8 picture from `Trace.standard`. The result has a quarter of its width and height.
    """
    small = halved(halved(drawing)).astype(np.float32)
    narrow = cv2.resize(small, (small.shape[1] // STEP, len(small)), interpolation=cv2.INTER_AREA)
    along, across = (reach * SIZE / STEP for reach in SMEAR)
    smear = cv2.GaussianBlur(
        narrow, (0, 0), sigmaX=along / STEP, sigmaY=across, borderType=cv2.BORDER_CONSTANT
    )
    peaks = (smear == cv2.dilate(smear, np.ones((int(3 * SIZE / STEP), 1), np.uint8))) & (smear > 1)
    if peaks.any():
        peaks &= smear > FAINTEST_RIDGE * np.percentile(smear[peaks], 75)
    joined = cv2.dilate(peaks.astype(np.uint8), np.ones((3, 3), np.uint8))
    _, ridges, boxes, centres = cv2.connectedComponentsWithStats(joined)
    long = boxes[:, cv2.CC_STAT_WIDTH] * STEP**2 >= SHORTEST_RIDGE * SIZE
    long[0] = False
    if not long.any():
        return np.zeros(small.shape, np.int32)
    number = np.zeros(len(long), np.int32)
    number[np.flatnonzero(long)[np.argsort(centres[long, 1], kind="stable")]] = np.arange(long.sum())
    on_ridge = long[ridges]
    nearest = cv2.distanceTransformWithLabels(
        (~on_ridge).astype(np.uint8), cv2.DIST_L2, 3, labelType=cv2.DIST_LABEL_PIXEL
    )[1]
    lines = np.append(0, number[ridges[on_ridge]])[nearest]  # pixels are labelled from 1, row by row
    return np.repeat(lines, STEP, 1).astype(np.int32)
