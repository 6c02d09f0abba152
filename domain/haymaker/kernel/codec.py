"""Events to bytes and back, with their private fields sealed where they must be."""

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import reduce
from hashlib import sha256
from typing import Any

import msgspec
from msgspec.structs import replace

from haymaker.kernel.events import Event, FightCreated
from haymaker.kernel.events.opaque import OpaqueEvent, OpaqueInput
from haymaker.kernel.records import BrokenLog, Record, Unsupported

SALT_BYTES = 16

Upcast = Callable[[dict[str, Any]], dict[str, Any]]
"""Rewrites the fields of an event as it was once stored into those that it has now."""

encode = msgspec.msgpack.Encoder().encode
_UNREADABLE = (msgspec.MsgspecError, ValueError, RecursionError)
_fields = msgspec.msgpack.Decoder(dict[str, Any]).decode


class Logged(msgspec.Struct, frozen=True, gc=False):
    """A record, read."""

    record: Record
    event: Event
    """With its private fields, if the record came with them."""
    public: Event
    """What the body alone says. The same object, where nothing was opened."""

    def __iter__(self) -> Iterator[Any]:
        return iter((self.record, self.event, self.public))


class UnknownEvent(Unsupported):
    """An event of a type that only a newer version knows."""


class Codec:
    def __init__(self, kinds: Iterable[type[Event]], upcasts: Mapping[str, Upcast]) -> None:
        self.kinds = {kind.wire_name(): kind for kind in kinds}
        self.classes = frozenset(self.kinds.values())
        self.union: Any = reduce(operator.or_, self.kinds.values())
        self._decode = msgspec.msgpack.Decoder(self.union).decode
        self._upcasts = upcasts

    def read(self, record: Record) -> Logged:
        try:
            public = (
                self._build(_fields(record.body)) if self._upcasts else self._decode(record.body)
            )
            if record.sealed is None:
                return Logged(record, public, public)
            private = _opened(record.seq, public, record.sealed)
            return Logged(record, self._build(_fields(record.body) | private), public)
        except _UNREADABLE as error:
            name = wire_name(record)
            if name not in self.kinds:
                raise UnknownEvent(record.seq, f"its type {name!r} is not known") from None
            raise Unsupported(record.seq, f"it is not a well-formed {name}: {error}") from None

    def _build(self, fields: dict[str, Any]) -> Event:
        if upcast := self._upcasts.get(str(fields.get("type"))):
            fields = upcast(fields)
        event: Event = msgspec.convert(fields, self.union, builtin_types=(bytes,))
        return event


class Envelope(msgspec.Struct):
    """What can be read of any event without knowing its type."""

    type: str
    at: int = 0
    by: str | None = None
    command: str | None = None
    sealed_for: tuple[str, ...] = ()
    seal: bytes | None = None


_envelope = msgspec.msgpack.Decoder(Envelope).decode


def envelope(record: Record) -> Envelope:
    try:
        return _envelope(record.body)
    except _UNREADABLE:
        raise BrokenLog(record.seq, "its body is not an event") from None


def read_opaque(record: Record) -> Logged:
    """Read what any event says, for one whose own fields this release cannot read."""
    said = envelope(record)
    if record.sealed is not None and sha256(record.sealed).digest() != said.seal:
        raise BrokenLog(record.seq, "its sealed part does not match its seal")
    event = (OpaqueEvent if said.command is None else OpaqueInput)(
        kind=said.type, at=said.at, by=said.by, command=said.command, seal=said.seal,
        sealed_for=said.sealed_for,
    )  # fmt: skip
    return Logged(record, event, event)


def wire_name(record: Record) -> str:
    return envelope(record).type


def read_creation(record: Record) -> FightCreated:
    try:
        return msgspec.msgpack.decode(record.body, type=FightCreated)
    except _UNREADABLE as error:
        raise BrokenLog(record.seq, f"a log must begin with fight_created: {error}") from None


def seal(event: Event, fighters: tuple[str, ...], salt: bytes) -> tuple[Event, Event, bytes]:
    """Return the whole event, its public part, and the sealed bytes that hold the difference."""
    private = {name: getattr(event, name) for name in event.private}
    # A field that is left out reads as None, so a later field adds nothing to events that lack it.
    sealed = encode({**{k: v for k, v in private.items() if v is not None}, "salt": salt})
    whole = replace(event, seal=sha256(sealed).digest(), sealed_for=fighters)
    return whole, replace(whole, **dict.fromkeys(private)), sealed


def _opened(seq: int, public: Event, sealed: bytes) -> dict[str, Any]:
    if sha256(sealed).digest() != public.seal:
        raise BrokenLog(seq, "its sealed part does not match its seal")
    private = _fields(sealed)
    private.pop("salt", None)
    # Otherwise the owner of a secret could be shown a different face from everyone else.
    if any(name not in public.private or getattr(public, name) is not None for name in private):
        raise BrokenLog(seq, "its sealed part overrides a public field")
    return private
