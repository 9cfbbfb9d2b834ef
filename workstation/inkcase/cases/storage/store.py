"""The SQLite file: creating it, opening it, and adding logged rows in short transactions."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from sqlalchemy import Connection, NullPool, Table, create_engine, insert, select
from sqlalchemy.exc import DBAPIError
from sqlcipher3 import dbapi2 as sqlite

from inkcase.cases.storage import chain
from inkcase.cases.storage.keys import Key, NeedsPassphrase, salt_of
from inkcase.cases.storage.times import now
from inkcase.imaging.decode.limits import MAX_BYTES
from inkcase.sdk import InkcaseError
from inkcase_db import APPLICATION_ID, REVISIONS, tables

BUSY_SECONDS = 20
SLOW_DISK = 5_000_000  # bytes a second
_SURROGATE = re.compile("[\ud800-\udfff]")
_SETTINGS = (
    "synchronous = EXTRA",  # deleting the journal is the commit, so its folder must be synced too
    "fullfsync = ON",  # on macOS a plain fsync leaves the data in the drive's cache
    "foreign_keys = ON",
    "temp_store = MEMORY",  # SQLCipher does not encrypt temporary files
)
_CANNOT_WRITE = ("SQLITE_READONLY", "SQLITE_CANTOPEN", "SQLITE_PERM")
_CUT_OFF = (
    "a change to it was cut off, and cannot be undone while it is read-only. Copy it, together with "
    "the “-journal” file beside it, to a folder that you can write to"
)
_CAUSES = {
    "SQLITE_FULL": "the disk is full. Nothing was lost; make room and try again",
    "SQLITE_READONLY": "it is read-only. Copy it to a folder that you can write to",
    "SQLITE_BUSY": "another program is writing to it. Try again when that has finished",
    "SQLITE_NOTADB": "it has been locked or replaced since it was opened. Open it again",
    "SQLITE_CORRUPT": "the file is damaged. Restore it from a copy",
    "SQLITE_CANTOPEN": "it has been moved, or its folder cannot be written to",
    "SQLITE_IOERR": "the disk could not be read or written. It may be full or disconnected",
}


class Unusable(InkcaseError):
    """The case file cannot be read or written. That is no fault of the input or the analyzer in hand."""

    code = ""  # SQLite's name for the cause, if it gave one


def _text(stored: bytes) -> str:
    """Damaged text is still read, so that verifying can name its row."""
    return stored.decode(errors="replace")


def _check_text(*values: object) -> None:
    """A terminal that is not set to UTF-8 can hand over bytes that are no text at all."""
    for value in values:
        if isinstance(value, str) and not value.isascii() and _SURROGATE.search(value):
            raise InkcaseError("That text is not UTF-8, so it was not stored. Check the terminal's settings.")


def _code(error: BaseException | None) -> str:
    """SQLite's name for the kind of error, such as SQLITE_FULL."""
    return "_".join(getattr(error, "sqlite_errorname", "").split("_")[:2])


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def _address(path: Path, mode: str) -> str:
    uri = path.absolute().as_uri()
    if path.absolute().drive.startswith("\\\\"):  # an empty host keeps a Windows share's name in the path
        uri = uri.replace("file://", "file:////", 1)
    return f"{uri}?mode={mode}"


def last_entry(connection: Connection) -> tuple[int, str]:
    """The id and hash of the log's last entry."""
    log = tables.log.c
    last = connection.execute(select(log.id, log.hash).order_by(log.id.desc()).limit(1)).first()
    return (last.id, last.hash) if last else (0, chain.START)


class Transaction:
    """Adds rows, each with its log entry."""

    def __init__(self, connection: Connection, author: str) -> None:
        self.connection, self.author, self.time = connection, author, now()
        self._previous = last_entry(connection)[1]

    def add(self, table: Table, action: str, /, **values: Any) -> int:
        _check_text(action, self.author, *values.values())
        row_id: int = self.connection.execute(insert(table), values).lastrowid
        entry = {"time": self.time, "author": self.author, "action": action, "table_name": table.name}
        entry |= {"digest": chain.digest({"id": row_id, **values})}
        self._previous = chain.link(self._previous, {**entry, "row_id": row_id})
        self.connection.execute(insert(tables.log), {**entry, "row_id": row_id, "hash": self._previous})
        return row_id


