"""The tables. Rows are only ever added, and each has one row in `log`. Times are ISO 8601, in UTC."""

from typing import Any

from sqlalchemy import Column, Float, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()


def _table(name: str, *columns: Any) -> Table:
    # AUTOINCREMENT remembers the highest id, so a row deleted from the end is missed too.
    return Table(name, metadata, Column("id", Integer, primary_key=True), *columns, sqlite_autoincrement=True)


def _required(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, nullable=False)


originals = _table(
    "originals", Column("sha256", Text, nullable=False, unique=True), _required("data", LargeBinary)
)
items = _table(
    "items",
    _required("original_id", ForeignKey("originals.id")),
    _required("name", Text),
    _required("sha256", Text),
    _required("size", Integer),
    _required("added", Text),
)
pages = _table(
    "pages",
    _required("item_id", ForeignKey("items.id")),
    _required("number", Integer),
    _required("width", Integer),
    _required("height", Integer),
    Column("dpi", Float),
    _required("notes", Text),
)
# Pictures made from a page: its thumbnail, and for a locked PDF the page itself, so that no password is kept.
pictures = _table(
    "pictures",
    _required("page_id", ForeignKey("pages.id")),
    _required("kind", Text),
    _required("data", LargeBinary),
    Index("pictures_by_page", "page_id"),
)
# All that a person enters: details, item descriptions, regions, corrections, opinions. The newest row with a
# kind and key is its present state, and a null body withdraws it.
records = _table(
    "records",
    _required("kind", Text),
    _required("key", Text),
    _required("author", Text),
    _required("time", Text),
    Column("body", Text),
)
runs = _table(
    "runs",
    _required("author", Text),
    _required("time", Text),
    _required("plan", Text),
    _required("models", Text),
)
findings = _table(
    "findings",
    _required("run_id", ForeignKey("runs.id")),
    _required("status", Text),
    _required("headline", Text),
    _required("statement", Text),
    _required("data", Text),
    _required("body", Text),
    Index("findings_by_run", "run_id"),
)
features = _table(
    "features", _required("key", Text), _required("data", LargeBinary), Index("features_by_key", "key")
)
reports = _table(
    "reports",
    _required("identifier", Text),
    Column("replaces", Text),
    _required("author", Text),
    _required("time", Text),
    _required("data", LargeBinary),
)
log = _table(
    "log",
    _required("time", Text),
    _required("author", Text),
    _required("action", Text),
    _required("table_name", Text),
    _required("row_id", Integer),
    _required("digest", Text),
    _required("hash", Text),
)
