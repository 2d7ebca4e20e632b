"""A study's stored responses, scored and laid out as tidy frames."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache
from math import nan
from typing import Any

import numpy as np
import pandas as pd
from pydantic_core import from_json
from sqlite_utils import Database

from analysis.exclusions import flag_players
from experiment.protocol import DEBRIEF, KEEP, Protocol
from experiment.scoring import scores_of
from experiment.session import condition_of, marker_of, protocol_of, reader_of
from experiment.signs import WATCHED, ClockCheck
from experiment.steps import Question
from experiment.store.sessions import Session, StoredResponse, find_sessions, responses_of
from experiment.store.sites import first_name, home_site
from experiment.study.design import Study
from experiment.tasks.base import Item, Score

WHO = ["session", "player", "kind", "run", "condition"]
WHAT = ["task", "item", "facet", "difficulty", "position"]
SITE = ["site", "site_player", "site_run"]
REPLIES = ["n_replies", "n_unreadable"]
_PLAYER = [
    *["list", "imported", "status", "minutes", "device", "consent_version", "data_use_confirmed"],
    *["comprehension_failed", "fast_share", "away_seconds", "pastes", "resumes", "decision"],
    *["reader", "attention_failed", "contradicted_times", "clock_contradicted", "automated"],
    "untyped",
]
_TRIAL = ["trial", "response", "reading", "correct", "rt_ms", "input", "interrupted"]
_GIVEN = ["trial", "response", "rt_ms", "input", "interrupted"]
_QUESTION = ["task", "block", "question", "response", "reading"]

# A large study has millions of responses, so each query takes only the columns that it needs.
_RESPONSES = f"""select task, item, {", ".join(_GIVEN)} from responses
    where session = ? and item is not null order by step"""
_ASIDES = f"""select task, block, question, response from responses
    where session = ? and item is null
    and (question is not null or block = '{DEBRIEF}' or block glob 'check:*'
        or block glob 'attention:*') order by step"""
# A step that was on the screen before a reload can be answered at once with no carelessness.
_FAST_SHARE = """select avg(rt_ms < ?) from responses
    where session = ? and item is not null and not interrupted"""

_Aside = tuple[str | None, str, str | None, str]
"""A row of `_ASIDES`: a response to a question, a check or the debrief."""


@dataclass(frozen=True)
class Dataset:
    """One version of one study. People who withdrew are in none of its frames."""

    study: Study
    players: pd.DataFrame
    """A row for each session, with a column for each of `exclusions.REASONS`, and `flagged`."""
    items: pd.DataFrame
    """A row for each session and item that it began: `WHO`, `WHAT`, `finished`, `REPLIES`, and a
    column for each measure, which is NaN where it does not apply. `position` counts a task's items
    from 1."""
    questions: pd.DataFrame
    """A row for each answer to a question outside the trials."""
    outcomes: Mapping[tuple[str, str], Mapping[int, Sequence[bool | None]]]
    """`Score.outcomes` of finished items, by task and item, and then by session."""
    withdrawn: int
    has_real_people: bool
    """Whether the database, in any study, holds a person. Then simulated ones never stand in."""
    pilots: bool = False
    """Whether its people are the pilots, and no others. Otherwise it holds no pilot."""


@dataclass(frozen=True)
class Played:
    """One session's responses to one item."""

    task: str
    item: Item
    position: int
    responses: Sequence[StoredResponse]
    """Their texts are marked with their origin, and so can be given to the task."""
    score: Score

    @property
    def what(self) -> dict[str, Any]:
        return dict(zip(WHAT, _what(self.task, self.item, self.position), strict=True))


def _whose(pilots: bool) -> str:
    """Pilots take the place of all other people, so the two are never in one result."""
    return "(pilot and not imported or kind in ('model', 'baseline'))" if pilots else "not pilot"


def withdrawn_sessions(db: Database, study: Study, *, pilots: bool = False) -> list[Session]:
    return find_sessions(db, f"study = ? and {_whose(pilots)} and status = 'withdrawn'", study.id)


def counted_sessions(db: Database, study: Study, *, pilots: bool = False) -> list[Session]:
    """In an order that does not depend on who came first, so that sums round alike."""
    where = f"study = ? and {_whose(pilots)} and status != 'withdrawn'"
    sessions = find_sessions(db, where, study.id)
    return sorted(sessions, key=lambda session: (session.kind, session.player, session.run))


def items_played(db: Database, study: Study, session: Session) -> Iterator[Played]:
    [(_, scores)] = scores_of(db, study, [session])
    by_item = {(score.task, score.item): score for score in scores}
    mark = marker_of(session)
    for (task, item), given in _by_item(responses_of(db, session.id)).items():
        marked = [row._replace(response=mark(row.response)) for row in given]
        scored = by_item[task, item]
        yield Played(
            task, study.item(task, item, session.list), scored.position, marked, scored.score
        )


