"""Checks a bank by solving each row from its text, in both orders.

It asks only what a fair trial needs: one answer, and the stated one. The generator's further
promises (nothing unneeded, a different answer in the other order) are not asked of other banks.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from experiment.tasks.base import CheckedRow, Row, Value
from experiment.tasks.escaip.items import content_id
from experiment.tasks.escaip.puzzle import DIRECTION, Order, Puzzle, PuzzleError, parse

COUNTS = ("num_symbols", "num_operations", "num_modifiers", "target_ops_count")
FIELDS = frozenset({"problem", "answer", "string_length", *COUNTS})
SPLITS = ("train", "validation", "test", "")


@dataclass
class _Solved:
    """One row, before it is set beside the others."""

    problems: list[str]
    orders: list[Order] = field(default_factory=list)
    """Those that give the row's answer."""
    row: dict[str, Any] = field(default_factory=dict)


def check(rows: Sequence[Row]) -> list[CheckedRow]:
    solved = [_solve(row) for row in rows]
    usual = _usual_order(rows, solved)
    first_with: dict[str, int] = {}
    checked = []
    for number, one in enumerate(solved, 1):
        found = "either" if len(one.orders) == 2 else one.orders[0] if one.orders else None
        findings: dict[str, Value] = {"evaluation_order": found}
        if one.problems:
            checked.append(CheckedRow(tuple(one.problems), findings))
            continue
        order = usual if usual in one.orders else one.orders[0]
        if order != usual:
            findings["note"] = (
                f"it is solved from {DIRECTION[order]}, but the bank's order is "
                f"{DIRECTION[usual]}, and a study cannot mix the two"
            )
        first = first_with.setdefault(one.row["id"], number)
        if first != number and rows[number - 1].get("id") not in (None, ""):
            problem = f"id: {one.row['id']!r} is also the id of row {first}"
            checked.append(CheckedRow((problem,), findings))
            continue
        if first != number:
            findings["duplicate_of"] = first
        checked.append(CheckedRow((), findings, {**one.row, "evaluation_order": order}))
    return checked


def _usual_order(rows: Sequence[Row], solved: Sequence[_Solved]) -> Order:
    """The order of most rows that fit only one; failing that the stated one, or left to right."""
    votes = Counter(one.orders[0] for one in solved if len(one.orders) == 1)
    if votes:
        return votes.most_common(1)[0][0]
    return "right" if any(row.get("evaluation_order") == "right" for row in rows) else "left"


def _solve(row: Row) -> _Solved:
    problems = [
        f"{name}: it is missing" if row.get(name) is None else f"{name}: it must be text"
        for name in ("problem", "answer")
        if not isinstance(row.get(name), str)
    ]
    if problems:
        return _Solved(problems)
    try:
        puzzle = parse(row["problem"])
    except PuzzleError as error:
        return _Solved([f"problem: {error}"])
    answer = row["answer"].strip()
    answers = {order: puzzle.answers(order) for order in DIRECTION}
    orders = [order for order in DIRECTION if answers[order] == {answer}]
    if not orders:
        problems.append(_why_unsolved(puzzle, answer, answers))
    problems += _count_problems(row, puzzle) + _label_problems(row)
    if problems:
        return _Solved(problems, orders)
    given_id = "" if row.get("id") is None else str(row["id"]).strip()
    normalised = {
        "id": given_id or content_id(puzzle, answer),
        "problem": puzzle.text(),
        "answer": answer,
        **{name: int(float(row[name])) for name in COUNTS if row.get(name) is not None},
        "target_ops_count": len(puzzle.signs),
        "string_length": str(row.get("string_length") or ""),
        "split": _split(row),
    }
    return _Solved([], orders, normalised)


def _why_unsolved(puzzle: Puzzle, answer: str, answers: dict[Order, set[str]]) -> str:
    if any(len(found) > 1 for found in answers.values()):
        sign = next(sign for sign in puzzle.signs if len(puzzle.candidates(sign)) > 1)
        return f"problem: no demonstration settles what {sign!r} does, so it has several answers"
    ways = " and ".join(f"{min(answers[order])!r} from {way}" for order, way in DIRECTION.items())
    return f"answer: it is {answer[:60]!r}, but the problem gives {ways}"


def _count_problems(row: Row, puzzle: Puzzle) -> list[str]:
    # The first two say how many were available, which may be more than the text uses.
    in_text = {
        "num_symbols": len(puzzle.strings),
        "num_operations": len(set(puzzle.signs)),
        "num_modifiers": 0,
        "target_ops_count": len(puzzle.signs),
    }
    problems = []
    for name, actual in in_text.items():
        if row.get(name) is None:
            continue
        stated = str(row[name]).strip().removesuffix(".0")
        if not (stated.isascii() and stated.isdigit() and len(stated) < 6):
            problems.append(f"{name}: {str(row[name])[:60]!r} is not a whole number")
        elif int(stated) < actual or (int(stated) > actual and name in COUNTS[2:]):
            problems.append(f"{name}: it is {stated}, but the problem has {actual}")
    return problems


def _label_problems(row: Row) -> list[str]:
    problems = []
    if row.get("id") is not None and type(row["id"]) not in (str, int):
        problems.append("id: it must be text or a whole number")
    if _split(row) not in SPLITS:
        problems.append(f"split: {_split(row)[:60]!r} is not train, validation or test")
    return problems


def _split(row: Row) -> str:
    return str(row.get("split") or "")
