"""An open case: a plain model of its contents, and the changes that a person can make to them."""

import copy
import json
import threading
import uuid
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields, replace
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar

from sqlalchemy import func, select

from inkcase.cases.storage import chain
from inkcase.cases.storage.bench_records import Scale
from inkcase.cases.storage.plans import Plan, stored_plan
from inkcase.cases.storage.records import STORED_NAMES, Description, Details, Excerpt, Record, Role, Selection
from inkcase.cases.storage.rows import Entry, Item, Result, Run, StoredPage
from inkcase.cases.storage.store import Store, Transaction, Unusable, journal_of, last_entry
from inkcase.cases.storage.verify import Verifier, vouched_rows
from inkcase.files.names import as_text, normalized
from inkcase.files.outputs import Destination
from inkcase.files.staging import staged_file
from inkcase.sdk import Finding, InkcaseError, Region
from inkcase.sdk.serialization import from_json_value, to_json
from inkcase_db import tables

R = TypeVar("R", bound=Record)
T = TypeVar("T")
_NONSENSE = (ValueError, KeyError, IndexError, TypeError, AttributeError)  # what reading a bad row raises


@dataclass(frozen=True)
class _Parsed(Generic[R]):
    entries: list[Entry[R]]
    latest: dict[str, Entry[R]]
    standing: dict[str, R]


_NOTHING_PARSED: _Parsed[Any] = _Parsed([], {}, {})


def put(transaction: Transaction, kind: type[R], key: str, record: R | None, action: str) -> None:
    body = None if record is None else to_json(record)
    who = {"author": transaction.author, "time": transaction.time}
    transaction.add(tables.records, action, kind=kind.stored_name, key=key, body=body, **who)


def _merged(present: Any, before: Any, after: Any) -> Any:
    """Only what was edited is changed, so that another window's edits to other fields are kept."""
    edited = (f.name for f in fields(after) if getattr(after, f.name) != getattr(before, f.name))
    return replace(present, **{name: getattr(after, name) for name in edited})


