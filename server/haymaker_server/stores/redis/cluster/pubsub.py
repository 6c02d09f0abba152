"""Carries hints on sharded channels, so that a fight's hints stay on the shard that has its log."""

import asyncio
from contextlib import suppress
from functools import partial

from redis.exceptions import MovedError

from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.redis.address import Endpoint
from haymaker_server.stores.redis.cluster.layout import Layout, redirected_to, slot_of
from haymaker_server.stores.redis.cluster.shards import Shards
from haymaker_server.stores.redis.keys import Channels
from haymaker_server.stores.redis.pipeline import Calls
from haymaker_server.stores.redis.pubsub import RedisPubSub, Route
from haymaker_server.stores.redis.subscription import Subscription

__all__ = ["ShardedPubSub"]

_JOIN_ATTEMPTS = 3
_BETWEEN_MOVES_SECONDS = 0.05
_RETRY_SECONDS = 0.25
_OTHER_SHARDS_SECONDS = 0.25


class ShardedPubSub(RedisPubSub):
    """Has a subscription on each primary, and moves each channel when its slot moves."""

    def __init__(self, node: str, layout: Layout, shards: Shards, control: Calls) -> None:
        super().__init__(node, Channels(0))
        self.layout = layout
        self.shards = shards
        self._control = control
        self._subscriptions: dict[Endpoint, Subscription] = {}
        self._homes: dict[str, Subscription] = {}
        self.unsettled = asyncio.Event()
        """Set when a channel may be on the wrong shard, or on none."""
        self._task: asyncio.Task[None] | None = None
        layout.on_change.append(self.unsettled.set)

    async def start(self) -> None:
        self._task = asyncio.create_task(self._follow_slots())
        await asyncio.gather(*(self._on(shard).settled() for shard in self.layout.primaries))

    async def close(self) -> None:
        task, self._task = self._task, None
        if task is not None:
            task.cancel()
            await asyncio.wait([task])
        await asyncio.gather(*(each.close() for each in self._subscriptions.values()))

    def route(self, fight: str) -> Route:
        channel = self._channels.fight(fight)
        return Route(channel, self._is_joined(fight, channel), self._node, True)

    async def announce(self, fight: str, message: bytes) -> None:
        channel = self._channels.fight(fight)
        await self._control.call("SPUBLISH", channel, self._name + b" !" + message)

    async def _join(self, fight: str) -> None:
        channel = self._channels.fight(fight)
        for _ in range(_JOIN_ATTEMPTS):
            if fight not in self._watched:
                return
            home = self._on(self.layout.owners[slot_of(channel)])
            if self._homes.get(fight) is not home:
                self._leave(fight)
            self._homes[fight] = home
            home.join(channel)
            await home.settled()
            if self._is_joined(fight, channel):
                return
        self.unsettled.set()

    def _leave(self, fight: str) -> None:
        if home := self._homes.pop(fight, None):
            home.leave(self._channels.fight(fight))

    async def _subscribed(self, nodes: list[str]) -> set[str]:
        """Ask every shard, so that one shard's trouble makes no node seem dead."""
        asking = [
            asyncio.create_task(self._subscribed_at(self.shards.pipeline(shard, "control"), nodes))
            for shard in self.layout.primaries
        ]
        living: set[str] = set()
        answered = False
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(None) as patience:
                    for answer in asyncio.as_completed(asking):
                        with suppress(StoreUnavailable):
                            living |= await answer
                            if living.issuperset(nodes):
                                return living
                            answered = True
                            now = asyncio.get_running_loop().time()
                            patience.reschedule(now + _OTHER_SHARDS_SECONDS)
        finally:
            for task in asking:
                task.cancel()
            await asyncio.gather(*asking, return_exceptions=True)
        if not answered:
            raise StoreUnavailable("No shard of the cluster answered.")
        return living

    def _is_joined(self, fight: str, channel: str) -> bool:
        home = self._subscriptions.get(self.layout.owners[slot_of(channel)])
        return home is not None and home is self._homes.get(fight) and channel in home.joined

    def _on(self, shard: Endpoint) -> Subscription:
        if self._task is None:
            raise StoreUnavailable("The store is closed.")
        if shard not in self._subscriptions:
            connect, own = partial(self.shards.connect, shard), self._channels.node(self._node)
            subscription = Subscription(connect, own, _ShardEvents(self, shard), sharded=True)
            subscription.start()
            self._subscriptions[shard] = subscription
        return self._subscriptions[shard]

    async def _follow_slots(self) -> None:
        known = self.layout.primaries
        while True:
            await self.unsettled.wait()
            self.unsettled.clear()
            primaries = self.layout.primaries
            for shard in self._subscriptions.keys() - primaries:
                await self._subscriptions.pop(shard).close()
            strays = [f for f in self._watched if not self._is_joined(f, self._channels.fight(f))]
            outcomes = await asyncio.gather(
                *(self._on(shard).settled() for shard in primaries - known),
                *map(self._move, strays),
                return_exceptions=True,
            )
            if any(outcomes):
                self.unsettled.set()
                await asyncio.sleep(_RETRY_SECONDS)
            elif primaries != known:
                known = primaries
                self.restored()
            await asyncio.sleep(_BETWEEN_MOVES_SECONDS)

    async def _move(self, fight: str) -> None:
        await self._join(fight)
        if self._is_joined(fight, self._channels.fight(fight)):
            self._notify(lambda listener: listener.appended(fight, 0))


class _ShardEvents:
    """Passes on what happens to one shard's subscription."""

    def __init__(self, pubsub: ShardedPubSub, shard: Endpoint) -> None:
        self._pubsub = pubsub
        self._shard = shard

    def received(self, channel: bytes, message: bytes) -> None:
        self._pubsub.received(channel, message)

    def interrupted(self) -> None:
        self._pubsub.shards.reconnect(self._shard)
        self._pubsub.layout.doubt()

    def restored(self) -> None:
        self._pubsub.restored()

    def turned_away(self, redirect: MovedError | None) -> None:
        if redirect is not None:
            self._pubsub.layout.moved(redirect.slot_id, redirected_to(redirect, self._shard))
        self._pubsub.unsettled.set()
