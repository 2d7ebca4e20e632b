"""Takes examples/bandit from the installed wheel through a browser, a real model and the export."""

import csv
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import sync_playwright

from tests.support.browser import PHONE, Stage, launch, misfits
from tests.support.command import ROOT, turn_at
from tests.support.server import Server, write_study

# The example is in the study twice: as the installed package, and as a file.
KEYS = 'bank = "sure.jsonl"\npool = 1\nper_list = 1\ntrials = 4\n'
TABLES = f"""breaks = false
[comprehension]
attempts = 0
[tasks.bandit]
{KEYS}
[tasks.copy]
type = "example/bandit.py:Bandit"
{KEYS}"""
# Left to itself, a tiny model names neither machine, and the scores would all be 0.
SCHEMA = {"name": "machine", "schema": {"enum": ["blue", "purple"]}}
ONE_WORD = {"response_format": {"type": "json_schema", "json_schema": SCHEMA}}


def play(server):
    """Only the blue machine pays. It gets three of four taps, and then one of four keys."""
    with sync_playwright() as playwright:
        page = launch(playwright, light=True).new_context(**PHONE).new_page()
        page.set_default_timeout(60_000)
        stage = Stage(page, server.url)
        stage.skip_to("bandit")
        for label in ("Purple", "Blue", "Blue", "Blue"):
            assert misfits(page) == []
            page.wait_for_timeout(550)  # Any sooner, it would be the second half of a double tap.
            stage.does(page.get_by_role("button", name=label).tap)
        assert "Points: 3" in stage.main.inner_text()
        assert Axe().run(page).violations_count == 0
        stage.click("Continue")
        stage.skip_to("bandit")
        for key in ("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "Enter"):
            stage.press(key)
        stage.skip_to("end")


def use_bandit(programs, lab):
    def yoked(*arguments):
        command = [programs / "yoked", *map(str, arguments)]
        return subprocess.run(command, cwd=lab, stdout=subprocess.PIPE, check=True).stdout

    example = shutil.copytree(ROOT / "examples" / "bandit", lab / "example")
    pip = [sys.executable, "-m", "pip", "--quiet", "--disable-pip-version-check"]
    subprocess.run([*pip, "wheel", "--no-build-isolation", "-w", lab, example], check=True)
    subprocess.run(
        [*pip, "--python", programs / "python", "install", *lab.glob("*.whl")], check=True
    )
    yoked("task", "check", "bandit", "--seconds", 120)

    (lab / "sure.jsonl").write_text('{"id": "sure", "blue": 1, "purple": 0}', "utf-8")
    study = ["--study", write_study(lab, TABLES, 'lists = 1\norder = "fixed"')]
    with Server(lab, *study, command=[str(programs / "yoked"), "serve"], PYTHONPATH="") as server:
        play(server)
    inputs = server.rows("select task, input from responses where item is not null")
    assert inputs == [("bandit", "touch")] * 4 + [("copy", "keyboard")] * 4, inputs

    url, model = os.environ["YOKED_TEST_MODEL_URL"], os.environ["YOKED_TEST_MODEL"]
    once = [
        "--runs",
        1,
        "--temperature",
        0,
        "--label",
        "small",
        "--extra-body",
        json.dumps(ONE_WORD),
    ]
    with turn_at(url):
        yoked("run", "--base-url", url, "--model", model, *once, *study)
    yoked("run", "--baseline", "oracle", *study)

    # With no --study, the copy is analysed from its stored scores.
    means = {
        (measure["task"], group["name"]): group["mean"]
        for measure in json.loads(yoked("compare", "--json"))["measures"]
        if measure["measure"] == "better_choices"
        for group in measure["groups"]
    }
    assert (means["bandit", "humans"], means["copy", "humans"]) == (0.75, 0.25), means
    assert means["bandit", "oracle"] == means["copy", "oracle"] == 1, means
    yoked("export", "pack", "--html-only", *study)
    with (lab / "pack/data/level-trial_data.csv").open(encoding="utf-8", newline="") as file:
        of_model = [row for row in csv.DictReader(file) if row["kind"] == "model"]
    assert len(of_model) == 8 and all(row["reading"] in ("blue", "purple") for row in of_model), (
        of_model
    )
    blues = ["blue" in row["response"] for row in of_model if row["task"] == "bandit"]
    assert means["bandit", of_model[0]["player"]] == sum(blues) / 4, means


if __name__ == "__main__":
    scratch = Path(sys.argv[1])  # Where wheel.py has installed Yoked.
    use_bandit(scratch / "venv" / ("Scripts" if os.name == "nt" else "bin"), scratch / "bandit")
    print("The bandit works.")
