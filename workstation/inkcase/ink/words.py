"""Where the words are on a page of handwriting. Nothing is read: ink is only grouped by its gaps.

The host uses this to pick and to spot words; no model depends on it. It works on the page's own ink and
estimates the gap between words, where `words_by_dilation` uses a fixed gap on a standard drawing.
"""

from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from inkcase.ink import regions
from inkcase.ink.paper import darkness
from inkcase.ink.pixels import Pixels, grey, reduced
from inkcase.ink.ruling_removal import without_ruling
from inkcase.sdk import Point, Region

WORKING_SIDE = 1900  # about 170 dpi for a whole sheet
FAINTEST = 24  # of 255: anything paler is paper
WIDEST_GAP = 3  # in letter heights; nothing further apart is ever grouped
MARGIN = 0.14  # round a word, in letter heights


@dataclass(frozen=True)
class Group:
    """Pieces of ink that lie closer to each other than to anything else on their line.

    `pieces` are numbers in `Writing.labels`. The box and the gaps are in working pixels.
    """

    pieces: tuple[int, ...]
    box: Region  # in working pixels
    inside: float  # the widest gap between its pieces
    outside: float  # the gap to its nearest neighbour


def _split(values: NDArray[np.float64]) -> float:
    """Otsu's threshold between the small values and the large."""
    ordered, below = np.sort(values), np.arange(1, len(values))
    sums, above = np.cumsum(ordered)[:-1], len(values) - below
    best = int(np.argmax(below * above * (sums / below - (ordered.sum() - sums) / above) ** 2))
    return float(ordered[best : best + 2].mean())


