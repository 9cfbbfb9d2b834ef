"""The first case format."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def _create(table: str, /, *more: Any, **required: Any) -> None:
    columns = (sa.Column(name, kind, nullable=False) for name, kind in required.items())
    key = sa.Column("id", sa.Integer, primary_key=True)
    op.create_table(table, key, *columns, *more, sqlite_autoincrement=True)


def _reference(column: str, table: str) -> sa.ForeignKeyConstraint:
    return sa.ForeignKeyConstraint([column], [f"{table}.id"])


def upgrade() -> None:
    text, number, blob = sa.Text, sa.Integer, sa.LargeBinary
    _create("originals", sa.UniqueConstraint("sha256"), sha256=text, data=blob)
    original = _reference("original_id", "originals")
    _create("items", original, original_id=number, name=text, sha256=text, size=number, added=text)
    item, dpi = _reference("item_id", "items"), sa.Column("dpi", sa.Float)
    _create("pages", item, dpi, item_id=number, number=number, width=number, height=number, notes=text)
    _create("pictures", _reference("page_id", "pages"), page_id=number, kind=text, data=blob)
    _create("records", sa.Column("body", text), kind=text, key=text, author=text, time=text)
    _create("runs", author=text, time=text, plan=text, models=text)
    run = _reference("run_id", "runs")
    _create("findings", run, run_id=number, status=text, headline=text, statement=text, data=text, body=text)
    _create("features", key=text, data=blob)
    _create("reports", sa.Column("replaces", text), identifier=text, author=text, time=text, data=blob)
    _create(
        "log", time=text, author=text, action=text, table_name=text, row_id=number, digest=text, hash=text
    )
    op.create_index("pictures_by_page", "pictures", ["page_id"])
    op.create_index("findings_by_run", "findings", ["run_id"])
    op.create_index("features_by_key", "features", ["key"])
