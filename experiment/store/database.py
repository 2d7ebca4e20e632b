"""Opens the database file, and gives out transactions that are durable when they end."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Self

from filelock import FileLock
from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.store.schema import migrations

BUSY_SECONDS = 10.0

_CAUSES = {
    sqlite3.SQLITE_FULL: "the disk is full. Free some space; what was stored is safe",
    sqlite3.SQLITE_BUSY: "another program has the file locked. Close it and try again",
    sqlite3.SQLITE_READONLY: "the file or its folder is read-only. Allow writing, or copy it",
    sqlite3.SQLITE_CANTOPEN: "the file cannot be opened. Check its folder and permissions",
    sqlite3.SQLITE_IOERR: "the disk could not be read or written. It may be full or failing",
    sqlite3.SQLITE_CORRUPT: "the file is damaged. Keep it, and go on from a backup",
    sqlite3.SQLITE_NOTADB: "the file is damaged, or is not a database",
}


class StorageFailure(Refusal):
    """The file could not be used. Nothing of the transaction was stored."""


def now(minutes_ago: float = 0) -> str:
    """The time as the database holds it: UTC, in a form that sorts as text."""
    return (datetime.now(UTC) - timedelta(minutes=minutes_ago)).isoformat(timespec="milliseconds")


def salt(db: Database) -> str:
    """A random value of this database's own, for keyed digests."""
    return str(db.execute("select value from meta where key = 'salt'").fetchone()[0])


class Store:
    """One database file. A process shares one `Store` between its threads."""

    def __init__(self, path: Path, *, create: bool = True) -> None:
        if not create and not path.exists():
            raise Refusal(
                f"{path}: there is no such database. Name one with --db, or make one with "
                "`yoked serve`, `yoked run` or `yoked simulate`."
            )
        self.path = path.resolve()
        self._shown = path
        self._lock = threading.RLock()
        with self._explained():
            self._writer = self._connect()
            try:
                self._prepare()
            except BaseException:
                self._writer.close()
                raise
        self._file = self.path.stat()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock:
            self._writer.close()

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """A transaction that is on the disk when the block ends, or else left no trace.

        It takes SQLite's write lock at once: one that began as a reader would fail, and not
        wait, on meeting another writer.
        """
        with self._lock, self._explained():
            self._check_still_there()
            self._writer.execute("begin immediate")
            try:
                yield self._writer
                self._writer.conn.execute("commit")
            except BaseException:
                self._writer.rollback()
                raise

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent snapshot, on a connection of its own that holds up no writer."""
        self._check_still_there()
        with self._explained(), closing(self._connect()) as db:
            db.execute("pragma query_only = on")
            db.begin()
            yield db

    def check(self) -> None:
        """Reads the whole file, since damage otherwise shows only when a response meets it."""
        with self.reading() as db:
            if db.execute("pragma quick_check(1)").fetchone()[0] != "ok":
                raise StorageFailure(f"{self._shown}: {_CAUSES[sqlite3.SQLITE_CORRUPT]}.")

    def compact(self) -> None:
        """Rewrites the file, since pages that were rearranged can keep copies of deleted rows."""
        with self._lock, self._explained():
            self._writer.execute("vacuum")

    def empty_log(self, patience: float = BUSY_SECONDS) -> bool:
        """Empties the write-ahead log, which keeps deleted text. False if a reader prevents it."""
        with self._lock, self._explained():
            self._writer.execute(f"pragma busy_timeout = {round(patience * 1000)}")
            try:
                return not self._writer.execute("pragma wal_checkpoint(truncate)").fetchone()[0]
            finally:
                self._writer.execute(f"pragma busy_timeout = {round(BUSY_SECONDS * 1000)}")

    def _connect(self) -> Database:
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        return Database(connection, execute_plugins=False)

    def _prepare(self) -> None:
        db = self._writer
        for pragma in ("synchronous = full", "fullfsync = on", "secure_delete = on"):
            db.execute(f"pragma {pragma}")
        db.execute("pragma foreign_keys = on")
        if self._is_current() and db.journal_mode == "wal":
            return
        # Two processes that both find a new file would otherwise both try to set it up.
        with FileLock(f"{self.path}.lock"):
            db.execute("pragma journal_mode = wal").fetchone()
            db.execute("begin immediate")
            migrations.apply(db)
            db.commit()

    def _is_current(self) -> bool:
        """Whether no migration is due. A file that must be left alone is refused."""
        db = self._writer
        with db.atomic():
            applied = {migration.name for migration in migrations.applied(db)}
            foreign = not applied and bool(db.table_names())
        if foreign:
            raise StorageFailure(f"{self._shown}: this is another program's database.")
        with Database(memory=True, execute_plugins=False) as blank:
            known = {migration.name for migration in migrations.pending(blank)}
        if applied - known:
            raise StorageFailure(
                f"{self._shown}: a newer version of Yoked wrote this database. "
                "Upgrade Yoked to open it; it has not been changed."
            )
        return applied == known

    def _check_still_there(self) -> None:
        """Outside Windows, writes to a deleted file succeed and are then lost."""
        try:
            same = os.path.samestat(self._file, self.path.stat())
        except OSError:
            same = False
        if not same:
            raise StorageFailure(
                f"{self._shown}: the file was moved, replaced or deleted while in use. "
                "Put it back, or start Yoked again."
            )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            if (cause := _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)) is None:
                raise
            raise StorageFailure(f"{self._shown}: {cause}.") from error