class Writing:
    """A page's ink in connected pieces, made from uint8 grey or RGB pixels.

    It works in a copy with no side over `WORKING_SIDE`: working pixels are the page's times `zoom`. `ink` is
    uint8 (height, width) at that size, with 1 (not 255) for ink. `labels` is int32 of the same shape, and
    numbers the pieces from 1. `size` is the height of a letter in working pixels.
    """

    def __init__(self, pixels: Pixels) -> None:
        gray = without_ruling(reduced(grey(pixels), WORKING_SIDE))
        self.zoom = gray.shape[1] / pixels.shape[1]
        self.page = Region(0, 0, pixels.shape[1], pixels.shape[0])
        dark = darkness(gray, 21)
        level = max(0.7 * cv2.threshold(dark, 0, 255, cv2.THRESH_OTSU)[0], FAINTEST)
        self.ink = cv2.threshold(dark, level, 1, cv2.THRESH_BINARY)[1]
        _, self.labels, stats, self._centres = cv2.connectedComponentsWithStats(self.ink)
        self._boxes = [Region(*box) for box in stats[:, :4].tolist()]
        widths, heights, areas = stats[:, 2], stats[:, 3], stats[:, 4] * (np.arange(len(stats)) > 0)
        likely = heights[(areas >= 20) & (heights >= 6)]
        self.size = float(np.percentile(likely, 60)) if len(likely) else 20.0  # a letter's height
        stray = (heights > 6 * self.size) | (areas < max(self.size**2 / 120, 3))
        low = (heights > 0.22 * self.size) & (widths > 0.4 * self.size) & (widths < 4 * heights)
        self._letters = ~stray & ((heights > 0.4 * self.size) | low)
        self._dots = np.flatnonzero(~stray & ~self._letters).tolist()

    def _gaps(self) -> list[tuple[float, int, int]]:
        """Between neighbours on a line: the mean of the gap along a row and that between their boxes."""
        points = cv2.findNonZero(self.ink)
        xs, ys = np.zeros((2, 0), int) if points is None else points.reshape(-1, 2).T
        keep = self._letters[self.labels[ys, xs]]
        xs, ys = xs[keep], ys[keep]
        names, steps = self.labels[ys, xs], np.diff(xs)
        (at,) = np.nonzero((np.diff(ys) == 0) & (np.diff(names) != 0) & (steps < 2 * WIDEST_GAP * self.size))
        at = at[np.argsort(-steps[at])]
        pairs = zip(names[at].tolist(), names[at + 1].tolist(), strict=True)
        gaps = []
        for (one, other), along in dict(zip(pairs, steps[at].tolist(), strict=True)).items():
            a, b = self._boxes[one], self._boxes[other]
            shared = min(a.y + a.height, b.y + b.height) - max(a.y, b.y)
            rise = abs(self._centres[one, 1] - self._centres[other, 1])
            if shared > 0.3 * min(a.height, b.height) and rise < 1.1 * self.size:
                gaps.append(((along + max(b.x - a.x - a.width, 0)) / 2, one, other))
        return sorted(gap for gap in gaps if gap[0] < WIDEST_GAP * self.size)

    @cached_property
    def groups(self) -> list[Group]:
        """Every stage of joining pieces across ever wider gaps, from letters to lines (single linkage)."""
        growing: dict[int, tuple[tuple[int, ...], float]] = {
            piece: ((piece,), 0.0) for piece in np.flatnonzero(self._letters).tolist()
        }
        found = []

        def close(pieces: tuple[int, ...], inside: float, outside: float) -> None:
            box = regions.around(corner for piece in pieces for corner in regions.corners(self._boxes[piece]))
            found.append(Group(pieces, box, inside, outside))

        for gap, one, other in self._gaps():
            if growing[one] is not growing[other]:
                close(*growing[one], gap)
                close(*growing[other], gap)
                joined = growing[one][0] + growing[other][0], gap
                growing |= dict.fromkeys(joined[0], joined)
        for pieces, inside in dict.fromkeys(growing.values()):
            close(pieces, inside, WIDEST_GAP * self.size)
        return found

    @cached_property
    def word_gap(self) -> float:
        """The gap, in working pixels, above which a gap lies between words. It is set by Otsu's method."""
        gaps = np.minimum([group.inside for group in self.groups if len(group.pieces) > 1], 1.6 * self.size)
        split = _split(gaps) if len(gaps) > 8 else self.size
        return min(max(split, 0.35 * self.size), 1.1 * self.size)

    def words(self) -> list[Group]:
        """The groups that `word_gap` sets apart, in no particular order."""
        return [group for group in self.groups if group.inside <= self.word_gap < group.outside]

    def ink_of(self, group: Group) -> Pixels:
        """A group's own ink, without its neighbours' strokes: uint8 in the shape of its box, 1 for ink."""
        own = np.zeros(len(self._boxes), np.uint8)
        own[list(group.pieces)] = 1
        return own[self.labels[group.box.within(regions.ORIGIN)]]

    @cached_property
    def lean(self) -> float:
        """The tangent of the commonest slant: how far strokes go right for each pixel that they rise."""
        smooth = cv2.GaussianBlur(self._letters.astype(np.float32)[self.labels], (0, 0), 1.5)
        across, down = (cv2.Sobel(smooth, cv2.CV_32F, *way) for way in ((1, 0), (0, 1)))
        steep = (abs(across) > 0.5) & (abs(across) > 0.7 * abs(down))
        if not steep.any():
            return 0.0
        angles = np.arctan(down[steep] / across[steep])
        counts, edges = np.histogram(angles, 55, (-0.96, 0.96))
        return float(np.tan(edges[np.argmax(np.convolve(counts, np.hanning(15), "same"))] + 0.0175))

    def to_page(self, box: Region) -> Region:
        """A box in working pixels as a region of the page, grown by `MARGIN` and clipped to the page."""
        corners = regions.corners(regions.grown(box, MARGIN * self.size))
        return regions.common(regions.around((x / self.zoom, y / self.zoom) for x, y in corners), self.page)

    def from_page(self, region: Region) -> Region:
        """A region of the page as a box in working pixels, neither grown nor clipped."""
        return regions.around((x * self.zoom, y * self.zoom) for x, y in regions.corners(region))

    def region(self, group: Group) -> Region:
        """A group's region in the page's pixels, with its dots and bars and a little paper round it."""
        box, reach = group.box, round(0.5 * self.size)
        above = Region(box.x, box.y - reach, box.width + reach // 4, box.height + reach)
        own = [
            box,
            *(self._boxes[dot] for dot in self._dots if regions.overlap(self._boxes[dot], above) > 0.45),
        ]
        return self.to_page(regions.around(corner for each in own for corner in regions.corners(each)))

    def word_at(self, point: Point) -> Region | None:
        """The region of the word nearest to an (x, y) point, both in the page's pixels.

        None if there is no ink within about a letter's height of the point.
        """
        x, y, reach = round(point[0] * self.zoom), round(point[1] * self.zoom), round(self.size)
        left, top = max(x - reach, 0), max(y - reach, 0)
        near = self.labels[top : y + reach, left : x + reach]
        rows, columns = np.nonzero(self._letters[near])
        if not len(rows):
            return None
        nearest = np.argmin(np.hypot(columns + left - x, 1.5 * (rows + top - y)))
        piece = near[rows[nearest], columns[nearest]]
        return next((self.region(word) for word in self.words() if piece in word.pieces), None)
