"""Finds the participant who asks to be withdrawn, so that a researcher sees whom they erase."""

from dataclasses import dataclass

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.participants.recruiting import Identity, as_issued, session_of
from experiment.store.sessions import Session, find_sessions

BACKUPS_REMAIN = "Backups and exports made earlier still hold their answers: replace those."
LOG_REMAINS = (
    "Another program is reading the database, so the erased text may still be in its -wal file. "
    "Withdraw the same code again when that has finished."
)


@dataclass(frozen=True)
class Participant:
    code: str
    study: str
    """Its name, without the version."""
    description: str


def by_code(db: Database, code: str) -> Participant:
    found = find_sessions(db, "code = ?", as_issued(code))
    if not found:
        raise Refusal(
            f"No participant has the code {code[:40]!r}. It looks like K7QM-3XWD, and is on their "
            "last page and in the monitor. For a recruitment id or an entry code, choose that on "
            "the page, or add --id to the command."
        )
    return _described(db, found[0])


def by_id(db: Database, name: str, recruitment_id: str) -> Participant:
    """Somebody who left midway never saw their own code, but knows their id or entry code."""
    session = session_of(db, name, Identity("", recruitment_id.strip()))
    if session is None:
        raise Refusal(f"Nobody started {name} with the id or entry code {recruitment_id[:40]!r}.")
    return _described(db, session)


def _described(db: Database, session: Session) -> Participant:
    study = db.table("studies").get(session.study)
    label = f"{study['name']}@{study['version'] or 'draft'}"
    count = db.table("responses").count_where("session = ?", [session.id])
    held = f"{count:,} response{'s' * (count != 1)}"
    description = (
        f"{session.player} of {label} (started {session.started_at[:16].replace('T', ' ')} UTC, "
        f"{'already withdrawn' if session.status == 'withdrawn' else held})"
    )
    return Participant(session.code or "", study["name"], description)
