"""Opens the database file, and gives out transactions that are durable when they end."""

import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Self

from filelock import Timeout
from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.store import files, rewriting
from experiment.store.schema import migrations

BUSY_SECONDS = 10.0
_READERS_SECONDS = 0.05
"""How long writers are held back for readers to leave the log."""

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
    seconds, milliseconds = divmod(int((time.time() - 60 * minutes_ago) * 1000), 1000)
    return f"{_second(seconds)}.{milliseconds:03}+00:00"


@lru_cache(maxsize=1)
def _second(seconds: int) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%S", time.gmtime(seconds))


def salt(db: Database) -> str:
    """A random value of this database's own, for keyed digests."""
    return str(db.execute("select value from meta where key = 'salt'").fetchone()[0])


class Store:
    """One database file. A process shares one `Store` between its threads.

    A file that cannot be written is read through a private copy, which can be migrated. So is one
    that is opened as `read_only`.
    """

    def __init__(self, path: Path, *, create: bool = True, read_only: bool = False) -> None:
        self.path = path.resolve()
        self._shown = path
        if not path.exists():
            self._check_may_create(create)
        self._lock = threading.RLock()
        self._turns = files.Turns(self.path)
        self.read_only = read_only or files.is_read_only(self.path)
        self._wrote = self._closed = False
        self._whereabouts = ""
        self._files: list[tuple[int, int] | None] = []
        """The identities of the files that are open: none if they were let go or copied."""
        with self._explained():
            self._open()
        self._file = files.identity(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with self._lock, self._explained():
            if self._files and self._files != files.identities(self.path):
                self._let_go(BUSY_SECONDS)
            self._writer.close()
            self._files, self._closed = [], True

    @contextmanager
    def writing(self) -> Iterator[Database]:
        """A transaction that is on the disk when the block ends, or else left no trace.

        It takes SQLite's write lock at once: one that began as a reader would fail, and not
        wait, on meeting another writer. Participants wait for it, so split a long job into
        several: whoever is waiting gets in between them.
        """
        with self._turn() as db:
            db.execute("begin immediate")
            try:
                yield db
                db.conn.execute("commit")
            except BaseException:
                db.rollback()
                raise
            self._wrote = True

    @contextmanager
    def reading(self) -> Iterator[Database]:
        """One consistent snapshot, on a connection of its own that holds up no writer."""
        if self.read_only:
            with self._lock, self._explained():
                yield self._writer
            return
        with self._explained():
            self._check_still_there()
            with closing(self._connect()) as db:
                db.execute("pragma query_only = on")
                db.begin()
                yield db

    def check(self) -> None:
        """Reads the whole file, since damage otherwise shows only when a response meets it."""
        with self.reading() as db:
            if db.execute("pragma quick_check(1)").fetchone()[0] != "ok":
                raise self._failure(sqlite3.SQLITE_CORRUPT)

    def checkpoint(self) -> None:
        """Copies what it can of the log into the file itself, and waits for no reader."""
        with self._turn() as db:
            db.execute("pragma wal_checkpoint(passive)").fetchone()

    def compact(self, stop: threading.Event | None = None) -> None:
        """Clears copies of erased rows out of the file, while others go on writing.

        Setting `stop` ends it early, with `InterruptedError`.
        """
        with Store(self.path, create=False) as own, files.lock_beside(self.path, ".rewrite"):
            own._writer.execute("pragma foreign_keys = off")
            own._writer.execute("pragma legacy_alter_table = on")

            def transaction() -> AbstractContextManager[Database]:
                if stop and stop.is_set():
                    raise InterruptedError
                return own.writing()

            rewriting.rewrite_tables(transaction)

    def empty_log(self, patience: float = BUSY_SECONDS) -> bool:
        """Empties the write-ahead log, which keeps deleted text. False if a reader prevents it."""
        deadline = time.monotonic() + patience
        while True:
            with self._turn():
                if self._truncate_log(_READERS_SECONDS):
                    rewriting.note_log_emptied(self._writer)
                    return True
            if time.monotonic() > deadline:
                return False
            time.sleep(4 * _READERS_SECONDS)

    def scrub(self, patience: float = 2.0, stop: threading.Event | None = None) -> bool:
        """Clears from the disk whatever any process has erased and not cleared yet.

        False if a reader keeps some in the log. That goes at a later call, or when the last
        connection closes.
        """
        with self.reading() as db:
            due = rewriting.erasures(db)
        if due:
            self.compact(stop)
        return due is None or self.empty_log(patience)

    @contextmanager
    def keeping_turn(self) -> Iterator[None]:
        """Entered within a transaction, it keeps other writers waiting until it is left."""
        with self._lock, self._turns.take(BUSY_SECONDS):
            yield

    @contextmanager
    def _turn(self) -> Iterator[Database]:
        if self.read_only:
            raise self._failure(sqlite3.SQLITE_READONLY)
        with self._lock, self._explained():
            self._check_still_there()
            with self._turns.take(BUSY_SECONDS):
                yield self._writer

    def _truncate_log(self, patience: float) -> bool:
        self._writer.execute(f"pragma busy_timeout = {round(patience * 1000)}")
        try:
            return not self._writer.execute("pragma wal_checkpoint(truncate)").fetchone()[0]
        finally:
            self._writer.execute(f"pragma busy_timeout = {round(BUSY_SECONDS * 1000)}")

    def _check_may_create(self, create: bool) -> None:
        log = files.beside(self._shown, "-wal")
        if log.exists() and log.stat().st_size:
            raise StorageFailure(
                f"{self._shown}: the file is gone, but {log} holds its latest responses. Put the "
                "file back under this name. To begin anew without them, delete that log."
            )
        if not create:
            raise Refusal(
                f"{self._shown}: there is no such database. Name one with --db, or make one with "
                "`yoked serve`, `yoked run` or `yoked simulate`."
            )

    def _connect(self) -> Database:
        connection = sqlite3.connect(
            self.path, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        return Database(connection, execute_plugins=False)

    def _open(self) -> None:
        if self.read_only:
            self._writer = Database(files.private_copy(self.path), execute_plugins=False)
        elif files.is_safe_to_join(self.path, BUSY_SECONDS):
            self._writer = self._connect()
        else:
            raise StorageFailure(
                f"{self._shown}: another program has the file locked, or had it open when it was "
                "renamed or its log was deleted. Close that program and try again."
            )
        try:
            self._prepare()
        except BaseException:
            self._writer.close()
            raise

    def _prepare(self) -> None:
        db = self._writer
        for pragma in ("synchronous = full", "fullfsync = on", "secure_delete = on"):
            db.execute(f"pragma {pragma}")
        current = self._is_current()
        if self.read_only:
            self._migrate()
            db.execute("pragma query_only = on")
            return
        if not current or db.journal_mode != "wal":
            with self._turns.take(BUSY_SECONDS):
                db.execute("pragma journal_mode = wal").fetchone()
                self._migrate()
        db.execute("pragma foreign_keys = on")
        self._files = files.identities(self.path)

    def _migrate(self) -> None:
        self._writer.execute("begin immediate")
        if migrations.pending(self._writer):
            rewriting.drop_spares(self._writer)
            migrations.apply(self._writer)
        self._writer.commit()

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
        """Outside Windows, writes to a deleted file or log succeed and are then lost."""
        if self._closed or self._files == files.identities(self.path):
            return
        with self._lock:
            if self._files and self._files != files.identities(self.path):
                self._let_go(_READERS_SECONDS)
            if files.identity(self.path) != self._file:
                raise StorageFailure(
                    f"{self._shown}: the file was moved, replaced or deleted while in use. "
                    f"{self._whereabouts or 'Put it back.'}"
                )
            if not self._files:
                self._open()
            if self._files != files.identities(self.path):
                raise StorageFailure(
                    f"{self._shown}: its log was moved or deleted while in use. Leave Yoked "
                    "running: it mends that as soon as nothing else is reading the file."
                )

    def _let_go(self, patience: float) -> None:
        """Saves the log into the file and closes it, unless a reader is in the way.

        The open connection reaches both, whatever has become of their names.
        """
        if self._writer.conn.in_transaction or not self._truncate_log(patience):
            return
        if self._wrote and files.identity(self.path) != self._file:
            with suppress(OSError, sqlite3.Error):
                found = files.find_or_rescue(self._writer.conn, self.path, self._file)
                self._whereabouts = (
                    f"Every stored response is in {found}: stop Yoked, and start it with that "
                    "as --db."
                )
        self._writer.close()
        self._files = []

    def _failure(self, code: int) -> StorageFailure:
        return StorageFailure(f"{self._shown}: {_CAUSES[code]}.")

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except Timeout as error:
            raise self._failure(sqlite3.SQLITE_BUSY) from error
        except sqlite3.DatabaseError as error:
            if (code := getattr(error, "sqlite_errorcode", 0) & 0xFF) not in _CAUSES:
                raise
            raise self._failure(code) from error


@contextmanager
def reading(path: Path, *, or_empty: bool = False) -> Iterator[Database]:
    """One consistent look at a database. With `or_empty`, a missing file looks like a new one."""
    if or_empty and not path.exists():
        with Database(memory=True, execute_plugins=False) as db:
            migrations.apply(db)
            yield db
    else:
        with Store(path, create=False) as store, store.reading() as db:
            yield db
