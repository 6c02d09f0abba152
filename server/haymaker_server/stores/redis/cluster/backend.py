"""Reaches a Redis Cluster, with the connections that a single Redis gets to each primary."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.redis.address import Address
from haymaker_server.stores.redis.backend import scan
from haymaker_server.stores.redis.cluster.epoch import ClusterEpoch
from haymaker_server.stores.redis.cluster.layout import Layout
from haymaker_server.stores.redis.cluster.pubsub import ShardedPubSub
from haymaker_server.stores.redis.cluster.router import Router
from haymaker_server.stores.redis.cluster.shards import Shards
from haymaker_server.stores.redis.durability import durability_warnings
from haymaker_server.stores.redis.keys import FORMAT
from haymaker_server.stores.redis.log_scripts import APPEND
from haymaker_server.stores.redis.pipeline import Pipeline

__all__ = ["RedisCluster"]

_NOT_WAITING = (
    "A failover in this cluster can lose the latest rolls, since nothing waits for its replicas."
    " Set --replicas 1."
)


class RedisCluster:
    def __init__(self, address: Address, replicas: int, node: str) -> None:
        self._replicas = replicas
        self._layout = layout = Layout(address)
        self._epoch = epoch = ClusterEpoch()
        self._shards = shards = Shards(address, layout, epoch, replicas)
        self.live = Router(layout, shards, "live")
        self.bulk = Router(layout, shards, "bulk")
        self.pubsub = ShardedPubSub(node, layout, shards, Router(layout, shards, "control"))
        self._following = asyncio.create_task(layout.follow())

    async def primaries(self) -> list[Pipeline]:
        await self._layout.refresh()
        return [self._shards.pipeline(shard, "control") for shard in self._layout.primaries]

    async def subscribe(self) -> None:
        await self.pubsub.start()

    async def keys(self, pattern: str) -> AsyncIterator[bytes]:
        # One pass misses a key that moves to a shard which it has already read.
        for _ in range(2):
            primaries, _ = await self._layout.members()
            for shard in sorted(primaries):
                async for key in scan(self._shards.pipeline(shard, "control"), pattern):
                    yield key

    async def warnings(self) -> list[str]:
        primaries, replicas = await self._layout.members()
        places: dict[str, list[str]] = {}
        for member in sorted(primaries | replicas):
            with suppress(StoreUnavailable):  # The cluster can do without this member.
                for warning in await durability_warnings(self._layout.member(member)):
                    places.setdefault(warning, []).append(str(member))
        found = [f"{warning} This is so at {', '.join(at)}." for warning, at in places.items()]
        return found + [_NOT_WAITING] * (bool(replicas) and not self._replicas)

    async def epoch(self) -> str:
        return await self._epoch.read(self.live)

    def append(self, keys: Sequence[str], request: bytes, epoch: str | None) -> asyncio.Future[Any]:
        fence = None if epoch is None else partial(self._epoch.holds, epoch)
        return self.live.run_fenced(fence, APPEND, keys, request)

    async def ping(self) -> None:
        # Unlike PING, a command with a key fails while the cluster is down.
        await self.live.call("EXISTS", FORMAT)

    async def close(self) -> None:
        self._following.cancel()
        await self._shards.close()
        await self.pubsub.close()
        await self._layout.close()
