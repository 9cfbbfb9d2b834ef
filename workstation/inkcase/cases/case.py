"""An open case: a plain model of its contents, and the changes that a person can make to them."""

import json
import threading
import uuid
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from sqlalchemy import select

from inkcase.cases.plans import Plan
from inkcase.cases.records import KINDS, Description, Details, Record, Role, Selection
from inkcase.cases.store import Store, Transaction, shown
from inkcase.files import written_aside
from inkcase.sdk import Finding, InkcaseError, Table
from inkcase.sdk.plain import from_plain, to_plain
from inkcase_db import tables

R = TypeVar("R", bound=Record)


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


def dumps(value: Any) -> str:
    return json.dumps(to_plain(value), ensure_ascii=False, separators=(",", ":"), allow_nan=False)


def put(transaction: Transaction, kind: type[R], key: str, record: R | None, action: str) -> None:
    body = None if record is None else dumps(record)
    who = {"author": transaction.author, "time": transaction.time}
    transaction.add(tables.records, action, kind=kind.__name__.lower(), key=key, body=body, **who)


class Case:
    """`refresh` replaces each collection whole, so a thread that is reading one never sees it change."""

    def __init__(self, store: Store) -> None:
        self.store = store
        self.items: dict[int, Item] = {}
        self.pages: dict[int, StoredPage] = {}
        self.results: dict[int, Result] = {}
        self._records: dict[type, dict[str, Any]] = {kind: {} for kind in KINDS.values()}
        self._seen: dict[str, int] = defaultdict(int)
        self._lock = threading.Lock()
        self.refresh()
        if not self.records(Details):
            raise InkcaseError(f"{store.path.name} has lost its details. Run “inkcase case verify” on it.")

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
                for table in (tables.items, tables.pages, tables.records, tables.runs, tables.findings):
                    columns = [c for c in table.c if c is not tables.findings.c.body]
                    query = select(*columns).where(table.c.id > self._seen[table.name]).order_by(table.c.id)
                    new[table.name] = connection.execute(query).all()
            self._seen |= {name: rows[-1].id for name, rows in new.items() if rows}
            try:
                self._take_in(new)
            except (ValueError, KeyError, TypeError, AttributeError) as error:
                raise InkcaseError(
                    f"{self.store.path.name} holds an entry that makes no sense ({error}). "
                    "Run “inkcase case verify” on it."
                ) from error

    def _take_in(self, new: Mapping[str, list[Any]]) -> None:
        records = {kind: dict(present) for kind, present in self._records.items()}
        for row in new["records"]:
            kind = KINDS[row.kind]
            if row.body is None:
                records[kind].pop(row.key, None)
            else:
                records[kind][row.key] = from_plain(kind, json.loads(row.body))
        self._records = records
        pages = defaultdict(list)
        for row in new["pages"]:
            pages[row.item_id].append(StoredPage(*row))
        self.pages = self.pages | {page.id: page for own in pages.values() for page in own}
        self.items = self.items | {
            row.id: Item(**row._mapping, pages=tuple(pages[row.id])) for row in new["items"]
        }
        runs = {
            row.id: Run(
                row.id, row.author, row.time, from_plain(Plan, json.loads(row.plan)), json.loads(row.models)
            )
            for row in new["runs"]
        }
        self.results = self.results | {
            row.id: Result(
                row.id, runs[row.run_id], row.status, row.headline, row.statement, json.loads(row.data)
            )
            for row in new["findings"]
        }

    def records(self, kind: type[R]) -> Mapping[str, R]:
        return self._records[kind]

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

    def selections(self, page_id: int) -> dict[str, Selection]:
        return {key: chosen for key, chosen in self.records(Selection).items() if chosen.page_id == page_id}

    def finding(self, result_id: int) -> Finding:
        (row,) = self.store.rows(select(tables.findings).where(tables.findings.c.id == result_id))
        brief = {key: row._mapping[key] for key in ("status", "headline", "statement")}
        return from_plain(Finding, json.loads(row.body) | brief | {"data": json.loads(row.data)})

    def siblings(self, result: Result) -> list[int]:
        """The ids of all the findings of a result's run."""
        return [other.id for other in self.results.values() if other.run.id == result.run.id]

    def corrections(self, result: Result) -> Table | None:
        made = result.run.plan.corrections
        own = [each for each in made if each.finding == self.siblings(result).index(result.id)]
        rows = tuple(
            (c.field, c.before or "empty", c.after or "empty", f"{c.author}, {shown(c.time)}") for c in own
        )
        return Table("Corrections", ("Field", "Was", "Became", "By"), rows) if rows else None

    def writing(self) -> Any:
        return self.store.writing(self.details.examiner)

    def save(self, kind: type[R], key: str, record: R | None, action: str) -> None:
        """Add, change or (with None) withdraw a record."""
        if self.records(kind).get(key) != record:
            with self.writing() as transaction:
                put(transaction, kind, key, record, action)
            self.refresh()

    def set_details(self, details: Details) -> None:
        self.save(Details, "", details.checked(), "Changed the case details")

    def next_label(self, role: Role) -> str:
        letter = {"questioned": "Q", "known": "K", "other": "X"}[role]
        used = (about.label for about in self.records(Description).values())
        numbers = [int(label[1:]) for label in used if label[:1] == letter and label[1:].isdecimal()]
        return f"{letter}{max(numbers, default=0) + 1}"

    def settled(self, about: Description) -> Description:
        """With its writer named as the case already names that writer."""
        writer = " ".join(about.writer.split()) if about.role == "known" else ""
        if about.role == "known" and not writer:
            raise InkcaseError("A known item needs the name of its writer.")
        names = {other.writer.casefold(): other.writer for other in self.records(Description).values()}
        return replace(about, writer=names.get(writer.casefold(), writer), label=about.label.strip())

    def describe(self, item_id: int, about: Description) -> None:
        """Change an item's description. A new role brings a new label, unless one is given."""
        before, about = self.about(item_id), self.settled(about)
        if not about.label or (about.role != before.role and about.label == before.label):
            about = replace(about, label=self.next_label(about.role))
        others = (other for key, other in self.records(Description).items() if key != str(item_id))
        if any(other.label.lower() == about.label.lower() for other in others):
            raise InkcaseError(f"Another item is already labelled {about.label}.")
        action = "Withdrew" if about.withdrawn and not before.withdrawn else "Described"
        renamed = f" (was {before.label})" if about.label != before.label else ""
        self.save(Description, str(item_id), about, f"{action} {about.label}{renamed}")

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
