"""What a live fight tells its user."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal

from haymaker.kernel.records import Record

Level = Literal["witnessed", "committed", "degraded", "entered"]
NoticeKind = Literal["degraded", "dropped", "skipped", "not_witnessing", "anchored", "receipt"]


@dataclass(slots=True)
class Event:
    """A record that has been checked. `event["faces"]` reads a field."""

    seq: int
    type: str
    fields: Mapping[str, Any]
    """With the sealed ones, where this seat may read them. Defaults are left out."""
    record: Record
    level: Level | None = None
    """For a roll."""
    vouched: bool = False
    """For a roll: this client's own secret went into it."""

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
class News:
    """What has come since the last. With neither part, the connection was lost or regained."""

    events: tuple[Event, ...]
    notices: tuple[Notice, ...]
