"""What results pages begin with: the study, the filters, and how fresh the data are."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from analysis import queries
from analysis.dashboard.outline import Outline, has_changed, outline
from analysis.documents.blocks import Text
from analysis.figures.selection import Filter, Selection
from analysis.opened import OpenedStudy
from analysis.report import ONLY_PILOTS, STANDING_IN
from experiment.study.design import Study
from experiment.tasks.base import Measure
from pages.researcher import note, pick_study
from pages.results import choices
from pages.results.draw import draw, title
from pages.site import site

P = ParamSpec("P")
T = TypeVar("T")

WATCH_SECONDS = 15
WHAT_NEXT = """\
• People: the Recruit page has the link to give to participants.
• Models: start one on the Run models page, or bring logged runs in on the Import page.
• To try the pages first: the command “yoked simulate --people 24” adds simulated people."""


@dataclass(frozen=True)
class Frame:
    study: Study
    outline: Outline
    bar: DeltaGenerator
    """The row of pickers, to which a page can add its own."""
    pilots: bool = False

    def filters(self, *, tasks: bool = False, models: bool = True) -> Filter:
        found = self.outline
        with self.bar:
            return Filter(
                self.condition(),
                choices.some("Tasks", self.titles(found.tasks), width=156) if tasks else (),
                choices.some("Difficulty", {name: name for name in found.difficulties}, width=156),
                choices.some("Models", found.models, width=200) if models else (),
                choices.switch("Baselines") if models and found.has_baselines else True,
            )

    def condition(self) -> str:
        names = {name: name or "none (imported)" for name in self.outline.conditions}
        with self.bar:
            return (
                choices.one("Condition", names, width=156)
                if len(names) > 1
                else next(iter(names), "")
            )

    def task(self) -> str:
        with self.bar:
            return choices.one("Task", self.titles(self.outline.tasks), width=156)

    def titles(self, tasks: Iterable[str]) -> dict[str, str]:
        return {name: self.study.task_class(name).title for name in tasks}

    def measure(self, task: str) -> Measure:
        played = self.study.task(task)
        measures = {measure.name: measure for measure in (played.main, *played.measures)}
        labels = {name: measure.label for name, measure in measures.items()}
        return measures[choices.one("Measure", labels, name=f"measure:{task}", width=270)]

    def read(
        self, view: Callable[Concatenate[OpenedStudy, P], T], /, *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Runs one of `analysis.dashboard`'s functions on this study, in the worker."""
        return site().worker.call(view, _opened(self.study, self.pilots), *args, **kwargs)

    def select(
        self,
        view: Callable[Concatenate[Selection, P], T],
        chosen: Filter,
        /,
        *args: P.args,
        **kwargs: P.kwargs,
    ) -> T:
        """The same, on what a filter keeps of it."""
        return site().worker.call(
            view, Selection(_opened(self.study, self.pilots), chosen), *args, **kwargs
        )

    def ask(self, view: Callable[..., T], /, *args: object, **kwargs: object) -> T:
        """The first release's form, for a view that takes the database's path and a study's id."""
        self.stop_if_pilots()
        return site().worker.call(view, site().store.path, self.study.id, *args, **kwargs)

    def stop_if_pilots(self) -> None:
        """Code that reads the database for itself would show participants as pilots."""
        if self.pilots:
            note("This view cannot show pilots. Turn off “Pilots only” to see it.")
            st.stop()

    def is_empty(self, task: str | None = None) -> bool:
        """Whether there is nothing to show, in which case the page now says what to do."""
        if task and task not in self.study.items:
            note("This study does not include this task. Choose another study.")
        elif not self.outline.tasks or (task and task not in self.outline.tasks):
            what = f"an item of {self.study.task_class(task).title}" if task else "an item"
            note(f"Nobody has finished {what} in this study yet.\n{WHAT_NEXT}")
        else:
            return False
        return True


def _opened(study: Study, pilots: bool) -> OpenedStudy:
    """The server reads nothing of it. The worker that receives it keeps what it has read."""
    return OpenedStudy(site().store.path, study.id, pilots=pilots)


def choose_pilots(study: Study) -> bool:
    """Offered only where somebody has piloted."""
    with site().store.reading() as db:
        piloted = study.id in queries.piloted_studies(db)
    return piloted and choices.switch("Pilots only", start=False)


def begin(heading: str, about: str = "") -> Frame:
    title(heading)
    top = st.container()
    bar = st.container(horizontal=True, vertical_alignment="bottom")
    with bar:
        study = pick_study()
        pilots = choose_pilots(study)
    with top:
        with st.spinner("Reading the scores…"):
            found = site().worker.call(outline, _opened(study, pilots))
        draw([Text(about, "plain")] if about else [])
        st.session_state["just drawn"] = True
        _freshness(study, found, pilots)
        if found.simulated:
            note(STANDING_IN, "warning")
        if pilots:
            note(ONLY_PILOTS, "warning")
        for sentence in found.moved:
            note(sentence)
    return Frame(study, found, bar, pilots)


@st.fragment(run_every=WATCH_SECONDS)
def _freshness(study: Study, shown: Outline, pilots: bool) -> None:
    """Says when the page falls behind, and leaves it as it is for whoever is reading."""
    drawn = st.session_state.pop("just drawn", False)
    behind = not drawn and site().worker.call(has_changed, _opened(study, pilots), shown.stamp)
    said = f"{study.label} · {shown.head_count} · as of {shown.taken}"
    with st.container(horizontal=True, vertical_alignment="center"):
        draw([Text(f"{said} · Newer data have arrived." if behind else said)])
        if behind and st.button("Refresh", icon=":material/refresh:"):
            st.rerun()
