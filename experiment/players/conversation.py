"""Turns a session's steps into the messages that a model gets."""

from dataclasses import dataclass, field, replace

from experiment.players.settings import ModelSettings
from experiment.replies import without_reasoning
from experiment.session import Position
from experiment.store.exchanges import Exchange, Message

REASON_FIRST = (
    "Think it through first, step by step. Then end with one line that starts with 'Answer:' "
    "and holds only your answer."
)
NO_REPLY = "(no reply)"
"""Stands for an empty reply in later requests, since some servers refuse an empty message."""

COUNT_SLACK = 32
LEAST_CONTEXT = 500


def remembered(reply: str) -> str:
    """A reply as later requests carry it: less its reasoning, as the models' makers advise."""
    kept = without_reasoning(reply)
    if not kept.strip():
        return NO_REPLY
    return reply if kept == reply else kept.strip()


def response_in(exchange: Exchange) -> str:
    """What an answered exchange gives the task. A refusal that happens to hold the word of an
    option must not be read as choosing it."""
    return "" if exchange.details.get("refusal") else exchange.reply or ""


@dataclass
class _Thread:
    """What a model has been told in one conversation, and what it has yet to be told."""

    messages: list[Message] = field(default_factory=list)
    ranges: list[tuple[int, int]] = field(default_factory=list)
    unsent: list[str] = field(default_factory=list)
    words: int = 0
    first_count: int | None = None
    surplus: int | None = None
    """The most by which the server's count of a request's tokens has exceeded its words."""

    def copy(self) -> "_Thread":
        return replace(
            self, messages=[*self.messages], ranges=[*self.ranges], unsent=[*self.unsent]
        )


class Conversation:
    """Is shown every step in order, through `read` or else `prompt` and then `add`.

    Nothing is ever dropped to make room. With `task` memory each task starts afresh, and with
    `item` memory each item starts from where the task's instructions and practice left off.
    """

    def __init__(self, settings: ModelSettings) -> None:
        self._settings = settings
        self._thread = _Thread()
        self._briefed: _Thread | None = None
        self._task: str | None = None
        self._item: str | None = None
        self._last_step: int | None = None

    def read(self, at: Position) -> None:
        """Keeps a step that asks nothing, to go with the next prompt."""
        self._enter(at)
        self._thread.unsent.append(at.step.text)

    def prompt(self, at: Position) -> str:
        self._enter(at)
        closing = [REASON_FIRST] if self._settings.prompt == "reasoning" else []
        return "\n\n".join([*self._thread.unsent, at.step.text, *closing])

    @property
    def context(self) -> list[list[int]]:
        return [list(steps) for steps in self._thread.ranges]

    def messages(self, prompt: str) -> list[Message]:
        return [*self._thread.messages, {"role": "user", "content": prompt}]

    def add(self, exchange: Exchange) -> None:
        """Takes in the exchange that answered the last prompt."""
        thread = self._thread
        count = exchange.prompt_tokens or 0
        thread.first_count = thread.first_count or count
        if count >= LEAST_CONTEXT and (surplus := self._surplus(exchange)) >= 0:
            thread.surplus = max(surplus, thread.surplus or 0)
        thread.messages += exchange.turn
        thread.words += sum(len(message["content"].split()) for message in exchange.turn)
        thread.unsent.clear()
        follows = thread.ranges and thread.ranges[-1][1] == self._last_step
        thread.ranges.append((thread.ranges.pop()[0] if follows else exchange.step, exchange.step))
        self._last_step = exchange.step

    def was_truncated(self, exchange: Exchange) -> bool:
        """Whether the server's token count shows that it left out part of the conversation.

        Ollama and OpenRouter can do so without a word. Each word costs at least a token, so
        tokens less words cannot fall as a conversation grows. A count that never changes is a
        placeholder, and shows nothing.
        """
        thread = self._thread
        if thread.surplus is None or exchange.prompt_tokens in (None, 0, thread.first_count):
            return False
        return self._surplus(exchange) < thread.surplus - COUNT_SLACK

    def _surplus(self, exchange: Exchange) -> int:
        words = self._thread.words + len(exchange.prompt.split())
        return (exchange.prompt_tokens or 0) - words * 9 // 10

    def _enter(self, at: Position) -> None:
        memory, block = self._settings.memory, at.block
        if memory != "list" and block.task != self._task:
            self._task, self._item = block.task, None
            self._thread, self._briefed = _Thread(), None
        if memory == "item" and block.role == "item" and block.item and block.item.id != self._item:
            self._item = block.item.id
            self._briefed = self._briefed or self._thread
            self._thread = self._briefed.copy()
