"""How a study's models and baselines stand, read from the record. Plain data, for a page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.players.baselines import run_baseline
from experiment.players.jobs.plans import Job, Plan, plan, runs_of
from experiment.players.settings import methods_sentence
from experiment.session import marker_of
from experiment.store.database import Store
from experiment.store.exchanges import Exchange, Usage, latest_exchange, usage_of
from experiment.store.sessions import erase, find_sessions
from experiment.store.studies import load_study
from experiment.study.design import Study
from experiment.tasks.contract import checked_score
from experiment.unreadable import MEASURE, is_notable, rate_in_words, why_it_matters

QUIET_SECONDS = 20
"""How long a server may say nothing before a researcher is told."""

_TRIALS = """select task, item, response from responses
    where session = ? and item is not null order by step"""


class Readability(NamedTuple):
    """Of a player's replies to scored trials."""

    unreadable: int
    replies: int
    follow_ups: int = 0

    def __str__(self) -> str:
        return f"Unreadable replies: {rate_in_words(self.unreadable, self.replies)}."

    def warning(self) -> str | None:
        notable = is_notable(self.unreadable, self.replies)
        return f"{self} {why_it_matters(self.follow_ups)}" if notable else None


@dataclass(frozen=True)
class Standing:
    player: str
    finished: int
    runs_left: int
    calls_left: int
    """An estimate. 0 if no job says how many runs are wanted."""
    usage: Usage
    latest: Exchange | None
    methods: str
    plan: Plan | None = None
    readability: Readability = field(default=Readability(0, 0))


def standings(path: Path, study_id: int, jobs: Mapping[str, Job]) -> list[Standing]:
    """Each model that has runs or a job, those with the latest job first."""
    with Store(path, create=False) as store, store.reading() as db:
        study = load_study(db, study_id)
        stored = find_sessions(db, "study = ? and kind = 'model' and not imported", study_id)
        players = dict.fromkeys([*reversed(list(jobs)), *(run.player for run in stored)])
        return [_standing(db, study, player, jobs.get(player)) for player in players]


def _standing(db: Database, study: Study, player: str, job: Job | None) -> Standing:
    runs = runs_of(db, study, player)
    states = Counter(run.status for run in runs)
    try:
        left = plan(db, study, job) if job else None
    except Refusal:  # Such as a yoked job whose participants have all withdrawn.
        left = None
    recent = max(runs, key=lambda run: run.seen_at, default=None)
    return Standing(
        player,
        states["finished"],
        len(left.pending) if left else states["active"],
        left.calls if left else 0,
        usage_of(db, study.id, player),
        latest_exchange(db, study.id, player),
        methods_sentence(recent.details) if recent else "",
        left,
        readability(db, study, player),
    )


def readability(db: Database, study: Study, player: str) -> Readability:
    unreadable = replies = follow_ups = 0
    for run in runs_of(db, study, player):
        condition, mark = study.trial_list(run.list or 0).condition, marker_of(run)
        given: dict[tuple[str, str], list[str]] = {}
        for task, item, text in db.execute(_TRIALS, [run.id]):
            given.setdefault((task, item), []).append(mark(text))
        for (task, item), texts in given.items():
            score = checked_score(
                study.task(task, condition), study.item(task, item, run.list), texts
            )
            unread = sum(trial.reading is None for trial in score.trials)
            unreadable += unread
            follow_ups += unread if (score.measures or {}).get(MEASURE) == 0 else 0
            replies += len(score.trials)
    return Readability(unreadable, replies, follow_ups)


def remove_unanswered(
    db: Database, study: Study, player: str, *, keep_replies: bool = False
) -> None:
    """Deletes a player that has answered nothing. With `keep_replies`, one that has replied at
    all stays too, even if it was always cut off."""
    sessions = runs_of(db, study, player)
    worth = "reply is not null" if keep_replies else "outcome = 'answered'"
    kept = f"select 1 from exchanges where session = ? and {worth}"
    if not any(r.imported or r.site or db.execute(kept, [r.id]).fetchone() for r in sessions):
        for session in sessions:
            erase(db, session.id)
            db.execute("delete from sessions where id = ?", [session.id])


def estimate(path: Path, study_id: int, job: Job) -> Plan:
    with Store(path, create=False) as store, store.reading() as db:
        return plan(db, load_study(db, study_id), job)


def baseline_runs(db: Database, study: Study) -> Counter[str]:
    runs = find_sessions(db, "study = ? and kind = 'baseline'", study.id)
    return Counter(run.player for run in runs)


def remove(path: Path, study_id: int, player: str) -> None:
    with Store(path, create=False) as store, store.writing() as db:
        remove_unanswered(db, load_study(db, study_id), player)


def add_baselines(path: Path, study_id: int, names: Sequence[str]) -> int:
    with Store(path, create=False) as store:
        with store.reading() as db:
            study = load_study(db, study_id)
        return sum(run_baseline(store, study, name) for name in names)
