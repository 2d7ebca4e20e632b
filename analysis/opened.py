"""One study of a database, opened for analysis. The library, the commands and the pages use it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Self

import pandas as pd
from sqlite_utils import Database

from analysis.dataset import Dataset, counted_sessions, load_dataset, load_trials
from analysis.export.privacy import Secrets
from analysis.figures.looks import Looks, read_looks
from analysis.report import ONLY_PILOTS, build_report
from analysis.report.results import Report
from analysis.report.score_set import ScoreSet, counted_players, study_scores
from analysis.strategies import Strategies, strategies_of
from experiment.scoring import moved_in_words, not_scored_again, update_scores
from experiment.store.changes import Stamp, all_moves, logged_moves, stamp
from experiment.store.database import Store, reading
from experiment.store.sessions import Session
from experiment.store.studies import labelled, load_study
from experiment.study.design import Study
from experiment.tasks.base import AnyTask
from experiment.tasks.loading import result_views_of

if TYPE_CHECKING:
    from analysis.export.study_copy import Published

SIMULATED = "Players of kind `simulated` were made up by a program. They are not people."
MOVES_SHOWN_DAYS = 7
_STUDIES_KEPT, _REPORTS_KEPT, _SESSIONS_AT_ONCE = 3, 24, 100
_DRAWN = ("session", "kind", "task", "item", "position", "trial", "correct", "rt_ms", "interrupted")
"""Pages hold these columns of the trials, and those that tasks' views ask for."""


class DrawnTrials(NamedTuple):
    frame: pd.DataFrame
    seen: set[tuple[int, str]]
    """Each session in it, with the time of its last response."""


