"""Carries hints between nodes, over a subscription that restores itself.

A message is its sender's name, a space, then `@` and a head or `!` and an announcement.
"""

import asyncio
import logging
from collections.abc import Callable, Collection
from contextlib import suppress

from redis.asyncio import Connection
from redis.exceptions import OutOfMemoryError

from haymaker_server.stores.contract import Listener, StoreUnavailable
from haymaker_server.stores.redis.connector import Connector
from haymaker_server.stores.redis.keys import Channels, fight_of
from haymaker_server.stores.redis.pipeline import (
    FAILURES,
    REPLY_SECONDS,
    Pipeline,
    Script,
    disconnect,
    explain,
    pack,
)

__all__ = ["PUBLISH", "RedisPubSub"]

log = logging.getLogger(__name__)

_HEARTBEAT_SECONDS = 1.0
_RECONNECT_SECONDS = 0.2

PUBLISH = """
local function publish(channel, watching, message)
  local count = redis.pcall('PUBSUB', 'NUMSUB', channel)[2]
  if not count or count > (watching and 1 or 0) then redis.pcall('PUBLISH', channel, message) end
end
"""
"""Lua that publishes only if another node listens. A hint that fails never fails a script."""

_ANNOUNCE = Script(PUBLISH + "publish(ARGV[1], ARGV[2] == '1', ARGV[3])", "allow-oom")


class RedisPubSub:
    def __init__(
        self,
        node: str,
        channels: Channels,
        connector: Connector,
        pipeline: Pipeline,
        on_break: Callable[[], None],
    ) -> None:
        self._node = node
        self._name = node.encode()
        self._channels = channels
        self._connector = connector
        self._pipeline = pipeline
        self._on_break = on_break
        self._listeners: list[Listener] = []
        self._watched: set[str] = set()
        self._changed: set[str] = set()
        self._subscribed: set[str] = set()
        self._waiting: list[asyncio.Future[None]] = []
        self._wake = asyncio.Event()
        self._ponged = asyncio.Event()
        self._moved = False
        self._interrupted = False
        self._task: asyncio.Task[None] | None = None

    async def start(self) -> None:
        self._task = asyncio.create_task(self._stay_subscribed())
        await self._settled()

    def reconnect(self) -> None:
        self._moved = True
        self._wake.set()

    async def close(self) -> None:
        task, self._task = self._task, None
        if task is not None:
            task.cancel()
            await asyncio.wait([task])
        self._answer(len(self._waiting), "The store is closed.")

    def route(self, fight: str) -> tuple[str, bool, str]:
        """Return the channel, whether this node is on it, and the node's name, for a script."""
        return self._channels.fight(fight), fight in self._subscribed, self._node

    def listen(self, listener: Listener) -> None:
        self._listeners.append(listener)

    async def watch(self, fight: str) -> None:
        new = fight not in self._watched
        self._watched.add(fight)
        self._changed.add(fight)
        try:
            await self._settled()
        except StoreUnavailable:
            if new:
                await self.unwatch(fight)
            raise

    async def unwatch(self, fight: str) -> None:
        self._watched.discard(fight)
        self._subscribed.discard(fight)
        self._changed.add(fight)
        self._wake.set()

    async def announce(self, fight: str, message: bytes) -> None:
        channel, watching, _ = self.route(fight)
        await self._pipeline.run(
            _ANNOUNCE, (), channel, int(watching), self._name + b" !" + message
        )

    async def alive(self, nodes: Collection[str]) -> set[str]:
        others = [node for node in nodes if node != self._node]
        living = {self._node}.intersection(nodes)
        if others:
            counts = await self._pipeline.call(
                "PUBSUB", "NUMSUB", *map(self._channels.node, others)
            )
            living.update(node for node, count in zip(others, counts[1::2], strict=True) if count)
        return living

    async def _settled(self) -> None:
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
                # read meanwhile, and `reconnected` follows once there is room.
                self._answer(len(self._waiting))
            except Exception as error:
                if not isinstance(error, (StoreUnavailable, *FAILURES)):
                    log.exception("The subscription to Redis broke")
                self._answer(len(self._waiting), f"Cannot subscribe: {explain(error)}")
            self._subscribed.clear()
            if not self._interrupted:
                self._interrupted = True
                self._on_break()
            else:
                await asyncio.sleep(_RECONNECT_SECONDS)

    async def _subscribe(self) -> None:
        """Subscribe, and deliver messages for as long as one connection lasts."""
        self._moved = False
        connection = await self._connector.connect()
        self._changed = set(self._watched)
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
        commands = [pack(("SUBSCRIBE", self._channels.node(self._node)))]
        while not self._moved and connection.is_connected:
            self._wake.clear()
            self._ponged.clear()
            waiting, changed, self._changed = len(self._waiting), self._changed, set()
            joining = changed & self._watched
            for verb, fights in (("SUBSCRIBE", joining), ("UNSUBSCRIBE", changed - joining)):
                if fights:
                    commands.append(pack((verb, *map(self._channels.fight, fights))))
            async with asyncio.timeout(REPLY_SECONDS):
                await connection.send_packed_command([*commands, pack(("PING",))], False)
                await self._ponged.wait()
            commands = []
            self._subscribed |= joining & self._watched
            self._answer(waiting)
            if self._interrupted:
                self._interrupted = False
                self._notify(lambda listener: listener.reconnected())
            with suppress(TimeoutError):
                async with asyncio.timeout(_HEARTBEAT_SECONDS):
                    await self._wake.wait()

    async def _read_messages(self, connection: Connection) -> None:
        while True:
            match await connection.read_response():
                case [b"pong", _]:
                    self._ponged.set()
                case [b"message", channel, message] if channel.endswith(b"}:news"):
                    self._deliver(fight_of(channel), message)

    def _deliver(self, fight: str, message: bytes) -> None:
        sender, _, rest = message.partition(b" ")
        if sender == self._name or fight not in self._watched:
            return
        kind, content = rest[:1], rest[1:]
        if kind == b"!":
            self._notify(lambda listener: listener.announced(fight, content))
        elif kind == b"@" and content.isdigit():
            self._notify(lambda listener: listener.appended(fight, int(content)))

    def _notify(self, hint: Callable[[Listener], None]) -> None:
        for listener in self._listeners:
            try:
                hint(listener)
            except Exception:
                log.exception("A listener failed on a hint from another node")
