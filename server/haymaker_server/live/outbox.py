"""The sending half of one socket. It never makes its caller wait, and it holds bounded memory."""

import asyncio
from collections import deque
from collections.abc import Awaitable, Callable, Coroutine, Generator, MutableMapping
from contextlib import suppress
from typing import Any

Message = MutableMapping[str, Any]
Send = Callable[[Message], Awaitable[None]]

# What an ASGI server raises for a socket that has closed.
_CLOSED = (OSError, RuntimeError)


def message(data: bytes | str) -> Message:
    return {"type": "websocket.send", "bytes" if isinstance(data, bytes) else "text": data}


class Outbox:
    __slots__ = ("_drain", "_limit", "_queue", "_queued", "_send", "_too_slow")

    def __init__(self, send: Send, limit: int, too_slow: Callable[[], None]) -> None:
        self._send = send
        self._limit = limit
        self._too_slow = too_slow
        self._queue: deque[Message] | None = None
        self._queued = 0
        self._drain: asyncio.Task[None] | None = None

    def put(self, outgoing: Message) -> None:
        if self._queue is not None:
            self._queued += _size(outgoing)
            if self._queued > self._limit and self._queue:
                self._too_slow()
            else:
                self._queue.append(outgoing)
            return
        # A send nearly always finishes at once, and waking a task for it would cost more than it.
        sending: Coroutine[Any, Any, None] = self._send(outgoing)  # type: ignore[assignment]
        try:
            blocked_on = sending.send(None)
        except (StopIteration, *_CLOSED):
            return
        self._queue = deque()
        self._drain = asyncio.create_task(self._empty(_Unfinished(sending, blocked_on)))

    def hold(self) -> None:
        """Queue what is put from now on, while the owner sends what must come first."""
        self._queue = deque()

    def release(self) -> None:
        held, self._queue, self._queued = self._queue, None, 0
        for outgoing in held or ():
            self.put(outgoing)

    def abandon(self) -> None:
        self._queue, self._queued, self._send = None, 0, _discard
        if self._drain is not None:
            self._drain.cancel()

    async def _empty(self, first: Awaitable[None]) -> None:
        with suppress(*_CLOSED):
            await first
            while self._queue:
                outgoing = self._queue.popleft()
                self._queued -= _size(outgoing)
                await self._send(outgoing)
        self._queue, self._queued, self._drain = None, 0, None


class _Unfinished:
    """A coroutine that was started by hand, in a form that a task can finish."""

    def __init__(self, coroutine: Coroutine[Any, Any, None], blocked_on: object) -> None:
        self._coroutine = coroutine
        self._blocked_on = blocked_on

    def __await__(self) -> Generator[Any, None, None]:
        try:
            yield self._blocked_on
            yield from self._coroutine.__await__()
        finally:
            self._coroutine.close()


def _size(outgoing: Message) -> int:
    return len(outgoing.get("bytes") or outgoing.get("text") or "")


async def _discard(outgoing: Message) -> None:
    pass
