"""The same writing again: in another pen, on other paper, scanned or photographed another way."""

import cv2
import numpy as np

from inkcase.ink import Mask
from inkcase.ink.isolate import above
from inkcase_plugins.common.survey.lines import STEP, find_lines
from inkcase_training.common import scanning, stationery
from inkcase_training.common.noise import Array, Rng
from inkcase_training.common.specimens import Standardized

MOST_ROWS, MOST_COLUMNS = 560, 1900  # about five lines; more conditions teach more than longer pages do
MARGIN = 30


def _tilted(rng: Rng, page: Array) -> Array:
    """As a camera sees the page from up to about 35° off its axis."""
    height, width = page.shape
    pitch, yaw, roll = rng.normal(0, np.radians((17, 12, 4)))
    rotation = cv2.Rodrigues(np.array([pitch, yaw, roll]))[0]
    corners = np.array([(0, 0), (width, 0), (width, height), (0, height)], np.float32)
    flat = corners - (width / 2, height / 2) + rng.normal(0, (0, 400))  # somewhere on a larger sheet
    seen = flat @ rotation[:, :2].T
    seen = seen[:, :2] / (1 + seen[:, 2:] / rng.uniform(2500, 4000))
    seen -= seen.min(0)
    matrix = cv2.getPerspectiveTransform(corners, seen.astype(np.float32))
    return cv2.warpPerspective(page, matrix, seen.max(0).astype(int).tolist(), borderValue=(1,))


def rescanned(rng: Rng, specimen: Standardized) -> Mask:
    """A grey picture of all of a short specimen, or of some lines of a long one."""
    x, y = specimen.places[rng.integers(len(specimen.places))].astype(int)
    height, width = specimen.real.shape
    top = max(min(y - MOST_ROWS // 2, height - MOST_ROWS), 0)
    left = max(min(x - MOST_COLUMNS // 2, width - MOST_COLUMNS), 0)
    real, middle = (
        np.pad(ink[top : top + MOST_ROWS, left : left + MOST_COLUMNS], MARGIN)
        for ink in (specimen.real, specimen.middle)
    )
    page = 1 - scanning.inked(rng, real, middle)
    if rng.random() < 0.45:
        page *= 1 - stationery.ruling(rng, page.shape, rng.normal(0, 0.6))
    if rng.random() < 0.08:
        page *= 1 - stationery.security_pattern(rng, page.shape)
    if rng.random() < 0.08:
        page *= 1 - stationery.show_through(rng, np.roll(real, rng.integers(100), 0))
    if rng.random() < 0.15:
        page *= 1 - stationery.dirt(rng, page.shape)
    if rng.random() < 0.3:
        page = _tilted(rng, page)
    return scanning.scanned(rng, page, 0.45)[0]


def cutting(rng: Rng, specimen: Standardized, width: float) -> Standardized:
    """The whole pieces in a stretch of one line, about `width` pixels long."""
    x, y = specimen.places[rng.integers(len(specimen.places))].astype(int)
    lines = find_lines(specimen.middle)
    _, pieces, _, centres = cv2.connectedComponentsWithStats(above(specimen.real | specimen.middle, 0))
    across, down = centres.astype(int).T
    on_line = lines[down // STEP, across // STEP] == lines[y // STEP, x // STEP]
    chosen = on_line & (np.abs(across - x) < width / 2)
    chosen[pieces[y, x]], chosen[0] = True, False
    keep = (chosen * np.uint8(255))[pieces]
    left, top, columns, rows = cv2.boundingRect(keep)
    real, middle = (
        (ink & keep)[top : top + rows, left : left + columns] for ink in (specimen.real, specimen.middle)
    )
    return Standardized(real, middle, np.array([[x - left, y - top]], np.float32))
