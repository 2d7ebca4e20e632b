"""Unreadable replies are counted, warned of and listed. worked.py has the study."""

import json

import pytest

from analysis.dashboard import replies, task
from analysis.dashboard.overview import overview
from analysis.dashboard.replies import Wanted
from analysis.dataset import load_dataset
from analysis.documents.html import fragment as html
from analysis.documents.summary import summary
from analysis.documents.text import as_text
from analysis.export.methods import methods
from analysis.export.results import result_frames
from analysis.figures.selection import Filter
from analysis.released import Contents
from analysis.report import build_report
from experiment.store.sessions import decide
from experiment.unreadable import is_notable, rate_in_words
from tests.dashboards import worked as hand
from tests.dashboards.worked import BABBLE, MODEL, TABLES, sit, tables, words, worked_study
from tests.support.command import yoked
from tests.support.studies import stored

RIGHT, NEVER, MUMBLED = "1111111111", "oooooooooo", "??????????"


def report_of(store, study):
    with store.reading() as db:
        return build_report(load_dataset(db, study), only=["ruleshift:ral"])


def test_a_rate_is_never_rounded_to_none_or_all():
    said = [rate_in_words(n, 10_000) for n in (0, 1, 570, 9_999, 10_000)]
    shares = ["(0.0%)", "(under 0.1%)", "(5.7%)", "(over 99.9%)", "(100.0%)"]
    assert [text.partition("10,000 (")[2] for text in said] == [share[1:] for share in shares]
    assert [is_notable(*pair) for pair in [(0, 0), (1, 21), (1, 20)]] == [False, False, True]


def test_one_unreadable_reply_is_counted_and_bounded_without_a_warning(worked):
    # Each scenario has 18 trials. Had run 1's first RAL been 0 and not 3, the model's mean on that
    # item would be 2.5 and not 4.
    said = yoked("compare", "--json", cwd=worked[0].parent)
    report = json.loads(said.stdout)
    counts = [(n["group"], n["task"], n["unreadable"], n["replies"]) for n in report["unreadable"]]
    assert counts == [("humans", "ruleshift", 0, 108), (MODEL, "ruleshift", 1, 72)]
    assert report["measures"][0]["comparisons"][0]["if_readable"] == {
        "model_scores": 1,
        "human_scores": 0,
        "lowest": 2.25,
        "highest": 3,
        "could_turn": False,
    }
    assert "unreadable" not in said.stderr
    blocks = overview(*worked, Filter())
    assert tables(blocks)[1][1:] == [["people", "0 of 108 (0.0%)"], [MODEL, "1 of 72 (1.4%)"]]
    assert "Many replies" not in words(blocks)


def test_a_model_that_cannot_be_read_is_warned_of_everywhere(store):
    study = worked_study(store)
    sit(store, study, "model", "mumbler", (MUMBLED, MUMBLED))
    # Its RAL of 10 might have been 0, against the people's 3.
    turning = "2 of the model's scores: had they been readable, the difference could be anywhere "
    turning += "from -3.00 to 7.00"
    warning = "Many replies were unreadable: mumbler, 20 of 36 (55.6%) in RuleShift. "
    report = report_of(store, study)
    assert report.notes[0].startswith(warning)
    assert turning in summary(report) and "20 of 36 (55.6%)" in summary(report)
    assert turning in report.measures[0].comparisons[1].apa
    at = store.path, study.id, Filter()
    for blocks in (overview(*at), task.scores(*at, "ruleshift", "ral")):
        assert warning in words(blocks) and turning in words(blocks)
    assert "mumbler" not in words(overview(store.path, study.id, Filter(models=(MODEL,))))
    assert result_frames(report)["unreadable"]["unreadable"].tolist() == [0, 1, 20]
    with store.writing() as db:
        db.execute("update sessions set imported = 1 where kind = 'model'")  # No server was asked.
        text = as_text(methods(Contents(db, study)))
    assert "1 of 72 (1.4%) in RuleShift; mumbler, 20 of 36 (55.6%) in RuleShift" in text
    assert "changed the sign or the verdict for mumbler on" in text


def test_a_few_unreadable_replies_are_warned_of_if_the_verdict_rests_on_them(store):
    study = stored(store, TABLES, "lists = 1")
    for name, second in [("ann", RIGHT), ("bob", RIGHT), ("cy", "o111111111")]:
        sit(store, study, "human", name, (RIGHT, second))
    sit(store, study, "model", "m", ("?ooooooooo", NEVER))
    report = report_of(store, study)
    (found,) = report.measures[0].comparisons
    # Differences of 10 and 9.67 give t(1) = 59. With 0 for the 10 they give t(1) = 1.
    assert found.verdict == "higher"
    assert [note for note in report.notes if "unreadable" in note] == []
    assert found.if_readable.lowest == pytest.approx(29 / 6)
    assert "could turn on unreadable replies" in found.plain


def test_a_run_that_is_left_out_still_shows_its_rate(store):
    study = worked_study(store, "[exclusions]\napply = true\n")
    session = sit(store, study, "model", "mumbler", (MUMBLED, MUMBLED))
    with store.writing() as db:
        decide(db, session, excluded=True, reason="no answers")
    assert "mumbler, 20 of 36" in words(overview(store.path, study.id, Filter()))
    assert replies.count(store.path, study.id, Wanted(group="mumbler", unreadable_only=True)) == 20


def test_the_pages_of_replies_hold_each_once_with_the_models_first(worked):
    assert replies.count(*worked, Wanted()) == 180
    lines = [line for n in range(8) for line in replies.replies(*worked, Wanted(), n)[1].lines]
    assert [(line.cells[0].text, line.cells[0].below) for line in lines] == [
        (who, f"RuleShift, {item}, trial {trial}")
        for who in (f"{MODEL}, run 1", f"{MODEL}, run 2", "ann", "bob", "cy")
        for item in hand.ITEMS
        for trial in range(1, 19)
    ]
    (only,) = replies.replies(*worked, Wanted(unreadable_only=True))[1].lines
    assert only == lines[6]
    assert (only.cells[1].raw, only.cells[2].text) == (BABBLE, "unreadable")
    assert replies.count(*worked, Wanted(group="humans", session=2, task="ruleshift")) == 36
    assert "No reply" in words(replies.replies(*worked, Wanted(task="escaip")))


def test_a_long_reply_shows_its_ends_as_text(store, monkeypatch):
    monkeypatch.setattr(hand, "BABBLE", "<b>first " + "hm " * 100_000 + "last</table>")
    study = stored(store, TABLES, "lists = 1")
    sit(store, study, "model", "m", ("?111111111", RIGHT))
    page = html(replies.replies(store.path, study.id, Wanted(unreadable_only=True)))
    assert "&lt;b&gt;first" in page and "last&lt;/table&gt;" in page
    assert "300,021 characters" in page and "280,021 more characters" in page
    assert len(page) < 25_000
