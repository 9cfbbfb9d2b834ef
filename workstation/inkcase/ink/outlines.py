"""Outlines of areas of a page, each with a label that keeps off the others' ink."""

from collections.abc import Sequence
from dataclasses import dataclass

from inkcase.ink import regions
from inkcase.sdk import Mark, Point, Region, Tone, box

LABEL_HEIGHT = 1 / 30  # of the page's longer side
LETTER_WIDTH = 0.47  # of a label's height
SHRINKS = (1, 0.75, 0.55, 0.4)  # a label is made smaller where it finds no room


@dataclass(frozen=True)
class Outline:
    corners: tuple[Point, ...]
    words: str
    tone: Tone = "note"
    sample: int = 0  # as in a Mark


def _places(around: Region, letters: int, height: int) -> list[Region]:
    """Beside an area first, since a label between two areas could be either's."""
    width, gap = round(LETTER_WIDTH * height * (letters + 0.5)), height // 6
    right, bottom = around.x + around.width, around.y + around.height
    corners = [(around.x - gap - width, around.y), (right + gap, around.y)]
    corners += [(x, y) for y in (around.y - height, bottom) for x in (around.x, right - width)]
    return [Region(x, y, width, height) for x, y in corners]


def labelled(outlines: Sequence[Outline], width: int, height: int) -> list[Mark]:
    """The marks for all the areas of one page of this size.

    A label takes the first place round its area that is on the page and clear of every area and earlier
    label. Failing that, it takes the place that is most nearly so.
    """
    page, size = Region(0, 0, width, height), LABEL_HEIGHT * max(width, height)
    taken = [regions.around(outline.corners) for outline in outlines]

    def obstruction(place: Region) -> int:
        off_page = regions.area(place) - regions.area(regions.common(place, page))
        return len(taken) * off_page + sum(regions.area(regions.common(place, other)) for other in taken)

    marks = []
    for outline in outlines:
        around, letters = regions.around(outline.corners), len(outline.words)
        places = [place for shrink in SHRINKS for place in _places(around, letters, round(shrink * size))]
        taken.append(at := min(places, key=obstruction))
        marks += [
            Mark("polygon", outline.corners, tone=outline.tone, sample=outline.sample),
            Mark("text", box(at.x, at.y, at.width, at.height), outline.words, outline.tone, outline.sample),
        ]
    return marks
