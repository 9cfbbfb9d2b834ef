"""What the two writer comparers share: the finding, and its limit for joined against unjoined writing."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import replace
from typing import ClassVar

from inkcase.sdk import SAME_WRITER, Described, Finding, Settings, verbal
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
        refuse_same_ink(first, second, weighed.ratio)
        ratio = weighed.ratio
        remarks = explanation.unused(questioned, first.samples) + explanation.unused(known, second.samples)
        questioned_style, known_style = self.style(first.samples), self.style(second.samples)
        if {questioned_style, known_style} == {"joined", "unjoined"}:
            remarks.append(wording.STYLES.format(questioned=questioned_style, known=known_style))
            if ratio.log10 < STYLE_LIMIT:
                ratio = replace(ratio, log10=STYLE_LIMIT, capped=False)
        families = {family: round(score, 3) for family, score in weighed.scores.items()}
        finding = replace(verbal.finding(ratio, SAME_WRITER, families=families), remarks=tuple(remarks))
        if not explain:
            return finding
        agreement = self.agreement(second, calibration)
        shares = {self.families[family]: part for family, part in weighed.families.items()}
        finding = replace(
            finding,
            remarks=(*explanation.disagreement(agreement), *remarks),
            plots=(calibration.plot(ratio.log10, weighed.amount),),
            tables=(
                explanation.contributions(shares, calibration, weighed.amount, ratio.log10),
                wording.measures(first.samples, second.samples),
                *explanation.agreement_table(agreement),
            ),
            method=wording.method(self.method, calibration),
        )
        return self.illustrate(finding, questioned, (first, second))
