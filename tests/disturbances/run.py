"""Disturbs one player's device while an honest server draws dice, and checks what comes of it.

The seed picks each disturbance and its place in the traffic. Nothing may raise a fault, and each
fight's proof must pass. A draw may be degraded only by a sleep, or by storage that lost a key.
"""

import asyncio
import random
from collections import Counter
from contextlib import suppress

from haymaker import audit
from haymaker.log import fightfile, receipts
from haymaker_client import Refusal, connect
from tests.client.playing import SOLO, of_type
from tests.disturbances.network import Network
from tests.support.server import PATIENCE

WEIGHTS = {
    "reload": 24, "double_reload": 20, "second_tab": 10, "sleep": 12, "cut": 12,
    "cleared_storage": 9, "full_storage": 5, "rewind": 7, "restart": 3,
}  # fmt: skip
MAY_DEGRADE = ("sleep", "cleared_storage", "full_storage")
A_FIGHT = 25
WRITES_IN_A_DRAW, WRITES_IN_AN_ARRIVAL = 5, 9


def schedule(count, rng):
    """List the disturbances to make: one of each kind, and the rest by weight."""
    drawn = rng.choices([*WEIGHTS], [*WEIGHTS.values()], k=count)
    return [*WEIGHTS, *drawn][:count]


async def disturb(server, device, count, seed):
    """Run so many disturbances, and return a count of what happened."""
    rng, tally = random.Random(seed), Counter()
    planned = schedule(count, rng)
    async with Network(server.port) as network:
        for start in range(0, count, A_FIGHT):
            hosted = await server.create(SOLO)
            link = hosted.link("ana").replace(server.url, network.url)
            async with connect(hosted.link("gm")) as gm:
                table = Table(server, network, device, gm, link, rng, tally)
                await table.play(planned[start : start + A_FIGHT])
    return tally


class Table:
    def __init__(self, server, network, device, gm, link, rng, tally):
        self.server, self.network, self.device, self.gm = server, network, device, gm
        self.link, self.rng, self.tally = link, rng, tally
        self.tabs = [0]

    async def play(self, kinds):
        await self.device.open(0, self.link)
        await self.settle()
        for kind in kinds:
            try:
                async with asyncio.timeout(2 * PATIENCE):
                    await self.disturb(kind)
            except BaseException as error:
                latest = [
                    (e.seq, e.type, e.get("witness"), e.get("reason")) for e in self.gm.events
                ]
                error.add_note(f"In disturbance {self.tally['all'] + 1}, {kind}: {latest[-14:]}")
                raise
        await self.draw_in_peace()
        for tab in self.tabs:
            self.check(await self.device.proof(tab))
        for tab in self.tabs:
            await self.device.close(tab)

    async def disturb(self, kind):
        degraded = len(of_type(self.gm, "draw_degraded"))
        if kind == "full_storage":
            await self.device.fill_storage(True)
        await self.freeze_in_a_draw()
        self.tally["in an open draw"] += bool(self.gm.awaited_witnesses)
        await getattr(self, kind)()
        await self.settle(give_up=kind in MAY_DEGRADE)
        if kind == "full_storage":
            await self.device.fill_storage(False)
        if kind.endswith("storage"):
            await self.draw_in_peace()
        if len(of_type(self.gm, "draw_degraded")) > degraded:
            assert kind in MAY_DEGRADE
            self.tally["degraded"] += 1
        self.tally.update([kind, "all"])

    async def freeze_in_a_draw(self):
        gm = self.gm
        self.network.freeze_after(self.rng.randrange(WRITES_IN_A_DRAW))
        await (gm.answer(gm.prompt) if self.rng.random() < 0.3 else gm.send("roll", dice="2d6"))
        await self.until_frozen(gm.until(lambda: gm.prompt))

    async def until_frozen(self, otherwise):
        waits = [asyncio.ensure_future(each) for each in (self.network.frozen.wait(), otherwise)]
        done, pending = await asyncio.wait(waits, return_when=asyncio.FIRST_COMPLETED)
        for wait in pending:
            wait.cancel()
        await asyncio.gather(*done)
        self.network.freeze()

    async def settle(self, give_up=False):
        """Wait until every tab is witnessing and no draw is open."""
        for tab in self.tabs:
            await self.device.ready(tab, self.gm.head.seq)
        if give_up:
            await self.give_up_on_the_draw()
        await self.gm.until(lambda: self.gm.prompt)

    async def give_up_on_the_draw(self):
        """Do as the timeout would, without its wait."""
        gm = self.gm
        await gm.until(lambda: gm.receipt.witnesses[-1].id not in gm.awaited_witnesses)
        for witness in gm.awaited_witnesses[:1]:
            # The witness may answer first, and must not then be dropped for good.
            if witness not in [each["id"] for each in gm.state["witnesses"]] or self.asleep:
                with suppress(Refusal):
                    await gm.send("drop_witness", witness=witness)
                await gm.send("readmit", seat="ana")

    @property
    def asleep(self):
        return self.network.frozen.is_set()

    async def draw_in_peace(self):
        await self.gm.send("roll", dice="1d6")
        await self.gm.until(lambda: self.gm.prompt)
        await self.settle()

    def check(self, proof):
        receipt, data = receipts.read_proof(proof)
        report = audit.verify(fightfile.read(data), receipts=[receipt])
        assert report.verdict == "pass", report.checks
        assert any(roll.seen_by_you for roll in report.rolls)
        self.tally["proofs that pass"] += 1

    def wake(self):
        self.rng.choice([self.network.thaw, self.network.cut])()

    async def reload(self, tab=None):
        tab = self.rng.choice(self.tabs) if tab is None else tab
        await self.device.reload(tab, self.link, self.wake)

    async def double_reload(self):
        tab = self.rng.choice(self.tabs)
        await self.reload(tab)
        self.network.freeze_after(self.rng.randrange(WRITES_IN_AN_ARRIVAL))
        await self.until_frozen(self.device.ready(tab, self.gm.head.seq))
        await self.reload(tab)

    async def second_tab(self):
        if 1 in self.tabs:
            await self.device.close(self.tabs.pop())
            self.wake()
        else:
            self.wake()
            self.tabs.append(1)
            await self.device.open(1, self.link)

    async def sleep(self):
        await self.give_up_on_the_draw()
        self.wake()

    async def cut(self):
        self.network.cut()

    async def cleared_storage(self):
        await self.device.clear_storage()
        await self.reload() if self.rng.random() < 0.7 else self.wake()

    full_storage = reload

    async def rewind(self):
        await self.reload()
        await self.gm.until(lambda: self.gm.prompt)
        prompt = self.rng.choice(of_type(self.gm, "prompt_opened")[-3:])
        await self.gm.send("rewind", prompt=prompt.seq)

    async def restart(self):
        # The network is frozen, so the device hears no goodbye.
        await self.server.restart()
        self.network.cut()
        await self.gm.send("chat", text="Back again")
