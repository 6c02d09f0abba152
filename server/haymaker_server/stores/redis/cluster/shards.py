"""Holds this node's connections to the primaries of a cluster."""

import asyncio
from functools import partial
from itertools import count, islice
from typing import Literal, get_args

from redis.asyncio import Connection

from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.redis.address import Address, Endpoint
from haymaker_server.stores.redis.cluster.epoch import ClusterEpoch
from haymaker_server.stores.redis.cluster.layout import Layout, slot_of
from haymaker_server.stores.redis.connector import connect_to
from haymaker_server.stores.redis.keys import barrier_key
from haymaker_server.stores.redis.pipeline import Pipeline, Quorum, Script, pack

__all__ = ["Lane", "Shards"]

Lane = Literal["live", "bulk", "control"]

# A cluster does not replicate PUBLISH, so its barrier is a write. The keys are not declared,
# because any one will do and the slot of another may be on the move.
_BARRIER = Script(
    """
local reply = redis.error_reply('ERR this shard has no slot of its own yet')
for _, key in ipairs(ARGV) do
  reply = redis.pcall('SET', key, '')
  if reply.ok then break end
end
return reply
""",
    "allow-oom,allow-cross-slot-keys",
)
_BARRIER_KEYS = 3


class Shards:
    def __init__(
        self, address: Address, layout: Layout, epoch: ClusterEpoch, replicas: int
    ) -> None:
        self._address = address
        self._layout = layout
        self._epoch = epoch
        self._replicas = replicas
        self._pipelines: dict[Endpoint, dict[Lane, Pipeline]] = {}
        self._barriers: dict[Endpoint, bytes] = {}
        self._closing: set[asyncio.Task[None]] = set()
        self._closed = False
        layout.on_change.append(self._layout_changed)

    async def connect(self, endpoint: Endpoint) -> Connection:
        return await connect_to(self._address, endpoint, seen=self._epoch.connected)

    def pipeline(self, endpoint: Endpoint, lane: Lane) -> Pipeline:
        if self._closed:
            raise StoreUnavailable("The store is closed.")
        if endpoint not in self._pipelines:
            connect, barrier = partial(self.connect, endpoint), partial(self._barrier, endpoint)
            quorum = Quorum(self._replicas, barrier) if self._replicas else None
            self._pipelines[endpoint] = {
                each: Pipeline(connect, None if each == "control" else quorum)
                for each in get_args(Lane)
            }
        return self._pipelines[endpoint][lane]

    def reconnect(self, endpoint: Endpoint) -> None:
        for pipeline in self._pipelines.get(endpoint, {}).values():
            pipeline.reconnect()

    async def close(self) -> None:
        self._closed = True
        self._retire(set(self._pipelines))
        await asyncio.gather(*self._closing)

    def _layout_changed(self) -> None:
        self._barriers.clear()
        self._retire(self._pipelines.keys() - self._layout.primaries)

    def _retire(self, endpoints: set[Endpoint]) -> None:
        for endpoint in endpoints:
            for pipeline in self._pipelines.pop(endpoint).values():
                self._closing.add(task := asyncio.create_task(pipeline.close()))
                task.add_done_callback(self._closing.discard)

    def _barrier(self, endpoint: Endpoint) -> bytes:
        if endpoint not in self._barriers:
            owners = self._layout.owners
            names = map(barrier_key, count()) if endpoint in owners else ()
            keys = islice((key for key in names if owners[slot_of(key)] == endpoint), _BARRIER_KEYS)
            self._barriers[endpoint] = pack(("EVAL", _BARRIER.source, 0, *keys))
        return self._barriers[endpoint]
