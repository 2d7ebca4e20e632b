"""The first release's modules of each task's tabs, and its way to add a tab."""

from collections import defaultdict
from collections.abc import Callable
from functools import partial
from types import SimpleNamespace

from analysis.dashboard.task import own_tabs
from analysis.figures.selection import Filter
from experiment.released_names import TABS
from pages.results.frame import Frame

Tab = Callable[[Frame, Filter], None]


def _shipped(task: str, title: str, frame: Frame, chosen: Filter) -> None:
    from pages.results.task import show_own  # That module imports this one.

    [offer] = [tab for tab in frame.select(own_tabs, chosen, task) if tab.title == title]
    show_own(offer, task, frame, chosen)


def _added(tab: Tab, frame: Frame, chosen: Filter) -> None:
    frame.stop_if_pilots()
    tab(frame, chosen)


_SHIPPED: dict[str, dict[str, Tab]] = {
    task: {title: partial(_shipped, task, title) for title in titles.values()}
    for task, titles in TABS.items()
}
OWN_TABS = defaultdict(dict, {task: dict(tabs) for task, tabs in _SHIPPED.items()})
MODULES = SimpleNamespace()
for _task, _titles in TABS.items():
    _functions = {name: _SHIPPED[_task][title] for name, title in _titles.items()}
    setattr(MODULES, _task, SimpleNamespace(TABS=OWN_TABS[_task], **_functions))


def as_changed(task: str, tabs: dict[str, Tab], wanted: dict[str, Tab]) -> dict[str, Tab]:
    """A task's own `tabs`, with what a lab has added to its entry in `OWN_TABS` or taken out."""
    shipped = _SHIPPED.get(task, {})
    return {title: tab for title, tab in tabs.items() if title not in shipped} | {
        title: tabs.get(title, tab) if tab is shipped.get(title) else partial(_added, tab)
        for title, tab in wanted.items()
    }
