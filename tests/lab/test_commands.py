import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from experiment.errors import Refusal
from tests.study.support import PUZZLES, Person, store_study, study_text
from tests.support.command import yoked
from yoked.cli import app


@pytest.fixture(autouse=True)
def in_the_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    """In this process, which is much quicker. A refusal is raised."""
    result = CliRunner().invoke(app, list(arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def test_a_study_is_written_checked_and_printed_with_no_database():
    run("study", "new", "mine.toml", "--study", "escaip")
    assert "You are invited" in Path("mine.toml").read_text(encoding="utf-8")
    assert "escaip: 6 to a list, from 9 items" in run("study", "check", "mine.toml").stdout
    checked = json.loads(run("study", "check", "--study", "mine.toml", "--json").stdout)
    assert (checked["settings"]["name"], len(checked["lists"])) == ("mine", 9)
    run("study", "protocol", "ethics.html", "--study", "mine.toml")
    assert "Letter puzzles" in Path("ethics.html").read_text(encoding="utf-8")
    assert "taster" in run("study", "list").stdout
    assert sorted(path.name for path in Path().iterdir()) == ["ethics.html", "mine.toml"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["study", "new", "mine.toml"], "exists already"),
        (["study", "new", "my study.toml", "--study", "escaip"], "--name"),
        (["study", "protocol", "mine.toml"], "named with --study"),
        (["study", "check", "tastr"], "Did you mean 'taster'"),
        (["study", "close"], "no such database"),
        (["backup", "copy.db"], "no such database"),
        (["withdraw", "AAAA-AAAA"], "no such database"),
        (["codes", "list"], "no such database"),
        (["codes", "add", "gone.csv"], "no such file"),
    ],
)
def test_a_refusal_leaves_the_folder_as_it_was(arguments, cause):
    Path("mine.toml").write_bytes(b"precious")
    with pytest.raises(Refusal, match=cause):
        run(*arguments)
    assert [path.read_bytes() for path in Path().iterdir()] == [b"precious"]


def test_a_mistake_is_one_line_on_standard_error(tmp_path):
    Path("s.toml").write_text(study_text(PUZZLES + "[pacing]\ngap = 1"), encoding="utf-8")
    done = yoked("study", "check", "s.toml", cwd=tmp_path, succeeds=False)
    assert (
        done.stderr == "yoked: s.toml: pacing.gap: there is no such key. Did you mean 'gap_ms'?\n"
    )


def test_the_door_opens_and_shuts(store):
    store_study(store)
    early = Person(store)
    for command, told in ((["pause"], "paused"), (["close"], "has ended")):
        run("study", *command)
        assert told in Person(store).screen["view"]["text"]
    assert early.answer().screen["step"] == 1
    run("study", "open")
    assert "Places taken: 1 of 1" in run("study", "cap", "1").stdout
    assert "all the participants" in Person(store).screen["view"]["text"]
    run("study", "cap", "0")
    assert Person(store).screen["step"] == 0


def test_a_new_version_is_announced_and_recruited_to_only_when_named(store):
    store_study(store)
    Person(store)
    Path("s.toml").write_text(study_text(top="seed = 1"), encoding="utf-8")
    assert "Saving makes a new version, test@2" in run("study", "check", "s.toml").stdout
    assert "test@2 in yoked.db is open" in run("study", "open", "--study", "s.toml").stdout
    run("study", "open", "--study", "test@1")
    assert "test@1 in yoked.db is open" in run("study", "open").stdout
    listed = json.loads(run("study", "list", "--json").stdout)["studies"]
    facts = [(v["version"], v["frozen"], v["recruiting"], v["people"]) for v in listed]
    assert facts == [(1, True, "open", 1), (2, False, None, 0)]


def test_making_a_database_or_replacing_a_study_is_announced():
    Path("s.toml").write_text(study_text(), encoding="utf-8")
    assert "There was no yoked.db" in run("study", "close", "--study", "s.toml").stderr
    assert run("study", "close", "--study", "s.toml").stderr == ""
    Path("s.toml").write_text(study_text(top="seed = 1"), encoding="utf-8")
    assert "replaces the stored test@1" in run("study", "close", "--study", "s.toml").stderr


def test_codes_are_made_added_and_listed(store):
    store_study(store, PUZZLES + '[recruiting]\nentry = "code"')
    first, second = run("codes", "make", "2").stdout.split()
    Path("c.csv").write_text(f"Spring\n\nName;Code\na;007\nb;{first.lower()}\n", encoding="utf-16")
    assert "Added 1 of the file's 2" in run("codes", "add", "c.csv").stdout
    Path("c.csv").write_text("fine\n" + "x" * 201, encoding="utf-8")
    with pytest.raises(Refusal, match=r"c\.csv: code 2"):
        run("codes", "add", "c.csv")
    Person(store, code=second.replace("-", ""))
    listed = run("codes", "list").stdout.split()
    assert listed == [first, "unused", second, "started", "007", "unused"]


def test_withdrawal_clears_the_file_and_later_backups(store):
    store_study(store, top='demographics = [{name = "a", text = "A?"}]')
    store_study(store, name="other")
    own = Person(store).answer("first-secret").play_until("end").screen["view"]["own_code"]
    Person(store, id="second-id").answer("second-secret")
    Person(store).answer("third-kept")
    with pytest.raises(Refusal, match="Nothing was erased"):
        run("withdraw", own, "--study", "other")
    with pytest.raises(Refusal, match="No participant has the code"):
        run("withdraw", "second-id")
    assert "Erased P0001 of test@1" in run("withdraw", own.lower().replace("-", " ")).stdout
    assert "Erased P0002" in run("withdraw", "--id", "second-id", "--study", "test").stdout
    assert "Responses in it: 1." in run("backup", "copy.db").stdout
    store.close()
    on_disk = b"".join(path.read_bytes() for path in Path().iterdir())
    assert b"third-kept" in on_disk
    assert [word for word in (b"-secret", b"second-id") if word in on_disk] == []
