"""The files that make up a database: opening them safely, and taking turns to write them."""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from filelock import BaseFileLock, FileLock

_POLL_SECONDS = 0.002


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def lock_beside(path: Path, ending: str) -> BaseFileLock:
    """Open to every user, or one `sudo yoked` would shut the server out of its own database."""
    return FileLock(beside(path, ending), mode=0o666)


def identities(path: Path) -> list[tuple[int, int] | None]:
    """What tells the database, its log and the log's index from other files of their names."""
    return [identity(f"{path}{ending}") for ending in ("", "-wal", "-shm")]


def identity(path: Path | str) -> tuple[int, int] | None:
    try:
        found = os.stat(path)  # noqa: PTH116  (Making a Path for each commit costs more.)
    except OSError:
        return None
    return found.st_dev, found.st_ino


def find_or_rescue(connection: sqlite3.Connection, path: Path, file: object) -> Path:
    """The open database's new name in its folder, or else a copy of it that is written there.

    Moving a file to another disk deletes it, and leaves its log behind.
    """
    for other in path.parent.iterdir():
        if identity(other) == file:
            return other
    rescued = path.with_stem(f"{path.stem}-rescued-{time.strftime('%Y%m%d-%H%M%S')}")
    rescued.touch(mode=0o600)
    with closing(sqlite3.connect(rescued)) as copy:
        connection.backup(copy)
    return rescued


class Turns:
    """Lets one of Yoked's connections write or checkpoint at a time, and starves none.

    SQLite lets a checkpoint run beside a commit, and before 3.51.3 that can corrupt the file
    (sqlite.org/wal.html#walresetbug). Its own lock is also unfair: a long job made of short
    transactions takes it again before a waiting participant wakes up.
    """

    def __init__(self, path: Path) -> None:
        self._next = lock_beside(path, ".queue")
        self._turn = lock_beside(path, ".lock")
        self._takers = 0

    @contextmanager
    def take(self, patience: float) -> Iterator[None]:
        """For one thread at a time, which may take its turn again while it has it."""
        if not self._takers:
            # Whoever waits holds the first lock, so whoever has just had a turn cannot push in.
            with self._next.acquire(patience, _POLL_SECONDS):
                self._turn.acquire(patience, _POLL_SECONDS)
        self._takers += 1
        try:
            yield
        finally:
            self._takers -= 1
            if not self._takers:
                self._turn.release()


def is_safe_to_join(path: Path, patience: float) -> bool:
    """False while a program has the file open with a log that is not beside it any more.

    SQLite would start a second log, and two logs of one file corrupt it.
    """
    deadline = time.monotonic() + patience
    while path.exists() and None in identities(path):
        try:
            with closing(sqlite3.connect(path, timeout=0)) as alone:
                alone.execute("pragma locking_mode = exclusive")
                alone.execute("pragma schema_version")
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY:
                raise
        if time.monotonic() > deadline:
            return False
        time.sleep(10 * _POLL_SECONDS)
    return True


def is_read_only(path: Path) -> bool:
    return path.is_file() and not all(os.access(each, os.W_OK) for each in (path, path.parent))


def private_copy(path: Path) -> sqlite3.Connection:
    """A copy of a read-only database, log included, in a file that goes with its connection."""
    _, log, index = identities(path)
    if log and index:
        options, locking = "mode=ro", "normal"
    elif log:
        # SQLite can keep the log's index in memory, but only under a lock that needs write access.
        options, locking = f"mode=ro&vfs={'win32' if os.name == 'nt' else 'unix'}-none", "exclusive"
    else:
        options, locking = "immutable=1", "normal"
    copy = sqlite3.connect("", isolation_level=None, check_same_thread=False)
    with closing(sqlite3.connect(f"{path.as_uri()}?{options}", uri=True)) as source:
        source.execute(f"pragma locking_mode = {locking}")
        source.backup(copy)
    return copy
