"""Exactly what a run was asked to do."""

from dataclasses import dataclass, field
from typing import Any

from inkcase.sdk import Region


@dataclass(frozen=True)
class Input:
    """One sample: a page, or a region of one."""

    item_id: int
    page_id: int
    page: int
    sha256: str
    dpi: float | None
    region: Region | None = None
    excluded: tuple[Region, ...] = ()
    signature: bool = False


@dataclass(frozen=True)
class Correction:
    finding: int  # which of the run's findings, from 0
    field: str
    before: str
    after: str
    author: str
    time: str

    def __str__(self) -> str:
        return f"{self.field} from {self.before or 'empty'} to {self.after or 'empty'}"


@dataclass(frozen=True)
class Plan:
    analyzer: str
    version: str
    title: str  # the analyzer's, kept so that the case can be shown without it
    word: str
    questioned: tuple[Input, ...]
    known: tuple[Input, ...] = ()
    writer: str = ""
    settings: dict[str, Any] = field(default_factory=dict)
    corrections: tuple[Correction, ...] = ()  # all those made since the page was read

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.questioned + self.known

    @property
    def subject(self) -> tuple[str, int, str]:
        """Runs with the same subject answer the same question."""
        first = self.questioned[0]
        return self.analyzer, first.item_id if self.known else first.page_id, self.writer
