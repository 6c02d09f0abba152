"""Whoever reads a long log on the event loop lets other fights in between."""

import asyncio
import itertools
from collections import Counter
from contextlib import contextmanager

import pytest

from haymaker.kernel.codec import Codec
from haymaker.kernel.runner import Runner
from haymaker_server.api.http import replay
from haymaker_server.stores import slicing
from tests.archive.past import verified
from tests.support.server import LONG_DUEL, Hosted


@pytest.fixture
def every_slice_is_over(monkeypatch):
    monkeypatch.setattr(slicing, "_SLICE_SECONDS", 0)


@contextmanager
def calls_by_turn_of_the_loop(monkeypatch, owner, name):
    loop, counts, turn, real = asyncio.get_running_loop(), Counter(), 0, getattr(owner, name)

    def next_turn():
        nonlocal turn, waiting
        turn, waiting = turn + 1, False

    def counted(*arguments):
        nonlocal waiting
        counts[turn] += 1
        if not waiting:
            waiting = True
            loop.call_soon(next_turn)
        return real(*arguments)

    waiting = False
    with monkeypatch.context() as patch:
        patch.setattr(owner, name, counted)
        yield counts


async def test_no_way_of_reading_decodes_a_long_log_in_one_go(
    node, monkeypatch, every_slice_is_over
):
    site = await node()
    fight = await site.create(LONG_DUEL)
    await fight.play(130)
    now = await fight.read()
    assert now["head"] > 600

    async def backlog():
        async with fight.socket("gm", narrate=True) as socket:
            assert [each["seq"] for each in socket.events] == list(range(1, now["head"] + 1))
            return socket.events

    async def events():
        page = await fight.request("GET", "/events", params={"limit": 1000, "narrate": True})
        assert page.json()["events"] == [each | {"voided": False} for each in told]

    async def recap():
        assert (await fight.request("GET", "/recap", "spectator")).json()["lines"]

    async def fork():
        made = await fight.request("POST", "/fork", json={"prompt": now["prompt"]["id"]})
        assert (await Hosted(site, made.json()).read())["head"] > now["head"]

    told = await backlog()
    for read in (backlog, events, recap, fork):
        with calls_by_turn_of_the_loop(monkeypatch, Codec, "read") as decoded:
            await read()
        assert decoded.total() >= now["head"], read
        assert max(decoded.values()) <= 2 * slicing._ITEMS_BETWEEN_LOOKS, read


async def test_a_fight_with_many_readers_gets_no_more_slices_than_one_with_a_single_reader(
    every_slice_is_over,
):
    served = []

    async def read(fight):
        async for _ in slicing.in_slices(fight, range(10 * slicing._ITEMS_BETWEEN_LOOKS)):
            served.append(fight)

    await asyncio.gather(*map(read, [*itertools.repeat("crowded", 20), "lone"]))
    after_first_slices = served[21:]
    assert after_first_slices[:18].count("lone") == 9


async def test_work_that_passes_through_the_loop_four_times_meets_one_slice(every_slice_is_over):
    served = []

    async def read():
        async for some in slicing.in_slices("long", range(20), at_once=1):
            served.extend(some)

    reading, met = asyncio.create_task(read()), []
    while not reading.done():
        before = len(served)
        for _ in range(4):
            await asyncio.sleep(0)
        met.append(len(served) - before)
    assert (served, max(met)) == (list(range(20)), 1)


async def test_a_turn_full_of_rulings_is_run_again_in_slices_and_has_a_limit(
    node, redis_url, monkeypatch, every_slice_is_over
):
    one, two = [await node(redis_url, {"turn_events": 200}) for _ in range(2)]
    fight, hurt = await one.create(LONG_DUEL), {"type": "damage", "fighter": "bo", "amount": 1}
    async with fight.socket("gm") as gm:
        first = gm.prompt["id"]
        for _ in range(100):
            settled = await gm.command(hurt)
    assert (settled["code"], "or rewind" in settled["message"]) == ("limit_reached", True)

    with calls_by_turn_of_the_loop(monkeypatch, Runner, "rule") as ruled:
        await fight.on(two).play(8)
    assert (ruled.total() > 40, max(ruled.values())) == (True, 1)
    assert (await fight.command("gm", hurt))["type"] == "update"
    await fight.do("gm", "rewind", prompt=gm.prompt["id"])
    assert (await fight.command("gm", hurt))["code"] == "limit_reached"
    await fight.do("gm", "rewind", prompt=first)
    assert (await fight.command("gm", hurt))["type"] == "update"
    assert (await verified(fight)).verdict == "pass"


async def test_a_page_of_long_events_is_cut_short_and_the_next_goes_on_from_it(node, monkeypatch):
    monkeypatch.setattr(replay, "_PAGE_BYTES", 20_000)
    fight = await (await node()).create()
    async with fight.socket("ana") as ana:
        for _ in range(60):
            await ana.command({"type": "chat", "text": "x" * 2000})
    after, read = 0, []
    while after is not None:
        page = await fight.request("GET", "/events", params={"after": after, "limit": 1000})
        assert len(page.content) < 60_000
        after, read = page.json()["next"], read + page.json()["events"]
    assert [event["seq"] for event in read] == list(range(1, ana.head + 1))
