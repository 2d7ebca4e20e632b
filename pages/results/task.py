"""A task's results. Its result views add to the tabs that every task has."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from analysis.dashboard import task as views
from analysis.documents.blocks import Block, Text
from analysis.figures.selection import Filter, Selection
from experiment.tasks import task_class
from pages.results import choices, released
from pages.results.draw import draw
from pages.results.frame import Frame, begin
from pages.results.side_by_side import pair

Tab = Callable[[Frame, Filter], None]
OWN_TABS = released.OWN_TABS
"""The first release's way to add tabs to a task. Result views need no change to Yoked."""


def render(task_name: str, title: str = "") -> None:
    frame = begin(title or task_class(task_name).title)
    if frame.is_empty(task_name):
        return
    chosen = frame.filters()
    offers = frame.select(views.own_tabs, chosen, task_name)
    own: dict[str, Tab] = {tab.title: partial(show_own, tab, task_name) for tab in offers}
    tabs: dict[str, Tab] = {
        "Scores": partial(_of_measure, views.scores, task_name),
        **released.as_changed(task_name, own, OWN_TABS.get(task_name, {})),
        "Strategies": partial(_strategies, task_name),
        "Order": partial(_of_measure, views.order, task_name),
        "Tests": partial(_of_measure, views.tests, task_name),
    }
    if not frame.select(views.has_strategies, chosen, task_name):
        del tabs["Strategies"]
    # With `on_change`, only the open tab is worked out.
    places = st.tabs(list(tabs), key=f"tab:{task_name}", on_change="rerun")
    for place, show in zip(places, tabs.values(), strict=True):
        if place.open:
            with place:
                show(frame, chosen)


def _strategies(task: str, frame: Frame, chosen: Filter) -> None:
    draw(frame.select(views.strategies, chosen, task))


def show_own(tab: views.TabOffer, task: str, frame: Frame, chosen: Filter) -> None:
    if tab.is_replay:
        pair(frame, chosen, task)
        return
    facet, facets = "", list(filter(None, frame.outline.facets[task]))
    if tab.by_facet and len(facets) > 1:
        label = frame.study.task_class(task).facet.label
        facet = choices.one(label, {"": "All"} | {f: f for f in facets}, name=f"facet:{task}")
    draw(frame.select(views.own_tab, chosen, task, tab.title, facet))


def _of_measure(
    view: Callable[[Selection, str, str], list[Block]],
    task: str,
    frame: Frame,
    chosen: Filter,
) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        measure = frame.measure(task)
        draw([Text(measure.description)])
    draw(frame.select(view, chosen, task, measure.name))
