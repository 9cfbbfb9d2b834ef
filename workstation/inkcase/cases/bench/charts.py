"""Comparison charts: the words and letters that have been collected, by whose they are."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from inkcase.cases.evidence.samples import Samples
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import ROLES, Selection
from inkcase.files.names import natural
from inkcase.ink import regions
from inkcase.sdk import InkcaseError

LONGEST_WORD = 40
SAME_PLACE = 0.5  # two regions that overlap by this much hold the same instance


@dataclass(frozen=True)
class Source:
    """A questioned sample, a known writer, or a sample that is neither."""

    role: str
    key: str  # the sample's key, or the writer's name
    name: str


@dataclass(frozen=True)
class Chart:
    questioned: Source
    known: Source
    rows: tuple[tuple[str, tuple[Selection, ...], tuple[Selection, ...]], ...]  # a word, and each side's


def tidy(word: str) -> str:
    """Capitals are kept, since “A” and “a” are different forms."""
    word = unicodedata.normalize("NFC", " ".join(word.split()))
    if not 0 < len(word) <= LONGEST_WORD:
        raise InkcaseError(f"Type the word or letter, in up to {LONGEST_WORD} characters.")
    return word


def source_of(samples: Samples, instance: Selection) -> Source:
    sample = samples.owner(instance.page_id, instance.region)
    if (about := sample.about).role == "known":
        return Source(about.role, about.writer, f"Writer {about.writer}")
    return Source(about.role, sample.key, about.label)


def by_source(case: Case, instances: Iterable[Selection]) -> dict[Source, list[Selection]]:
    groups, samples = defaultdict(list), Samples.of(case)
    for instance in instances:
        groups[source_of(samples, instance)].append(instance)
    order = sorted(groups, key=lambda source: (ROLES.index(source.role), natural(source.name)))
    return {source: groups[source] for source in order}


def collected(case: Case) -> dict[str, dict[str, Selection]]:
    """The instances of each word, by key, in the samples that have not been withdrawn."""
    words: dict[str, dict[str, Selection]] = defaultdict(dict)
    samples = Samples.of(case)
    for key, each in case.records(Selection).items():
        if each.word and not samples.owner(each.page_id, each.region).about.withdrawn:
            words[each.word][key] = each
    return {word: words[word] for word in sorted(words, key=lambda word: (word.casefold(), word))}


def is_among(instance: Selection, others: Iterable[Selection]) -> bool:
    return any(
        (other.page_id, other.word) == (instance.page_id, instance.word)
        and regions.overlap(other.region, instance.region) > SAME_PLACE
        for other in others
    )


def charts(case: Case) -> list[Chart]:
    """One for each questioned item and known writer from whom something has been collected."""
    words = {word: by_source(case, own.values()) for word, own in collected(case).items()}
    sources = by_source(case, (own[0] for groups in words.values() for own in groups.values()))

    def chart(one: Source, other: Source) -> Chart:
        rows = ((word, tuple(own.get(one, ())), tuple(own.get(other, ()))) for word, own in words.items())
        return Chart(one, other, tuple(row for row in rows if row[1] or row[2]))

    return [
        chart(one, other)
        for one in sources
        if one.role == "questioned"
        for other in sources
        if other.role == "known"
    ]
