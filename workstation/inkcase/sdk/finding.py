"""What an analyzer returns: plain data, which the host stores and draws without the plugin.

Every place is in pixels of the whole upright page, as (x, y) from its top left corner.
"""

from dataclasses import dataclass, field
from typing import Any, Literal

from inkcase.sdk.likelihood import LikelihoodRatio

Point = tuple[float, float]  # x to the right, then y down
# Each tone has its own line pattern as well as its colour.
Tone = Literal["plain", "note", "good", "bad", "doubt"]


def box(x: float, y: float, width: float, height: float) -> tuple[Point, ...]:
    """A rectangle's corners, clockwise from the top left."""
    return (x, y), (x + width, y), (x + width, y + height), (x, y + height)


@dataclass(frozen=True)
class Mark:
    """Something drawn on a page. Text is fitted into its four `points`, clockwise from the top left.
    A patch is blank paper that hides what is under it."""

    shape: Literal["polygon", "line", "arrow", "text", "patch"]
    points: tuple[Point, ...]
    text: str = ""
    tone: Tone = "note"
    sample: int = 0  # which of the run's samples it lies on: the questioned ones, then the known


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: tuple[tuple[str, ...], ...]


@dataclass(frozen=True)
class Figure:
    caption: str
    png: bytes


@dataclass(frozen=True)
class Series:
    """One curve. Its points are in the units of its plot's axes, with y upwards."""

    label: str
    points: tuple[Point, ...]
    tone: Tone = "note"


@dataclass(frozen=True)
class Plot:
    """Curves on axes that run from the first tick to the last."""

    caption: str
    x_label: str
    y_label: str
    x_ticks: tuple[tuple[float, str], ...]
    y_ticks: tuple[tuple[float, str], ...]
    series: tuple[Series, ...]
    pointer: tuple[float, str] | None = None  # a labelled place on the x axis


@dataclass(frozen=True)
class Section:
    """A part of the report's account of a method. Equal sections are printed once."""

    title: str
    paragraphs: tuple[str, ...] = ()
    tables: tuple[Table, ...] = ()
    plots: tuple[Plot, ...] = ()


@dataclass(frozen=True)
class Field:
    """One thing that a reader read, which a person may correct."""

    name: str
    place: tuple[Point, ...]  # four corners; empty for typed input
    text: str
    confidence: float = 1.0
    alternatives: tuple[tuple[str, float], ...] = ()
    handwritten: bool = False
    corrected: bool = False


@dataclass(frozen=True)
class Reading:
    """The fields of one puzzle or one piece of maths, and whatever else its reader needs to conclude."""

    fields: tuple[Field, ...]
    layout: dict[str, Any] = field(default_factory=dict)
    outline: tuple[Point, ...] = ()  # four corners; empty for typed input

    @property
    def area(self) -> float:
        """Within the outline, in square pixels."""
        following = self.outline[1:] + self.outline[:1]
        return abs(sum(a[0] * b[1] - a[1] * b[0] for a, b in zip(self.outline, following, strict=True))) / 2


@dataclass(frozen=True)
class Step:
    """One of a sequence of marks that the window shows in turn."""

    caption: str
    marks: tuple[Mark, ...]


@dataclass(frozen=True)
class Finding:
    """One result, with all that the window and the report show of it."""

    headline: str  # a few words for a list
    statement: str  # the result in a sentence or two
    status: Literal["ok", "unsuitable", "error"] = "ok"
    data: dict[str, Any] = field(default_factory=dict)  # the keys that --json prints
    remarks: tuple[str, ...] = ()
    marks: tuple[Mark, ...] = ()
    legend: str = ""  # what the marks mean
    plots: tuple[Plot, ...] = ()
    tables: tuple[Table, ...] = ()
    figures: tuple[Figure, ...] = ()
    method: tuple[Section, ...] = ()
    reading: Reading | None = None
    flagged: tuple[str, ...] = ()  # names of the fields that a person should check
    steps: tuple[Step, ...] = ()
    clipboard: str = ""  # the result as text to paste elsewhere

    @property
    def ratio(self) -> LikelihoodRatio | None:
        return LikelihoodRatio.from_data(self.data)

    @classmethod
    def unsuitable(cls, reason: str) -> "Finding":
        return cls("Not suitable", f"Not suitable, because {reason}.", "unsuitable")

    @classmethod
    def failed(cls, cause: str) -> "Finding":
        return cls("Failed", cause, "error")