def _by_item(responses: Sequence[StoredResponse]) -> dict[tuple[str, str], list[StoredResponse]]:
    by_item: dict[tuple[str, str], list[StoredResponse]] = {}
    for row in responses:
        if row.task is not None and row.item is not None:
            by_item.setdefault((row.task, row.item), []).append(row)
    return by_item


def load_dataset(db: Database, study: Study, *, pilots: bool = False) -> Dataset:
    players, items, questions = [], [], []
    own = {task: [each.name for each in study.task_class(task).measures] for task in study.items}
    # By task, the rows of its finished items, and their measures laid end to end.
    measured: dict[str, tuple[list[int], list[Any]]] = {task: ([], []) for task in own}
    outcomes: dict[tuple[str, str], dict[int, Sequence[bool | None]]] = {}
    logged, names, home = _logged(db, study), _names(study, "measures"), home_site(db)
    # Many people give the same answer. A reply's class says how it is to be read.
    read = lru_cache(maxsize=4096, typed=True)(_reading)
    sessions = counted_sessions(db, study, pilots=pilots)
    for session, scores in scores_of(db, study, sessions, trials=False):
        who = _who(study, session)
        for score in scores:
            what = _what(score.task, study.items[score.task][score.item], score.position)
            measures = from_json(score.measures)
            items.append((*who, *what, bool(measures), score.responses, score.unreadable))
            if measures:
                places, values = measured[score.task]
                places.append(len(items) - 1)
                values.extend(map(measures.get, own[score.task]))
                of_item = outcomes.setdefault((score.task, score.item), {})
                of_item[session.id] = from_json(score.outcomes)
        asides = db.execute(_ASIDES, [session.id]).fetchall()
        questions += [who + answer for answer in _answers(study, session, asides, read)]
        conduct = _conduct(db, study, session, asides) | logged.get(session.id, {})
        site = dict(zip(SITE, (session.site or home, *first_name(session)), strict=True))
        players.append(dict(zip(WHO, who, strict=True)) | conduct | site)
    item_frame = pd.DataFrame(items, columns=[*WHO, *WHAT, "finished", *REPLIES])
    table = np.full((len(items), len(names)), nan)
    for task, (places, values) in measured.items():
        columns = [names.index(name) for name in own[task]]
        rows = np.array(values, dtype=float).reshape(len(places), len(columns))
        table[np.ix_(places, columns)] = rows
    item_frame[names] = table
    types = dict.fromkeys(REPLIES, int) | {"finished": bool}
    item_frame = item_frame.astype(types)
    people = "select 1 from sessions where kind = 'human' and not pilot and status != 'withdrawn'"
    return Dataset(
        study=study,
        players=flag_players(
            study, pd.DataFrame(players, columns=WHO + _PLAYER + SITE), item_frame
        ),
        items=item_frame,
        questions=pd.DataFrame(questions, columns=WHO + _QUESTION),
        outcomes=outcomes,
        withdrawn=len(withdrawn_sessions(db, study, pilots=pilots)),
        has_real_people=db.execute(people).fetchone() is not None,
        pilots=pilots,
    )


def load_trials(
    db: Database, study: Study, sessions: Sequence[Session] | None = None
) -> pd.DataFrame:
    """A row for each response to an item, with the tasks' own columns. This frame is large, so it
    is not part of a `Dataset`."""
    own = _names(study, "trial_columns")
    items, sizes = [], []
    columns: dict[str, list[Any]] = {name: [] for name in (*_TRIAL, *own)}
    chosen = counted_sessions(db, study) if sessions is None else sessions
    for session, scores in scores_of(db, study, chosen):
        who, scored = _who(study, session), {(score.task, score.item): score for score in scores}
        by_item: dict[tuple[str, str], list[tuple[Any, ...]]] = {}
        for row in db.execute(_RESPONSES, [session.id]):
            by_item.setdefault(row[:2], []).append(row[2:])
        for (task, item), given in by_item.items():
            score = scored[task, item]
            items.append(who + _what(task, study.items[task][item], score.position))
            sizes.append(len(given))
            read = from_json(score.trials)
            values = (
                read["fields"] | read | dict(zip(_GIVEN, zip(*given, strict=True), strict=True))
            )
            for name, column in columns.items():
                column += values.get(name) or [nan] * len(given)
    shared = pd.DataFrame(items, columns=[*WHO, *WHAT])
    frame = shared.loc[shared.index.repeat(sizes)].reset_index(drop=True)
    for name in list(columns):
        frame[name] = pd.Series(columns.pop(name))
    return frame.astype({"correct": "boolean", "rt_ms": float, "interrupted": bool})


