"""The layout, hints between nodes, and damage."""

import asyncio

import pytest
import redis

from haymaker.kernel.records import EMPTY, BrokenLog, Head
from haymaker_server.stores.contract import Append, Snapshot, StoreUnavailable
from tests.stores.chains import Hints, entries, eventually, head_of, pages, write


@pytest.fixture
def raw(redis_url):
    with redis.Redis.from_url(redis_url, protocol=2) as client:
        yield client


async def test_a_fight_is_a_stream_with_an_entry_for_each_event(node, redis_url, raw):
    store = await node(redis_url)
    [plain] = entries(EMPTY, 1, b"one")
    [sealed] = entries(head_of([plain]), 1, b"two", b"private")
    await store.logs.append(Append("f", EMPTY, [plain, sealed], "key", {"gm": b"secret"}))
    kind = {b"type": b"chat_said"}
    assert raw.xrange("haymaker:{f}:events") == [
        (b"1-0", kind | {b"body": b"one", b"hash": plain.record.hash}),
        (b"2-0", kind | {b"body": b"two", b"hash": sealed.record.hash, b"sealed": b"private"}),
    ]
    assert {key for key in raw.scan_iter() if not key.startswith(b"haymaker:{f}:")} == {
        b"haymaker:format"
    }


async def test_a_half_made_copy_expires_and_a_whole_one_does_not(node, redis_url, raw):
    store = await node(redis_url)
    made = entries(EMPTY, 4)

    async def expiring():
        yield made[:2]
        [staged] = raw.keys("haymaker:{f}:*")
        assert raw.ttl(staged) > 0
        raw.delete(staged)
        yield made[2:]

    with pytest.raises(StoreUnavailable, match="interrupted"):
        await store.logs.install("f", expiring(), {})
    with pytest.raises(EOFError):
        await store.logs.install("f", pages(made, EOFError()), {})
    assert raw.keys("haymaker:{f}:*") == []
    await store.logs.install("f", pages(made), {})
    assert raw.ttl("haymaker:{f}:events") == -1


@pytest.mark.parametrize("part", ["events", "commands", "secrets"])
async def test_a_key_of_the_wrong_type_stops_only_its_fight(node, redis_url, raw, part):
    store = await node(redis_url)
    head = await write(store, "bad")
    raw.set(f"haymaker:{{bad}}:{part}", "damage")
    before = raw.dump("haymaker:{bad}:events")
    first, refused, last = await asyncio.gather(
        write(store, "a"),
        write(store, "bad", head, command="key", secrets={"link": b"1"}),
        write(store, "b"),
        return_exceptions=True,
    )
    assert isinstance(refused, StoreUnavailable)
    assert raw.dump("haymaker:{bad}:events") == before
    assert (await store.logs.heads(["a", "bad", "b"]))[::2] == [first, last]


async def test_a_malformed_stream_is_a_broken_log(node, redis_url, raw):
    store = await node(redis_url)
    await write(store, "fields")
    await write(store, "id")
    raw.xadd("haymaker:{fields}:events", {"body": "x"}, id="3-0")
    raw.xadd("haymaker:{id}:events", {"type": "x", "body": "x", "hash": "x"}, id="3-1")
    raw.set("haymaker:{type}:events", "damage")
    for fight, seq in [("fields", 3), ("id", 3), ("type", 1)]:
        assert await store.logs.heads([fight]) == [Head(seq, b"")]
        with pytest.raises(BrokenLog, match=f"event {seq}"):
            await store.logs.read(fight, 0, 9)


async def test_damaged_projections_are_replaced(node, redis_url, raw):
    store = await node(redis_url)
    head = await write(store, "f")
    raw.mset({"haymaker:{f}:commands": "damage", "haymaker:{f}:snapshots": "damage"})
    raw.hset("haymaker:{archive}:rows", "f", "damage")
    assert await store.archive.get("f") is None
    assert await store.commands.indexed("f") == 0
    assert await store.snapshots.latest("f", 9) is None
    await store.commands.index("f", {}, 2)
    await store.snapshots.put("f", Snapshot(2, b"state"))
    assert await store.snapshots.latest("f", 9) == (2, b"state")
    await write(store, "f", head, command="key")


async def test_a_node_hears_what_others_do_to_fights_that_it_watches(node, redis_url):
    one, two = await node(redis_url), await node(redis_url)
    heard_by_one, heard_by_two = Hints(one), Hints(two)
    await asyncio.gather(*(n.pubsub.watch(fight) for n in (one, two) for fight in ["f", "dropped"]))
    await two.pubsub.unwatch("dropped")
    for fight in ["dropped", "unwatched", "f"]:
        await write(one, fight)
    await one.pubsub.announce("f", b"\x00 @1")
    await one.logs.delete("f")
    await two.pubsub.announce("f", b"last")
    await eventually(lambda: len(heard_by_two) == 3 and heard_by_one)
    assert heard_by_two == [("f", 2), ("f", b"\x00 @1"), ("f", 0)]
    assert heard_by_one == [("f", b"last")]


async def test_hints_stay_within_their_database(node, own_redis):
    url = own_redis().url
    watcher, neighbour, stranger = [await node(f"{url}/{number}") for number in (1, 1, 2)]
    hints = Hints(watcher)
    await watcher.pubsub.watch("f")
    await write(stranger, "f", count=5)
    await write(neighbour, "f")
    assert await eventually(lambda: hints) == [("f", 2)]
    nodes = [watcher.node, neighbour.node, stranger.node]
    assert await watcher.pubsub.alive(nodes) == {watcher.node, neighbour.node}


async def test_a_lone_node_batches_subscriptions_and_publishes_nothing(node, own_redis):
    server = own_redis()
    store = await node(server.url)
    fights = [f"f{n}" for n in range(50)]
    await asyncio.gather(*map(store.pubsub.watch, fights))
    await asyncio.gather(*(write(store, fight) for fight in fights))
    await store.pubsub.announce("f0", b"anyone?")
    with server.client() as client:
        calls = client.info("commandstats")
    assert calls["cmdstat_subscribe"]["calls"] == 2
    assert "cmdstat_publish" not in calls
