"""What pages and the methods say when lists are uneven, groups are empty or people have left."""

import pytest

from analysis.dashboard import pairs, power, ruleshift
from analysis.dashboard.consistency import consistency
from analysis.dashboard.overview import overview
from analysis.documents.text import as_text
from analysis.export.methods import methods
from analysis.figures.selection import Filter
from analysis.released import Contents
from experiment.players.baselines import simulate_people
from experiment.store.sessions import decide, erase
from tests.dashboards.worked import (
    ITEMS,
    MODEL,
    PEOPLE,
    RUNS,
    TABLES,
    charts,
    flat,
    sit,
    tables,
    trace,
    words,
    worked_study,
)
from tests.support.studies import stored

ALL = Filter()
BOTH = "[tasks.ruleshift]\n[tasks.eleusis]\n[tasks.escaip]\n"


@pytest.fixture
def uneven(store):
    """Three people have the first scenario alone, with RALs of 0, 2 and 4. One has the second, and
    never finds its rule. The model has only the first, with a RAL of 5."""
    study = stored(store, TABLES.replace("per_list = 2", "per_list = 1"), "lists = 2")
    first, second = (
        next(dealt.number for dealt in study.lists if item in dealt.parts["ruleshift"])
        for item in ITEMS
    )
    for name, script in PEOPLE.items():
        sit(store, study, "human", name, script, list_number=first)
    sit(store, study, "human", "di", PEOPLE["cy"], list_number=second)
    sit(store, study, "model", MODEL, RUNS[1], list_number=first)
    return store.path, study.id


def test_the_adaptation_curve_ends_where_the_dnf_rate_says(uneven):
    blocks = ruleshift.adaptation(*uneven, ALL, "")
    people = trace(charts(blocks)[0], "people")
    assert people["x"] == [0, 2, 4, 6, 10]
    assert people["y"] == pytest.approx([0, 1 / 6, 2 / 6, 3 / 6, 3 / 6])
    assert tables(blocks)[0][1][2].startswith("50%")


def test_a_difference_on_fewer_items_than_the_means_says_so(uneven):
    blocks = overview(*uneven, ALL)
    assert "5.00 against 2.00 on the 1 item that both answered" in words(blocks)
    _, people, model, _ = next(b for b in flat(blocks) if hasattr(b, "lines")).lines
    assert people.cells[3].startswith("6.00")
    assert model.cells[5].below == "5.00 less 2.00, on 1 shared item"


def test_a_difference_that_only_the_correction_makes_unclear_says_so(store):
    study = stored(store, TABLES, "lists = 1")
    for name in ("ann", "bob"):
        sit(store, study, "human", name, ("1" * 10, "o" + "1" * 9))
    # Differences of 10 and 9 give t(1) = 19, so p is .033 alone and .067 as one of two.
    for name in ("m", "n"):
        sit(store, study, "model", name, ("o" * 10,) * 2)
    assert "after correcting for 2 tests" in words(overview(store.path, study.id, ALL))


def test_a_group_that_is_left_out_is_not_said_to_have_failed(store):
    study = worked_study(store, "[exclusions]\napply = true\n")
    with store.writing() as db:
        for session in range(1, 6):
            decide(db, session, excluded=True, reason="a trial run")
    sit(store, study, "baseline", "script", RUNS[0])
    at = store.path, study.id
    blocks = ruleshift.adaptation(*at, ALL, "")
    assert tables(blocks)[0][1] == ["people", "n/a", "n/a", "n/a"]
    assert "Every person is flagged" in words(blocks)
    assert "Every person is flagged" in words(consistency(*at, ALL))
    said = words(ruleshift.what_they_said(*at, Filter(baselines=False)))
    assert "flagged and left out" in said and "Nobody has reached" not in said


def test_each_participant_opens_beside_the_run_that_was_yoked_to_them(store):
    study = stored(store, TABLES, "lists = 1")
    people = {name: sit(store, study, "human", name, script) for name, script in PEOPLE.items()}
    spare = sit(store, study, "model", "a", RUNS[0])
    yoked = {
        name: sit(store, study, "model", "z", RUNS[0], run=run, details={"yoked_to": name})
        for run, name in enumerate(["bob", "ann"], 1)
    }
    first = {name: pairs.partners(store.path, person)[0] for name, person in people.items()}
    assert {name: run.session for name, run in first.items()} == yoked | {"cy": spare}
    assert first["ann"].label == "z, run 2: yoked to ann"


@pytest.mark.parametrize(
    ("conditions", "task", "tests"),
    [("", "ruleshift", 2), ("", "escaip", 1), ("[conditions.a]\n[conditions.b]\n", "eleusis", 4)],
)
def test_the_planner_counts_the_tests_that_the_study_will_make(store, conditions, task, tests):
    study = stored(store, BOTH + conditions)
    assert power.pilots(store.path, study.id, ALL, task).family_size == tests


def test_the_methods_account_for_everybody_and_describe_only_what_was_there(store):
    study = stored(store, TABLES.replace(str(list(ITEMS)), "['T1_S001', 'T1_S002']"), "lists = 1")
    simulate_people(store, study, 3, seed=1)
    with store.writing() as db:
        db.execute("update sessions set kind = 'human'")
        erase(db, 1)
        text = as_text(methods(Contents(db, study)))
    assert "3 people agreed to the consent text" in text
    assert "1 person withdrew, and their data were erased. Of the remaining 2, 2 finished." in text
    assert "The rule moved from shape to colour; from then on" in text
    for absent in ("Semantic", "first letter", "next domain", "aselines", "A model's run got"):
        assert absent not in text
