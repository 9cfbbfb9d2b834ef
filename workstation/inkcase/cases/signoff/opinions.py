"""The examiner's own opinion, on the case and on single findings."""

from dataclasses import dataclass

from inkcase.cases.runs.kinds import finding_title
from inkcase.cases.storage.case import Case, put
from inkcase.cases.storage.records import Record
from inkcase.cases.storage.rows import Entry, Result
from inkcase.sdk import InkcaseError

WHOLE_CASE = ""


@dataclass(frozen=True)
class Opinion(Record):
    """Its key is WHOLE_CASE or a finding's place."""

    stored_name = "opinion"
    text: str
    subject: str = ""
    statement: str = ""  # what the finding said when the opinion was given
    last_run: int = 0  # the newest run in the case at that time


def _key(case: Case, result: Result | None) -> str:
    return case.place(result) if result else WHOLE_CASE


def opinion_at(case: Case, result: Result | None) -> Opinion | None:
    """The last one given on the case or on this question, even if the result has changed since."""
    return case.records(Opinion).get(_key(case, result))


def opinion_on(case: Case, result: Result | None) -> str:
    """An opinion on a finding outlives a correction or a new run only if the finding still says the same."""
    given = opinion_at(case, result)
    return given.text if given and (not result or given.statement == result.statement) else ""


def signed(case: Case) -> dict[str, Entry[Opinion]]:
    """The opinions that stand, with their authors and times, by key."""
    last = {entry.key: entry for entry in case.entries(Opinion)}
    return {key: entry for key, entry in last.items() if entry.record}


def give(case: Case, text: str, result: Result | None = None, before: Opinion | None = None) -> None:
    """Empty text withdraws the opinion. `before` is the one that was being edited."""
    subject = finding_title(case, result) if result else ""
    last_run = max((each.run.id for each in case.results.values()), default=0)
    given = Opinion(text.strip(), subject, result.statement if result else "", last_run)
    new = given if given.text else None
    with case.changing() as transaction:
        if (present := opinion_at(case, result)) == new:
            return
        if present != before:
            raise InkcaseError(
                "This opinion has been changed in another window. Copy your text, and reopen it."
            )
        action = f"{'Gave' if new else 'Withdrew'} an opinion on {subject or 'the case'}"
        put(transaction, Opinion, _key(case, result), new, action)
