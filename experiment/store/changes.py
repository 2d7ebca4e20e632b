"""Tells cheaply whether a study's data have changed, and what a new scorer moved."""

from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from sqlite_utils import Database

from experiment.store.database import now
from experiment.store.scores import Moved


class Stamp(NamedTuple):
    """Differs between two moments if anything that a result rests on does."""

    urgent: tuple[float, ...]
    """Withdrawals, researchers' decisions and the first real person."""
    routine: tuple[float | str | None, ...]

    @property
    def erased(self) -> float:
        return self.urgent[0]


def stamp(db: Database, study_id: int, *, pilots: bool = False) -> Stamp:
    found = db.execute(
        """select total(status = 'withdrawn'),
            (select total(id) from decisions where session in
                (select id from sessions where study = :study)),
            exists (select 1 from sessions
                where kind = 'human' and not pilot and status != 'withdrawn'),
            (select count(*) from moves where study = :study),
            count(*), total(status = 'active'), total(imported),
            total(id), group_concat(distinct site), (select value from meta where key = 'site'),
            max(started_at), max(seen_at) filter (where imported),
            total((select max(step) + 1 from responses where session = s.id)),
            total((select count(*) from events where session = s.id))
        from sessions s where study = :study and (not pilot or :pilots)""",
        {"study": study_id, "pilots": pilots},
    ).fetchone()
    return Stamp(found[:3], found[3:])


def logged_moves(db: Database, study_id: int, days: float) -> list[Moved]:
    """What the latest scoring of each task moved, if that was within so many days."""
    rows = db.execute(
        """select task, measure, changed, compared, mean_before, mean_after from moves m
        where study = ?1 and at > ?2 and julianday(at) >
            (select julianday(max(at), '-1 second') from moves where study = ?1 and task = m.task)
        order by rowid""",
        [study_id, now(days * 24 * 60)],
    )
    return [Moved(*row) for row in rows]


def all_moves(db: Database, study_id: int) -> list[list[Moved]]:
    """What each scoring moved, oldest first."""
    rows = db.execute(
        """select at, task, measure, changed, compared, mean_before, mean_after from moves
        where study = ? order by rowid""",
        [study_id],
    )
    return [[Moved(*row[1:]) for row in own] for _, own in groupby(rows, itemgetter(0))]
