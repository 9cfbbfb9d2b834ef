"""All that a plugin imports, with the model-free `inkcase.ink`.

Coordinates are upright page pixels: x to the right, y down, and (0, 0) the top left corner of the page, after
any EXIF or PDF turn. They are of the whole page, also when a sample is a region of it. A point is (x, y), and
four corners run clockwise from the top left. Arrays are indexed [y, x], so their shape is (height, width).
Pixels are uint8, with 0 for black and 255 for white paper.
"""

from inkcase.sdk.analyzer import (
    Analyzer,
    Comparer,
    Described,
    Features,
    PageConcluder,
    Reader,
    Settings,
    Task,
)
from inkcase.sdk.errors import Cancelled, InkcaseError, Unsuitable
from inkcase.sdk.finding import (
    Field,
    Figure,
    Finding,
    Mark,
    Plot,
    Point,
    Reading,
    Section,
    Series,
    Step,
    Table,
    Tone,
    box,
)
from inkcase.sdk.likelihood import SAME_WRITER, LikelihoodRatio, Proposition, Propositions
from inkcase.sdk.page import Page, Region, Sample

__all__ = [
    "SAME_WRITER",
    "Analyzer",
    "Cancelled",
    "Comparer",
    "Described",
    "Features",
    "Field",
    "Figure",
    "Finding",
    "InkcaseError",
    "LikelihoodRatio",
    "Mark",
    "Page",
    "PageConcluder",
    "Plot",
    "Point",
    "Proposition",
    "Propositions",
    "Reader",
    "Reading",
    "Region",
    "Sample",
    "Section",
    "Series",
    "Settings",
    "Step",
    "Table",
    "Task",
    "Tone",
    "Unsuitable",
    "box",
]
