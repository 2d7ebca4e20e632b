import json
from collections import Counter
from statistics import mean

import pytest

from experiment.banks import shipped_items
from experiment.errors import Refusal
from experiment.tasks.base import TaskSettings
from experiment.tasks.escaip.task import Escaip
from tests.escaip.examples import FROM_THE_LEFT, FROM_THE_RIGHT, either_way, items, row

TASK = Escaip(TaskSettings())
BANK = shipped_items("escaip")
HELD_OUT = [item for item in BANK if item.split == "validation"]
(CARD,) = items(row())


def accuracy(respond, among=HELD_OUT):
    return mean(TASK.score(item, [respond(item)]).measures["correct"] for item in among)


@pytest.mark.parametrize(
    ("reply", "correct", "distance", "other", "unreadable"),
    [
        (f"Answer: {FROM_THE_RIGHT.upper()}", 1, 0, 0, 0),
        (FROM_THE_RIGHT[:-2], 0, 2, 0, 0),
        ("no idea at all", 0, 15, 0, 1),
    ],
)
def test_measures(reply, correct, distance, other, unreadable):
    score = TASK.score(CARD, [reply])
    assert list(score.measures) == [measure.name for measure in TASK.measures]
    assert list(score.measures.values()) == [correct, distance, other, unreadable]
    assert list(score.outcomes) == [score.trials[0].correct] == [bool(correct)]
    assert list(score.trials[0].fields) == [column.name for column in TASK.trial_columns]


def test_the_other_order_is_recognised_where_it_differs():
    measures = TASK.score(CARD, [FROM_THE_LEFT]).measures
    assert (measures["correct"], measures["other_order"]) == (0, 1)
    (item,) = items(either_way())
    assert TASK.score(item, [item.answer]).measures["other_order"] is None


def test_any_reply_ends_the_item_without_feedback():
    assert TASK.score(CARD, []).measures is None
    assert TASK.step(CARD, [""]) is None
    assert TASK.ending(CARD, [""]) is None


def test_both_renderings_hold_the_same_puzzle_and_never_its_answer():
    for item in HELD_OUT:
        step = TASK.step(item, [])
        view = step.view
        for line in (*view["definitions"], *view["operations"], view["target"], *view["reminder"]):
            assert line in step.text
        assert item.answer not in step.text + json.dumps(view)


def test_instructions_state_and_work_the_order_of_the_items():
    # abc * def ~ ghi, where * swaps and ~ reverses its left side, worked on paper.
    for among, way, answer in (
        (HELD_OUT, "left to right", "cbafedghi"),
        ([CARD], "right to left", "fedghiabc"),
    ):
        text = "\n".join(step.text for step in TASK.briefing(among))
        assert f"Work from {way}" in text
        assert f"Work from {way}" in TASK.step(among[0], []).text
        assert f"The answer is {answer}." in text
        assert all(shown in text for shown in ("abcxyz", "xyzabc", "cbaxyz"))
        question = TASK.comprehension(among)[0]
        assert question.read(f"The {way.split()[0]}most one.") == question.answer


def test_practice_ends_with_its_solution():
    for among, answer in ((HELD_OUT, "fdbpmkrst"), ([CARD], "kmpfdbrst")):
        practice = TASK.bank.read(TASK.practice(among).row)
        assert TASK.ending(practice, [answer]).view["title"] == "That is right"
        wrong = TASK.ending(practice, ["kmp"])
        assert wrong.view["title"] == "Not quite"
        assert f"The answer is {answer}." in wrong.text


@pytest.mark.parametrize(("name", "expected"), [("oracle", 1), ("random", 0), ("concatenate", 0)])
def test_baselines(name, expected):
    respond = TASK.baselines()[name].respond
    assert accuracy(lambda item: respond(item, [], "1"), [*HELD_OUT, CARD]) == expected


def test_concatenate_ignores_the_signs():
    assert TASK.baselines()["concatenate"].respond(CARD, [], "1") == "rmpjrmpjpzmimkw"


def test_simulated_people_do_better_when_able_and_on_short_chains():
    def simulated(ability, difficulty):
        among = [item for item in BANK if item.difficulty == difficulty]
        return accuracy(lambda item: TASK.simulate(item, [], "1", ability), among)

    assert 1 > simulated(0.9, "easy") > simulated(0.3, "easy") > simulated(0.3, "hard") > 0


def test_each_default_list_has_one_held_out_puzzle_of_each_length():
    lists = TASK.deal(BANK, 6, seed=1)
    for dealt in lists:
        assert sorted(item.facet for item in dealt) == [f"{n} operations" for n in (3, 4, 5)]
        assert {item.split for item in dealt} == {"validation"}
    assert list(Counter(item.id for dealt in lists for item in dealt).values()) == [2] * 9


def test_a_study_refuses_mixed_orders_unless_it_names_items_of_one():
    mixed = [*HELD_OUT, CARD]
    with pytest.raises(Refusal, match=f"bank: 144 .* and 1 from right to left .*{CARD.id}"):
        TASK.deal(mixed, 1, seed=1)
    assert Escaip(TaskSettings(items=(CARD.id,), per_list=1)).deal(mixed, 1, seed=1) == [[CARD]]
