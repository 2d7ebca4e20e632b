"""The first release's modules of each task's views, whose functions are now methods."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path
from types import SimpleNamespace

from analysis.dashboard.pairs import label
from analysis.dashboard.tables import flagged_in_brief
from analysis.dataset import Played
from analysis.documents.blocks import Block
from analysis.figures.selection import Filter, Selection
from analysis.released import Lens
from analysis.views import records
from analysis.views.base import ResultViews, views_of
from experiment.released_names import TABS
from experiment.store.sessions import Session
from experiment.tasks.base import AnyTask


def across_facets(selection: Selection, task: str, measure: str, title: str) -> list[Block]:
    return ResultViews(selection, task).across_facets(measure, title)


def _view(
    task: str, method: str, path: Path, study_id: int, chosen: Filter, domain: str = ""
) -> list[Block]:
    selection = Lens(path, study_id, chosen)
    with views_of(selection, task, domain) as views:
        return [*getattr(views, method)(), flagged_in_brief(selection)]


MODULES = SimpleNamespace()
for _task, _names in TABS.items():
    _views = {name: partial(_view, _task, name) for name in _names}
    setattr(MODULES, _task, SimpleNamespace(TASK=_task, **_views))


@dataclass(frozen=True)
class Record:
    session: Session
    task: AnyTask
    played: Played

    @property
    def _now(self) -> records.Record:
        return records.Record(label(self.session), self.session.kind, self.task, self.played)

    texts = property(lambda self: self._now.texts)

    def cell(self, step: int | None, remark: str = "") -> object:
        return self._now.cell(step, remark)
