"""What the two writer comparers share: from samples to sides, and from two sides to a finding."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import ClassVar

from inkcase.sdk import SAME_WRITER, Described, Finding, InkcaseError, Task, Unsuitable, verbal
from inkcase.sdk.performance import Trials
from inkcase_plugins.common.comparison import explanation
from inkcase_plugins.common.comparison.fusion import FusedComparer
from inkcase_plugins.common.comparison.weighing import Side, Weigher, refuse_same_ink
from inkcase_plugins.common.survey.kinds import TITLES, Kind
from inkcase_plugins.writer import limits, wording

UNJOINED, JOINED = 1.4, 2.0  # letters to a connected piece
STYLE_LIMIT = -1.95  # the log10 LR goes no lower where one side is joined and the other is not
MOST_AGREEMENTS = 12
FEWEST_TO_ADD = 20  # writers of a script, for a laboratory's reference to speak for it
SIDES = ("questioned", "known")


@dataclass(frozen=True)
class Usable:
    """What can be compared of the questioned and the known samples, and remarks on the rest."""

    sides: list[list[limits.Scripted]]
    remarks: list[str]


def usable(given: Sequence[Sequence[Described]], weigher: Weigher) -> Usable:
    """Raises Unsuitable unless both sides have usable writing in one script."""
    screened = limits.screened(given, weigher)
    for what, (kept, refused) in zip(SIDES, screened, strict=True):
        if not kept:
            causes = "; ".join(f"{sample.name}: {sample.refusal}" for sample in refused[:3])
            raise Unsuitable(f"there is no usable {what} writing ({causes})")
    ours, theirs = ({script for _, script in kept} for kept, _ in screened)
    if not (shared := ours & theirs):
        raise Unsuitable(wording.other_scripts(min(ours), min(theirs)))
    left_out = [(sample.name, sample.refusal) for _, refused in screened for sample in refused]
    left_out += [
        (sample.name, f"it is {TITLES[script]}, and the other side has none")
        for kept, _ in screened
        for sample, script in kept
        if script not in shared
    ]
    sides = [[each for each in kept if each[1] in shared] for kept, _ in screened]
    return Usable(sides, [explanation.unused(*each) for each in left_out])


class Hybrid(FusedComparer, ABC):
    """With a subclass's `describe` and `compare`, it implements `inkcase.sdk.Comparer` and `Refitter`."""

    folder = "writer"
    method: ClassVar[str]
    style_letters: ClassVar[int]  # a shorter sample cannot show whether the hand is joined

    @abstractmethod
    def script_of(self, sample: Described) -> Kind:
        """The script that one of a laboratory's samples is filed under."""

    def style(self, samples: Sequence[Described]) -> str:
        """Empty if the samples are of mixed or middling style, or too short to show one."""
        joining = [
            float(s.features["joining"]) for s in samples if s.features["amount"] >= self.style_letters
        ]
        if joining and max(joining) < UNJOINED:
            return "unjoined"
        return "joined" if joining and min(joining) > JOINED else ""

    def _agreement(self, known: Side, weigher: Weigher) -> dict[str, float]:
        """The log10 LR of each known sample against the others."""
        found = {}
        for sample in known.samples[:MOST_AGREEMENTS] if len(known.samples) > 1 else ():
            others = [other for other in known.samples if other is not sample]
            sides = weigher.side([sample], known.script), weigher.side(others, known.script)
            try:
                found[sample.name] = weigher.weigh(self.scores(*sides), *sides).ratio.log10
            except Unsuitable:
                continue
        return found

    def population(self, weigher: Weigher, script: int) -> str:
        """The reference population that a script's writing is set against."""
        shipped = self.shipped.reference
        own = weigher.reference.writers(script) - shipped.writers(script)
        parts = [f"{own:,} of the laboratory's writers"] if own else []
        if script in shipped.ranges:
            parts.append(
                f"{shipped.writers(script):,} writers from {self.fitted['sources'][Kind(script).name]}"
            )
        return f"{TITLES[Kind(script)]} by {' and '.join(parts)}"

    def finding(self, first: Side, second: Side, weigher: Weigher, explain: bool) -> Finding:
        """For one hand on each side. Raises Unsuitable for the same ink, two scripts or too few letters."""
        if first.script != second.script:
            raise Unsuitable(wording.other_scripts(Kind(first.script), Kind(second.script)))
        weighed = weigher.weigh(self.scores(first, second), first, second)
        refuse_same_ink(first, second, weighed.ratio)
        ratio, remarks = weighed.ratio, []
        questioned_style, known_style = self.style(first.samples), self.style(second.samples)
        if {questioned_style, known_style} == {"joined", "unjoined"}:
            remarks.append(wording.STYLES.format(questioned=questioned_style, known=known_style))
            if ratio.log10 < STYLE_LIMIT:
                ratio = replace(ratio, log10=STYLE_LIMIT, capped=False)
        families = {family: round(score, 3) for family, score in weighed.scores.items()}
        population = self.population(weigher, first.script)
        finding = verbal.finding(ratio, SAME_WRITER, families=families, population=population)
        remarks.append(f"The reference population is {population}.")
        if not explain:
            return replace(finding, remarks=tuple(remarks))
        agreement = self._agreement(second, weigher)
        return replace(
            finding,
            remarks=(*explanation.disagreement(agreement), *remarks),
            plots=(weigher.calibration.plot(ratio.log10, weighed.amount),),
            tables=(
                explanation.contributions(weighed, self.families, ratio.log10),
                wording.measures(first.samples, second.samples),
                *explanation.agreement_table(agreement),
            ),
            method=wording.method(self.method, weigher.calibration),
        )

    @staticmethod
    def pooled(samples: Sequence[limits.Scripted], weigher: Weigher, remarks: list[str]) -> Side:
        """One hand's samples, which are all in one script. Any that repeats another is added to `remarks`."""
        side = weigher.side([sample for sample, _ in samples], samples[0][1])
        names = [sample.name for sample in side.samples]
        for sample, _ in samples:
            if sample.name in names:
                names.remove(sample.name)
            else:
                remarks.append(explanation.unused(sample.name, "it repeats the ink of another sample"))
        return side

    def refit(
        self,
        samples: Sequence[Described],
        writers: Sequence[int],
        pairs: Sequence[tuple[int, int]],
        task: Task,
    ) -> tuple[bytes, Trials]:
        """Clear samples are used, in each script that enough of the laboratory's writers have."""
        scripts = {i: self.script_of(s) for i, s in enumerate(samples) if not limits.flaw(s.features)}
        counts = {
            script: len({writers[i] for i in scripts if scripts[i] == script}) for script in scripts.values()
        }
        kept = [index for index, script in scripts.items() if counts[script] >= FEWEST_TO_ADD]
        number = {index: place for place, index in enumerate(kept)}
        if not (among := [(number[a], number[b]) for a, b in pairs if a in number and b in number]):
            raise InkcaseError(
                f"Too few writers: at least {FEWEST_TO_ADD} must have clear samples in one script."
            )
        chosen = [samples[i] for i in kept], [writers[i] for i in kept], [scripts[i] for i in kept]
        return self.refitted(*chosen, among, task)
