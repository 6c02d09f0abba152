import asyncio

import pytest

from haymaker.kernel.records import EMPTY, Head
from haymaker_server.stores import open_store
from haymaker_server.stores.contract import Append, Search, Snapshot, StoreUnavailable
from tests.stores.chains import entries, head_of, pages, records, row, write


async def test_records_come_back_byte_for_byte(store):
    made = entries(EMPTY, 1, bytes(range(256)) * 300)
    for body, sealed in [(b"", None), (b"?", b""), (b"x" * 40, b"\x00\xc1 -")]:
        made += entries(head_of(made), 1, body, sealed)
    assert await store.logs.append(Append("f", EMPTY, made)) == ("stored", 4)
    assert await store.logs.read("f", 0, 99) == records(made)
    for after in range(4):
        assert await store.logs.read("f", after, 1) == [made[after].record]
    assert await store.logs.read("f", 1, 2) == records(made[1:3])
    assert await store.logs.heads(["none", "f"]) == [None, head_of(made)]


async def test_a_long_log_is_read_from_any_point(store):
    made = entries(EMPTY, 4500)
    await store.logs.append(Append("f", EMPTY, made))
    for after, limit in [(0, 10**9), (7, 2001), (500, 4000), (4499, 5), (4500, 5), (3, 0)]:
        assert await store.logs.read("f", after, limit) == records(made)[after : after + limit]
    assert await store.logs.read("none", 0, 5) == []


async def test_an_append_must_extend_the_head_by_number_and_hash(store):
    head = await write(store, "f")
    for after in [EMPTY, Head(1, head.hash), Head(3, head.hash), Head(2, bytes(32))]:
        change = Append("f", after, entries(after, 1), "key", {"link": b"x"})
        assert await store.logs.append(change) == ("conflict", 2)
    assert await store.logs.heads(["f"]) == [head]
    assert await store.logs.secrets("f") == {}
    assert await store.commands.find("f", "key") is None


async def test_records_that_would_leave_a_gap_are_refused(store):
    for made in [[], entries(EMPTY, 3)[1:], entries(EMPTY, 3)[::2]]:
        with pytest.raises(ValueError, match="record"):
            await store.logs.append(Append("f", EMPTY, made))
    assert await store.logs.heads(["f"]) == [None]


async def test_one_of_many_racing_appends_wins(store):
    head = await write(store, "f")
    rivals = [entries(head, 2, b"%d" % n) for n in range(20)]
    results = await asyncio.gather(*(store.logs.append(Append("f", head, r)) for r in rivals))
    assert sorted(results) == [("conflict", 4)] * 19 + [("stored", 4)]
    assert await store.logs.read("f", 2, 99) == records(rivals[results.index(("stored", 4))])


@pytest.mark.parametrize("key", ["ana:5f0c", "indexed", "", "名\x00前"])
async def test_a_repeated_command_takes_effect_once(store, key):
    first = await write(store, "f", command=key)
    head = await write(store, "f", first)
    for after in [EMPTY, head]:
        assert await store.logs.append(Append("f", after, entries(after, 1), key)) == ("repeat", 2)
    assert await store.commands.find("f", key) == 2
    await write(store, "other", command=key)


async def test_an_abandoned_append_harms_no_other(store):
    abandoned = asyncio.create_task(write(store, "a"))
    kept = asyncio.create_task(write(store, "b"))
    await asyncio.sleep(0)
    abandoned.cancel()
    assert [await kept] == await store.logs.heads(["b"])


async def test_secrets_change_with_an_append_or_alone(store):
    head = await write(store, "f", secrets={"chain": b"\x00\xff", "gm": b"1", "empty": b""})
    await write(store, "f", head, secrets={"gm": None, "seat": b"2"})
    await store.logs.set_secrets("f", {"seat": None, "new": b"3"})
    assert await store.logs.secrets("f") == {"chain": b"\x00\xff", "empty": b"", "new": b"3"}
    await store.logs.set_secrets("none", {"gm": b"1"})
    assert await store.logs.secrets("none") == {}


