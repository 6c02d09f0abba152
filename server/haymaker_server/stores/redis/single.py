"""Reaches one Redis, directly or through Sentinel.

A node holds four connections: one for live play, one for long reads and copies, one for hints and
questions that need no replica, and one subscription.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any

from haymaker_server.stores.redis.address import Address
from haymaker_server.stores.redis.backend import scan
from haymaker_server.stores.redis.connector import Connector
from haymaker_server.stores.redis.durability import current_epoch, durability_warnings
from haymaker_server.stores.redis.keys import Channels
from haymaker_server.stores.redis.log_scripts import APPEND
from haymaker_server.stores.redis.pipeline import Pipeline, Quorum, pack
from haymaker_server.stores.redis.pubsub import ServerPubSub

__all__ = ["SingleRedis"]


class SingleRedis:
    def __init__(self, address: Address, replicas: int, node: str) -> None:
        channels = Channels(address.database)
        self._sentinel = address.service is not None
        self._connector = connector = Connector(address)
        # PUBLISH is replicated but never stored.
        barrier = pack(("PUBLISH", channels.barrier, ""))
        quorum = Quorum(replicas, lambda: barrier) if replicas else None
        self.live = Pipeline(connector.connect, quorum)
        self.bulk = Pipeline(connector.connect, quorum)
        self._control = Pipeline(connector.connect)
        self.pubsub = ServerPubSub(node, channels, connector, self._control, self._reconnect)
        self._following = asyncio.create_task(connector.follow(self._failed_over))

    async def primaries(self) -> list[Pipeline]:
        return [self._control]

    async def subscribe(self) -> None:
        self.pubsub.subscription.start()
        await self.pubsub.subscription.settled()

    def keys(self, pattern: str) -> AsyncIterator[bytes]:
        return scan(self.bulk, pattern)

    async def warnings(self) -> list[str]:
        return await durability_warnings(self._control)

    async def epoch(self) -> str:
        return await current_epoch(self.live, sentinel=self._sentinel)

    def append(self, keys: Sequence[str], request: bytes, epoch: str | None) -> asyncio.Future[Any]:
        return self.live.run(APPEND, keys, request)

    async def ping(self) -> None:
        await self.live.call("PING")

    async def close(self) -> None:
        self._following.cancel()
        await asyncio.gather(self.live.close(), self.bulk.close(), self._control.close())
        await self.pubsub.subscription.close()
        await self._connector.close()

    def _reconnect(self) -> None:
        for pipeline in (self.live, self.bulk, self._control):
            pipeline.reconnect()

    def _failed_over(self) -> None:
        self._reconnect()
        self.pubsub.subscription.reconnect()
