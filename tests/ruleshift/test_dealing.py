"""Lists, and the scenarios that a study derives from the bank's."""

import json
from collections import Counter

import pytest

from experiment.errors import Refusal
from experiment.tasks.ruleshift.task import RuleShift
from tests.ruleshift.support import DOMAINS, ITEMS, answers, play, pointed_to, task, trials


@pytest.mark.parametrize("seed", [1, 42])
def test_the_default_lists_are_a_latin_rectangle(seed):
    lists = task().deal(ITEMS, 9, seed)
    pool = {item for items in lists for item in items}
    assert {item.split for item in pool} == {"test"}
    mix = Counter((item.facet, item.difficulty) for item in pool)
    assert mix == {(d, "medium"): 2 for d in DOMAINS} | {(d, "easy"): 1 for d in DOMAINS}
    for place in range(6):
        assert {items[place] for items in lists} == pool
    for items in lists:
        assert len(set(items)) == 6
        assert Counter(item.facet for item in items) == dict.fromkeys(DOMAINS, 2)
        assert Counter(item.difficulty for item in items) == {"medium": 4, "easy": 2}


@pytest.mark.parametrize(
    ("pool", "per_list", "lists"), [(9, 6, 3), (10, 4, 3), (18, 6, 6), (3, 1, 9)]
)
def test_the_opening_domain_is_counterbalanced(pool, per_list, lists):
    dealt = task(pool=pool, per_list=per_list).deal(ITEMS, lists, 42)
    assert [items[0].facet for items in dealt] == list(DOMAINS) * (lists // 3)
    assert all(len(set(items)) == per_list for items in dealt)
    assert len({item for items in dealt for item in items}) == pool


def test_a_single_list_keeps_the_order_that_was_named():
    named = ["T1_S002", "T1_S001", "T3_S001"]
    (items,) = task(items=named, per_list=3).deal(ITEMS, 1, 42)
    assert [item.id for item in items] == named


@pytest.mark.parametrize("length", [2, 9])
def test_another_length_of_phase_1(length):
    player = task(phase1_length=length, difficulty=["easy", "medium", "hard"])
    originals = {item.id: item for item in ITEMS}
    for item in player.deal(ITEMS, 1, 42)[0]:
        original = originals[item.id.removesuffix(f"-p{length}")]
        assert item.id != original.id
        stored = RuleShift.bank.read(json.loads(json.dumps(item.row)))
        assert RuleShift.bank.check([stored.row])[0].problems == ()
        assert answers(stored.row)[length:] == answers(original.row)[5:]
        for trial in trials(stored.row)[:length]:
            assert pointed_to(stored.row, trial)[0] == {trial["correct_answer"]}
        score = player.score(stored, play(player, stored, player.baselines()["shifter"].respond))
        assert [trial.fields["from_shift"] for trial in score.trials] == list(range(1 - length, 14))
        assert score.measures["ral"] == 0


def test_several_lengths_are_spread_over_lists_and_positions():
    lists = task(phase1_length=[3, 5, 7]).deal(ITEMS, 9, 42)
    lengths = [[len(item.row["phase1_trials"]) for item in items] for items in lists]
    assert all(Counter(row) == {3: 2, 5: 2, 7: 2} for row in lengths)
    assert all(set(column) == {3, 5, 7} for column in zip(*lengths, strict=True))


def test_scenarios_without_a_shift():
    player = task(no_shift=2)
    lists = player.deal(ITEMS, 9, 42)
    steady = [item for items in lists for item in items if item.id.endswith("-noshift")]
    assert all(sum(item in steady for item in items) == 2 for items in lists)
    assert not any(items[0] in steady for items in lists)
    assert all(5 <= count <= 7 for count in Counter(item.facet for item in steady).values())
    for item in set(steady):
        assert RuleShift.bank.check([item.row])[0].problems == ()
        responses = play(player, item, player.baselines()["perseverator"].respond)
        measures = player.score(item, responses).measures
        assert len(responses) == 18
        assert (measures["phase1_accuracy"], measures["ral"], measures["dnf"]) == (1, None, None)


def test_a_derived_id_means_the_same_in_every_study():
    rows = [
        task(items=["T2_S001"], per_list=1, phase1_length=8).deal(ITEMS, 1, seed)[0][0].row
        for seed in (1, 2)
    ]
    assert rows[0] == rows[1]


def test_a_list_must_keep_a_scenario_with_a_shift():
    with pytest.raises(Refusal, match=r"^no_shift: 6 leaves none"):
        task(no_shift=6).deal(ITEMS, 9, 42)


def test_the_methods_follow_the_settings():
    usual = task().methods()
    assert "not its original rows" in usual
    assert "chose among" in usual
    changed = task(
        answering="typed",
        show_history=False,
        stop_at_criterion=True,
        phase1_length=[3, 7],
        no_shift=1,
    ).methods()
    for phrase in ("typed one", "could not reread", "ending at two", "3 or 7 trials", "In 1 of"):
        assert phrase in changed
        assert phrase not in usual
