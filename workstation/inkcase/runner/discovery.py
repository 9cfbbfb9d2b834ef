"""Lists the installed analyzers without loading their models."""

import logging
from dataclasses import dataclass
from functools import cache
from importlib.metadata import entry_points
from typing import Final

from inkcase.sdk import Analyzer, InkcaseError, Settings
from inkcase.sdk.analyzer import AnalyzerRole

GROUP = "inkcase.analyzers"
AUTO = "auto"  # stands for every reader
HANDS: Final = "hands"  # stands for the grouping by hand, whichever analyzer does it


@dataclass(frozen=True)
class Installed:
    analyzers: dict[str, Analyzer]
    broken: dict[str, str]  # why each of these could not be listed

    def get(self, name: str, role: AnalyzerRole | None = None) -> Analyzer:
        if name in self.broken:
            raise InkcaseError(f"The analyzer “{name}” is broken: {self.broken[name]}")
        choices = self.with_role(role) if role else self.analyzers
        if name not in choices:
            raise InkcaseError(f"There is no analyzer “{name}” for that. Choose from: {', '.join(choices)}.")
        return choices[name]

    def readers(self, kind: str) -> dict[str, Analyzer]:
        return self.with_role("read") if kind == AUTO else {kind: self.get(kind, "read")}

    def grid_readers(self, kind: str = AUTO) -> dict[str, Analyzer]:
        if found := {name: reader for name, reader in self.readers(kind).items() if reader.grid}:
            return found
        raise InkcaseError(f"Only grids can be outlined or followed live, and “{kind}” does not read grids.")

    def comparer(self, word: str = "") -> str | None:
        """The name of the first comparer of handwriting for that word, or for any text."""
        comparers = self.with_role("compare").items()
        return next(
            (name for name, each in comparers if each.word == word and "handwriting" in each.accepts), None
        )

    def surveyor(self) -> str:
        """The name of the first analyzer that shows its survey of a page."""
        for name, analyzer in self.analyzers.items():
            if analyzer.surveys:
                return name
        raise InkcaseError("No installed analyzer surveys a page.")

    def hand_finder(self) -> str:
        """The name of the first analyzer that groups writing by hand."""
        for name, analyzer in self.analyzers.items():
            if analyzer.finds_hands:
                return name
        raise InkcaseError("No installed analyzer groups writing by hand.")

    def with_role(self, role: AnalyzerRole) -> dict[str, Analyzer]:
        return {name: analyzer for name, analyzer in self.analyzers.items() if analyzer.role == role}


def reading_settings(kind: str) -> Settings:
    return {"unasked": True} if kind == AUTO else {}


@cache
def installed() -> Installed:
    found = Installed({}, {})
    # Inkcase's own come first, so that installing a plugin changes no default.
    for entry in sorted(entry_points(group=GROUP), key=lambda e: not (e.dist and e.dist.name == "inkcase")):
        try:
            analyzer = entry.load()
            if not isinstance(analyzer, Analyzer):
                raise TypeError(f"{entry.value} is not an inkcase.sdk.Analyzer")
            found.analyzers[entry.name] = analyzer
        except (Exception, SystemExit) as error:
            logging.getLogger(__name__).exception("The analyzer %s could not be listed", entry.name)
            found.broken[entry.name] = f"{type(error).__name__}: {error}"
    return found
