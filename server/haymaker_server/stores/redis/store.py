"""Opens a Redis store and wires its parts to their connections.

A node holds four: one for live play, one for long reads and copies, one for hints and questions
that need no replica, and one subscription.
"""

import asyncio
from secrets import token_hex
from typing import Self

from haymaker_server.stores.contract import FORMAT_VERSION, StoreUnavailable, StoreUnusable
from haymaker_server.stores.redis.address import Address, parse_address
from haymaker_server.stores.redis.connector import Connector
from haymaker_server.stores.redis.durability import current_epoch, durability_warnings
from haymaker_server.stores.redis.keys import FORMAT, SETTINGS, Channels, fight_key
from haymaker_server.stores.redis.logs import RedisLogs
from haymaker_server.stores.redis.pipeline import Pipeline, Quorum, Script, named_values
from haymaker_server.stores.redis.projections import (
    RedisArchive,
    RedisCommands,
    RedisSchedule,
    RedisSnapshots,
    drop_listing,
)
from haymaker_server.stores.redis.pubsub import RedisPubSub

__all__ = ["RedisStore"]

# An ACL that stopped a script midway would leave half a command, so ask about it beforehand.
_FORBIDDEN = Script(
    """
local key = ARGV[1]
for _, command in ipairs({
  {'XADD', key, '*', '', ''}, {'HSET', key, '', ''}, {'HDEL', key, ''}, {'ZADD', key, '0', ''},
  {'ZREM', key, ''}, {'DEL', key}, {'UNLINK', key}, {'RENAME', key, key}, {'PERSIST', key},
  {'EXPIRE', key, '1'}, {'PUBLISH', ARGV[2], ''}, {'PUBSUB', 'NUMSUB'},
}) do
  if not redis.acl_check_cmd(unpack(command)) then return command[1] end
end
""",
    "no-writes",
)

_SET_DEFAULT = Script(
    "redis.call('HSETNX', KEYS[1], ARGV[1], ARGV[2]) return redis.call('HGET', KEYS[1], ARGV[1])"
)


class RedisStore:
    def __init__(self, address: Address, replicas: int) -> None:
        self._address = address
        self._channels = channels = Channels(address.database)
        self._connector = connector = Connector(address)
        quorum = Quorum(replicas, channels.barrier) if replicas else None
        self._live = live = Pipeline(connector.connect, quorum)
        self._bulk = bulk = Pipeline(connector.connect, quorum)
        self._control = Pipeline(connector.connect)
        self._following = asyncio.create_task(connector.follow(self._failed_over))
        self.node = token_hex(8)
        self.description = f"Redis at {address}"
        self.pubsub = RedisPubSub(self.node, channels, connector, self._control, self._reconnect)
        self.logs = RedisLogs(live, bulk, self.pubsub)
        self.commands = RedisCommands(live, bulk)
        self.snapshots = RedisSnapshots(bulk)
        self.archive = RedisArchive(live, bulk)
        self.schedule = RedisSchedule(live)
        self.settings = _Settings(live)

    @classmethod
    async def open(cls, url: str, *, replicas: int = 0) -> Self:
        if replicas < 0:
            raise StoreUnusable("The number of replicas to wait for cannot be negative.")
        store = cls(parse_address(url), replicas)
        try:
            await store._start()
        except BaseException as error:
            await store.close()
            if isinstance(error, StoreUnavailable):
                raise StoreUnusable(f"Cannot use {store.description}: {error}") from error
            raise
        return store

    async def _start(self) -> None:
        forbidden = await self._control.run(
            _FORBIDDEN, (), fight_key("any", "events"), self._channels.fight("any")
        )
        if forbidden:
            raise StoreUnavailable(
                f"this user may not {forbidden.decode()}; it needs ~haymaker:* and &haymaker:* too"
            )
        version = await self._live.call("GET", FORMAT)
        if version is None:
            version = await self._live.call("SET", FORMAT, FORMAT_VERSION, "NX", "GET")
        if version is not None and not (version.isdigit() and int(version) <= FORMAT_VERSION):
            raise StoreUnavailable(
                f"it has format {int(version) if version.isdigit() else 'unknown'}, and this"
                f" Haymaker reads up to {FORMAT_VERSION}; upgrade Haymaker"
            )
        await self.pubsub.start()

    def _reconnect(self) -> None:
        for pipeline in (self._live, self._bulk, self._control):
            pipeline.reconnect()

    def _failed_over(self) -> None:
        self._reconnect()
        self.pubsub.reconnect()

    async def warnings(self) -> list[str]:
        return await durability_warnings(self._control)

    async def epoch(self) -> str:
        return await current_epoch(self._live, sentinel=self._address.service is not None)

    async def ping(self) -> None:
        await self._live.call("PING")

    async def forget(self, fight: str) -> None:
        keys = (fight_key(fight, "commands"), fight_key(fight, "snapshots"))
        await asyncio.gather(self._live.call("UNLINK", *keys), drop_listing(self._live, fight))

    async def close(self) -> None:
        self._following.cancel()
        await asyncio.gather(self._live.close(), self._bulk.close(), self._control.close())
        await self.pubsub.close()
        await self._connector.close()


class _Settings:
    def __init__(self, pipeline: Pipeline) -> None:
        self._pipeline = pipeline

    async def get(self, name: str) -> bytes | None:
        value: bytes | None = await self._pipeline.call("HGET", SETTINGS, name)
        return value

    async def all(self) -> dict[str, bytes]:
        return named_values(await self._pipeline.call("HGETALL", SETTINGS))

    async def put(self, name: str, value: bytes | None) -> None:
        if value is None:
            await self._pipeline.call("HDEL", SETTINGS, name)
        else:
            await self._pipeline.call("HSET", SETTINGS, name, value)

    async def setdefault(self, name: str, value: bytes) -> bytes:
        # Read first, so that a node can start on a Redis that is full.
        stored = await self.get(name)
        if stored is None:
            stored = bytes(await self._pipeline.run(_SET_DEFAULT, [SETTINGS], name, value))
        return stored
