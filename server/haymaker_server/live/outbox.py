"""Queues the frames for one socket, so that a slow reader never makes a fight wait."""

import asyncio
from collections import deque
from collections.abc import Callable

Encoded = bytes | str


class Outbox:
    """A queue of encoded frames that gives up on its reader once `limit` bytes are waiting."""

    def __init__(self, limit: int, too_slow: Callable[[], None]) -> None:
        self.unsent_bytes = 0
        self._limit = limit
        self._too_slow: Callable[[], None] | None = too_slow
        self._frames: deque[Encoded] = deque()
        self._sender: asyncio.Future[None] | None = None
        """This is set while the sender has nothing to do, which shows that the reader keeps up."""

    def put(self, frame: Encoded) -> None:
        if self._too_slow is None:
            return
        # Neither one large frame, nor a burst that the sender has yet to see, counts as slowness.
        if self.unsent_bytes > self._limit and self._sender is None:
            self._frames.clear()
            self.unsent_bytes = 0
            self._too_slow()
            return
        self._frames.append(frame)
        self.unsent_bytes += len(frame)
        self._wake_sender()

    async def get(self) -> Encoded | None:
        """Wait for the next frame. Return None once the outbox is closed and empty."""
        while not self._frames:
            if self._too_slow is None:
                return None
            self._sender = asyncio.get_running_loop().create_future()
            try:
                await self._sender
            finally:
                self._sender = None
        frame = self._frames.popleft()
        self.unsent_bytes -= len(frame)
        return frame

    def close(self) -> None:
        """Take no more frames. Those already queued can still be sent."""
        self._too_slow = None
        self._wake_sender()

    def _wake_sender(self) -> None:
        if self._sender is not None and not self._sender.done():
            self._sender.set_result(None)
