"""Any moment of a fight, from snapshots that can never change the answer."""

import pytest

from haymaker.kernel.records import BrokenLog
from haymaker.log import snapshots
from haymaker.log.memory import MemoryLog, first_moment
from haymaker_server.stores import log_reader
from haymaker_server.stores.contract import Snapshot, StoreUnavailable
from haymaker_server.stores.log_reader import StoredLog
from tests.archive.past import AMBUSH, brawl, install
from tests.support.random_play import EVERYTHING, random_fight
from tests.support.ring import fair_fight
from tests.support.server import LONG_DUEL, Hosted

RULESETS = ["flurry", "aftermath"]


def moments(table):
    """Folded from the first record on, with no snapshot."""
    log = MemoryLog([logged.record for logged in table.logged])
    return [fight.copy() for _, fight in log.moments()]


def chatty(events):
    table = fair_fight(LONG_DUEL)
    while table.fight.seq < events:
        table.send("ana", {"type": "chat", "text": "Again"})
    return table


@pytest.mark.parametrize("ruleset", RULESETS)
@pytest.mark.parametrize("seed", range(3))
def test_a_snapshot_of_any_event_is_the_fold_up_to_it(ruleset, seed):
    table = random_fight(ruleset, seed, EVERYTHING, hidden=seed > 0, fighters=3)
    first = first_moment(table.logged[0].record)
    for fight in moments(table):
        assert snapshots.unpack(first, snapshots.pack(fight)) == fight, fight.seq


@pytest.mark.parametrize("ruleset", RULESETS)
async def test_seeking_gives_the_fold_at_every_event(store, ruleset, monkeypatch):
    monkeypatch.setattr(log_reader, "SNAPSHOT_EVERY", 7)
    meddling = {"rewinds", "rulings", "unsealing"}
    shape = {"hidden": True, "fighters": 2, "meddles": 12}
    tables = (random_fight(ruleset, seed, meddling, **shape) for seed in range(4, 40))
    table = next(each for each in tables if each.fight.voided)
    await install(store, table)
    for fight in reversed(moments(table)):
        assert await StoredLog(store, fight.id, table.fight.seq).fold(fight.seq) == fight


async def test_seeking_reads_no_more_of_a_long_log_than_of_a_short_one(site, monkeypatch):
    store, table = site.service.store, chatty(5_000)
    fight = Hosted(site, await install(store, table))
    await fight.read()
    read, counts = store.logs.read, []

    async def counted(*arguments):
        counts.append(len(records := await read(*arguments)))
        return records

    monkeypatch.setattr(store.logs, "read", counted)
    for at in (249, 999, 4_999):
        counts.clear()
        assert (await fight.read(at=at))["head"] == at
        assert 0 < sum(counts) <= log_reader.SNAPSHOT_EVERY + 1


@pytest.mark.parametrize("harm", ["a flipped bit", "another log", "another place", "an old layout"])
async def test_a_bad_snapshot_is_noticed_and_made_again(store, harm, monkeypatch):
    table = chatty(260)
    await install(store, table)
    true = moments(table)
    good = snapshots.pack(true[249])
    with monkeypatch.context() as older:
        older.setattr(snapshots, "LAYOUT", b"haymaker/snapshot/0")
        outdated = snapshots.pack(true[249])
    other = fair_fight(LONG_DUEL, seed=1)
    while other.fight.seq < 250:
        other.send("bo", {"type": "chat", "text": "Elsewhere"})
    bad = {
        "a flipped bit": good[:-1] + bytes([good[-1] ^ 1]),
        "another log": snapshots.pack(other.fight),
        "another place": snapshots.pack(true[100]),
        "an old layout": outdated,
    }
    await store.snapshots.put(table.fight.id, Snapshot(250, bad[harm]))
    assert await StoredLog(store, table.fight.id, 260).fold(255) == true[254]
    assert await store.snapshots.latest(table.fight.id, 260) == Snapshot(250, good)


async def test_a_store_too_full_for_snapshots_still_opens_its_fights(site, monkeypatch):
    store = site.service.store
    fight = Hosted(site, await install(store, chatty(260)))

    async def refuse(*_):
        raise StoreUnavailable("the disk is full")

    monkeypatch.setattr(store.snapshots, "put", refuse)
    assert (await fight.read(at=255))["head"] == 255


async def test_a_log_that_ends_early_is_damaged(store):
    table = chatty(20)
    await install(store, table)
    with pytest.raises(BrokenLog, match="event 21: it is missing"):
        await StoredLog(store, table.fight.id, 30).fold(30)


