"""Finds words in what a case says about its items, and in what people have written in it."""

import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from inkcase.cases.bench.annotations import notes
from inkcase.cases.bench.exhibits import exhibits
from inkcase.cases.evidence.custody import Custody
from inkcase.cases.evidence.dates import format_date
from inkcase.cases.evidence.people import folded
from inkcase.cases.runs.planning import Planner, finding_title
from inkcase.cases.signoff.opinions import Opinion
from inkcase.cases.signoff.reviews import Review
from inkcase.cases.storage.case import Case

EXCERPT = 90
SHORTEST_HASH = 8  # a shorter run of hex digits would be found in most hashes


@dataclass(frozen=True)
class Hit:
    source: str  # item, note, custody, finding, exhibit, opinion, review or details
    where: str
    text: str
    item_id: int | None = None
    page_id: int | None = None
    result_id: int | None = None


def _joined(*texts: str) -> str:
    return "; ".join(filter(None, texts))


def _texts(case: Case) -> Iterator[Hit]:
    for item in case.items.values():
        about, stored = case.about(item.id), dict.fromkeys(page.notes for page in item.pages)
        state = about.role, about.form * (about.form != "not stated"), "withdrawn" * about.withdrawn
        yield Hit(
            "item", about.label, _joined(item.name, about.writer, about.description, *state, *stored), item.id
        )
    for note in notes(case):
        yield Hit("note", case.page_name(note.page_id), note.text, note.item_id, note.page_id)
    for entry in case.records(Custody).values():
        text = _joined(
            f"{entry.giver} to {entry.receiver}", format_date(entry.when), entry.note, entry.struck
        )
        yield Hit("custody", case.about(entry.item_id).label, text, entry.item_id)
    planner, places = Planner(case), {}
    for result in filter(planner.is_newest, case.results.values()):
        first = result.run.plan.questioned[0]
        places[case.place(result)] = at = first.item_id, first.page_id, result.id
        yield Hit("finding", finding_title(case, result), result.statement, *at)
    for key, opinion in case.records(Opinion).items():
        yield Hit("opinion", opinion.subject or "The case", opinion.text, *places.get(key, ()))
    for exhibit in exhibits(case):
        yield Hit("exhibit", exhibit.title, getattr(exhibit.content, "caption", ""))
    for review in case.records(Review).values():
        yield Hit("review", review.reviewer, _joined(review.verdict, review.comments))
    yield Hit("details", "The case", _joined(*astuple(case.details)))


def search(case: Case, query: str) -> list[Hit]:
    """The texts that hold every word of the query, whatever their case and accents. No sign is a wildcard."""
    # A lone letter, as in "writer B", is found only as a word: it is a part of nearly every text.
    words = {
        word: re.compile(rf"\b{word}\b" if re.fullmatch("[a-z]", word) else re.escape(word))
        for word in folded(query).split()
    }

    def holds(hit: Hit) -> bool:
        text = folded(f"{hit.where} {hit.text}")
        digest = case.items[hit.item_id].sha256 if hit.item_id and hit.source == "item" else ""
        return all(
            pattern.search(text) or (len(word) >= SHORTEST_HASH and word in digest)
            for word, pattern in words.items()
        )

    return list(filter(holds, _texts(case))) if words else []


def excerpt(hit: Hit, query: str) -> str:
    """One line of the text, from a little before the first word that was found."""
    words, wanted = hit.text.split(), folded(query).split()
    at = next((n for n, word in enumerate(words) if any(each in folded(word) for each in wanted)), 0)
    line = "… " * (at > 2) + " ".join(words[max(at - 2, 0) :])
    return line if len(line) <= EXCERPT else f"{line[:EXCERPT]}…"
