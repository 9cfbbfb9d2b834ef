"""The report's findings, figures and charts, each with its pictures."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import groupby

from inkcase.cases.evidence import stored_pages
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.corrections import corrections_table
from inkcase.cases.runs.faults import known_fault
from inkcase.cases.runs.kinds import title
from inkcase.cases.runs.running import input_name, overrulings
from inkcase.cases.runs.standing import Standings
from inkcase.cases.signoff.opinions import opinion_on
from inkcase.cases.signoff.report_parts import Part, found_nothing
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.plans import Input, Plan
from inkcase.cases.storage.records import Description, Rerun
from inkcase.cases.storage.rows import Result, Run
from inkcase.cases.storage.times import format_time
from inkcase.imaging.display.drawing import handwriting_marks, region_mark
from inkcase.imaging.display.extent import extent
from inkcase.report.exhibits import add_exhibit
from inkcase.report.pdf import text
from inkcase.report.pdf.figures import PageFigure, Picture
from inkcase.report.pdf.layout import Layout
from inkcase.runner.discovery import HANDS
from inkcase.sdk import Finding, Mark, Region, Section, Table, Task, box

MOST_KNOWN_FIGURES = 4
MOST_WORD_FIGURES = 16
HAND_PAGES_ACROSS = 2
NOTHING_READ = "Pages on which nothing was read"
MOST_SAMPLES_NAMED = 12


def groups(case: Case, parts: Sequence[Part]) -> list[list[Part]]:
    """Neighbouring findings of one run belong together, as do pages on which nothing was read."""

    def key(part: Part) -> object:
        if not isinstance(part.content, Result):
            return part.key
        return None if found_nothing(case, part.content) else part.content.run.id

    return [list(group) for _, group in groupby(parts, key)]


def results_of(parts: Sequence[Part]) -> list[Result]:
    return [part.content for part in parts if isinstance(part.content, Result)]


def _area(sample: Input, width: int, height: int) -> Region:
    """What to show of a page: all of it, or a region with some of its surroundings."""
    if (region := sample.region) is None:
        return Region(0, 0, width, height)
    room = max(region.width, region.height) // 12
    left, top = max(region.x - room, 0), max(region.y - room, 0)
    right, bottom = min(region.x + region.width + room, width), min(region.y + region.height + room, height)
    return Region(left, top, right - left, bottom - top)


def _region_marks(sample: Input) -> list[Mark]:
    marks = [region_mark(region, True) for region in sample.excluded]
    marks += [mark for region in sample.handwritten for mark in handwriting_marks(region)]
    return [*marks, region_mark(sample.region, False)] if sample.region else marks


def _region_legend(sample: Input) -> str:
    words = " Dotted boxes were left out." if sample.excluded else ""
    if sample.handwritten:
        words += " The examiner marked the double boxes as handwriting."
    return words


def _numbered(number: int, finding: Finding, page_side: int) -> list[Mark]:
    """A finding's marks, with its number at their left."""
    if not (corners := extent(finding.marks)):
        return []
    (left, top), _, (_, bottom), _ = corners
    height = min(max(bottom - top, page_side / 60), page_side / 36)
    width = 0.55 * height * (len(str(number)) + 1.3)
    place = box(max(left - width - height / 5, 0), (top + bottom - height) / 2, width, height)
    return [*finding.marks, Mark("text", place, f"({number})", "plain", finding.marks[0].sample)]


