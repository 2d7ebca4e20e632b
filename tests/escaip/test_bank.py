"""The shipped bank, judged by a second solver that shares no code with the first."""

import json
import re
from collections import Counter
from functools import reduce

import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiment import DATA
from experiment.banks import bank_bytes
from experiment.tasks.escaip.check import FIELDS, check
from experiment.tasks.escaip.generator import make
from tests.escaip.examples import FROM_THE_LEFT, PROBLEM, either_way, row

SHIPPED = (DATA / "banks" / "escaip.jsonl").read_bytes()
ROWS = [json.loads(line) for line in SHIPPED.splitlines()]
OPERATIONS = [lambda a, b: a + b, lambda a, b: b + a, lambda a, b: a[::-1] + b]


def parts(problem):
    strings = dict(re.findall(r"^(.) = (\w+)$", problem, re.MULTILINE))
    shown = re.findall(r"^(\S)(\S)(\S) = (\w+)$", problem, re.MULTILINE)
    return strings, shown, re.search(r"Solve: (\S+) = \?$", problem)[1]


def both_answers(problem):
    strings, shown, target = parts(problem)
    does = {}
    for a, sign, b, result in shown:
        (does[sign],) = [f for f in OPERATIONS if f(strings[a], strings[b]) == result]

    def from_right(rest):
        first = strings[rest[0]]
        return does[rest[1]](first, from_right(rest[2:])) if rest[1:] else first

    pairs = re.findall("(.)(.)", target[1:])
    left = reduce(lambda a, pair: does[pair[0]](a, strings[pair[1]]), pairs, strings[target[0]])
    return left, from_right(target)


def test_seed_42_gives_the_shipped_bytes_and_another_seed_other_problems():
    assert bank_bytes(make(42)) == SHIPPED
    assert not {r["id"] for r in make(7)} & {r["id"] for r in ROWS}


def test_the_splits_are_stratified_over_every_combination_of_sizes():
    assert len({r["id"] for r in ROWS}) == len({r["problem"] for r in ROWS}) == 1440
    cells = Counter(
        (r["split"], r["num_symbols"], r["num_operations"], r["target_ops_count"]) for r in ROWS
    )
    assert cells == {
        (split, symbols, operations, length): count
        for split, count in (("train", 72), ("validation", 8))
        for symbols in (3, 4, 5)
        for operations in (2, 3)
        for length in (3, 4, 5)
    }


def test_each_answer_is_from_the_left_and_differs_from_the_right():
    for r in ROWS:
        left, right = both_answers(r["problem"])
        assert r["answer"] == left != right


def test_each_row_has_its_stated_sizes_and_nothing_unneeded():
    for r in ROWS:
        strings, shown, target = parts(r["problem"])
        shortest, longest = map(int, r["string_length"].split("-"))
        assert all(3 <= shortest <= len(string) <= longest <= 5 for string in strings.values())
        assert (len(strings), len(shown)) == (r["num_symbols"], r["num_operations"])
        assert len(target) == 2 * r["target_ops_count"] + 1
        assert sorted(sign for _, sign, _, _ in shown) == sorted(set(target[1::2]))
        assert set(strings) == set(target[::2]).union(*((a, b) for a, _, b, _ in shown))
        assert len(set(target[::2])) == min(len(strings), r["target_ops_count"] + 1)


def test_checking_the_shipped_bank_changes_nothing_and_derives_the_same_ids():
    checked = check([{k: v for k, v in r.items() if k != "id"} for r in ROWS])
    assert [c.row for c in checked] == ROWS
    assert all(c.findings == {"evaluation_order": "left"} for c in checked)


def test_the_cards_example_is_solved_from_the_right():
    (checked,) = check([row()])
    assert (checked.problems, checked.findings) == ((), {"evaluation_order": "right"})


def test_a_row_that_fits_both_orders_takes_the_banks():
    checked = check([either_way(), row()])
    assert checked[0].findings["evaluation_order"] == "either"
    assert checked[0].row["evaluation_order"] == "right"
    assert check([either_way()])[0].row["evaluation_order"] == "left"


def test_mixed_orders_are_reported_and_the_odd_row_is_noted():
    checked = check([row(), *ROWS[:2]])
    assert [c.findings["evaluation_order"] for c in checked] == ["right", "left", "left"]
    assert [("note" in c.findings, c.problems) for c in checked] == [(True, ()), *[(False, ())] * 2]


def test_an_original_may_define_more_than_it_needs():
    roomy = row(problem=PROBLEM.replace("% =", "& = aaa\n% ="), num_symbols=5, num_operations=3)
    assert check([roomy])[0].problems == ()


def test_a_repeated_id_is_a_problem_and_a_repeated_row_a_finding():
    assert "row 1" in check([row(id=7), row(id="7", answer=FROM_THE_LEFT)])[1].problems[0]
    repeated = check([row(), row()])[1]
    assert (repeated.problems, repeated.findings["duplicate_of"]) == ((), 1)


@pytest.mark.parametrize(
    ("changes", "cause", "order"),
    [
        ({"answer": "pzm"}, f"'{FROM_THE_LEFT}' from left to right", None),
        ({"answer": None}, "answer: it is missing", None),
        ({"problem": 3}, "problem: it must be text", None),
        ({"problem": "What is 2 + 2?"}, "Definitions:", None),
        ({"problem": PROBLEM.replace("{ = rmpj\n", "")}, "'{' is used but not defined", None),
        ({"problem": PROBLEM.replace("%^[ = mzpimkw\n", "")}, "settles what '^' does", None),
        ({"problem": PROBLEM.replace("mzpimkw", "pizmmkw")}, "none of the three", None),
        ({"problem": PROBLEM.replace("{ =", "% =")}, "two definitions", None),
        ({"problem": PROBLEM.replace("^[ = ?", "^ = ?")}, "a sign between", None),
        ({"problem": PROBLEM + " " * 2000}, "the limit is 2,000", None),
        ({"target_ops_count": 5}, "target_ops_count: it is 5, but the problem has 3", "right"),
        ({"num_symbols": "three"}, "not a whole number", "right"),
        ({"split": "training set"}, "split:", "right"),
    ],
)
def test_a_bad_row_gets_its_cause_and_the_next_is_still_checked(changes, cause, order):
    bad, good = check([row(**changes), row()])
    assert cause in bad.problems[0]
    assert (bad.row, bad.findings["evaluation_order"], good.problems) == (None, order, ())


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(), st.lists, max_leaves=3
)


@given(
    st.dictionaries(st.sampled_from([*sorted(FIELDS), "id", "split"]), ANYTHING, max_size=2),
    st.integers(0, len(PROBLEM)),
    st.text("%[{^~= \nab?", max_size=2),
)
def test_checking_never_raises(changes, at, typed):
    damaged = row(problem=PROBLEM[:at] + typed + PROBLEM[at + 1 :])
    for checked in check([row(**changes), damaged]):
        assert bool(checked.problems) == (checked.row is None)
