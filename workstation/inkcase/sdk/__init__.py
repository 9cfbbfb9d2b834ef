"""All that a plugin imports.

Coordinates are upright page pixels: x to the right, y down, (0, 0) the top left corner of the page.
"""

from inkcase.sdk.analyzer import Analyzer, Comparer, Described, Features, Reader, Settings, Task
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
from inkcase.sdk.page import Page, Region, Sample

__all__ = [
    "Analyzer",
    "Cancelled",
    "Comparer",
    "Described",
    "Features",
    "Field",
    "Figure",
    "Finding",
    "InkcaseError",
    "Mark",
    "Page",
    "Plot",
    "Point",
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
