"""Shared code names no task: whatever is one task's lies in that task's folder."""

import re

from experiment.tasks import BUILT_INS
from tests.support.command import ROOT

NOTIONS = (
    *("rule shift", "ral", "dnf", "the shift", "from_shift", "response_class", "perseverative"),
    *("scenarios?", "mainline", "sidelines?", "secret rule", "other_order"),
)
NAMED = re.compile(rf"{'|'.join(BUILT_INS)}|\b(?:{'|'.join(NOTIONS)})\b", re.IGNORECASE)
RELEASED_NAMES = ROOT / "experiment" / "released_names.py"


def shared_files():
    own = {ROOT / "experiment" / "tasks" / name for name in BUILT_INS}
    yield ROOT / "app.py"
    for part in ("analysis", "experiment", "pages", "yoked"):
        for file in (ROOT / part).rglob("*"):
            if file.is_file() and file.suffix != ".pyc" and own.isdisjoint(file.parents):
                yield file


def test_shared_code_names_no_task():
    found = [
        f"{file.relative_to(ROOT)}:{number}: {line.strip()}"
        for file in shared_files()
        if file != RELEASED_NAMES
        for number, line in enumerate(file.read_text("utf-8").splitlines(), 1)
        if NAMED.search(line)
    ]
    assert found == []
