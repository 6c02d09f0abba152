"""What only a cluster does. The tests that take `store` run on one too."""

import asyncio
import os
import signal
from collections import Counter
from contextlib import contextmanager

import pytest

from haymaker.kernel.records import EMPTY
from haymaker_server.stores import open_store
from haymaker_server.stores.contract import Append, EpochOver, Search, StoreUnavailable
from haymaker_server.stores.redis import pipeline
from haymaker_server.stores.redis.address import parse_address
from haymaker_server.stores.redis.cluster import router
from tests.stores.chains import Hints, entries, eventually, head_of, pages, records, row, write
from tests.stores.test_redis_opening import refusal
from tests.support.redis_cluster import RedisCluster, slot_of


@pytest.fixture
def cluster(redis_cluster, cluster_url):
    yield redis_cluster
    redis_cluster.settle()


def elsewhere(cluster, fight):
    owner = cluster.owner(slot_of(fight))
    return next(each for each in cluster.primaries() if each is not owner)


@contextmanager
def frozen(server):
    os.kill(server.pid, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(server.pid, signal.SIGCONT)


async def listed(store):
    return sorted([fight async for fight in store.logs.fights()])


def test_a_cluster_url_names_its_seeds():
    address = parse_address("REDISS+cluster://me:p%2F@a:1,b,[::1]:3/0")
    assert str(address) == "rediss+cluster://a:1,b:6379,[::1]:3"
    assert (address.tls, address.login.password) == (True, "p/")


async def test_any_one_member_will_do_as_a_seed(node, cluster, own_redis):
    gone = own_redis()
    gone.kill()
    (replica,) = cluster.replicas_of(cluster.primaries()[0])
    store = await node(f"redis+cluster://127.0.0.1:{gone.port},127.0.0.1:{replica.port}")
    await asyncio.gather(*(write(store, f"f{n}") for n in range(300)))
    held = [len(cluster.call(each, "KEYS", "*:events")) for each in cluster.primaries()]
    assert sum(held) == 300
    assert min(held) >= 80


async def test_the_wrong_kind_of_redis_is_named(node, cluster, own_redis):
    assert "use redis+cluster://" in await refusal(node, cluster.servers[0].url)
    single, unformed = own_redis(), own_redis({"cluster-enabled": "yes"})
    for server, problem in [(single, "use redis://"), (unformed, "only 0 of its 16384 slots")]:
        assert problem in await refusal(node, f"redis+cluster://127.0.0.1:{server.port}")
    single.kill()
    assert "connecting to" in await refusal(node, f"redis+cluster://127.0.0.1:{single.port}")


async def test_warnings_name_the_members_at_fault_and_the_missing_wait(node, cluster):
    odd = cluster.primaries()[1]
    cluster.call(odd, "CONFIG", "SET", "maxmemory-policy", "allkeys-lru")
    try:
        warnings = await (await node(cluster.url, replicas=1)).warnings()
    finally:
        cluster.call(odd, "CONFIG", "SET", "maxmemory-policy", "noeviction")
    assert [each for each in warnings if "--replicas" in each] == []
    (eviction,) = (each for each in warnings if "allkeys-lru" in each)
    assert eviction.endswith(f"This is so at 127.0.0.1:{odd.port}.")
    assert "Set --replicas 1" in (await (await node(cluster.url)).warnings())[-1]


@pytest.mark.parametrize("replicas", [0, 1])
async def test_a_fight_is_served_at_each_stage_of_a_move(node, cluster, replicas):
    one, two = [await node(cluster.url, replicas=replicas) for _ in range(2)]
    hints, epoch = Hints(two), await one.epoch()
    await two.pubsub.watch("f")
    head = await write(one, "f", secrets={"gm": b"1"})
    target = elsewhere(cluster, "f")
    cluster.call(target, "SCRIPT", "FLUSH")
    with cluster.moving(slot_of("f"), target) as move:
        head = await write(one, "f", head)
        move(1)
        split = asyncio.create_task(write(one, "f", head, command="key"))
        assert await two.logs.heads(["f"]) == [head]
        assert await two.logs.secrets("f") == {"gm": b"1"}
        assert await listed(two) == ["f"]
        assert not split.done()
        move()
        head = await split
        assert await two.commands.find("f", "key") == 6
        assert await listed(two) == ["f"]
    await eventually(lambda: ("f", 0) in hints)
    head = await write(one, "f", head)
    await one.pubsub.announce("f", b"moved")
    await eventually(lambda: {("f", 8), ("f", b"moved")} <= set(hints))
    assert cluster.call(target, "XLEN", "haymaker:{f}:events") == 8
    assert await one.epoch() == await two.epoch() == epoch


async def test_a_move_that_is_left_half_done_refuses_only_its_own_slot(node, cluster, monkeypatch):
    monkeypatch.setattr(router, "MOVING_SECONDS", 0.05)
    store = await node(cluster.url)
    head = await write(store, "f", secrets={"gm": b"1"})
    with cluster.moving(slot_of("f"), elsewhere(cluster, "f")) as move:
        move(1)
        with pytest.raises(StoreUnavailable, match="finish the resharding"):
            await write(store, "f", head)
        await write(store, "g")
    await write(store, "f", head)


async def test_the_shared_keys_and_a_copy_in_progress_move_too(node, cluster):
    store = await node(cluster.url)
    await store.archive.put(row("old"))
    await store.schedule.set_due("old", 1, 5)
    made = entries(head_of(first := entries(EMPTY, 2)), 2)

    async def moved_meanwhile():
        async for page in pages(first, made):
            yield page
            for tag in ("archive", "schedule", "f"):
                cluster.move(slot_of(tag), elsewhere(cluster, tag))

    assert await store.logs.install("f", moved_meanwhile(), {})
    assert await store.logs.read("f", 0, 9) == records(first + made)
    with cluster.moving(slot_of("schedule"), elsewhere(cluster, "schedule")):
        await store.schedule.set_due("old", 2, 7)
    await store.archive.put(row("new", created=2000))
    assert [each.id for each in await store.archive.search(Search())] == ["new", "old"]
    assert [await store.schedule.due(now, 9) for now in (6, 7)] == [[], ["old"]]


async def test_a_fight_that_moves_behind_a_listing_is_still_listed(node, cluster):
    store = await node(cluster.url)
    first, _, last = sorted(cluster.primaries(), key=lambda each: each.port)
    for fight, shard in [("a", first), ("b", last), ("c", last)]:
        if cluster.owner(slot_of(fight)) is not shard:
            cluster.move(slot_of(fight), shard)
        await write(store, fight)
    middle = next(each for each in cluster.primaries() if each not in (first, last))
    found = []
    async for fight in store.logs.fights():
        if not found:
            cluster.move(slot_of("b"), first)
            cluster.move(slot_of("c"), middle)
        found.append(fight)
    assert sorted(found) == ["a", "b", "c"]


async def test_fights_are_listed_while_a_new_replica_is_still_taken_for_a_primary(tmp_path):
    with RedisCluster(tmp_path, replicas=0) as cluster:
        fresh = cluster.add_shard()
        store = await open_store(cluster.url, tmp_path)
        try:
            await write(store, "a")
            primary = cluster.call(cluster.owner(slot_of("a")), "CLUSTER", "MYID")
            # The others hear of this only by gossip, a second or more later.
            cluster.call(fresh, "CLUSTER", "REPLICATE", primary)
            assert await listed(store) == ["a"]
        finally:
            await store.close()


async def test_hints_stay_on_their_shard_and_go_only_to_a_listener(node, cluster):
    def published():
        stats = [cluster.call(each, "INFO", "commandstats") for each in cluster.primaries()]
        return Counter(verb for verb in (b"_publish", b"_spublish") for s in stats if verb in s)

    one, two = await node(cluster.url), await node(cluster.url)
    for primary in cluster.primaries():
        cluster.call(primary, "CONFIG", "RESETSTAT")
    await one.pubsub.watch("f")
    head = await write(one, "f")
    assert published() == {}
    hints = Hints(two)
    await two.pubsub.watch("f")
    await write(one, "f", head)
    await one.logs.delete("f")
    await eventually(lambda: len(hints) == 2)
    assert hints == [("f", 4), ("f", 0)]
    assert published() == {b"_spublish": 1}


async def test_a_node_is_alive_while_any_shard_says_so(node, cluster):
    one, two = await node(cluster.url), await node(cluster.url)
    with frozen(cluster.primaries()[0]):
        assert await one.pubsub.alive([two.node, "never"]) == {two.node}


async def test_nothing_is_told_until_the_shards_replica_holds_it(node, cluster, monkeypatch):
    one, two = [await node(cluster.url, replicas=1) for _ in range(2)]
    head = await write(one, "f")
    await two.logs.read("f", 0, 9)
    owner = cluster.owner(slot_of("f"))
    other = next(fight for fight in "abcdeg" if cluster.owner(slot_of(fight)) is not owner)
    change = Append("f", head, entries(head, 2), "key")
    with frozen(*cluster.replicas_of(owner)):
        await write(one, other)
        with monkeypatch.context() as patch:
            patch.setattr(pipeline, "REPLICA_SECONDS", 0.05)
            for doubtful in [
                one.logs.append(change),
                two.logs.append(change),
                two.logs.read("f", 0, 9),
                two.commands.find("f", "key"),
            ]:
                with pytest.raises(StoreUnavailable, match=f"{owner.port}: Only 0 of 1"):
                    await doubtful
    assert await eventually(lambda: two.logs.append(change)) == ("repeat", 4)


async def test_a_write_whose_reply_is_lost_is_not_sent_again(node, cluster):
    store = await node(cluster.url, replicas=1)
    head = await write(store, "f")
    owner = cluster.owner(slot_of("f"))
    with frozen(*cluster.replicas_of(owner)):
        writing = asyncio.create_task(store.logs.append(Append("f", head, entries(head, 2))))
        await eventually(lambda: cluster.call(owner, "XLEN", "haymaker:{f}:events") == 4)
        cluster.call(owner, "CLIENT", "KILL", "TYPE", "normal")
    # Sent again, it would be answered with a conflict.
    with pytest.raises(StoreUnavailable):
        await writing


async def test_a_failover_makes_a_new_epoch_and_fences_appends_from_the_old_one(node, cluster):
    one, two = await node(cluster.url), await node(cluster.url)
    hints, epoch = Hints(two), await one.epoch()
    await two.pubsub.watch("f")
    head = await write(one, "f")
    (replica,) = cluster.replicas_of(cluster.owner(slot_of("f")))
    cluster.promote(replica)

    with pytest.raises(EpochOver):
        await write(one, "f", head, epoch=epoch)
    await eventually(lambda: "reconnected" in hints and ("f", 0) in hints)
    assert await eventually(one.epoch) == await eventually(two.epoch) != epoch
    with pytest.raises(EpochOver):
        await write(one, "f", head, epoch=epoch)
    await write(one, "f", head, epoch=await one.epoch())
    await eventually(lambda: ("f", 4) in hints)
    assert cluster.call(replica, "XLEN", "haymaker:{f}:events") == 4