@pytest.mark.parametrize(
    ("ruleset", "turn"), [("flurry", "turn_began"), ("aftermath", "phase_began")]
)
async def test_steps_go_by_event_decision_or_turn_and_stop_at_the_ends(site, ruleset, turn):
    table = random_fight(ruleset, 2, fighters=4, table_dice=False)
    fight, head = Hosted(site, await install(site.service.store, table)), table.fight.seq

    def where(*types):
        return [each.record.seq for each in table.logged if each.event.wire_name() in types]

    async def lands(**query):
        return (await fight.read(**query))["head"]

    prompts, turns = where("prompt_opened"), where("fight_started", turn, "fight_ended")
    assert await lands(at=9, step="event") == await lands(at=12, by=-2) == 10
    for step, stops in (("decision", prompts), ("turn", turns)):
        assert await lands(at=1, step=step) == stops[0]
        assert await lands(at=stops[0], step=step, by=len(stops) - 1) == stops[-1]
        assert await lands(at=stops[-1], step=step, by=1 - len(stops)) == stops[0]
        assert await lands(at=stops[2] + 1, step=step, by=-1) == stops[2]
        assert await lands(at=stops[2], step=step, by=0) == stops[2]
        assert await lands(at=stops[0], step=step, by=-1) == 1
        assert await lands(at=stops[-1], step=step, by=5) == head
    assert (await fight.read(at=1, step="decision"))["prompt"]["id"] == prompts[0]
    for query in ({"at": head + 1}, {"at": 0}, {"step": "round"}, {"by": 10**6}):
        assert (await fight.request("GET", params=query)).status_code == 422


async def test_the_past_is_as_it_was_and_keeps_its_secrets(site):
    fight = await site.create(AMBUSH)
    seats = ("gm", "ana", "bo", "spectator")
    then = {seat: await fight.read(seat) for seat in seats}
    await brawl(fight, 8)
    await fight.do("gm", "rewind", prompt=then["gm"]["prompt"]["id"])
    assert {seat: await fight.read(seat, at=then[seat]["head"]) for seat in seats} == then
    for at in range(1, (await fight.read())["head"] + 1):
        bo = (await fight.read("ana", at=at))["state"]["fighters"].get("bo", {})
        assert bo.get("sheet") is bo.get("health") is None


async def pages(fight, seat="gm", **query):
    found, after = [], 0
    while after is not None:
        page = (await fight.request("GET", "/events", seat, params=query | {"after": after})).json()
        found.append(page["events"])
        after = page["next"]
    return found


async def test_events_come_in_pages_that_say_which_were_voided(site):
    fight = await site.create(AMBUSH)
    prompt = (await fight.read())["prompt"]["id"]
    await brawl(fight, 4)
    chat = (await fight.do("ana", "chat", text="Wait"))["head"]
    await fight.do("gm", "rewind", prompt=prompt)
    for seat in ("gm", "ana"):
        paged = await pages(fight, seat, limit=7)
        assert {len(page) for page in paged[:-1]} == {7}
        events = [event for page in paged for event in page]
        voided = {event["seq"]: event["type"] for event in events if event.pop("voided")}
        assert events == await fight.events(seat)
        assert min(voided) == prompt + 1
        assert max(voided) < chat
        assert "dice_rolled" in voided.values()
        assert "draw_revealed" not in voided.values()
    [[said]] = await pages(fight, type="chat_posted", raw=True, narrate=True)
    assert (said["narration"], b"Wait".hex() in said["body"]) == ("Ana says: Wait", True)

    query = {"type": "dice_rolled,fighter_joined", "fighter": "bo", "limit": 2}
    assert [event["seq"] for page in await pages(fight, **query) for event in page] == [
        event["seq"]
        for event in events
        if event["type"] in ("dice_rolled", "fighter_joined")
        and "bo" in (event["fighter"], event.get("target"))
    ]
    typo = await fight.request("GET", "/events", params={"type": "dice_roled"})
    assert (typo.status_code, "dice_rolled" in typo.text) == (422, True)
    beyond = await fight.request("GET", "/events", params={"after": 10**30})
    assert (beyond.json()["events"], beyond.json()["next"]) == ([], None)


async def test_a_search_that_finds_nothing_for_long_hands_back_a_cursor(site):
    table = chatty(5_100)
    table.send("gm", {"type": "pause"})
    fight = Hosted(site, await install(site.service.store, table))
    assert [len(page) for page in await pages(fight, type="fight_paused")] == [0, 1]


async def test_a_public_fight_is_read_without_a_token_until_the_gm_says_otherwise(site):
    fight = await site.create(AMBUSH)

    async def answers():
        paths = ("?at=3", "/events", "/export")
        return {(await fight.request("GET", path, None)).status_code for path in paths}

    assert await answers() == {401}
    await fight.do("gm", "publish")
    assert await answers() == {200}
    assert await fight.read(None) == await fight.read("spectator")
    assert (await fight.command(None, {"type": "chat", "text": "Hi"}))["code"] == "forbidden"
    await fight.do("gm", "publish", public=False)
    assert await answers() == {401}
