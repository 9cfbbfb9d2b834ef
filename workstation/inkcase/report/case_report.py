"""What a case's report says, and in what order."""

import hashlib
from collections.abc import Iterator
from importlib.metadata import version
from pathlib import Path

from inkcase.cases import history, intake
from inkcase.cases.case import Case, Result
from inkcase.cases.planning import Planner, title
from inkcase.cases.plans import Input
from inkcase.cases.ranking import ranking_table, rankings
from inkcase.cases.running import sample_name
from inkcase.cases.store import now, shown
from inkcase.cases.verify import verify
from inkcase.imaging.drawing import region_mark
from inkcase.report import text
from inkcase.report.figures import PageFigure, Picture
from inkcase.report.layout import Layout
from inkcase.sdk import Finding, InkcaseError, Region, Section, Table, Task, verbal

MEANING = (
    "A likelihood ratio (LR) says how many times more probable the findings are if the first proposition "
    "is true than if the second is. It is not the probability that anyone wrote anything; that also depends "
    "on the other evidence in the case."
)
LIMITATIONS = (
    "The results concern only the items listed, as they were received. They were computed from pictures of "
    "the documents, and cannot take account of what a picture does not show.",
    "The findings are a machine's output and not the examiner's opinion.",
    "The log's hash chain shows casual edits to the case file. Whoever holds the file could rebuild the "
    "chain, which is why its last hash is printed here.",
)
UNREVIEWED = "This report has not been reviewed by a second examiner."
MOST_KNOWN_FIGURES = 4


def _area(sample: Input, width: int, height: int) -> Region:
    """What to show of a page: all of it, or a region with some of its surroundings."""
    if (region := sample.region) is None:
        return Region(0, 0, width, height)
    room = max(region.width, region.height) // 12
    left, top = max(region.x - room, 0), max(region.y - room, 0)
    right, bottom = min(region.x + region.width + room, width), min(region.y + region.height + room, height)
    return Region(left, top, right - left, bottom - top)


