"""Finds the lines of maths on a picture: a first look at all its writing, then a close look at each line."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from inkcase.sdk import Task, Unsuitable
from inkcase_plugins.equation.parsing.alphabet import RELATIONS
from inkcase_plugins.equation.parsing.symbols import Array, Symbols, shared_area, within
from inkcase_plugins.equation.vision import line_grouping, proposals
from inkcase_plugins.equation.vision.close_look import FoundLine, close_look
from inkcase_plugins.equation.vision.inputs import SIZE
from inkcase_plugins.equation.vision.views import Picture, View, look, rotation, transformed

FIRST_LOOK = 0.85  # of SIZE
MOST_SIZES = 3  # of writing on one picture
LARGEST_LOOK = 6_000_000  # pixels
MOST_SYMBOLS = 3000  # on a page
LONGEST_LINE, TALLEST_LINE = 200, 12  # in symbols, and in heights of a digit
CELLS_A_SYMBOL = 14  # about how many of the detector's cells one symbol inks
SOME_PROSE = 120  # cells: a few words


def is_prose(cells: int, symbols: float) -> bool:
    """Whether a page with so many cells of prose and so many symbols of maths is mainly prose."""
    return cells > max(2 * CELLS_A_SYMBOL * symbols, SOME_PROSE)


def _first_look(picture: Picture, box: Array, size: float) -> View:
    """Looks again if the writing turns out to be far from the size that was guessed."""
    largest = np.sqrt(LARGEST_LOOK / np.prod(box[2:] - box[:2]))
    view = look(picture, 0, box, min(FIRST_LOOK * SIZE / size, largest))
    seen = view.symbols
    if (
        seen.evidence > 0.3
        and not is_prose(len(view.prose), seen.evidence)
        and not 0.7 < seen.size / size < 1.6
    ):
        zoom = min(FIRST_LOOK * SIZE / max(seen.size, proposals.SMALLEST), largest)
        return max(view, look(picture, 0, box, zoom), key=lambda each: each.symbols.evidence)
    return view


def _may_be_a_line(group: Symbols, prose: Array, among_prose: bool) -> bool:
    _, top, _, bottom = group.bounds
    if len(group) > LONGEST_LINE or bottom - top > TALLEST_LINE * group.size:
        return False
    if group.evidence < 0.3 * (len(group) - 12) or within(prose, group.bounds) > 8 * len(group):
        return False
    return not among_prose or bool(len(group) >= 3 and group.are(*RELATIONS).any())


def _lines_in(picture: Picture, pieces: Array, views: list[View], task: Task) -> Iterator[FoundLine]:
    symbols, prose = Symbols.joined([view.symbols for view in views]), np.vstack([v.prose for v in views])
    symbols = proposals.outside_braces(symbols[symbols.presence > 0.12], pieces, 0)
    if not len(symbols):
        return
    if len(symbols) > MOST_SYMBOLS:
        raise Unsuitable(f"the page has over {MOST_SYMBOLS:,} symbols; read a region of it")
    angle, among_prose = line_grouping.slope(symbols), is_prose(len(prose), symbols.evidence)
    if among_prose and not symbols.are(*RELATIONS).any():
        return
    symbols, prose = symbols.moved(rotation(angle)), transformed(rotation(angle), prose)
    groups = [symbols[own] for own in line_grouping.grouped(symbols)]
    least = min(0.7, max(group.evidence for group in groups))
    kept = [
        group for group in groups if group.evidence >= least and _may_be_a_line(group, prose, among_prose)
    ]
    for done, group in enumerate(kept):
        task.progress("Reading maths", done, len(kept))
        if found := close_look(
            picture, pieces, group, Symbols.joined([g for g in kept if g is not group]), angle
        ):
            yield found


def _at_a_guess(picture: Picture) -> View:
    """For writing too faint to measure, or a lone dash."""
    whole = np.array([0, 0, picture.width, picture.height], np.float32)
    guesses = whole.max(), *(min(whole.max() / count, picture.height / 1.4) for count in (2, 5, 14))
    sizes = {max(guess, proposals.SMALLEST) for guess in guesses}
    return max((_first_look(picture, whole, size) for size in sizes), key=lambda view: view.symbols.evidence)


def _beside(line: FoundLine, pieces: Array) -> FoundLine:
    """`pieces` hold no symbol. One of a symbol's size close to this line may be a lost part of it."""
    size = line.symbols.size
    width, height = (pieces[:, 2:] - pieces[:, :2]).T / size
    near = shared_area(pieces, (line.box + size * np.array([-2.5, -0.6, 2.5, 0.6]))[None])[1][:, 0] > 0
    lost = near & (height > 0.6) & (height < 5) & ((height < 2.8) | (width > 0.3 * height))
    return replace(line, unread=True) if lost.any() else line


def find(picture: Picture, task: Task) -> tuple[list[FoundLine], int]:
    """The candidate lines in no order, and how many cells of prose there are."""
    boxes, weights = proposals.pieces(picture)
    found: list[FoundLine] = []
    prose, total, strokes = 0, weights.sum(), weights
    for _ in range(MOST_SIZES):
        if weights.sum() <= total * (0.4 if prose > SOME_PROSE else 0.12 if found else 0):
            break
        size = proposals.commonest_height(boxes, weights)
        heights = (boxes[:, 3] - boxes[:, 1]) / size
        seeds = (weights > 0) & (heights > 0.55) & (heights < 1.9)
        views = []
        for region in proposals.regions(boxes, boxes[seeds], size):
            task.progress("Looking for maths")
            views.append(_first_look(picture, region, size))
        prose += sum(len(view.prose) for view in views)
        found += _lines_in(picture, boxes, views, task) if views else ()
        read = [each.box for each in found if each.symbols.evidence > 0.6 * len(each.symbols)]
        weights = (
            weights * ~seeds * (shared_area(boxes, np.reshape(read, (-1, 4)))[1].max(1, initial=0) < 0.5)
        )
    if prose < SOME_PROSE and not any(each.symbols.evidence > 0.7 for each in found):
        found += _lines_in(picture, boxes, [_at_a_guess(picture)], task)
    found.sort(key=lambda each: -each.symbols.evidence)
    places = np.reshape([each.box for each in found], (-1, 4))
    shares = shared_area(places, places)[1]
    covered = np.tril(np.maximum(shares, shares.T), -1) > 0.6
    reach = places + np.outer([each.symbols.size for each in found], (-0.3, -0.3, 0.3, 0.3))
    held = strokes @ (shared_area(boxes, reach)[1] > 0.5) / total if total else np.ones(len(found))
    found, penned = [replace(f, share=float(s)) for f, s in zip(found, held, strict=True)], boxes[strokes > 0]
    every = Symbols.joined([each.symbols.moved(rotation(-each.angle)) for each in found])
    left = penned[shared_area(penned, every.boxes[every.presence > 0.25], 1)[1].sum(1) < 0.3]
    return [_beside(each, left) for each, under in zip(found, covered, strict=True) if not under.any()], prose
