"""Looks at a database, and at the study that `--study` names, without making or storing either."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.store.database import Store
from experiment.store.schema import migrations
from experiment.store.studies import find_study, stored_studies, use_study
from experiment.study.design import Study


@contextmanager
def snapshot(database: Path) -> Iterator[Database]:
    """The database as it stands, or an empty one if there is no such file yet."""
    if database.exists():
        with Store(database) as store, store.reading() as db:
            yield db
    else:
        with _blank() as db:
            yield db


def intended_study(db: Database, choice: str | None) -> Study:
    """The study that a writing command would use. One that is not stored yet has the id 0."""
    try:
        return find_study(db, choice)
    except Refusal:
        if choice is None and stored_studies(db):
            raise
    with _blank() as blank:
        return replace(use_study(blank, choice), id=0, version=None)


@contextmanager
def _blank() -> Iterator[Database]:
    with Database(memory=True, execute_plugins=False) as db:
        migrations.apply(db)
        yield db
