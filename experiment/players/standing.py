"""How a study's models and baselines stand, read from the record. Plain data, for a page."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.players.plans import Job, Plan, plan, runs_of
from experiment.players.scripted import run_baseline
from experiment.players.settings import methods_sentence
from experiment.store.database import Store
from experiment.store.exchanges import Exchange, Usage, latest_exchange, usage_of
from experiment.store.sessions import find_sessions
from experiment.store.studies import load_study
from experiment.study.design import Study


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
    )


def estimate(path: Path, study_id: int, job: Job) -> Plan:
    with Store(path, create=False) as store, store.reading() as db:
        return plan(db, load_study(db, study_id), job)


def baseline_runs(db: Database, study: Study) -> Counter[str]:
    runs = find_sessions(db, "study = ? and kind = 'baseline'", study.id)
    return Counter(run.player for run in runs)


def add_baselines(path: Path, study_id: int, names: Sequence[str]) -> int:
    with Store(path, create=False) as store:
        with store.reading() as db:
            study = load_study(db, study_id)
        return sum(run_baseline(store, study, name) for name in names)
