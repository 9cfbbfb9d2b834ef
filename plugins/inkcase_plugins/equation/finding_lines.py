"""Finds the lines of maths on a picture: a first look at all its writing, then a close look at each line."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from inkcase.sdk import Task
from inkcase_plugins.equation import lines, proposals
from inkcase_plugins.equation.shading import SIZE
from inkcase_plugins.equation.symbols import Array, Symbols, agreed, shared_area
from inkcase_plugins.equation.views import Picture, View, corners, look, through, turning

FIRST_LOOK = 0.85  # of SIZE
CLOSE_LOOKS = ((1.12, 1.0), (0.92, 1.0))  # each a share of SIZE, and a widening that parts cramped symbols
MOST_SIZES = 3  # of writing on one picture
LARGEST_LOOK = 6_000_000  # pixels
LEAST_TURN = np.radians(3)


@dataclass(frozen=True)
class Found:
    """A line, in the pixels of the picture once that is levelled by `angle`."""

    symbols: Symbols
    angle: float
    view: View
    prose: int  # cells of it in and beside the line

    @property
    def box(self) -> Array:
        """On the picture."""
        points = through(turning(-self.angle), corners(self.symbols.bounds))
        return np.concatenate([points.min(0), points.max(0)])


def evidence(symbols: Symbols) -> float:
    """About how many symbols are plainly there."""
    sure = (symbols.presence / 0.6).clip(0, 1) ** 2 * symbols.chances.max(1)
    return float(np.sum(sure * np.where(symbols.slight, 0.2, 1)))


def _first_look(picture: Picture, box: Array, size: float) -> View:
    """Looks again if the writing turns out to be far from the size that was guessed."""
    largest = np.sqrt(LARGEST_LOOK / np.prod(box[2:] - box[:2]))
    view = look(picture, 0, box, min(FIRST_LOOK * SIZE / size, largest))
    if evidence(view.symbols) > 0.3 and not 0.7 < view.symbols.size / size < 1.6:
        zoom = min(FIRST_LOOK * SIZE / max(view.symbols.size, proposals.SMALLEST), largest)
        return max(view, look(picture, 0, box, zoom), key=lambda each: evidence(each.symbols))
    return view


def _within(points: Array, box: Array) -> int:
    return int(np.all((box[:2] < points) & (points < box[2:]), 1).sum())


def _belonging(seen: Symbols, first: Symbols, picture: Picture, angle: float) -> Array:
    """Less than 1 for what a crop has made: of a brace or a box that the first look knew for no symbol,
    and of the neighbouring lines at the picture's edge."""
    if not len(seen):
        return seen.presence
    size, (x, _) = first.size, seen.centres.T
    outside = np.maximum(first.bounds[0] - x, x - first.bounds[2]) > 0.2 * size
    _, top, _, bottom = seen.moved(turning(-angle)).boxes.T
    cut = np.minimum(top, picture.height - bottom) < 0.08 * size
    off_line = abs(seen.axes - np.median(first.axes)) > 0.45 * size
    small = (bottom - top < 0.45 * size) & ((seen.levels[:, 0] > 0.5) | (seen.axes > np.median(first.axes)))
    return np.where(outside, 0.4, 1) * np.where(cut & off_line & small, 0.3, 1).astype(np.float32)


