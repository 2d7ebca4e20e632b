"""Stored scores. They can always be worked out again from the responses, which are the record."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Self

from pydantic_core import from_json, to_json
from sqlite_utils import Database

from experiment.store.database import now
from experiment.store.sessions import Session
from experiment.tasks.base import AnyTask, Item, Score, Trial
from experiment.tasks.contract import checked_score
from experiment.tasks.loading import scorer_version


class StoredScore(NamedTuple):
    """A row of `scores`: one session's responses to one item. The last three are JSON."""

    session: int
    task: str
    item: str
    position: int
    """Counts the session's items of this task from 1."""
    scorer: str
    responses: int
    unreadable: int
    measures: str
    """By name; null while the item is unfinished."""
    outcomes: str
    trials: str
    """A list for each of `reading` and `correct`, and under `fields` one for each of the task's
    own columns. Empty where it was not asked for."""

    @classmethod
    def of(
        cls, session: int, task: AnyTask, item: Item, position: int, responses: Sequence[str]
    ) -> Self:
        score = checked_score(task, item, responses)
        trials = score.trials
        readings = [trial.reading for trial in trials]
        names = dict.fromkeys(name for trial in trials for name in trial.fields)
        columns = {
            "reading": readings,
            "correct": [trial.correct for trial in trials],
            "fields": {name: [_cell(trial.fields.get(name)) for trial in trials] for name in names},
        }
        measures = {n: v if v is None else float(v) for n, v in (score.measures or {}).items()}
        encoded = map(_json, (measures or None, list(score.outcomes), columns))
        what = session, task.name, item.id, position, scorer_version(type(task))
        return cls(*what, len(trials), readings.count(None), *encoded)

    @property
    def score(self) -> Score:
        columns = from_json(self.trials)
        trials = [
            Trial(reading, correct, {name: own[n] for name, own in columns["fields"].items()})
            for n, (reading, correct) in enumerate(
                zip(columns["reading"], columns["correct"], strict=True)
            )
        ]
        return Score(trials, from_json(self.measures), from_json(self.outcomes))


_INSERT = f"insert into scores ({', '.join(StoredScore._fields)}, first_step)"


@dataclass(frozen=True)
class Moved:
    """What a new scorer changed in one of a task's measures, or in how replies are read."""

    task: str
    measure: str
    """Empty for the reading of replies."""
    changed: int
    compared: int
    """Items, or replies."""
    mean_before: float | None = None
    mean_after: float | None = None


def _json(value: object) -> str:
    return to_json(value, inf_nan_mode="null", fallback=_plain).decode()


def _cell(value: object) -> object:
    """A table's cell holds one value, so a list that a lab's task gives is kept as JSON text."""
    return _json(value) if isinstance(value, (list, tuple, set, dict)) else value


def _plain(number: Any) -> Any:
    """A lab's task may well give NumPy's numbers."""
    return number.tolist()


def stored_scores(db: Database, session_id: int, *, trials: bool = True) -> Iterator[StoredScore]:
    """In the order of play. Their trials are most of what is stored."""
    columns = ", ".join([*StoredScore._fields[:-1], "trials" if trials else "''"])
    rows = db.execute(
        f"select {columns} from scores where session = ? order by first_step", [session_id]
    )
    return map(StoredScore._make, rows)


def keep_scores(db: Database, session: Session, scores: Iterable[StoredScore]) -> None:
    """Scores worked out from an older snapshot neither replace newer ones nor outlive a
    withdrawal."""
    updates = ", ".join(f"{name} = excluded.{name}" for name in StoredScore._fields[3:])
    marks = ", ".join("?" for _ in StoredScore._fields)
    db.conn.executemany(
        f"{_INSERT} select {marks}, "
        "(select min(step) from responses where session = ?1 and task = ?2 and item = ?3) "
        "from sessions where id = ?1 and started_at = ? and status != 'withdrawn' "
        f"on conflict (session, task, item) do update set {updates} "
        "where excluded.responses >= responses",
        [(*score, session.started_at) for score in scores],
    )


def copy_scores(db: Database, source: int, target: int, tasks: Iterable[str]) -> None:
    """Hands these tasks' scores to a session that was given the same responses to their items."""
    db.conn.executemany(
        f"{_INSERT} select ?2, {', '.join(StoredScore._fields[1:])}, first_step "
        "from scores s where session = ?1 and task = ?3 and responses = "
        "(select count(*) from responses where session = ?2 and task = ?3 and item = s.item)",
        [(source, target, task) for task in tasks],
    )


def log_moves(db: Database, study_id: int, moves: Iterable[Moved]) -> None:
    at = now()
    db.conn.executemany(
        "insert into moves values (?, ?, ?, ?, ?, ?, ?, ?)",
        [(study_id, *vars(moved).values(), at) for moved in moves],
    )
