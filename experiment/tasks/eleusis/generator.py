"""Makes a bank: draw statements, keep those that pass the guard and are new, then split them."""

from collections.abc import Iterator
from typing import Any

from experiment.dice import Dice
from experiment.tasks.base import Row
from experiment.tasks.eleusis.behaviour import fingerprint, guard
from experiment.tasks.eleusis.items import PRACTICE_RULES, describe
from experiment.tasks.eleusis.language import Rule, compile_rule
from experiment.tasks.eleusis.statements import difficulty, roundabout, simplest_statements
from experiment.tasks.eleusis.structure import signature
from experiment.tasks.eleusis.vocabulary import CONDITIONAL, SINGLE

SIZE = 1730
TEST_EVERY = 5
EXAMPLES = (
    "color != prev_color",
    "value >= prev_value",
    "value % 3 == prev_value % 3",
    "abs(value - prev_value) <= 2",
    "value > prev_value if color == prev_color else value < prev_value",
    "(value + sum(values)) % 2 == 0",
    "value % 2 == n % 2",
)
"""The rules that the original's card prints."""
_FILL_TO = {"basic": SIZE, "medium": 520, "compound": 1120, "conditional": SIZE}
"""Each kind of candidate is added until the bank is this large. The last two are hard rules."""


def make(seed: int) -> list[Row]:
    dice = Dice("eleusis", seed)
    rows = [describe(rule) for rule in _rules(dice)]
    held_out = _held_out(rows, dice)
    return [
        {**row, "split": "test" if row["id"] in held_out else "train"}
        for row in dice.shuffled(rows)
    ]


def _candidates(dice: Dice) -> dict[str, list[str]]:
    kinds: dict[str, list[str]] = {kind: [] for kind in _FILL_TO}
    for statement in simplest_statements().values():
        if roundabout(statement):
            continue
        level = difficulty(statement)
        if statement.form is SINGLE or level == "easy":
            kind = "basic"
        elif level == "medium":
            kind = "medium"
        else:
            kind = "conditional" if statement.form is CONDITIONAL else "compound"
        kinds[kind].append(statement.expression)
    return {
        kind: [*EXAMPLES, *sources] if kind == "basic" else dice.shuffled(sources)
        for kind, sources in kinds.items()
    }


def _rules(dice: Dice) -> Iterator[Rule]:
    """Simpler kinds come first, so that of two rules that behave alike the simpler is kept."""
    seen = {fingerprint(compile_rule(source)) for source in PRACTICE_RULES}
    kept = 0
    for kind, sources in _candidates(dice).items():
        for rule in map(compile_rule, sources):
            if kept >= _FILL_TO[kind]:
                break
            if guard(rule) is None and (behaviour := fingerprint(rule)) not in seen:
                seen.add(behaviour)
                kept += 1
                yield rule


def _held_out(rows: list[dict[str, Any]], dice: Dice) -> set[str]:
    """Every fifth row, in order of signature, so each signature is split to within one rule.

    Easy rules that suit people are few and studies need them, so the draw is repeated until the
    test split has its share.
    """
    strata: dict[tuple[str, ...], list[dict[str, Any]]] = {}
    for row in rows:
        strata.setdefault(signature(row["rule"]), []).append(row)
    needed = {row["id"] for row in rows if row["difficulty"] == "easy" and row["suits_people"]}
    while True:
        ordered = [
            row["id"]
            for stratum in dice.shuffled(strata.values())
            for row in sorted(dice.shuffled(stratum), key=_level)
        ]
        held_out = set(ordered[::TEST_EVERY])
        if len(held_out & needed) * TEST_EVERY >= len(needed):
            return held_out


def _level(row: Row) -> tuple[str, bool]:
    return row["difficulty"], row["suits_people"]
