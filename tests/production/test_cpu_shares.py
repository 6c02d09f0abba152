"""A fight whose commands are costly rests between them, but only for the sake of other fights."""

import asyncio
import itertools
from types import SimpleNamespace

from haymaker_server.live import cpu_shares, writer
from tests.support.server import LONG_DUEL


async def test_a_costly_fight_rests_only_in_company_and_holds_up_nobody(node, monkeypatch):
    site, rests, rested = await node(), asyncio.Queue(), asyncio.Event()
    costly, other = await site.create(LONG_DUEL), await site.create(LONG_DUEL)

    async def rest(seconds):
        rests.put_nowait(seconds)
        await rested.wait()

    async def work_for_a_minute():
        with monkeypatch.context() as patch:
            patch.setattr(cpu_shares, "thread_time", itertools.count(0, 60).__next__)
            await costly.do("gm", "chat", text="Hard work")

    monkeypatch.setattr(writer, "asyncio", SimpleNamespace(sleep=rest))
    await work_for_a_minute()
    await costly.play(2)
    await other.play(2)
    await work_for_a_minute()
    assert rests.empty()

    held_back = asyncio.create_task(costly.do("ana", "chat", text="In a while"))
    assert 500 < await rests.get() < 600
    await other.play(5)
    assert (rests.empty(), held_back.done()) == (True, False)
    rested.set()
    await held_back
