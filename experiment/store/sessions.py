"""Sessions and what is recorded in them. A session is one participant, or one run of a model."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass, fields, replace
from typing import Any, Literal, NamedTuple

from sqlite_utils import Database

from experiment.replies import READER
from experiment.store.bonuses import forget_payee
from experiment.store.database import now, salt
from experiment.store.rewriting import note_erasure

Kind = Literal["human", "model", "baseline", "simulated"]
Status = Literal["active", "finished", "stopped", "withdrawn"]


@dataclass(frozen=True)
class Session:
    id: int
    study: int
    kind: Kind
    player: str
    run: int
    list: int | None
    """None for an imported session that followed none of the study's lists."""
    pilot: bool
    """Pilots and previews count nowhere."""
    imported: bool
    status: Status
    """`stopped` and `finished` are set by the last response, after the debrief."""
    code: str | None
    """A participant's own code, by which they can be withdrawn later."""
    started_at: str
    seen_at: str
    details: Mapping[str, Any]
    """A person's `consent_version` and `device`, a model's settings, an import's source. `tasks`
    limits the session to some of its list's tasks; `condition` stands in for a missing list.
    `reader` numbers the reader of replies that it was played under."""
    site: str | None = None
    """Where it was recorded, if not here. It then takes no place here, and cannot go on here."""
    origin: str | None = None
    """What a merged session is known by: see `sites.origin_of`."""

    @property
    def completed(self) -> bool:
        """Whether it reached the end without stopping, even if it was withdrawn afterwards."""
        return self.status == "finished" or bool(self.details.get("completed"))


_COLUMNS = ", ".join(column.name for column in fields(Session))


class StoredResponse(NamedTuple):
    """A row of `responses`, less its session and time."""

    step: int
    """Counts the session's responses from 0."""
    block: str
    task: str | None
    item: str | None
    """Set only on scored trials: practice has none."""
    trial: int
    """Counts the block's responses from 1."""
    question: str | None
    response: str
    rt_ms: float | None = None
    input: str | None = None
    interrupted: bool = False
    """The page was reloaded or left while this step was showing, so `rt_ms` is not clean."""


def item_block(task: str, item: str) -> str:
    """The block that holds the responses to an item."""
    return f"item:{task}:{item}"


def create_session(
    db: Database,
    study_id: int,
    kind: Kind,
    player: str,
    *,
    list_number: int | None,
    run: int = 1,
    pilot: bool = False,
    imported: bool = False,
    code: str | None = None,
    details: Mapping[str, Any] | None = None,
) -> Session:
    values = [study_id, kind, player, run, list_number, pilot, imported, code, now(), now()]
    created = db.execute(
        f"insert into sessions ({_COLUMNS}) "
        "values (null, ?, ?, ?, ?, ?, ?, ?, 'active', ?, ?, ?, ?, null, null)",
        [*values, json.dumps({"reader": READER, **(details or {})})],
    )
    return find_sessions(db, "id = ?", created.lastrowid)[0]


def find_sessions(db: Database, where: str, *values: object) -> list[Session]:
    """The sessions that meet an SQL condition, oldest first."""
    rows = db.execute(f"select {_COLUMNS} from sessions where {where} order by id", values)
    return [_session(row) for row in rows]


def _session(row: tuple[Any, ...]) -> Session:
    values = list(row)
    values[6:8] = bool(row[6]), bool(row[7])  # `pilot` and `imported`
    values[12] = json.loads(row[12])  # `details`
    return Session(*values)


def next_player(db: Database, study_id: int, prefix: str) -> str:
    """The first name such as `P0007` that is free in a study."""
    stem = "rtrim(player, '0123456789')"  # Word for word as in the index `sessions_by_number`.
    highest = db.execute(
        f"select max(cast(substr(player, length({stem}) + 1) as integer)) from sessions "
        f"where study = ? and {stem} = ? and length(player) < 16",
        [study_id, prefix],
    ).fetchone()[0]
    return f"{prefix}{(highest or 0) + 1:04}"


def touch(db: Database, session_id: int, status: Status | None = None) -> None:
    """Notes that a session was heard from just now, and how it stands if that has changed."""
    db.execute("update sessions set seen_at = ? where id = ?", [now(), session_id])
    if status:
        db.execute("update sessions set status = ? where id = ?", [status, session_id])


def add_response(db: Database, session_id: int, response: StoredResponse) -> None:
    db.execute(
        "insert into responses values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        [session_id, *response, now()],
    )


def responses_of(db: Database, session_id: int) -> list[StoredResponse]:
    columns = ", ".join(StoredResponse._fields)
    rows = db.execute(
        f"select {columns} from responses where session = ? order by step", [session_id]
    )
    return list(map(StoredResponse._make, rows))


def add_event(
    db: Database,
    session_id: int,
    block: str,
    kind: str,
    ms: float | None = None,
    detail: str | None = None,
) -> None:
    """Logs `away` (for `ms`), `paste`, or `resume` (after a gap of `ms`, on device `detail`)."""
    db.execute(
        "insert into events values (null, ?, ?, ?, ?, ?, ?)",
        [session_id, block, kind, ms, detail, now()],
    )


def decide(db: Database, session_id: int, *, excluded: bool, reason: str) -> None:
    """Records a researcher's decision to exclude a session, or to take that back. The last one
    stands, and all are kept."""
    db.execute(
        "insert into decisions values (null, ?, ?, ?, ?)", [session_id, excluded, reason, now()]
    )


def withdrawn_name(db: Database, player: str) -> str:
    """What an imported person is called once withdrawn, since their name may be their id."""
    return f"withdrawn-{hashlib.sha256(f'{salt(db)}/{player}'.encode()).hexdigest()[:12]}"


def erase(db: Database, session_id: int) -> Session:
    """Withdraws a session: all that it said and did is deleted. Returns what is left of it.

    Its code, whether it was completed, and the digests of its token and recruitment id remain, so
    that the same person can still be paid and cannot start twice. Once this is committed,
    `Store.scrub` clears the deleted text from the disk.
    """
    [session] = find_sessions(db, "id = ?", session_id)
    details = {"completed": session.completed}
    player = session.player
    if session.kind == "human":
        note_erasure(db)
        if session.imported and session.status != "withdrawn":
            player = withdrawn_name(db, player)
    db.execute(
        "update sessions set status = 'withdrawn', player = ?, details = ? where id = ?",
        [player, json.dumps(details), session.id],
    )
    for table in ("responses", "scores", "events", "exchanges", "decisions"):
        db.execute(f"delete from {table} where session = ?", [session.id])
    db.execute(
        "update recruits set source = null, recruitment_id = null where session = ?", [session.id]
    )
    forget_payee(db, session.id)
    return replace(session, status="withdrawn", player=player, details=details)
