"""A session in progress. People, models and baselines all answer through `ActiveSession.submit`."""

import logging
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

from sqlite_utils import Database

from experiment.errors import Refusal
from experiment.language import speaking, tr
from experiment.protocol import DEBRIEF, STOP, BrokenStep, Protocol, SessionBlock, protocol_for
from experiment.replies import FIRST_READER, marker
from experiment.replies.origin import as_live
from experiment.steps import Step
from experiment.store.scores import StoredScore, keep_scores
from experiment.store.sessions import Session, Status, StoredResponse, add_response, touch
from experiment.study.design import Study
from experiment.tasks.loading import BrokenTask, blaming_tasks, is_built_in, log_once


def _halted(study: Study) -> Step:
    with speaking(study.words):
        text = tr(
            "It is not your fault, and your answers so far are saved. Please tell the "
            "researcher. Once it is put right, this link will bring you back to where you were."
        )
        return Step("message", {"title": tr("The study cannot go on just now"), "text": text}, "")


@dataclass(frozen=True)
class Position:
    """Where a session stands. Only `index` and the step's renderings may reach the player."""

    index: int
    """How many responses came before."""
    block: SessionBlock
    step: Step
    responses: Sequence[str]
    """The earlier responses in this block."""
    fault: BrokenTask | None = None
    """Why the task gave no step. What led here is kept, and a person can still stop or withdraw."""


@dataclass(frozen=True)
class Answer:
    text: str
    rt_ms: float | None = None
    input: str | None = None
    interrupted: bool = False


def protocol_of(study: Study, session: Session) -> Protocol:
    if session.list is None:
        raise Refusal(f"{session.player} was imported, and followed none of the study's lists.")
    tasks = session.details.get("tasks")
    return protocol_for(study, session.list, session.kind, tuple(tasks) if tasks else None)


def condition_of(study: Study, session: Session) -> str:
    if session.list is None:
        return str(session.details.get("condition", ""))
    return study.trial_list(session.list).condition


def reader_of(session: Session) -> int:
    """The number of the reader that a session is played under."""
    return int(session.details.get("reader", FIRST_READER))


def marker_of(session: Session) -> Callable[[str], str]:
    """What to pass a session's stored responses through, before a task or question gets them."""
    return marker(session.kind, reader_of(session))


class ActiveSession:
    """A session with its responses so far. After a failed transaction, load it again."""

    def __init__(self, study: Study, session: Session, given: Sequence[tuple[str, str]] = ()):
        """`given` holds each stored response's block and text, in order."""
        self.study = study
        self.session = session
        self.protocol = protocol_of(study, session)
        self.history: dict[str, list[str]] = {}
        self._blocks: list[str] = []
        """That of each response, in order."""
        self._mark = marker_of(session)
        for block, text in given:
            self._advance(block, text)

    @classmethod
    def load(cls, db: Database, study: Study, session: Session) -> Self:
        rows = db.execute(
            "select block, response from responses where session = ? order by step", [session.id]
        )
        return cls(study, session, rows.fetchall())

    @property
    def answered(self) -> int:
        return len(self._blocks)

    @cached_property
    def position(self) -> Position | None:
        """What the player faces now, or None once the session is over."""
        if self.session.status != "active":
            return None
        try:
            found = self.protocol.next(self.history, self._blocks[-1] if self._blocks else None)
        except BrokenStep as fault:
            return Position(self.answered, fault.block, _halted(self.study), (), fault)
        if found is None:
            return None
        block, step = found
        return Position(self.answered, block, step, tuple(self.history.get(block.name, ())))

    def submit(self, db: Database, index: int, answer: Answer) -> bool:
        """Records the answer to step `index`, in the caller's transaction.

        Nothing is stored, and the result is False, if that is not the current step: so a response
        that is sent twice, or from a stale tab, does no harm.
        """
        at = self.position
        if at is None or at.index != index:
            return False
        if at.fault:
            raise at.fault
        question = at.step.name or None if at.block.questions else None
        if at.block.score and at.block.item and not at.responses:
            question = at.block.item.id
        response = StoredResponse(
            step=index,
            block=at.block.name,
            task=at.block.task,
            item=at.block.item.id if at.block.item and at.block.scored else None,
            trial=len(at.responses) + 1,
            question=question,
            # A lone surrogate, which JSON can carry, cannot be stored as UTF-8.
            response=as_live(answer.text.encode(errors="replace").decode()),
            rt_ms=answer.rt_ms,
            input=answer.input,
            interrupted=answer.interrupted,
        )
        self._record(db, at.block, response)
        return True

    def stop(self, db: Database) -> None:
        """Leaves the rest of the tasks undone and goes to the debrief."""
        at = self.position
        if at is not None and at.block.name != DEBRIEF:
            self._record(db, at.block, StoredResponse(at.index, STOP, None, None, 1, None, ""))

    def replay(self) -> Iterator[tuple[Position, str]]:
        """Each step that was answered, as it was put, with its response."""
        earlier = ActiveSession(self.study, replace(self.session, status="active"))
        texts = {block: map(str, responses) for block, responses in self.history.items()}
        for block in self._blocks:
            text = next(texts[block])
            if block != STOP and earlier.position is not None:
                if earlier.position.fault:
                    raise earlier.position.fault
                yield earlier.position, text
            earlier._advance(block, text)

    def _record(self, db: Database, block: SessionBlock, response: StoredResponse) -> None:
        add_response(db, self.session.id, response)
        self._advance(response.block, response.response)
        status: Status | None = None
        if self.position is None:
            status = "stopped" if STOP in self.history else "finished"
            self.session = replace(self.session, status=status)
        touch(db, self.session.id, status)
        if block.scored and block.name in self.history and not self.session.pilot:
            self._keep_score(db, block)

    def _keep_score(self, db: Database, block: SessionBlock) -> None:
        """Scores an item as it ends. A lab's own task is scored at every response, since its code
        may not be at hand when an item that was left unfinished is analysed."""
        assert block.task and block.item
        task = self.study.task(block.task, condition_of(self.study, self.session))
        if self.position and self.position.block is block and is_built_in(type(task)):
            return
        dealt = [each for each in self.protocol.blocks if each.scored and each.task == block.task]
        position = [each.name for each in dealt].index(block.name) + 1
        try:
            with blaming_tasks():
                score = StoredScore.of(
                    self.session.id, task, block.item, position, self.history[block.name]
                )
        # The response is kept whatever a scorer does. The next analysis scores it again.
        except BrokenTask as fault:
            log_once(f"Responses are being kept, but not scored. {fault}")
        except Exception:
            logging.getLogger("yoked").exception("%s could not be scored.", block.item.id)
        else:
            keep_scores(db, self.session, [score])

    def _advance(self, block: str, text: str) -> None:
        self._blocks.append(block)
        self.history.setdefault(block, []).append(self._mark(text))
        vars(self).pop("position", None)
