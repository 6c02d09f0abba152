"""The Redis under a run, one server or a cluster, and the faults that can be done to it."""

import asyncio
import os
import signal
from contextlib import contextmanager, suppress

from redis.crc import key_slot
from redis.exceptions import OutOfMemoryError

from tests.support.redis_cluster import RedisCluster, slot_of
from tests.support.redis_server import DURABLE, RedisServer
from tests.support.relay import Relay
from tests.support.server import eventually

# A node gives up on a reply after 5 seconds.
_PAUSES = (0.2, 0.2, 0.2, 0.5, 0.5, 0.5, 1, 6)
_DUE = "haymaker:{schedule}:due"
_SHARED_SLOTS = [
    *map(slot_of, ["archive", "schedule"]),
    *(key_slot(b"haymaker:" + name) for name in (b"leases", b"settings", b"epoch")),
]


class OneRedis:
    """A durable Redis, which each node reaches through a relay of its own."""

    flags = ()

    def __init__(self, folder, random, later):
        self._random, self._later = random, later
        self._redis = RedisServer(folder, DURABLE)
        self._relays = []
        self.faults = (
            self.kill_redis,
            self.pause_redis,
            self.drop_redis_replies,
            self.flush_scripts,
            self.fill_redis,
        )

    async def start(self, stack):
        self._stack = stack
        self.url = stack.enter_context(self._redis).url

    async def url_for_a_node(self):
        relay = await self._stack.enter_async_context(Relay(lambda: self._redis.port))
        self._relays.append(relay)
        return f"redis://127.0.0.1:{relay.port}"

    async def kill_redis(self):
        self._redis.kill()
        await _a_moment(self._random)
        await _start_again(self._redis)

    async def pause_redis(self):
        with _paused(self._redis):
            await asyncio.sleep(self._random.choice(_PAUSES))

    async def drop_redis_replies(self):
        """Redis carries the writes out, and a node never hears so. Some wait until they give up."""
        strands = list(self._random.choice([r for r in self._relays if r.strands]).strands)
        for strand in strands:
            strand.losing_replies = True
        await _a_moment(self._random)
        self._later(self._random.choice([0, 0, 0, 6]), *(strand.cut for strand in strands))

    async def flush_scripts(self):
        self._redis.call("SCRIPT", "FLUSH")

    async def fill_redis(self):
        """Leave a little room, so that it runs out in the middle of play."""
        with self._redis.client() as client:
            client.config_set("maxmemory", client.info()["used_memory"] + 200_000)
            with suppress(OutOfMemoryError):
                while True:
                    client.rpush("ballast", bytes(50_000))
            await _a_moment(self._random)
            client.config_set("maxmemory", 1)
            await _a_moment(self._random)
            client.delete("ballast")
            client.config_set("maxmemory", 0)


class Sharded:
    """Three durable shards with a replica each. A fault ends once the cluster is whole again."""

    flags = ("--replicas", "1")

    def __init__(self, folder, random, later):
        self._random = random
        self._cluster = RedisCluster(folder, DURABLE)
        self.faults = (
            self.kill_a_primary,
            self.pause_a_primary,
            self.order_a_failover,
            self.restart_a_member,
            self.drop_redis_replies,
            self.move_slots,
            self.flush_scripts,
            self.fill_a_shard,
        )

    async def start(self, stack):
        self.url = (await asyncio.to_thread(stack.enter_context, self._cluster)).url

    async def url_for_a_node(self):
        return self.url

    async def kill_a_primary(self):
        primary, replica = self._a_shard()
        primary.kill()
        await asyncio.to_thread(self._cluster.await_failover, replica)
        await _start_again(primary)
        await self._whole()

    async def pause_a_primary(self):
        """It is deposed while it sleeps, and wakes to writes that it must not get to keep."""
        primary, replica = self._a_shard()
        with _paused(primary), self._cluster.ignoring(primary):
            await asyncio.to_thread(self._cluster.promote, replica, "FORCE")
            await _a_moment(self._random)
        await self._whole()

    async def order_a_failover(self):
        await asyncio.to_thread(self._cluster.promote, self._a_shard()[1])
        await self._whole()

    async def restart_a_member(self):
        member = self._random.choice(self._cluster.servers)
        member.kill()
        await _start_again(member)
        await self._whole()

    async def drop_redis_replies(self):
        """Writes are carried out and wait for a paused replica, and then their connections go."""
        primary, replica = self._a_shard()
        with _paused(replica):
            await _a_moment(self._random)
            self._cluster.call(primary, "CLIENT", "KILL", "TYPE", "normal")

    async def move_slots(self):
        """Move the slots of some fights that are being played and of a shared key, key by key."""
        cluster, random = self._cluster, self._random
        watched = [
            channel
            for primary in cluster.primaries()
            for channel in cluster.call(primary, "PUBSUB", "SHARDCHANNELS")
        ]
        timed = cluster.call(cluster.owner(_SHARED_SLOTS[1]), "ZRANGE", _DUE, 0, -1)
        slots = {random.choice(_SHARED_SLOTS), *(slot_of(fight.decode()) for fight in timed[:2])}
        slots |= set(map(key_slot, random.sample(watched, min(4, len(watched)))))
        for slot in slots:
            owner = cluster.owner(slot)
            target = random.choice([each for each in cluster.primaries() if each is not owner])
            with cluster.moving(slot, target) as move:
                while move(1):
                    await asyncio.sleep(random.uniform(0, 0.06))
        await self._whole()

    async def flush_scripts(self):
        self._cluster.call(self._a_shard()[0], "SCRIPT", "FLUSH")

    async def fill_a_shard(self):
        primary, _ = self._a_shard()
        self._cluster.call(primary, "CONFIG", "SET", "maxmemory", 1)
        await _a_moment(self._random)
        self._cluster.call(primary, "CONFIG", "SET", "maxmemory", 0)

    def _a_shard(self):
        primary = self._random.choice(self._cluster.primaries())
        return primary, *self._cluster.replicas_of(primary)

    async def _whole(self):
        await asyncio.to_thread(self._cluster.settle)


STORES = {"redis": OneRedis, "cluster": Sharded}


@contextmanager
def _paused(server):
    os.kill(server.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(server.pid, signal.SIGCONT)


async def _a_moment(random):
    await asyncio.sleep(random.uniform(0.1, 0.4))


async def _start_again(server):
    async def started():
        with suppress(RuntimeError):  # A client may hold its port for a moment.
            return await asyncio.to_thread(server.start)

    await eventually(started)
