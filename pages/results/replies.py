"""Each reply beside how it was read."""

import math

import streamlit as st

from analysis.dashboard import replies as views
from pages.researcher import note
from pages.results import choices
from pages.results.draw import draw
from pages.results.frame import WHAT_NEXT, begin

ABOUT = "What each player sent, beside what it was taken to say."


def render() -> None:
    frame = begin("Replies", ABOUT)
    condition = frame.condition()
    offer = frame.read(views.offer, condition)
    if not offer.groups:
        note(f"Nobody has answered a trial here yet.\n{WHAT_NEXT}")
        return
    draw(frame.read(views.rates, condition))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        group = choices.one("Player", {"": "All"} | offer.groups, name="replying", width=260)
        session = 0
        if len(sessions := offer.sessions.get(group, {})) > 1:
            session = choices.one("Person or run", {0: "All"} | sessions, width=260)
        titles = frame.titles(offer.tasks)
        task = choices.one("Task", {"": "All"} | titles, name="replied to", width=156)
        only = choices.switch("Unreadable only", start=False)
        wanted = views.Wanted(condition, group, session, task, only)
        page, pages = 1, math.ceil(frame.read(views.count, wanted) / views.PER_PAGE)
        if pages > 1:
            # The key sends a new choice back to its first page.
            key = f"page:{frame.study.id}:{wanted}"
            page = st.number_input(f"Page, of {pages:,}", 1, pages, key=key, width=156)
    draw(frame.read(views.replies, wanted, page - 1))
