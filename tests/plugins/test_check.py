"""The check that a task's author runs. Tasks share a study file, and so the check's processes."""

import json
import shutil
from pathlib import Path

import pytest

from experiment.task_check.verdict import check_task
from tests.support.command import ROOT, yoked

FAULTY = Path(__file__).with_name("faulty.py")
FAULTS = {
    "Insists": "`step` never ends",
    "Chokes": "ValueError: invalid literal for int()",
    "Gambles": "`step` is not deterministic",
    "ListsASet": "`step` is not deterministic: two processes",
    "Remembers": "`ending` is not deterministic: two processes",
    "Forwards": "`oracle` does not score best. Its mean 'reversed' is 0,",
    "Unseen": "`step` names the screen 'grid', but grid.js is not in `screen_files`",
    "SendsASet": "`step` gave a view that a browser cannot be sent",
    "RightUnread": "`score` marked a response both unreadable and right",
    "Overflows": "`score` gave 'reversed' a value outside its bounds",
}


def place(name):
    source = FAULTY.read_text(encoding="utf-8")
    return f"faulty.py, line {source[: source.index(f'# {name}')].count(chr(10)) + 1}: "


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lab")
    shutil.copy(FAULTY, folder)
    shutil.copy(ROOT / "tests" / "fourth_task" / "task.py", folder / "span.py")
    return folder


@pytest.fixture(scope="module")
def checked(lab):
    tables = [f'[tasks.{name.lower()}]\ntype = "faulty.py:{name}"\n' for name in FAULTS]
    tables.append('[tasks.span]\ntype = "span.py:DigitSpan"\n')
    span = (lab / "span.py").read_text("utf-8")
    arrays = span.replace('{"reversed": right}', '{"reversed": __import__("numpy").bool_(right)}')
    (lab / "arrays.py").write_text(arrays, "utf-8")
    tables.append('[tasks.arrays]\ntype = "arrays.py:DigitSpan"\n')
    (lab / "all.toml").write_text('name = "all"\n' + "".join(tables), encoding="utf-8")
    done = yoked("task", "check", "all.toml", "--json", cwd=lab, succeeds=False)
    return {task["name"]: task for task in json.loads(done.stdout)["tasks"]}


@pytest.mark.parametrize("name", FAULTS)
def test_a_fault_is_named_with_its_place(checked, name):
    assert place(name) + FAULTS[name] in checked[name.lower()]["problems"][0]


def test_a_sound_task_passes_beside_them(checked):
    assert (checked["span"]["problems"], checked["span"]["means"]["oracle"]) == ([], 1)


def test_numpys_truth_values_are_numbers(checked):
    assert (checked["arrays"]["problems"], checked["arrays"]["means"]["oracle"]) == ([], 1)


def test_a_baselines_fault_is_not_also_laid_on_the_simulated_person(lab):
    counts = (lab / "span.py").read_text("utf-8").replace("*_: item.digits[::-1]", "*_: 321")
    (lab / "counts.py").write_text(counts, "utf-8")
    [problem] = check_task(f"{lab / 'counts.py'}:DigitSpan").problems
    assert "counts.py, line 65: `<lambda>` must give its reply as text, not as int" in problem


def test_a_call_that_never_returns_is_reported(lab):
    [problem] = check_task(f"{lab / 'faulty.py'}:Spins", seconds=4).problems
    assert place("Spins") + "`step` never ends" in problem


def test_the_built_in_tasks_pass():
    checked = check_task("taster", seconds=120)
    assert checked and [task.name for task in checked.tasks] == ["ruleshift", "eleusis", "escaip"]
