"""What an examiner enters at the bench. Like all records, each change to one is a new row."""

import math
from dataclasses import dataclass
from typing import Literal

from inkcase.cases.storage.records import Record
from inkcase.imaging.display.view_settings import UNFILTERED, Filters, Overlay
from inkcase.ink.units import MM_PER_INCH
from inkcase.sdk import Point

Shape = Literal["box", "arrow", "freehand", "note", "distance", "angle", "slant"]


@dataclass(frozen=True)
class Scale(Record):
    """A known length in the picture, which overrules the file's resolution. Its key is the page's id."""

    stored_name = "scale"
    start: Point
    end: Point
    mm: float

    @property
    def dpi(self) -> float:
        return round(math.dist(self.start, self.end) / self.mm * MM_PER_INCH, 2)


@dataclass(frozen=True)
class Annotation(Record):
    """A mark or a measurement. Only its points are kept, so its value follows the page's scale.

    A box has two opposite corners. An angle has an end, the vertex and the other end; so has a slant,
    whose second arm is the baseline.
    """

    stored_name = "annotation"
    page_id: int
    shape: Shape
    points: tuple[Point, ...]
    text: str = ""


@dataclass(frozen=True)
class View:
    """What one pane showed."""

    page_id: int
    centre: Point
    size: Point  # width and height, in page pixels
    turn: float = 0.0  # degrees clockwise
    filters: Filters = UNFILTERED
    overlay: Overlay | None = None
    annotations: tuple[Annotation, ...] = ()


@dataclass(frozen=True)
class SavedFigure(Record):
    stored_name = "savedfigure"
    title: str
    caption: str
    views: tuple[View, ...]
