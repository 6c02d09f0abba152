"""Keeps each fight's archive row and due time in step with its log, even across a crash.

A node leases a fight before writing to it, and lets go only once both are flushed. If it dies in
between, the lease lapses and any node projects the fight again.
"""

import asyncio
from collections.abc import Mapping
from contextlib import suppress
from typing import Protocol

from msgspec.structs import replace

from haymaker.kernel.fight import Fight
from haymaker.kernel.state import REMOVED
from haymaker.referee.scheduled import next_scheduled
from haymaker_server.auth import tokens
from haymaker_server.clock import now, ticks
from haymaker_server.stores.contract import Row, Store, StoreFull

LEASE_MS = 6000
_RENEW_MS = 2000
_QUIET_MS = 30_000
# An action that is due at once is nearly always done at once, by the node that is already there.
_RESCUE_MS = 4000
_AT_ONCE = 16
# Other nodes learn from the rows how much a creator key has stored.
_UNFLUSHED_BYTES = 256 * 1024


class Projected(Protocol):
    id: str
    fight: Fight
    secrets: dict[str, bytes]


def archive_row(fight: Fight, secrets: Mapping[str, bytes], stored_as: str) -> Row:
    table, state = fight.table, fight.public
    return Row(
        id=stored_as,
        head=fight.seq,
        created=table.created,
        updated=fight.updated,
        title=table.title,
        ruleset=fight.rules.name,
        status=state.status,
        fighters=tuple(each.name for each in state.fighters.values() if not each.has(REMOVED)),
        round=state.round,
        winner=state.winner,
        open_disputes=len(table.disputes),
        public=table.public and tokens.IMPORTED not in secrets,
        imported=tokens.IMPORTED in secrets,
        creator=tokens.creator_in(secrets),
        size=fight.size,
    )


def due_time(fight: Fight, secrets: Mapping[str, bytes]) -> int | None:
    action = None if tokens.IMPORTED in secrets else next_scheduled(fight)
    if action is None:
        return None
    on_the_clock = action.kind == "timeout" and action.due > now()
    return action.due if on_the_clock else max(action.due, now()) + _RESCUE_MS


async def project(store: Store, source: Projected) -> Row:
    fight = source.fight
    row = archive_row(fight, source.secrets, source.id)
    await store.archive.put(row)
    await store.schedule.set_due(source.id, fight.seq, due_time(fight, source.secrets))
    return row


class _Lease:
    def __init__(self) -> None:
        self.source: Projected | None = None
        self.last_used = ticks()
        self.flushed: Row | None = None
        self.scheduled = False


class Projector:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._leases: dict[str, _Lease] = {}
        self._changed: set[str] = set()
        self.pinned: set[str] = set()
        """Fights with more left to do, whose leases are kept however quiet they are."""
        self._renewed = 0
        self._turn = asyncio.Lock()
        self._releasing: dict[str, asyncio.Event] = {}

    def holds(self, fight: str) -> bool:
        return fight in self._leases

    async def lease(self, fight: str) -> None:
        lease = self._leases.get(fight)
        if lease is None:
            if releasing := self._releasing.get(fight):
                await releasing.wait()
            await self._store.schedule.lease([fight], self._store.node, now() + LEASE_MS)
            lease = self._leases.setdefault(fight, _Lease())
        lease.last_used = ticks()

    def changed(self, source: Projected) -> None:
        if lease := self._leases.get(source.id):
            lease.source = source
            self._changed.add(source.id)

    def forget(self, fight: str) -> None:
        """Stop projecting a fight, because it has been deleted."""
        if lease := self._leases.get(fight):
            lease.source = None

    async def tick(self) -> None:
        moment = ticks()
        if self._leases and moment - self._renewed >= _RENEW_MS:
            # A full store renews no lease, but it still takes the archive's rows.
            with suppress(StoreFull):
                until = now() + LEASE_MS
                await self._store.schedule.lease(list(self._leases), self._store.node, until)
            self._renewed = moment
        await self._flush(list(self._changed), exactly=False)
        await self._release(moment - _QUIET_MS)

    async def flush(self) -> None:
        """Bring the archive fully up to date with what this node has written."""
        await self._flush(list(self._leases), exactly=True)

    async def close(self) -> None:
        await self._release(ticks() + 1)

    async def _flush(self, fights: list[str], exactly: bool) -> None:
        async with self._turn:
            for start in range(0, len(fights), _AT_ONCE):
                some = fights[start : start + _AT_ONCE]
                stale = [fight for fight in some if self._is_stale(fight, exactly)]
                self._changed.difference_update(some)
                try:
                    await asyncio.gather(*map(self._project, stale))
                except BaseException:
                    self._changed.update(stale)
                    raise
                await asyncio.sleep(0)

    def _is_stale(self, fight: str, exactly: bool) -> bool:
        """Return whether to write the row. During play, only a change to a search counts."""
        lease = self._leases.get(fight)
        if lease is None or lease.source is None:
            return False
        source, flushed = lease.source, lease.flushed
        if flushed is None or exactly or flushed.head == source.fight.seq:
            return flushed is None or flushed.head != source.fight.seq
        if lease.scheduled or next_scheduled(source.fight):
            return True
        if source.fight.size - flushed.size >= _UNFLUSHED_BYTES:
            return True
        row = archive_row(source.fight, source.secrets, fight)
        running = {name: getattr(flushed, name) for name in ("head", "updated", "round", "size")}
        return replace(row, **running) != flushed

    async def _project(self, fight: str) -> None:
        lease = self._leases.get(fight)
        if lease is not None and lease.source is not None:
            scheduled = next_scheduled(lease.source.fight) is not None
            lease.flushed, lease.scheduled = await project(self._store, lease.source), scheduled

    async def _release(self, unused_since: int) -> None:
        quiet = [fight for fight, lease in self._leases.items() if lease.last_used < unused_since]
        await self._flush(quiet, exactly=True)
        for fight in quiet:
            lease = self._leases.get(fight)
            if lease is not None and lease.last_used < unused_since and fight not in self.pinned:
                del self._leases[fight]
                self._releasing[fight] = asyncio.Event()
                try:
                    await self._store.schedule.release(fight, self._store.node)
                finally:
                    self._releasing.pop(fight).set()
