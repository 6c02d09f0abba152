"""Keeps in Redis what can be made again from the logs."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from itertools import islice

import msgspec

from haymaker_server.stores.archive import IndexedArchive, Listing, Span
from haymaker_server.stores.contract import Snapshot
from haymaker_server.stores.redis.keys import ARCHIVE, LEASES, SCHEDULE, fight_key
from haymaker_server.stores.redis.pipeline import Calls, Refused, Script, for_lua

__all__ = [
    "RedisArchive",
    "RedisCommands",
    "RedisSchedule",
    "RedisSnapshots",
    "command_field",
    "drop_listing",
]

_KEYS_A_CALL = 1000

_INDEX = Script(
    """
if redis.call('EXISTS', KEYS[1]) == 0 then return end
if redis.call('TYPE', KEYS[2]).ok ~= 'hash' then redis.call('UNLINK', KEYS[2]) end
for field, head in pairs(cmsgpack.unpack(ARGV[1])) do redis.call('HSET', KEYS[2], field, head) end
if tonumber(ARGV[2]) > (tonumber(redis.call('HGET', KEYS[2], 'indexed')) or 0) then
  redis.call('HSET', KEYS[2], 'indexed', ARGV[2])
end
""",
    "allow-oom",
)

_SNAPSHOT = Script("""
if redis.call('EXISTS', KEYS[1]) == 0 then return end
if redis.call('TYPE', KEYS[2]).ok ~= 'zset' then redis.call('UNLINK', KEYS[2]) end
redis.call('ZREMRANGEBYSCORE', KEYS[2], ARGV[1], ARGV[1])
redis.call('ZADD', KEYS[2], ARGV[1], ARGV[2])
""")

_READ_OLD_LISTING = """
local rows, by_fight, index, fight = KEYS[1], KEYS[2], KEYS[3], ARGV[1]
local readable, old_head, old = pcall(cmsgpack.unpack, redis.call('HGET', by_fight, fight) or '')
if not (readable and type(old_head) == 'number' and type(old) == 'table') then
  old_head, old = 0, {}
end
"""
_PUT_LISTING = (
    _READ_OLD_LISTING
    + """
local head, row, new, partition = unpack(cmsgpack.unpack(ARGV[2]))
if head < old_head then return end
if table.concat(old) ~= table.concat(new) or not redis.call('ZSCORE', index, new[1]) then
  for _, entry in ipairs(old) do redis.call('ZREM', index, entry) end
  for _, entry in ipairs(new) do redis.call('ZADD', index, 0, entry) end
  redis.call('ZADD', index, 0, partition)
end
redis.call('HSET', rows, fight, row)
redis.call('HSET', by_fight, fight, cmsgpack.pack(head, new))
"""
)
_PUT_IF_ROOM = Script(_PUT_LISTING)
_PUT_EVEN_IF_FULL = Script(_PUT_LISTING, "allow-oom")
_DROP_LISTING = Script(
    _READ_OLD_LISTING
    + """
for _, entry in ipairs(old) do redis.call('ZREM', index, entry) end
redis.call('HDEL', rows, fight)
redis.call('HDEL', by_fight, fight)
""",
    "allow-oom",
)

_SCHEDULE = Script(
    """
local fight, head, due = ARGV[1], ARGV[2], ARGV[3]
if tonumber(head) < (tonumber(redis.call('HGET', KEYS[2], fight)) or 0) then return end
if due == '' then
  redis.call('ZREM', KEYS[1], fight)
else
  redis.call('ZADD', KEYS[1], due, fight)