def _close_look(picture: Picture, first: Symbols, others: Symbols, angle: float) -> Found | None:
    """`first` and `others` are the line's symbols and its neighbours', level at `angle`."""
    if abs(turn := lines.slope(first)) > LEAST_TURN:
        first, others, angle = first.moved(turning(turn)), others.moved(turning(turn)), angle + turn
    size = max(first.size, proposals.SMALLEST)
    box = first.bounds + size * np.array([-1.2, -0.45, 1.2, 0.45], np.float32)
    views = [look(picture, angle, box, share * SIZE / size, wider) for share, wider in CLOSE_LOOKS]
    seen = agreed([view.symbols for view in views], 0.1 * size)
    ours, theirs = (
        np.abs(seen.centres[:, None] - each.centres).dot((0.6, 1)).min(1, initial=np.inf)
        for each in (first, others)
    )
    band = first.bounds + size * np.array([-9, -0.45, 9, 0.45])
    inside = shared_area(seen.boxes, band[None])[1][:, 0]
    tall = seen.boxes[:, 3] - seen.boxes[:, 1] > lines.TALLEST * size
    seen = seen[(ours <= theirs) & (inside > np.where(tall, 0.9, 0.6))]
    seen = replace(seen, presence=seen.presence * _belonging(seen, first, picture, angle))
    if not len(seen):
        return None
    return Found(
        seen,
        angle,
        views[0],
        _within(views[0].prose, seen.bounds + size * np.array([-1.2, 0, 1.2, 0], np.float32)),
    )


def _lines_in(picture: Picture, views: list[View], task: Task) -> Iterator[Found]:
    symbols, prose = (
        Symbols.joined([view.symbols for view in views]),
        np.vstack([view.prose for view in views]),
    )
    symbols = symbols[symbols.presence > 0.12]
    if not len(symbols):
        return
    angle = turn if abs(turn := lines.slope(symbols)) > LEAST_TURN else 0.0
    symbols, prose = symbols.moved(turning(angle)), through(turning(angle), prose)
    groups = lines.grouped(symbols)
    strengths = [evidence(symbols[own]) for own in groups]
    kept = [
        own
        for own, strength in zip(groups, strengths, strict=True)
        if strength >= min(0.7, max(strengths)) and _within(prose, symbols[own].bounds) < 8 * len(own)
    ]
    for own in kept:
        task.check()
        others = [number for group in kept if group is not own for number in group]
        if found := _close_look(picture, symbols[own], symbols[others], angle):
            yield found


def find(picture: Picture, task: Task) -> tuple[list[Found], int]:
    """The candidate lines in no order, and how many cells of prose there are."""
    boxes, weights = proposals.pieces(picture)
    found: list[Found] = []
    prose, total = 0, weights.sum()
    for _ in range(MOST_SIZES):
        if weights.sum() <= (0.12 * total if found or prose > 200 else 0):
            break
        size = proposals.commonest_height(boxes, weights)
        heights = (boxes[:, 3] - boxes[:, 1]) / size
        seeds = (weights > 0) & (heights > 0.55) & (heights < 1.9)
        views = []
        for region in proposals.regions(boxes, boxes[seeds], size):
            task.check()
            views.append(_first_look(picture, region, size))
        prose += sum(len(view.prose) for view in views)
        found += _lines_in(picture, views, task) if views else ()
        read = np.reshape(
            [each.box for each in found if evidence(each.symbols) > 0.6 * len(each.symbols)], (-1, 4)
        )
        weights = weights * ~seeds * (shared_area(boxes, read)[1].max(1, initial=0) < 0.5)
    if not any(evidence(each.symbols) > 0.7 for each in found) and prose < 200:  # faint, or only a dash
        whole, longest = (
            np.array([0, 0, picture.width, picture.height], np.float32),
            max(picture.width, picture.height),
        )
        sizes = {
            max(min(longest / count, picture.height / 1.4), proposals.SMALLEST) for count in (1.5, 5, 14)
        }
        best = max(
            (_first_look(picture, whole, size) for size in sizes), key=lambda view: evidence(view.symbols)
        )
        found += _lines_in(picture, [best], task)
    found.sort(key=lambda each: -evidence(each.symbols))
    places = np.reshape([each.box for each in found], (-1, 4))
    shares = shared_area(places, places)[1]
    covered = np.tril(np.maximum(shares, shares.T), -1) > 0.6
    return [each for each, under in zip(found, covered, strict=True) if not under.any()], prose
