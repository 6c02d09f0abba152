"""Knows which primary serves each slot of a cluster, and keeps that up to date."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

from redis.crc import REDIS_CLUSTER_HASH_SLOTS as SLOTS
from redis.crc import key_slot
from redis.exceptions import AskError

from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.redis.address import Address, Endpoint
from haymaker_server.stores.redis.connector import connect_to
from haymaker_server.stores.redis.pipeline import Pipeline, named_values

__all__ = ["Layout", "redirected_to", "slot_of"]

_POLL_SECONDS = 1.0
_SHORTEST_POLL_SECONDS = 0.1
_ANSWER_SECONDS = 1.0


def slot_of(name: str) -> int:
    return key_slot(name.encode())


def redirected_to(redirect: AskError, asked: Endpoint) -> Endpoint:
    return _endpoint(redirect.host, redirect.port, asked)


class Layout:
    """Any member may be out of date. That costs only a redirect, since a shard checks each key."""

    def __init__(self, address: Address) -> None:
        self._address = address
        self.owners: list[Endpoint] = []
        """The primary for each slot. It is empty until the first `refresh`."""
        self.primaries: set[Endpoint] = set()
        self.on_change: list[Callable[[], None]] = []
        self._members = list(address.endpoints)
        """Whom to ask, in order. The seeds stay, since their names may outlive every address."""
        self._pipelines: dict[Endpoint, Pipeline] = {}
        self._last_ranges: list[tuple[int, int, Endpoint]] = []
        self._doubted = asyncio.Event()

    def member(self, endpoint: Endpoint) -> Pipeline:
        """Return a way to ask one member about itself, whatever its role."""
        if endpoint not in self._pipelines:
            connect = partial(connect_to, self._address, endpoint, primary=False)
            self._pipelines[endpoint] = Pipeline(connect, timeout=_ANSWER_SECONDS)
        return self._pipelines[endpoint]

    def moved(self, slot: int, owner: Endpoint) -> None:
        if self.owners[slot] != owner:
            self.owners[slot], self._last_ranges = owner, []
            self.primaries = self.primaries | {owner}
            self._changed()
        self.doubt()

    def doubt(self) -> None:
        """Ask again soon, and ask another member."""
        self._doubted.set()

    async def follow(self) -> None:
        """Poll, since a primary that is frozen or cut off sends no redirect."""
        while True:
            await asyncio.sleep(_SHORTEST_POLL_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(_POLL_SECONDS):
                    await self._doubted.wait()
                self._members.append(self._members.pop(0))
            self._doubted.clear()
            with suppress(StoreUnavailable):
                await self.refresh()

    async def refresh(self) -> None:
        asked, reply = await self._ask("SLOTS")
        ranges, replicas = [], set()
        for first, last, *servers in reply:
            primary, *others = (_endpoint(host, port, asked) for host, port, *_ in servers)
            ranges.append((first, last, primary))
            replicas.update(others)
        if ranges != self._last_ranges or not self.owners:
            self._assign(ranges)
        known = self.primaries | replicas | set(self._address.endpoints)
        self._members = [each for each in self._members if each in known]
        self._members += known.difference(self._members)
        for gone in self._pipelines.keys() - known:
            if pipeline := self._pipelines.pop(gone, None):
                await pipeline.close()

    async def members(self) -> tuple[set[Endpoint], set[Endpoint]]:
        """Return the primaries and the replicas, even those too new for the list of slots."""
        await self.refresh()
        asked, shards = await self._ask("SHARDS")
        port = "tls-port" if self._address.tls else "port"
        primaries, replicas = set(self.primaries), set[Endpoint]()
        for node in (named_values(n) for shard in shards for n in named_values(shard)["nodes"]):
            if not node["health"].startswith(b"fail"):
                endpoint = _endpoint(node["endpoint"], node.get(port) or node["port"], asked)
                (primaries if node["role"] == b"master" else replicas).add(endpoint)
        # A new replica passes for a primary with no slots until gossip has gone round.
        for endpoint in primaries - self.primaries:
            with suppress(StoreUnavailable):
                if b"role:master" not in await self.member(endpoint).call("INFO", "replication"):
                    primaries.remove(endpoint)
                    replicas.add(endpoint)
        return primaries, replicas

    async def close(self) -> None:
        await asyncio.gather(*(pipeline.close() for pipeline in self._pipelines.values()))

    async def _ask(self, question: str) -> tuple[Endpoint, Any]:
        problems = []
        for endpoint in list(self._members):
            try:
                reply = await self.member(endpoint).call("CLUSTER", question)
            except StoreUnavailable as error:
                problems.append(str(error))
                continue
            self._members.sort(key=lambda other: other != endpoint)
            return endpoint, reply
        raise StoreUnavailable("; ".join(sorted(set(problems))))

    def _assign(self, ranges: list[tuple[int, int, Endpoint]]) -> None:
        if not self.owners:
            if (served := sum(last + 1 - first for first, last, _ in ranges)) < SLOTS:
                raise StoreUnavailable(
                    f"only {served} of its {SLOTS} slots have a shard; finish creating the cluster"
                )
            self.owners = [ranges[0][2]] * SLOTS
        for first, last, primary in ranges:
            self.owners[first : last + 1] = [primary] * (last + 1 - first)
        self.primaries, self._last_ranges = set(self.owners), ranges
        self._changed()

    def _changed(self) -> None:
        for callback in self.on_change:
            callback()


def _endpoint(host: bytes | str | None, port: int, asked: Endpoint) -> Endpoint:
    """Read a member's address. One with no host is on the host that was asked."""
    name = host.decode() if isinstance(host, bytes) else host
    return Endpoint(asked.host if not name or name == "?" else name, port)
