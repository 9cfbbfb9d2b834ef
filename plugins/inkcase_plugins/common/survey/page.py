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
from inkcase_plugins.common.survey.repetition import variation

PEN_CELL = 2 * CELL  # a cell's side in pixels of the pen's map
STROKE = 96  # of 255: where the chance of a stroke is higher, there is one
PEN_WIDTH = 3.0  # of the strokes in the pen's map
NEAR, FAR = (1.5, 0.5), (5.0, 1.0)  # how far cells vote on a kind and on a script, in cells across and down
PLAINLY_ANOTHER_SCRIPT = 0.1  # the chance of the sample's main script, under which a piece is not in it
PRINT_PER_LETTER = 55  # pixels of the view
# Strokes that look like a font's get a second opinion if there are this many letters, with hardly any
# typeface beside them, and the network's mean chance of print is under SURE_OF_FONT.
FEWEST_IN_DOUBT, MOST_TYPEFACE, SURE_OF_FONT = 25, 0.1, 0.8
HANDS_VARIATION = 0.16  # see `repetition.variation`: unseen fonts have under 0.1, and neat hands over 0.2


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


def _sorted(
    framed: Framed, strokes: Trace, written: NDArray[np.float32], overruled: NDArray[np.bool_]
) -> Surveyed:
    """Gives each piece its kind, from every cell's chances of the kinds in WRITTEN."""
    written = written / (written.sum(-1, keepdims=True) + 1e-12)
    near = _voted(written, strokes, NEAR)[strokes.piece]
    running = overruled | (near[:, RUNNING].sum(1) > 0.5)
    chances = written[_cells(strokes.path)]
    script = Kind(chances[running][:, RUNNING].sum(0).argmax())
    scripts = _voted(np.ascontiguousarray(written[..., RUNNING]), strokes, FAR)[strokes.piece]
    own = np.where(overruled | (scripts[:, script] > PLAINLY_ANOTHER_SCRIPT), script, scripts.argmax(1))
    kinds = np.where(running, own, len(RUNNING) + near[:, len(RUNNING) :].argmax(1))
    return Surveyed(framed, strokes, chances, kinds, overruled, script)


def _is_a_neat_hand(found: Surveyed) -> bool:
    """Whether the strokes that were taken for a font vary too much to be one. The network sees too little at
    a time to tell."""
    assert found.strokes
    font = found.kinds == Kind.PRINT
    letters = found.strokes.amount * font.mean()
    if letters < FEWEST_IN_DOUBT or found.printed_letters > MOST_TYPEFACE * letters:
        return False
    if found.chances[:, Kind.PRINT].mean() > SURE_OF_FONT:
        return False
    return HANDS_VARIATION < variation(found.sized(font).standard()[0]) < 1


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
    x, y = strokes.path.astype(np.intp).T
    strokes, overruled = replace(strokes, size=SIZE), marked[y, x] > 0
    written = maps.kinds[..., WRITTEN]
    found = _sorted(framed, strokes, written, overruled)
    if _is_a_neat_hand(found):
        found = _sorted(framed, strokes, written * (np.array(WRITTEN) != Kind.PRINT), overruled)
    return found
