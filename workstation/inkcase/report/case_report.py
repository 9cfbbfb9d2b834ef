"""What a case's report says, and in what order."""

import hashlib
from collections import Counter
from dataclasses import replace

from inkcase import __version__
from inkcase.cases.evidence.custody import custody_table, handovers
from inkcase.cases.evidence.page_numbers import page_notes
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs import history
from inkcase.cases.runs.faults import with_fault
from inkcase.cases.runs.kinds import title
from inkcase.cases.runs.ranking import ranking_table, rankings
from inkcase.cases.runs.standing import Standings
from inkcase.cases.signoff import issued, opinions, report_parts, reviews
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Rerun
from inkcase.cases.storage.rows import Result
from inkcase.cases.storage.times import format_time, now
from inkcase.cases.storage.verify import ALL_TABLES
from inkcase.report.findings import NOTHING_READ, Findings, groups, results_of
from inkcase.report.pdf import text
from inkcase.report.pdf.layout import Layout
from inkcase.report.request import ComposedReport, ReportRequest
from inkcase.sdk import Section, Table, Task, verbal

MEANING = (
    "A likelihood ratio (LR) says how many times more probable the findings are if the first proposition "
    "is true than if the second is. It is not the probability that anyone wrote anything; that also depends "
    "on the other evidence in the case."
)
LIMITATIONS = (
    "The results concern only the items listed, as they were received. They were computed from pictures of "
    "the documents, and cannot take account of what a picture does not show.",
    "The findings are a machine's output. The examiner's opinion is always named as such.",
    "The log's hash chain shows casual edits to the case file. Whoever holds the file could rebuild the "
    "chain, which is why its last hash is printed here.",
)
DRAFT = "Draft, not issued"
NOT_SHOWN = "Left out, and other runs"
MOST_SUMMARISED = 3  # of one run's findings


