"""The library on the hand-worked study."""

import json
import pickle
import subprocess
import sys

import pandas as pd
import pytest

import yoked
from analysis.dashboard.outline import outline
from analysis.opened import OpenedStudy
from experiment.store.database import Store
from experiment.store.sessions import erase
from tests.dashboards.worked import MODEL, worked_study
from tests.plugins.test_own_task import SPAN, write
from tests.support.command import ROOT
from tests.support.command import yoked as command


@pytest.fixture
def study(tmp_path):
    with Store(tmp_path / "yoked.db") as store:
        worked_study(store)
    return yoked.open(str(tmp_path / "yoked.db"))


def test_the_frames_are_the_exports_and_the_report_is_the_commands(study, tmp_path):
    assert study.items.groupby("player")["ral"].mean().to_dict() == {
        "ann": 0.5, "bob": 1.5, "cy": 7, MODEL: 6,
    }  # fmt: skip
    study.export(tmp_path / "paper", html_only=True)
    for level in ("player", "item", "trial", "question"):
        frame = getattr(study, f"{level}s")
        written = pd.read_csv(tmp_path / f"paper/data/level-{level}_data.csv")
        assert list(frame.columns) == list(written.columns)
        assert frame["session"].tolist() == written["session"].tolist()
    printed = command("compare", "--json", cwd=tmp_path).stdout
    assert study.compare().to_dict() == json.loads(printed)


def test_results_show_themselves_and_pickle(study):
    report, figures = study.compare(), study.figures()
    assert "3.00" in repr(report) and "3.00" in report._repr_html_()
    assert "difference = 3.00" in repr(report.find("ruleshift:ral"))
    assert "Did not find the new rule" in report._repr_html_().partition("The other measures")[2]
    for html in (report._repr_html_(), figures._repr_html_()):
        assert "<i>m</i>" not in html
    assert figures["ruleshift-ral"].layout.title.text.startswith("RuleShift")
    copied, again, drawn = pickle.loads(pickle.dumps((study, report, figures)))
    assert again == report and copied.trials.equals(study.trials)
    assert list(drawn) == list(figures) and drawn.captions == figures.captions


def test_frames_follow_the_database_and_not_their_readers(study):
    mine = study.items
    mine.loc[:, "ral"] = -1.0
    assert study.items["ral"].min() == 0
    with Store(study.path) as store, store.writing() as db:
        erase(db, 3)
    assert set(study.trials["player"]) == set(study.items["player"]) == {"ann", "bob", MODEL}
    assert study.compare().find("ruleshift:ral").groups[0].mean == 1
    assert study.run_baseline("oracle", runs=2) == 2
    assert len(study.players) == 6


def test_opening_makes_nothing_and_says_what_is_wrong(study, tmp_path):
    missing = tmp_path / "typo.db"
    with pytest.raises(yoked.Refusal, match="no such database"):
        yoked.open(missing)
    with pytest.raises(yoked.Refusal, match="no such database"):
        pickle.loads(pickle.dumps(yoked.open(missing, "taster"))).compare()
    assert not missing.exists()
    with pytest.raises(yoked.Refusal, match="the database comes first"):
        yoked.open("study.toml")
    with pytest.raises(yoked.Refusal, match="Did you mean 'test'"):
        yoked.open(study.path, "tesst")
    with pytest.raises(yoked.Refusal, match="holds no study just like"):
        yoked.open(study.path, "taster").compare()
    with pytest.raises(yoked.Refusal, match="Did you mean 'facet'"):
        study.compare(by=["facets"])
    yoked.open(study.path, "taster").simulate(1)
    with pytest.raises(yoked.Refusal, match="Choose one with `study=`: test, taster"):
        yoked.open(study.path)


def test_opening_after_an_edit_to_a_scorer_says_what_moved(tmp_path, caplog):
    first = yoked.open(tmp_path / "yoked.db", write(tmp_path))
    first.run_baseline("oracle", runs=1)
    assert "moved" not in caplog.text
    write(tmp_path, SPAN.replace("reading == item.digits[::-1]", "reading == 'never'"))
    assert yoked.open(first.path, tmp_path / "own.toml").items["reversed"].tolist() == [0] * 3
    moved = "Reversed moved on 3 of 3 items (mean 1 before, 0 now)"
    assert moved in caplog.text
    assert moved in outline(OpenedStudy(first.path, 1)).moved[0]


SCORES = pd.DataFrame(
    {
        "player": ["a", "a", "b", "b", "m", "m"],
        "kind": pd.Categorical(["human"] * 4 + ["model"] * 2),
        "item": [1, 2] * 3,
        "score": pd.array([1.125, 2, 3.125, None, 4, 8], dtype="Float64"),
    }
)


def test_a_frame_is_compared_as_its_file_is(tmp_path):
    report = yoked.compare(SCORES.set_index(["player", "item"]))
    assert [group.mean for group in report.measures[0].groups] == [2.0625, 6]
    assert report.notes == ("1 score is empty (row 4), and is left out as missing.",)
    SCORES.to_csv(tmp_path / "scores.csv")
    assert yoked.compare(tmp_path / "scores.csv").measures == report.measures


@pytest.mark.parametrize(
    ("table", "words"),
    [
        (SCORES.drop(columns="kind"), "the frame: there is no column `kind`"),
        (SCORES.assign(item=1), "the frame, row 2: 'a' already has a score for item '1', on row 1"),
        (SCORES.assign(player=None), "row 1: player is empty"),
        (SCORES.assign(score=float("inf")), "not a finite number"),
        (SCORES[:0], "no scores"),
        (pd.DataFrame(), "no column"),
        (SCORES.to_dict(), "not a dict"),
    ],
)
def test_a_bad_frame_is_refused(table, words):
    with pytest.raises(yoked.Refusal, match=words):
        yoked.compare(table)


def test_every_name_is_documented_and_none_loads_early():
    manual = (ROOT / "docs" / "library.md").read_text("utf-8")
    assert [n for n in yoked.__all__ if not getattr(yoked, n) or n not in manual] == []
    heavy = "import sys, yoked; yoked.Task; print({'numpy', 'pandas', 'plotly'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", heavy], cwd=ROOT).strip() == b"set()"
