"""What a participant's browser may send, with the limits on each part."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from experiment.participants.recruiting import MAX_ID_LENGTH

MAX_RESPONSE_LENGTH = 2000
_A_YEAR_MS = 365 * 24 * 3600 * 1000

Milliseconds = Annotated[float, Field(ge=0, le=_A_YEAR_MS)]
Short = Annotated[str, Field(max_length=MAX_ID_LENGTH)]


class Part(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Event(Part):
    kind: Literal["away", "paste", "automation", "untyped"]
    ms: Milliseconds | None = None


class Visit(Part):
    token: str = Field(pattern=r"^[A-Za-z0-9_-]{22,64}$")
    """Made up by the browser before its first request, so that starting twice starts once."""
    link: dict[Short, Short] = Field(default_factory=dict, max_length=40)
    """The parameters of the participant's link."""
    device: Literal["computer", "tablet", "phone"] | None = None
    events: list[Event] = Field(default_factory=list, max_length=200)
    consent: int | None = None
    """Which study's consent form was read, as its screen said."""
    ticked: list[int] = Field(default_factory=list, max_length=100)
    """Which of its statements were ticked, counted from 0."""
    loaded: bool = False
    """True when the page has just been opened, and not merely looked at again."""
    address: str = ""
    """Where an arrival came from. The server fills it in, whatever was sent."""


class Response(Visit):
    step: int = Field(ge=0, le=1_000_000)
    response: str = Field(max_length=MAX_RESPONSE_LENGTH)
    rt_ms: Milliseconds | None = None
    input: Literal["mouse", "touch", "pen", "keyboard"] | None = None
    interrupted: bool = False
