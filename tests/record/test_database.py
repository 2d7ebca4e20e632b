import os
import sqlite3
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace

import pytest

from experiment.errors import Refusal
from experiment.players.baselines import simulate_people
from experiment.store import database
from experiment.store.database import StorageFailure, Store
from tests.support.command import environment, yoked
from tests.support.studies import BARE, stored


def put(store, key, value="x"):
    with store.writing() as db:
        db.execute("insert into meta values (?, ?)", [key, value])


def keys(store):
    with store.reading() as db:
        return {key for (key,) in db.execute("select key from meta")} - {"salt"}


def test_commits_are_flushed_to_a_write_ahead_log(store):
    with store.writing() as db:
        assert db.execute("pragma journal_mode").fetchone() == ("wal",)
        assert db.execute("pragma synchronous").fetchone() == (2,)  # FULL, in SQLite's manual


def test_a_failed_transaction_takes_no_other_threads_work_with_it(store):
    def write(n):
        try:
            with store.writing() as db:
                db.execute("insert into meta values (?, '')", [str(n)])
                if n % 2:
                    raise KeyError(n)
        except KeyError:
            pass

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(write, range(80)))
    assert keys(store) == {str(n) for n in range(0, 80, 2)}


def test_processes_that_find_a_new_file_together_all_get_to_write(tmp_path):
    script = (
        "import sys, pathlib; from experiment.store.database import Store; input()\n"
        "with Store(pathlib.Path('new.db')) as store, store.writing() as db:\n"
        "    db.execute('insert into meta values (?, 1)', [sys.argv[1]])"
    )
    racers = [
        subprocess.Popen(
            [sys.executable, "-c", script, name],
            cwd=tmp_path,
            env=environment(),
            stdin=subprocess.PIPE,
        )
        for name in "abcd"
    ]
    for racer in racers:
        racer.stdin.write(b"\n")
        racer.stdin.close()
    assert [racer.wait() for racer in racers] == [0] * 4
    with Store(tmp_path / "new.db") as store:
        assert keys(store) == set("abcd")


@pytest.mark.parametrize("sql", ["update responses set response = ''", "delete from responses"])
def test_responses_cannot_be_changed_or_deleted(store, sql):
    simulate_people(store, stored(store, BARE), 1, seed=0)
    with closing(sqlite3.connect(store.path)) as db, pytest.raises(sqlite3.IntegrityError):
        db.execute(sql)


def test_a_newer_versions_file_is_refused_and_left_alone(store):
    with store.writing() as db:
        db.execute("insert into _sqlite_migrations values (99, 'yoked', 'from_the_future', '')")
    store.close()
    before = store.path.read_bytes()
    refusal = yoked("simulate", "--people", 1, cwd=store.path.parent, succeeds=False)
    assert "newer version" in refusal.stderr
    assert store.path.read_bytes() == before


def test_another_programs_database_is_left_alone(tmp_path):
    with closing(sqlite3.connect(tmp_path / "theirs.db")) as db:
        db.execute("create table recipes (name)")
    before = (tmp_path / "theirs.db").read_bytes()
    with pytest.raises(StorageFailure, match="another program"):
        Store(tmp_path / "theirs.db")
    assert (tmp_path / "theirs.db").read_bytes() == before


def test_a_file_that_is_no_database_is_named(tmp_path):
    (tmp_path / "notes.db").write_text("Buy milk. " * 200, encoding="utf-8")
    with pytest.raises(StorageFailure, match=r"notes\.db.*not a database"):
        Store(tmp_path / "notes.db")


def test_a_damaged_file_is_named(store):
    simulate_people(store, stored(store, BARE), 5, seed=0)
    store.close()
    whole = store.path.read_bytes()
    store.path.write_bytes(whole[: len(whole) // 2] + b"\xff" * (len(whole) // 2))
    assert "damaged" in yoked("compare", cwd=store.path.parent, succeeds=False).stderr


def test_damage_that_opening_does_not_meet_is_found_by_a_check(store):
    store.check()
    with store.reading() as db:
        [(page,)] = db.execute("select rootpage from sqlite_master where name = 'responses'")
        [(size,)] = db.execute("pragma page_size")
    store.close()
    with store.path.open("rb+") as file:
        file.seek((page - 1) * size)
        file.write(b"\xff" * size)
    with Store(store.path) as damaged, pytest.raises(StorageFailure, match="damaged"):
        damaged.check()


def test_reading_creates_no_database(tmp_path):
    with pytest.raises(Refusal, match="no such database"):
        Store(tmp_path / "typo.db", create=False)
    assert list(tmp_path.iterdir()) == []


def test_a_full_disk_stores_nothing_and_writing_resumes_when_there_is_room(store):
    with store.writing() as db:
        db.execute("pragma max_page_count = 1").fetchone()  # SQLite's own way to run out of room
    with pytest.raises(StorageFailure, match="disk is full"):
        put(store, "refused", "x" * 100_000)
    with store.writing() as db:
        db.execute("pragma max_page_count = 100000").fetchone()
    put(store, "kept", "x" * 100_000)
    assert keys(store) == {"kept"}


def test_a_locked_file_is_explained(tmp_path, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.05)
    with Store(tmp_path / "a.db") as store, closing(sqlite3.connect(store.path)) as other:
        other.execute("begin immediate")
        with pytest.raises(StorageFailure, match="locked"):
            put(store, "refused")


@pytest.mark.skipif(os.name == "nt", reason="Windows does not let an open file be deleted")
def test_nothing_is_acknowledged_into_a_deleted_file(store):
    store.path.unlink()
    with pytest.raises(StorageFailure, match="deleted while in use"):
        put(store, "lost")


def test_times_are_utc_to_the_millisecond(monkeypatch):
    clock = SimpleNamespace(time=lambda: 1e9 + 0.0625, gmtime=time.gmtime, strftime=time.strftime)
    monkeypatch.setattr(database, "time", clock)
    assert database.now() == "2001-09-09T01:46:40.062+00:00"
    assert database.now(minutes_ago=107) == "2001-09-08T23:59:40.062+00:00"