class Store:
    """No connection outlives a transaction, so any thread may use a Store and no lock is ever kept."""

    def __init__(self, path: Path, key: Key | None = None) -> None:
        self.path, self.key = path.absolute(), key
        self._engine = create_engine("sqlite://", module=sqlite, creator=self._connect, poolclass=NullPool)

    @property
    def locked(self) -> bool:
        return self.key is not None

    def _patience(self) -> float:
        """How long to wait for a lock, which is held for as long as one original takes to read."""
        try:
            return BUSY_SECONDS + min(self.path.stat().st_size, MAX_BYTES) / SLOW_DISK
        except OSError:
            return BUSY_SECONDS

    def _connect(self, patience: float | None = None) -> sqlite.Connection:
        patience = self._patience() if patience is None else patience
        address = _address(self.path, "ro" if self._marked_read_only() else "rw")
        connection = sqlite.connect(address, patience, uri=True, isolation_level=None)
        connection.text_factory = _text
        connection.execute("PRAGMA cipher_log_level = NONE")  # it would print what is raised anyway
        if self.key:
            connection.execute(f'PRAGMA key = "{self.key.literal}"')
        for setting in _SETTINGS:
            connection.execute(f"PRAGMA {setting}")
        return connection

    def _marked_read_only(self) -> bool:
        """An administrator could write to such a file, but it was marked so for a reason."""
        try:
            return not self.path.stat().st_mode & 0o222
        except OSError:  # it has gone, as any use of it will say
            return False

    def _refuses_a_write(self) -> bool:
        """Learnt by starting a change and undoing it: permissions say too little on Windows and on shares."""
        try:
            with closing(self._connect(0)) as connection:
                connection.execute("BEGIN IMMEDIATE")
                connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
                connection.execute("ROLLBACK")
        except sqlite.Error as error:
            return self.path.exists() and _code(error) in _CANNOT_WRITE
        return False

    @cached_property
    def read_only(self) -> bool:
        """As it was when first asked."""
        return self._marked_read_only() or self._refuses_a_write()

    @property
    def busy(self) -> bool:
        """Whether a read would have to wait for a writer. The window asks first, and comes back later."""
        try:
            with closing(self._connect(0)) as connection:
                connection.execute("PRAGMA schema_version")
        except sqlite.Error as error:
            return _code(error) == "SQLITE_BUSY"
        return False

    def _unusable(self, cause: object) -> Unusable:
        return Unusable(f"Cannot use {self.path.name}: {cause}.")

    def check_writable(self) -> None:
        """So that long work is not done for nothing."""
        if self.read_only:
            raise self._unusable(_CAUSES["SQLITE_READONLY"])

    @contextmanager
    def _connection(self) -> Iterator[Connection]:
        try:
            with self._engine.begin() as connection:
                yield connection
        except DBAPIError as error:
            code = _code(error.orig)
            cut_off = code == "SQLITE_READONLY" and journal_of(self.path).exists()
            unusable = self._unusable(_CUT_OFF if cut_off else _CAUSES.get(code, error.orig))
            unusable.code = code
            raise unusable from error

    @contextmanager
    def _transaction(self, begin: str) -> Iterator[Connection]:
        with self._connection() as connection:
            connection.exec_driver_sql(begin)
            yield connection

    def reading(self) -> AbstractContextManager[Connection]:
        return self._transaction("BEGIN")

    @contextmanager
    def writing(self, author: str) -> Iterator[Transaction]:
        with self._transaction("BEGIN IMMEDIATE") as connection:
            yield Transaction(connection, author)

    def rows(self, query: Any) -> list[Any]:
        with self.reading() as connection:
            return list(connection.execute(query))

    def last_entry(self) -> tuple[int, str]:
        """The id and hash of the log's last entry."""
        with self.reading() as connection:
            return last_entry(connection)

    def copy_to(self, path: Path, key: Key) -> None:
        """Fills an empty file with an encrypted copy of every table."""
        with self._connection() as connection:
            connection.exec_driver_sql("ATTACH ? AS copy KEY ?", (_address(path, "rw"), key.literal))
            connection.exec_driver_sql("PRAGMA copy.journal_mode = OFF")  # a half-made copy is thrown away
            connection.exec_driver_sql("SELECT sqlcipher_export('copy')").all()
            connection.exec_driver_sql(f"PRAGMA copy.application_id = {APPLICATION_ID}")

    def migrate(self) -> None:
        from inkcase_db.migrate import upgrade

        with self._transaction("BEGIN IMMEDIATE") as connection:
            connection.exec_driver_sql(f"PRAGMA application_id = {APPLICATION_ID}")
            upgrade(connection)

    def _revision(self) -> str:
        with self.reading() as connection:
            if connection.exec_driver_sql("PRAGMA application_id").scalar() != APPLICATION_ID:
                raise self._unusable("it is not an Inkcase case")
            return str(connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar())

    @classmethod
    def open(cls, path: Path, passphrase: str | None = None) -> "Store":
        """Raises NeedsPassphrase for a locked case without the right one. An open case ignores it."""
        if not path.is_file():
            raise InkcaseError(f"There is no case at {path}.")
        store = cls(path, _key_for(path, passphrase))
        try:
            revision = store._revision()
        except Unusable as error:
            if error.code != "SQLITE_NOTADB":
                raise
            if store.locked:
                raise NeedsPassphrase(f"That is not the passphrase of {path.name}.") from None
            raise store._unusable("it is not an Inkcase case") from None
        if revision not in REVISIONS:
            raise InkcaseError(
                f"{path.name} was saved by a newer Inkcase (format {revision}). Upgrade Inkcase to open it."
            )
        if revision != REVISIONS[-1]:
            store.migrate()
        return store


def _key_for(path: Path, passphrase: str | None) -> Key | None:
    try:
        salt = salt_of(path)
    except OSError as error:
        raise InkcaseError(f"Cannot open {path}: {error.strerror}.") from None
    if salt is None:
        return None
    if not passphrase:
        raise NeedsPassphrase(f"{path.name} is locked, and needs its passphrase.")
    return Key.derived(passphrase, salt)
