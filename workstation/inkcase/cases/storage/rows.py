"""A case's rows as plain values."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Generic, TypeVar

from inkcase.cases.storage import chain
from inkcase.cases.storage.plans import Plan
from inkcase.sdk import LikelihoodRatio

R = TypeVar("R")


@dataclass(frozen=True)
class StoredPage:
    id: int
    item_id: int
    number: int
    width: int
    height: int
    dpi: float | None
    notes: str


@dataclass(frozen=True)
class Item:
    """An imported file."""

    id: int
    original_id: int
    name: str
    sha256: str
    size: int
    added: str
    pages: tuple[StoredPage, ...]


@dataclass(frozen=True)
class Run:
    id: int
    author: str
    time: str
    plan: Plan
    models: dict[str, str]


@dataclass(frozen=True)
class Result:
    """What a list needs of a finding. `Case.finding` loads the rest."""

    id: int
    run: Run
    status: str
    headline: str
    statement: str
    data: dict[str, Any]

    @property
    def ratio(self) -> LikelihoodRatio | None:
        return LikelihoodRatio.from_data(self.data)

    @property
    def states_ratios(self) -> bool:
        """Its own, or one for each of several hands."""
        return any(map(LikelihoodRatio.from_data, (self.data, *self.data.get("parts", ()))))


@dataclass(frozen=True)
class Entry(Generic[R]):
    """One change to a record."""

    id: int
    key: str
    author: str
    time: str
    record: R | None  # None withdraws it
    body: str | None = field(repr=False)  # the record as it is stored

    @cached_property
    def digest(self) -> str:
        """Of the stored text, so that it stays the same when the record's kind gains a field."""
        return chain.digest({"body": self.body})