class _Writer:
    def __init__(self, case: Case, request: ReportRequest, task: Task) -> None:
        self.case, self.request, self.standings = case, request, Standings(case)
        self.task = task
        self.log, self.earlier, details = history.log(case), issued.reports(case), case.details
        stamp = hashlib.sha256(self.log[-1].hash.encode()).hexdigest()[:8]
        name = " ".join((details.number or details.title).split())[:40]
        self.identifier = DRAFT if request.draft else f"{name}-R{len(self.earlier) + 1}-{stamp}"
        self.out = Layout(
            f"{'Amended document' if request.amends else 'Document'} examination report",
            f"{DRAFT}: {name}" if request.draft else f"Report {self.identifier}",
            details.examiner,
            paper=request.design.paper,
            watermark="DRAFT" if request.draft else "",
        )
        self.out.letterhead(details.laboratory, request.design.logo)
        every = report_parts.parts(case, request.design)
        self.parts, self.left_out = (
            [part for part in every if part.shown is shown] for shown in (True, False)
        )
        self.results = results_of(self.parts)
        self.others = [result for result in case.results.values() if not self.standings.of(result).current]
        self.has_ratios = any(result.states_ratios for result in self.results)
        self.reviews, self.opinions = reviews.reviews(case, request.design), opinions.signed(case)
        self.chapter = Findings(self.out, case, self.standings, task)

    def front(self) -> None:
        d, amends = self.case.details, self.request.amends
        facts = {
            "Case": d.title,
            "Case number": d.number,
            "Laboratory": d.laboratory,
            "Client": d.client,
            "Examiner": d.examiner,
            "Received": d.received,
            "Case opened": format_time(self.log[0].time),
            "Report": f"{self.identifier}, {'made' if self.request.draft else 'issued'} {format_time(now())}",
        }
        standing = (each for each in self.earlier if not each.replaced_by)
        if others := [
            each.identifier for each in standing if not amends or each.identifier != amends.replaces
        ]:
            facts["Other reports"] = f"{', '.join(others)}, which this does not replace"
        self.out.table(Table("", (), tuple((name, value or "not stated") for name, value in facts.items())))
        if amends:
            (old,) = (each for each in self.earlier if each.identifier == amends.replaces)
            self.out.say(
                f"This report replaces report {old.identifier}, issued {format_time(old.time)}.", text.RESULT
            )
            self.out.say(f"Reason for the amendment: {amends.reason}")

    def _summarise(self, results: list[Result]) -> None:
        states = Counter(result.status for result in results)
        counts = (("not suitable", states["unsuitable"]), ("failed", states["error"]))
        aside = "".join(f"; {count} {words}" for words, count in counts if count)
        first = results[0]
        name = (
            NOTHING_READ if report_parts.found_nothing(self.case, first) else title(self.case, first.run.plan)
        )
        self.out.say(with_fault(f"{name}. {len(results)} findings{aside}. See “Findings”.", first))

    def summary(self) -> None:
        say = self.out.say
        self.out.heading("Summary")
        if question := self.case.details.question:
            say(f"Question asked: {question}")
        if (whole := self.opinions.get(opinions.WHOLE_CASE)) and whole.record:
            say(
                f"The examiner's opinion ({whole.author}, {format_time(whole.time)}): {whole.record.text}",
                text.OPINION,
            )
            if any(result.run.id > whole.record.last_run for result in self.results):
                say("That opinion was given before some of the results below were obtained.")
        else:
            say("The examiner has recorded no opinion on the case as a whole.")
        for group in groups(self.case, self.parts):
            if len(group) > MOST_SUMMARISED:
                self._summarise(results_of(group))
                continue
            for part in group:
                if isinstance(part.content, Result):
                    say(with_fault(f"{part.title}. {part.content.statement}", part.content))
        if not self.results and not results_of(self.left_out):
            say("There is no result for the items as they now stand.")
        if self.has_ratios:
            say(MEANING)
        self._cautions()
        for sentence in reviews.standing(self.reviews):
            say(sentence)

    def _cautions(self) -> None:
        reruns, chosen = self.case.records(Rerun), len(results_of(self.left_out))
        again = (reruns.get(str(result.run.id)) for result in self.results)
        verdicts = Counter(each.verdict for each in again if each)
        counts = {
            "Findings that the examiner has left out": chosen,
            "Figures, charts and tables left out": len(self.left_out) - chosen,
            "Results left out because their inputs have changed since": sum(
                map(self.standings.is_newest, self.others)
            ),
            "Other runs in the case": len({result.run.id for result in self.others}),
        }
        if told := [f"{words}: {count}." for words, count in counts.items() if count]:
            self.out.say(f"{' '.join(told)} See “{NOT_SHOWN}”.")
        if failed := verdicts["does not reproduce"]:
            self.out.say(f"Findings whose run did not reproduce when last rerun: {failed}.", text.RESULT)
        if earlier := verdicts["was made by an earlier method"]:
            self.out.say(
                f"Findings made by an earlier method, where today's gives another result: {earlier}."
            )

    def items(self) -> None:
        self.out.heading("Items")
        rows, samples = [], Samples.of(self.case)
        for item in self.case.items.values():
            whole = samples.by_key[str(item.id)]
            pages = f"{len(item.pages)} pages" if len(item.pages) > 1 else "1 page"
            lines: tuple[str, ...] = (
                f"{item.name}; {pages}; {self.case.scales(item)}; form: {whole.about.form}",
                whole.about.description,
                *page_notes(item),
                f"Added {format_time(item.added)}, with SHA-256\n{item.sha256}",
            )
            role = "\n".join(filter(None, (whole.about.role_words, samples.whereabouts(whole))))
            rows.append((whole.about.label, role, "\n".join(filter(None, lines))))
            for excerpt in samples.excerpts_of(item.id):
                what = "A signature" if excerpt.about.signature else "Writing"
                lines = f"{what} in {samples.whereabouts(excerpt)}", excerpt.about.description
                rows.append((excerpt.about.label, excerpt.about.role_words, "\n".join(filter(None, lines))))
        self.out.table(Table("", ("Label", "Role", "File"), tuple(rows)))
        if (custody := custody_table(self.case, handovers(self.case))).rows:
            self.out.heading(custody.title, 1)
            self.out.table(replace(custody, title=""))
        else:
            self.out.say("No custody entries have been made.")
        self.out.heading("Propositions")
        self.out.say(f"1. {self.case.details.first_proposition}\n2. {self.case.details.second_proposition}")

    def findings(self) -> None:
        self.out.heading("Findings", room=460 if self.parts else 110)
        reported = {result.id for result in self.results}
        searches = [
            own
            for own in rankings(self.case, self.task)
            if len(own) > 1 and any(r.id in reported for r in own)
        ]
        for ranking in searches:
            self.out.table(ranking_table(self.case, ranking))
        if searches or not self.parts:
            self.out.say(verbal.SEARCH_WARNING if searches else "None.")
        self.chapter.write(self.parts)

    def not_shown(self) -> None:
        """So that a choice of findings hides nothing."""
        printed = {self.case.place(r) for r in self.results if opinions.opinion_on(self.case, r)}
        unprinted = tuple(
            (
                f"{entry.record.subject}: {entry.record.statement}",
                entry.record.text,
                entry.author,
                format_time(entry.time),
            )
            for key, entry in self.opinions.items()
            if entry.record and key != opinions.WHOLE_CASE and key not in printed
        )
        left_out = tuple((part.title, part.headline or "the examiner's own work") for part in self.left_out)
        tables = (
            Table("Left out by the examiner", ("Subject", "Result"), left_out),
            history.superseded_table(self.case, self.others),
            Table("Opinions on results that are not set out", ("Result", "Opinion", "By", "Time"), unprinted),
        )
        if filled := tuple(table for table in tables if table.rows):
            self.out.section(Section(NOT_SHOWN, (), filled), 0)

    def method(self) -> None:
        self.out.heading("Method and validation", room=160)
        for section in self.chapter.method:
            self.out.section(section)
        if self.has_ratios:
            self.out.table(verbal.scale_table())
        rows = {("Inkcase", __version__): None}
        for run in (result.run for result in self.results if result.run.plan.version):
            rows |= dict.fromkeys([(run.plan.title, f"version {run.plan.version}"), *run.models.items()])
        self.out.table(Table("Software, and the SHA-256 of its models", (), tuple(rows)))
        self.out.section(Section("Limitations", LIMITATIONS), 0)

    def log_entries(self) -> None:
        self.out.heading("Log")
        self.out.say(
            "The case file was verified against its log when this report was made.\n"
            f"The hash of entry {self.log[-1].id}, the last, is:"
        )
        self.out.say(self.log[-1].hash, text.CAPTION)
        self.out.table(history.log_table(self.log))

    def authorisation(self) -> None:
        self.out.heading("Review and authorisation", room=200)
        if all(each.changes for each in self.reviews):
            self.out.say(reviews.UNREVIEWED)
        for each in self.reviews:
            self.out.say(f"{each} The log then ended at entry {each.review.covers}.")
            if each.review.comments:
                self.out.say(f"The reviewer's comments: {each.review.comments}", text.OPINION)
        line = "Not to be signed: this is a draft." if self.request.draft else "\n\n" + "." * 80
        self.out.table(
            Table("", (), (("Authorised by", self.case.details.examiner), ("Signature and date", line)))
        )


SECTIONS = (
    _Writer.front,
    _Writer.summary,
    _Writer.items,
    _Writer.findings,
    _Writer.not_shown,
    _Writer.method,
    _Writer.log_entries,
    _Writer.authorisation,
)


def compose(case: Case, request: ReportRequest, task: Task) -> ComposedReport:
    """The report is of the case as this view has it, whatever is added meanwhile."""
    case.verifier.require(ALL_TABLES, task, "No report was made")
    writer = _Writer(case, request, task)
    for section in SECTIONS:
        section(writer)
    return ComposedReport(writer.identifier, len(writer.earlier) + 1, writer.out.pdf(task))
