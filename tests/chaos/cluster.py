"""Three nodes and a durable Redis on loopback, and the faults that can be done to them."""

import asyncio
from contextlib import AsyncExitStack, suppress

from redis.exceptions import OutOfMemoryError

from tests.support.redis_server import DURABLE, RedisServer
from tests.support.relay import Relay
from tests.support.server import ServerProcess, Site, eventually

NODES = 3
FLAGS = ("--log-format", "json", "--heartbeat-seconds", "2")


class Cluster(Site):
    """Its `url` leads each new connection to any node that is up."""

    def __init__(self, folder, random):
        self._folder, self._random = folder, random
        self._stack = AsyncExitStack()
        self._chores = set()
        self.nodes, self.up, self._redis_relays = [], [], []
        self.problems = []

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            self.redis = stack.enter_context(RedisServer(self._folder / "redis", DURABLE))
            for number in range(NODES):
                relay = await stack.enter_async_context(Relay(lambda: self.redis.port))
                self._redis_relays.append(relay)
                url = f"redis://127.0.0.1:{relay.port}"
                self.nodes.append(ServerProcess(self._folder / f"node-{number}", url, *FLAGS))
            stack.push_async_callback(self._take_down)
            for node in self.nodes:
                self._meanwhile(self._revive(node))
            await self.healed()
            self._door = Relay(lambda: self._random.choice(self.up).port)
            await stack.enter_async_context(self._door)
            self.url = f"http://127.0.0.1:{self._door.port}"
            self._stack = stack.pop_all()
        return self

    async def __aexit__(self, *_):
        await self._stack.aclose()

    async def healed(self):
        await asyncio.gather(*self._chores)

    async def kill_a_node(self):
        node = await self._take_out_a_node()
        node.kill()
        self._meanwhile(self._revive(node))

    async def drain_a_node(self):
        node = await self._take_out_a_node()
        node.process.terminate()
        if status := await asyncio.to_thread(node.process.wait, 30):
            self.problems.append(f"SIGTERM ended a node with status {status}")
        self._meanwhile(self._revive(node))

    async def kill_redis(self):
        self.redis.kill()
        await self._a_moment()

        async def restarted():
            with suppress(RuntimeError):  # A client may hold its port for a moment.
                return await asyncio.to_thread(self.redis.start)

        await eventually(restarted)

    async def drop_redis_replies(self):
        """Redis carries the writes out, and a node never hears so. Some wait until they give up."""
        strands = list(self._random.choice([r for r in self._redis_relays if r.strands]).strands)
        for strand in strands:
            strand.losing_replies = True
        await self._a_moment()
        wait = self._random.choice([0, 0, 0, 6])
        self._meanwhile(_later(wait, [strand.cut for strand in strands]))

    async def cut_sockets(self):
        for strand in self._some_sockets():
            strand.cut()

    async def stall_sockets(self):
        strands = self._some_sockets()
        for strand in strands:
            strand.flowing.clear()
        wait = self._random.choice([0.5, 1, 2, 5])
        self._meanwhile(_later(wait, [strand.flowing.set for strand in strands]))

    async def flush_scripts(self):
        self.redis.call("SCRIPT", "FLUSH")

    async def fill_redis(self):
        with self.redis.client() as client:
            client.config_set("maxmemory", client.info()["used_memory"] + 200_000)
            with suppress(OutOfMemoryError):
                while True:
                    client.rpush("ballast", bytes(50_000))
            await self._a_moment()
            client.delete("ballast")
            client.config_set("maxmemory", 0)

    async def _a_moment(self):
        await asyncio.sleep(self._random.uniform(0.1, 0.5))

    def _some_sockets(self):
        strands = self._door.strands
        return self._random.sample(strands, (len(strands) + 2) // 3)

    async def _take_out_a_node(self):
        async def one_to_spare():
            return len(self.up) > 1

        await eventually(one_to_spare)
        return self.up.pop(self._random.randrange(len(self.up)))

    async def _revive(self, node):
        """As a supervisor would: a node that finds no Redis exits, and is started again."""
        for attempts_left in reversed(range(20)):
            node.port = 0
            try:
                self.up.append(await node.start())
                return
            except AssertionError:
                if not attempts_left:
                    raise

    def _meanwhile(self, work):
        self._chores.add(asyncio.create_task(work))

    async def _take_down(self):
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        for node in self.nodes:
            if node.process is not None:
                node.kill()


FAULTS = (
    Cluster.kill_a_node,
    Cluster.drain_a_node,
    Cluster.kill_redis,
    Cluster.drop_redis_replies,
    Cluster.cut_sockets,
    Cluster.stall_sockets,
    Cluster.flush_scripts,
    Cluster.fill_redis,
)


async def _later(seconds, actions):
    await asyncio.sleep(seconds)
    for action in actions:
        action()