class Findings:
    def __init__(self, out: Layout, case: Case, standings: Standings, task: Task) -> None:
        self.out, self.case, self.standings, self.task = out, case, standings, task
        self.method: dict[Section, None] = {}  # the accounts that the findings rest on
        self._pictures: dict[Input, Picture] = {}
        self._figure_of_run: dict[int, int] = {}
        self._shown: dict[int, list[Result]] = defaultdict(list)

    def write(self, parts: Sequence[Part]) -> None:
        for result in results_of(parts):
            self._shown[result.run.id].append(result)
        for done, group in enumerate(grouped := groups(self.case, parts)):
            self.task.progress("Writing the report", done, len(grouped))
            if not isinstance(first := group[0].content, Result):
                add_exhibit(self.out, self.case, first, self.task)
            elif len(group) > 1 and found_nothing(self.case, first):
                self._nothing(results_of(group))
            elif len(self.case.siblings(first)) == 1:
                self._one(first)
            else:
                self._several(results_of(group))

    def _picture(self, sample: Input) -> Picture:
        if sample not in self._pictures:
            self.task.check()
            page = stored_pages.load_page(self.case, sample.page_id)
            self._pictures[sample] = Picture(page, _area(sample, page.width, page.height), sample.dpi)
        return self._pictures[sample]

    def _pages(self, plan: Plan, found: Sequence[Mark], legend: str) -> None:
        half, unmarked = self.out.width / 2 - 8, []
        for index, sample in enumerate(plan.inputs):
            regions = _region_marks(sample)
            marks = [mark for mark in found if mark.sample == index]
            if marks or sample.handwritten or (index < len(plan.questioned) and regions and not plan.word):
                figures = [PageFigure(self._picture(sample), own, half, 330) for own in ((), regions + marks)]
                boxes = _region_legend(sample)
                name = input_name(self.case, sample)
                self.out.figure(figures, f"{name}, clean (left) and marked (right). {legend}{boxes}")
            else:
                unmarked.append((sample, regions))
        across, most = (4, MOST_WORD_FIGURES) if plan.word else (2, MOST_KNOWN_FIGURES)
        for start in range(0, min(len(unmarked), most), across):
            row, width = unmarked[start : start + across], self.out.width / across - 8
            names = " and ".join(input_name(self.case, sample) for sample, _ in row)
            self.out.figure([PageFigure(self._picture(s), own, width, width) for s, own in row], f"{names}.")
        if len(unmarked) > most:
            self.out.say(f"Further samples, used but not pictured: {len(unmarked) - most}.")

    def _hand_pages(self, plan: Plan, found: Sequence[Mark], legend: str) -> None:
        """Each page that holds a hand is pictured once, whole, with all its areas."""
        marks = defaultdict(list)
        for mark in found:
            marks[plan.inputs[mark.sample].page_id].append(mark)
        page_ids, width = list(marks), self.out.width / HAND_PAGES_ACROSS - 8
        for start in range(0, len(page_ids), HAND_PAGES_ACROSS):
            row = page_ids[start : start + HAND_PAGES_ACROSS]
            pictures = [self._picture(Samples.of(self.case).whole_page(page_id)) for page_id in row]
            figures = [
                PageFigure(picture, marks[page_id], width, 300)
                for picture, page_id in zip(pictures, row, strict=True)
            ]
            names = " and ".join(map(self.case.page_name, row))
            self.out.figure(figures, f"{names}." if start else f"{names}. {legend}")

    @cached_property
    def _relabellings(self) -> dict[str, list[tuple[str, str]]]:
        """By sample, each label that it has lost and when."""
        labels: dict[str, str] = {}
        lost = defaultdict(list)
        for entry in self.case.entries(Description):
            if entry.record and labels.setdefault(entry.key, entry.record.label) != entry.record.label:
                lost[entry.key].append((labels[entry.key], entry.time))
                labels[entry.key] = entry.record.label
        return lost

    def _earlier_labels(self, run: Run) -> list[str]:
        keys = (key for each in run.plan.inputs for key in (str(each.item_id), each.excerpt))
        return [
            f"{self.case.about(key).label} was {label}"
            for key in dict.fromkeys(keys)
            for label, time in self._relabellings.get(key, ())
            if time >= run.time
        ]

    def _provenance(self, result: Result) -> None:
        run, inputs = result.run, result.run.plan.inputs
        used = "; ".join(input_name(self.case, sample) for sample in inputs)
        if len(inputs) > MOST_SAMPLES_NAMED:
            labels = dict.fromkeys(self.case.about(sample.item_id).label for sample in inputs)
            used = f"{len(inputs)} samples from {', '.join(labels)}"
        self.out.say(
            f"Run {run.id}, by {run.author} on {format_time(run.time)}, used {used}. "
            f"{self.standings.other_runs(result)}"
        )
        if overruled := overrulings(self.case, run.plan):
            self.out.say(" ".join(overruled))
        if renamed := self._earlier_labels(run):
            self.out.say(f"Its remarks and captions may use earlier labels: {'; '.join(renamed)}.")
        if again := self.case.records(Rerun).get(str(run.id)):
            self.out.say(f"When last rerun from the originals: it {again}")

    def _fault(self, result: Result) -> None:
        if fault := known_fault(result):
            self.out.say(fault, text.RESULT)

    def _opinion(self, result: Result) -> None:
        if words := opinion_on(self.case, result):
            self.out.say(f"The examiner's opinion: {words}", text.OPINION)

    def _tables(self, result: Result, finding: Finding) -> None:
        self.method |= dict.fromkeys(finding.method)
        for table in filter(None, (corrections_table(self.case, result), *finding.tables)):
            self.out.table(table)

    def _one(self, result: Result) -> None:
        finding = self.case.finding(result.id)
        self.out.heading(title(self.case, result.run.plan), 1, 330)
        self.out.say(finding.statement, text.RESULT)
        self._fault(result)
        for remark in finding.remarks:
            self.out.say(remark)
        self._opinion(result)
        self._provenance(result)
        for plot in finding.plots:
            self.out.plot(plot)
        plan = result.run.plan
        pictured = self._hand_pages if plan.kind == HANDS else self._pages
        if plan.kind == HANDS or "parts" in finding.data:  # the tables are the result
            self._tables(result, finding)
            pictured(plan, finding.marks, finding.legend)
        else:
            pictured(plan, finding.marks, finding.legend)
            self._tables(result, finding)
        self.out.images(finding.figures)

    def _nothing(self, results: list[Result]) -> None:
        rows = []
        for result in results:
            opinion = opinion_on(self.case, result)
            said = (
                result.statement,
                self.standings.other_runs(result),
                f"The examiner's opinion: {opinion}" if opinion else "",
            )
            rows.append((str(result.run.id), title(self.case, result.run.plan), " ".join(said).strip()))
        self.out.heading(NOTHING_READ, 1)
        self.out.table(Table("", ("Run", "Subject", "Result"), tuple(rows)))

    def _several(self, results: list[Result]) -> None:
        """Findings of one run. Its page is pictured once, however they are ordered."""
        run, siblings = results[0].run, self.case.siblings(results[0])
        name, own = title(self.case, run.plan), self._shown[run.id]
        if run.id in self._figure_of_run:
            self.out.heading(f"{name}, continued", 1)
            self.out.say(f"The page is shown in Figure {self._figure_of_run[run.id]}.")
        else:
            self.out.heading(name, 1, 420)
            self._fault(results[0])
            self._provenance(results[0])
            if len(own) < len(siblings):
                self.out.say(f"{len(own)} of this run's {len(siblings)} findings are set out in this report.")
            page, marks = self.case.pages[run.plan.page_ids[0]], []
            legends: dict[str, None] = {}
            captions: set[str] = set()
            for result in own:
                finding = self.case.finding(result.id)
                marks += _numbered(siblings.index(result.id) + 1, finding, max(page.width, page.height))
                legends[finding.legend] = None
                captions |= {figure.caption for figure in finding.figures}
            self._pages(
                run.plan, marks, " ".join((*legends, "The numbers are those of the findings.")).strip()
            )
            self._figure_of_run[run.id] = self.out.figure_count
            if len(captions) == 1:
                self.out.say(f"Beside each finding: {captions.pop()}", text.CAPTION)
        for result in results:
            finding = self.case.finding(result.id)
            self.out.entry(
                f"({siblings.index(result.id) + 1})", finding.statement, finding.remarks, finding.figures
            )
            self._opinion(result)
            for plot in finding.plots:
                self.out.plot(plot)
            self._tables(result, finding)