async def test_a_copied_fight_is_visible_only_once_complete(store):
    made = entries(EMPTY, 1500, sealed=b"private")

    async def watched():
        yield made[:1200]
        yield []
        assert await store.logs.heads(["f"]) == [None]
        assert [fight async for fight in store.logs.fights()] == []
        yield made[1200:]

    assert await store.logs.install("f", watched(), {"gm": b"1"})
    assert await store.logs.read("f", 0, 9999) == records(made)
    assert await store.logs.secrets("f") == {"gm": b"1"}
    await write(store, "f", head_of(made))
    assert await store.commands.indexed("f") == 0


async def test_a_copy_never_replaces_a_fight(store):
    async def overtaken():
        yield entries(EMPTY, 5, b"copy")
        await write(store, "f", secrets={"gm": b"own"})

    assert not await store.logs.install("f", overtaken(), {"gm": b"copy"})
    assert not await store.logs.install("f", pages(entries(EMPTY, 5)), {})
    assert await store.logs.read("f", 0, 9) == records(entries(EMPTY, 2))
    assert await store.logs.secrets("f") == {"gm": b"own"}


async def test_a_copy_that_fails_leaves_its_id_free(store):
    made = entries(EMPTY, 4)
    for broken in [pages(made, ValueError("record cut off")), pages(made[:1], made[2:]), pages()]:
        with pytest.raises(ValueError, match="record"):
            await store.logs.install("f", broken, {"gm": b"1"})
    assert await store.logs.secrets("f") == {}
    assert await store.logs.install("f", pages(made), {})


async def furnish(store, fight):
    head = await write(store, fight, command="key", secrets={"gm": b"1"})
    await store.snapshots.put(fight, Snapshot(2, b"state"))
    await store.archive.put(row(fight, head=2))
    await store.schedule.set_due(fight, 2, 5)
    return head


async def assert_only_kept_is_projected(store):
    assert await store.commands.find("f", "key") is None
    assert await store.commands.indexed("f") == 0
    assert await store.snapshots.latest("f", 9) is None
    assert await store.archive.get("f") is None
    assert await store.archive.search(Search()) == [row("kept", head=2)]
    assert await store.schedule.due(9, 9) == ["kept"]
    assert await store.commands.find("kept", "key") == 2


async def test_deleting_removes_the_whole_fight_and_no_other(store):
    head = await furnish(store, "f")
    await furnish(store, "kept")
    assert await store.logs.delete("f")
    assert not await store.logs.delete("f")
    assert await store.logs.append(Append("f", head, entries(head, 1), "key")) == ("conflict", 0)
    assert await store.logs.secrets("f") == {}
    assert [fight async for fight in store.logs.fights()] == ["kept"]
    await assert_only_kept_is_projected(store)


async def test_forgetting_drops_projections_and_keeps_the_record(store):
    head = await furnish(store, "f")
    await furnish(store, "kept")
    await store.forget("f")
    assert await store.logs.heads(["f"]) == [head]
    assert await store.logs.secrets("f") == {"gm": b"1"}
    await assert_only_kept_is_projected(store)
    await store.schedule.set_due("f", 1, 1)
    assert await store.schedule.due(1, 9) == ["f"]


async def test_every_fight_is_listed_once(store):
    fights = [f"f{n}" for n in range(1100)] + ["a}:b{*", "戦い", "archive"]
    heads = await asyncio.gather(*(write(store, fight, count=1) for fight in fights))
    assert sorted([fight async for fight in store.logs.fights()]) == sorted(fights)
    assert await store.logs.heads(fights) == heads


async def test_closing_finishes_writes_and_reopening_finds_them(store, store_url, tmp_path):
    epoch = await store.epoch()
    writing = asyncio.create_task(write(store, "f", command="key"))
    await asyncio.sleep(0)
    await store.close()
    for refused in [store.ping(), write(store, "g")]:
        with pytest.raises(StoreUnavailable):
            await refused
    again = await open_store(store_url, tmp_path / "data")
    assert await again.logs.heads(["f"]) == [await writing]
    assert await again.commands.find("f", "key") == 2
    assert await again.epoch() == epoch
    assert await again.pubsub.alive([store.node, again.node]) == {again.node}
    await again.close()
