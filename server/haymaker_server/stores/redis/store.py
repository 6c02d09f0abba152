"""Opens a Redis store, on one server or a cluster, and wires its parts to their connections."""

import asyncio
from secrets import token_hex
from typing import Self

from haymaker_server.stores.contract import FORMAT_VERSION, StoreUnavailable, StoreUnusable
from haymaker_server.stores.redis.address import Address, parse_address
from haymaker_server.stores.redis.backend import Backend
from haymaker_server.stores.redis.cluster.backend import RedisCluster
from haymaker_server.stores.redis.keys import FORMAT, SETTINGS, fight_key
from haymaker_server.stores.redis.logs import RedisLogs
from haymaker_server.stores.redis.pipeline import Calls, Script, named_values
from haymaker_server.stores.redis.projections import (
    RedisArchive,
    RedisCommands,
    RedisSchedule,
    RedisSnapshots,
    drop_listing,
)
from haymaker_server.stores.redis.single import SingleRedis

__all__ = ["RedisStore"]

# An ACL that stopped a script midway would leave half a command, so ask about it beforehand.
_FORBIDDEN = Script(
    """
local key = ARGV[1]
for _, command in ipairs({
  {'XADD', key, '*', '', ''}, {'HSET', key, '', ''}, {'HDEL', key, ''}, {'ZADD', key, '0', ''},
  {'ZREM', key, ''}, {'DEL', key}, {'UNLINK', key}, {'RENAME', key, key}, {'PERSIST', key},
  {'EXPIRE', key, '1'}, {ARGV[3], ARGV[2], ''}, {'PUBSUB', ARGV[4]},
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
        self.node = token_hex(8)
        self.description = f"Redis at {address}"
        backend = RedisCluster if address.cluster else SingleRedis
        self._redis: Backend = backend(address, replicas, self.node)
        self._live = live = self._redis.live
        bulk = self._redis.bulk
        self.pubsub = self._redis.pubsub
        self.logs = RedisLogs(self._redis)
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
        for primary in await self._redis.primaries():
            route = self.pubsub.route("any")
            verbs = ("SPUBLISH", "SHARDNUMSUB") if route.sharded else ("PUBLISH", "NUMSUB")
            key = fight_key("any", "events")
            if forbidden := await primary.run(_FORBIDDEN, (), key, route.channel, *verbs):
                raise StoreUnavailable(
                    f"this user may not {forbidden.decode()};"
                    " it needs ~haymaker:* and &haymaker:* too"
                )
        version = await self._live.call("GET", FORMAT)
        if version is None:
            version = await self._live.call("SET", FORMAT, FORMAT_VERSION, "NX", "GET")
        if version is not None and not (version.isdigit() and int(version) <= FORMAT_VERSION):
            raise StoreUnavailable(
                f"it has format {int(version) if version.isdigit() else 'unknown'}, and this"
                f" Haymaker reads up to {FORMAT_VERSION}; upgrade Haymaker"
            )
        await self._redis.subscribe()

    async def warnings(self) -> list[str]:
        return await self._redis.warnings()

    async def epoch(self) -> str:
        return await self._redis.epoch()

    async def ping(self) -> None:
        await self._redis.ping()

    async def unlist(self, fight: str) -> None:
        await drop_listing(self._live, fight)

    async def forget(self, fight: str) -> None:
        keys = (fight_key(fight, "commands"), fight_key(fight, "snapshots"))
        await asyncio.gather(self._live.call("UNLINK", *keys), self.unlist(fight))

    async def close(self) -> None:
        await self._redis.close()


class _Settings:
    def __init__(self, pipeline: Calls) -> None:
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
