"""Sends all the calls that are waiting down one connection to Redis, as one pipeline.

Nothing is ever sent twice, except a script that Redis says it does not know and so has not run.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from contextlib import suppress
from hashlib import sha1
from time import monotonic
from typing import Any, NamedTuple, Protocol, Self

import msgpack
from hiredis import pack_command
from msgspec import Struct
from msgspec.structs import replace
from redis.asyncio import Connection
from redis.exceptions import (
    AskError,
    NoScriptError,
    OutOfMemoryError,
    ReadOnlyError,
    RedisError,
    ResponseError,
    TryAgainError,
)

from haymaker_server.stores.batches import Batches
from haymaker_server.stores.contract import EpochOver, StoreFull, StoreUnavailable

__all__ = [
    "FAILURES",
    "REPLY_SECONDS",
    "Argument",
    "Call",
    "Calls",
    "Fence",
    "Pipeline",
    "Quorum",
    "Redirected",
    "Refused",
    "Script",
    "disconnect",
    "explain",
    "for_lua",
    "named_values",
    "pack",
]

Argument = str | bytes | int
Fence = Callable[[], bool]

FAILURES = (RedisError, OSError)
REPLY_SECONDS = 5.0
REPLICA_SECONDS = 2.0
_TRUSTED_IDLE_SECONDS = 1.0

pack: Callable[[tuple[Argument, ...]], bytes] = pack_command  # type: ignore[assignment]
_PING = pack(("PING",))
_ASKING = pack(("ASKING",))
_REDIRECTS = (AskError, TryAgainError)

for_lua: Callable[[object], bytes] = msgpack.Packer(use_bin_type=False).pack
"""Redis's `cmsgpack` does not know the bin type, but its strings are binary-safe."""


class Refused(StoreUnavailable):
    """Redis answered this one call with an error."""

    @property
    def wrong_type(self) -> bool:
        return "WRONGTYPE" in str(self)


class Redirected(Refused):
    """A cluster's shard did not run this call, because its key has moved or is moving."""

    redirect: AskError | TryAgainError


class Script:
    """Lua with a shebang, which makes a full Redis refuse it at the start or not at all."""

    def __init__(self, source: str, flags: str = "") -> None:
        self.source = f"#!lua{f' flags={flags}' if flags else ''}\n{source}"
        self.sha = sha1(self.source.encode(), usedforsecurity=False).hexdigest()


class Quorum(NamedTuple):
    replicas: int
    barrier: Callable[[], bytes]
    """Gives a command that Redis replicates. WAIT covers only its own connection's writes, and
    this stretches it over everyone's, including those that a read or a repeat saw."""


class Call(Struct, frozen=True):
    packed: bytes
    script: Script | None = None
    arguments: tuple[Argument, ...] = ()
    fence: Fence | None = None
    """Asked once there is a connection. If it says no, the call is not sent."""
    asks: bool = False

    @classmethod
    def of(
        cls,
        script: Script,
        keys: Sequence[str],
        values: Sequence[Argument],
        fence: Fence | None = None,
    ) -> Self:
        arguments = (len(keys), *keys, *values)
        return cls(pack(("EVALSHA", script.sha, *arguments)), script, arguments, fence)

    def asking(self, asks: bool) -> Self:
        """Put ASKING before the call, or not. A shard wants it for a slot that it is taking in."""
        return replace(self, asks=asks)

    def with_source(self) -> Self:
        assert self.script is not None
        return replace(self, packed=pack(("EVAL", self.script.source, *self.arguments)))


class Calls(Protocol):
    """Takes commands and scripts, each on keys with one hash tag."""

    def call(self, *command: Argument) -> asyncio.Future[Any]: ...

    def run(
        self, script: Script, keys: Sequence[str], *values: Argument
    ) -> asyncio.Future[Any]: ...


