"""The tables and remarks that explain any fused comparison."""

from collections.abc import Mapping

from inkcase.sdk import Table, verbal
from inkcase_plugins.common.comparison.weighing import Weighed


def _number(value: float) -> str:
    return f"{value:.2f}".replace("-", "−")


def _signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−")


def unused(name: str, reason: str) -> str:
    return f"{name} was not used: {reason}."


def contributions(weighed: Weighed, titles: Mapping[str, str], reported: float) -> Table:
    """Each family's score against its neutral point for this amount of writing. The parts add up."""
    rows = [
        (titles[family], _number(weighed.scores[family]), _number(weighed.neutral[family]), _signed(part))
        for family, part in weighed.parts.items()
    ]
    if abs(cap := reported - sum(weighed.parts.values())) > 0.005:
        rows.append(("Cap", "", "", _signed(cap)))
    header = ("Family", "Score", "Neutral score", "log10 LR")
    return Table("What each family contributes", header, (*rows, ("Reported", "", "", _signed(reported))))


def agreement_table(agreement: dict[str, float]) -> list[Table]:
    """A table of each known sample's log10 LR against the others; none if there are no such ratios."""
    rows = tuple((name, verbal.headline(llr)) for name, llr in agreement.items())
    return [Table("Do the known samples agree?", ("Sample", "Against the others"), rows)] if rows else []


def disagreement(agreement: dict[str, float]) -> list[str]:
    """A remark that names the known samples with an LR of 1/10 or less against the others, if any."""
    odd = ", ".join(name for name, llr in agreement.items() if llr <= -1)
    return (
        [f"The known samples do not all agree with one another ({odd}). Check who wrote them."] if odd else []
    )
