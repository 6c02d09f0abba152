"""Runs a node's periodic tasks: heartbeats, missed hints, idle fights and lapsed leases."""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine
from typing import Any

from haymaker.kernel.records import BrokenLog
from haymaker.kernel.refusals import Code, Refusal
from haymaker.referee.scheduled import next_scheduled
from haymaker_server.clock import now, ticks
from haymaker_server.config import LONGEST_HEARTBEAT_SECONDS
from haymaker_server.live.campaign_log import project_campaign
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.projector import LEASE_MS, project
from haymaker_server.live.registry import FightRegistry
from haymaker_server.live.scheduler import has_no_room
from haymaker_server.stores.contract import is_campaign
from haymaker_server.wire.errors import as_refusal

_SWEEP_SECONDS = 0.5
_CHECK_SECONDS = 3
# The upgrade at the start may have been cut short by the store.
_UPGRADE_SECONDS = 600
_SWEEP_LIMIT = 200
# Long enough for a fight that cannot go on to leave memory meanwhile.
_LOOK_FOR_ROOM_MS = 600_000
# Fights are visited a few at a time, so that no task holds up play.
_SMALLEST_SLICE = 8
_MOST_SLICES = 125
_BETWEEN_SLICES_SECONDS = 0.008
_HEARTBEATS_BEFORE_FORGETTING = 3


class PeriodicTasks:
    def __init__(self, registry: FightRegistry, taken_over: Callable[[LiveFight], None]) -> None:
        self._taken_over = taken_over
        self._registry = registry
        self._node = registry.node
        self._heartbeat_seconds = min(
            self._node.config.heartbeat_seconds, LONGEST_HEARTBEAT_SECONDS
        )
        self._tasks: list[asyncio.Task[None]] = []

    def start(self, check_keys: Callable[[], Coroutine[Any, Any, None]]) -> None:
        node = self._node
        periodic = (
            (_SWEEP_SECONDS, node.projector.tick),
            (_SWEEP_SECONDS, self._sweep),
            (_CHECK_SECONDS, self._check),
            (_CHECK_SECONDS, check_keys),
            (_CHECK_SECONDS, node.signing_key.check),
            (_UPGRADE_SECONDS, node.store.archive.upgrade),
            (self._heartbeat_seconds, self._send_heartbeats),
        )
        self._tasks = [asyncio.create_task(self._every(*each)) for each in periodic]
        node.spawn(self._take_over_from_the_dead())
        node.spawn(node.store.archive.upgrade())

    async def stop(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    async def _every(self, seconds: float, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._node.run_logging_errors(work())

    async def _sweep(self) -> None:
        schedule = self._node.store.schedule
        for fight, node in await schedule.lapsed(now(), _SWEEP_LIMIT):
            await self._take_over(fight, node)
        # A little early, so that the fight's own timer can be exact.
        for fight in await schedule.due(now() + int(2000 * _SWEEP_SECONDS), _SWEEP_LIMIT):
            if not self._node.projector.holds(fight):
                await self._project_again(fight)

    async def _take_over_from_the_dead(self) -> None:
        """Take over the fights of dead nodes, without waiting for their leases to lapse."""
        leases = await self._node.store.schedule.lapsed(now() + LEASE_MS, 100 * _SWEEP_LIMIT)
        dead = await self._node.dead_among({node for _, node in leases} - {self._node.id})
        for fight, node in leases:
            if node in dead:
                await self._take_over(fight, node)

    async def _take_over(self, fight: str, node: str) -> None:
        await self._project_again(fight)
        if live := self._registry.fights.get(fight):
            self._taken_over(live)
        if node != self._node.id or not self._node.projector.holds(fight):
            await self._node.store.schedule.release(fight, node)

    async def _project_again(self, fight: str) -> None:
        store = self._node.store
        try:
            if is_campaign(fight):
                await project_campaign(store, fight)
            else:
                live = await self._registry.open(fight)
                await project(store, live)
                if (
                    has_no_room(live)
                    and live.fight.table.draw is None
                    and next_scheduled(live.fight)
                ):
                    await store.schedule.set_due(fight, live.fight.seq, now() + _LOOK_FOR_ROOM_MS)
        except (Refusal, BrokenLog) as error:
            code = as_refusal(error, fight).code
            if code == Code.NOT_FOUND:
                await store.forget(fight)
            elif code != Code.UNAVAILABLE and (head := (await store.logs.heads([fight]))[0]):
                await store.schedule.set_due(fight, head.seq, None)

    async def _check(self) -> None:
        unused_since = ticks() - self._node.limits.idle_seconds * 1000
        async for some in self._slices():
            # An append that was stored has just shown that its fight was up to date.
            lately = ticks() - _CHECK_SECONDS * 1000
            await self._registry.check_heads([live for live in some if live.last_stored < lately])
            for live in some:
                if live.ended_by or (live.last_used < unused_since and not live.busy):
                    await self._registry.evict(live)
                elif live.waits_for_room:
                    await self._look_for_room(live)
        self._node.key_budgets.forget_idle()

    async def _look_for_room(self, live: LiveFight) -> None:
        """Let a fight go on once its key has room. One count serves all of the key's fights."""
        if live.creator is None or not await self._node.key_budgets.is_spent(live.creator):
            live.waits_for_room = False
            live.on_change()

    async def _send_heartbeats(self) -> None:
        timeout = _HEARTBEATS_BEFORE_FORGETTING * self._heartbeat_seconds
        async for some in self._slices():
            for live in some:
                if live.subscribers.sockets:
                    live.subscribers.broadcast(live.heartbeat())
                    live.subscribers.renew_presence(ticks() - int(timeout * 1000))

    async def _slices(self) -> AsyncIterator[list[LiveFight]]:
        fights = list(self._registry.fights.values())
        size = max(_SMALLEST_SLICE, len(fights) // _MOST_SLICES)
        for start in range(0, len(fights), size):
            yield fights[start : start + size]
            await asyncio.sleep(_BETWEEN_SLICES_SECONDS)
