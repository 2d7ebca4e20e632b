"""Import: shows what uploaded responses would add, and stores them only when asked."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from html import escape
from typing import TypeVar

import streamlit as st

from experiment.importers.batch import MAX_NAME, Options
from experiment.importers.summary import Summary
from experiment.importers.tables import KINDS, OPTIONAL, REQUIRED
from experiment.importers.uploads import import_uploads, survey
from pages.researcher import note, pick_study
from pages.server.site import site

T = TypeVar("T")

_STYLE = """<style>
.yoked-import { overflow-x: auto; }
.yoked-import table { border-collapse: collapse; font-size: 0.9rem; }
.yoked-import :is(th, td) { padding: 0.35rem 1.25rem 0.35rem 0; text-align: left;
  vertical-align: top; border-bottom: 1px solid #dde3e8; }
.yoked-import td { max-width: 28rem; white-space: pre; overflow: hidden;
  text-overflow: ellipsis; }
.yoked-note { overflow-wrap: anywhere; }
</style>"""
_RIGHT = {True: "yes", False: "no", None: ""}


def render() -> None:
    st.title("Import")
    st.html(_STYLE)
    st.write(
        "Bring in a table of responses, a log of Inspect AI, verifiers or lm-evaluation-harness, "
        "or a paper pack's zip. You see what it would add before anything is stored."
    )
    choice: str | None = pick_study().label
    with st.container():
        if done := st.session_state.pop("import-done", None):
            note(done, "success")
    chosen = st.file_uploader(
        "Files",
        accept_multiple_files=True,
        key=f"import-files-{st.session_state.get('import-round', 0)}",
    )
    if not chosen:
        st.caption(
            "A table has the columns player, kind, item, trial and response; you can match up "
            "other names. With a log of verifiers or lm-evaluation-harness, add its metadata or "
            "results file, which names the model."
        )
        return
    uploads = [(file.name, file.getvalue()) for file in chosen]
    ids = tuple(file.file_id for file in chosen)
    headers, has_log = _once("survey", ids, lambda: site().worker.call(survey, uploads))
    packed = any(name.lower().endswith(".zip") for name, _ in uploads)
    if packed and st.checkbox("Use the study that is in the pack", value=True):
        choice = None
    options = _options(headers, has_log)
    known = {*headers, *options.columns, *options.constants}
    if headers and (missing := [name for name in REQUIRED if name not in known]):
        note(f"To see a preview, say where to find: {', '.join(missing)}.")
        return
    job = partial(import_uploads, site().store.path, choice, uploads, options)
    summary = _once("preview", (ids, choice, options), lambda: site().worker.call(job, True))
    _preview(summary)
    if (summary.added or summary.new_runs) and st.button("Store these responses", type="primary"):
        with st.spinner("Storing"):
            st.session_state["import-done"] = site().worker.call(job, False).headline()
        st.session_state["import-round"] = st.session_state.get("import-round", 0) + 1
        st.rerun()


def _once(name: str, inputs: object, work: Callable[[], T]) -> T:
    """Every click runs the page again, which is no reason to read the files again."""
    key = f"import-{name}"
    if key not in st.session_state or st.session_state[key][0] != inputs:
        with st.spinner("Reading the files"):
            st.session_state[key] = (inputs, work())
    result: T = st.session_state[key][1]
    return result


def _options(headers: Sequence[str], has_log: bool) -> Options:
    columns, constants, renumber = _mapping(headers) if headers else ({}, {}, False)
    if not has_log:
        return Options(columns, constants, renumber)
    with st.container(horizontal=True):
        player = st.text_input("The log's player", max_chars=MAX_NAME, placeholder="Its model")
        first_run = st.number_input(
            "Its first run",
            min_value=1,
            max_value=10**9,
            width=160,
            help="Raise this to add a second log of the same model as further runs.",
        )
    return Options(columns, constants, renumber, player.strip() or None, first_run)


def _mapping(headers: Sequence[str]) -> tuple[dict[str, str], dict[str, str], bool]:
    incomplete = not set(REQUIRED) <= set(headers)
    with st.expander("Columns", expanded=incomplete):
        st.caption("Under each of our names, choose the table's column.")
        with st.container(horizontal=True):
            chosen = {name: _column(name, headers) for name in (*REQUIRED, *OPTIONAL)}
        constants: dict[str, str | None] = {}
        with st.container(horizontal=True):
            if not chosen["player"]:
                constants["player"] = st.text_input("Every row's player", width=260).strip()
            if not chosen["kind"]:
                constants["kind"] = st.selectbox("Every row's kind", KINDS, None, width=260)
        renumber = st.checkbox("Renumber: `trial` counts over the whole session, as in jsPsych")
    columns = {
        name: column or ""
        for name, column in chosen.items()
        if column != name and (column or (name in headers and name not in REQUIRED))
    }
    return columns, {name: value for name, value in constants.items() if value}, renumber


def _column(name: str, headers: Sequence[str]) -> str | None:
    label = name if name in REQUIRED else f"{name} (optional)"
    offered = [None, *headers]
    start = offered.index(name) if name in headers else 0
    return st.selectbox(label, offered, start, lambda header: header or "(none)", width=138)


def _preview(summary: Summary) -> None:
    st.subheader("Preview")
    note(summary.headline())
    if warnings := summary.warnings():
        note("\n".join(warnings), "warning")
    _table(["File", "Read as"], [(source.file, source.format) for source in summary.files])
    _table(
        ["Player", "Kind", "Runs", "Items", "New responses", "Stored already"],
        [(p.player, p.kind, p.runs, p.items, p.added, p.already_stored) for p in summary.players],
    )
    if summary.preview:
        st.caption("A few of the new responses, as our scorer reads them")
        _table(
            ["Player", "Item", "Trial", "Response", "Read as", "Right"],
            [
                (r.player, r.item, r.trial, r.response, r.reading or "", _RIGHT[r.correct])
                for r in summary.preview
            ],
        )


def _table(headers: Sequence[str], rows: Sequence[Iterable[object]], most: int = 12) -> None:
    """Plain text in every cell. `st.table` would read a response as Markdown."""

    def line(cells: Iterable[object], tag: str) -> str:
        return f"<tr>{''.join(f'<{tag}>{escape(str(cell))}</{tag}>' for cell in cells)}</tr>"

    body = line(headers, "th") + "".join(line(row, "td") for row in rows[:most])
    st.html(f'<div class="yoked-import" tabindex="0"><table>{body}</table></div>')
    if len(rows) > most:
        st.caption(f"And {len(rows) - most:,} more.")
