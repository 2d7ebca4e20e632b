"""No id reaches the pack through free text, and a killed export leaves nothing for good."""

import subprocess
import sys

import pytest

from analysis.export.folder import replacing, write_text
from analysis.export.privacy import Secrets
from analysis.export.tables import player_table
from analysis.released import Contents
from experiment.store.database import Store
from experiment.store.sessions import decide
from experiment.store.studies import find_study
from tests.record.format_1 import released_database
from tests.study.support import Person, store_study
from tests.support.command import environment

PROLIFIC = "5f8d0d55b54764421b7156c3"
IDS = ["1998", "417", "21", "jade", PROLIFIC, "ann.lee+1@uni.example", "K7QM-3XWD"]


@pytest.fixture(scope="module", params=["staying", "withdrawn"])
def secrets(request, tmp_path_factory):
    with Store(tmp_path_factory.mktemp("ids") / "y.db") as store:
        study = store_study(store)
        for person in [Person(store, id=each) for each in IDS]:
            if request.param == "withdrawn":
                person.visit("withdraw")
        with store.reading() as db:
            return Secrets.of(db, study)


@pytest.mark.parametrize(
    ("typed", "published"),
    [
        (f"PID_{PROLIFIC}", "PID_#"),
        (f"id{PROLIFIC.upper()}abc", "id#abc"),
        (f"12{PROLIFIC}34", "12#34"),
        (f"{PROLIFIC}@email.prolific.example", "#@email.prolific.example"),
        (
            f"https://lab.example/?PROLIFIC_PID={PROLIFIC}&a=1",
            "https://lab.example/?PROLIFIC_PID=#&a=1",
        ),
        ("please credit 1998.", "please credit #."),
        ("sona1998", "sona#"),
        ("My SONA id is 417, and I am 21", "My SONA id is #, and I am 21"),
        ("ID: jade", "ID: #"),
        ("(Ann.Lee+1@uni.example)", "(#)"),
        ("k7qm-3xwd!", "#!"),
        *((text, text) for text in ("1998", "21", "18-21", "jade", "119980", "value > 21")),
    ],
)
def test_an_id_goes_and_an_answer_that_only_looks_like_one_stays(secrets, typed, published):
    assert secrets.redact(typed) == published.replace("#", "[removed]")


def test_a_reason_loses_even_a_short_id(secrets):
    assert secrets.redact("same as 417/jade", reason=True) == "same as [removed]/[removed]"


def test_a_bare_number_goes_only_from_its_owners_answer(tmp_path):
    with Store(tmp_path / "y.db") as store:
        study = store_study(store, top='demographics = [{name = "a", text = "A?"}]')
        for own in ("1998", "2417"):
            Person(store, id=own).answer("1998")
        with store.writing() as db:
            decide(db, 2, excluded=True, reason="1998")
            table = player_table(Contents(db, study)).frame
    assert table["a"].tolist() == ["[removed]", "1998"]
    assert table["decision"].tolist()[1] == "[removed]"


def test_the_id_of_somebody_who_withdrew_under_the_first_release_goes_too(tmp_path):
    with Store(released_database(tmp_path / "y.db")) as store, store.reading() as db:
        table = player_table(Contents(db, find_study(db, None))).frame
    assert table["decision"].dropna().tolist() == ["also came as [removed]"]


def test_what_a_killed_export_left_is_outside_the_pack_and_goes_with_the_next(tmp_path):
    script = (
        "import os, pathlib; from analysis.export.folder import replacing\n"
        "with replacing(pathlib.Path('pack')) as new:\n"
        "    (new / 'words').touch(); os._exit(1)"
    )
    (pack := tmp_path / "pack").mkdir()
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, env=environment(), check=False)
    assert len(list(tmp_path.rglob("words"))) == 1
    assert sys.platform == "win32" or list(pack.iterdir()) == []
    write_text(pack / ".yoked-export-older/new/words", "")
    with replacing(tmp_path / "other") as running:
        write_text(running / "a", "1")
        with replacing(pack) as new:
            write_text(new / "b", "2")
    assert sorted(path.name for path in tmp_path.rglob("*")) == [
        "a", "b", "manifest.json", "manifest.json", "other", "pack"
    ]  # fmt: skip
