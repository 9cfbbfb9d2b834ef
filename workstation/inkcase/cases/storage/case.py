"""An open case: a plain model of its contents, and the changes that a person can make to them."""

import copy
import json
import threading
import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from sqlalchemy import func, select

from inkcase.cases.storage.bench_records import Scale
from inkcase.cases.storage.plans import Plan
from inkcase.cases.storage.records import Description, Details, Role, Selection, stored_name
from inkcase.cases.storage.store import Store, Transaction, Unusable, format_time
from inkcase.files import normalized, written_aside
from inkcase.sdk import Finding, InkcaseError, Table
from inkcase.sdk.serialization import from_json_value, to_json_value
from inkcase_db import tables

R = TypeVar("R")


@dataclass(frozen=True)
class StoredPage:
    id: int
    item_id: int
    number: int
    width: int
    height: int
    dpi: float | None
    notes: str


@dataclass(frozen=True)
class Item:
    id: int
    original_id: int
    name: str
    sha256: str
    size: int
    added: str
    pages: tuple[StoredPage, ...]


@dataclass(frozen=True)
class Run:
    id: int
    author: str
    time: str
    plan: Plan
    models: dict[str, str]


@dataclass(frozen=True)
class Result:
    """What a list needs of a finding. `Case.finding` loads the rest."""

    id: int
    run: Run
    status: str
    headline: str
    statement: str
    data: dict[str, Any]


@dataclass(frozen=True)
class Entry(Generic[R]):
    """One change to a record."""

    id: int
    key: str
    author: str
    time: str
    record: R | None  # None withdraws it