class _Writer:
    def __init__(self, case: Case, task: Task) -> None:
        self.case, self.task, self.planner = case, task, Planner(case)
        self.log = history.log(case)
        self.time, details = now(), case.details
        stamp = hashlib.sha256(self.log[-1].hash.encode()).hexdigest()[:8]
        name = " ".join((details.number or details.title).split())[:40]
        self.identifier = f"{name}-R{history.report_count(case) + 1}-{stamp}"
        self.out = Layout("Document examination report", f"Report {self.identifier}", details.examiner)
        self.results = sorted(self.planner.current(), key=lambda r: (r.run.plan.questioned[0].item_id, r.id))
        self._pictures: dict[Input, Picture] = {}

    def front(self) -> None:
        d = self.case.details
        facts = {
            "Case": d.title,
            "Case number": d.number,
            "Laboratory": d.laboratory,
            "Client": d.client,
            "Examiner": d.examiner,
            "Received": d.received,
            "Case opened": shown(self.log[0].time),
            "Report": f"{self.identifier}, issued {shown(self.time)}",
        }
        self.out.table(Table("", (), tuple((name, value or "not stated") for name, value in facts.items())))

    def summary(self) -> None:
        self.out.heading("Summary")
        if question := self.case.details.question:
            self.out.say(f"Question asked: {question}")
        for result in self.results:
            self.out.say(f"{title(self.case, result.run.plan)}. {result.statement}")
        if not self.results:
            self.out.say("There is no result for the items as they now stand.")
        results = self.case.results.values()
        if stale := sum(self.planner.is_newest(r) and self.planner.is_stale(r) for r in results):
            self.out.say(
                f"Results left out because their inputs have changed since: {stale}. See “Other runs”."
            )
        if any("log10_lr" in result.data for result in self.results):
            self.out.say(MEANING)
        self.out.say(UNREVIEWED)

    def items(self) -> None:
        self.out.heading("Items")
        rows = []
        for item in self.case.items.values():
            about = self.case.about(item.id)
            pages = f"{len(item.pages)} page" + "s" * (len(item.pages) > 1)
            lines = (
                f"{item.name}; {pages}; {self.case.scales(item)}; form: {about.form}",
                about.description,
                *dict.fromkeys(page.notes for page in item.pages),
                f"Added {shown(item.added)}, with SHA-256\n{item.sha256}",
            )
            role = (
                about.role + (f": {about.writer}" if about.writer else "") + " (withdrawn)" * about.withdrawn
            )
            rows.append((about.label, role, "\n".join(filter(None, lines))))
        self.out.table(Table("", ("Label", "Role", "File"), tuple(rows)))
        self.out.heading("Propositions")
        self.out.say(f"1. {self.case.details.first_proposition}\n2. {self.case.details.second_proposition}")

    def _picture(self, sample: Input) -> Picture:
        if sample not in self._pictures:
            page = intake.load_page(self.case, sample.page_id)
            self._pictures[sample] = Picture(page, _area(sample, page.width, page.height), sample.dpi)
        return self._pictures[sample]

    def _pages(self, result: Result, finding: Finding) -> None:
        plan, half = result.run.plan, self.out.width / 2 - 8
        unmarked = []
        for index, sample in enumerate(plan.inputs):
            self.task.progress("Writing the report")
            regions = [region_mark(region, True) for region in sample.excluded]
            regions += [region_mark(sample.region, False)] if sample.region else []
            marks = [mark for mark in finding.marks if mark.sample == index]
            if marks or (index < len(plan.questioned) and regions):
                figures = [PageFigure(self._picture(sample), own, half, 300) for own in ((), regions + marks)]
                dotted = " Dotted boxes were left out." if sample.excluded else ""
                caption = (
                    f"{sample_name(self.case, sample)}, clean (left) and marked (right). {finding.legend}"
                )
                self.out.figure(figures, caption + dotted)
            else:
                unmarked.append((sample, regions))
        for start in range(0, min(len(unmarked), MOST_KNOWN_FIGURES), 2):
            row = unmarked[start : start + 2]
            names = " and ".join(sample_name(self.case, sample) for sample, _ in row)
            self.out.figure(
                [PageFigure(self._picture(s), regions, half, 230) for s, regions in row], f"{names}."
            )
        if len(unmarked) > MOST_KNOWN_FIGURES:
            self.out.say(f"Further samples, used but not pictured: {len(unmarked) - MOST_KNOWN_FIGURES}.")

    def finding(self, result: Result) -> Finding:
        finding, run = self.case.finding(result.id), result.run
        self.out.heading(title(self.case, run.plan), 1, 330)
        self.out.say(finding.statement, text.RESULT)
        for remark in finding.remarks:
            self.out.say(remark)
        self.out.say(
            f"Run {run.id}, by {run.author} on {shown(run.time)}, used "
            f"{'; '.join(sample_name(self.case, sample) for sample in run.plan.inputs)}. "
            f"{self.planner.other_runs(result)}"
        )
        for plot in finding.plots:
            self.out.plot(plot)
        self._pages(result, finding)
        for table in filter(None, (self.case.corrections(result), *finding.tables)):
            self.out.table(table)
        self.out.images(finding.figures)
        return finding

    def findings(self) -> list[Section]:
        """Returns the accounts of method that the findings rest on."""
        self.out.heading("Findings", room=370 if self.results else 110)
        searches = [ranking for ranking in rankings(self.case) if len(ranking) > 1]
        for ranking in searches:
            self.out.table(ranking_table(self.case, ranking))
        if searches or not self.results:
            self.out.say(verbal.SEARCH_WARNING if searches else "None.")
        sections = [section for result in self.results for section in self.finding(result).method]
        reported = {result.id for result in self.results}
        rows = tuple(
            (
                str(r.run.id),
                shown(r.run.time),
                title(self.case, r.run.plan),
                r.headline,
                self.planner.standing(r),
            )
            for r in self.case.results.values()
            if r.id not in reported
        )
        if rows:
            self.out.heading("Other runs", 1)
            self.out.table(Table("", ("Run", "Time", "Subject", "Result", "Why it is not reported"), rows))
        return list(dict.fromkeys(sections))

    def method(self, sections: list[Section]) -> None:
        self.out.heading("Method and validation", room=160)
        for section in sections:
            self.out.section(section)
        if any("log10_lr" in result.data for result in self.results):
            self.out.table(verbal.scale_table())
        rows = {("Inkcase", version("inkcase")): None}
        for run in (result.run for result in self.results):
            rows |= dict.fromkeys([(run.plan.title, f"version {run.plan.version}"), *run.models.items()])
        self.out.table(Table("Software, and the SHA-256 of its models", (), tuple(rows)))
        self.out.section(Section("Limitations", LIMITATIONS), 0)

    def end(self) -> None:
        self.out.heading("Log")
        self.out.say(
            "The case file was verified against its log when this report was made.\n"
            f"The hash of entry {self.log[-1].id}, the last, is:"
        )
        self.out.say(self.log[-1].hash, text.CAPTION)
        rows = tuple(
            (str(entry.id), shown(entry.time), entry.author, entry.action)
            for entry in history.actions(self.log)
        )
        self.out.table(
            Table(
                "Entries, without those for stored bytes, thumbnails and cached features",
                ("Entry", "Time", "By", "Action"),
                rows,
            )
        )
        self.out.heading("Authorisation", room=170)
        self.out.say(UNREVIEWED)
        self.out.table(
            Table(
                "",
                (),
                (("Authorised by", self.case.details.examiner), ("Signature and date", "\n\n" + "." * 80)),
            )
        )


def compose(task: Task, path: Path) -> Iterator[tuple[str, bytes]]:
    """A job: the identifier and the PDF of a case's report."""
    case = Case.open(path)
    if problems := verify(case.store, task):
        raise InkcaseError(f"No report was made, because the case does not verify. {problems[0]}")
    writer = _Writer(case, task)
    writer.front()
    writer.summary()
    writer.items()
    writer.method(writer.findings())
    writer.end()
    yield writer.identifier, writer.out.pdf()
