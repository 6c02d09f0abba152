"""Encodes frames as msgpack, where bytes are raw, or JSON, where they are lower-case hex."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import msgpack
import msgspec
import pydantic_core
from msgspec import UNSET, UnsetType

from haymaker.kernel import views
from haymaker.kernel.codec import Logged, encode
from haymaker.kernel.fight import Fight
from haymaker.kernel.records import Record
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.views import Viewer

MSGPACK = "haymaker.v1.msgpack"
JSON = "haymaker.v1.json"


class Dialect(NamedTuple):
    """The encoding and the extras that a client has asked for."""

    binary: bool = False
    raw: bool = False
    narrate: bool = False

    def encode(self, frame: object) -> bytes | str:
        return encode(frame) if self.binary else to_json(frame).decode()

    def events(
        self, logged: Sequence[Logged], viewer: Viewer, fight: Fight
    ) -> tuple[list[Any], list[str] | UnsetType]:
        """Return a frame's `events` and `narration`. In JSON each event holds its own."""
        records = viewer.records(logged)
        lines: list[str] | UnsetType = UNSET
        if self.narrate:
            names = views.names(fight)
            lines = [viewer.event(each).narrate(names) for each in logged]
        if self.binary:
            return records, lines
        events = [decoded(record, self.raw) for record in records]
        for event, line in zip(events, lines or (), strict=False):
            event["narration"] = line
        return events, UNSET


def decoded(record: Record, raw: bool = False) -> dict[str, Any]:
    event: dict[str, Any] = {"seq": record.seq, **msgspec.msgpack.decode(record.body)}
    if record.sealed is not None:
        event.update(msgspec.msgpack.decode(record.sealed))
    event["hash"] = record.hash
    if raw:
        event.update(body=record.body, sealed=record.sealed)
    return event


def to_json(value: object) -> bytes:
    plain = msgspec.to_builtins(value, builtin_types=(bytes,))
    return pydantic_core.to_json(plain, bytes_mode="hex")


def from_json(data: bytes | str) -> object:
    try:
        return pydantic_core.from_json(data, allow_inf_nan=False)
    except ValueError as error:
        raise Refusal(Code.MALFORMED, f"That is not valid JSON: {error}") from None


def from_msgpack(data: bytes | str) -> object:
    if isinstance(data, str):
        raise Refusal(Code.MALFORMED, f"Under {MSGPACK}, frames are binary")
    try:
        return msgpack.unpackb(data)
    except (ValueError, TypeError, OverflowError, msgpack.UnpackException):
        raise Refusal(Code.MALFORMED, "That is not one msgpack value with text for keys") from None
