"""The form that starts a model's runs. It never takes a key: only a variable that holds one."""

import os
import re
from typing import get_args
from urllib.parse import urlsplit

import streamlit as st

from experiment.errors import Refusal
from experiment.players import background
from experiment.players.claims import Claim
from experiment.players.endpoint import KEY_VARIABLE, OPENAI_URL, Endpoint
from experiment.players.plans import DEFAULT_PARALLEL, MAX_PARALLEL, MAX_RUNS, Job
from experiment.players.scripted import default_runs
from experiment.players.settings import MAX_NAME_LENGTH, ModelSettings, Prompt, parse_extra_body
from experiment.players.standing import estimate
from experiment.store.studies import is_frozen
from experiment.study.design import Study
from experiment.study.spec import Memory
from pages.researcher import note
from pages.server.site import site

PROVIDERS = {
    "OpenAI": (OPENAI_URL, KEY_VARIABLE),
    "Anthropic": ("https://api.anthropic.com/v1", "ANTHROPIC_API_KEY"),
    "Gemini": ("https://generativelanguage.googleapis.com/v1beta/openai", "GEMINI_API_KEY"),
    "OpenRouter": ("https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"),
    "Ollama": ("http://127.0.0.1:11434/v1", None),
    "llama.cpp": ("http://127.0.0.1:8080/v1", None),
    "vLLM": ("http://127.0.0.1:8000/v1", None),
}
_OTHER = "Another server"
_NO_KEY = "No key"
_PROMPTS: dict[Prompt, str] = {"direct": "Answer directly", "reasoning": "Reason first"}


def new_runs(study: Study) -> None:
    try:
        job = _job(study)
        if job is None:
            note("Give a server and a model to see how many calls the runs will take.")
            return
        if background.is_running(Claim(site().store.path, study, job.player(study))):
            note(f"{job.player(study)} is running. It goes on if you close this tab.", "success")
            return
        planned = site().worker.call(estimate, site().store.path, study.id, job)
        note(planned.summary())
        with site().store.reading() as db:
            if not is_frozen(db, study.id):
                st.caption("A model's runs freeze the study: a later change makes a new version.")
        if st.button("Start", type="primary", disabled=not planned.pending):
            background.start(site().store.path, study, job)
            st.rerun()
    except Refusal as refusal:
        note(str(refusal), "error")


def _job(study: Study) -> Job | None:
    provider = st.selectbox("Provider", [_OTHER, *PROVIDERS])
    usual_url, usual_key = PROVIDERS.get(provider, ("", None))
    url = st.text_input("Base URL", usual_url, placeholder="http://127.0.0.1:8080/v1").strip()
    key = _key_variable(usual_key)
    model = st.text_input("Model", help="As the server names it.").strip()
    yoke = st.toggle("Yoke to participants", help="One run for each who finished, on their list.")
    left, right = st.columns(2)
    runs = left.number_input("Runs in all", 1, MAX_RUNS, default_runs(study), disabled=yoke)
    parallel = right.number_input("Runs at once", 1, MAX_PARALLEL, DEFAULT_PARALLEL)
    with st.expander("Conditions and limits"):
        settings = _settings(study, model)
    if not url or settings is None:
        return None
    endpoint = Endpoint(url, key)
    if urlsplit(url).query or "@" in urlsplit(url).netloc:
        raise Refusal("A URL with a password or a query may hold a secret. Give it to `yoked run`.")
    if key and not endpoint.key:
        raise Refusal(f"{key} is not set. Set it where Yoked is started, and start Yoked again.")
    return Job(settings, endpoint, None if yoke else runs, yoke, parallel)


def _key_variable(usual: str | None) -> str | None:
    # Only variables that are named as keys, so that the page cannot send out any other secret.
    present = {name for name in os.environ if re.fullmatch(r"\w+_API_KEY", name)}
    options = [_NO_KEY, *sorted(present | {usual} if usual else present)]
    chosen = st.selectbox(
        "Key",
        options,
        options.index(usual or _NO_KEY),
        key=f"key-{usual}",
        help="The server's environment variables whose names end in `_API_KEY`.",
    )
    return None if chosen == _NO_KEY else chosen


def _settings(study: Study, model: str) -> ModelSettings | None:
    st.caption(
        "A change to any of these but the longest reply makes a player of its own. "
        "Defaults are the server's."
    )
    usual = "Default"
    left, right = st.columns(2)
    memories: tuple[Memory, ...] = get_args(Memory)
    memory = left.selectbox(
        "Memory",
        memories,
        memories.index(study.spec.models.memory),
        help="How much the model gets as one conversation.",
    )
    prompt = right.selectbox("Prompt", list(_PROMPTS), format_func=_PROMPTS.__getitem__)
    temperature = left.number_input("Temperature", 0.0, 2.0, None, 0.1, placeholder=usual)
    effort = right.text_input("Reasoning effort", placeholder=usual).strip() or None
    limit = left.number_input("Longest reply, in tokens", 1, None, None, placeholder=usual)
    label = right.text_input("Label", "", MAX_NAME_LENGTH, placeholder="The model's name").strip()
    extra = parse_extra_body(st.text_input("Extra request fields", placeholder='{"top_p": 0.9}'))
    if not model:
        return None
    return ModelSettings(model, memory, prompt, temperature, effort, extra, limit, label or None)
