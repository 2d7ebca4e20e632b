"""What the builder can say, with the simplest wording for each meaning."""

from collections.abc import Iterator
from functools import cache
from itertools import combinations, product

from experiment.dice import Dice
from experiment.tasks.eleusis.behaviour import alike
from experiment.tasks.eleusis.deck import SMALL, Mainline
from experiment.tasks.eleusis.language import Rule, cached_rule, compile_rule
from experiment.tasks.eleusis.sandbox import RuleError
from experiment.tasks.eleusis.vocabulary import (
    BOTH,
    CONDITIONAL,
    EITHER,
    PARTS,
    SINGLE,
    Part,
    Statement,
    statement_of,
)

HEAVIEST = 13
"""The load beyond which statements are not listed."""
_TURNED_ROUND = [
    {"value > prev_value", "value < prev_value"},
    {"value >= prev_value", "value <= prev_value"},
]


@cache
def _mainlines() -> list[Mainline]:
    """Mainlines, legal or not, that end in each card and tell the parts apart."""
    dice = Dice("truth table")
    return [
        Mainline.of(*(dice.choice(SMALL.cards) for _ in range(before)), last)
        for before in range(4)
        for last in SMALL.cards
    ]


def _truth_table(rule: Rule) -> int:
    width = len(SMALL.cards)
    return sum(rule.legal(line) << width * place for place, line in enumerate(_mainlines()))


@cache
def _table(part: Part) -> int:
    return _truth_table(cached_rule(part.expression))


@cache
def _opposite(one: Part, other: Part) -> bool:
    everything = (1 << len(SMALL.cards) * len(_mainlines())) - 1
    turned = {one.expression, other.expression} in _TURNED_ROUND
    return turned or _table(one) ^ _table(other) == everything


def load(statement: Statement) -> int:
    """Its parts' loads, plus 1 for each part after the first.

    Where the mainline alone picks the branch, an "otherwise" that mirrors its "then" is free.
    """
    parts = statement.parts
    if statement.form is CONDITIONAL and not parts[0].reads_card and _opposite(*parts[1:]):
        parts = parts[:2]
    return sum(part.load + 1 for part in parts) - 1


def roundabout(statement: Statement) -> bool:
    """Whether it has a branch that ignores the card played, which is an odd way to put a rule."""
    return statement.form is CONDITIONAL and not all(p.reads_card for p in statement.parts[1:])


def difficulty(statement: Statement | None) -> str:
    if statement is None or (weight := load(statement)) > 5:
        return "hard"
    return "easy" if weight <= 3 else "medium"


def _all() -> Iterator[tuple[Statement, int]]:
    tables = [(part, _table(part)) for part in PARTS.values()]
    for part, table in tables:
        yield Statement(SINGLE, (part,)), table
    for (a, first), (b, second) in combinations(tables, 2):
        yield Statement(BOTH, (a, b)), first & second
        yield Statement(EITHER, (a, b)), first | second
    for (b, then), (c, otherwise) in product(tables, repeat=2):
        spare = HEAVIEST - 1 - b.load - (0 if _opposite(b, c) else c.load + 1)
        for a, test in tables:
            if a.load <= spare:
                yield Statement(CONDITIONAL, (a, b, c)), test & then | ~test & otherwise


@cache
def simplest_statements() -> dict[int, Statement]:
    """The lightest statement for each truth table."""
    best: dict[int, tuple[tuple[int, bool], Statement]] = {}
    for statement, table in _all():
        weight = load(statement), roundabout(statement)
        if weight[0] <= HEAVIEST and (table not in best or weight < best[table][0]):
            best[table] = weight, statement
    return {table: statement for table, (_, statement) in best.items()}


def express(rule: Rule) -> Statement | None:
    """A statement that behaves like the rule, however that is written; None if none is found."""
    if spelled := statement_of(rule.source):
        return spelled
    try:
        found = simplest_statements().get(_truth_table(rule))
    except RuleError:
        return None
    return found if found and alike(rule, compile_rule(found.expression)) else None
