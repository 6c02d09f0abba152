"""Carries hints between nodes.

A message is its sender's name, a space, then `@` and a head or `!` and an announcement.
"""

import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection
from typing import NamedTuple

from redis.exceptions import MovedError

from haymaker_server.stores.contract import Listener, StoreUnavailable
from haymaker_server.stores.redis.connector import Connector
from haymaker_server.stores.redis.keys import Channels, fight_of
from haymaker_server.stores.redis.pipeline import Pipeline, Script, for_lua
from haymaker_server.stores.redis.subscription import Subscription

__all__ = ["PUBLISH", "RedisPubSub", "Route", "ServerPubSub"]

log = logging.getLogger(__name__)

PUBLISH = """
local function publish(route, message)
  local channel, watching, node, sharded = unpack(route)
  local count = redis.pcall('PUBSUB', sharded and 'SHARDNUMSUB' or 'NUMSUB', channel)[2]
  if not count or count > (watching and 1 or 0) then
    redis.pcall(sharded and 'SPUBLISH' or 'PUBLISH', channel, node .. ' ' .. message)
  end
end
"""
"""Lua that publishes only if another node listens. A hint that fails never fails a script."""

_ANNOUNCE = Script(PUBLISH + "publish(cmsgpack.unpack(ARGV[1]), ARGV[2])", "allow-oom")


class Route(NamedTuple):
    """What a script needs to publish a hint."""

    channel: str
    watching: bool
    """Whether this node is on the channel itself."""
    node: str
    sharded: bool


class RedisPubSub(ABC):
    """Reads hints and hands them to listeners. A subclass knows where the channels are."""

    def __init__(self, node: str, channels: Channels) -> None:
        self._node = node
        self._name = node.encode()
        self._channels = channels
        self._listeners: list[Listener] = []
        self._watched: set[str] = set()

    @abstractmethod
    def route(self, fight: str) -> Route: ...

    @abstractmethod
    async def announce(self, fight: str, message: bytes) -> None: ...

    @abstractmethod
    async def _join(self, fight: str) -> None: ...

    @abstractmethod
    def _leave(self, fight: str) -> None: ...

    @abstractmethod
    async def _subscribed(self, nodes: list[str]) -> set[str]:
        """Return those of the nodes that are on their own channels."""

    def listen(self, listener: Listener) -> None:
        self._listeners.append(listener)

    async def watch(self, fight: str) -> None:
        new = fight not in self._watched
        self._watched.add(fight)
        try:
            await self._join(fight)
        except StoreUnavailable:
            if new:
                await self.unwatch(fight)
            raise

    async def unwatch(self, fight: str) -> None:
        self._watched.discard(fight)
        self._leave(fight)

    async def alive(self, nodes: Collection[str]) -> set[str]:
        others = [node for node in nodes if node != self._node]
        living = await self._subscribed(others) if others else set()
        return living | {self._node}.intersection(nodes)

    def received(self, channel: bytes, message: bytes) -> None:
        if not channel.endswith(b"}:news"):
            return
        fight, (sender, _, rest) = fight_of(channel), message.partition(b" ")
        if sender == self._name or fight not in self._watched:
            return
        kind, content = rest[:1], rest[1:]
        if kind == b"!":
            self._notify(lambda listener: listener.announced(fight, content))
        elif kind == b"@" and content.isdigit():
            self._notify(lambda listener: listener.appended(fight, int(content)))

    def restored(self) -> None:
        self._notify(lambda listener: listener.reconnected())

    async def _subscribed_at(self, server: Pipeline, nodes: list[str]) -> set[str]:
        counts = await server.call("PUBSUB", "NUMSUB", *map(self._channels.node, nodes))
        return {node for node, count in zip(nodes, counts[1::2], strict=True) if count}

    def _notify(self, hint: Callable[[Listener], None]) -> None:
        for listener in self._listeners:
            try:
                hint(listener)
            except Exception:
                log.exception("A listener failed on a hint from another node")


class ServerPubSub(RedisPubSub):
    """Has every channel on one Redis."""

    def __init__(
        self,
        node: str,
        channels: Channels,
        connector: Connector,
        pipeline: Pipeline,
        on_break: Callable[[], None],
    ) -> None:
        super().__init__(node, channels)
        self._pipeline = pipeline
        self._on_break = on_break
        self.subscription = Subscription(connector.connect, channels.node(node), self)

    def route(self, fight: str) -> Route:
        channel = self._channels.fight(fight)
        return Route(channel, channel in self.subscription.joined, self._node, False)

    async def announce(self, fight: str, message: bytes) -> None:
        await self._pipeline.run(_ANNOUNCE, (), for_lua(self.route(fight)), b"!" + message)

    def interrupted(self) -> None:
        self._on_break()

    def turned_away(self, redirect: MovedError | None) -> None:
        self.subscription.reconnect()

    async def _join(self, fight: str) -> None:
        self.subscription.join(self._channels.fight(fight))
        await self.subscription.settled()

    def _leave(self, fight: str) -> None:
        self.subscription.leave(self._channels.fight(fight))

    async def _subscribed(self, nodes: list[str]) -> set[str]:
        return await self._subscribed_at(self._pipeline, nodes)
