"""Three nodes and their store on loopback, and the faults that can be done to the nodes."""

import asyncio
from contextlib import AsyncExitStack

from tests.chaos.nodes import Node
from tests.chaos.stores import STORES
from tests.support.relay import Relay
from tests.support.server import Site, eventually

NODES = 3
FLAGS = ("--log-format", "json", "--heartbeat-seconds", "2", "--limit-idle-seconds", "10")
# The longest pause outlasts a lease, and a client's patience.
_PAUSES = (0.3, 0.3, 1, 1, 3, 8)
_STEPS = (2, 90, 3600, 86_400)


class Deployment(Site):
    """Its `url` leads each new connection to any node that is up."""

    def __init__(self, folder, random, store="redis", sabotage=None):
        self._folder, self._random, self._sabotage = folder, random, sabotage
        self.store = STORES[store](folder / "redis", random, self._later)
        self._stack = AsyncExitStack()
        self._chores = set()
        self._clocks_ahead = 0
        self.nodes, self.up = [], []
        self.problems = []
        self.faults = (
            self.kill_a_node,
            self.drain_a_node,
            self.pause_a_node,
            self.step_a_clock_back,
            self.step_the_clocks_on,
            self.cut_sockets,
            self.stall_sockets,
            *self.store.faults,
        )

    async def __aenter__(self):
        async with AsyncExitStack() as stack:
            await self.store.start(stack)
            for number in range(NODES):
                flags = [*FLAGS, *self.store.flags, "--store", await self.store.url_for_a_node()]
                self.nodes.append(Node(self._folder / f"node-{number}", flags, self._sabotage))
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
        while unfinished := [chore for chore in self._chores if not chore.done()]:
            await asyncio.wait(unfinished)
        await asyncio.gather(*self._chores)

    async def suffer(self, fault):
        """It runs to its end even if play breaks off, so that the store is there to be checked."""
        await asyncio.shield(self._meanwhile(fault()))

    async def kill_a_node(self):
        node = await self._take_out_a_node()
        node.kill()
        self._meanwhile(self._revive(node))

    async def drain_a_node(self):
        node = await self._take_out_a_node()
        node.process.terminate()

        async def stopped():
            return not node.process.is_alive()

        async def restart():
            await eventually(stopped)
            if status := node.process.exitcode:
                self.problems.append(f"SIGTERM ended a node with status {status}")
            await self._revive(node)

        self._meanwhile(restart())

    async def pause_a_node(self):
        """It wakes with old copies of its fights, timers that are due, and commands unread."""
        node = await self._take_out_a_node()
        node.pause()
        self._later(self._random.choice(_PAUSES), node.resume, lambda: self.up.append(node))

    async def step_a_clock_back(self):
        node = self._random.choice(self.nodes)
        node.clock.value = self._clocks_ahead - self._random.choice(_STEPS)
        self._later(self._random.uniform(0.5, 2), lambda: self._set_right(node))

    async def step_the_clocks_on(self):
        """One after another. They stay there, or a deadline set meanwhile would be a day off."""
        self._clocks_ahead += self._random.choice(_STEPS)
        for number, node in enumerate(self._random.sample(self.nodes, NODES)):
            self._later(number * 0.5, lambda node=node: self._set_right(node))

    async def cut_sockets(self):
        for strand in self._some_sockets():
            strand.cut()

    async def stall_sockets(self):
        strands = self._some_sockets()
        for strand in strands:
            strand.flowing.clear()
        self._later(self._random.choice([0.5, 1, 2, 5]), *(each.flowing.set for each in strands))

    def _set_right(self, node):
        node.clock.value = self._clocks_ahead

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
        for _ in range(100):
            if await node.start():
                self.up.append(node)
                return
            await asyncio.sleep(0.3)
        raise AssertionError(f"A node would not start:\n{node.output[-2000:]}")

    def _meanwhile(self, work):
        self._chores.add(chore := asyncio.create_task(work))
        return chore

    def _later(self, seconds, *actions):
        async def act():
            await asyncio.sleep(seconds)
            for action in actions:
                action()

        self._meanwhile(act())

    async def _take_down(self):
        for chore in self._chores:
            chore.cancel()
        await asyncio.gather(*self._chores, return_exceptions=True)
        for node in self.nodes:
            node.kill()
