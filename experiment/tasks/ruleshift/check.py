"""Checks a bank, ours or the original's, and readies its rows for play."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any

from experiment.dice import Dice
from experiment.tasks.base import CheckedRow, Row
from experiment.tasks.ruleshift import stimuli
from experiment.tasks.ruleshift.domains import DOMAINS, EXAMPLES, PERCEPTUAL, PHASES, prompt
from experiment.tasks.ruleshift.faults import faults, is_tagged, questions
from experiment.tasks.ruleshift.generator import answers, content_hash, make_examples, trials_of
from experiment.tasks.ruleshift.schema import parse_row

_PROBLEMS_SHOWN = 12
_CARD_FIELDS = ("rule", "prompt", "item_description", "correct_answer")


def check_rows(rows: Sequence[Row]) -> list[CheckedRow]:
    seen: dict[Hashable, int] = {}
    results: list[tuple[dict[str, Any] | None, list[str]]] = []
    for number, raw in enumerate(rows, 1):
        row, problems = parse_row(raw)
        if row is not None:
            problems = [*faults(row), *_duplicates(row, number, seen)]
        results.append((None if problems else row, problems))
    sound = [row for row, _ in results if row is not None]
    for row in sound:
        if not is_tagged(row):
            _make_typed(row)
    _give_examples(sound)
    return [
        CheckedRow(_shortened(problems))
        if row is None
        else CheckedRow(
            (), {"tagged": is_tagged(row), "same_question": len(questions(row)) == 1}, row
        )
        for row, problems in results
    ]


def _shortened(problems: list[str]) -> tuple[str, ...]:
    more = len(problems) - _PROBLEMS_SHOWN
    return (*problems[:_PROBLEMS_SHOWN], *([f"and {more} more"] if more > 0 else []))


def _duplicates(row: Row, number: int, seen: dict[Hashable, int]) -> Iterator[str]:
    marks = {
        "scenario_id": row["scenario_id"],
        "content_hash": row["content_hash"],
        "content": content_hash(row),
        "answer sequence": tuple(answer.casefold() for answer in answers(row)),
    }
    for what, mark in marks.items():
        if (first := seen.setdefault((what, mark), number)) != number:
            yield f"duplicate: it has the same {what} as row {first}"


def _make_typed(row: Row) -> None:
    """Drops options that no tags vouch for, and spells each answer as the trial does."""
    for trial in (trial for phase in PHASES for trial in row[phase]):
        trial.pop("options", None)
        spelling = {
            t.casefold(): t for item in trial["item_description"] for t in stimuli.terms(item)
        }
        answer = trial["correct_answer"]
        trial["correct_answer"] = spelling.get(answer.casefold(), answer)


def _give_examples(rows: Sequence[dict[str, Any]]) -> None:
    """Gives worked examples to the rows that have none, as the original's do not.

    A scenario's own trials would give answers away. So one scenario of each kind lends its phase 1
    to the others, in the file's own words and layout, and is dealt last. Where there is nobody to
    borrow from, the examples are generated.
    """
    kinds: dict[Hashable, list[dict[str, Any]]] = {}
    for row in rows:
        if not row.get("examples"):
            kinds.setdefault((row["task_name"], row["phase1_rule"]), []).append(row)
    for alike in kinds.values():
        lender = min(
            alike, key=lambda row: (row.get("split") != "train", row["difficulty"] != "easy")
        )
        for row in alike:
            own = {tuple(sorted(trial["item_description"])) for trial in trials_of(row)}
            lent = [t for t in lender[PHASES[0]] if tuple(sorted(t["item_description"])) not in own]
            if len(lent) >= EXAMPLES and not is_tagged(row):
                row["examples"] = [{key: t[key] for key in _CARD_FIELDS} for t in lent[:EXAMPLES]]
                lender["lends_examples"] = True
            else:
                row["examples"] = _generated_examples(row)


def _generated_examples(row: Row) -> list[Row]:
    domain, dice = DOMAINS[row["task_name"]], Dice("ruleshift", row["content_hash"], "examples")
    if is_tagged(row):
        return make_examples(domain, row["difficulty"], dice)
    without_texture = len(stimuli.columns(row[PHASES[0]][0]["item_description"])) == 2
    examples: list[Row] = []
    for made in make_examples(domain, "easy", dice):
        items = made["item_description"]
        if domain is PERCEPTUAL and without_texture:
            items = [item.partition(" ")[2] for item in items]
        values = (row["phase1_rule"], prompt(items, domain.question), items, made["correct_answer"])
        examples.append(dict(zip(_CARD_FIELDS, values, strict=True)))
    return examples
