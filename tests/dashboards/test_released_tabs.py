"""A lab's own tab, written as the first release's manual said, is still drawn."""

import sys

from playwright.sync_api import expect

from tests.dashboards.worked import PEOPLE, sit, worked_study
from tests.support.browser import sign_in
from tests.support.command import ROOT
from tests.support.server import Server

PROGRAM = """
from analysis.dashboard.blocks import Text
from analysis.dashboard.lens import Lens
from analysis.dashboard.tables import policy


def view(path, study_id, chosen):
    lens = Lens(path, study_id, chosen)
    mean = lens.selection.items("ruleshift")["ral"].mean()
    return [Text(f"Everybody's mean is {mean:.1f}."), Text(policy(lens=lens))]


if __name__ == "__main__":
    from pages.results import ruleshift
    from pages.results.draw import draw
    from pages.results.task import OWN_TABS
    from yoked.__main__ import main

    OWN_TABS["ruleshift"]["Ours"] = lambda frame, chosen: draw(frame.ask(view, chosen))
    ruleshift.TABS["Again"] = OWN_TABS["ruleshift"].pop("Adaptation")
    main()
"""


def test_a_tab_in_own_tabs_gets_the_released_frame_lens_and_keywords(tmp_path, store, page):
    sit(store, worked_study(store), "human", "pilot", PEOPLE["ann"], pilot=True)
    (tmp_path / "lab.py").write_text(PROGRAM, encoding="utf-8")
    command = (sys.executable, "lab.py", "serve")
    with Server(tmp_path, command=command, PYTHONPATH=str(ROOT)) as server:
        sign_in(page, server, "results-ruleshift")
        page.get_by_role("tab", name="Ours").click()
        # The ten RALs of the worked study add up to 42.
        expect(page.get_by_text("Everybody's mean is 4.2.")).to_be_visible()
        expect(page.get_by_text("The main results keep flagged players")).to_be_visible()

        page.get_by_text("Pilots only", exact=True).click()
        expect(page.get_by_text("This view cannot show pilots.")).to_be_visible()
        expect(page.get_by_text("Everybody's mean")).to_have_count(0)

        page.get_by_text("Pilots only", exact=True).click()
        expect(page.get_by_text("Everybody's mean is 4.2.")).to_be_visible()
        expect(page.get_by_role("tab", name="Adaptation")).to_have_count(0)
        page.get_by_role("tab", name="Again").click()
        expect(page.get_by_role("heading", name="Adaptation curves")).to_be_visible()