class Case:
    """A view up to one log entry.

    `refresh` replaces each collection whole, so a thread that is reading one never sees it change.
    """

    def __init__(self, store: Store) -> None:
        self.store, self.verifier = store, Verifier(store)
        self.last_entry = 0  # the log entry that this view is up to
        self._last_hash = chain.START
        self.items: dict[int, Item] = {}
        self.pages: dict[int, StoredPage] = {}
        self.results: dict[int, Result] = {}
        self._siblings: dict[int, list[int]] = {}
        self._rows: dict[str, list[Any]] = {}  # of `records`, by kind; each is parsed when first asked for
        self._records: dict[type, _Parsed[Any]] = {}
        self._derived: dict[object, Any] = {}
        self._seen: dict[str, int] = defaultdict(int)
        self._lock = threading.Lock()  # held through a refresh, which may wait for the file
        self._taking_in = threading.Lock()  # held only while the collections are replaced
        self.refresh()
        described = {*map(str, self.items), *self.records(Excerpt)}
        if not self.records(Details) or not described <= self.records(Description).keys():
            raise self._nonsense("an entry", "its details are missing")

    @classmethod
    def open(cls, path: Path, passphrase: str | None = None) -> "Case":
        return cls(Store.open(path, passphrase))

    @classmethod
    def create(cls, path: Path, details: Details) -> "Case":
        """Of several programs that create one path at once, only one succeeds."""
        if (journal := journal_of(path)).exists() and not path.exists():
            raise InkcaseError(f"{journal} belongs to an earlier case of that name. Choose another name.")
        taken = InkcaseError(f"{path} already exists. Choose another name.")
        if path.exists():
            raise taken
        try:
            with staged_file(path) as stage:
                store = Store(stage.path)
                store.migrate()
                with store.writing(details.examiner) as transaction:
                    put(transaction, Details, "", details.checked(), "Created the case")
                stage.publish(replace=False)
        except Unusable:
            if path.exists():  # the other program has cleared away what this one was making
                raise taken from None
            raise
        return cls.open(path)

    def refresh(self) -> None:
        """Take in the rows added since the last call, by this program or another."""
        with self._lock:
            new = {}
            with self.store.reading() as connection:
                log = tables.log.c
                last = last_entry(connection)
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
            try:
                with self._taking_in:
                    self._derived = {}
                    self._take_in(new)
            except _NONSENSE as error:
                raise self._nonsense("an entry", error) from error
            self._seen |= {name: rows[-1].id for name, rows in new.items() if rows}
            self.last_entry, self._last_hash = last

    def _nonsense(self, what: str, cause: object) -> InkcaseError:
        return InkcaseError(
            f"{self.store.path.name} holds {what} that makes no sense here: {cause}. "
            "If “inkcase case verify” finds no change, a newer Inkcase wrote it."
        )

    def _take_in(self, new: Mapping[str, Sequence[Any]]) -> None:
        records = defaultdict(list)
        for row in new["records"]:
            if row.kind not in STORED_NAMES:  # passing over it would hide a part of the case
                raise ValueError(f"there is no kind of record called “{row.kind}”")
            records[row.kind].append(row)
        self._rows = self._rows | {kind: self._rows.get(kind, []) + own for kind, own in records.items()}
        pages = defaultdict(list)
        for row in new["pages"]:
            pages[row.item_id].append(StoredPage(*row))
        self.pages = self.pages | {page.id: page for own in pages.values() for page in own}
        self.items = self.items | {row.id: Item(*row, pages=tuple(pages[row.id])) for row in new["items"]}  # type: ignore[misc]
        models = cache(json.loads)  # most runs share theirs
        runs = {
            row.id: Run(row.id, row.author, row.time, stored_plan(json.loads(row.plan)), models(row.models))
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

    def entries(self, kind: type[R]) -> Sequence[Entry[R]]:
        """Every change to the records of a kind, oldest first."""
        return self._parsed(kind).entries

    def latest(self, kind: type[R], key: str) -> Entry[R] | None:
        """The last change to one record."""
        return self._parsed(kind).latest.get(key)

    def records(self, kind: type[R]) -> Mapping[str, R]:
        """The records of a kind as they now stand, in the order in which their keys first came."""
        return self._parsed(kind).standing

    def _parsed(self, kind: type[R]) -> _Parsed[R]:
        rows, parsed = self._rows.get(kind.stored_name, ()), self._records.get(kind, _NOTHING_PARSED)
        if len(parsed.entries) < len(rows):
            new = [self._entry(kind, row) for row in rows[len(parsed.entries) :]]
            latest = parsed.latest | {entry.key: entry for entry in new}
            standing = {key: entry.record for key, entry in latest.items() if entry.record is not None}
            self._records[kind] = parsed = _Parsed([*parsed.entries, *new], latest, standing)
        return parsed

    def _entry(self, kind: type[R], row: Any) -> Entry[R]:
        try:
            record = None if row.body is None else from_json_value(kind, json.loads(row.body))
        except _NONSENSE as error:
            raise self._nonsense(f"a record ({row.kind}, row {row.id})", error) from error
        return Entry(row.id, row.key, row.author, row.time, record, row.body)

    def derived(self, make: Callable[["Case"], T]) -> T:
        """What `make` works out from a still copy of this view. It is kept until the view changes."""
        kept = self._derived
        if make not in kept:
            with self._taking_in:
                still = copy.copy(self)
            still._records, still._derived = dict(still._records), {}
            kept[make] = make(still)
        return kept[make]

    def as_it_was(self, run: Run) -> "Case":
        """A view, not to be refreshed, with items and records as they were when a run was kept."""
        log = tables.log.c
        kept = select(log.id).where(log.table_name == tables.runs.name, log.row_id == run.id)
        before = log.table_name == tables.records.name, log.id < kept.scalar_subquery()
        ((last,),) = self.store.rows(select(func.max(log.row_id)).where(*before))
        if last is None:
            raise InkcaseError(f"Run {run.id} is not in the log. Run “inkcase case verify” on the case.")
        past = copy.copy(self)
        past._rows = {kind: [row for row in own if row.id <= last] for kind, own in self._rows.items()}
        past._records, past._derived = {}, {}
        past.items = {key: item for key, item in self.items.items() if str(key) in past.records(Description)}
        past.pages = {key: page for key, page in self.pages.items() if page.item_id in past.items}
        return past

    @property
    def details(self) -> Details:
        return self.records(Details)[""]

    def about(self, key: int | str) -> Description:
        """Of an item by its id, or of any sample by its key."""
        return self.records(Description)[str(key)]

    def present(self, role: Role | None = None) -> list[Item]:
        """The items that have not been withdrawn."""
        described = ((item, self.about(item.id)) for item in self.items.values())
        return [item for item, about in described if not about.withdrawn and role in (None, about.role)]

    def item_called(self, name: str) -> Item:
        """An item by its label or its file name."""
        found = [item for item in self.items.values() if self.about(item.id).label.lower() == name.lower()]
        found = found or [item for item in self.items.values() if item.name == as_text(name)]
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
        if not (rows := vouched_rows(self.store, tables.findings, tables.findings.c.id == result_id)):
            raise InkcaseError(f"Finding {result_id} has been changed since it was stored, and is not shown.")
        (row,) = rows
        brief = {key: row._mapping[key] for key in ("status", "headline", "statement")}
        try:
            return from_json_value(Finding, json.loads(row.body) | brief | {"data": json.loads(row.data)})
        except _NONSENSE as error:
            raise self._nonsense(f"a finding (number {result_id})", error) from error

    def siblings(self, result: Result) -> list[int]:
        """The ids of all the findings of a result's run."""
        return self._siblings[result.run.id]

    def file_names(self, plan: Plan) -> str:
        """Of the items that a run's questioned side is taken from."""
        return "; ".join(self.items[item_id].name for item_id in plan.item_ids)

    def destination(self, path: Path, overwrite: bool, inputs: Collection[Path] = ()) -> Destination:
        """A file to write from this case. It never goes over the case, or over one of its originals."""
        originals = {item.sha256 for item in self.items.values()}
        return Destination(path, overwrite, (self.store.path, *inputs), originals)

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

    def labelled(self, key: str, about: Description) -> Description:
        """With the next label of its role, if it has none. No two samples share one."""
        about = replace(about, label=about.label or self.next_label(about.role))
        others = (other for other_key, other in self.records(Description).items() if other_key != key)
        if any(other.label.lower() == about.label.lower() for other in others):
            raise InkcaseError(f"Another item is already labelled {about.label}.")
        return about

    def describe(self, key: int | str, about: Description, edited: Description | None = None) -> None:
        """Describe an item or an excerpt anew. A new role brings a new label, unless one is given."""
        edited = edited or self.about(key)
        with self.changing() as transaction:
            before = self.about(key)
            about = self.settled(_merged(before, edited, about))
            if about.role != before.role and about.label == before.label:
                about = replace(about, label="")
            about = self.labelled(str(key), about)
            action = "Withdrew" if about.withdrawn and not before.withdrawn else "Described"
            renamed = f" (was {before.label})" if about.label != before.label else ""
            if about != before:
                put(transaction, Description, str(key), about, f"{action} {about.label}{renamed}")

    def check_region(self, page_id: int, region: Region) -> None:
        page = self.pages[page_id]
        inside = region.x + region.width <= page.width and region.y + region.height <= page.height
        if not inside or min(region.x, region.y, region.width - 1, region.height - 1) < 0:
            raise InkcaseError(f"The region must lie within the page's {page.width} × {page.height} pixels.")

    def select(self, selection: Selection) -> str:
        """Add a region, and return its key."""
        self.check_region(selection.page_id, selection.region)
        key = uuid.uuid4().hex[:12]
        self.save(Selection, key, selection, f"Drew a region on {self.page_name(selection.page_id)}")
        return key

    def deselect(self, key: str) -> None:
        page_id = self.records(Selection)[key].page_id
        self.save(Selection, key, None, f"Withdrew a region on {self.page_name(page_id)}")
