"""How a plugin presents itself, and the two kinds of work that it can do."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from threading import Event
from typing import Any, Literal, Protocol

from numpy.typing import NDArray

from inkcase.sdk.errors import Cancelled
from inkcase.sdk.finding import Finding, Reading
from inkcase.sdk.page import Sample

Features = dict[str, NDArray[Any]]
Settings = Mapping[str, Any]  # JSON values, stored with the run


@dataclass(frozen=True)
class Analyzer:
    """What an `inkcase.analyzers` entry point names. Its module must import no models."""

    title: str
    role: Literal["compare", "read"]
    engine: str  # "module:callable"; called once in each worker to make the Comparer or Reader
    version: str
    word: str = ""  # a comparer of one word takes the regions labelled with that word
    time_limit: float = 120.0  # seconds without progress before its worker is killed
    grid: bool = False  # a reader of grids takes the settings `corners` and `size`, and works in live view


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
        if self.stop.is_set():
            raise Cancelled("Cancelled.")


@dataclass(frozen=True)
class Described:
    """A sample after `Comparer.describe`: its features, or why it has none."""

    name: str
    features: Features
    refusal: str = ""


class Comparer(Protocol):
    """Weighs whether questioned and known samples share a source."""

    def models(self) -> dict[str, str]:
        """The SHA-256 of each model file."""

    def describe(self, sample: Sample, task: Task) -> Features:
        """Numeric arrays, which the host caches. Raises Unsuitable with a clause such as "it is blank"."""

    def compare(
        self, questioned: Sequence[Described], known: Sequence[Described], settings: Settings, explain: bool
    ) -> Finding:
        """`data` has `log10_lr`, and the `score` and `amount` that a Calibration turns into it.

        Without `explain` only the statement and `data` are wanted. May raise Unsuitable.
        """


class Reader(Protocol):
    """Reads fields from a page and draws a conclusion from them, in two separate steps.

    If the readings of one page bear on each other, as the lines of a system of equations do, it also has
    `conclude_page(readings)`, which returns a finding for each and is called in place of `conclude`.
    """

    def models(self) -> dict[str, str]:
        """The SHA-256 of each model file."""

    def read(self, sample: Sample, settings: Settings, task: Task) -> list[Reading]:
        """Raises Unsuitable if the page holds nothing of its kind.

        The setting `unasked` means that every reader is being tried, so it should claim only what is plain.
        """

    def parse(self, text: str) -> Reading:
        """A typed problem. Raises InkcaseError if it is not one."""

    def conclude(self, reading: Reading) -> Finding:
        """Runs again after every correction. Raises InkcaseError if a corrected field makes no sense."""
