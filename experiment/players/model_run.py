"""One run of a model: its session, its conversation, and how an exchange enters the record."""

from collections.abc import Mapping
from typing import Any

from sqlite_utils import Database

from experiment.players.conversation import Conversation, response_in
from experiment.players.settings import ModelSettings
from experiment.session import Answer, Sitting
from experiment.store.exchanges import Exchange, add_exchange, exchanges_of
from experiment.store.sessions import Session
from experiment.study.design import Study


class ModelRun:
    """Always stands at a step that asks something, or at the end."""

    def __init__(
        self, db: Database, study: Study, session: Session, settings: ModelSettings
    ) -> None:
        """Takes the run up where the record leaves it, in the caller's transaction."""
        self.sitting = Sitting.load(db, study, session)
        self.conversation = Conversation(settings)
        answered = {e.step: e for e in exchanges_of(db, session.id) if e.outcome == "answered"}
        for at, _ in self.sitting.replay():
            if at.index in answered:
                self.conversation.prompt(at)
                self.conversation.add(answered[at.index])
            else:
                self.conversation.read(at)
        self._read_on(db)

    def question(self, body: Mapping[str, Any]) -> Exchange | None:
        """The next request, as it is recorded if its reply is never awaited. None at the end."""
        if (at := self.sitting.position) is None:
            return None
        prompt = self.conversation.prompt(at)
        return Exchange(at.index, "abandoned", prompt, self.conversation.context, body)

    def record(self, db: Database, exchange: Exchange) -> None:
        """Stores an exchange, and in the same transaction the response that it gave, if any."""
        add_exchange(db, self.sitting.session.id, exchange)
        if exchange.outcome == "answered":
            self.sitting.submit(db, exchange.step, Answer(response_in(exchange)))
            self.conversation.add(exchange)
            self._read_on(db)

    def _read_on(self, db: Database) -> None:
        while (at := self.sitting.position) is not None and not at.step.asks:
            self.conversation.read(at)
            self.sitting.submit(db, at.index, Answer(""))
