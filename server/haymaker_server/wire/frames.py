"""Defines the frames that travel on the socket, in either direction."""

from typing import Annotated, Any, Literal

from msgspec import UNSET, Meta, Struct, UnsetType
from pydantic import ConfigDict, Field, StrictBool, StrictStr

from haymaker.kernel.parsing import Model, Seq
from haymaker.kernel.refusals import RETRYABLE, Code, Refusal
from haymaker.kernel.views import Draw, Prompt
from haymaker.referee.commands import Digest

LONGEST_COMMAND_ID = 64

State = Annotated[Any, Meta(extra_json_schema={"$ref": "#/$defs/State"})]
LoggedEvent = Annotated[Any, Meta(extra_json_schema={"$ref": "#/$defs/LoggedEvent"})]


class Hello(Model):
    """The first frame. A public fight needs no token."""

    model_config = ConfigDict(extra="ignore")

    type: Literal["hello"]
    token: Annotated[StrictStr, Field(max_length=1024)] | None = None
    after: Seq | None = Field(0, description="Send the events past this one; null for no backlog")
    hash: Digest | None = Field(None, description="The hash of event `after`, when resuming")
    raw: StrictBool = Field(False, description="In JSON, add each event's `body` and `sealed`")
    narrate: StrictBool = Field(False, description="Add plain English for each event")
    presence: StrictBool = Field(False, description="Send `presence` frames")
    pulse: StrictBool = Field(False, description="Send a `pulse` frame each second")


class Welcome(Struct, tag="welcome"):
    fight: str
    seat: str
    head: int
    hash: bytes
    key: bytes
    signature: bytes
    now: int
    """The server's clock, against which to read deadlines."""
    state: State
    prompt: Prompt | None
    draw: Draw | None
    finished: bool
    read_only: bool
    campaign: str | UnsetType = UNSET
    """The campaign that the fight is part of, if your token opens that too."""


class Backlog(Struct, tag="update"):
    """Events from before the welcome, whose state already includes them."""

    backlog: Literal[True]
    events: list[LoggedEvent]
    head: int
    narration: list[str] | UnsetType = UNSET


class Update(Struct, tag="update"):
    """All that one command did."""

    command: str | None
    by: str | None
    events: list[LoggedEvent]
    head: int
    changes: dict[str, Any]
    prompt: Prompt | None
    draw: Draw | None
    finished: bool
    narration: list[str] | UnsetType = UNSET


class Done(Struct, tag="done"):
    """The reply to a command that had already taken effect."""

    command: str
    head: int


class Refused(Struct, tag="refused"):
    command: str | None
    code: Code
    message: str
    field: str | None
    retry: bool
    """The same frame may succeed if it is sent again."""

    @classmethod
    def of(cls, refusal: Refusal, command: str | None = None) -> "Refused":
        return cls(command, refusal.code, refusal.message, refusal.field, refusal.code in RETRYABLE)


class Heartbeat(Struct, tag="heartbeat"):
    """A signed head. One also follows the update that ends a fight."""

    head: int
    hash: bytes
    key: bytes
    signature: bytes


class Pulse(Struct, tag="pulse"):
    """A sign of life, for a client that cannot send pings of its own."""


class Presence(Struct, tag="presence"):
    seats: dict[str, int]
    """How many sockets each seat has open."""


class Moment(Struct):
    """A fight as it stands, or once stood."""

    head: int
    hash: bytes
    state: State
    prompt: Prompt | None
    draw: Draw | None
    finished: bool
