"""A log in the terms that all the tools share: conversations, each with the model's replies."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

FAILED = "it ended in an error"
CUT_OFF = "a reply was cut off, or a limit was reached"
NO_REPLY = "it holds no reply"
LIKELIHOODS = "it holds likelihoods and no reply"

_ID_FIELDS = ("yoked_item", "item", "item_id", "scenario_id", "problem_id", "id")
_SAMPLING = (
    *("reasoning_effort", "reasoning_tokens", "reasoning_mode", "reasoning_history", "effort"),
    *("reasoning", "thinking", "chat_template_kwargs", "verbosity"),
    "answers_by",
    *("top_p", "top_k", "min_p", "frequency_penalty", "presence_penalty", "repetition_penalty"),
)
_TRIAL_FIELDS = ("yoked_trial", "trial", "trial_num")


@dataclass(frozen=True)
class Message:
    role: str
    text: str
    generated: bool
    """False for a worked example that was put in the model's mouth."""
    pictured: bool = False


class Turn(NamedTuple):
    prompt: str
    """What the model was told since it last spoke."""
    reply: str


@dataclass(frozen=True)
class Sample:
    where: str
    repeat: int
    """Counts the tool's epochs or rollouts from 1."""
    messages: Sequence[Message]
    fields: Mapping[str, Any] = field(default_factory=dict)
    """Its row of the dataset, or its metadata."""
    failure: str | None = None
    """Why it is no answer, if it is none."""
    likelihoods: Mapping[str, float] = field(default_factory=dict)
    """Of each continuation that was tried in place of a reply, which is then empty."""

    @property
    def ids(self) -> list[str]:
        values = (self.fields.get(name) for name in _ID_FIELDS)
        return [str(value) for value in values if isinstance(value, str | int)]

    @property
    def trial(self) -> int | None:
        values = (self.fields.get(name) for name in _TRIAL_FIELDS)
        return next((value for value in values if isinstance(value, int)), None)

    @property
    def condition(self) -> str:
        return str(self.fields.get("yoked_condition") or "")

    def turns(self) -> list[Turn]:
        """Of several replies in a row, as a model that uses tools gives, the last one counts."""
        turns: list[Turn] = []
        told: list[str] = []
        for message in self.messages:
            if message.role == "user":
                told.append(message.text)
            elif message.role == "assistant":
                if message.generated and told:
                    turns.append(Turn("\n\n".join(told), message.text))
                elif message.generated and turns:
                    turns[-1] = Turn(turns[-1].prompt, message.text)
                told = []
        return turns


@dataclass(frozen=True)
class Log:
    tool: str
    model: str | None
    samples: Iterable[Sample]
    temperature: float | None = None
    unnamed: str = "it does not name its model"
    """Why `model` is None, if it is."""
    note: str | None = None
    settings: Mapping[str, Any] = field(default_factory=dict)
    """What the model was asked to generate with."""


def messages_of(given: object, generated: bool, role: str = "user") -> list[Message]:
    """Chat messages as the tools write them, or one bare text in the voice of `role`."""
    if isinstance(given, str):
        return [Message(role, given, generated)]
    chat = [(str(m.get("role")), m.get("content")) for m in map(as_object, as_list(given))]
    return [Message(who, text_of(said), generated, has_picture(said)) for who, said in chat]


def has_picture(content: object) -> bool:
    kinds = (as_object(part).get("type") for part in as_list(content))
    return any(kind in ("image", "image_url", "input_image") for kind in kinds)


def text_of(content: object) -> str:
    """A message's text. Reasoning and images are left out, and so is a refusal, which may
    hold the word of an option by chance."""
    if isinstance(content, str):
        return content
    parts = (part for part in map(as_object, as_list(content)) if not part.get("refusal"))
    return "\n".join(str(part.get("text", "")) for part in parts if part.get("type") == "text")


def as_object(value: object) -> Mapping[str, Any]:
    """Tools leave out what they lack, or write null for it."""
    return value if isinstance(value, dict) else {}


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else []


def as_name(value: object) -> str | None:
    return value.strip() or None if isinstance(value, str) else None


def sampling_in(settings: Mapping[str, Any]) -> dict[str, Any]:
    """Beside the temperature, the settings that make one model a different player.

    The limit on tokens is not one: a reply that met it is left out, and may be tried again.
    """
    given = {**as_object(settings.get("extra_body")), **settings}
    return {name: given[name] for name in _SAMPLING if given.get(name) is not None}


def temperature_in(settings: object) -> float | None:
    value = as_object(settings).get("temperature")
    return float(value) if isinstance(value, int | float) and 0 <= value < 1000 else None
