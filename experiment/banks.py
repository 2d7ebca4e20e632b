"""Bank files: the shipped ones, and those that researchers bring."""

import json
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from experiment import DATA
from experiment.errors import Refusal
from experiment.files.text import read_text
from experiment.tasks import task_class
from experiment.tasks.base import Item, Row


def bank_bytes(rows: Iterable[Row]) -> bytes:
    """A bank as JSONL, the same on every machine."""
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows).encode()


@cache
def shipped_items(task: str) -> tuple[Item, ...]:
    read = task_class(task).bank.read
    lines = (DATA / "banks" / f"{task}.jsonl").read_bytes().splitlines()
    return tuple(read(json.loads(line)) for line in lines)


def load_items(task: str, path: Path) -> tuple[Item, ...]:
    """The items of a researcher's own bank. A bad row refuses the whole file."""
    bank = task_class(task).bank
    checked = bank.check([json.loads(line) for line in read_text(path).splitlines()])
    for number, result in enumerate(checked, 1):
        if result.problems:
            raise Refusal(f"{path}, row {number}: {result.problems[0]}")
    return tuple(bank.read(result.row) for result in checked if result.row is not None)
