"""Sends frames to the sockets on one fight, encoding each once for all who get the same bytes."""

import asyncio
from collections import Counter
from collections.abc import Callable
from typing import Protocol

import msgspec

from haymaker.kernel.refusals import Refusal
from haymaker_server.auth.access import Access
from haymaker_server.clock import ticks
from haymaker_server.live.outbox import Encoded, Outbox
from haymaker_server.wire.building import Change
from haymaker_server.wire.encodings import Dialect
from haymaker_server.wire.frames import Presence

# Long enough for a crowd that arrives together to make one frame.
_PRESENCE_DELAY_SECONDS = 0.1


class Subscriber(Protocol):
    access: Access
    dialect: Dialect
    wants_presence: bool
    outbox: Outbox

    def disconnect(self, refusal: Refusal) -> None:
        """Close the socket with the refusal, and show it nothing that happens from now on."""

    def drain(self, refusal: Refusal) -> None:
        """Close the socket with the refusal, once it has had the reply to a command under way."""


class _Announcement(msgspec.Struct):
    node: str
    seats: dict[str, int]


class Subscribers:
    def __init__(self, node: str, announce: Callable[[bytes], None]) -> None:
        self.sockets: dict[Subscriber, None] = {}
        self.witnesses: dict[int, Subscriber] = {}
        self._node = node
        self._announce = announce
        self._elsewhere: dict[str, tuple[int, dict[str, int]]] = {}
        self._presence_timer: asyncio.TimerHandle | None = None

    def add(self, socket: Subscriber) -> None:
        self.sockets[socket] = None
        self._presence_changed()

    def remove(self, socket: Subscriber) -> list[int]:
        """Remove a socket, and return the witnesses that it held."""
        self.sockets.pop(socket, None)
        own = [witness for witness, holder in self.witnesses.items() if holder is socket]
        for witness in own:
            del self.witnesses[witness]
        self._presence_changed()
        return own

    def publish(self, change: Change) -> None:
        encoded: dict[object, Encoded] = {}
        has_secrets = change.has_secrets
        for socket in self.sockets:
            dialect = socket.dialect
            alike = (dialect, socket.access.seat) if has_secrets else dialect
            outgoing = encoded.get(alike)
            if outgoing is None:
                update = change.update(*change.viewers(socket.access.seat), dialect)
                outgoing = encoded[alike] = dialect.encode(update)
            socket.outbox.put(outgoing)

    def broadcast(self, frame: object) -> None:
        encoded: dict[bool, Encoded] = {}
        for socket in self.sockets:
            if socket.wants_presence or not isinstance(frame, Presence):
                binary = socket.dialect.binary
                if binary not in encoded:
                    encoded[binary] = socket.dialect.encode(frame)
                socket.outbox.put(encoded[binary])

    def disconnect_all(self, refusal: Refusal) -> None:
        for socket in self.sockets:
            socket.disconnect(refusal)

    def announced(self, announcement: bytes) -> None:
        told = msgspec.msgpack.decode(announcement, type=_Announcement)
        known = self._elsewhere.get(told.node)
        self._elsewhere[told.node] = (ticks(), told.seats)
        if known is None or known[1] != told.seats:
            self._presence_changed()

    def renew_presence(self, forget_before: int) -> None:
        """Announce this node's seats again, and forget those of nodes that have gone quiet."""
        heard = {node: told for node, told in self._elsewhere.items() if told[0] >= forget_before}
        if len(heard) < len(self._elsewhere):
            self._elsewhere = heard
            self._presence_changed()
        elif heard:
            self._announce_own()

    def _presence_changed(self) -> None:
        if self._presence_timer is None:
            loop = asyncio.get_running_loop()
            self._presence_timer = loop.call_later(_PRESENCE_DELAY_SECONDS, self._share_presence)

    def _share_presence(self) -> None:
        self._presence_timer = None
        seats = self._announce_own()
        for _, theirs in self._elsewhere.values():
            seats.update(theirs)
        self.broadcast(Presence(dict(seats)))

    def _announce_own(self) -> Counter[str]:
        seats = Counter(socket.access.seat for socket in self.sockets)
        self._announce(msgspec.msgpack.encode(_Announcement(self._node, dict(seats))))
        return seats
