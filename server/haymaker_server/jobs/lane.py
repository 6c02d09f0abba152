"""Shares a few slots fairly between owners, such as fights."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from haymaker.kernel.refusals import Code, Refusal

__all__ = ["Lane"]


class Lane:
    """Gives each owner one slot at most, and serves the owners who wait in rotation.

    When the lane is full, the owner with the longest queue gives up a place to the newcomer. So
    whoever floods it only ever waits for, and is refused because of, their own work.
    """

    def __init__(self, slots: int, places: int, patience: float) -> None:
        self._slots = slots
        self._places = places
        self._patience = patience
        self._running: set[str] = set()
        self._waiting: dict[str, deque[asyncio.Future[bool]]] = {}
        """In the order in which the owners will be served. Each future says if its turn came."""

    def __len__(self) -> int:
        return len(self._running) + sum(map(len, self._waiting.values()))

    @asynccontextmanager
    async def turn(self, owner: str) -> AsyncIterator[None]:
        self._make_room(owner)
        called: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._waiting.setdefault(owner, deque()).append(called)
        self._call_next()
        try:
            if not called.done():
                await asyncio.wait([called], timeout=self._patience)
            if not (called.done() and called.result()):
                raise _too_busy()
            yield
        finally:
            if not called.done():
                self._leave(owner, called)
            elif called.result():
                self._running.remove(owner)
                if owner in self._waiting:
                    self._waiting[owner] = self._waiting.pop(owner)
                self._call_next()

    def _make_room(self, newcomer: str) -> None:
        if len(self) < self._places:
            return
        greediest = max(self._waiting, key=self._held_by, default=newcomer)
        if self._held_by(greediest) <= self._held_by(newcomer) + 1:
            raise _too_busy()
        last = self._waiting[greediest][-1]
        self._leave(greediest, last)
        last.set_result(False)

    def _held_by(self, owner: str) -> int:
        return len(self._waiting.get(owner, ())) + (owner in self._running)

    def _call_next(self) -> None:
        for owner in [each for each in self._waiting if each not in self._running]:
            if len(self._running) < self._slots:
                first = self._waiting[owner][0]
                self._leave(owner, first)
                self._running.add(owner)
                first.set_result(True)

    def _leave(self, owner: str, place: asyncio.Future[bool]) -> None:
        self._waiting[owner].remove(place)
        if not self._waiting[owner]:
            del self._waiting[owner]


def _too_busy() -> Refusal:
    return Refusal(Code.RATE_LIMITED, "The server has too much reading to do; try again soon")
