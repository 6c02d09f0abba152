import asyncio
import random

import pytest

from haymaker_server.stores.contract import Search, Snapshot
from tests.stores.chains import row, write


async def test_an_append_moves_the_command_index_only_if_it_was_current(store):
    head = await write(store, "f", await write(store, "f", command="a"))
    assert await store.commands.indexed("f") == 4
    await store.forget("f")
    head = await write(store, "f", head, command="b")
    assert await store.commands.indexed("f") == 0
    await store.commands.index("f", {"a": 2} | {f"k{n}": 3 for n in range(2500)}, 6)
    await store.commands.index("f", {}, 3)
    assert await store.commands.indexed("f") == 6
    assert [await store.commands.find("f", key) for key in ["a", "b", "k2499"]] == [2, 6, 3]
    await write(store, "f", head)
    assert await store.commands.indexed("f") == 8


async def test_a_missing_fight_gets_no_commands_or_snapshots(store):
    await store.commands.index("none", {"a": 1}, 1)
    await store.snapshots.put("none", Snapshot(1, b"x"))
    assert await store.commands.find("none", "a") is None
    assert await store.commands.indexed("none") == 0
    assert await store.snapshots.latest("none", 9) is None


async def test_the_latest_snapshot_at_or_before_an_event_is_found(store):
    await write(store, "f")
    for seq, data in [(9, b"\x00:same"), (10, b"old"), (10, b"new"), (100, b"\x00:same")]:
        await store.snapshots.put("f", Snapshot(seq, data))
    found = [await store.snapshots.latest("f", upto) for upto in [8, 9, 99, 100]]
    assert found == [None, (9, b"\x00:same"), (10, b"new"), (100, b"\x00:same")]
    await store.snapshots.discard("f", 10)
    assert await store.snapshots.latest("f", 99) == (9, b"\x00:same")


async def test_leases_lapse_node_by_node(store):
    await store.schedule.lease([], "one", 1)
    await store.schedule.lease(["a", "b c"], "one", 10)
    await store.schedule.lease(["a"], "two", 20)
    await store.schedule.lease(["a"], "one", 30)
    assert await store.schedule.lapsed(9, 9) == []
    assert await store.schedule.lapsed(20, 9) == [("b c", "one"), ("a", "two")]
    assert await store.schedule.lapsed(99, 1) == [("b c", "one")]
    await store.schedule.release("a", "two")
    assert await store.schedule.lapsed(99, 9) == [("b c", "one"), ("a", "one")]


async def test_a_late_writer_cannot_bring_back_an_old_deadline(store):
    now = 1_800_000_000_123
    await store.schedule.set_due("a", 5, now)
    await store.schedule.set_due("b", 5, now - 1)
    await store.schedule.set_due("a", 4, None)
    assert await store.schedule.due(now, 9) == ["b", "a"]
    assert await store.schedule.due(now, 1) == await store.schedule.due(now - 1, 9) == ["b"]
    await store.schedule.set_due("a", 10, None)
    await store.schedule.set_due("a", 9, now)
    await store.schedule.set_due("b", 5, now + 1)
    assert await store.schedule.due(now, 9) == []


async def test_racing_nodes_agree_on_a_setting(store):
    values = await asyncio.gather(*(store.settings.setdefault("key", b"%d" % n) for n in range(5)))
    assert set(values) == {await store.settings.get("key")}
    await store.settings.put("other", b"\x00")
    await store.settings.put("key", None)
    assert await store.settings.all() == {"other": b"\x00"}
    assert await store.settings.get("key") is None


async def test_a_row_is_replaced_unless_it_is_ahead(store):
    await store.archive.put(row("f", head=9))
    await store.archive.put(row("f", head=10, status="finished", fighters=("Cy",)))
    await store.archive.put(row("f", head=9))
    latest = row("f", head=10, status="finished", fighters=("Cy",), public=True)
    assert await store.archive.search(Search(status="live")) == []
    await store.archive.put(latest)
    assert await store.archive.get("f") == latest
    assert await store.archive.search(Search(fighter="ana")) == []
    assert await store.archive.search(Search(fighter="cy", status="finished")) == [latest]


