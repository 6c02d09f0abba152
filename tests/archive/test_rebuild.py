"""Projections are made again from the logs alone."""

import asyncio

import pytest
from msgspec.structs import replace

from haymaker.log import snapshots
from haymaker.log.memory import first_moment
from haymaker_server.clock import now
from haymaker_server.maintenance.rebuild import rebuild
from haymaker_server.stores.contract import Search, Snapshot
from tests.archive.past import brawl, fork, haymaker, install, listed, tamper
from tests.support.ring import fair_fight
from tests.support.server import DUEL, LONG_DUEL, serve

CHAT = {"type": "chat", "text": "Once"}
TIMED = LONG_DUEL | {"options": {"time_limit": 3600}}


def quietly(done, total):
    assert 0 < done <= total


async def projections(store, fights):
    return {
        "rows": await store.archive.search(Search()),
        "named": await store.archive.search(Search(fighter="ana", status="live")),
        "due": [sorted(await store.schedule.due(now() + s * 1000, 10)) for s in (3000, 4000)],
        "commands": [await store.commands.find(fight.id, "ana:once") for fight in fights],
        "indexed": [await store.commands.indexed(fight.id) for fight in fights],
    }


@pytest.mark.parametrize("offline", [False, True])
async def test_lost_projections_come_back_identical(store, offline):
    async with serve(store) as site:
        parent = await site.create(TIMED)
        await parent.command("ana", CHAT, "once")
        child = await fork(parent, (await parent.read())["prompt"]["id"])
        fights = [parent, child, await site.create(start=False)]
        forked = site.service.registry.fights[child.id].fight
        packed = await store.snapshots.latest(child.id, forked.seq)
    before = await projections(store, fights)
    assert before["due"] == [[], [parent.id]], "a fork's clock waits for its first answer"
    assert before["commands"][0]

    for fight in fights:
        await store.forget(fight.id)
    await store.archive.put(replace(before["rows"][0], id="a-ghost"))
    await store.archive.put(replace(before["rows"][0], title="Wrong", status="finished"))
    await store.snapshots.put(parent.id, Snapshot(10**9, b"rubbish"))
    assert await rebuild(store, offline, quietly) == {fight.id: None for fight in fights}
    assert await projections(store, fights) == before
    assert await store.snapshots.latest(parent.id, 10**9) is None
    assert await store.snapshots.latest(child.id, forked.seq) == packed
    [first] = await store.logs.read(child.id, 0, 1)
    assert snapshots.unpack(first_moment(first), packed.data).id == child.id
    assert await store.schedule.lapsed(now() + 10**6, 10) == []


async def test_beside_a_server_no_command_repeats_and_no_due_time_goes(store):
    async with serve(store) as site:
        fight = await site.create(TIMED)
        await fight.command("ana", CHAT, "once")
        await listed(site)

        async def again_and_again():
            for _ in range(15):
                assert await rebuild(store, False, quietly) == {fight.id: None}

        rebuilding = asyncio.gather(again_and_again(), brawl(fight, 5))
        while not rebuilding.done():
            assert await store.commands.find(fight.id, "ana:once")
            assert await store.schedule.due(now() + 4_000_000, 10) == [fight.id]
        await rebuilding
        assert (await fight.command("ana", CHAT, "once"))["type"] == "done"


async def test_a_row_ahead_of_its_log_takes_an_offline_rebuild(store):
    fight = (await install(store, fair_fight(DUEL)))["id"]
    await rebuild(store, False, quietly)
    true = await store.archive.get(fight)
    await store.archive.put(replace(true, head=999))
    assert "--offline" in (await rebuild(store, False, quietly))[fight]
    assert await rebuild(store, True, quietly) == {fight: None}
    assert await store.archive.get(fight) == true


async def test_the_command_shows_progress_and_goes_on_past_a_damaged_fight(site, tmp_path, capsys):
    for name in "ab":
        await install(site.service.store, fair_fight(DUEL), name)
    tamper(tmp_path / "site", "DELETE FROM events WHERE seq = 4 AND fight = 1")
    assert await haymaker("rebuild", "--data", tmp_path / "site") == 1
    out, err = capsys.readouterr()
    assert out.startswith("Rebuilt 1 fight in")
    assert "1 of 2 fights\n2 of 2 fights\na: it cannot be read past event 4" in err
    assert [row["id"] for row in (await listed(site))["fights"]] == ["b"]
    assert await haymaker("rebuild", "--offline", "--data", tmp_path / "site") == 1
    assert "Another Haymaker is using" in capsys.readouterr().err
