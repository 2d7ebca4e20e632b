import random
import re
from collections import Counter

import pytest

from experiment import DATA
from experiment.banks import bank_bytes, shipped_items
from experiment.tasks.eleusis.task import Eleusis
from tests.eleusis import reference
from tests.eleusis.playing import item_for, task
from tests.eleusis.reference import CARDS, ROWS

check = Eleusis.bank.check


@pytest.fixture(scope="module")
def reached():
    return {row["rule"]: reference.reachable(row["rule"]) for row in ROWS}


def test_seed_42_gives_the_shipped_bytes():
    assert bank_bytes(Eleusis.bank.make(42)) == (DATA / "banks" / "eleusis.jsonl").read_bytes()


def test_the_bank_has_the_cards_size_families_and_examples():
    assert Counter(row["split"] for row in ROWS) == {"train": 1384, "test": 346}
    assert len({row["id"] for row in ROWS}) == 1730
    assert set(reference.CARD_EXAMPLES) <= {row["rule"] for row in ROWS}
    families = "alternation order modular difference product history compound conditional"
    assert {row["family"] for row in ROWS} == set(families.split())


def test_each_signature_is_split_four_to_one():
    marks = ["color", "%", "abs", r"\*", r"values|\bn\b", " and | or ", " if "]
    strata = {}
    for row in ROWS:
        signature = tuple(bool(re.search(mark, row["rule"])) for mark in marks)
        strata.setdefault(signature, []).append(row["split"])
    assert len(strata) > 30
    for splits in strata.values():
        assert abs(splits.count("test") - len(splits) / 5) < 1


def test_every_rule_passes_the_guard(reached):
    for rule, states in reached.items():
        assert all(states.values()), rule
        assert set().union(*states.values()) == set(CARDS), rule
        assert any(len(cards) < 16 for cards in states.values()), rule


def test_no_two_rules_behave_alike(reached):
    by_opening = {}
    for rule, states in reached.items():
        by_opening.setdefault(str([states[card,] for card in CARDS]), []).append(rule)
    for rules in by_opening.values():
        for place, rule in enumerate(rules):
            for other in rules[:place]:
                assert differ(rule, other, reached[rule]) or differ(
                    rule, other, reference.reachable(rule, seen_by=other)
                ), (rule, other)


def differ(rule, other, states):
    return any(reference.legal(other, line) != cards for line, cards in states.items())


def test_rules_for_people_stay_lively(reached):
    game = task(difficulty=("easy", "medium"))
    suited = [i for i in shipped_items("eleusis") if i.split == "test" and game.suits_people(i)]
    levels = Counter(item.difficulty for item in suited)
    assert levels["easy"] >= 3
    assert levels["easy"] + levels["medium"] >= 9
    for item in suited:
        assert all(4 <= len(cards) <= 12 for cards in reached[item.row["rule"]].values())
    for item in game.pool(shipped_items("eleusis"), 42):
        for starter in CARDS:
            later = reference.reachable(item.row["rule"], [starter])
            assert set().union(*later.values()) == set(CARDS)


def test_check_rebuilds_shipped_rows_from_the_rule_alone():
    rows = random.Random(1).sample(ROWS, 120)
    for row, checked in zip(rows, check([{"rule": row["rule"]} for row in rows]), strict=True):
        assert (checked.problems, checked.findings) == ((), {})
        assert checked.row == row | {"split": ""}


def test_a_duplicate_names_the_first_row_like_it_and_is_no_problem():
    rules = [
        "value >= prev_value",
        "color != prev_color",
        "(prev_color != color)",
        "value >= max(values)",
        "color != prev_color",
        "color != prev_color or n == 25",
    ]
    checked = check([{"rule": rule} for rule in rules])
    assert [each.findings.get("duplicate_of") for each in checked] == [None, None, 2, 1, 2, None]
    assert not any(each.problems for each in checked)
    assert len({each.row["id"] for each in checked}) == 6


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({}, "missing"),
        ({"rule": 7}, "must be text"),
        ({"rule": ["value"]}, "must be text"),
        ("color != prev_color", "not a record"),
        ({"rule": "value >"}, "not one Python expression"),
        ({"rule": "value % 0 == 1"}, "fails"),
        ({"rule": "value > 4"}, "never accepts"),
        ({"rule": "value != prev_value", "split": ["x"]}, "`split`"),
        ({"rule": "value != prev_value", "id": {}}, "the id must be"),
        ({"rule": "value != prev_value", "id": "first"}, "already row 1's"),
    ],
)
def test_a_bad_row_is_named_and_the_others_are_still_checked(row, cause):
    first, bad, last = check(
        [{"rule": "color != prev_color", "id": "first"}, row, {"rule": "value >= prev_value"}]
    )
    assert cause in bad.problems[0]
    assert bad.row is None
    assert first.row["id"] == "first"
    assert last.row["rule"] == "value >= prev_value"


def test_an_imported_rule_suits_people_only_if_the_builder_can_say_it():
    reworded = item_for("(value + prev_value) % 2 == 1")
    assert reworded.sentence == "A card is accepted when the number switches between odd and even."
    assert (reworded.difficulty, task().suits_people(reworded)) == ("easy", True)
    foreign = item_for("(value - prev_value) % 8 in (1, 2, 5)")
    assert (foreign.sentence, task().suits_people(foreign)) == (None, False)


@pytest.mark.parametrize(
    ("rule", "level"),
    [
        ("color != prev_color", "easy"),  # 2
        ("value % 2 == 1 if prev_color == 'R' else value % 2 == 0", "easy"),  # 1 + 1, joined: 3
        ("color != prev_color or value > prev_value", "medium"),  # 2 + 2, joined: 5
        ("value > prev_value if color == prev_color else value < prev_value", "hard"),  # 8
    ],
)
def test_difficulty_follows_the_load(rule, level):
    assert item_for(rule).difficulty == level


def test_every_shipped_rule_has_a_sentence_of_its_own():
    sentences = {item.sentence for item in shipped_items("eleusis")}
    assert len(sentences - {None}) == 1730
    assert not any(re.search(r"[_=<>%*]|K", sentence) for sentence in sentences)
