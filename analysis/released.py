"""The first release's call forms, on top of today's code. Nothing else in Yoked calls them."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, make_dataclass
from datetime import datetime
from functools import cached_property, lru_cache, wraps
from inspect import signature
from pathlib import Path
from typing import Any, TypeVar, cast

import pandas as pd
from sqlite_utils import Database

from analysis.dataset import Dataset, Played, _by_item
from analysis.documents import latex, markdown
from analysis.documents.blocks import Document, Line, Table, Text
from analysis.documents.results import each_once, paper_tables, remarks
from analysis.export.cells import Cell, cell
from analysis.figures.looks import Looks
from analysis.figures.selection import Filter, Selection
from analysis.opened import DrawnTrials, OpenedStudy, kept_open
from analysis.report.results import MeasureResult, Repeat, Report
from experiment.session import condition_of, marker_of
from experiment.store import changes
from experiment.store.database import reading
from experiment.store.sessions import Session, StoredResponse, find_sessions
from experiment.study.design import Study
from experiment.tasks import task_class

F = TypeVar("F", bound=Callable[..., object])

REST = LONGEST_REST = QUICK_SECONDS = 0.0
"""The dashboard once waited before it scored a large study again. These now change nothing."""
SIMULATIONS = 1000


def also_by_path(view: F) -> F:
    """Lets `view(opened, ...)` be called as `view(path, study_id, ...)`, and
    `view(selection, ...)` as `view(path, study_id, chosen, ...)`."""

    def on_study(path: Path, study_id: int, *args: Any, **kwargs: Any) -> object:
        return view(_current(path, study_id), *args, **kwargs)

    def on_selection(path: Path, study_id: int, chosen: Filter, *args: Any, **kw: Any) -> object:
        return view(Lens(path, study_id, chosen), *args, **kw)

    selects = "selection" in signature(view).parameters
    return _either(view, Path, on_selection if selects else on_study)


def also_by_session(view: F) -> F:
    """Lets `view(opened, sessions, ...)` be called as `view(path, sessions, ...)`."""

    def on_session(path: Path, *args: Any, **kwargs: Any) -> object:
        given = args[0] if args else kwargs.get("session_id") or kwargs["sessions"]
        with reading(path) as db:
            [first] = find_sessions(db, "id = ?", given if isinstance(given, int) else given[0])
        return view(OpenedStudy(path, first.study), *args, **kwargs)

    return _either(view, Path, on_session)


def also_by_dataset(figures: F) -> F:
    """Lets `figures(opened)` be called as `figures(db, dataset, report, trials)`."""

    def on_parts(
        db: Database, dataset: Dataset, report: Report, trials: pd.DataFrame | None = None
    ) -> object:
        opened = Contents(db, dataset.study)
        opened.dataset, opened.report = dataset, report
        if trials is not None:
            opened.trials = trials
        return figures(opened)

    return _either(figures, Database, on_parts)


def _either(function: F, old_first: type, old: Callable[..., object]) -> F:
    @wraps(function)
    def either(*args: Any, **kwargs: Any) -> object:
        first = args[0] if args else kwargs.get("path", kwargs.get("db"))
        return (old if isinstance(first, old_first) else function)(*args, **kwargs)

    return cast("F", either)


def _current(path: Path, study_id: int) -> OpenedStudy:
    return kept_open(path, study_id).refresh()


def _holding(path: Path, dataset: Dataset, looks: Looks) -> OpenedStudy:
    opened = OpenedStudy(path, dataset.study.id, pilots=dataset.pilots)
    opened.study, opened.dataset, opened.looks = dataset.study, dataset, looks
    return opened


class Contents(OpenedStudy):
    """A study on a connection that the caller keeps open."""

    main_only: bool

    def __init__(self, db: Database, study: Study, main_only: bool = False) -> None:
        super().__init__(Path(), study.id, main_only=main_only)
        self.study, self._db = study, db


class OfDataset(Selection):
    """What `Selection(dataset, cast, chosen)` makes. Its methods take either form."""

    def __init__(self, dataset: Dataset, cast: Looks, chosen: Filter) -> None:
        super().__init__(_holding(Path(), dataset, cast), chosen)

    def __reduce__(self) -> tuple[Any, ...]:
        return OfDataset, (self.dataset, self.cast, self.chosen)

    _released: Any = make_dataclass("Selection", ["dataset", "cast", "chosen"])
    __dataclass_fields__ = _released.__dataclass_fields__  # For `dataclasses.replace`.
    dataset = property(lambda self: self.opened.dataset)
    cast = property(lambda self: self.looks)

    def _among(self, trials: pd.DataFrame, task: str, facet: str = "") -> pd.DataFrame:
        holder = _holding(Path(), self.dataset, self.looks)
        holder.drawn_trials = trials
        return Selection(holder, self.chosen).trials(task, facet)

    def trials(self, *args: Any, **kwargs: Any) -> pd.DataFrame:
        given = isinstance(args[0] if args else kwargs.get("trials"), pd.DataFrame)
        return self._among(*args, **kwargs) if given else super().trials(*args, **kwargs)

    def results(self, *args: Any, **kwargs: Any) -> list[MeasureResult]:
        given = isinstance(args[0] if args else kwargs.get("report"), Report)
        return self.shown(*args, **kwargs) if given else super().results(*args, **kwargs)


class Lens(OfDataset):
    def __init__(self, path: Path, study_id: int, chosen: Filter) -> None:
        Selection.__init__(self, _current(path, study_id), chosen)

    def __reduce__(self) -> tuple[Any, ...]:
        return Lens, (self.opened.path, self.opened.id, self.chosen)

    selection = cached_property(lambda self: OfDataset(self.dataset, self.cast, self.chosen))
    snapshot = property(lambda self: current(self.opened.path, self.opened.id))


@dataclass
class Snapshot:
    """Unlike an opened study, it keeps its scores when the database moves on."""

    path: Path
    dataset: Dataset
    cast: Looks
    stamp: changes.Stamp
    taken: datetime
    rests_until: float
    held_trials: DrawnTrials | None
    reports: dict[object, Report] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._opened = _holding(self.path, self.dataset, self.cast)
        self._opened._drawn, self._opened._reports = self.held_trials, self.reports

    players = property(lambda self: self._opened.players)

    @property
    def trials(self) -> pd.DataFrame:
        frame, self.held_trials = self._opened.drawn_trials, self._opened._drawn
        return frame

    def report(self, only: tuple[str, ...], difficulties: tuple[str, ...], detail: bool) -> Report:
        return self._opened.report_on(only, difficulties, detail)


@lru_cache(maxsize=3)
def _snapshot(opened: OpenedStudy, at: changes.Stamp) -> Snapshot:
    return Snapshot(opened.path, opened.dataset, opened.looks, at, opened.checked, 0.0, None)


def current(path: Path, study_id: int) -> Snapshot:
    opened = kept_open(path, study_id)
    snapshot = _snapshot(opened, opened.stamp or opened.refresh().stamp)
    snapshot.taken = opened.checked
    return snapshot


def refresh(path: Path, study_id: int, *, force: bool = False) -> tuple[Snapshot, bool]:
    _current(path, study_id)
    return current(path, study_id), False


def stamp(path: Path, study_id: int) -> changes.Stamp:
    with reading(path) as db:
        return changes.stamp(db, study_id)


def played_items(
    study: Study, session: Session, responses: Sequence[StoredResponse]
) -> Iterator[Played]:
    mark, begun = marker_of(session), Counter[str]()
    for (name, item_id), given in _by_item(responses).items():
        begun[name] += 1
        item = study.item(name, item_id, session.list)
        marked = [row._replace(response=mark(row.response)) for row in given]
        task = study.task(name, condition_of(study, session))
        yield Played(
            name, item, begun[name], marked, task.score(item, [r.response for r in marked])
        )


def main_key(task: str) -> str:
    return f"{task}:{task_class(task).measures[0].name}"


def facet_label(result: MeasureResult) -> str:
    return result.facet_label


class Sheet(Table):
    def __init__(
        self, title: str, header: Sequence[str], rows: Sequence[Sequence[str]], notes: Sequence[str]
    ) -> None:
        lines = [Line(row, "plain" if row[1:] else "section") for row in rows]
        super().__init__(header, lines, title=title, notes=notes)


def as_latex(title: str, notes: Sequence[str], sheets: Sequence[Table]) -> str:
    return latex.render(Document(title, [*notes, *sheets]))


def as_markdown(title: str, notes: Sequence[str], sheets: Sequence[Table]) -> str:
    return markdown.render(Document(title, [*notes, *sheets]))


def result_sheets(report: Report) -> list[Table]:
    return [block for block in paper_tables(report).blocks if isinstance(block, Table)]


def main_of(result: MeasureResult) -> Repeat:
    return Repeat("main", result.groups, result.comparisons)


def markdown_table(header: Sequence[str], rows: Iterable[Sequence[str]], align: str = "---") -> str:
    lines = [header, ["---", *(align for _ in header[1:])], *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def by_sentence(notes: Iterable[tuple[str, str | None]]) -> dict[str, list[str]]:
    said = {(s, who): 0 for who, note in notes if note for s in re.split(r"(?<=\.) ", note)}
    return {sentence: [who for s, who in said if s == sentence] for sentence, _ in said}


def result_notes(selection: Selection, result: MeasureResult | Repeat) -> list[Text]:
    return [Text(note) for note in each_once(remarks(result), selection.looks.label)]


def rows(frame: pd.DataFrame) -> Iterator[list[Cell]]:
    for row in zip(*(frame[name].tolist() for name in frame.columns), strict=True):
        yield [cell(value) for value in row]
