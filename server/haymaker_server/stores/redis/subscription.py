"""Holds one connection's subscriptions to Redis, and restores them when it breaks."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Protocol

from redis.asyncio import Connection
from redis.exceptions import MovedError, OutOfMemoryError

from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.redis.pipeline import FAILURES, REPLY_SECONDS, disconnect, explain, pack

__all__ = ["Subscriber", "Subscription"]

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 1.0
_RECONNECT_SECONDS = 0.2


class Subscriber(Protocol):
    def received(self, channel: bytes, message: bytes) -> None: ...

    def interrupted(self) -> None:
        """The connection has broken."""

    def restored(self) -> None:
        """Every channel has been joined again after a break."""

    def turned_away(self, redirect: MovedError | None) -> None:
        """A shard has refused or dropped a channel, because its slot is elsewhere."""


class Subscription:
    """It is always on `own_channel`, which shows other nodes that this one is alive."""

    def __init__(
        self,
        connect: Callable[[], Awaitable[Connection]],
        own_channel: str,
        subscriber: Subscriber,
        *,
        sharded: bool = False,
    ) -> None:
        self._connect = connect
        self._own_channel = own_channel
        self._subscriber = subscriber
        self._sharded = sharded
        self._wanted: set[str] = set()
        self._changed: set[str] = set()
        self.joined: set[str] = set()
        """The channels that Redis has confirmed."""
        self._waiting: list[asyncio.Future[None]] = []
        self._wake = asyncio.Event()
        self._ponged = asyncio.Event()
        self._moved = False
        self._interrupted = False
        self._task: asyncio.Task[None] | None = None

    def start(self) -> None:
        self._task = asyncio.create_task(self._stay_subscribed())

    def reconnect(self) -> None:
        self._moved = True
        self._wake.set()

    async def close(self) -> None:
        task, self._task = self._task, None
        if task is not None:
            task.cancel()
            await asyncio.wait([task])
        self._answer(len(self._waiting), "The store is closed.")

    def join(self, channel: str) -> None:
        self._wanted.add(channel)
        self._changed.add(channel)
        self._wake.set()

    def leave(self, channel: str) -> None:
        self._wanted.discard(channel)
        self.joined.discard(channel)
        self._changed.add(channel)
        self._wake.set()

    async def settled(self) -> None:
        """Wait until Redis has answered every change so far."""
        if self._task is None:
            raise StoreUnavailable("The store is closed.")
        self._waiting.append(future := asyncio.get_running_loop().create_future())
        self._wake.set()
        await future

    def _answer(self, count: int, problem: str | None = None) -> None:
        answered, self._waiting = self._waiting[:count], self._waiting[count:]
        for future in answered:
            if future.done():
                continue
            if problem is None:
                future.set_result(None)
            else:
                future.set_exception(StoreUnavailable(problem))

    async def _stay_subscribed(self) -> None:
        while True:
            try:
                await self._subscribe()
            except OutOfMemoryError:
                # A full Redis 8 refuses SUBSCRIBE. Nobody can append either, so fights may be
                # read meanwhile, and `restored` follows once there is room.
                self._answer(len(self._waiting))
            except Exception as error:
                if not isinstance(error, (StoreUnavailable, *FAILURES)):
                    log.exception("The subscription to Redis broke")
                self._answer(len(self._waiting), f"Cannot subscribe: {explain(error)}")
            self.joined.clear()
            if not self._interrupted:
                self._interrupted = True
                self._subscriber.interrupted()
            else:
                await asyncio.sleep(_RECONNECT_SECONDS)

    async def _subscribe(self) -> None:
        """Subscribe, and deliver messages for as long as one connection lasts."""
        self._moved = False
        connection = await self._connect()
        self._changed = set(self._wanted)
        tasks = [
            asyncio.create_task(job(connection))
            for job in (self._send_subscriptions, self._read_messages)
        ]
        try:
            done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
            done.pop().result()
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)
            await disconnect(connection)

    async def _send_subscriptions(self, connection: Connection) -> None:
        """Send all changes at once. The answer to the PING behind them shows that they hold."""
        commands = [pack(("SUBSCRIBE", self._own_channel))]
        while not self._moved and connection.is_connected:
            self._wake.clear()
            self._ponged.clear()
            waiting, changed, self._changed = len(self._waiting), self._changed, set()
            commands += self._commands("SUBSCRIBE", changed & self._wanted)
            commands += self._commands("UNSUBSCRIBE", changed - self._wanted)
            async with asyncio.timeout(REPLY_SECONDS):
                await connection.send_packed_command([*commands, pack(("PING",))], False)
                await self._ponged.wait()
            commands = []
            self._answer(waiting)
            if self._interrupted:
                self._interrupted = False
                self._subscriber.restored()
            with suppress(TimeoutError):
                async with asyncio.timeout(_HEARTBEAT_SECONDS):
                    await self._wake.wait()

    def _commands(self, verb: str, channels: set[str]) -> list[bytes]:
        if self._sharded:  # One command may not span slots.
            return [pack((f"S{verb}", channel)) for channel in channels]
        return [pack((verb, *channels))] if channels else []

    async def _read_messages(self, connection: Connection) -> None:
        while True:
            try:
                reply = await connection.read_response()
            except MovedError as redirect:
                self._subscriber.turned_away(redirect)
                continue
            match reply:
                case [b"message" | b"smessage", channel, message]:
                    self._subscriber.received(channel, message)
                case [b"pong", _] | b"PONG":
                    self._ponged.set()
                case [b"subscribe" | b"ssubscribe", channel, _] if channel.decode() in self._wanted:
                    self.joined.add(channel.decode())
                case [b"sunsubscribe", channel, _] if channel.decode() in self.joined:
                    self.joined.discard(channel.decode())
                    self._subscriber.turned_away(None)
