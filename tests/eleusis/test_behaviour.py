import random

import pytest

from experiment.tasks.eleusis.behaviour import agrees, guard, lively
from experiment.tasks.eleusis.deck import Card
from experiment.tasks.eleusis.language import compile_rule
from tests.eleusis import reference


def same(rule, statement, starter="R3"):
    return agrees(compile_rule(rule), compile_rule(statement), Card(starter[0], int(starter[1])))


@pytest.mark.parametrize("rule", reference.CARD_EXAMPLES)
def test_the_cards_examples_pass_the_guard(rule):
    assert guard(compile_rule(rule)) is None


@pytest.mark.parametrize(
    ("rule", "fault"),
    [
        ("value % 2 == 0", "never accepts R1 R3 R5 R7 B1 B3 B5 B7"),
        ("value > prev_value", "dead end: no card may follow the mainline R8"),
        ("value > 0", "never refuses a card"),
        ("value not in values", "dead end"),
        ("color != prev_color and n < 20", "dead end"),
        ("color != prev_color and sum(values) % 11 != 10", "dead end"),
        ("value != values[-2]", "fails after the mainline R1: list index out of range"),
        ("value % (prev_value - 3) == 0", "fails after the mainline R3"),
    ],
)
def test_the_guard_says_why_a_rule_cannot_be_played(rule, fault):
    assert fault in guard(compile_rule(rule))


@pytest.mark.parametrize(
    ("rule", "statement"),
    [
        ("color != prev_color", "not (colors[-1] == color)"),
        ("color != prev_color", "(color == colors[0]) == (n % 2 == 0)"),
        ("color != prev_color", "color == ('R' if len(values) % 2 == 0 else 'B')"),
        ("value % 3 == prev_value % 3", "value in (3, 6)"),
        ("value >= prev_value", "value >= max(values)"),
        ("(value + sum(values)) % 2 == 0", "value % 2 == (1 if n == 1 else 0)"),
        ("abs(value - prev_value) <= 2", "(value - values[n - 1]) ** 2 < 5"),
    ],
)
def test_a_statement_is_right_if_it_behaves_like_the_rule_from_the_starter(rule, statement):
    assert same(rule, statement)


def test_the_same_statement_can_be_wrong_from_another_starter():
    assert not same("value % 3 == prev_value % 3", "value in (3, 6)", starter="R4")


@pytest.mark.parametrize(
    "exception",
    [
        "prev_value == 7 and prev_color == 'B' and value == 2",
        "n == 30",
        "n % 7 == 6 and prev_value == 1 and value == 1",
        "n > 1 and values[-2] == 8 and prev_value == 1 and prev_color == 'R' and value == 5",
        "sum(values) > 100",
        "min(values) == 2 and max(values) == 7 and prev_value == 4 and value == 4",
        "values[-3:] == [3, 5, 5]",
        "(n / 4) % 2 == 1.75",
        "values[-2] == 9",
        "value % (n - 12) == 99",
    ],
)
def test_a_statement_that_differs_or_fails_anywhere_in_a_round_is_wrong(exception):
    assert not same("color != prev_color", f"color != prev_color or ({exception})")


def test_judging_matches_an_exhaustive_search_on_near_misses():
    """Each rule is set against itself with one more part, which may or may not change it."""
    draw, verdicts = random.Random(1), []
    extras = ["value <= min(values)", "value != prev_value", "value < max(values)", "n % 2 == 0"]
    for row in draw.sample(reference.ROWS, 150):
        rule, starter = row["rule"], draw.choice(reference.CARDS)
        statement = f"({rule}) or value == 8 and prev_value == 1 and {draw.choice(extras)}"
        reached = reference.reachable(rule, [starter], seen_by=statement)
        expected = all(reference.legal(statement, line) == cards for line, cards in reached.items())
        assert same(rule, statement, starter) == expected, statement
        verdicts.append(expected)
    assert 20 < sum(verdicts) < 130


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("color != prev_color", True),
        ("abs(value - prev_value) <= 2", True),
        ("value % 3 == prev_value % 3", False),
        ("value >= prev_value", False),
        ("value != prev_value", False),
        ("(value + sum(values)) % 2 == 0", False),
    ],
)
def test_dull_rules_are_told_from_lively_ones(rule, expected):
    assert lively(compile_rule(rule)) == expected
