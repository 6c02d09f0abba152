"""Play on a Redis Cluster while it grows and fails, with TLS and passwords on every link."""

import asyncio
from random import Random

import pytest
from msgspec.structs import replace

from haymaker_server.auth import tokens
from haymaker_server.stores import open_store
from tests.chaos import checker
from tests.chaos.harness import collect, more_play
from tests.chaos.tables import Tables, insist
from tests.production.probes import chat, chats, stored_in_the_end, verdict
from tests.support.redis_cluster import RedisCluster, slot_of, wait_for
from tests.support.redis_server import DURABLE
from tests.support.server import LONG_DUEL, serve

ADMIN, OWN = "the-admin-password", "the-own-password"
ROLL = {"type": "roll", "dice": "1d20"}


@pytest.fixture
def cluster(tmp_path, certificates, stack):
    ca, own = certificates
    settings = DURABLE | {"requirepass": ADMIN, "masterauth": ADMIN}
    settings |= {"tls-cert-file": own, "tls-key-file": own, "tls-ca-cert-file": ca}
    settings |= {"tls-replication": "yes", "tls-cluster": "yes", "tls-auth-clients": "no"}
    rights = "~haymaker:* &haymaker:* +@all -@dangerous +info +config|get"
    settings["user haymaker"] = f"on >{OWN} {rights}"
    login = {"ssl": True, "ssl_ca_certs": ca, "password": ADMIN}
    started = stack.enter_context(RedisCluster(tmp_path / "cluster", settings, tls=True, **login))
    started.own_url = started.url.replace("://", f"://haymaker:{OWN}@") + f"?ssl_ca_certs={ca}"
    return started


def crash(cluster, primary):
    (replica,) = cluster.replicas_of(primary)
    primary.kill()
    cluster.await_failover(replica)


async def test_play_goes_on_through_a_resharding_and_a_failover(cluster, node, stack):
    site, other = [await node(cluster.own_url, replicas=1) for _ in range(2)]
    store = await open_store(cluster.own_url, None)
    stack.push_async_callback(store.close)
    room, random = Tables(site, store, Random(1)), Random(1)
    fight = await site.create(LONG_DUEL)
    async with asyncio.timeout(120), fight.socket("ana") as ana, fight.on(other).socket("bo") as bo:
        async with asyncio.TaskGroup() as playing:
            for table in range(2):
                playing.create_task(room.keep_playing(table))
            await more_play(room)
            for tag in [fight.id, *room.histories, "archive", "schedule"]:
                owner = cluster.owner(slot_of(tag))
                target = random.choice([each for each in cluster.primaries() if each is not owner])
                await asyncio.to_thread(cluster.move, slot_of(tag), target)
            await asyncio.to_thread(cluster.settle)
            await bo.reach((await ana.command(chat("moved")))["head"])
            assert "restore" not in [each.get("reason") for each in ana.events]
            await more_play(room)

            doomed = cluster.owner(slot_of(fight.id))
            await asyncio.to_thread(crash, cluster, doomed)
            await asyncio.to_thread(doomed.start)
            await stored_in_the_end(ana, chat("failed over"), "after")
            await more_play(room)
            room.closing = True
        await bo.until(lambda _: chats(bo.events) == ["moved", "failed over"])
    await collect(site, store, room)
    histories = room.histories.values()
    assert [problem for each in histories for problem in checker.problems(each)] == []


async def test_without_the_wait_a_lost_roll_is_found_out_and_never_dealt_again(
    cluster, node, caplog
):
    site = await node(cluster.own_url)
    fight = await site.create(LONG_DUEL)
    # A shard that takes in its first slot, and so is in no list of slots, still has fights.
    fresh = await asyncio.to_thread(cluster.add_shard)
    with cluster.moving(slot_of(fight.id), fresh) as move:
        move()
        assert [each async for each in site.service.store.logs.fights()] == [fight.id]
    await fight.do("ana", "chat", text="kept")
    archive = cluster.owner(slot_of("archive"))
    primary = next(each for each in cluster.servers[:3] if each is not archive)
    cluster.move(slot_of(fight.id), primary)
    await asyncio.to_thread(cluster.settle)
    (replica,) = cluster.replicas_of(primary)
    kept = (await fight.read())["head"]
    wait_for(lambda: cluster.call(replica, "KEYS", "*:events"), "replicated the fight")
    cluster.call(replica, "CONFIG", "SET", "masterauth", "cut off")
    cluster.call(primary, "CLIENT", "KILL", "TYPE", "replica")

    async with fight.socket("ana") as ana:
        lost = await ana.command(ROLL)
        await asyncio.to_thread(crash, cluster, primary)
        assert await ana.closed() == 1013
    await insist(site, "GET", f"/v1/fights/{fight.id}")
    async with fight.connect() as ahead:
        resuming = {"after": lost["head"], "hash": lost["events"][-1]["hash"]}
        await ahead.send({"type": "hello", "token": fight.tokens["ana"], **resuming})
        assert (await ahead.receive())["code"] == "diverged"
    async with fight.socket("ana") as ana:
        assert ana.head == kept
        await stored_in_the_end(ana, ROLL, "again")
        await ana.command(chat("after"))
    seen, dealt = (
        [e["link"] for e in events if "link" in e] for events in (lost["events"], ana.events)
    )
    assert f"lost events of fight {fight.id}" in caplog.text
    assert len(seen) == 1
    assert seen[0] not in dealt
    assert chats(ana.events) == ["kept", "after"]
    assert await verdict(fight) == "pass"


async def test_a_row_and_a_deadline_that_outlived_their_events_are_mended(store):
    async with serve(store) as site:
        fight = await site.create(LONG_DUEL, options={"time_limit": 600})
    await store.archive.put(replace(await store.archive.get(fight.id), head=999, status="finished"))
    await store.schedule.set_due(fight.id, 999, None)
    await store.logs.set_secrets(fight.id, {tokens.EPOCH: b"before the failover"})
    async with serve(store) as site:
        await fight.on(site).do("ana", "chat", text="still here")
    assert (await store.archive.get(fight.id)).status == "live"
    assert await store.schedule.due(2**50, 9) == [fight.id]
