"""Run models: start a model's runs, watch them, stop and resume them, and run the baselines."""

from html import escape

import streamlit as st

from experiment.errors import Refusal
from experiment.players import background
from experiment.players.claims import Claim, kept_jobs
from experiment.players.plans import Job, counted
from experiment.players.scripted import baseline_tasks, default_runs
from experiment.players.standing import Standing, add_baselines, baseline_runs, standings
from experiment.study.design import Study
from pages.model_form import new_runs
from pages.researcher import note, pick_study
from pages.server.site import site

REFRESH_SECONDS = 3
SHOWN_CHARACTERS = 4000


def render() -> None:
    st.title("Run models")
    study = pick_study()
    form, runs = st.columns(2, gap="large")
    with form:
        st.header("New runs", anchor=False)
        new_runs(study)
    with runs:
        st.header("Models", anchor=False)
        jobs = kept_jobs(site().store.path, study)
        busy = any(background.is_running(_claim(study, player)) for player in jobs)
        st.fragment(_models, run_every=REFRESH_SECONDS if busy else None)(study, busy)
    st.header("Baselines", anchor=False)
    _baselines(study)


def _claim(study: Study, player: str) -> Claim:
    return Claim(site().store.path, study, player)


def _models(study: Study, was_busy: bool) -> None:
    jobs = kept_jobs(site().store.path, study)
    # Asked first, so that the figures of a model that has just ended are its last.
    running = {player for player in jobs if background.is_running(_claim(study, player))}
    if bool(running) != was_busy:
        st.rerun()
    try:  # A tick runs this function alone, outside the frame that would show a failure.
        found = site().worker.call(standings, site().store.path, study.id, jobs)
    except Refusal as refusal:
        note(str(refusal), "error")
        return
    if not found:
        note("No model has run this study yet. Name one under New runs.")
    for standing in found:
        with st.container(border=True):
            _model(study, standing, jobs.get(standing.player), standing.player in running)


def _model(study: Study, standing: Standing, job: Job | None, running: bool) -> None:
    claim, usage = _claim(study, standing.player), standing.usage
    state = "Stopped" if standing.runs_left else "Finished"
    if running:
        state = "Stopping" if claim.asked_to_stop() else "Running"
    st.html(f'<strong style="overflow-wrap: anywhere">{escape(standing.player)}</strong>')
    total = counted(standing.finished + standing.runs_left, "run")
    left = f", about {counted(standing.calls_left, 'call')} to go" if standing.calls_left else ""
    share = usage.answered / (usage.answered + standing.calls_left or 1)
    st.progress(share, f"{state}: {standing.finished} of {total} done{left}")
    st.text(
        f"{counted(usage.answered, 'call')} answered.\n"
        f"Tokens: {usage.prompt_tokens:,} in, {usage.completion_tokens:,} out."
        + (f"\nNot scored: {usage.unanswered}." if usage.unanswered else "")
    )
    latest = standing.latest
    if running and latest and latest.outcome != "answered":
        met = latest.details.get("error", "")
        note(f"Latest request: {latest.outcome.replace('_', ' ')}. {met}", "warning")
    if not running and standing.runs_left and (problem := claim.note()):
        note(problem, "error")
    _controls(study, standing, job, running)
    if latest:
        with st.expander("Settings, and the latest exchange"):
            st.text(standing.methods)
            for title, text in (("Prompt", latest.prompt), ("Reply", latest.reply)):
                if text:
                    st.caption(title)
                    st.code(text[-SHOWN_CHARACTERS:], None, wrap_lines=True)


def _controls(study: Study, standing: Standing, job: Job | None, running: bool) -> None:
    claim = _claim(study, standing.player)
    key = claim.path.name
    if running:
        st.button("Stop", f"stop-{key}", on_click=claim.ask_to_stop, icon=":material/stop:")
    elif job and standing.runs_left:
        with st.container(horizontal=True):
            resume = st.button("Resume", f"resume-{key}", icon=":material/play_arrow:")
            if standing.latest is None:
                st.button("Remove", f"remove-{key}", on_click=claim.forget)
        if resume:
            try:
                background.start(site().store.path, study, job)
                st.rerun()
            except Refusal as refusal:
                note(str(refusal), "error")


def _baselines(study: Study) -> None:
    wanted, known = default_runs(study), baseline_tasks(study)
    st.write(f"Simple strategies to compare with. They make no calls, and get {wanted} runs each.")
    with site().store.reading() as db:
        done = baseline_runs(db, study)
    rows = [
        {
            "Baseline": name,
            "Runs": done[name],
            "Task": study.task(task).title,
            "Strategy": study.task(task).baselines()[name].description,
        }
        for name, tasks in known.items()
        for task in tasks
    ]
    st.table(rows, hide_index=True, border="horizontal", alt="The baselines and their runs")
    if missing := [name for name in known if done[name] < wanted]:
        chosen = st.multiselect("Baselines to run", missing, missing)
        if st.button("Run baselines", disabled=not chosen):
            with st.spinner("Running the baselines"):
                site().worker.call(add_baselines, site().store.path, study.id, chosen)
            st.rerun()