end
redis.call('HSET', KEYS[2], fight, head)
""",
    "allow-oom",
)


def command_field(key: str) -> str:
    return f"key:{key}"


async def drop_listing(pipeline: Calls, fight: str) -> None:
    due, heads = SCHEDULE
    await asyncio.gather(
        pipeline.run(_DROP_LISTING, ARCHIVE, fight),
        pipeline.call("ZREM", due, fight),
        pipeline.call("HDEL", heads, fight),
    )


class RedisCommands:
    def __init__(self, live: Calls, bulk: Calls) -> None:
        self._live = live
        self._bulk = bulk

    async def find(self, fight: str, key: str) -> int | None:
        head = await self._live.call("HGET", fight_key(fight, "commands"), command_field(key))
        return None if head is None else int(head)

    async def indexed(self, fight: str) -> int:
        """Return the indexed head. A damaged index counts as empty, and `index` replaces it."""
        try:
            head = await self._bulk.call("HGET", fight_key(fight, "commands"), "indexed")
        except Refused as error:
            if error.wrong_type:
                return 0
            raise
        return int(head) if head and head.isdigit() else 0

    async def index(self, fight: str, keys: Mapping[str, int], upto: int) -> None:
        names = (fight_key(fight, "events"), fight_key(fight, "commands"))
        rest = iter(keys.items())
        while True:
            fields = {command_field(key): head for key, head in islice(rest, _KEYS_A_CALL)}
            last = len(fields) < _KEYS_A_CALL
            await self._bulk.run(_INDEX, names, for_lua(fields), upto if last else 0)
            if last:
                return


class RedisSnapshots:
    """Keeps snapshots in a sorted set, each scored by its event and prefixed with it."""

    def __init__(self, pipeline: Calls) -> None:
        self._pipeline = pipeline

    async def put(self, fight: str, snapshot: Snapshot) -> None:
        keys = (fight_key(fight, "events"), fight_key(fight, "snapshots"))
        await self._pipeline.run(_SNAPSHOT, keys, snapshot.seq, b"%d:%b" % snapshot)

    async def latest(self, fight: str, upto: int) -> Snapshot | None:
        key = fight_key(fight, "snapshots")
        try:
            found = await self._pipeline.call(
                "ZREVRANGEBYSCORE", key, upto, 0, "WITHSCORES", "LIMIT", 0, 1
            )
        except Refused as error:
            if error.wrong_type:
                return None
            raise
        return Snapshot(int(float(found[1])), found[0].partition(b":")[2]) if found else None

    async def discard(self, fight: str, seq: int) -> None:
        await self._pipeline.call("ZREMRANGEBYSCORE", fight_key(fight, "snapshots"), seq, seq)


class RedisArchive(IndexedArchive):
    def __init__(self, live: Calls, bulk: Calls) -> None:
        self._live = live
        self._bulk = bulk

    async def _write(self, fight: str, listing: Listing, even_if_full: bool) -> None:
        script = _PUT_EVEN_IF_FULL if even_if_full else _PUT_IF_ROOM
        await self._live.run(script, ARCHIVE, fight, for_lua(listing))

    async def _rows(self, fights: Sequence[str]) -> list[bytes | None]:
        return list(await self._bulk.call("HMGET", ARCHIVE[0], *fights))

    async def _scan(self, spans: Sequence[Span]) -> list[list[bytes]]:
        calls = (
            self._bulk.call("ZREVRANGEBYLEX", ARCHIVE[2], b"(" + high, b"[" + low, "LIMIT", 0, size)
            for low, high, size in spans
        )
        return list(await asyncio.gather(*calls))


class RedisSchedule:
    def __init__(self, pipeline: Calls) -> None:
        self._pipeline = pipeline

    async def lease(self, fights: Collection[str], node: str, until: int) -> None:
        if fights:
            pairs = ((until, _lease(fight, node)) for fight in fights)
            await self._pipeline.call("ZADD", LEASES, *(part for pair in pairs for part in pair))

    async def release(self, fight: str, node: str) -> None:
        await self._pipeline.call("ZREM", LEASES, _lease(fight, node))

    async def lapsed(self, now: int, limit: int) -> list[tuple[str, str]]:
        leases = await self._pipeline.call("ZRANGEBYSCORE", LEASES, "-inf", now, "LIMIT", 0, limit)
        return [msgspec.json.decode(lease, type=tuple[str, str]) for lease in leases]

    async def set_due(self, fight: str, head: int, due: int | None) -> None:
        await self._pipeline.run(_SCHEDULE, SCHEDULE, fight, head, "" if due is None else due)

    async def due(self, now: int, limit: int) -> list[str]:
        fights = await self._pipeline.call(
            "ZRANGEBYSCORE", SCHEDULE[0], "-inf", now, "LIMIT", 0, limit
        )
        return [fight.decode() for fight in fights]


def _lease(fight: str, node: str) -> bytes:
    return msgspec.json.encode((fight, node))