def dumps(value: Any) -> str:
    return json.dumps(to_json_value(value), ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def put(transaction: Transaction, kind: type[R], key: str, record: R | None, action: str) -> None:
    body = None if record is None else dumps(record)
    who = {"author": transaction.author, "time": transaction.time}
    transaction.add(tables.records, action, kind=stored_name(kind), key=key, body=body, **who)


def _merged(present: Any, before: Any, after: Any) -> Any:
    """Only what was edited is changed, so that another window's edits to other fields are kept."""
    edited = (f.name for f in fields(after) if getattr(after, f.name) != getattr(before, f.name))
    return replace(present, **{name: getattr(after, name) for name in edited})


class Case:
    """`refresh` replaces each collection whole, so a thread that is reading one never sees it change."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.last_entry = 0  # the log entry that this view is up to
        self._last_hash = ""
        self.items: dict[int, Item] = {}
        self.pages: dict[int, StoredPage] = {}
        self.results: dict[int, Result] = {}
        self._siblings: dict[int, list[int]] = {}
        self._rows: dict[str, list[Any]] = {}  # of `records`, by kind; each is parsed when first asked for
        self._records: dict[type, tuple[int, dict[str, Any], dict[str, Any]]] = {}
        self._seen: dict[str, int] = defaultdict(int)
        self._lock = threading.Lock()
        self.refresh()
        with self._making_sense():
            if not self.records(Details) or len(self.records(Description)) < len(self.items):
                raise ValueError("details are missing")

    @classmethod
    def open(cls, path: Path) -> "Case":
        return cls(Store.open(path))

    @classmethod
    def create(cls, path: Path, details: Details) -> "Case":
        if path.exists():
            raise InkcaseError(f"{path} already exists. Choose another name.")
        with written_aside(path) as aside:
            store = Store(aside)
            store.migrate()
            with store.writing(details.examiner) as transaction:
                put(transaction, Details, "", details.checked(), "Created the case")
        return cls.open(path)

    def refresh(self) -> None:
        """Take in the rows added since the last call, by this program or another."""
        with self._lock:
            new = {}
            with self.store.reading() as connection:
                log = tables.log.c
                ends = select(log.id, log.hash).order_by(log.id.desc()).limit(1)
                last: tuple[Any, ...] = tuple(connection.execute(ends).first() or (0, ""))
                if last == (self.last_entry, self._last_hash) and self._seen:
                    return
                if (
                    self.last_entry
                    and connection.scalar(select(log.hash).where(log.id == self.last_entry))
                    != self._last_hash
                ):
                    raise Unusable(
                        f"{self.store.path.name} has been replaced since it was opened. Open it again."
                    )
                for table in (tables.items, tables.pages, tables.records, tables.runs, tables.findings):
                    columns = [c for c in table.c if c is not tables.findings.c.body]
                    query = select(*columns).where(table.c.id > self._seen[table.name]).order_by(table.c.id)
                    new[table.name] = connection.execute(query).all()
            with self._making_sense():
                self._take_in(new)
            self._seen |= {name: rows[-1].id for name, rows in new.items() if rows}
            self.last_entry, self._last_hash = last

    @contextmanager
    def _making_sense(self) -> Iterator[None]:
        try:
            yield
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise InkcaseError(
                f"{self.store.path.name} holds an entry that makes no sense ({error}). "
                "Run “inkcase case verify” on it."
            ) from error

    def _take_in(self, new: Mapping[str, list[Any]]) -> None:
        records = defaultdict(list)
        for row in new["records"]:
            records[row.kind].append(row)
        self._rows = self._rows | {kind: self._rows.get(kind, []) + own for kind, own in records.items()}
        pages = defaultdict(list)
        for row in new["pages"]:
            pages[row.item_id].append(StoredPage(*row))
        self.pages = self.pages | {page.id: page for own in pages.values() for page in own}
        self.items = self.items | {row.id: Item(*row, pages=tuple(pages[row.id])) for row in new["items"]}  # type: ignore[misc]
        models = cache(json.loads)  # most runs share theirs
        runs = {
            row.id: Run(
                row.id, row.author, row.time, from_json_value(Plan, json.loads(row.plan)), models(row.models)
            )
            for row in new["runs"]
        }
        for row in new["findings"]:
            self._siblings.setdefault(row.run_id, []).append(row.id)
        self.results = self.results | {
            row.id: Result(
                row.id, runs[row.run_id], row.status, row.headline, row.statement, json.loads(row.data)
            )
            for row in new["findings"]
        }

    def entries(self, kind: type[R], skip: int = 0) -> list[Entry[R]]:
        """Every change to the records of a kind, oldest first."""
        with self._making_sense():
            return [
                Entry(
                    number,
                    key,
                    author,
                    time,
                    None if body is None else from_json_value(kind, json.loads(body)),
                )
                for number, _, key, author, time, body in self._rows.get(stored_name(kind), [])[skip:]
            ]

    def records(self, kind: type[R]) -> Mapping[str, R]:
        """The records of a kind as they now stand, in the order in which their keys first came.

        Any frozen dataclass may be a kind.
        """
        count, ever, present = self._records.get(kind, (0, {}, {}))
        if count < len(self._rows.get(stored_name(kind), ())):
            new = self.entries(kind, count)
            ever = ever | {entry.key: entry.record for entry in new}
            present = {key: record for key, record in ever.items() if record is not None}
            self._records[kind] = count + len(new), ever, present
        return present

    def as_it_was(self, run: Run) -> "Case":
        """A view, not to be refreshed, with labels and other records as they were when a run was kept."""
        log = tables.log.c
        kept = select(log.id).where(log.table_name == tables.runs.name, log.row_id == run.id)
        before = log.table_name == tables.records.name, log.id < kept.scalar_subquery()
        ((last,),) = self.store.rows(select(func.max(log.row_id)).where(*before))
        if last is None:
            raise InkcaseError(f"Run {run.id} is not in the log. Run “inkcase case verify” on the case.")
        past = copy.copy(self)
        past._rows = {kind: [row for row in own if row.id <= last] for kind, own in self._rows.items()}
        past._records = {}
        return past

    @property
    def details(self) -> Details:
        return self.records(Details)[""]

    def about(self, item_id: int) -> Description:
        return self.records(Description)[str(item_id)]

    def present(self, role: Role | None = None) -> list[Item]:
        """The items that have not been withdrawn."""
        described = ((item, self.about(item.id)) for item in self.items.values())
        return [item for item, about in described if not about.withdrawn and role in (None, about.role)]

    def item_called(self, name: str) -> Item:
        """An item by its label or its file name."""
        found = [item for item in self.items.values() if self.about(item.id).label.lower() == name.lower()]
        found = found or [item for item in self.items.values() if item.name == name]
        if len(found) != 1:
            raise InkcaseError(f"{len(found)} items are called “{name}”. Use a label, such as Q1.")
        return found[0]

    def page_name(self, page_id: int) -> str:
        page = self.pages[page_id]
        label = self.about(page.item_id).label
        return label if len(self.items[page.item_id].pages) == 1 else f"{label}, page {page.number}"

    def dpi(self, page_id: int) -> float | None:
        """A ruler in the picture overrules what the file states."""
        scale = self.records(Scale).get(str(page_id))
        return scale.dpi if scale else self.pages[page_id].dpi

    def scale_words(self, page_id: int) -> str:
        """Such as "300 dpi"."""
        source = ", from a ruler" if str(page_id) in self.records(Scale) else ""
        return f"{dpi:g} dpi{source}" if (dpi := self.dpi(page_id)) else "scale unknown"

    def scales(self, item: Item) -> str:
        return "; ".join(dict.fromkeys(self.scale_words(page.id) for page in item.pages))

    def selections(self, page_id: int) -> dict[str, Selection]:
        return {key: chosen for key, chosen in self.records(Selection).items() if chosen.page_id == page_id}

    def result(self, result_id: int) -> Result:
        if result_id not in self.results:
            raise InkcaseError(f"There is no finding {result_id}. “inkcase case show” lists them.")
        return self.results[result_id]

    def place(self, result: Result) -> str:
        """A key that stays the same when the question is asked again or the reading is corrected."""
        kind = "failure" if result.status == "error" else "finding"
        return ":".join(map(str, (kind, *result.run.plan.subject, self.siblings(result).index(result.id))))

    def finding(self, result_id: int) -> Finding:
        (row,) = self.store.rows(select(tables.findings).where(tables.findings.c.id == result_id))
        brief = {key: row._mapping[key] for key in ("status", "headline", "statement")}
        return from_json_value(Finding, json.loads(row.body) | brief | {"data": json.loads(row.data)})

    def siblings(self, result: Result) -> list[int]:
        """The ids of all the findings of a result's run."""
        return self._siblings[result.run.id]

    def corrections(self, result: Result) -> Table | None:
        made = result.run.plan.corrections
        own = [each for each in made if each.finding == self.siblings(result).index(result.id)]
        rows = tuple(
            (c.field, c.before or "empty", c.after or "empty", f"{c.author}, {format_time(c.time)}")
            for c in own
        )
        return Table("Corrections", ("Field", "Was", "Became", "By"), rows) if rows else None

    @contextmanager
    def changing(self, author: str = "") -> Iterator[Transaction]:
        """A transaction in which this view is up to date, whatever another window has done."""
        with self.store.writing(author) as transaction:
            self.refresh()
            transaction.author = author or self.details.examiner
            yield transaction
        self.refresh()

    def save(self, kind: type[R], key: str, record: R | None, action: str) -> None:
        """Add, change or (with None) withdraw a record."""
        with self.changing() as transaction:
            if self.records(kind).get(key) != record:
                put(transaction, kind, key, record, action)

    def add(self, kind: type[R], key: str, record: R, action: str) -> None:
        """Like `save`, but an entry is made even if nothing has changed."""
        with self.changing() as transaction:
            put(transaction, kind, key, record, action)

    def set_details(self, details: Details, before: Details | None = None) -> None:
        """`before` is what was edited, if not the details as this view has them."""
        before = before or self.details
        with self.changing() as transaction:
            if (details := _merged(self.details, before, details).checked()) != self.details:
                names = [
                    f.name for f in fields(details) if getattr(details, f.name) != getattr(before, f.name)
                ]
                action = f"Changed the case details: {', '.join(names).replace('_', ' ')}"
                put(transaction, Details, "", details, action)

    def next_label(self, role: Role) -> str:
        letter = {"questioned": "Q", "known": "K", "other": "X"}[role]
        used = (about.label for about in self.records(Description).values())
        numbers = [int(label[1:]) for label in used if label[:1] == letter and label[1:].isdecimal()]
        return f"{letter}{max(numbers, default=0) + 1}"

    def settled(self, about: Description) -> Description:
        """With its writer named as the case already names that writer."""
        writer = normalized(about.writer) if about.role == "known" else ""
        if about.role == "known" and not writer:
            raise InkcaseError("A known item needs the name of its writer.")
        writers = {other.writer for other in self.records(Description).values()}
        names = {normalized(name).casefold(): name for name in sorted(writers)}
        return replace(about, writer=names.get(writer.casefold(), writer), label=normalized(about.label))

    def describe(self, item_id: int, about: Description, edited: Description | None = None) -> None:
        """Change an item's description. A new role brings a new label, unless one is given."""
        edited = edited or self.about(item_id)
        with self.changing() as transaction:
            before = self.about(item_id)
            about = self.settled(_merged(before, edited, about))
            if not about.label or (about.role != before.role and about.label == before.label):
                about = replace(about, label=self.next_label(about.role))
            others = (other for key, other in self.records(Description).items() if key != str(item_id))
            if any(other.label.lower() == about.label.lower() for other in others):
                raise InkcaseError(f"Another item is already labelled {about.label}.")
            action = "Withdrew" if about.withdrawn and not before.withdrawn else "Described"
            renamed = f" (was {before.label})" if about.label != before.label else ""
            if about != before:
                put(transaction, Description, str(item_id), about, f"{action} {about.label}{renamed}")

    def select(self, selection: Selection) -> str:
        """Add a region, and return its key."""
        page, region = self.pages[selection.page_id], selection.region
        inside = region.x + region.width <= page.width and region.y + region.height <= page.height
        if not inside or min(region.x, region.y, region.width - 1, region.height - 1) < 0:
            raise InkcaseError(f"The region must lie within the page's {page.width} × {page.height} pixels.")
        key = uuid.uuid4().hex[:12]
        self.save(Selection, key, selection, f"Drew a region on {self.page_name(page.id)}")
        return key

    def deselect(self, key: str) -> None:
        page_id = self.records(Selection)[key].page_id
        self.save(Selection, key, None, f"Withdrew a region on {self.page_name(page_id)}")
