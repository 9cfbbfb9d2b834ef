"""What the survey's network is given, and what it gives back.

It looks at a *view*: the page's darkness, resized so that the writing is about `VIEW_SIZE`.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import Mask
from inkcase.ink.isolate import above
from inkcase.ink.paper import smoothed_darkness
from inkcase.ink.pixels import resized
from inkcase.ink.tracing import SIZE
from inkcase_models import network_outputs
from inkcase_plugins.common.survey.kinds import Kind

NETWORK = "survey/survey.onnx"
VIEW_SIZE = SIZE / 2
CELL = 16  # pixels of the view
STRIDE = 32  # a view's sides must be multiples of this
PAPER_REACH = 21  # darker areas wider than this are shadow, not marks
DARKEST_PIXELS = 60  # a view is stretched until this many are black
FAINTEST_BLACK = 64  # but no paler mark becomes black
FAINTEST_MARK = 30
FEWEST_MARKS = 10  # of 255, as a share of a cell: less is a speck
SURE = 20  # a logit
STRIP, CONTEXT = 1024, 64  # rows that the network takes at once, which bounds its memory, and their overlap
# Channels of the output for each 2×2 pixels: pen strokes on a 4×4 grid, then print on a 2×2 one.
PEN_CHANNELS, PRINT_CHANNELS = 16, 4
# Channels of the output for each cell.
KINDS, TURNS, LOG_SIZE = slice(len(Kind)), slice(len(Kind), len(Kind) + 4), len(Kind) + 4


@dataclass(frozen=True)
class Maps:
    """The network's account of a view. Masks hold chances, from 0 to 255."""

    pen: Mask  # at twice the view's size: the middle of a stroke of a pen, or of a font that imitates one
    printed: Mask  # at the view's size: the ink of any other font
    kinds: NDArray[np.float32]  # (rows, columns, kinds): each cell's chances
    turns: NDArray[np.float32]  # (rows, columns, 4): the chances of 0 to 3 quarter turns clockwise
    log_size: NDArray[np.float32]  # (rows, columns): the log of the writing's size over `VIEW_SIZE`


def darkness_at(gray: Mask, zoom: float) -> Mask:
    """How much darker than its paper each pixel is, in the picture resized by `zoom`."""
    return smoothed_darkness(resized(gray, zoom), PAPER_REACH)


def stretched(darkness: Mask) -> Mask:
    """With the darkest marks made black, so that pencil looks like ink."""
    counts = np.cumsum(cv2.calcHist([darkness], [0], None, [256], [0, 256]).ravel()[::-1])
    black = 255 - int(np.searchsorted(counts, DARKEST_PIXELS))
    return cv2.convertScaleAbs(darkness, alpha=255 / max(black, FAINTEST_BLACK))


def _interleaved(channels: Mask, side: int) -> Mask:
    """(rows, columns, side²) as a picture `side` times the size."""
    rows, columns = channels.shape[:2]
    runs = np.ascontiguousarray(channels).view(f"u{side}")  # each output row's pixels move as one number
    return np.ascontiguousarray(runs.transpose(0, 2, 1)).view(np.uint8).reshape(rows * side, columns * side)


def _chances(logits: NDArray[np.float32]) -> NDArray[np.float32]:
    raised = np.exp(logits - logits.max(-1, keepdims=True))
    return raised / raised.sum(-1, keepdims=True)


def _inked_boxes(view: Mask) -> Iterator[tuple[slice, slice]]:
    """The bands of a view that hold any marks, as rows and columns that end on multiples of `STRIDE`."""
    marks = cv2.resize(above(view, FAINTEST_MARK), None, fx=1 / 16, fy=1 / 16, interpolation=cv2.INTER_AREA)
    inked = cv2.dilate(above(marks, FEWEST_MARKS), np.ones((3, 3), np.uint8))
    inked = inked.reshape(len(inked) // 2, 2, -1, 2).any((1, 3))
    edges = np.flatnonzero(np.diff(inked.any(1), prepend=False, append=False))
    for top, bottom in edges.reshape(-1, 2):
        for start in range(top, bottom, STRIP // STRIDE):
            end = min(start + STRIP // STRIDE, bottom)
            columns = np.flatnonzero(inked[start:end].any(0))
            yield slice(start * STRIDE, end * STRIDE), slice(columns[0] * STRIDE, (columns[-1] + 1) * STRIDE)


def look(view: Mask) -> Maps:
    """Runs the network on a view whose sides are multiples of `STRIDE`. Empty paper is passed over."""
    height, width = view.shape
    pen, printed = np.zeros((2 * height, 2 * width), np.uint8), np.zeros_like(view)
    cells = np.zeros((height // CELL, width // CELL, LOG_SIZE + 1), np.float32)
    cells[..., Kind.BLANK] = SURE
    for rows, columns in _inked_boxes(view):
        context = CONTEXT if view[max(rows.start - 1, 0), columns].max() > FAINTEST_MARK else 0
        first = max(rows.start - context, 0)
        last = rows.stop + (CONTEXT if rows.stop - rows.start == STRIP else 0)
        outputs = network_outputs(NETWORK, view[None, first:last, columns])
        fine = outputs["strokes"][0]
        fine = cv2.convertScaleAbs(fine.reshape(len(fine), -1), alpha=255).reshape(fine.shape)
        for whole, part, zoom in (
            (pen, _interleaved(fine[..., :PEN_CHANNELS], 4), 2),
            (printed, _interleaved(fine[..., PEN_CHANNELS:], 2), 1),
            (cells, outputs["cells"][0], 1 / CELL),
        ):
            top, bottom, left, right, skipped = (
                int(edge * zoom)
                for edge in (rows.start, rows.stop, columns.start, columns.stop, rows.start - first)
            )
            whole[top:bottom, left:right] = part[skipped : skipped + bottom - top]
    return Maps(pen, printed, _chances(cells[..., KINDS]), _chances(cells[..., TURNS]), cells[..., LOG_SIZE])
