"""Exactly what a run was asked to do. It is stored with the run, so a new field needs a default."""

from dataclasses import dataclass, field
from typing import Any

from inkcase import __version__
from inkcase.ink.colour import Colour
from inkcase.sdk import SAME_WRITER, Propositions, Region
from inkcase.sdk.analyzer import Content, RunKind, Side
from inkcase.sdk.serialization import from_json_value, to_json_value


@dataclass(frozen=True)
class Input:
    """What an analyzer is given at one time: a page, or a region of one."""

    item_id: int
    page_id: int
    page: int
    sha256: str
    dpi: float | None
    region: Region | None = None
    excluded: tuple[Region, ...] = ()
    signature: bool = False
    excerpt: str = field(default="", compare=False)  # its excerpt's key, only for naming it
    handwritten: tuple[Region, ...] = ()
    ink: Colour | None = None

    @property
    def content(self) -> Content:
        return "signature" if self.signature else "handwriting"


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
    kind: RunKind
    analyzer: str
    version: str
    title: str  # the analyzer's, kept so that the case can be shown without it
    targets: tuple[str, ...]  # what the question is about: a page's id, questioned samples' keys, or "hands"
    questioned: tuple[Input, ...]
    known: tuple[Input, ...] = ()  # a writer's samples, or the second of two questioned ones
    writer: str = ""
    word: str = ""
    propositions: Propositions | None = None
    settings: dict[str, Any] = field(default_factory=dict)
    corrections: tuple[Correction, ...] = ()  # all those made since the page was read
    software: str = __version__  # Inkcase's own version; empty for 0.2.0 and earlier
    one_hand: tuple[Side, ...] = ()  # the sides that the examiner has stated to be by one hand

    @property
    def inputs(self) -> tuple[Input, ...]:
        return self.questioned + self.known

    @property
    def item_ids(self) -> tuple[int, ...]:
        """Of the items that the questioned side is taken from."""
        return tuple(dict.fromkeys(each.item_id for each in self.questioned))

    @property
    def page_ids(self) -> tuple[int, ...]:
        """Of the questioned side's pages, in order."""
        return tuple(dict.fromkeys(each.page_id for each in self.questioned))

    @property
    def subject(self) -> tuple[str, str, str]:
        """Runs with the same subject answer the same question."""
        return self.analyzer, "+".join(self.targets), self.writer


def stored_plan(stored: dict[str, Any]) -> Plan:
    """Plans stored by 0.2.0 and earlier state neither their kind nor their target, and had only these two."""
    if "kind" not in stored:
        first = stored["questioned"][0]
        if stored.get("known"):
            propositions = to_json_value(SAME_WRITER)
            implied = {"kind": "compare", "targets": [str(first["item_id"])], "propositions": propositions}
        else:
            implied = {"kind": "read", "targets": [str(first["page_id"])]}
        stored = {**implied, "software": "", **stored}
    return from_json_value(Plan, stored)
