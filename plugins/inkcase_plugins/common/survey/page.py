"""The survey of a page: the path of every pen stroke on it, and what kind of writing each belongs to."""

from dataclasses import dataclass, replace

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask, Points, tracing
from inkcase.ink.isolate import above
from inkcase.ink.strokes import piece_means
from inkcase.ink.tracing import SIZE, Trace, moved
from inkcase.sdk import Sample, box
from inkcase_plugins.common.survey.framing import Framed, frame
from inkcase_plugins.common.survey.kinds import RUNNING, WRITTEN, Kind
from inkcase_plugins.common.survey.network import CELL

PEN_CELL = 2 * CELL  # a cell's side in pixels of the pen's map
STROKE = 96  # of 255: where the chance of a stroke is higher, there is one
PEN_WIDTH = 3.0  # of the strokes in the pen's map
NEAR, FAR = (1.5, 0.5), (5.0, 1.0)  # how far cells vote on a kind and on a script, in cells across and down
PLAINLY_ANOTHER_SCRIPT = 0.1  # the chance of the sample's main script, under which a piece is not in it
PRINT_PER_LETTER = 55  # pixels of the view


@dataclass(frozen=True)
class Surveyed:
    framed: Framed
    strokes: Trace | None  # of pens, and of fonts that imitate them; None if there are none
    chances: NDArray[np.float32]  # for each point of the path, of each kind in WRITTEN
    kinds: NDArray[np.intp]  # for each point, what its piece is taken for
    overruled: NDArray[np.bool_]  # for each point, whether the examiner has called it handwriting
    script: Kind  # of most of the running handwriting

    @property
    def printed_letters(self) -> float:
        return cv2.countNonZero(above(self.framed.maps.printed, 127)) / PRINT_PER_LETTER

    def sized(self, keep: NDArray[np.bool_]) -> Trace:
        """Some of the strokes, levelled, at the size that the network gives them."""
        assert self.strokes
        part = self.strokes.only(keep)
        return part.levelled(SIZE * float(np.exp(self.framed.maps.log_size[_cells(part.path)].mean())))


def _cells(path: Points) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    x, y = path.astype(np.intp).T // PEN_CELL
    return y, x


def _overruled(sample: Sample, framed: Framed) -> Mask:
    """Where the examiner says that there is handwriting, in the pen's map."""
    marked = np.zeros_like(framed.maps.pen)
    for region in sample.handwritten:
        corners = box(region.x - sample.area.x, region.y - sample.area.y, region.width, region.height)
        placed = moved(np.array(corners, np.float32), np.linalg.inv(framed.to_picture).astype(float))
        cv2.fillConvexPoly(marked, np.round(placed).astype(np.int32), (255,))
    return marked


def _voted(kinds: NDArray[np.float32], strokes: Trace, reach: tuple[float, float]) -> NDArray[np.float64]:
    """For each piece, the chances of `kinds`, shaped (rows, columns, kinds), in the inked cells round it."""
    ink = np.zeros(kinds.shape[:2], np.float32)
    np.add.at(ink, _cells(strokes.path), 1)
    spread = cv2.GaussianBlur(kinds * np.sqrt(ink)[..., None], (0, 0), sigmaX=reach[0], sigmaY=reach[1])
    votes = np.column_stack([piece_means(kind, strokes.piece) for kind in spread[_cells(strokes.path)].T])
    return votes / (votes.sum(1, keepdims=True) + 1e-12)


def survey(sample: Sample) -> Surveyed:
    framed = frame(sample.gray)
    maps = framed.maps
    marked = _overruled(sample, framed)
    if sample.handwritten:  # there, what the network took for a typeface counts too
        maps = replace(maps, pen=cv2.max(maps.pen, cv2.resize(maps.printed, maps.pen.shape[::-1]) & marked))
        framed = replace(framed, maps=maps)
    strokes = tracing.centre_lines(maps.pen, above(maps.pen, STROKE), framed.to_picture, PEN_WIDTH)
    if not strokes:
        nothing = np.empty((0, len(WRITTEN)), np.float32)
        return Surveyed(framed, None, nothing, np.empty(0, np.intp), np.empty(0, bool), Kind.LATIN)
    written = maps.kinds[..., WRITTEN] / (maps.kinds[..., WRITTEN].sum(-1, keepdims=True) + 1e-12)
    near = _voted(written, strokes, NEAR)[strokes.piece]
    x, y = strokes.path.astype(np.intp).T
    overruled = marked[y, x] > 0
    running = overruled | (near[:, RUNNING].sum(1) > 0.5)
    chances = written[_cells(strokes.path)]
    script = Kind(chances[running][:, RUNNING].sum(0).argmax())
    scripts = _voted(np.ascontiguousarray(written[..., RUNNING]), strokes, FAR)[strokes.piece]
    own = np.where(overruled | (scripts[:, script] > PLAINLY_ANOTHER_SCRIPT), script, scripts.argmax(1))
    kinds = np.where(running, own, len(RUNNING) + near[:, len(RUNNING) :].argmax(1))
    return Surveyed(framed, replace(strokes, size=SIZE), chances, kinds, overruled, script)
