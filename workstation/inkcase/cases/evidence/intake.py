"""Bringing files into a case, and getting their pages back."""

import hashlib
import os
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from weakref import WeakKeyDictionary

from sqlalchemy import select

from inkcase.cases.storage.case import Case, Item, put
from inkcase.cases.storage.records import Description
from inkcase.cases.storage.store import Store
from inkcase.imaging.decode.document import Document, read_file
from inkcase.imaging.decode.limits import NeedsPassword, Undecodable
from inkcase.runner import jobs
from inkcase.runner.importing import every_page
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Page, Task
from inkcase_db import tables

MOST_PAGES_REREAD = 3


@dataclass(frozen=True)
class Outcome:
    path: Path
    item: Item | None = None
    duplicate: bool = False  # `item` was there already
    error: InkcaseError | None = None

    def words(self, case: Case) -> str:
        if self.item is None:
            return str(self.error)
        about = case.about(self.item.id)
        if self.duplicate:
            state = "withdrawn" if about.withdrawn else about.role
            return (
                f"{self.path.name} was not added: it is a duplicate of {about.label} "
                f"({self.item.name}, {state})."
            )
        return f"Added {self.item.name} as {about.label}."


def _decode(pool: Pool, path: Path, password: str | None, task: Task) -> list[jobs.PageFacts]:
    source = jobs.Source(path.name, path.absolute())
    try:
        return list(pool.stream(every_page, source, ("thumbnail",), task=task))
    except NeedsPassword:
        if not password:
            raise
        return list(
            pool.stream(every_page, replace(source, password=password), ("thumbnail", "page"), task=task)
        )


def _store(case: Case, path: Path, data: bytes, pages: list[jobs.PageFacts], about: Description) -> Outcome:
    sha256, name = pages[0].sha256, os.fsencode(path.name).decode(errors="replace")
    with case.changing() as transaction:
        for item in case.items.values():
            if item.sha256 == sha256:
                return Outcome(path, item, duplicate=True)
        about = replace(about, label=case.next_label(about.role))
        original = transaction.add(tables.originals, f"Stored the original {name}", sha256=sha256, data=data)
        facts = {"original_id": original, "name": name, "sha256": sha256, "size": len(data)}
        item_id = transaction.add(tables.items, f"Added {name}", added=transaction.time, **facts)
        put(transaction, Description, str(item_id), about, f"Labelled {name} as {about.label} ({about.role})")
        for page in pages:
            what = f"page {page.number} of {name}"
            size = {
                "width": page.width,
                "height": page.height,
                "dpi": page.dpi,
                "notes": " ".join(page.notes),
            }
            page_id = transaction.add(
                tables.pages, f"Read {what}", item_id=item_id, number=page.number, **size
            )
            for kind, picture in page.pictures:
                transaction.add(tables.pictures, f"Pictured {what}", page_id=page_id, kind=kind, data=picture)
    return Outcome(path, case.items[item_id])


def add_files(
    case: Case, pool: Pool, paths: Sequence[Path], about: Description, task: Task, password: str | None = None
) -> Iterator[Outcome]:
    """Each file is one transaction: it goes in with all its pages, or not at all."""
    case.store.check_writable()
    about = case.settled(about)

    def decode(path: Path) -> list[jobs.PageFacts] | InkcaseError:
        try:
            return _decode(pool, path, password, task)
        except InkcaseError as error:
            return (
                error if isinstance(error, Undecodable) else Undecodable(f"Cannot open {path.name}. {error}")
            )

    def keep(path: Path, pages: list[jobs.PageFacts]) -> Outcome:
        """The file is read here, so that only one is in memory however many are being decoded."""
        try:
            data = read_file(path)
        except Undecodable as error:
            return Outcome(path, error=error)
        if hashlib.sha256(data).hexdigest() != pages[0].sha256:
            return Outcome(
                path, error=Undecodable(f"{path.name} changed while it was being read. Try again.")
            )
        return _store(case, path, data, pages, about)

    task.progress("Importing", 0, len(paths))
    for done, (path, decoded) in enumerate(zip(paths, pool.map(decode, paths, task), strict=True), 1):
        yield Outcome(path, error=decoded) if isinstance(decoded, InkcaseError) else keep(path, decoded)
        task.progress("Importing", done, len(paths))


def add_picture(case: Case, pool: Pool, name: str, data: bytes, about: Description, task: Task) -> Item:
    """Add an image file that Inkcase itself has made."""
    pages = list(pool.stream(every_page, jobs.Source(name, data), ("thumbnail",), task=task))
    item = _store(case, Path(name), data, pages, about).item
    assert item
    return item


def picture(case: Case, page_id: int, kind: str) -> bytes | None:
    columns = tables.pictures.c
    rows = case.store.rows(select(columns.data).where(columns.page_id == page_id, columns.kind == kind))
    return rows[0].data if rows else None


def original(case: Case, item: Item) -> bytes:
    rows = case.store.rows(select(tables.originals.c.data).where(tables.originals.c.id == item.original_id))
    data = rows[0].data if rows else None
    if not isinstance(data, bytes) or hashlib.sha256(data).hexdigest() != item.sha256:
        raise InkcaseError(f"The stored original of {item.name} has changed since it was added.")
    return data


def sources(case: Case, item: Item, page_ids: Sequence[int]) -> Iterator[tuple[jobs.Source, dict[int, int]]]:
    """What to decode for these pages of an item, with each page's number in that source."""
    if picture(case, page_ids[0], "page") is None:
        yield jobs.Source(item.name, original(case, item)), {i: case.pages[i].number for i in page_ids}
    else:
        for page_id in page_ids:
            yield jobs.Source(item.name, picture(case, page_id, "page") or b""), {page_id: 1}


class _Opened:
    """The last long file that was looked at, so that each page does not cost a reading of all of it."""

    def __init__(self) -> None:
        self._lock, self._sha256 = threading.Lock(), ""
        self._document: Document | None = None

    def page(self, case: Case, item: Item, number: int) -> Page:
        with self._lock:
            if self._document is None or self._sha256 != item.sha256:
                self._document = None  # so that two are never held
                self._document, self._sha256 = Document(original(case, item), item.name), item.sha256
            return self._document.page(number)


_OPENED: WeakKeyDictionary[Store, _Opened] = WeakKeyDictionary()


def load_page(case: Case, page_id: int) -> Page:
    item = case.items[case.pages[page_id].item_id]
    if len(item.pages) > MOST_PAGES_REREAD and picture(case, page_id, "page") is None:
        return _OPENED.setdefault(case.store, _Opened()).page(case, item, case.pages[page_id].number)
    ((source, numbers),) = sources(case, item, [page_id])
    return source.open().page(numbers[page_id])
