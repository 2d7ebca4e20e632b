"""`yoked dataset`, and its round trip through the real Inspect AI."""

import json
import os
import re
import shutil
import subprocess
import zlib

import pytest

from experiment.banks import shipped_items
from experiment.datasets.writing import write_dataset
from experiment.errors import Refusal
from experiment.study.files import parse_study
from tests.importers.helpers import SMALL, trials_of
from tests.support.chat_server import ChatServer
from tests.support.command import environment, yoked

TASKS = "".join(
    f"[tasks.{task}]\npool = 2\nper_list = 2\npractice = false\n"
    for task in ("ruleshift", "escaip")
)
STUDY = f'name = "trip"\nlists = 1\n{TASKS}[comprehension]\nattempts = 0\n'
SOLUTIONS = {item.row["problem"]: item.row["answer"] for item in shipped_items("escaip")}


def written(folder, source, condition=None):
    result = write_dataset(parse_study(source, folder), condition, folder)
    rows = (folder / "yoked_items.jsonl").read_bytes().splitlines()
    return result, [json.loads(row) for row in rows]


def test_the_prompts_are_the_trials_and_give_nothing_away(tmp_path):
    result, rows = written(tmp_path, f"{STUDY}[tasks.eleusis]\npool = 2\n")
    assert (result.items, result.left_out) == ({"RuleShift": 2, "ESCAIP": 2}, ["Eleusis-small"])
    for row in rows:
        bank = next(i.row for i in shipped_items(row["yoked_task"]) if i.id == row["yoked_item"])
        shown = "\n".join(row["prompts"])
        assert row["yoked_item"] not in shown
        if row["yoked_task"] == "escaip":
            assert bank["problem"] in shown
            assert row["answers"] == [bank["answer"]]
            assert bank["answer"] not in shown
            continue
        assert row["answers"] == [trial["correct_answer"] for trial in trials_of(bank)]
        for prompt, trial in zip(row["prompts"], trials_of(bank), strict=True):
            options = ", ".join(trial["options"])
            assert prompt.endswith(
                f"{trial['prompt']}\nOptions: {options}\nAnswer with one option."
            )
        assert not re.search(r"\b(phase|shift|change)", shown, re.IGNORECASE)


def test_a_dataset_holds_one_condition_whose_trials_are_fixed(tmp_path):
    source = (
        f"{SMALL}[conditions.a.ruleshift]\n[conditions.b.ruleshift]\nstop_at_criterion = true\n"
    )
    with pytest.raises(Refusal, match="named with --condition"):
        written(tmp_path, source)
    with pytest.raises(Refusal, match="depends on their replies"):
        written(tmp_path, source, "b")
    assert {row["yoked_condition"] for row in written(tmp_path, source, "a")[1]} == {"a"}


@pytest.fixture
def inspect_program():
    program = os.environ.get("YOKED_TEST_INSPECT") or shutil.which("inspect")
    if program is None:
        reason = "Inspect AI is not on PATH, and YOKED_TEST_INSPECT does not name its program"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return program


def same_replies(request):
    """Sometimes right, and decided by the trial alone, whoever asks."""
    if solved := [answer for problem, answer in SOLUTIONS.items() if problem in request.prompt]:
        return f"Let me see.\n**Answer: {solved[0][len(solved[0]) % 2 :]}**"
    if offered := re.findall(r"^Options: (.+)$", request.prompt, re.MULTILINE):
        options = offered[-1].split(", ")
        chosen = options[zlib.crc32(offered[-1].encode()) % len(options)]
        return f"<think>{options[0]}?</think>{chosen}"
    return "Nothing to add"


def test_inspect_ai_gives_the_scores_of_yoked_run(bench, inspect_program):
    bench.file("trip.toml", STUDY)
    yoked("dataset", "out", "--study", "trip.toml", cwd=bench.folder)
    assert not bench.db.exists()
    with ChatServer(same_replies) as server:
        run = ("run", "--model", "m", "--base-url", server.url, "--runs", 2, "--study", "trip.toml")
        yoked(*run, cwd=bench.folder)
        command = [inspect_program, "eval", "yoked_inspect.py", "--model", "openai-api/local/m"]
        command += ["--model-base-url", server.url, "--epochs", "2", "--display", "none"]
        variables = environment(LOCAL_API_KEY="none", XDG_DATA_HOME=str(bench.folder))
        subprocess.run(command, cwd=bench.folder / "out", env=variables, check=True, timeout=300)
    bench.study = None
    summary = bench.take(bench.folder / "out" / "logs")
    assert (summary.new_runs, summary.skipped, summary.notes) == (2, (), ())
    items = bench.dataset().items.set_index(["player", "run", "item"]).drop(columns="session")
    ours, theirs = items.loc["m"], items.loc["openai-api/local/m"]
    assert len(ours) == 8
    assert ours["finished"].all()
    assert theirs.equals(ours)
