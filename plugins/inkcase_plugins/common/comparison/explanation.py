"""The tables and remarks that explain any fused comparison."""

from collections.abc import Sequence

import numpy as np

from inkcase.sdk import Described, Table, verbal
from inkcase.sdk.calibration import Calibration


def _signed(value: float) -> str:
    return f"{value:+.2f}".replace("-", "−")


def unused(given: Sequence[Described], used: Sequence[Described]) -> list[str]:
    """A remark for each sample that was given but not used, with the reason."""
    if len(given) == len(used):
        return []
    names = [sample.name for sample in used]
    remarks = []
    for sample in given:
        if sample.name in names:
            names.remove(sample.name)
        else:
            remarks.append(
                f"{sample.name} was not used: {sample.refusal or 'it repeats the ink of another sample'}."
            )
    return remarks


def contributions(
    shares: dict[str, float], calibration: Calibration, amount: float, reported: float
) -> Table:
    """A table of each family's part of the log10 LR. The parts add up to the reported value."""
    offset, one, total = calibration.llrs(np.array([0, 1, sum(shares.values())]), amount)[1]
    rows = [(family, _signed((one - offset) * share)) for family, share in shares.items()]
    rows.append(("Adjustment for the amount of writing", _signed(offset)))
    if abs(reported - total) > 0.005:
        rows.append(("Cap", _signed(reported - total)))
    return Table(
        "What each family contributes", ("Family", "log10 LR"), (*rows, ("Reported", _signed(reported)))
    )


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
