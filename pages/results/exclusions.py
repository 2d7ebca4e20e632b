"""Who is flagged and why, and a researcher's own decisions. Nothing here deletes anything."""

import streamlit as st

from analysis.dashboard.exclusions import Exclusions, exclusions
from analysis.documents.blocks import Heading
from experiment.store.sessions import decide, find_sessions
from pages.researcher import note
from pages.results import choices
from pages.results.draw import draw
from pages.results.frame import WHAT_NEXT, begin
from pages.site import site

LONGEST_REASON = 500


def render() -> None:
    frame = begin("Exclusions", "Rules and decisions flag a player. They never delete anything.")
    found = frame.read(exclusions)
    if not found.players:
        note(f"Nobody has taken part in this study yet.\n{WHAT_NEXT}")
    draw(found.summary)
    if found.players:
        _decision(found)
    draw(found.history)


def _decision(found: Exclusions) -> None:
    about = "It flags a player as a rule does, and can be taken back. A rule's own flag stays."
    draw([Heading("Your own decision", about)])
    session = choices.one("Player", found.players, width=340)
    exclude = session not in found.excluded
    # A new key for each decision empties the box, so that no reason passes to the next player.
    with st.form(f"decision:{session}:{exclude}", border=False, width=640):
        reason = st.text_input("Reason (required)", max_chars=LONGEST_REASON).strip()
        sent = st.form_submit_button(
            "Exclude this player" if exclude else "Take the exclusion back"
        )
    if sent and not reason:
        note("Give a reason. It is kept with the decision, for whoever reads the results.", "error")
    elif sent:
        with site().store.writing() as db:
            if find_sessions(db, "id = ? and status != 'withdrawn'", session):
                decide(db, session, excluded=exclude, reason=reason)
        st.rerun()
