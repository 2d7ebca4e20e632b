"""A paper pack brought into a new database gives the numbers that it was made from."""

import json
import shutil
import zipfile

import pytest

from analysis.export.pack import fill
from analysis.released import Contents
from analysis.report import build_report
from experiment.banks import shipped_items
from experiment.errors import Refusal
from experiment.players.baselines import play, run_baseline, simulate_people
from experiment.session import ActiveSession, Answer
from experiment.store.database import Store
from experiment.store.sessions import add_event, create_session, decide
from experiment.store.studies import use_study
from tests.importers.helpers import Bench

STUDY = """
name = "packed"
lists = 2
[tasks.ruleshift]
pool = 3
per_list = 2
no_shift = 1
[tasks.eleusis]
pool = 2
per_list = 1
turns = 3
[tasks.escaip]
bank = "my banks/own.jsonl"
pool = 2
per_list = 2
[conditions.long.ruleshift]
[conditions.short.ruleshift]
stop_at_criterion = true
[exclusions]
apply = true
rules = ["comprehension", "away", "unfinished"]
[debrief]
text = "Your code is PAY12345."
[completion]
code = "PAY12345"
"""
TRIALS = "data/level-trial_data.csv"
AWKWARD = '=1+"2",\r\n\0 code PAY12345 ␀!'


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    bench = Bench(tmp_path_factory.mktemp("original"))
    own = [item.row | {"id": f"own-{n}"} for n, item in enumerate(shipped_items("escaip")[:3])]
    bench.file("my banks/own.jsonl", "\n".join(map(json.dumps, own)))
    with Store(bench.db) as store:
        with store.writing() as db:
            study = use_study(db, str(bench.file("packed.toml", STUDY)))
        simulate_people(store, study, 8, seed=1)
        run_baseline(store, study, "random", 4)
        with store.writing() as db:
            add_event(db, 1, "instructions:ruleshift", "away", 400_000)
            decide(db, 2, excluded=True, reason="-was texting")
            create_session(db, study.id, "simulated", "never began", list_number=1)
            model = create_session(db, study.id, "model", "@odd", list_number=1)
            play(db, ActiveSession(study, model), lambda at: Answer(AWKWARD))
        with store.reading() as db:
            fill(bench.folder / "pack", Contents(db, study, main_only=True), images=False)
    bench.study = None
    return bench


def zipped(original, bench):
    return bench.folder / shutil.make_archive(bench.folder / "p", "zip", original.folder, "pack")


def test_a_zipped_pack_gives_the_same_players_and_results(original, bench):
    bench.study = None
    summary = bench.take(zipped(original, bench))
    assert (summary.study, summary.notes) == ("packed@1", ())
    before, after = original.dataset(), bench.dataset()
    same = before.players.columns.drop(["session", "imported"])
    assert before.players[["flag_away", "flag_researcher", "flag_unfinished"]].any().all()
    assert after.players[same].to_csv() == before.players[same].to_csv()
    assert after.items.drop(columns="session").equals(before.items.drop(columns="session"))
    results = [repr(build_report(data, main_only=True).measures) for data in (before, after)]
    assert results[0] == results[1]
    assert bench.responses()[0][4] == AWKWARD.replace("PAY12345", "[removed]")


@pytest.mark.parametrize("part", ["", TRIALS])
def test_a_databases_own_pack_adds_nothing(original, part):
    before = original.dump()
    summary = original.take(original.folder / "pack" / part)
    assert (summary.added, summary.already_stored) == (0, len(original.responses()))
    assert original.dump() == before


def test_the_trial_table_alone_gives_the_same_scores(original, bench):
    bench.study = str(original.folder / "packed.toml")
    bench.take(bench.folder / shutil.copy(original.folder / "pack" / TRIALS, bench.folder))
    before, after = (each.dataset().items.drop(columns="session") for each in (original, bench))
    assert after.equals(before)


def test_a_fault_in_a_zip_is_named_by_the_zip(bench):
    with zipfile.ZipFile(bench.folder / "p.zip", "w") as archive:
        archive.writestr(TRIALS, "player,kind,item,trial,response\nann,human,none,1,a\n")
    with pytest.raises(Refusal) as refused:
        bench.take(bench.folder / "p.zip")
    assert str(refused.value).startswith(f"{bench.folder / 'p.zip' / TRIALS}, line 2:")
