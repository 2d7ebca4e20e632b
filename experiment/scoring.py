"""Keeps a study's stored scores in step with its responses and its scorers."""

import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from math import isclose
from statistics import fmean

from pydantic_core import from_json
from sqlite_utils import Database

from experiment.replies.origin import logged_record
from experiment.session import condition_of, marker_of
from experiment.store.database import StorageFailure, Store
from experiment.store.scores import Moved, StoredScore, keep_scores, log_moves, stored_scores
from experiment.store.sessions import Session, find_sessions
from experiment.store.studies import keep_descriptions
from experiment.study.design import Study
from experiment.tasks.loading import blaming_tasks, scorer_version

_SECONDS_AT_ONCE = 0.25
"""How long to score before storing. The storing, which participants wait for, is far shorter."""
_SCORED = "select task, scorer, responses from scores where session = ?"


def scores_of(
    db: Database, study: Study, sessions: Iterable[Session], *, trials: bool = True
) -> Iterator[tuple[Session, list[StoredScore]]]:
    """Each session's scores as they stand now, in the order of play. It writes nothing: what
    is not stored, or is out of date, is worked out here."""
    scorers = _scorers(study)
    for session in sessions:
        stored = list(stored_scores(db, session.id, trials=trials))
        if _up_to_date(db, session, [(s.task, s.scorer, s.responses) for s in stored], scorers):
            yield session, stored
        else:
            yield session, _score(db, study, session)


def update_scores(store: Store, study: Study) -> list[Moved]:
    """Stores the scores that are missing or were made by another scorer, and says what moved.

    A file that cannot be written is left as it is, and `scores_of` still gives the right scores.
    """
    writable, moves = not store.read_only, _Moves()
    due: list[tuple[Session, list[StoredScore]]] = []

    def keep(*, last: bool = False) -> None:
        nonlocal writable
        try:
            if writable:
                with store.writing() as db:
                    for session, scores in due:
                        keep_scores(db, session, scores)
                    if last:
                        log_moves(db, study.id, moves.found())
                        keep_descriptions(db, study)
        except StorageFailure:  # Results can still be had from a file on a full disk.
            writable = False
        due.clear()

    scorers, kept_at = _scorers(study), time.monotonic()
    try:
        with store.reading() as db:
            for session in find_sessions(db, "study = ? and not pilot", study.id):
                stored = db.execute(_SCORED, [session.id]).fetchall()
                if not (stored or writable) or _up_to_date(db, session, stored, scorers):
                    continue
                due.append((session, _score(db, study, session)))
                moves.add(stored_scores(db, session.id), due[-1][1])
                if time.monotonic() - kept_at > _SECONDS_AT_ONCE:
                    keep()
                    kept_at = time.monotonic()
    finally:
        # Also when cut short, since the old scores of the sessions so far are gone.
        if moves.sessions:
            keep(last=True)
    return list(moves.found())


def moved_in_words(study: Study, moves: Sequence[Moved]) -> list[str]:
    """A sentence for each task."""
    by_task = defaultdict(list)
    for moved in moves:
        labels = {m.name: m.label for m in study.task_class(moved.task).measures}
        if moved.mean_before is None or moved.mean_after is None:
            means = ""
        else:
            means = f" (mean {moved.mean_before:.4g} before, {moved.mean_after:.4g} now)"
        if moved.measure:
            label = labels.get(moved.measure, moved.measure)
            what = f"{label} moved on {moved.changed:,} of {moved.compared:,} items"
        else:
            what = f"{moved.changed:,} of {moved.compared:,} replies are read or marked differently"
        by_task[moved.task].append(what + means)
    return [
        f"The scorer of {study.task_class(task).title} has changed, so its responses were scored "
        f"again: {'; '.join(parts)}."
        for task, parts in by_task.items()
    ]


def not_scored_again(study: Study) -> list[str]:
    """Somebody who has mended a scorer must not take the old scores for the new."""
    return [
        f"The scores of {task.title} are the stored ones, and no change to its code shows in "
        f"them, since that code is not loaded. {task.cure}"
        for task in study.stand_ins.values()
    ]


def _scorers(study: Study) -> dict[str, str]:
    """The version of each task whose code is at hand."""
    names = (name for name in study.items if name not in study.stand_ins)
    return {name: scorer_version(study.task_class(name)) for name in names}


def _up_to_date(
    db: Database,
    session: Session,
    stored: Sequence[tuple[str, str, int]],
    scorers: Mapping[str, str],
) -> bool:
    """`stored` holds rows of `_SCORED`."""
    counted = "select count(item) from responses where session = ?"
    (responses,) = db.execute(counted, [session.id]).fetchone()
    return responses == sum(scored for _, _, scored in stored) and all(
        scorers.get(task, scorer) == scorer for task, scorer, _ in stored
    )


def _score(db: Database, study: Study, session: Session) -> list[StoredScore]:
    mark, condition = marker_of(session), condition_of(study, session)
    texts: dict[tuple[str, str], list[str]] = {}
    for task, item, text in db.execute(
        "select task, item, response from responses where session = ? and item is not null "
        "order by step",
        [session.id],
    ):
        texts.setdefault((task, item), []).append(mark(text))
    kept = {(s.task, s.item): s for s in stored_scores(db, session.id)} if study.stand_ins else {}
    scores, begun = [], Counter[str]()
    for (name, item), given in texts.items():
        begun[name] += 1
        # A benchmark's model meets each item afresh, so the order of its log is no order of play.
        position = begun[name] if logged_record(given[0]) is None else 1
        old = kept.get((name, item))
        if name in study.stand_ins and old and old.responses == len(given):
            scores.append(old)
            continue
        with blaming_tasks():
            task = study.task(name, condition)
            scores.append(
                StoredScore.of(
                    session.id, task, study.item(name, item, session.list), position, given
                )
            )
    return scores


class _Moves:
    """Sets the new scores beside the old, wherever both are of the same responses."""

    def __init__(self) -> None:
        self.sessions = 0
        self._values: dict[tuple[str, str], list[tuple[float | None, float | None]]] = {}
        self._replies, self._reread = Counter[str](), Counter[str]()

    def add(self, stored: Iterable[StoredScore], scores: Iterable[StoredScore]) -> None:
        self.sessions += 1
        before = {(score.task, score.item, score.responses): score for score in stored}
        for new in scores:
            old = before.get((new.task, new.item, new.responses))
            if old is None or old.scorer == new.scorer:
                continue
            was, now = from_json(old.measures) or {}, from_json(new.measures) or {}
            for name in now or was:
                self._values.setdefault((new.task, name), []).append((was.get(name), now.get(name)))
            self._replies[new.task] += new.responses
            if old.trials != new.trials:
                pairs = zip(old.score.trials, new.score.trials, strict=True)
                self._reread[new.task] += sum(
                    (a.reading, a.correct) != (b.reading, b.correct) for a, b in pairs
                )

    def found(self) -> Iterator[Moved]:
        for (task, measure), pairs in self._values.items():
            if changed := sum(not _same(was, now) for was, now in pairs):
                before, after = map(_mean, zip(*pairs, strict=True))
                yield Moved(task, measure, changed, len(pairs), before, after)
        for task, changed in (+self._reread).items():
            yield Moved(task, "", changed, self._replies[task])


def _same(was: float | None, now: float | None) -> bool:
    return was == now or (was is not None and now is not None and isclose(was, now))


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None
