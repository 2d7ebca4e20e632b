"""A lab's own task, in a file beside its study or in an installed package."""

import json
import shutil
import sqlite3
from contextlib import closing
from statistics import fmean

import pytest

import yoked as library
from analysis.figures.selection import Filter, Selection
from analysis.opened import OpenedStudy
from experiment.errors import Refusal
from experiment.importers.batch import Options
from experiment.importers.importing import import_files
from experiment.players.baselines import run_baseline, simulate_people
from experiment.store.database import Store
from experiment.store.studies import use_study
from experiment.study.files import parse_study, read_study
from tests.support.command import ROOT, yoked

SPAN = (ROOT / "tests" / "fourth_task" / "task.py").read_text(encoding="utf-8")
TELLS = '\nwith open(__file__ + ".ran", "a", encoding="utf-8"):\n    pass\n'
TABLE = 'type = "span.py:DigitSpan"\npool = 3\n'


def write(folder, source=SPAN, tables=f"[tasks.span]\n{TABLE}"):
    (folder / "span.py").write_text(source, encoding="utf-8")
    (folder / "own.toml").write_text(f'name = "own"\nlists = 1\n{tables}', encoding="utf-8")
    return folder / "own.toml"


def collect(folder, **study_file):
    with Store(folder / "yoked.db") as store:
        with store.writing() as db:
            study = use_study(db, str(write(folder, **study_file)))
        simulate_people(store, study, 3, 1)
        run_baseline(store, study, "oracle")
    return study


def rows(folder, sql):
    with closing(sqlite3.connect(folder / "yoked.db")) as db:
        return db.execute(sql).fetchall()


def test_a_database_is_analysed_without_the_code_and_never_runs_it(tmp_path):
    collect(tmp_path, source=SPAN + TELLS)
    with_code = yoked("compare", "--json", "--study", "own.toml", cwd=tmp_path).stdout
    (tmp_path / "span.py.ran").unlink()

    without = yoked("compare", "--json", cwd=tmp_path)
    assert json.loads(without.stdout) == json.loads(with_code)
    assert "no change to its code shows in them" in without.stderr
    yoked("export", "pack", "--html-only", cwd=tmp_path)
    methods = (tmp_path / "pack/methods.txt").read_text("utf-8")
    assert "3 rows of digits in reverse" in methods
    assert "scored again" not in methods
    shutil.copy(tmp_path / "span.py", tmp_path / "pack")
    for command in (["run", "--baseline", "random"], ["import", "pack", "--db", "other.db"]):
        refused = yoked(*command, cwd=tmp_path, succeeds=False)
        assert "span.py runs only when you name its study file" in refused.stderr
    assert list(tmp_path.rglob("*.ran")) == []


def test_an_uploaded_study_runs_no_file(tmp_path):
    source = write(tmp_path, SPAN + TELLS).read_text("utf-8").replace('"own"', '"uploaded"')
    with pytest.raises(Refusal, match="runs only when you name its study file"):
        parse_study(source, tmp_path)
    assert list(tmp_path.glob("*.ran")) == []


def test_a_changed_scorer_scores_again_and_says_what_moved(tmp_path):
    collect(tmp_path)
    oracle = "select avg(score), count(*) from item_scores where player = 'oracle'"
    [(before, played)] = rows(tmp_path, oracle)
    [(right, items)] = rows(tmp_path, "select total(score), count(*) from item_scores")
    write(tmp_path, SPAN.replace("reading == item.digits[::-1]", "reading == 'never'"))

    said = yoked("compare", "--study", "own.toml", cwd=tmp_path).stderr
    assert f"Reversed moved on {right:.0f} of {items} items" in said
    assert (before, rows(tmp_path, oracle)) == (1, [(0, played)])
    logged = "select changed, compared, mean_after from score_changes where measure = 'reversed'"
    assert rows(tmp_path, logged) == [(right, items, 0)]
    said = yoked("export", "pack", "--html-only", "--study", "own.toml", cwd=tmp_path).stderr
    assert "moved" not in said
    assert "not loaded" not in said
    methods, checklist = (
        " ".join((tmp_path / "pack" / name).read_text("utf-8").split())
        for name in ("methods.txt", "checklist.txt")
    )
    assert "The scoring was changed after responses had been stored" in methods
    assert f"Reversed moved on {right:.0f} of {items} items" in checklist


