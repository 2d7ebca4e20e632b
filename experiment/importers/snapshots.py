"""Looks at a database without making it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlite_utils import Database

from experiment.store.database import Store
from experiment.store.schema import migrations


@contextmanager
def snapshot(database: Path) -> Iterator[Database]:
    """The database as it stands, or an empty one if there is no such file yet."""
    if database.exists():
        with Store(database) as store, store.reading() as db:
            yield db
    else:
        with Database(memory=True, execute_plugins=False) as db:
            migrations.apply(db)
            yield db
