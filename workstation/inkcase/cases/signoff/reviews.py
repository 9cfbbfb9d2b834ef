"""A second examiner's review. It covers the case up to one log entry, and nothing after."""

import uuid
from dataclasses import dataclass
from typing import Literal, get_args

from sqlalchemy import select

from inkcase.cases.evidence.people import could_be_one
from inkcase.cases.signoff.report_parts import Design, saved_design
from inkcase.cases.storage.case import Case, put
from inkcase.cases.storage.records import Record, Rerun
from inkcase.cases.storage.times import format_time
from inkcase.files.names import normalized
from inkcase.sdk import InkcaseError
from inkcase_db import tables

Verdict = Literal["agrees", "disagrees"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
UNREVIEWED = "This report has not been reviewed by a second examiner."


@dataclass(frozen=True)
class Review(Record):
    stored_name = "review"
    reviewer: str
    verdict: Verdict
    comments: str = ""
    covers: int = 0  # the last log entry that the reviewer had before them
    left_out: tuple[str, ...] = ()  # what the report was then to leave out


@dataclass(frozen=True)
class Reviewed:
    review: Review
    time: str
    changes: tuple[str, ...]  # made since, and so not reviewed

    def __str__(self) -> str:
        who, when, verdict = self.review.reviewer, format_time(self.time), self.review.verdict
        if not self.changes:
            return f"{who} reviewed the case as it now stands, on {when}, and {verdict}."
        return (
            f"{who} reviewed an earlier state of the case, on {when}, and {verdict[:-1]}d. "
            f"Changes made since, which that review does not cover: {len(self.changes)}."
        )


# Checking the work, or arranging its report, does not change it.
_NOT_WORK = (Review.stored_name, Rerun.stored_name, Design.stored_name)


def _work(case: Case, after: int) -> list[tuple[int, str, str]]:
    """The id, author and action of the log entries that changed the case's substance."""
    log, records = tables.log.c, tables.records.c
    aside = select(records.id).where(records.kind.in_(_NOT_WORK))
    changed = log.table_name.in_((tables.items.name, tables.runs.name)) | (
        (log.table_name == tables.records.name) & log.row_id.not_in(aside)
    )
    query = select(log.id, log.author, log.action).where(log.id > after, log.id <= case.last_entry, changed)
    return case.store.rows(query.order_by(log.id))


def blank(case: Case) -> Review:
    """A review to be filled in, of the case as this view has it."""
    return Review("", VERDICTS[0], covers=case.last_entry, left_out=saved_design(case).left_out)


def record(case: Case, review: Review) -> None:
    reviewer = normalized(review.reviewer)
    if not any(letter.isalpha() for letter in reviewer):
        raise InkcaseError("A review needs the reviewer's name.")
    if review.verdict not in VERDICTS:
        raise InkcaseError("Say whether the reviewer agrees or disagrees.")
    if review.verdict == "disagrees" and not review.comments.strip():
        raise InkcaseError("Say in the comments what the reviewer disagrees with.")
    with case.changing(reviewer) as transaction:
        for worker in dict.fromkeys((case.details.examiner, *(author for _, author, _ in _work(case, 0)))):
            if could_be_one(worker, reviewer):
                raise InkcaseError(
                    f"{worker} has worked on this case, so someone else must review it. If “{reviewer}” is "
                    "someone else, give a name that tells the two apart."
                )
        kept = Review(reviewer, review.verdict, review.comments.strip(), review.covers, review.left_out)
        action = f"Reviewed the case up to entry {review.covers}, and {review.verdict}"
        put(transaction, Review, uuid.uuid4().hex[:12], kept, action)


def reviews(case: Case, design: Design | None = None) -> list[Reviewed]:
    """Every review, oldest first, as it bears on a report of this design."""
    entries = [(entry.record, entry.time) for entry in case.entries(Review) if entry.record]
    if not entries:
        return []
    work = _work(case, min(review.covers for review, _ in entries))
    left_out = set((design or saved_design(case)).left_out)
    found = []
    for review, time in entries:
        changes = [f"Entry {number}: {action}" for number, _, action in work if number > review.covers]
        if left_out != set(review.left_out):
            changes.append("The choice of what the report leaves out")
        found.append(Reviewed(review, time, tuple(changes)))
    return found


def standing(found: list[Reviewed]) -> list[str]:
    """What a reader must be told: each reviewer's last word, after a warning if none covers the whole."""
    last = {each.review.reviewer: each for each in found}
    return [*([UNREVIEWED] if all(each.changes for each in found) else []), *map(str, last.values())]


def state(found: list[Reviewed]) -> str:
    """In a word or two."""
    last = {each.review.reviewer: each.review.verdict for each in found if not each.changes}
    if not last:
        return "changed since its review" if found else "not reviewed"
    return "reviewer disagrees" if "disagrees" in last.values() else "reviewed"