def test_an_import_is_undone_without_the_code_and_the_earlier_scores_stay(tmp_path):
    study = collect(tmp_path)
    first, second, _ = study.items["span"].values()
    for item in (first, second):
        row = f"ann,human,span,{item.id},1,{item.digits[::-1]}"
        (tmp_path / "t.csv").write_text(f"player,kind,task,item,trial,response\n{row}\n", "utf-8")
        added = import_files(tmp_path / "yoked.db", None, [tmp_path / "t.csv"], Options(), False)
    yoked("imports", "undo", added.id, cwd=tmp_path)
    scores = rows(tmp_path, "select item, score from item_scores where player = 'ann'")
    assert scores == [(first.id, 1)]


def test_a_study_holds_one_task_twice(tmp_path):
    study = collect(tmp_path, tables=f"[tasks.early]\n{TABLE}[tasks.late]\n{TABLE}per_list = 1")
    assert study.primary == ("early:reversed", "late:reversed")
    played = "select task, count(*) from item_scores where kind = 'simulated' group by task"
    assert rows(tmp_path, played) == [("early", 9), ("late", 3)]


def test_a_package_adds_a_task_by_its_entry_point(tmp_path):
    site = tmp_path / "site"
    (site / "lab-1.dist-info").mkdir(parents=True)
    (site / "lab-1.dist-info" / "METADATA").write_text("Name: lab\nVersion: 1\n", "utf-8")
    points = "[yoked.tasks]\nspan = lab_span:DigitSpan\nbroken = absent:Task\n"
    (site / "lab-1.dist-info" / "entry_points.txt").write_text(points, "utf-8")
    (site / "lab_span.py").write_text(SPAN, "utf-8")
    write(tmp_path, "", "[tasks.span]\npool = 3\n")
    play = [*("run", "--baseline", "oracle", "--study", "own.toml")]
    yoked(*play, cwd=tmp_path, PYTHONPATH=f"{ROOT}:{site}")

    [pooled, *_] = json.loads(yoked("compare", "--json", cwd=tmp_path).stdout)["measures"]
    assert [(group["name"], group["mean"]) for group in pooled["groups"]] == [("oracle", 1)]