async def test_names_are_found_in_any_script(store):
    names = ["Jörg Straße", "ΟΔΥΣΣΕΥΣ", "Иван-Царевич", "宮本 武蔵", "अर्जुन", "🐉", "O'Neil"]
    await asyncio.gather(*(store.archive.put(row(name, fighters=(name,))) for name in names))
    asked = ["STRASSE jo\u0308rg", "οδυσσευς", "царевич", "武蔵", "अर्जुन", "🐉", "o\u2019neil"]
    for name, words in zip(names, asked, strict=True):
        assert [found.id for found in await store.archive.search(Search(fighter=words))] == [name]
    for words in ["örg", "अरा", "*", "%", "jörg иван"]:
        assert await store.archive.search(Search(fighter=words)) == []


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("zo", "ambush"),
        ("ZOE", "ambush"),
        ("ambush", "ambush"),
        ("z l br", "ambush"),
        ("lukasz soren", "ambush"),
        ("οδυσ", "ambush"),
        ("Bartholoméw", "duel"),
        ("bartholomeus", None),
        ("ridge", None),
        ("zoe duel", None),
    ],
)
async def test_a_search_takes_the_start_of_a_name_or_a_title_word_without_accents(
    store, typed, found
):
    party = ("Zoë", "Łukasz", "Søren", "Ὀδυσσεύς")
    await store.archive.put(row("ambush", title="Ambush at the Bridge", fighters=party))
    await store.archive.put(row("duel", title="A duel", fighters=("Bartholomew", "Ana")))
    rows = await store.archive.search(Search(fighter=typed))
    assert [each.id for each in rows] == ([found] if found else [])


def matches(found, search):
    words = " ".join(found.fighters).lower().split()
    return (
        search.status in (None, found.status)
        and search.ruleset in (None, found.ruleset)
        and search.creator in (None, found.creator)
        and all(
            any(word.startswith(start) for word in words)
            for start in (search.fighter or "").lower().split()
        )
        and (search.since or 0) <= found.created < (search.until or 10**9)
        and (found.open_disputes or not search.disputed)
    )


async def fill(store, count):
    dice = random.Random(1)
    names = ["Ana", "Bo", "Cy Young", "Di", "A mob of ten men with no names"]
    rows = [
        row(
            f"f{n}",
            created=dice.randrange(500),
            status=dice.choices(["lobby", "live", "finished"], [1, 1, 20])[0],
            ruleset=dice.choices(["flurry", "aftermath"], [9, 1])[0],
            fighters=tuple(dice.choices(names, [30, 30, 5, 1, 20], k=dice.choice([2, 3]))),
            open_disputes=dice.choices([0, 2], [9, 1])[0],
            creator=dice.choice([None, "club"]),
        )
        for n in range(count)
    ]
    await asyncio.gather(*map(store.archive.put, rows))
    return rows


async def test_paging_through_any_filter_gives_every_match_newest_first(store):
    rows = sorted(await fill(store, 1000), key=lambda r: (r.created, r.id), reverse=True)
    dice = random.Random(2)
    choices = {
        "status": ["live", "finished"],
        "ruleset": ["flurry", "aftermath"],
        "creator": ["club"],
        "since": [100],
        "until": [400],
        "disputed": [True],
    }
    for fighter in [None, "Ana", "Di", "Ana Bo", "Di Ana", "Young Bo Cy", "mob Bo Ana", "a Yo"] * 6:
        asked = {name: dice.choice(some) for name, some in choices.items() if dice.random() < 0.25}
        asked |= {"fighter": fighter, "limit": dice.choice([37, 300])}
        listed, before = [], None
        while page := await store.archive.search(Search(**asked, before=before)):
            assert len(listed) % asked["limit"] == 0
            assert len(page) <= asked["limit"]
            listed += page
            before = (page[-1].created, page[-1].id)
        assert listed == [r for r in rows if matches(r, Search(**asked))]


async def test_a_page_reads_few_entries_however_few_fights_match(store, monkeypatch):
    kinds = [
        {"fighters": ("Ana", "Bo"), "status": "finished", "creator": "club"},
        {"fighters": ("Cy", "Bo"), "ruleset": "aftermath", "open_disputes": 1},
    ]
    await asyncio.gather(*(store.archive.put(row(f"f{n}", **kinds[n % 2])) for n in range(200)))
    scan, seen = store.archive._scan, []

    async def counted(spans):
        runs = await scan(spans)
        seen.extend(entry for run in runs for entry in run)
        return runs

    monkeypatch.setattr(store.archive, "_scan", counted)
    for asked, length in [
        ({}, 3),
        ({"fighter": "bo ana", "creator": "club"}, 3),
        ({"fighter": "ana cy"}, 0),
        ({"fighter": "cy", "creator": "club"}, 0),
        ({"fighter": "ana", "disputed": True}, 0),
        ({"status": "finished", "ruleset": "aftermath"}, 0),
    ]:
        seen.clear()
        assert len(await store.archive.search(Search(**asked, limit=3))) == length
        assert len(seen) <= len(kinds) * (1 + 3)
