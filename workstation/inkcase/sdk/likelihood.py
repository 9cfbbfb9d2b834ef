"""A likelihood ratio, and the two propositions that it weighs."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self


@dataclass(frozen=True)
class Proposition:
    clause: str  # follows "the proposition that"
    contrast: str  # follows "rather than that", when the other proposition has just been stated
    brief: str  # follows "support for", in a list


@dataclass(frozen=True)
class Propositions:
    """A ratio over 1 supports the first."""

    first: Proposition
    second: Proposition


SAME_WRITER = Propositions(
    Proposition("the known writer wrote the questioned writing", "the known writer did", "the same writer"),
    Proposition("someone else wrote the questioned writing", "someone else did", "different writers"),
)


@dataclass(frozen=True)
class LikelihoodRatio:
    """P(findings | first proposition) / P(findings | second), with what is needed to judge it.

    A comparer that gives `score` and `amount` can be validated and calibrated on a laboratory's own writers.
    """

    log10: float
    capped: bool = False  # the score called for a ratio beyond what the reference data can support
    score: float | None = None  # what the calibration turned into the ratio
    amount: float | None = None  # how much was compared, in the comparer's own unit, such as letters
    calibration: str = ""  # its name
    uncapped: float | None = None  # the log10 that the score called for; it is never reported or stored

    def as_data(self) -> dict[str, Any]:
        """As a finding's `data` holds it, and --json prints it."""
        return {
            "log10_lr": round(self.log10, 4),
            "capped": self.capped,
            "score": None if self.score is None else round(self.score, 4),
            "amount": None if self.amount is None else round(self.amount, 2),
            "calibration": self.calibration,
        }

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> Self | None:
        """None if a finding's `data` holds no ratio."""
        if (log10 := data.get("log10_lr")) is None:
            return None
        capped, calibration = data.get("capped", False), data.get("calibration", "")
        return cls(log10, capped, data.get("score"), data.get("amount"), calibration)
