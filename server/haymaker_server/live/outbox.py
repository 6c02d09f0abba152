"""The sending half of one socket. It never makes its caller wait, and it holds bounded memory."""

from collections.abc import Callable

PUSH = "haymaker.push"
"""The ASGI extension through which a socket offers its `Push`."""

Push = Callable[[bytes], int]
"""Writes a whole WebSocket frame, and gives the bytes that a stalled reader has yet to take."""


class Outbox:
    __slots__ = ("_held", "_limit", "_push", "_too_slow")

    def __init__(self, push: Push, limit: int, too_slow: Callable[[], None]) -> None:
        self._push = push
        self._limit = limit
        self._too_slow: Callable[[], None] | None = too_slow
        self._held: bytearray | None = None

    def put(self, frame: bytes) -> None:
        if self._too_slow is None:
            return
        if self._held is None:
            behind = self._push(frame)
        else:
            self._held += frame
            behind = len(self._held)
        # No single frame, however large, is held against its reader.
        if behind and behind - len(frame) > self._limit:
            self._too_slow()

    def hold(self) -> None:
        """Keep what is put from now on, while the owner sends what must come first."""
        self._held = bytearray()

    def release(self) -> None:
        held, self._held = self._held, None
        if held:
            self.put(bytes(held))

    def abandon(self) -> None:
        self._held = self._too_slow = None
