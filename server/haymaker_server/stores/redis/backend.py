"""Defines what the store needs of Redis, whether that is one server or a cluster."""

import asyncio
from collections.abc import AsyncIterator, Sequence
from typing import Any, Protocol

from haymaker_server.stores.redis.pipeline import Calls, Pipeline
from haymaker_server.stores.redis.pubsub import RedisPubSub

__all__ = ["Backend", "scan"]

_KEYS_A_SCAN = 2000


class Backend(Protocol):
    @property
    def live(self) -> Calls:
        """Return the way to Redis for play."""

    @property
    def bulk(self) -> Calls:
        """Return the way for long reads and copies, so that play does not queue behind them."""

    @property
    def pubsub(self) -> RedisPubSub: ...

    async def primaries(self) -> Sequence[Pipeline]:
        """Return a way to each server that takes writes, which waits for no replica."""

    async def subscribe(self) -> None: ...

    def keys(self, pattern: str) -> AsyncIterator[bytes]:
        """Yield each key that matches, at least once."""

    async def warnings(self) -> list[str]: ...

    async def epoch(self) -> str: ...

    def append(self, keys: Sequence[str], request: bytes, epoch: str | None) -> asyncio.Future[Any]:
        """Run the script that appends. Raise `EpochOver` sooner than follow a failover."""

    async def ping(self) -> None: ...

    async def close(self) -> None: ...


async def scan(server: Pipeline, pattern: str) -> AsyncIterator[bytes]:
    cursor = b"0"
    while True:
        cursor, keys = await server.call("SCAN", cursor, "MATCH", pattern, "COUNT", _KEYS_A_SCAN)
        for key in keys:
            yield key
        if cursor == b"0":
            return
