"""Every request that was sent to a model, and what came back."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, Literal

from sqlite_utils import Database

from experiment.store.database import now

Outcome = Literal[
    "answered",
    "cut_off",
    "empty",
    "filtered",
    "context_full",
    "truncated",
    "rate_limited",
    "timed_out",
    "unavailable",
    "rejected",
    "abandoned",
]
"""Only an `answered` exchange becomes a response. docs/models.md explains the others."""

Message = dict[str, str]


@dataclass(frozen=True)
class Exchange:
    step: int
    """The step of the session that was asked."""
    outcome: Outcome
    prompt: str
    """The new user message."""
    context: Sequence[Sequence[int]]
    """Ranges of steps, first and last included, whose answered exchanges were sent before it."""
    settings: Mapping[str, Any]
    """The rest of the request's body."""
    reply: str | None = None
    reasoning: str | None = None
    finish_reason: str | None = None
    prompt_tokens: int | None = None
    completion_tokens: int | None = None
    reasoning_tokens: int | None = None
    latency_ms: float | None = None
    details: Mapping[str, Any] = field(default_factory=dict)
    """Where they apply: `error`, `status`, `served_model`, `fingerprint`, `cached_tokens`,
    `refusal`, and `remembered`, if later requests did not carry the reply as it came."""
    at: str = field(default_factory=now)

    @property
    def turn(self) -> tuple[Message, Message]:
        """The two messages that stand for this exchange in later requests."""
        return (
            {"role": "user", "content": self.prompt},
            {"role": "assistant", "content": self.details.get("remembered", self.reply or "")},
        )


_NAMES = [column.name for column in fields(Exchange)]
_JSON = ("context", "settings", "details")
_OF_MODEL = "session in (select id from sessions where study = ? and kind = 'model' and player = ?)"
_INSERT = f"insert into exchanges (session, {', '.join(_NAMES)}) values (?{', ?' * len(_NAMES)})"


def add_exchange(db: Database, session_id: int, exchange: Exchange) -> None:
    row = vars(exchange)
    db.execute(_INSERT, [session_id, *(json.dumps(row[n]) if n in _JSON else row[n] for n in row)])


def exchanges_of(db: Database, session_id: int) -> list[Exchange]:
    """A session's exchanges, in the order that they happened."""
    return _select(db, "session = ? order by id", session_id)


def latest_exchange(db: Database, study_id: int, player: str) -> Exchange | None:
    newest = f"id = (select max(id) from exchanges where {_OF_MODEL})"
    return next(iter(_select(db, newest, study_id, player)), None)


def _select(db: Database, where: str, *values: object) -> list[Exchange]:
    rows = db.query(f"select {', '.join(_NAMES)} from exchanges where {where}", values)
    return [Exchange(**row | {name: json.loads(row[name]) for name in _JSON}) for row in rows]


def transcript(db: Database, session_id: int) -> Iterator[dict[str, Any]]:
    """A session's requests in order, failed ones too, as plain data that is safe to publish.

    Each has the fields of `Exchange`, and the `block`, `task`, `item` and `trial` of its step,
    which are None if that step was never answered.
    """
    place = ("block", "task", "item", "trial")
    rows = db.execute(
        f"select step, {', '.join(place)} from responses where session = ?", [session_id]
    )
    places = {step: dict(zip(place, rest, strict=True)) for step, *rest in rows}
    for exchange in exchanges_of(db, session_id):
        yield {**places.get(exchange.step, dict.fromkeys(place)), **vars(exchange)}


def messages_sent(exchange: Exchange, session: Sequence[Exchange]) -> list[Message]:
    """The request's messages, exactly as they were sent, rebuilt from its session's exchanges."""
    earlier = [
        message
        for other in session
        if other.outcome == "answered"
        and any(first <= other.step <= last for first, last in exchange.context)
        for message in other.turn
    ]
    return [*earlier, {"role": "user", "content": exchange.prompt}]


@dataclass
class Usage:
    """Requests by outcome, and the tokens that the server reported for them."""

    outcomes: dict[str, int] = field(default_factory=dict)
    prompt_tokens: int = 0
    completion_tokens: int = 0

    @property
    def answered(self) -> int:
        return self.outcomes.get("answered", 0)

    @property
    def unanswered(self) -> str:
        """Such as `2 cut off, 1 timed out`; empty if every request was answered."""
        return ", ".join(
            f"{count:,} {outcome.replace('_', ' ')}"
            for outcome, count in self.outcomes.items()
            if outcome != "answered"
        )

    def add(self, outcome: str, count: int, prompt: int | None, completion: int | None) -> None:
        self.outcomes[outcome] = self.outcomes.get(outcome, 0) + count
        self.prompt_tokens += prompt or 0
        self.completion_tokens += completion or 0


def usage_of(db: Database, study_id: int, player: str) -> Usage:
    """What all of a model's runs in a study have used."""
    usage = Usage()
    for row in db.execute(
        "select outcome, count(*), sum(prompt_tokens), sum(completion_tokens) from exchanges "
        f"where {_OF_MODEL} group by outcome",
        [study_id, player],
    ):
        usage.add(*row)
    return usage
