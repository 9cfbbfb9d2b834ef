"""What the two writer comparers share: the finding, and its limit for joined against unjoined writing."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from inkcase.sdk import Described, Finding, Settings, verbal
from inkcase_plugins.common.comparison import explanation
from inkcase_plugins.common.comparison.fusion import FusedComparer, Side, refuse_same_ink
from inkcase_plugins.writer import wording

UNJOINED, JOINED = 1.4, 2.0  # letters to a connected piece
STYLE_LIMIT = -1.95  # the log10 LR goes no lower where one side is joined and the other is not


class Hybrid(FusedComparer):
    """Implements `inkcase.sdk.Comparer`."""

    folder = "writer"
    method: ClassVar[str]
    style_letters: ClassVar[int]  # a shorter sample cannot show whether the hand is joined

    @abstractmethod
    def illustrate(
        self, finding: Finding, questioned: Sequence[Described], sides: tuple[Side, Side]
    ) -> Finding:
        """Add the marks and figures that are particular to this comparer."""

    def style(self, samples: Sequence[Described]) -> str:
        """Empty if the samples are of mixed or middling style, or too short to show one."""
        joining = [
            float(s.features["joining"]) for s in samples if s.features["amount"] >= self.style_letters
        ]
        if joining and max(joining) < UNJOINED:
            return "unjoined"
        return "joined" if joining and min(joining) > JOINED else ""

    def compare(
        self, questioned: Sequence[Described], known: Sequence[Described], settings: Settings, explain: bool
    ) -> Finding:
        first, second = self.side(questioned, "questioned"), self.side(known, "known")
        calibration = self.calibration(settings)
        weighed = self.weigh(first, second, calibration)
        refuse_same_ink(first, second, weighed.evidence)
        llr = weighed.evidence.log10_lr
        remarks = explanation.unused(questioned, first.samples) + explanation.unused(known, second.samples)
        questioned_style, known_style = self.style(first.samples), self.style(second.samples)
        if {questioned_style, known_style} == {"joined", "unjoined"}:
            remarks.append(wording.STYLES.format(questioned=questioned_style, known=known_style))
            llr = max(llr, STYLE_LIMIT)
        capped = weighed.evidence.capped and llr == weighed.evidence.log10_lr
        statement = verbal.statement(llr)
        if capped:
            statement += " The ratio is capped at what the reference data can support."
        data: dict[str, object] = {
            "log10_lr": round(llr, 4),
            "capped": capped,
            "score": round(weighed.score, 4),
        }
        data |= {"amount": round(weighed.amount, 2), "calibration": calibration.name}
        data |= {"families": {family: round(score, 3) for family, score in weighed.scores.items()}}
        finding = Finding(verbal.headline(llr), statement, data=data, remarks=tuple(remarks))
        if not explain:
            return finding
        agreement = self.agreement(second, calibration)
        shares = {self.families[family]: part for family, part in weighed.families.items()}
        finding = replace(
            finding,
            remarks=(*explanation.disagreement(agreement), *remarks),
            plots=(calibration.plot(llr, weighed.amount),),
            tables=(
                explanation.contributions(shares, calibration, weighed.amount, llr),
                wording.measures(first.samples, second.samples),
                *explanation.agreement_table(agreement),
            ),
            method=wording.method(self.method, calibration),
        )
        return self.illustrate(finding, questioned, (first, second))
