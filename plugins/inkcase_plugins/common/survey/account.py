"""A survey as the examiner sees it: named areas, and the strokes that will be compared."""

from collections.abc import Iterator

import cv2
import numpy as np

from inkcase.ink import Mask, Points
from inkcase.ink.isolate import above, scaling
from inkcase.ink.tracing import moved
from inkcase.sdk import Point, Sample, Unsuitable, box
from inkcase.sdk.handwriting import Survey, SurveyedArea
from inkcase_plugins.common.survey import suitability
from inkcase_plugins.common.survey.kinds import TITLES, WRITTEN, Kind
from inkcase_plugins.common.survey.page import PEN_CELL, Surveyed

STEP = 8  # areas are found in a picture this many times smaller than the pen's map
JOIN = (7, 13)  # gaps of under this many steps, down and across, do not part an area
FEWEST_STEPS = 12  # that hold marks, in an area of writing
FEWEST_CELLS = 8  # in an area of the paper's own marks
LONGEST_SIDE = 2400  # of the picture of the strokes


def on_page(sample: Sample, points: Points) -> tuple[Point, ...]:
    """Pixel centres of `sample.gray` as places on its page."""
    shifted = points.astype(float) + (sample.area.x + 0.5, sample.area.y + 0.5)
    limits = sample.page.width, sample.page.height
    return tuple((x, y) for x, y in np.clip(shifted, 0, limits).round(1).tolist())


def _boxes(marks: Mask, fewest: int) -> Iterator[Points]:
    """The corners of each block of marks, in pixels of the pen's map."""
    count, blocks = cv2.connectedComponents(cv2.dilate(marks, np.ones(JOIN, np.uint8)))
    for block in np.flatnonzero(np.bincount(blocks[marks > 0], minlength=count) >= fewest):
        x, y, width, height = cv2.boundingRect(marks * (blocks == block))
        yield np.array(box(x - 0.5, y - 0.5, width + 1, height + 1), np.float32) * STEP


def _marks(found: Surveyed, kind: Kind) -> Mask:
    maps = found.framed.maps
    size = maps.pen.shape[1] // STEP, maps.pen.shape[0] // STEP
    if kind not in WRITTEN:
        cells = (maps.kinds.argmax(-1) == kind).astype(np.uint8)
        return cv2.resize(cells, size, interpolation=cv2.INTER_NEAREST)
    marks = np.zeros(size[::-1], np.uint8)
    if kind == Kind.PRINT:
        marks = above(cv2.resize(maps.printed, size, interpolation=cv2.INTER_AREA), 40)
    if found.strokes:
        x, y = found.strokes.path[found.kinds == kind].astype(np.intp).T // STEP
        marks[y, x] = 255
    return marks


def account(sample: Sample) -> Survey:
    zoom = min(LONGEST_SIDE / max(sample.gray.shape), 1)
    strokes = np.zeros([max(round(side * zoom), 1) for side in sample.gray.shape], np.uint8)
    found, refusal = None, ""
    try:
        writing = suitability.handwriting(found := suitability.surveyed(sample)).writing
        x, y = np.round(moved(writing.path, scaling(zoom) @ writing.to_picture)).astype(np.intp).T
        strokes[y.clip(0, len(strokes) - 1), x.clip(0, strokes.shape[1] - 1)] = 255
        strokes = cv2.dilate(strokes, np.ones((3, 3), np.uint8))
    except Unsuitable as reason:
        refusal = str(reason)
    areas = []
    for kind, title in TITLES.items() if found else ():
        assert found
        fewest = FEWEST_STEPS if kind in WRITTEN else FEWEST_CELLS * (PEN_CELL // STEP) ** 2
        for corners in _boxes(_marks(found, kind), fewest):
            placed = moved(np.roll(corners, found.framed.turns, 0), found.framed.to_picture)
            areas.append(SurveyedArea(title, on_page(sample, placed), kind == found.script and not refusal))
    return Survey(tuple(areas), cv2.imencode(".png", strokes)[1].tobytes(), refusal)
