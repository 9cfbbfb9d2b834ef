"""The SQLite file: creating it, opening it, and adding logged rows in short transactions."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, NullPool, Table, create_engine, insert, select
from sqlalchemy.exc import DBAPIError

from inkcase.cases.storage import chain
from inkcase.imaging.decode.limits import MAX_BYTES
from inkcase.sdk import InkcaseError
from inkcase_db import APPLICATION_ID, REVISIONS, tables

BUSY_SECONDS = 20
SLOW_DISK = 5_000_000  # bytes a second
_CAUSES = {
    "SQLITE_FULL": "the disk is full. Nothing was lost; make room and try again",
    "SQLITE_READONLY": "it is read-only. Copy it to a folder that you can write to",
    "SQLITE_READONLY_ROLLBACK": (
        "a change to it was cut off, and cannot be undone while it is read-only. Copy it, together with "
        "the “-journal” file beside it, to a folder that you can write to"
    ),
    "SQLITE_BUSY": "another program is writing to it. Try again when that has finished",
    "SQLITE_NOTADB": "it is not an Inkcase case",
    "SQLITE_CORRUPT": "the file is damaged. Restore it from a copy",
    "SQLITE_CANTOPEN": "it has been moved, or its folder cannot be written to",
    "SQLITE_IOERR": "the disk could not be read or written. It may be full or disconnected",
}


class Unusable(InkcaseError):
    """The case file cannot be read or written. That is no fault of the input or the analyzer in hand."""


def _text(stored: bytes) -> str:
    """Damaged text is still read, so that verifying can name its row."""
    return stored.decode(errors="replace")


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def format_time(time: str) -> str:
    """A stored time in the local zone, with its offset."""
    return datetime.fromisoformat(time).astimezone().isoformat(" ", "minutes")


class Transaction:
    """Adds rows, each with its log entry."""

    def __init__(self, connection: Connection, author: str) -> None:
        self.connection, self.author, self.time = connection, author, now()
        last = connection.execute(
            select(tables.log.c.hash).order_by(tables.log.c.id.desc()).limit(1)
        ).scalar()
        self._previous: str = last or chain.START

    def add(self, table: Table, action: str, /, **values: Any) -> int:
        row_id: int = self.connection.execute(insert(table), values).lastrowid
        entry = {"time": self.time, "author": self.author, "action": action, "table_name": table.name}
        entry |= {"digest": chain.digest({"id": row_id, **values})}
        self._previous = chain.link(self._previous, {**entry, "row_id": row_id})
        self.connection.execute(insert(tables.log), {**entry, "row_id": row_id, "hash": self._previous})
        return row_id


class Store:
    """No connection outlives a transaction, so any thread may use a Store and no lock is ever kept."""

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        self._engine = create_engine("sqlite://", creator=self._connect, poolclass=NullPool)

    def _patience(self) -> float:
        """How long to wait for a lock, which is held for as long as one original takes to read."""
        try:
            return BUSY_SECONDS + min(self.path.stat().st_size, MAX_BYTES) / SLOW_DISK
        except OSError:
            return BUSY_SECONDS

    def _connect(self, patience: float | None = None) -> sqlite3.Connection:
        # "file://" with an empty host, so that a Windows share's name stays part of the path.
        address = self.path.as_uri().replace("file://", "file:////", self.path.drive.startswith("\\\\"))
        patience = self._patience() if patience is None else patience
        mode = "ro" if self.read_only else "rw"
        connection = sqlite3.connect(f"{address}?mode={mode}", patience, uri=True, isolation_level=None)
        connection.text_factory = _text
        connection.execute("PRAGMA synchronous = FULL")
        connection.execute("PRAGMA foreign_keys = ON")
        return connection

    @property
    def read_only(self) -> bool:
        """The mode is looked at too, because an administrator has access to a file marked read-only."""
        try:
            marked = not self.path.stat().st_mode & 0o222
        except OSError:  # it has gone, as any use of it will say
            return False
        return marked or not (os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK))

    @property
    def busy(self) -> bool:
        """Whether a read would have to wait for a writer. The window asks first, and comes back later."""
        try:
            with closing(self._connect(0)) as connection:
                connection.execute("PRAGMA schema_version")
        except sqlite3.Error as error:
            return error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        return False

    def _unusable(self, cause: object) -> Unusable:
        return Unusable(f"Cannot use {self.path.name}: {cause}.")

    def check_writable(self) -> None:
        """So that long work is not done for nothing."""
        if self.read_only:
            raise self._unusable(_CAUSES["SQLITE_READONLY"])

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                connection.exec_driver_sql(begin)
                yield connection
        except DBAPIError as error:
            code = getattr(error.orig, "sqlite_errorname", "")
            family = "_".join(code.split("_")[:2])
            raise self._unusable(_CAUSES.get(code) or _CAUSES.get(family, error.orig)) from error

    def reading(self) -> Any:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self, author: str) -> Iterator[Transaction]:
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield Transaction(connection, author)

    def rows(self, query: Any) -> list[Any]:
        with self.reading() as connection:
            return list(connection.execute(query))

    def migrate(self) -> None:
        from inkcase_db.migrate import upgrade

        with self._transaction("BEGIN IMMEDIATE") as connection:
            connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            upgrade(connection)

    @classmethod
    def open(cls, path: Path) -> "Store":
        if not path.is_file():
            raise InkcaseError(f"There is no case at {path}.")
        store = cls(path)
        with store.reading() as connection:
            if connection.exec_driver_sql("PRAGMA application_id").scalar() != APPLICATION_ID:
                raise store._unusable(_CAUSES["SQLITE_NOTADB"])
            revision = connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()
        if revision not in REVISIONS:
            raise InkcaseError(
                f"{path.name} was saved by a newer Inkcase (format {revision}). Upgrade Inkcase to open it."
            )
        if revision != REVISIONS[-1]:
            store.migrate()
        return store
