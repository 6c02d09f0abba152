"""Holds each creator key, and each family of the host's fights, to its budget of stored bytes.

A key's usage is a projection: the sizes in its archive rows, with those of the fights in this
node's memory laid over them. A node adds its own writes as it makes them, and counts again every
few seconds to learn of other nodes'. So a command never waits for the store on this account.
"""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from msgspec.structs import replace

from haymaker.referee.budgets import key_is_spent
from haymaker_server.clock import ticks
from haymaker_server.stores.contract import Row, Search, Store

__all__ = ["FIGHT_OVERHEAD", "KeyBudgets"]

FIGHT_OVERHEAD = 16 * 1024
"""What a fight or campaign counts for besides its log: its secrets, row and index entries."""

_COUNT_LASTS_MS = 2000
# However many fights a key has, counting them takes no more than this share of a node's time.
_COUNTING_SHARE = 20
# Most keys have plenty of room, and hundreds of them may be playing.
_COUNT_LASTS_WITH_HALF_LEFT_MS = 30_000
_ROWS_AT_ONCE = 200
_USUAL_EVENT_BYTES = 300


class _Usage:
    def __init__(self) -> None:
        self.sizes: dict[str, int] = {}
        self.total = 0
        self.fresh_until = 0
        self.noted: dict[str, int] = {}
        """The sizes that this node has noted since its last count began."""
        self.counting = asyncio.Lock()

    def note(self, fight: str, size: int) -> None:
        self.total += size - self.sizes.get(fight, -FIGHT_OVERHEAD)
        self.sizes[fight] = self.noted[fight] = size


class KeyBudgets:
    def __init__(
        self, store: Store, most: int, spawn: Callable[[Coroutine[Any, Any, object]], None]
    ) -> None:
        self._store = store
        self._most = most
        self._spawn = spawn
        self._usages: dict[str, _Usage] = {}
        self.in_memory: Callable[[str], Mapping[str, int]] = lambda _: {}
        """Gives the sizes of a creator's fights in this node's memory, whose rows may lag."""

    async def is_spent(self, creator: str) -> bool:
        """Say whether the key is out of room. This waits for a count only before saying yes."""
        usage = self._usage(creator)
        if usage.total >= self._most:
            return await self.used(creator) >= self._most
        has_plenty = usage.fresh_until and usage.total < self._most // 2
        grace = _COUNT_LASTS_WITH_HALF_LEFT_MS if has_plenty else 0
        if usage.fresh_until + grace <= ticks() and not usage.counting.locked():
            self._spawn(self.used(creator))
        return False

    async def reserve(self, creator: str | None, fight: str, size: int) -> None:
        """Count a fight that is about to be stored, or refuse it if the key has no room for it."""
        if creator is not None:
            used = await self.used(creator)
            # A request that is retried finds its own fight there.
            if fight in self._usage(creator).sizes:
                return
            if used + size + FIGHT_OVERHEAD > self._most:
                raise key_is_spent()
            self.note(creator, fight, size)

    async def room(self, creator: str) -> int:
        return self._most - await self.used(creator)

    def note(self, creator: str, fight: str, size: int) -> None:
        self._usage(creator).note(fight, size)

    def forget(self, fight: str) -> None:
        """Give back the bytes of a fight that has been deleted."""
        for usage in self._usages.values():
            usage.noted.pop(fight, None)
            if fight in usage.sizes:
                usage.total -= usage.sizes.pop(fight) + FIGHT_OVERHEAD

    def forget_idle(self) -> None:
        """Drop the counts that nobody has needed for a while. Each is made again on demand."""
        long_ago = ticks() - 10 * _COUNT_LASTS_WITH_HALF_LEFT_MS
        for creator, usage in list(self._usages.items()):
            is_idle = 0 < usage.fresh_until < long_ago and not usage.counting.locked()
            if is_idle and usage.total < self._most // 2:
                del self._usages[creator]

    async def used(self, creator: str) -> int:
        usage = self._usage(creator)
        async with usage.counting:
            if usage.fresh_until <= ticks():
                await self._count(creator, usage)
        return usage.total

    def _usage(self, creator: str) -> _Usage:
        return self._usages.get(creator) or self._usages.setdefault(creator, _Usage())

    async def _count(self, creator: str, usage: _Usage) -> None:
        began, usage.noted, sizes = ticks(), {}, dict[str, int]()
        for campaigns in (False, True):
            search = Search(creator=creator, limit=_ROWS_AT_ONCE, campaigns=campaigns)
            while rows := await self._store.archive.search(search):
                sizes |= {row.id: _size_of(row) for row in rows}
                search = replace(search, before=(rows[-1].created, rows[-1].id))
        usage.sizes = {**sizes, **usage.noted, **self.in_memory(creator)}
        usage.total = sum(usage.sizes.values()) + FIGHT_OVERHEAD * len(usage.sizes)
        usage.fresh_until = ticks() + max(_COUNT_LASTS_MS, _COUNTING_SHARE * (ticks() - began))


def _size_of(row: Row) -> int:
    """Return a row's size. One that release 0.1.0 wrote has none, until its fight next changes."""
    return row.size or row.head * _USUAL_EVENT_BYTES
