"""A participant beside the model run that had the same list, trial by trial."""

import streamlit as st

from analysis.dashboard import pairs
from analysis.dashboard.replay import replay
from experiment.tasks import task_class
from pages.researcher import note
from pages.results import choices
from pages.results.draw import draw
from pages.results.frame import WHAT_NEXT, Frame, begin
from pages.server.site import site

ABOUT = "A participant and a model run that had the same list: the same items, in the same order."
ALONE = "No model has played this participant's list yet. Start one on the Run models page."


def render() -> None:
    pair(begin("Side by side", ABOUT))


def pair(frame: Frame, task: str = "") -> None:
    """The pickers and the replay, over all tasks or one."""
    call, path = site().worker.call, site().store.path
    if not (people := frame.ask(pairs.participants, task)):
        note(f"No participant has answered a trial here yet. A pilot would do.\n{WHAT_NEXT}")
        return
    with st.container(horizontal=True):
        person = choices.one("Participant", people, width=270)
        runs = call(pairs.partners, path, person, task)
        partner = _partner(runs) if runs else None
        played = {(p.task, p.item): p for p in call(pairs.played, path, person, partner, task)}
        if not played:  # They withdrew a moment ago.
            st.rerun()
        labels = {
            key: f"{n}. {task_class(key[0]).title}: {key[1]}" for n, key in enumerate(played, 1)
        }
        item = played[choices.one("Item", labels, name="played item", width=310)]
    if not runs:
        note(ALONE)
    steps = None
    if item.task == "eleusis":
        key = f"steps:{person}:{partner}:{item.item}"
        steps = st.slider("Replay up to step", 0, item.steps, item.steps, key=key)
    draw(call(replay, path, [person, partner] if partner else [person], item, steps))


def _partner(runs: dict[int, pairs.Partner]) -> int:
    """Chosen by name, so that the same model stays beside the next participant."""
    by_name: dict[tuple[str, str, int], int] = {}
    for session, run in runs.items():
        earlier = sum(key[:2] == (run.player, run.kind) for key in by_name)
        by_name[run.player, run.kind, earlier] = session
    labels = {key: runs[session].label for key, session in by_name.items()}
    return by_name[choices.one("Beside", labels, width=290)]
