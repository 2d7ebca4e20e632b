import sqlite3
import threading
from contextlib import closing

import pytest

from experiment.errors import Refusal
from experiment.store.backup import back_up
from experiment.store.database import Store
from tests.study.support import Person, store_study


def rows(path, sql):
    with closing(sqlite3.connect(path)) as db:
        return db.execute(sql).fetchall()


def test_a_copy_is_one_whole_file_with_what_is_still_in_the_log(store, tmp_path):
    store_study(store)
    Person(store).answer().answer()
    target = tmp_path / "copies" / "copy.db"
    assert back_up(store, target) == 2
    assert rows(target, "select response from responses") == [("18-24",), ("Woman",)]
    assert rows(target, "pragma journal_mode") == [("delete",)]
    assert list(target.parent.iterdir()) == [target]
    with Store(target, create=False) as restored:
        assert Person(restored).screen["step"] == 0


def test_a_copy_taken_among_writes_is_of_one_moment(store, tmp_path):
    begun, done = threading.Event(), threading.Event()

    def write_pairs():
        while not done.wait(0.001):
            with store.writing() as db:
                for half in "ab":
                    db.execute("insert into entry_codes values (?, hex(randomblob(900)))", [half])
            begun.set()

    writer = threading.Thread(target=write_pairs)
    writer.start()
    try:
        begun.wait(60)
        for _ in range(8):
            back_up(store, tmp_path / "copy.db", overwrite=True)
            (a,), (b,) = rows(
                tmp_path / "copy.db", "select count(*) from entry_codes group by name"
            )
            assert a == b
    finally:
        done.set()
        writer.join()


@pytest.mark.parametrize("name", ["yoked.db", "yoked.db-wal", "x/../yoked.db", "yoked.db.password"])
def test_the_live_database_is_never_the_target(store, tmp_path, name):
    with pytest.raises(Refusal, match="part of the database itself"):
        back_up(store, tmp_path / name, overwrite=True)


def test_other_files_are_safe(store, tmp_path):
    (target := tmp_path / "old.db").write_bytes(b"precious")
    with pytest.raises(Refusal, match="--overwrite"):
        back_up(store, target)
    with pytest.raises(Refusal, match="is a folder"):
        back_up(store, tmp_path, overwrite=True)
    with pytest.raises(Refusal, match="no backup was made"):
        back_up(store, target / "below-a-file.db")
    with Store(tmp_path / "other.db") as other, pytest.raises(Refusal, match="in use"):
        back_up(store, other.path, overwrite=True)
    assert target.read_bytes() == b"precious"


def test_a_damaged_database_does_not_replace_a_good_backup(tmp_path):
    path, target = tmp_path / "yoked.db", tmp_path / "copies" / "good.db"
    with Store(path) as store:
        store_study(store)
        back_up(store, target)
    good = target.read_bytes()
    [(page,)] = rows(path, "select rootpage from sqlite_schema where name = 'items'")
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"\xff" * 4096)
    with Store(path) as store, pytest.raises(Refusal, match="no backup"):
        back_up(store, target, overwrite=True)
    assert [file.read_bytes() for file in target.parent.iterdir()] == [good]
