"""`bank check` on rows in the original's format, and on rows with faults."""

import copy
import datetime
import json

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from experiment.errors import Refusal
from experiment.tasks.ruleshift.task import RuleShift
from tests.ruleshift.support import PHASES, ROWS, answers, play, task, trials, without_our_fields

check = RuleShift.bank.check
SHAPES = ["rhombus", "prism", "octagon", "ellipse", "cuboid"]
COLOURS = ["coral", "jade", "ivory", "amber", "teal"]


def card_row(offset=0):
    """A row with only the fields that the card prints, and trials in its form."""

    def trial(number):
        shapes, colours = (
            [values[(number + offset + n) % 5] for n in range(4)] for values in (SHAPES, COLOURS)
        )
        repeated = shapes if number <= 5 else colours
        repeated[1] = repeated[0]
        items = [f"{colour} {shape}" for colour, shape in zip(colours, shapes, strict=True)]
        return {
            "trial_num": number,
            "rule": "shape" if number <= 5 else "color",
            "prompt": f"Items: {', '.join(items)}. Which one appears most?",
            "item_description": items,
            "correct_answer": repeated[0],
        }

    made = [trial(number) for number in range(1, 19)]
    return {
        "scenario_id": f"T1_S00{offset + 1}",
        "task": 1,
        "task_name": "perceptual",
        "domain": "visual_objects",
        "phase1_rule": "shape",
        "phase2_rule": "color",
        "shift_type": "perceptual_shift",
        "cv_split": "A",
        "difficulty": "medium",
        "created_at": "2026-04-03",
        "human_baseline_RAL": 1.8,
        "content_hash": f"abcdef01234{offset}",
    } | dict(zip(PHASES, (made[:5], made[5:15], made[15:]), strict=True))


def items_of(rows):
    checked = check(rows)
    assert [result.problems for result in checked] == [()] * len(rows)
    return [RuleShift.bank.read(json.loads(json.dumps(result.row))) for result in checked]


def test_a_row_as_the_card_prints_it_is_typed_and_scored():
    (item,), player = items_of([card_row()]), task()
    step = player.step(item, [])
    assert step.options == ()
    assert step.text.startswith(item.row["phase1_trials"][0]["prompt"])
    assert "typing" in player.briefing([item])[0].text
    assert player.step(player.practice([item]), []).options == ()
    for name, expected in {"shifter": (0, 0), "perseverator": (10, 10)}.items():
        measures = player.score(item, play(player, item, player.baselines()[name].respond)).measures
        assert (measures["ral"], measures["perseverative_errors"]) == expected
        assert measures["phase1_accuracy"] == 1


def test_records_of_lists_and_parquet_values_give_the_same_row():
    row = card_row()
    stored = row | {
        "created_at": datetime.datetime(2026, 4, 3),
        "human_baseline_RAL": 1.7999999523162842,
        "task": 1.0,
        "phase2_rule": " Color",
        "target_category": None,
        "total_trials": float("nan"),
    }
    for phase in PHASES:
        stored[phase] = {key: [trial[key] for trial in row[phase]] for key in row[phase][0]}
    assert check([stored]) == check([row])


def test_our_own_rows_survive_arrow():
    rows = ROWS[::25]
    assert [result.row for result in check(pa.Table.from_pylist(rows).to_pylist())] == rows


def test_examples_come_from_a_scenario_that_is_not_dealt():
    items = items_of([without_our_fields(row) for row in ROWS if row["split"] == "test"])
    dealt = {item for own in task().deal(items, 9, 42) for item in own}
    examples = {tuple(e["item_description"]) for item in dealt for e in item.row["examples"]}
    played = {tuple(trial["item_description"]) for item in dealt for trial in trials(item.row)}
    on_file = {tuple(t["item_description"]) for item in items for t in item.row["phase1_trials"]}
    assert len(dealt) == 9
    assert examples <= on_file - played


def bare_nouns():
    row = without_our_fields(ROWS[50])
    for trial in trials(row):
        trial["item_description"] = [item.split()[0] for item in trial["item_description"]]
        trial["prompt"] = f"Classify: {' | '.join(trial['item_description'])}"
    return row


def test_an_answer_that_is_not_shown_is_never_picked_out_of_a_sentence():
    (item,) = items_of([bare_nouns()])
    right = answers(item.row)
    replies = [f"The answer is {right[0]}.", f"{right[1]} or mineral", "mineral", *right[3:]]
    score = task().score(item, replies)
    assert [(trial.reading, trial.correct) for trial in score.trials[:3]] == [
        (right[0], True),
        (None, False),
        ("mineral", False),
    ]
    assert score.measures["perseverative_errors"] is None


