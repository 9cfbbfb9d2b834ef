from pathlib import Path

from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory

import inkcase_db
from inkcase_db import tables


def test_migrations_build_the_tables_that_the_code_uses(case):
    with case.store.reading() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_every_migration_is_listed():
    scripts = ScriptDirectory(str(Path(inkcase_db.__file__).with_name("migrations")))
    assert tuple(script.revision for script in scripts.walk_revisions())[::-1] == inkcase_db.REVISIONS
