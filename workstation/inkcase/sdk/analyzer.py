"""How a plugin presents itself, and the hooks that Inkcase calls.

An `Analyzer` is read in the host. Every method of a `Comparer` or `Reader` runs in a worker process, which is
killed on cancel or at the time limit, and which never sees the case file.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Literal, Protocol, TypedDict, runtime_checkable

from numpy.typing import NDArray

from inkcase.sdk.errors import Cancelled
from inkcase.sdk.finding import Finding, Reading
from inkcase.sdk.likelihood import SAME_WRITER, Propositions
from inkcase.sdk.page import Sample

Features = dict[str, NDArray[Any]]  # numeric arrays of any shape; none may hold Python objects
AnalyzerRole = Literal["compare", "read"]
RunKind = Literal[AnalyzerRole, "hands"]
Side = Literal["questioned", "known"]
Content = Literal["handwriting", "signature"]  # what the examiner says that a sample is


class Settings(TypedDict, total=False):
    """All that the host may tell an analyzer besides its samples. They are kept with the run."""

    unasked: bool  # every reader is being tried, so a reader should claim only what is plain
    corners: list[list[float]]  # a missed grid's four [x, y] in page pixels, clockwise from the top left
    size: list[int]  # that grid's [rows, columns]
    calibration: dict[str, Any]  # a laboratory's `Calibration`, as a JSON value, in place of the shipped one
    one_hand: list[str]  # the sides, "questioned" or "known", that the examiner says are by one hand


@dataclass(frozen=True)
class Analyzer:
    """What an `inkcase.analyzers` entry point names. Its module must import no models."""

    title: str
    role: AnalyzerRole
    engine: str  # "module:callable"; called once in each worker to make the Comparer or Reader
    version: str  # raised whenever results or features change
    word: str = ""  # a comparer of one word takes the regions labelled with that word
    time_limit: float = 120.0  # seconds without progress before its worker is killed
    grid: bool = False  # a reader of grids takes the settings `corners` and `size`, and works in live view
    accepts: tuple[Content, ...] = ("handwriting",)  # the host declines a comparer's other samples for it
    propositions: Propositions = SAME_WRITER  # what a comparer's ratio weighs
    diagnostics: tuple[str, ...] = ()  # keys of `data` that hold working values, which a rerun passes over
    surveys: bool = False  # its engine is a `handwriting.Surveyor` too
    finds_hands: bool = False  # its engine is a `handwriting.HandFinder` too
    # By earlier version, a sentence on what it got wrong. That is shown with each of its stored results.
    faults: Mapping[str, str] = field(default_factory=dict, hash=False)


@dataclass
class Task:
    """Progress one way and "stop" the other."""

    on_progress: Callable[[str, int, int], None] = lambda text, done, total: None
    stop: Event = field(default_factory=Event)

    def progress(self, text: str, done: int = 0, total: int = 0) -> None:
        """Report progress; raises Cancelled if the user has asked to stop."""
        self.check()
        self.on_progress(text, done, total)

    def check(self) -> None:
        """Raises Cancelled if the user has asked to stop."""
        if self.stop.is_set():
            raise Cancelled("Cancelled.")

    def quiet(self) -> "Task":
        """A task that stops with this one and reports nothing, for one step of a longer job."""
        return Task(stop=self.stop)


@dataclass(frozen=True)
class Described:
    """A sample after `Comparer.describe`: its features, or why it has none."""

    name: str
    features: Features
    refusal: str = ""


class Comparer(Protocol):
    """Weighs its analyzer's two propositions about questioned and known samples."""

    def models(self) -> dict[str, str]:
        """The SHA-256 of each model file."""

    def describe(self, sample: Sample, task: Task) -> Features:
        """Numeric arrays, which the host caches. Raises Unsuitable with a clause such as "it is blank"."""

    def compare(
        self, questioned: Sequence[Described], known: Sequence[Described], settings: Settings, explain: bool
    ) -> Finding:
        """Usually returns `verbal.finding(ratio, propositions)`, with more added to it.

        Where a side holds several hands, the status is "unsuitable" and `data["parts"]` has a result for
        each. Without `explain` only the statement and `data` are wanted. May raise Unsuitable.
        """


class Reader(Protocol):
    """Reads fields from a page and draws a conclusion from them, in two separate steps."""

    def models(self) -> dict[str, str]:
        """The SHA-256 of each model file."""

    def read(self, sample: Sample, settings: Settings, task: Task) -> list[Reading]:
        """A reading for each thing found. Raises Unsuitable if the page holds nothing of its kind."""

    def parse(self, text: str) -> Reading:
        """A typed problem. Raises InkcaseError if it is not one."""

    def conclude(self, reading: Reading) -> Finding:
        """Runs again after every correction. Raises InkcaseError if a corrected field makes no sense."""


@runtime_checkable
class PageConcluder(Protocol):
    """A Reader may be this too, if the readings of one page bear on each other, as a system's lines do."""

    def conclude_page(self, readings: Sequence[Reading]) -> list[Finding]:
        """A finding for each reading, in order. For a page it is called in place of `conclude`."""
