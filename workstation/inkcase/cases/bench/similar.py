"""“Find similar”: proposes further instances of a collected word. Nothing is stored until one is accepted."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby

from inkcase.cases.bench import charts
from inkcase.cases.evidence import stored_pages
from inkcase.cases.evidence.samples import Samples
from inkcase.cases.storage.case import Case
from inkcase.cases.storage.records import Selection
from inkcase.imaging import spotting
from inkcase.ink import regions
from inkcase.ink.pixels import Pixels
from inkcase.ink.words import Writing
from inkcase.runner import jobs
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Region, Task

MOST_EXAMPLES = 12
MOST_A_PAGE = 10
PAGES_A_JOB = 8
FARTHEST = 0.58  # beyond this distance, few proposals are right
NEAR = 0.42  # within this one, most are
BEHIND = 0.14  # between the two, a proposal must be within this of the best on its page


@dataclass(frozen=True)
class Proposal:
    instance: Selection
    distance: float  # orders proposals, and says nothing about who wrote them
    pixels: Pixels = field(compare=False)


def _examples(
    task: Task, source: jobs.Source, number: int, places: Sequence[Region]
) -> Iterator[spotting.Example]:
    writing = Writing(source.open().page(number).pixels)
    yield from filter(None, (spotting.example(writing, place) for place in places))


def _search(
    task: Task,
    source: jobs.Source,
    pages: Sequence[tuple[int, Sequence[Region]]],
    examples: Sequence[spotting.Example],
) -> Iterator[list[tuple[Region, float, Pixels]]]:
    """For each page's number, and the regions that are not to be proposed from it."""
    opened = source.open()
    for number, barred in pages:
        pixels = opened.page(number).pixels
        found = spotting.find(Writing(pixels), examples, MOST_A_PAGE + len(barred))
        free = [
            each for each in found if all(regions.overlap(each[1], b) <= charts.SAME_PLACE for b in barred)
        ]
        yield [
            (place, distance, pixels[place.within(regions.ORIGIN)])
            for distance, place in free[:MOST_A_PAGE]
            if distance < min(FARTHEST, max(NEAR, free[0][0] + BEHIND))
        ]


def _spread(case: Case, instances: Sequence[Selection]) -> list[Selection]:
    """Taken from each source in turn, so that every hand is among the examples."""
    ranked = (pair for own in charts.by_source(case, instances).values() for pair in enumerate(own))
    return [instance for _, instance in sorted(ranked, key=lambda pair: pair[0])][:MOST_EXAMPLES]


def propose(case: Case, pool: Pool, word: str, task: Task) -> Iterator[list[Proposal]]:
    """The proposals of each page of the case, as it is searched."""
    instances = _spread(case, list(charts.collected(case).get(word, {}).values()))
    examples: list[spotting.Example] = []
    for page_id, own in groupby(sorted(instances, key=lambda each: each.page_id), lambda each: each.page_id):
        ((source, numbers),) = stored_pages.sources(case, [page_id])
        examples += pool.stream(_examples, source, numbers[page_id], [each.region for each in own], task=task)
    if not examples:
        raise InkcaseError(f"Collect an instance of “{word}” that has ink in it first.")

    def barred(page_id: int) -> list[Region]:
        return [
            each.region for each in case.selections(page_id).values() if each.exclude or each.word == word
        ]

    def search(page_ids: Sequence[int]) -> list[list[Proposal]]:
        found = []
        for source, numbers in stored_pages.sources(case, page_ids):
            pages = [(number, barred(page_id)) for page_id, number in numbers.items()]
            results = pool.stream(_search, source, pages, examples, task=task.quiet())
            for page_id, places in zip(numbers, results, strict=True):
                found.append(
                    [Proposal(Selection(page_id, at, word=word), far, crop) for at, far, crop in places]
                )
        return found

    samples = Samples.of(case)
    items = [
        [page.id for page in item.pages if not samples.owner(page.id).about.withdrawn]
        for item in case.present()
    ]
    batches = [own[start : start + PAGES_A_JOB] for own in items for start in range(0, len(own), PAGES_A_JOB)]
    pages = (page for batch in pool.map(search, batches, task) for page in batch)
    for done, proposals in enumerate(pages, 1):
        yield proposals
        task.progress("Finding similar writing", done, sum(map(len, items)))