def _names(study: Study, declared: str) -> list[str]:
    columns = (
        column for task in study.items for column in getattr(study.task_class(task), declared)
    )
    return list(dict.fromkeys(column.name for column in columns))


def _who(study: Study, session: Session) -> tuple[Any, ...]:
    return session.id, session.player, session.kind, session.run, condition_of(study, session)


def _what(task: str, item: Item, position: int) -> tuple[Any, ...]:
    return task, item.id, item.facet, item.difficulty, position


def _answers(
    study: Study, session: Session, asides: Sequence[_Aside], read: Callable[..., str | None]
) -> Iterator[tuple[str | None, ...]]:
    """Rows of `_QUESTION`. `read` is `_reading`."""
    protocol, mark = protocol_of(study, session) if session.list else None, marker_of(session)
    for task, block, name, text in asides:
        if name is not None:
            reading = read(protocol, block, name, mark(text)) if protocol else None
            yield task, block, name, text, reading


def _reading(protocol: Protocol, block: str, name: str, text: str) -> str | None:
    asked, marked = _asked_in(protocol)
    if block in marked:
        return marked[block]([text]).trials[0].reading
    question = asked.get((block, name))
    return question.read(text) if question else None


@lru_cache(maxsize=256)
def _asked_in(
    protocol: Protocol,
) -> tuple[dict[tuple[str, str], Question], dict[str, Callable[[Sequence[str]], Score]]]:
    """Its questions by block and name, and the scorers of its attention checks by block."""
    asked = {(block.name, q.name): q for block in protocol.blocks for q in block.questions}
    return asked, {block.name: block.score for block in protocol.blocks if block.score}


def _conduct(
    db: Database, study: Study, session: Session, asides: Sequence[_Aside]
) -> dict[str, Any]:
    history: dict[str, list[str]] = {}
    mark = marker_of(session)
    for _, block, _, text in asides:
        history.setdefault(block, []).append(mark(text))
    (fast,) = db.execute(_FAST_SHARE, [study.spec.exclusions.fast_ms, session.id]).fetchone()
    sat = session.kind == "human" and not session.imported
    lasted = datetime.fromisoformat(session.seen_at) - datetime.fromisoformat(session.started_at)
    return {
        "list": session.list,
        "imported": session.imported,
        "status": session.status,
        "reader": reader_of(session),
        "minutes": round(lasted.total_seconds() / 60, 1) if sat else None,
        "device": session.details.get("device"),
        "consent_version": session.details.get("consent_version"),
        "data_use_confirmed": KEEP in history.get(DEBRIEF, ()) if sat else None,
        "comprehension_failed": bool(session.list)
        and protocol_of(study, session).failed_check(history),
        "attention_failed": bool(session.list) and protocol_of(study, session).inattentive(history),
        "fast_share": fast if session.kind in ("human", "simulated") else None,
        **dict.fromkeys(("away_seconds", "pastes", "resumes"), 0 if sat else None),
        **(_signs(db, session) if sat else {}),
        # What a paper pack said of an imported player, which their responses alone cannot tell.
        **session.details.get("conduct", {}),
    }


def _signs(db: Database, session: Session) -> dict[str, Any]:
    clock = ClockCheck()
    clock.catch_up(db, session)
    return clock.columns | (
        {"automated": False, "untyped": 0} if session.details.get(WATCHED) else {}
    )


def _logged(db: Database, study: Study) -> dict[int, dict[str, Any]]:
    """What the event log and researchers' decisions say of each session."""
    events = db.query(
        """select session,
            total(ms) filter (where kind = 'away' and block not like 'break:%'
                and block != :debrief) / 1000 as away_seconds,
            count(*) filter (where kind = 'paste') as pastes,
            count(*) filter (where kind = 'resume') as resumes
        from events where session in (select id from sessions where study = :study)
        group by session""",
        {"study": study.id, "debrief": DEBRIEF},
    )
    logged = {row["session"]: row for row in events}
    for session, automated, untyped in db.execute(
        """select session, max(kind = 'automation'), sum(kind = 'untyped') from events
        where kind in ('automation', 'untyped')
            and session in (select id from sessions where study = ?) group by session""",
        [study.id],
    ):
        logged[session] |= {"automated": bool(automated), "untyped": untyped}
    for session, excluded, reason in db.execute(
        "select session, excluded, reason from decisions order by at, id"
    ):
        logged.setdefault(session, {})["decision"] = reason if excluded else None
    return logged
