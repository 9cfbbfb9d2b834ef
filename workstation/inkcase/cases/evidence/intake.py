"""Brings files into a case."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from inkcase.cases.evidence import stored_pages
from inkcase.cases.evidence.page_numbers import page_notes
from inkcase.cases.storage.case import Case, put
from inkcase.cases.storage.records import Description
from inkcase.cases.storage.rows import Item
from inkcase.files.names import name_as_text
from inkcase.imaging.decode.document import read_file
from inkcase.imaging.decode.limits import Undecodable
from inkcase.runner import jobs
from inkcase.runner.importing import bare_scan, every_page
from inkcase.runner.pool import Pool
from inkcase.sdk import InkcaseError, Task
from inkcase_db import tables


class NeedsLockedCase(InkcaseError):
    """A locked PDF was not put into an open case, where anyone could have read it."""


@dataclass(frozen=True)
class Outcome:
    path: Path
    item: Item | None = None
    duplicate: bool = False  # `item` was there already
    error: InkcaseError | None = None
    twin: Item | None = None  # the same file, as an earlier version read it

    def words(self, case: Case) -> str:
        if self.item is None:
            return str(self.error)
        about = case.about(self.item.id)
        if self.duplicate:
            state = "withdrawn" if about.withdrawn else about.role
            return (
                f"{name_as_text(self.path)} was not added: it is a duplicate of {about.label} "
                f"({self.item.name}, {state})."
            )
        sentences = [f"Added {self.item.name} as {about.label}."]
        if self.twin:
            label = case.about(self.twin.id).label
            sentences.append(f"It is the file of {label}, which an earlier Inkcase read otherwise.")
        return " ".join(sentences)

    @property
    def notes(self) -> list[str]:
        """What the examiner should know about the pages that were added."""
        return page_notes(self.item) if self.item and not self.duplicate else []


def _store(case: Case, path: Path, data: bytes, pages: list[jobs.PageFacts], about: Description) -> Outcome:
    sha256, name = pages[0].sha256, name_as_text(path)
    with case.changing() as transaction:
        twins = [item for item in case.items.values() if item.sha256 == sha256]
        for twin in twins:
            if stored_pages.read_alike(twin, pages):
                return Outcome(path, twin, duplicate=True)
        if twins:
            original = twins[0].original_id
        else:
            action = f"Stored the original {name}"
            original = transaction.add(tables.originals, action, sha256=sha256, data=data)
        action = f"Added {name}"
        if pages[0].locked and not case.store.locked:
            action += ", a locked PDF, and stored its pages unlocked as the examiner asked"
        facts = {"original_id": original, "name": name, "sha256": sha256, "size": len(data)}
        item_id = transaction.add(tables.items, action, added=transaction.time, **facts)
        about = replace(about, label=case.next_label(about.role))
        put(transaction, Description, str(item_id), about, f"Labelled {name} as {about.label} ({about.role})")
        for page in pages:
            what, notes = f"page {page.number} of {name}", " ".join(page.notes)
            size = {"width": page.width, "height": page.height, "dpi": page.dpi}
            page_id = transaction.add(
                tables.pages, f"Read {what}", item_id=item_id, number=page.number, notes=notes, **size
            )
            for kind, picture in page.pictures.items():
                transaction.add(tables.pictures, f"Pictured {what}", page_id=page_id, kind=kind, data=picture)
    return Outcome(path, case.items[item_id], twin=twins[0] if twins else None)


def add_files(
    case: Case,
    pool: Pool,
    paths: Sequence[Path],
    about: Description,
    task: Task,
    password: str | None = None,
    store_unlocked: bool = False,
) -> Iterator[Outcome]:
    """Each file is one transaction: it goes in with all its pages, or not at all.

    A locked PDF goes only into a locked case, unless `store_unlocked`.
    """
    case.store.check_writable()
    about = case.settled(about)

    def decode(path: Path) -> list[jobs.PageFacts] | InkcaseError:
        source = jobs.Source.of_file(path.absolute(), password)
        try:
            return list(pool.stream(every_page, source, task=task))
        except Undecodable as error:
            return error
        except InkcaseError as error:
            return Undecodable(f"Cannot open {source.name}. {error}")

    def keep(path: Path, pages: list[jobs.PageFacts]) -> Outcome:
        """The file is read here, so that only one is in memory however many are being decoded."""
        if pages[0].locked and not (case.store.locked or store_unlocked):
            cause = f"{name_as_text(path)} was not added: it is locked, and this case is not."
            return Outcome(path, error=NeedsLockedCase(cause))
        try:
            data = read_file(path)
        except Undecodable as error:
            return Outcome(path, error=error)
        if hashlib.sha256(data).hexdigest() != pages[0].sha256:
            cause = f"{name_as_text(path)} changed while it was being read. Try again."
            return Outcome(path, error=Undecodable(cause))
        return _store(case, path, data, pages, about)

    task.progress("Importing", 0, len(paths))
    for done, (path, decoded) in enumerate(zip(paths, pool.map(decode, paths, task), strict=True), 1):
        yield Outcome(path, error=decoded) if isinstance(decoded, InkcaseError) else keep(path, decoded)
        task.progress("Importing", done, len(paths))


def add_picture(case: Case, pool: Pool, name: str, data: bytes, about: Description, task: Task) -> Item:
    """Add an image file that Inkcase itself has made."""
    pages = list(pool.stream(every_page, jobs.Source(name, data), task=task))
    item = _store(case, Path(name), data, pages, about).item
    assert item
    return item


def add_bare_scan(case: Case, pool: Pool, page_id: int, task: Task) -> Item:
    """Adds the scan of a PDF's page, without what covers or hides part of it, as an item of its own."""
    case.store.check_writable()
    page, name = case.pages[page_id], case.page_name(page_id)
    item = case.items[page.item_id]
    png = stored_pages.picture(case, page_id, "scan")
    if png is None and stored_pages.picture(case, page_id, "page") is None:
        source = jobs.Source(item.name, stored_pages.original(case, item))
        png = pool.call(bare_scan, source, page.number, task=task)
    if png is None:
        raise InkcaseError(f"Nothing is known to cover or hide a scan on {name}.")
    origin = f"The scan in page {page.number} of {item.name}, without what covers or hides it there."
    about = Description("", "other", form="copy", description=f"{origin} Inkcase took it out of that file.")
    return add_picture(case, pool, f"{Path(item.name).stem}-{page.number}-scan.png", png, about, task)
