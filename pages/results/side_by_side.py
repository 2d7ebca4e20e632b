"""A participant beside the model run that had the same list, trial by trial."""

import streamlit as st

from analysis.dashboard import pairs
from analysis.dashboard.replay import replay, rewinds
from analysis.figures.selection import Filter
from pages.researcher import note
from pages.results import choices
from pages.results.draw import draw
from pages.results.frame import WHAT_NEXT, Frame, begin

ABOUT = "A participant and a model run that had the same list: the same items, in the same order."
ALONE = "No model shown here has played this list yet. Start one on the Run models page."


def render() -> None:
    frame = begin("Side by side", ABOUT)
    chosen = frame.filters()
    if others := frame.read(pairs.piloted_elsewhere):
        note(f"Pilots have played {', '.join(others)}. Choose that study to see their trials.")
    pair(frame, chosen)


def pair(frame: Frame, chosen: Filter, task: str = "") -> None:
    """The pickers and the replay, over all tasks or one."""
    first = "Participant"
    if not (people := frame.read(pairs.participants, task, chosen.condition)):
        first, people = "Model run", frame.read(pairs.model_runs, task, chosen.condition)
        meanwhile = "Until then, a model can be set beside another." if people else WHAT_NEXT
        note(f"No participant has answered a trial here yet. A pilot would do.\n{meanwhile}")
        if not people:
            return
    with st.container(horizontal=True):
        person = choices.one(first, people, width=250)
        runs = frame.read(pairs.partners, person, task)
        runs = [run for run in runs if chosen.shows(run.player, run.kind)]
        partner = _partner(person, runs) if runs else None
        item = _item(frame, chosen, frame.read(pairs.played, person, partner, task))
    if item is None:
        note("This player has played no item that fits the filters.")
        return
    if not runs:
        note(ALONE)
    steps = None
    if frame.select(rewinds, chosen, item.task):
        key = f"steps:{person}:{partner}:{item.task}:{item.item}"
        steps = st.slider("Replay up to step", 0, item.steps, item.steps, key=key)
    draw(frame.read(replay, [person, partner] if partner else [person], item, steps))


def _partner(person: int, runs: list[pairs.Partner]) -> int:
    """A model's first run here is chosen by name, so that the next participant gets their own run
    of that model. Any other choice is of that one run, and for this participant alone."""
    by_name: dict[tuple[object, ...], pairs.Partner] = {}
    for run in runs:
        name = run.player, run.kind
        by_name[(*name, person, run.session) if name in by_name else name] = run
    labels = {key: run.label for key, run in by_name.items()}
    return by_name[choices.one("Beside", labels, width=340)].session


def _item(frame: Frame, chosen: Filter, played: list[pairs.PlayedItem]) -> pairs.PlayedItem | None:
    items = frame.study.items
    labels = {
        (one.task, one.item): f"{n}. {frame.study.task_class(one.task).title}: {one.item}"
        for n, one in enumerate(played, 1)
        if not chosen.difficulties or items[one.task][one.item].difficulty in chosen.difficulties
    }
    key = choices.one("Item", labels, name="played item", width=300) if labels else None
    return next((one for one in played if (one.task, one.item) == key), None)