@pytest.mark.parametrize(
    ("sound", "broken", "message"),
    [
        ("def make(seed: int) -> list[Row]:", "def make(seed)", "expected ':'"),
        ("from experiment.dice import Dice", "import absent", "ModuleNotFoundError"),
        ('dice = Dice("span", seed)', "dice = 1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_broken_task_is_refused_with_its_file_and_line(tmp_path, sound, broken, message):
    line = SPAN[: SPAN.index(sound)].count("\n") + 1
    with pytest.raises(Refusal, match=rf"span\.py, line {line}: {message}"):
        read_study(write(tmp_path, SPAN.replace(sound, broken)))


@pytest.mark.parametrize(
    ("sound", "broken", "message"),
    [
        ('{"id": f"span-{n}"', '{"id": "same"', "18: `make` gave two items the same id"),
        ('{"id": f"span-{n}"', '{"x": {1}, "id": "a"', "18: `make` must give rows that JSON"),
        ('{"id": f"span-{n}"', '{"id": n', "33: `read` must give an Item whose id"),
        ("item: Span, responses: Sequence[str]) -> Step", "item) -> Step", "38: .*`step` to take"),
        ("return [notice(", "return [len, notice(", "46: `briefing` must give a list of steps"),
        ("return Score([Trial", "Score([Trial", "52: `score` must give a Score"),
        ('{"reversed": right}', '{"revsd": right}', "52: `score` must give .* 'reversed' among"),
        ('{"reversed": right}', '{"reversed": "yes"}', "52: `score` gave 'reversed' a str"),
        ('"oracle":', '"best":', "59: `baselines` must give .* 'oracle' among"),
        ("None if responses else", "None if False else", "49: `step` never ends"),
        ("*_: item.digits[::-1]", "*_: 321", "65: .* must give its reply as text"),
        ('"higher"', '"high"', "38: .* or None as `better` of 'reversed'"),
        ("(0, 1)", "(1, 0)", "38: .* as `bounds` of 'reversed'"),
        ("(0, 1)", "1", "38: .* as `bounds` of 'reversed'"),
        ('"1 if it was right."', "None", "38: .* needs `measures`"),
        ('Measure("reversed"', 'Measure("difficulty"', "38: .* another name than 'difficulty'"),
        ("(0, 1)),)", "(0, 1)),) * 2", "38: .* 'reversed' only once"),
        ('name = "span"', 'learning_check = "knew"', "38: .* needs a measure 'knew'"),
        ('name = "span"', 'citations = ("Miller, 1956")', "38: .* needs `citations`"),
        ('name = "span"', 'trial_columns = [base.Column("rt_ms", "", "")]', "38: .* than 'rt_ms'"),
        ("return 0.2", "pass", "71: `minutes` must give a number above 0"),
    ],
)
def test_what_has_the_wrong_form_is_traced_to_its_source(tmp_path, sound, broken, message):
    with pytest.raises(Refusal, match=rf"span\.py, line {message}"):
        study_file = write(tmp_path, SPAN.replace(sound, broken))
        study = library.open(tmp_path / "yoked.db", study_file)
        study.run_baseline("oracle", runs=1)
        study.compare()


def test_what_a_task_lacks_is_named(tmp_path):
    with pytest.raises(Refusal, match=r"span\.py, line 38: DigitSpan needs a method `minutes`"):
        read_study(write(tmp_path, SPAN.replace("def minutes", "def length")))
    with pytest.raises(Refusal, match="Did you mean 'DigitSpans'"):
        read_study(write(tmp_path, SPAN.replace("class DigitSpan", "class DigitSpans")))


def test_no_column_of_yokeds_can_be_taken_by_a_task(tmp_path):
    collect(tmp_path)
    study = library.open(tmp_path / "yoked.db")
    theirs = {"reversed", "site"}  # Yoked's `site` gives way.
    of_trials = set(study.trials) - theirs
    for name in {*study.items, *OpenedStudy(study.path, 1).dataset.items} - theirs:
        with pytest.raises(Refusal, match=f"another name than '{name}'"):
            read_study(write(tmp_path, SPAN.replace('"reversed"', repr(name))))
    for name in of_trials:
        declared = f"trial_columns = [base.Column({name!r}, '', '')]"
        with pytest.raises(Refusal, match=f"another name than '{name}'"):
            read_study(write(tmp_path, SPAN.replace('name = "span"', declared)))


@pytest.mark.parametrize("name", ["level", "row", "retried", "cluster"])
def test_a_measures_name_changes_no_result(tmp_path, name):
    study = collect(tmp_path, source=SPAN.replace('"reversed"', repr(name)))
    by_facet = {}
    means = "select item, avg(score) from item_scores where kind = 'simulated' group by item"
    for item, mean in rows(tmp_path, means):
        by_facet.setdefault(study.items["span"][item].facet, []).append(mean)
    opened = OpenedStudy(tmp_path / "yoked.db", 1)
    [effect] = opened.contrasted(("facet",)).report.breakdowns
    expected = {facet: fmean(own) for facet, own in by_facet.items()}
    assert {cell.level: cell.mean for cell in effect.cells} == pytest.approx(expected)
    items = Selection(opened, Filter()).items("span")
    assert set(items[items["kind"] == "baseline"][name]) == {1}


@pytest.mark.parametrize("line", ["import analysis", "from analysis import clean"])
def test_an_import_that_would_miss_the_file_beside_it_is_refused(tmp_path, line):
    (tmp_path / "analysis.py").write_text("clean = str.strip\n", encoding="utf-8")
    with pytest.raises(Refusal, match=r"span\.py, line 1: .* `from \. import analysis`"):
        read_study(write(tmp_path, f"{line}\n{SPAN}"))
    assert read_study(write(tmp_path, f"from . import analysis\n{SPAN}")).name == "own"


def test_a_response_outlives_a_scorer_that_fails(tmp_path):
    collect(tmp_path, source=SPAN.replace("reading = final_text(responses[0])", "reading = {}[0]"))
    assert rows(tmp_path, "select count(*) from trial_responses where kind = 'simulated'") == [(9,)]
    refused = yoked("compare", "--study", "own.toml", cwd=tmp_path, succeeds=False)
    assert "span.py, line 55: KeyError" in refused.stderr