class OpenedStudy:
    """Each part is read when it is first needed, and kept until `refresh` finds a change.

    Parts that are first read inside one `with opened.reading():` show the same moment.
    """

    def __init__(
        self, path: Path, study_id: int, *, main_only: bool = False, pilots: bool = False
    ) -> None:
        """`main_only` keeps `report` to the main and primary measures, to save time. With
        `pilots`, the people are the study's pilots and nobody else."""
        self.path, self.id, self.main_only, self.pilots = path, study_id, main_only, pilots
        self.by: tuple[str, ...] = ()
        self.stamp: Stamp | None = None
        self.checked = datetime.now().astimezone()
        self.moved: list[str] = []
        """What a changed scorer has moved lately, or could not, in sentences."""
        self._db: Database | None = None
        self._reports: dict[object, Report] = {}
        self._drawn: DrawnTrials | None = None

    @classmethod
    def labelled(
        cls, path: Path, label: str, *, main_only: bool = False, pilots: bool = False
    ) -> Self:
        with reading(path) as db:
            return cls(path, labelled(db, label), main_only=main_only, pilots=pilots)

    def __reduce__(self) -> tuple[Callable[..., "OpenedStudy"], tuple[Path, int, bool]]:
        """Only its address travels, and the process that receives it has its own parts."""
        return kept_open, (self.path, self.id, self.pilots)

    @contextmanager
    def reading(self) -> Iterator[Database]:
        if self._db is not None:
            yield self._db
            return
        with reading(self.path) as self._db:
            try:
                yield self._db
            finally:
                self._db = None

    @property
    def db(self) -> Database:
        assert self._db is not None, "Use this inside `with opened.reading():`."
        return self._db

    def refresh(self) -> Self:
        """Forgets what the database has moved on from."""
        with self.reading() as db:
            latest = stamp(db, self.id, pilots=self.pilots)
        self.checked = datetime.now().astimezone()
        if latest == self.stamp:
            return self
        if self.stamp and self.stamp.erased != latest.erased:
            self._drawn = None
        self._reports.clear()
        for name, part in vars(OpenedStudy).items():
            if isinstance(part, cached_property):
                vars(self).pop(name, None)
        self.stamp = latest
        return self

    def update_scores(self) -> Self:
        """Stores what a changed scorer now gives, and notes what has moved."""
        with Store(self.path, create=False) as store:
            moves = update_scores(store, self.study)
            with store.reading() as db:
                moves = moves or logged_moves(db, self.id, MOVES_SHOWN_DAYS)
        self.moved = moved_in_words(self.study, moves) + not_scored_again(self.study)
        return self

    @cached_property
    def study(self) -> Study:
        with self.reading() as db:
            return load_study(db, self.id)

    @property
    def tasks(self) -> list[type[AnyTask]]:
        return [self.study.task_class(name) for name in self.study.task_names]

    @cached_property
    def dataset(self) -> Dataset:
        with self.reading() as db:
            return load_dataset(db, self.study, pilots=self.pilots)

    @cached_property
    def players(self) -> pd.DataFrame:
        """Those who count, each with their `group` and `who`."""
        return counted_players(self.dataset)

    @cached_property
    def looks(self) -> Looks:
        with self.reading() as db:
            return read_looks(db, self.players, pilots=self.pilots)

    @cached_property
    def trials(self) -> pd.DataFrame:
        with self.reading() as db:
            return load_trials(db, self.study, self.sessions)

    @cached_property
    def strategies(self) -> dict[str, Strategies]:
        """By task. They need every trial, so no report asks for them."""
        with self.reading() as db:
            return strategies_of(db, self.study, self.sessions)

    @cached_property
    def drawn_trials(self) -> pd.DataFrame:
        """The trials with only the columns that figures need. After a change, only the sessions
        that have gone on are read again."""
        columns = dict.fromkeys(_DRAWN)
        for task in self.tasks:
            if task.result_views:
                columns |= dict.fromkeys(getattr(result_views_of(task), "trial_columns", ()))
        if "trials" in vars(self):
            return self.trials.filter(list(columns))
        held, held_at = self._drawn or (None, set())
        with self.reading() as db:
            sessions = counted_sessions(db, self.study, pilots=self.pilots)
            seen = {(session.id, session.seen_at) for session in sessions}
            same = {session for session, _ in seen & held_at}
            due = [session for session in sessions if session.id not in same]
            parts = [] if held is None else [held[held["session"].isin(same)]]
            for start in range(0, max(len(due), 1), _SESSIONS_AT_ONCE):
                loaded = load_trials(db, self.study, due[start : start + _SESSIONS_AT_ONCE])
                parts.append(loaded.filter(list(columns)))
        frame = pd.concat([part for part in parts if len(part)] or parts[-1:], ignore_index=True)
        self._drawn = DrawnTrials(frame, seen)
        return frame

    @cached_property
    def report(self) -> Report:
        return build_report(self.scores(self.by), main_only=self.main_only)

    def contrasted(self, by: tuple[str, ...], *, main_only: bool = False) -> "OpenedStudy":
        """The study at this moment, for a `report` that is also contrasted by these."""
        if (by, main_only) == (self.by, self.main_only):
            return self
        other = OpenedStudy(self.path, self.id)
        vars(other).update(vars(self), dataset=self.dataset, by=by, main_only=main_only)
        vars(other).pop("report", None)
        return other

    def scores(self, by: tuple[str, ...]) -> ScoreSet:
        return study_scores(self.dataset, by, lambda text, who: self.secrets.redact(text, who))

    def report_on(
        self,
        only: tuple[str, ...],
        difficulties: tuple[str, ...],
        detail: bool,
        by: tuple[str, ...] | None = None,
    ) -> Report:
        """Part of the report. `build_report` says what the arguments mean. Without `by`, which
        may be empty, it has only the planned contrasts."""
        key = only, difficulties, detail, by
        if key not in self._reports:
            if len(self._reports) >= _REPORTS_KEPT:
                del self._reports[next(iter(self._reports))]
            self._reports[key] = build_report(
                self.scores(by or ()),
                only=only,
                difficulties=difficulties,
                detail=detail,
                explore=by is not None,
            )
        return self._reports[key]

    @cached_property
    def sessions(self) -> list[Session]:
        with self.reading() as db:
            return counted_sessions(db, self.study, pilots=self.pilots)

    def of_kind(self, kind: str) -> list[Session]:
        return [session for session in self.sessions if session.kind == kind]

    def runs_by_player(self, kind: str) -> dict[str, list[Session]]:
        runs: dict[str, list[Session]] = {}
        for session in self.of_kind(kind):
            runs.setdefault(session.player, []).append(session)
        return runs

    @property
    def simulated_note(self) -> list[str]:
        """For a file that describes the data, which holds them whether they count or not."""
        if self.pilots:
            return [ONLY_PILOTS]
        return [SIMULATED] if self.of_kind("simulated") else []

    @cached_property
    def rescored(self) -> list[str]:
        """All that changed scorers have ever moved, in sentences."""
        with self.reading() as db:
            scorings = all_moves(db, self.id)
        return [said for moves in scorings for said in moved_in_words(self.study, moves)]

    @cached_property
    def published(self) -> "Published":
        from analysis.export.study_copy import publish  # A report has no need of what it loads.

        return publish(self.study)

    @cached_property
    def secrets(self) -> Secrets:
        with self.reading() as db:
            return Secrets.of(db, self.study)


_kept: dict[tuple[Path, int, bool], OpenedStudy] = {}


def kept_open(path: Path, study_id: int, pilots: bool = False) -> OpenedStudy:
    """The study as this process last refreshed it, so that a page's parts show one moment."""
    key = path, study_id, pilots
    opened = _kept.pop(key, None) or OpenedStudy(path, study_id, pilots=pilots)
    _kept[key] = opened
    if len(_kept) > _STUDIES_KEPT:
        del _kept[next(iter(_kept))]
    return opened
