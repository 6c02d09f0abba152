"""Sends one socket's frames in order, so that a slow reader never makes a fight wait."""

import asyncio
import types
from collections import deque
from collections.abc import Awaitable, Callable, Generator
from contextlib import closing, suppress
from typing import Any

Encoded = bytes | str

# Sending fails only once the client has gone, which the receiving side also hears of.
_GONE = (OSError, RuntimeError)
_SENT = object()


class Outbox:
    """Gives a reader who keeps up each frame at once, with no task to wake.

    Frames queue until `start`, and whenever a send has to wait. The outbox gives up on its reader
    once `limit` bytes are queued.
    """

    def __init__(
        self, send: Callable[[Encoded], Awaitable[None]], limit: int, too_slow: Callable[[], None]
    ) -> None:
        self.unsent_bytes = 0
        self._send = send
        self._limit = limit
        self._too_slow: Callable[[], None] | None = too_slow
        self._frames: deque[Encoded] = deque()
        self._queueing = True
        self._waiting = True
        """The queue is waiting for the reader, and not merely for its sender's first turn."""
        self._sender: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._start_sender(None)

    def put(self, frame: Encoded) -> None:
        if self._too_slow is None:
            return
        if not self._queueing:
            sending = self._send(frame).__await__()
            try:
                awaited = next(sending, _SENT)
            except _GONE:
                return
            if awaited is not _SENT:
                self._start_sender(_rest_of(sending, awaited))
        # Neither one large frame, nor a burst that the sender has yet to see, counts as slowness.
        elif self.unsent_bytes > self._limit and self._waiting:
            self._frames.clear()
            self.unsent_bytes = 0
            self._too_slow()
        else:
            self._frames.append(frame)
            self.unsent_bytes += len(frame)

    def close(self) -> None:
        """Take no more frames. Those already queued can still be sent."""
        self._too_slow = None

    async def flushed(self) -> None:
        if self._sender is not None:
            await self._sender

    def abandon(self) -> None:
        if self._sender is not None:
            self._sender.cancel()

    def _start_sender(self, under_way: Awaitable[None] | None) -> None:
        self._queueing, self._waiting = True, False
        self._sender = asyncio.create_task(self._send_queue(under_way))

    async def _send_queue(self, under_way: Awaitable[None] | None) -> None:
        self._waiting = True
        with suppress(*_GONE):
            if under_way is not None:
                await under_way
            while self._frames:
                frame = self._frames.popleft()
                self.unsent_bytes -= len(frame)
                await self._send(frame)
            self._queueing, self._sender = False, None


@types.coroutine
def _rest_of(begun: Generator[Any, Any, None], awaited: object) -> Generator[object, None, None]:
    """Let a task finish a coroutine that was begun outside it, and stopped to await something."""
    with closing(begun):
        yield awaited
        yield from begun