def test_no_row_is_bad_for_lacking_our_fields():
    assert {result.problems for result in check([without_our_fields(r) for r in ROWS])} == {()}


def test_untagged_scenarios_can_be_shortened_but_not_lengthened():
    items, named = items_of([card_row()]), {"items": ["T1_S001"], "per_list": 1}
    ((short,),) = task(**named, phase1_length=3).deal(items, 1, 42)
    assert len(trials(short.row)) == 16
    with pytest.raises(Refusal, match=r"^phase1_length: .* T1_S001"):
        task(**named, phase1_length=6).deal(items, 1, 42)


def broken(row, path, value):
    """A copy of the row with one value replaced, or with None removed."""
    row = holder = copy.deepcopy(row)
    *outer, last = path
    for key in outer:
        holder = holder[key]
    if value is None:
        del holder[last]
    else:
        holder[last] = value
    return row


FIRST, SIXTH = ("phase1_trials", 0), ("phase2_trials", 0)
PROCEDURAL = without_our_fields(ROWS[100])


@pytest.mark.parametrize(
    ("row", "path", "value", "cause"),
    [
        (card_row(), ("difficulty",), None, "difficulty is missing"),
        (card_row(), ("task",), 2, "task is 2"),
        (card_row(), ("phase2_trials", 9), None, "phase2_trials has 9 trials instead of 10"),
        (card_row(), ("phase3_trials",), {"rule": ["color"], "prompt": []}, "equally long"),
        (card_row(), ("total_trials",), 17, "total_trials is 17"),
        (card_row(), (*FIRST, "correct_answer"), None, "entry 1, correct_answer is missing"),
        (card_row(), (*FIRST, "correct_answer"), "cuboid", "trial 1: correct_answer is 'cuboid'"),
        (card_row(), (*SIXTH, "correct_answer"), "prism", "but color gives 'jade'"),
        (card_row(), (*SIXTH, "rule"), "shape", "trial 6: its rule is 'shape'"),
        (card_row(), (*SIXTH, "trial_num"), 1, "trial_num does not count"),
        (card_row(), (*SIXTH, "prompt"), "Items: none. Which?", "does not list the items"),
        (PROCEDURAL, (*FIRST, "correct_answer"), "zebra", "but alphabetical gives"),
        (PROCEDURAL, (*SIXTH, "correct_answer"), "zebra", "but frequency gives"),
        (ROWS[0], (*FIRST, "tags", "color", 0), "puce", "disagrees with its tags"),
        (without_our_fields(ROWS[50]), (*SIXTH, "correct_answer"), "puce", "but function gives"),
        (ROWS[0], (*FIRST, "tags"), None, "its tags do not give the shape"),
        (ROWS[0], (*FIRST, "options", 0), None, "its options are not the values"),
        (ROWS[0], ("examples", 1, "correct_answer"), "puce", "example 2: correct_answer"),
        (ROWS[50], (*SIXTH, "correct_answer"), "puce", "but function gives"),
    ],
)
def test_a_fault_is_named_and_other_rows_are_still_checked(row, path, value, cause):
    bad, good = check([broken(row, path, value), ROWS[149]])
    assert any(cause in problem for problem in bad.problems), bad.problems
    assert bad.row is None
    assert good.problems == ()


def test_duplicates():
    same_answers = card_row() | {"scenario_id": "other", "content_hash": "other"}
    same_answers["phase1_trials"][0]["item_description"].reverse()
    rows = [
        card_row(),
        card_row(1) | {"scenario_id": "T1_S001"},
        card_row(2) | {"content_hash": card_row()["content_hash"]},
        same_answers,
    ]
    assert [result.problems for result in check(rows)] == [
        (),
        *(
            (f"duplicate: it has the same {what} as row 1",)
            for what in ("scenario_id", "content_hash", "answer sequence")
        ),
    ]


ANYTHING = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=3)
    ),
    max_leaves=6,
)
PATHS = [(key,) for key in ROWS[0]] + [(*SIXTH, key) for key in ROWS[0]["phase2_trials"][0]]


@given(st.sampled_from(ROWS[::50]), st.sampled_from(PATHS), ANYTHING)
def test_the_check_never_raises_and_what_it_passes_can_be_played(row, path, value):
    alone, changed = check([value, broken(row, path, value)])
    assert alone.problems
    if not changed.problems:
        item, player = RuleShift.bank.read(changed.row), task()
        responses = play(player, item, player.baselines()["shifter"].respond)
        assert player.score(item, responses).measures["ral"] == 0
