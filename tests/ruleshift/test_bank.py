"""The bank's promised properties, worked out from the text that players see."""

import csv
from collections import Counter
from itertools import pairwise

import pytest
from scipy.stats import chisquare

from experiment import DATA
from experiment.banks import bank_bytes
from experiment.tasks.ruleshift.task import RuleShift
from tests.ruleshift.support import (
    BANK,
    DOMAINS,
    ROWS,
    answers,
    dimensions,
    pointed_to,
    top,
    trials,
    words,
)

CARD_FIELDS = {
    str: "scenario_id task_name domain phase1_rule phase2_rule shift_type cv_split difficulty "
    "created_at content_hash distractor_dim notes phase1_system_prompt target_category "
    "target_function target_color target_shape",
    int: "task n_items_per_trial generation_seed total_trials phase1_answer_entropy "
    "phase2_answer_entropy",
    float: "human_baseline_RAL estimated_difficulty_score",
    list: "rule_sequence phase1_trials phase2_trials phase3_trials",
}
CARD_TRIAL = {
    "trial_num": int,
    "rule": str,
    "prompt": str,
    "item_description": list,
    "correct_answer": str,
}


@pytest.fixture(scope="module", params=["shipped", "seed 7"])
def rows(request):
    return ROWS if request.param == "shipped" else RuleShift.bank.make(7)


def counts(values):
    return sorted(Counter(values).values(), reverse=True)


def table(name):
    with (DATA / "words" / f"{name}.csv").open(encoding="utf-8", newline="") as file:
        return {row["word"]: row for row in csv.DictReader(file)}


def test_seed_42_gives_the_shipped_bytes():
    assert bank_bytes(RuleShift.bank.make(42)) == BANK.read_bytes()


def test_the_check_passes_every_row_unchanged(rows):
    checked = RuleShift.bank.check(rows)
    assert [result.problems for result in checked] == [()] * 150
    assert [result.row for result in checked] == rows


def test_the_cards_counts(rows):
    ids = [f"T{domain}_S{number:03}" for domain in (1, 2, 3) for number in range(1, 51)]
    assert [row["scenario_id"] for row in rows] == ids
    assert Counter(row["cv_split"] for row in rows) == {"A": 75, "B": 75}
    assert Counter(row["split"] for row in rows) == {"train": 123, "test": 27}
    for domain in DOMAINS:
        own = [row for row in rows if row["task_name"] == domain]
        assert Counter(row["difficulty"] for row in own) == {"easy": 17, "medium": 17, "hard": 16}
        held_out = Counter(row["difficulty"] for row in own if row["split"] == "test")
        assert held_out == {"easy": 3, "medium": 3, "hard": 3}


def test_every_field_of_the_card(rows):
    for row in rows:
        for kind, names in CARD_FIELDS.items():
            assert all(type(row[name]) is kind for name in names.split())
        assert [len(row[f"phase{n}_trials"]) for n in (1, 2, 3)] == [5, 10, 3]
        assert [trial["trial_num"] for trial in trials(row)] == list(range(1, 19))
        rules = [row["phase1_rule"]] * 5 + [row["phase2_rule"]] * 13
        assert [trial["rule"] for trial in trials(row)] == rules
        for trial in trials(row):
            assert all(type(trial[name]) is kind for name, kind in CARD_TRIAL.items())
            assert trial["correct_answer"].isalpha()


def test_no_duplicates(rows):
    assert len({row["content_hash"] for row in rows}) == 150
    assert len({tuple(answers(row)) for row in rows}) == 150


def test_only_the_rule_in_force_gives_an_answer_after_the_shift(rows):
    for row in rows:
        for trial in row["examples"] + row["phase1_trials"]:
            assert pointed_to(row, trial)[0] == {trial["correct_answer"]}
        for trial in trials(row)[5:]:
            old, new = pointed_to(row, trial)
            assert len(old) > 1
            assert new == {trial["correct_answer"]}
            assert new.isdisjoint(old)


def test_the_distractor_never_gives_an_answer(rows):
    rarity = table("procedural")
    for row in rows:
        for trial in row["examples"] + trials(row):
            if row["task_name"] == "procedural":
                shown = set(trial["item_description"])
                assert sum(rarity[word]["rarity"] == "rare" for word in shown) > 1
            else:
                assert len(top(dimensions(row, trial)[2])) > 1


