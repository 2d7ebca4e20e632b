"""A real model on a real server. Its words vary, so only what is stored of them is checked."""

from tests.support.command import ONE_SENTENCE, yoked

ONE_SHORT_SCENARIO = """
[comprehension]
attempts = 0
[tasks.ruleshift]
items = ["T3_S030"]
per_list = 1
practice = false
"""


def test_a_real_model_finishes_a_list_and_is_scored(lab, real_model, tmp_path):
    lab.use(ONE_SHORT_SCENARIO, "lists = 1")
    yoked(*real_model, *ONE_SENTENCE, "--study", "other", cwd=tmp_path)

    [session], answered = lab.sessions(), [e for e in lab.exchanges() if e.outcome == "answered"]
    assert session.status == "finished"
    responses = dict(lab.rows("select step, response from responses"))
    assert [responses[e.step] for e in answered] == [e.reply for e in answered]
    counts = [exchange.prompt_tokens for exchange in answered]
    assert counts == sorted(set(counts))
    [item] = lab.study.items["ruleshift"].values()
    assert lab.study.task("ruleshift").score(item, lab.answers()).measures is not None


def test_a_real_cut_off_is_not_scored(lab, real_model, tmp_path):
    done = yoked(*real_model, "--max-tokens", 1, cwd=tmp_path, succeeds=False)
    assert "cut off" in done.stderr
    assert (lab.outcomes(), lab.answers()) == (["cut_off"], [])
