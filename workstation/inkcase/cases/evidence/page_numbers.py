"""Lists of an item's pages, as people type and read them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from inkcase.cases.storage.rows import Item
from inkcase.sdk import InkcaseError


def page_spans(numbers: Sequence[int]) -> str:
    """Such as "1–2, 5"."""
    spans = []
    for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        first, *rest = (number for _, number in run)
        spans.append(f"{first}–{rest[-1]}" if rest else str(first))
    return ", ".join(spans)


def page_words(numbers: Sequence[int]) -> str:
    """Such as "pages 1–2, 5"."""
    return f"{'page' if len(numbers) == 1 else 'pages'} {page_spans(numbers)}"


def typed_pages(item: Item, typed: str) -> tuple[int, ...]:
    """The ids of an item's pages, from their numbers as people type them: "1-2, 5"."""
    numbers: set[int] = set()
    spans = re.sub(r"\s*[-–—]\s*", "-", typed.strip())
    for span in re.split(r"[\s,;]+", spans.strip(",;")):
        if not (found := re.fullmatch(r"(\d{1,9})(?:-(\d{1,9}))?", span)):
            raise InkcaseError(f"“{typed}” is not a list of pages, such as 3 or 1-2,5.")
        first, last = int(found[1]), int(found[2] or found[1])
        if not 1 <= first <= last <= len(item.pages):
            held = page_words(range(1, len(item.pages) + 1))
            raise InkcaseError(f"{item.name} has {held}, so “{span}” names none of them.")
        numbers.update(range(first, last + 1))
    return tuple(item.pages[number - 1].id for number in sorted(numbers))


def page_notes(item: Item) -> list[str]:
    """What the decoder noted about an item, each thing once, with the pages that it concerns."""
    numbers = defaultdict(list)
    for page in item.pages:
        if page.notes:
            numbers[page.notes].append(page.number)
    if len(item.pages) == 1:
        return list(numbers)
    return [f"{page_words(own).capitalize()}: {notes}" for notes, own in numbers.items()]
