"""Looks at one line again, levelled, at its own size and in its own light."""

from dataclasses import dataclass, replace

import numpy as np

from inkcase_plugins.equation.parsing.symbols import Array, Symbols, consensus, shared_area, within
from inkcase_plugins.equation.vision import line_grouping, proposals
from inkcase_plugins.equation.vision.inputs import SIZE
from inkcase_plugins.equation.vision.views import Picture, View, corners, look, rotation, transformed

CLOSE_LOOKS = (1.12, 0.92)  # of SIZE


@dataclass(frozen=True)
class FoundLine:
    """A line, in the pixels of the picture once that is levelled by `angle`."""

    symbols: Symbols
    angle: float
    view: View
    unread: bool  # there is prose, or other ink that no line accounts for, in or beside it
    share: float = 1.0  # of all the pen strokes on the picture

    @property
    def box(self) -> Array:
        """On the picture."""
        points = transformed(rotation(-self.angle), corners(self.symbols.bounds))
        return np.concatenate([points.min(0), points.max(0)])


def _belonging(seen: Symbols, first: Symbols, picture: Picture, angle: float) -> Array:
    """Less than 1 for what a crop has made: of a brace or a box that the first look knew for no symbol,
    and of the neighbouring lines and the border at the picture's edge."""
    if not len(seen):
        return seen.presence
    size, (x, _) = first.size, seen.centres.T
    outside = np.maximum(first.bounds[0] - x, x - first.bounds[2]) > 0.2 * size
    left, top, right, bottom = seen.moved(rotation(-angle)).boxes.T
    cut = np.minimum(top, picture.height - bottom) < 0.08 * size
    off_line = abs(seen.axes - np.median(first.axes)) > 0.45 * size
    small = (bottom - top < 0.45 * size) & ((seen.levels[:, 0] > 0.5) | (seen.axes > np.median(first.axes)))
    border = np.minimum(right, picture.width - left) < 0.2 * size
    return np.select([cut & off_line & small, outside, border], [0.3, 0.4, 0.45], 1).astype(np.float32)


def _is_apart(group: Symbols, line: Symbols) -> bool:
    clear = max(line.bounds[1] - group.bounds[3], group.bounds[1] - line.bounds[3]) > 0.3 * line.size
    return bool(clear and group.evidence < 0.4 * line.evidence)


def close_look(
    picture: Picture, pieces: Array, first: Symbols, others: Symbols, angle: float
) -> FoundLine | None:
    """`first` and `others` are the line's symbols and its neighbours', level at `angle`."""
    if turn := line_grouping.slope(first):
        first, others, angle = first.moved(rotation(turn)), others.moved(rotation(turn)), angle + turn
    size = max(first.size, proposals.SMALLEST)
    box = first.bounds + size * np.array([-1.2, -0.45, 1.2, 0.45], np.float32)
    views = [look(picture, angle, box, share * SIZE / size) for share in CLOSE_LOOKS]
    seen = proposals.outside_braces(
        consensus([first, *(view.symbols for view in views)], 0.1 * size), pieces, angle
    )
    ours, theirs = (
        np.abs(seen.centres[:, None] - each.centres).dot((0.6, 1)).min(1, initial=np.inf)
        for each in (first, others)
    )
    band = first.bounds + size * np.array([-9, -0.45, 9, 0.45])
    inside = shared_area(seen.boxes, band[None])[1][:, 0]
    tall = seen.boxes[:, 3] - seen.boxes[:, 1] > line_grouping.TALLEST * size
    seen = seen[(ours <= theirs) & (inside > np.where(tall, 0.9, 0.6))]
    seen = replace(seen, presence=seen.presence * _belonging(seen, first, picture, angle))
    if not len(seen):
        return None
    # A false bar or exponent of the first look may have tied in marks that now stand apart.
    groups = sorted((seen[own] for own in line_grouping.grouped(seen)), key=lambda group: -group.evidence)
    if len(groups) > 1 and all(_is_apart(group, groups[0]) for group in groups[1:]):
        seen = groups[0]
    reach = seen.bounds + size * np.array([-1.2, 0, 1.2, 0], np.float32)
    return FoundLine(seen, angle, views[0], within(views[0].prose, reach) > 3)
