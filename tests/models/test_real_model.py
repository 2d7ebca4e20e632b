"""A real server's cut-off. The end-to-end test takes a real model through a whole list."""

from tests.support.command import yoked


def test_a_real_cut_off_is_not_scored(lab, real_model, tmp_path):
    done = yoked(*real_model, "--max-tokens", 1, cwd=tmp_path, succeeds=False)
    assert "cut off" in done.stderr
    assert (lab.outcomes(), lab.answers()) == (["cut_off"], [])
