"""Finds ruled lines, squares, underlining and page edges in a mask of ink, and clears them from it.

`isolate` uses this. It follows one dominant slope in a binary mask, where `ruling_removal` tries many slopes
in a grey picture and returns a picture.
"""

import cv2
import numpy as np

from inkcase.ink import Mask
from inkcase.ink.strokes import points_of, skew

STEP = 8  # lines are looked for in a picture squeezed this much along their length


def find_lines(marks: Mask, length: float) -> Mask | None:
    """A mask over the straight, nearly horizontal lines at least `length` pixels long; None if there is none.

    `marks` and the result are uint8 (height, width), 0 or 255. Lines are found by a morphological opening
    along their slope, which may be up to about 15°. For vertical lines, pass the transpose.
    """
    height, width = marks.shape
    columns = width // STEP
    if columns < 5:
        return None
    thick = cv2.dilate(marks[:, : columns * STEP], np.ones((3, 1), np.uint8))
    solid = cv2.compare(cv2.resize(thick, (columns, height), interpolation=cv2.INTER_AREA), 200, cv2.CMP_GT)
    points = points_of(solid) * np.array([STEP, 1], np.float32)
    if len(points) < length / STEP:
        return None
    angle = skew(points, max(width / 400, 1.5))
    run = np.ones((1, max(int(length / STEP), 5) | 1), np.uint8)

    def along(degrees: float) -> Mask:
        slope = np.tan(np.radians(degrees)) * STEP
        rise = int(abs(slope) * columns) + 1
        level = np.array([[1, 0, 0], [-slope, 1, rise if slope > 0 else 0]])
        flat = cv2.warpAffine(solid, level, (columns, height + rise), flags=cv2.INTER_NEAREST)
        flat = cv2.dilate(flat, np.ones((2, 1), np.uint8))
        long = cv2.erode(flat, run, borderType=cv2.BORDER_CONSTANT, borderValue=(0,))
        long = cv2.dilate(long, np.ones((2, run.shape[1] + 4), np.uint8), anchor=(run.shape[1] // 2 + 2, 0))
        back = cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(long, level, (columns, height), flags=back)

    lines = along(angle)
    if not lines.any():
        return None
    for turn in (-1.6, -0.8, 0.8, 1.6):  # in a photograph, lines converge and bend
        lines |= along(angle + turn)
    lines = cv2.resize(lines, (columns * STEP, height), interpolation=cv2.INTER_NEAREST)
    return cv2.copyMakeBorder(lines, 0, 0, 0, width % STEP, cv2.BORDER_REPLICATE)


def _top_of_runs(mask: Mask, length: int) -> Mask:
    kernel = np.ones((length, 1), np.uint8)
    return cv2.erode(mask, kernel, anchor=(0, 0), borderValue=(0,))


def lift_lines(ink: Mask, darkness: Mask, lines: Mask) -> Mask:
    """`ink` without what lies on `lines`, except where a stroke crosses a line or is plainly darker.

    All are uint8 of one (height, width): the mask `ink`, its `darkness` from `paper`, the mask `lines` from
    `find_lines`, and the result, a mask.
    """
    on_line = ink & lines
    tops = cv2.countNonZero(cv2.subtract(on_line[1:], on_line[:-1]))
    if not tops:
        return ink
    tall = round(cv2.countNonZero(on_line) / tops) + 2
    crossing = cv2.dilate(_top_of_runs(ink, tall), np.ones((tall, 1), np.uint8), anchor=(0, tall - 1))
    sample = slice(None), slice(None, None, STEP)
    core = cv2.dilate(np.ascontiguousarray(darkness[sample]), np.ones((5, 1), np.uint8))
    shade = float(np.percentile(core[lines[sample] > 0], 65))
    darker = cv2.threshold(darkness, 1.25 * shade + 10, 255, cv2.THRESH_BINARY)[1]
    return np.asarray(ink & (~lines | crossing | darker), np.uint8)
