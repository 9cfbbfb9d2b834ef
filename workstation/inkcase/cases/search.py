"""Finds words in what a case says about its items, and in what people have written in it."""

import re
from collections.abc import Iterator
from dataclasses import astuple, dataclass

from inkcase.cases.bench.annotations import notes
from inkcase.cases.bench.exhibits import exhibits
from inkcase.cases.evidence.custody import Custody
from inkcase.cases.evidence.dates import format_date
from inkcase.cases.evidence.people import folded
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.runs.kinds import finding_title
from inkcase.cases.runs.standing import Standings
from inkcase.cases.signoff.opinions import Opinion
from inkcase.cases.signoff.reviews import Review
from inkcase.cases.storage.case import Case

EXCERPT = 90
SHORTEST_HASH = 8  # a shorter run of hex digits would be found in most hashes


@dataclass(frozen=True)
class Hit:
    source: str  # item, sample, note, custody, finding, exhibit, opinion, review or details
    where: str
    text: str
    item_id: int | None = None
    page_id: int | None = None
    result_id: int | None = None


def _joined(*texts: str) -> str:
    return "; ".join(filter(None, texts))


def _texts(case: Case) -> Iterator[Hit]:
    samples = Samples.of(case)
    for sample in samples.by_key.values():
        about, item = sample.about, case.items[sample.item_id]
        form = "" if about.form == "not stated" else about.form
        state = about.role, form, "withdrawn" if about.withdrawn else ""
        if sample.is_excerpt:
            text = _joined(samples.whereabouts(sample), about.writer, about.description, *state)
            yield Hit("sample", about.label, text, item.id, next(iter(sample.page_ids), None))
        else:
            stored = dict.fromkeys(page.notes for page in item.pages)
            text = _joined(item.name, about.writer, about.description, *state, *stored)
            yield Hit("item", about.label, text, item.id)
    for note in notes(case):
        yield Hit("note", case.page_name(note.page_id), note.text, note.item_id, note.page_id)
    for entry in case.records(Custody).values():
        text = _joined(
            f"{entry.giver} to {entry.receiver}", format_date(entry.when), entry.note, entry.struck
        )
        yield Hit("custody", case.about(entry.item_id).label, text, entry.item_id)
    standings, places = Standings(case), {}
    for result in filter(standings.is_newest, case.results.values()):
        opening = case.pages[result.run.plan.page_ids[0]]
        places[case.place(result)] = at = opening.item_id, opening.id, result.id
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
    line = ("… " if at > 2 else "") + " ".join(words[max(at - 2, 0) :])
    return line if len(line) <= EXCERPT else f"{line[:EXCERPT]}…"
