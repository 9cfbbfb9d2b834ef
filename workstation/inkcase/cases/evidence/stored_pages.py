"""Gets originals and their pages back out of a case."""

import hashlib
import threading
from collections.abc import Iterator, Sequence
from weakref import WeakKeyDictionary

from sqlalchemy import select

from inkcase.cases.storage.case import Case
from inkcase.cases.storage.rows import Item
from inkcase.cases.storage.store import Store
from inkcase.cases.storage.verify import vouched_rows
from inkcase.imaging.decode.document import is_pdf
from inkcase.runner import jobs
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Page, Task
from inkcase_db import tables

MOST_PAGES_REREAD = 3  # a longer file is kept open between its pages


def thumbnail(case: Case, page_id: int) -> bytes | None:
    """Only for a list to show, so it is not checked against the log."""
    columns = tables.pictures.c
    rows = case.store.rows(
        select(columns.data).where(columns.page_id == page_id, columns.kind == "thumbnail")
    )
    return rows[0].data if rows else None


def picture(case: Case, page_id: int, kind: jobs.PictureKind) -> bytes | None:
    """A locked PDF's pages are kept as pictures, since its password is not."""
    columns = tables.pictures.c
    conditions = columns.page_id == page_id, columns.kind == kind
    if not case.store.rows(select(columns.id).where(*conditions)):
        return None
    if not (rows := vouched_rows(case.store, tables.pictures, *conditions)):
        raise InkcaseError(f"The stored picture of {case.page_name(page_id)} has changed since it was added.")
    return bytes(rows[0].data)


def original(case: Case, item: Item) -> bytes:
    rows = case.store.rows(select(tables.originals.c.data).where(tables.originals.c.id == item.original_id))
    data = rows[0].data if rows else None
    if not isinstance(data, bytes) or hashlib.sha256(data).hexdigest() != item.sha256:
        raise InkcaseError(f"The stored original of {item.name} has changed since it was added.")
    return data


def _original_source(case: Case, item: Item) -> jobs.Source:
    sizes = {page.number: (page.width, page.height) for page in item.pages}
    return jobs.Source(item.name, original(case, item), sizes=sizes)


def sources(case: Case, page_ids: Sequence[int]) -> Iterator[tuple[jobs.Source, dict[int, int]]]:
    """What to decode for these pages of one item, with each page's number in that source."""
    item = case.items[case.pages[page_ids[0]].item_id]
    for page_id in page_ids:
        if (png := picture(case, page_id, "page")) is None:
            yield _original_source(case, item), {each: case.pages[each].number for each in page_ids}
            return
        yield jobs.Source(item.name, png), {page_id: 1}


class _Opened:
    """The last long file that was looked at, so that each page does not cost a reading of all of it."""

    def __init__(self) -> None:
        self._lock, self._item_id = threading.Lock(), 0
        self._pages: jobs.OpenSource | None = None

    def page(self, case: Case, item: Item, number: int) -> Page:
        with self._lock:
            if self._pages is None or self._item_id != item.id:
                self._pages = None  # so that two are never held
                self._pages, self._item_id = _original_source(case, item).open(), item.id
            return self._pages.page(number)


_OPENED: WeakKeyDictionary[Store, _Opened] = WeakKeyDictionary()


def load_page(case: Case, page_id: int) -> Page:
    item = case.items[case.pages[page_id].item_id]
    if len(item.pages) > MOST_PAGES_REREAD and picture(case, page_id, "page") is None:
        return _OPENED.setdefault(case.store, _Opened()).page(case, item, case.pages[page_id].number)
    ((source, numbers),) = sources(case, [page_id])
    return source.open().page(numbers[page_id])


def read_alike(item: Item, pages: Sequence[jobs.PageFacts]) -> bool:
    """Whether a file's pages, as they are decoded now, are as the case has recorded them."""
    now = [(page.width, page.height, page.dpi, " ".join(page.notes)) for page in pages]
    return now == [(page.width, page.height, page.dpi, page.notes) for page in item.pages]


def is_read_otherwise_now(case: Case, pool: Pool, item: Item, software: str, task: Task) -> bool:
    """Whether this version decodes an item otherwise than the version named in a plan did."""
    if picture(case, item.pages[0].id, "page") is not None:
        return False  # its pages are pictures, which are as they were
    data = original(case, item)
    if not software and is_pdf(data):
        return True  # 0.2.0 resampled a PDF's scan, even where it gave the same size
    return not read_alike(item, list(pool.stream(jobs.inspect, jobs.Source(item.name, data), task=task)))