class Pipeline:
    """Batches calls. With a `quorum`, it answers only once the replicas hold what was read."""

    def __init__(
        self,
        connect: Callable[[], Awaitable[Connection]],
        quorum: Quorum | None = None,
        timeout: float = REPLY_SECONDS,
    ) -> None:
        self._connect = connect
        self._quorum = quorum
        self._timeout = timeout
        self._batches = Batches(self._round_trip)
        self._connection: Connection | None = None
        self._suspect = False
        self._last_used = 0.0

    def call(self, *command: Argument) -> asyncio.Future[Any]:
        return self._batches.submit(Call(pack(command)))

    def run(self, script: Script, keys: Sequence[str], *values: Argument) -> asyncio.Future[Any]:
        return self._batches.submit(Call.of(script, keys, values))

    def submit(self, call: Call) -> asyncio.Future[Any]:
        return self._batches.submit(call)

    def reconnect(self) -> None:
        """Make the next trip on a new connection."""
        self._suspect = True

    async def close(self) -> None:
        await self._batches.close()
        await self._drop()

    async def _round_trip(self, calls: list[Call]) -> list[Any]:
        try:
            connection = await self._ready()
            fenced = [n for n, call in enumerate(calls) if call.fence and not call.fence()]
            for index in fenced:
                calls[index] = Call(_PING)
            replies = await self._exchange(connection, calls)
            unknown = [
                index
                for index, reply in enumerate(replies)
                if type(reply) is NoScriptError and calls[index].script
            ]
            if unknown:
                again = await self._exchange(connection, [calls[n].with_source() for n in unknown])
                for index, reply in zip(unknown, again, strict=True):
                    replies[index] = reply
            for index in fenced:
                replies[index] = EpochOver("The cluster has a new primary.")
        except FAILURES as error:
            await self._drop()
            raise StoreUnavailable(f"Redis failed: {explain(error)}") from error
        self._last_used = monotonic()
        return [self._refusal(r) if isinstance(r, Exception) else r for r in replies]

    def _refusal(self, error: Exception) -> StoreUnavailable:
        if isinstance(error, StoreUnavailable):
            return error
        if isinstance(error, _REDIRECTS):
            redirected = Redirected(f"Redis redirected: {explain(error)}")
            redirected.redirect = error
            return redirected
        if isinstance(error, OutOfMemoryError):
            return StoreFull("Redis is out of memory: it has reached its maxmemory")
        if isinstance(error, ReadOnlyError):
            self.reconnect()
        return Refused(f"Redis refused: {explain(error)}")

    async def _ready(self) -> Connection:
        # The library would reopen a closed connection by itself, with none of the checks.
        if self._suspect or (self._connection and not self._connection.is_connected):
            self._suspect = False
            await self._drop()
        # Firewalls and Redis's `timeout` close idle connections. Find that out with no write.
        if self._connection and monotonic() - self._last_used > _TRUSTED_IDLE_SECONDS:
            try:
                await _send(self._connection, [_PING], self._timeout)
            except FAILURES:
                await self._drop()
        if self._connection is None:
            self._connection = await self._connect()
        return self._connection

    async def _exchange(self, connection: Connection, calls: list[Call]) -> list[Any]:
        if not any(call.asks for call in calls):
            return await self._confirmed(connection, [call.packed for call in calls])
        packed = [each for call in calls for each in (_ASKING if call.asks else _PING, call.packed)]
        return (await self._confirmed(connection, packed))[1::2]

    async def _confirmed(self, connection: Connection, packed: list[bytes]) -> list[Any]:
        if self._quorum is None:
            return await _send(connection, packed, self._timeout)
        replicas, barrier = self._quorum
        wait = [barrier(), pack(("WAIT", replicas, int(REPLICA_SECONDS * 1000)))]
        timeout = self._timeout + REPLICA_SECONDS
        *replies, stretched, confirmed = await _send(connection, packed + wait, timeout)
        if errors := [each for each in (stretched, confirmed) if isinstance(each, Exception)]:
            problem = f"Redis failed: {explain(errors[0])}"
            self.reconnect()
        elif confirmed < replicas:
            problem = f"Only {confirmed} of {replicas} Redis replicas answered."
        else:
            return replies
        return [r if isinstance(r, _REDIRECTS) else StoreUnavailable(problem) for r in replies]

    async def _drop(self) -> None:
        connection, self._connection = self._connection, None
        if connection is not None:
            await disconnect(connection)


async def _send(connection: Connection, packed: list[bytes], timeout: float) -> list[Any]:
    replies: list[Any] = []
    async with asyncio.timeout(timeout):
        await connection.send_packed_command(b"".join(packed), check_health=False)
        for _ in packed:
            try:
                replies.append(await connection.read_response())
            except ResponseError as error:
                replies.append(error)
    return replies


async def disconnect(connection: Connection) -> None:
    with suppress(*FAILURES):
        await connection.disconnect(nowait=True)


def explain(error: Exception) -> str:
    return " ".join(str(error).split()) or "no answer in time"


def named_values(reply: list[Any]) -> dict[str, Any]:
    return {name.decode(): value for name, value in zip(reply[::2], reply[1::2], strict=True)}