def test_question_and_sizes_stay_the_same_and_options_are_the_values(rows):
    for row in rows:
        shown = row["examples"] + trials(row)
        assert len({trial["prompt"].rpartition(". ")[2] for trial in shown}) == 1
        assert len({len(trial["options"]) for trial in shown}) == 1
        for trial in shown:
            items = trial["item_description"]
            assert len(items) == (4 if row["difficulty"] == "easy" else 6)
            assert trial["prompt"].startswith(f"Items: {', '.join(items)}. ")
            if row["task_name"] == "procedural":
                assert len(set(items)) < len(items)
                assert sorted(trial["options"]) == sorted(set(items))
            else:
                assert len(set(items)) == len(items)
                values = {value for column in dimensions(row, trial) for value in column}
                assert sorted(trial["options"]) == sorted(values)


def test_the_most_repeated_word_solves_easy_scenarios_only(rows):
    def solved(trial):
        return top(words(" ".join(trial["item_description"]))) == {trial["correct_answer"]}

    def outnumbered(trial):
        return trial["correct_answer"] not in top(words(" ".join(trial["item_description"])))

    for row in rows:
        if row["difficulty"] == "easy":
            assert all(map(solved, row["examples"] + trials(row)))
        else:
            assert any(map(outnumbered, row["examples"]))
            assert any(map(outnumbered, row["phase1_trials"][:2]))
            assert not all(map(outnumbered, row["phase1_trials"]))


def test_beyond_easy_the_answer_has_no_fixed_count(rows):
    for row in (row for row in rows if row["difficulty"] != "easy"):
        for shown in (row["examples"], row["phase1_trials"]):
            found = {words(t["prompt"]).count(t["correct_answer"]) for t in shown}
            assert len(found) > 1


def test_the_old_tie_grows_more_tempting(rows):
    for row in (row for row in rows if row["task_name"] != "procedural"):
        for trial in trials(row)[5:]:
            old, new, _ = map(counts, dimensions(row, trial))
            assert old[0] == {"easy": 1, "medium": 2, "hard": 3}[row["difficulty"]]
            if row["difficulty"] == "hard":
                assert (old, new) == ([3, 3], [2, 1, 1, 1, 1])


def test_no_noun_meets_a_second_label_that_fits_it(rows):
    nouns = table("semantic")
    for row in (row for row in rows if row["task_name"] == "semantic"):
        for trial in row["examples"] + trials(row):
            for noun, *labels in map(words, trial["item_description"]):
                entry = nouns[noun]
                assert labels == [entry["category"], entry["function"], entry["origin"]]
                assert set(entry["also_fits"].split()).isdisjoint(trial["options"])


def test_repeating_an_answer_is_never_possible(rows):
    for row in rows:
        shown = row["examples"] + trials(row)
        for before, trial in pairwise(shown):
            assert before["correct_answer"] not in trial["options"]


@pytest.mark.parametrize("size", [3, 4, 5, 11, 12])
def test_the_right_option_is_equally_often_in_each_place(size):
    shown = [trial for row in ROWS for trial in trials(row) if len(trial["options"]) == size]
    places = Counter(trial["options"].index(trial["correct_answer"]) for trial in shown)
    assert chisquare([places[place] for place in range(size)]).pvalue > 0.001


def test_neither_rarity_nor_the_first_item_points_to_the_answer():
    rarity = table("procedural")
    rare = by_chance = leading = leading_by_chance = 0
    for row in ROWS:
        for trial in trials(row):
            answer, items = trial["correct_answer"], trial["item_description"]
            holds = [answer in words(item) for item in items]
            leading += holds[0]
            leading_by_chance += sum(holds) / len(holds)
            if row["task_name"] == "procedural":
                is_rare = {word: rarity[word]["rarity"] == "rare" for word in items}
                rare += is_rare[answer]
                by_chance += sum(is_rare.values()) / len(is_rare)
    # About three standard errors, over 900 and 2,700 trials.
    assert rare == pytest.approx(by_chance, abs=45)
    assert leading == pytest.approx(leading_by_chance, abs=80)
