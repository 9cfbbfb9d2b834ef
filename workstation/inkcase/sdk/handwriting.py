"""What a comparer of handwriting may offer besides comparing: its survey of a page, hands, and refitting.

Like a `Comparer`'s own, these methods run in a worker process.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

from inkcase.sdk.analyzer import Described, Settings, Task
from inkcase.sdk.finding import Point
from inkcase.sdk.page import Sample
from inkcase.sdk.performance import Trials


@dataclass(frozen=True)
class SurveyedArea:
    """A block of marks of one kind."""

    kind: str  # in a few words for the examiner, such as "Latin handwriting" or "print"
    corners: tuple[Point, ...]  # four, in page pixels
    used: bool  # whether a comparison takes it


@dataclass(frozen=True)
class Survey:
    """What a comparer takes a sample's marks for."""

    areas: tuple[SurveyedArea, ...]
    strokes: bytes  # a PNG that spans `Sample.area`, perhaps at another size: white on the strokes to compare
    refusal: str = ""  # why there is nothing to compare, as a clause such as "it is blank"


@dataclass(frozen=True)
class HandArea:
    """Writing that seems to be by one hand: all that a sample holds, or some neighbouring lines of it."""

    sample: int  # its index among those given
    hand: str  # "A", "B" and so on, in order of first appearance; it holds across all the samples
    corners: tuple[Point, ...]  # four, in page pixels


@runtime_checkable
class Surveyor(Protocol):
    def survey(self, sample: Sample, task: Task) -> Survey:
        """What `describe` starts from, for the examiner to check and overrule."""


@runtime_checkable
class HandFinder(Protocol):
    def hands(
        self, samples: Sequence[Described], settings: Settings
    ) -> tuple[list[HandArea], dict[int, str]]:
        """Proposes which writing is by one hand. Also gives the index of each sample left out, and why."""


@runtime_checkable
class Refitter(Protocol):
    def refit(
        self,
        samples: Sequence[Described],
        writers: Sequence[int],
        pairs: Sequence[tuple[int, int]],
        task: Task,
    ) -> tuple[bytes, Trials]:
        """Adds a laboratory's writers to the reference population. `writers` numbers each sample's writer.

        Returns what to keep as `Calibration.reference`, and the scores of those `pairs` of samples that can
        be compared, each from a reference that was fitted without its writers.
        """
