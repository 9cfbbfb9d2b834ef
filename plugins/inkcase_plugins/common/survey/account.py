"""A survey as the examiner sees it: named areas, and the strokes that will be compared."""

from collections.abc import Callable, Iterator

import cv2
import numpy as np

from inkcase.ink import Mask, Points
from inkcase.ink.isolate import above, scaling
from inkcase.ink.tracing import Trace, moved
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
    shifted = points.astype(float) + np.array([sample.area.x, sample.area.y]) + 0.5
    limits = sample.page.width, sample.page.height
    return tuple((x, y) for x, y in np.clip(shifted, 0, limits).round(1).tolist())


def _boxes(marks: Mask, kind: Kind) -> Iterator[Points]:
    """The corners of each block of writing, or of all the paper's marks of a kind, in the pen's map."""
    count, blocks = cv2.connectedComponents(cv2.dilate(marks, np.ones(JOIN, np.uint8)))
    sizes = np.bincount(blocks[marks > 0], minlength=count)
    if kind in WRITTEN:
        areas = [blocks == block for block in np.flatnonzero(sizes >= FEWEST_STEPS)]
    else:
        areas = [(sizes >= FEWEST_CELLS * (PEN_CELL // STEP) ** 2)[blocks]]
    for area in areas:
        x, y, width, height = cv2.boundingRect(marks * area)
        if width:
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


def _areas(sample: Sample, found: Surveyed, used: Kind | None) -> Iterator[SurveyedArea]:
    for kind, title in TITLES.items():
        for corners in _boxes(_marks(found, kind), kind):
            placed = moved(np.roll(corners, found.framed.turns, 0), found.framed.to_picture)
            yield SurveyedArea(title, on_page(sample, placed), kind == used)


def _strokes(sample: Sample, writing: Trace) -> bytes:
    zoom = min(LONGEST_SIDE / max(sample.gray.shape), 1)
    height, width = (max(round(side * zoom), 1) for side in sample.gray.shape)
    strokes = np.zeros((height, width), np.uint8)
    x, y = np.round(moved(writing.path, scaling(zoom) @ writing.to_picture)).astype(np.intp).T
    strokes[y.clip(0, height - 1), x.clip(0, width - 1)] = 255
    return cv2.imencode(".png", cv2.dilate(strokes, np.ones((3, 3), np.uint8)))[1].tobytes()


def account(sample: Sample, check: Callable[[suitability.Handwriting], None]) -> Survey:
    """`check` raises Unsuitable if the comparer would decline the handwriting that is found."""
    found = suitability.surveyed(sample)
    try:
        check(handwriting := suitability.handwriting(found))
    except Unsuitable as reason:
        return Survey(tuple(_areas(sample, found, None)), b"", str(reason))
    return Survey(tuple(_areas(sample, found, found.script)), _strokes(sample, handwriting.writing))
