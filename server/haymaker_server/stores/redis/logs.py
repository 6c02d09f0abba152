"""Keeps fights' records and secrets in Redis."""

import asyncio
from collections.abc import AsyncIterable, AsyncIterator, Mapping, Sequence
from contextlib import suppress
from secrets import token_hex
from typing import Any

from msgspec.structs import astuple

from haymaker.kernel.records import BrokenLog, Head, Record
from haymaker_server.stores.contract import Append, Appended, Entry, StoreUnavailable
from haymaker_server.stores.numbering import last_seq
from haymaker_server.stores.pacing import Pacing
from haymaker_server.stores.redis import log_scripts
from haymaker_server.stores.redis.backend import Backend
from haymaker_server.stores.redis.keys import fight_key, fight_of
from haymaker_server.stores.redis.pipeline import Refused, for_lua, named_values
from haymaker_server.stores.redis.projections import command_field, drop_listing

__all__ = ["RedisLogs"]

# Redis does one thing at a time, so long jobs go in pieces that let live play through.
_ENTRIES_A_CALL = 1000
_STAGING_SECONDS = 120
_PARTS = ("events", "secrets", "commands", "snapshots")


class RedisLogs:
    def __init__(self, redis: Backend) -> None:
        self._redis = redis
        self._live = redis.live
        self._bulk = redis.bulk
        self._pubsub = redis.pubsub
        self._pacing = Pacing()

    async def append(self, change: Append) -> Appended:
        fight, after, entries, command, secrets, expects, epoch = change
        last_seq(after.seq, entries)
        prefix = fight_key(fight, "")
        request = (
            after,
            _rows(entries),
            None if command is None else command_field(command),
            list(secrets.items()) if secrets else None,
            self._pubsub.route(fight),
            expects,
        )
        keys = (prefix + "events", prefix + "commands", prefix + "secrets")
        reply = await self._redis.append(keys, for_lua(request), epoch)
        if isinstance(reply, int):
            return Appended("stored", reply)
        return Appended("repeat" if reply[0] == b"repeat" else "conflict", reply[1])

    async def heads(self, fights: Sequence[str]) -> list[Head | None]:
        calls = [
            self._bulk.call("XREVRANGE", fight_key(fight, "events"), "+", "-", "COUNT", 1)
            for fight in fights
        ]
        return [_head(reply) for reply in await asyncio.gather(*calls, return_exceptions=True)]

    async def read(self, fight: str, after: int, limit: int) -> list[Record]:
        key = fight_key(fight, "events")
        records: list[Record] = []
        while (size := min(limit - len(records), _ENTRIES_A_CALL)) > 0:
            try:
                async with self._pacing.turn(size):
                    page = await self._bulk.call("XRANGE", key, f"{after}-1", "+", "COUNT", size)
            except Refused as error:
                if error.wrong_type:
                    raise BrokenLog(after + 1, "the fight's key is not a stream") from error
                raise
            records += _records(page)
            if len(page) < size:
                break
            after = records[-1].seq
        return records

    async def install(
        self, fight: str, pages: AsyncIterable[Sequence[Entry]], secrets: Mapping[str, bytes]
    ) -> bool:
        keys = [fight_key(fight, part) for part in _PARTS]
        if await self._bulk.call("EXISTS", keys[0]):
            return False
        staged = fight_key(fight, f"staged:{token_hex(8)}")
        try:
            head = 0
            async for page in pages:
                for start in range(0, len(page), _ENTRIES_A_CALL):
                    some = page[start : start + _ENTRIES_A_CALL]
                    head = last_seq(head, some)
                    request = for_lua((_rows(some), _STAGING_SECONDS))
                    await self._bulk.run(log_scripts.STAGE, [staged], request)
            request = for_lua((last_seq(head, ()), list(secrets.items())))
            return bool(await self._bulk.run(log_scripts.PUBLISH_COPY, [staged, *keys], request))
        finally:
            # Failing this, it expires.
            with suppress(StoreUnavailable):
                await self._bulk.call("UNLINK", staged)

    async def delete(self, fight: str) -> bool:
        # The listing goes first: a crash can then leave nothing that a rebuild would not mend.
        await drop_listing(self._live, fight)
        keys = [fight_key(fight, part) for part in _PARTS]
        route = for_lua(self._pubsub.route(fight))
        return bool(await self._live.run(log_scripts.DELETE, keys, route))

    async def fights(self) -> AsyncIterator[str]:
        seen: set[bytes] = set()
        async for key in self._redis.keys(fight_key("*", "events")):
            if key not in seen:
                seen.add(key)
                yield fight_of(key)

    async def secrets(self, fight: str) -> dict[str, bytes]:
        return named_values(await self._bulk.call("HGETALL", fight_key(fight, "secrets")))

    async def set_secrets(self, fight: str, secrets: Mapping[str, bytes | None]) -> None:
        keys = (fight_key(fight, "events"), fight_key(fight, "secrets"))
        only_removes = all(value is None for value in secrets.values())
        script = log_scripts.REMOVE_SECRETS if only_removes else log_scripts.SET_SECRETS
        await self._live.run(script, keys, for_lua(list(secrets.items())))


def _rows(entries: Sequence[Entry]) -> list[tuple[object, ...]]:
    return [(entry.type, astuple(entry.record)) for entry in entries]


def _head(reply: Any) -> Head | None:
    """Read a head from a reply. A damaged fight gets one that matches no record."""
    if isinstance(reply, Refused) and reply.wrong_type:
        return Head(1, b"")
    if isinstance(reply, BaseException):
        raise reply
    try:
        return next((Head(record.seq, record.hash) for record in _records(reply)), None)
    except BrokenLog as damage:
        return Head(damage.seq, b"")


def _records(page: list[Any]) -> list[Record]:
    records = []
    for name, fields in page:
        seq, _, part = name.partition(b"-")
        match fields:
            case [b"type", _, b"body", body, b"hash", digest] if part == b"0":
                records.append(Record(int(seq), body, digest))
            case [b"type", _, b"body", body, b"hash", digest, b"sealed", sealed] if part == b"0":
                records.append(Record(int(seq), body, digest, sealed))
            case _:
                raise BrokenLog(int(seq), "its entry in the stream is malformed")
    return records
