"""The Monitor page's form for erasing a participant who asks for it."""

import streamlit as st

from analysis.lab import withdrawal
from experiment.participants.recruiting import withdraw_by_code
from experiment.study.design import Study
from pages.lab.parts import tell_next, told
from pages.researcher import note
from pages.server.site import site

_KINDS = ("Their own code, from the last page", "Their Prolific or SONA id, or entry code")


def withdraw(study: Study) -> None:
    st.header("Withdraw a participant", anchor=False)
    told("withdraw")
    with st.form("find", border=False, width=520):
        kind = st.radio("What they gave you", _KINDS)
        typed = st.text_input("Code or id", placeholder="K7QM-3XWD", max_chars=200)
        if st.form_submit_button("Find"):
            st.session_state.pop("withdrawing", None)
            with site().store.reading() as db:
                st.session_state["withdrawing"] = (
                    withdrawal.by_code(db, typed)
                    if kind == _KINDS[0]
                    else withdrawal.by_id(db, study.name, typed)
                )
    if found := st.session_state.get("withdrawing"):
        _confirm(found)


def _confirm(found: withdrawal.Participant) -> None:
    note(f"Erase {found.description}? This cannot be undone.", "warning")
    with st.container(horizontal=True):
        erase = st.button("Yes, erase their answers", f"erase-{found.code}", type="primary")
        cancel = st.button("Cancel")
    if erase:
        _, cleared = withdraw_by_code(site().store, found.code)
        done = f"Erased {found.description}. {withdrawal.BACKUPS_REMAIN}"
        if cleared:
            tell_next("withdraw", done)
        else:
            tell_next("withdraw", f"{done} {withdrawal.LOG_REMAINS}", "warning")
    if erase or cancel:
        del st.session_state["withdrawing"]
        st.rerun()
