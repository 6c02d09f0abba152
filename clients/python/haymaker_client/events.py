"""Defines the events and notices that a live fight gives its user."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from haymaker.kernel.records import Record

Level = Literal["witnessed", "committed", "degraded", "entered", "sealed"]
NoticeKind = Literal["degraded", "dropped", "skipped", "not_witnessing", "anchored", "receipt"]


@dataclass(slots=True)
class Event:
    """A record that has been checked. `event["faces"]` reads a field."""

    seq: int
    type: str
    fields: Mapping[str, Any]
    """The event's fields, with any sealed ones that this seat may read. Defaults are left out."""
    record: Record
    level: Level | None = None
    """The level of proof, if this is a roll."""
    vouched: bool = False
    """Whether this is a roll that this client's own secret went into."""

    def __getitem__(self, name: str) -> Any:
        return self.fields[name]

    def get(self, name: str, default: Any = None) -> Any:
        return self.fields.get(name, default)


@dataclass(frozen=True)
class Notice:
    """Something about the dice that a person should be shown. It proves no cheating."""

    kind: NoticeKind
    seq: int
    message: str


@dataclass(frozen=True)
class Update:
    """Holds what is new since the last update. An empty one means that the connection changed."""

    events: tuple[Event, ...]
    notices: tuple[Notice, ...]
