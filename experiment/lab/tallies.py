"""Follows one participant from tick to tick, reading each response once."""

from dataclasses import dataclass, field

from pydantic_core import from_json
from sqlite_utils import Database

from experiment.protocol import DEBRIEF, STOP, Protocol, SessionBlock, protocol_for
from experiment.scoring import scores_of
from experiment.session import marker_of
from experiment.signs import ClockCheck
from experiment.store.scores import stored_scores
from experiment.store.sessions import find_sessions, item_block
from experiment.study.design import Study

_PLACES = {
    "demographics": "Demographics",
    "closing": "Closing questions",
    DEBRIEF: "Debrief",
    "instructions": "instructions",
    "practice": "practice",
    "check": "check",
    "attention": "attention check",
    "break": "break",
    "questions": "questions",
}


@dataclass
class Tally:
    study: Study
    list_number: int
    read: int = 0
    """How many responses have been taken in."""
    timed: int = 0
    fast: int = 0
    failed_check: bool = False
    stopped: bool = False
    place: str = ""
    progress: float = 0.0
    learned: dict[str, dict[str, object]] = field(default_factory=dict)
    """By block, a row of the item frame with the task's learning check."""
    _history: dict[str, list[str]] = field(default_factory=dict)
    _latest: str | None = None
    inattentive: bool = False
    clock: ClockCheck = field(default_factory=ClockCheck)

    @property
    def protocol(self) -> Protocol:
        return protocol_for(self.study, self.list_number, "human")

    def catch_up(self, db: Database, session: int) -> None:
        rows = db.execute(
            "select block, response, iif(item is null or interrupted, null, rt_ms) from responses "
            "where session = ? and step >= ? order by step",
            [session, self.read],
        ).fetchall()
        [stored] = find_sessions(db, "id = ?", session)
        self.clock.catch_up(db, stored)
        mark = marker_of(stored)
        for block, response, rt_ms in rows:
            self._history.setdefault(block, []).append(mark(response))
            self._latest = block
            if rt_ms is not None:
                self.timed += 1
                self.fast += rt_ms < self.study.spec.exclusions.fast_ms
        self.read += len(rows)
        self.stopped = STOP in self._history
        touched = {row[0] for row in rows}
        found = self.protocol.next(self._history, self._latest)
        # Nothing is stored of a pilot's scores, or of an older file's until it is scored again.
        scores = list(stored_scores(db, session, trials=False))
        begun = (each for each in self.protocol.blocks if each.name in self._history)
        if len(scores) < sum(each.scored and not (found and found[0] is each) for each in begun):
            [(_, scores)] = scores_of(db, self.study, [stored], trials=False)
        self.learned |= {
            item_block(score.task, score.item): {"task": score.task, check: measures.get(check)}
            for score in scores
            if (check := self.study.task_class(score.task).learning_check)
            and (measures := from_json(score.measures))
        }
        if any(name.startswith("check:") for name in touched):
            self.failed_check = self.protocol.failed_check(self._history)
        if any(name.startswith("attention:") for name in touched):
            self.inattentive = self.protocol.inattentive(self._history)
        self.place = self._place_of(found[0]) if found else "Done"
        self.progress = self.protocol.progress(*found) if found else 1.0
        if found is None:
            self._history = {}

    def _place_of(self, block: SessionBlock) -> str:
        if block.task is None:
            return _PLACES.get(block.name, "Break")
        title = self.study.task_class(block.task).title
        if block.role == "item" and block.item:
            ids = self.study.trial_list(self.list_number).parts[block.task]
            return f"{title}: {ids.index(block.item.id) + 1} of {len(ids)}"
        return f"{title}: {_PLACES.get(block.role, block.role)}"
