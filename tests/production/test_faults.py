import asyncio
import os
from collections import Counter

from haymaker.kernel.dice import commitment
from haymaker_server.live import periodic
from haymaker_server.stores.sqlite.store import SqliteStore
from tests.production.probes import chat, chats, stored_in_the_end, verdict
from tests.support.redis_server import DURABLE
from tests.support.server import DUEL, LONG_DUEL, ServerProcess, eventually, serve


async def test_while_the_store_is_down_commands_are_refused_and_then_play_resumes(node, own_redis):
    redis = own_redis("redis", DURABLE)
    one, two = await node(redis.url), await node(redis.url)
    fight = await one.create()
    assert (await one.request("GET", "/readyz", None)).status_code == 200
    async with fight.socket("ana") as ana, fight.on(two).socket("bo") as bo:
        redis.kill()
        refused = await ana.command(chat("anyone?"), "once")
        assert (refused["code"], refused["retry"]) == ("unavailable", True)
        for path, status in {"/readyz": 503, "/healthz": 200, "/metrics": 200}.items():
            assert (await one.request("GET", path, None)).status_code == status
        made = await one.request("POST", "/v1/fights", json=DUEL)
        assert (made.status_code, made.headers["retry-after"]) == (503, "1")
        await asyncio.to_thread(redis.start)
        await bo.reach((await stored_in_the_end(ana, chat("anyone?"), "once"))["head"])
    assert chats(bo.events) == ["anyone?"]
    assert (await one.request("GET", "/readyz", None)).status_code == 200


async def test_a_full_sqlite_store_refuses_commands_and_loses_nothing(tmp_path, stack):
    store = await SqliteStore.open(tmp_path, max_page_count=60)
    stack.push_async_callback(store.close)
    fight = await (await stack.enter_async_context(serve(store))).create()
    lines = [f"{number:<1999}." for number in range(500)]
    async with fight.socket("ana") as ana:
        for stored, line in enumerate(lines):
            if (settled := await ana.command(chat(line), str(stored)))["type"] == "refused":
                break
        assert (settled["code"], settled["retry"]) == ("unavailable", True)
        assert chats(await fight.events()) == lines[:stored] != []
        await store.limit(10_000)
        await stored_in_the_end(ana, chat(line), str(stored))
    await fight.play()
    assert chats(await fight.events()) == lines[: stored + 1]
    assert await verdict(fight) == "pass"


DAMAGE = {
    "an entry is gone": lambda key: [("XDEL", key, "3-0")],
    "the first entry is gone": lambda key: [("XDEL", key, "1-0")],
    "a foreign entry": lambda key: [("XADD", key, "*", "hello", "world")],
    "a false entry": lambda key: [
        ("XADD", key, "999-0", "type", "chat_posted", "body", "x", "hash", bytes(32))
    ],
    "not a stream": lambda key: [("SET", key, "text")],
}


async def test_a_damaged_stream_takes_only_its_own_fight_out(
    node, redis_server, redis_url, stack, monkeypatch
):
    monkeypatch.setattr(periodic, "_CHECK_SECONDS", 0.05)
    warm, cold = await node(redis_url), await node(redis_url)
    sound = await warm.create(LONG_DUEL)
    for how, damage in DAMAGE.items():
        fight = await warm.create(options={"time_limit": 1})
        await stack.enter_async_context(fight.socket("ana"))
        for command in damage(f"haymaker:{{{fight.id}}}:events"):
            redis_server.call(*command, db=int(redis_url.rpartition("/")[2]))
        for site in (cold, warm):
            refused = await fight.on(site).request("GET", "/export")
            assert (refused.status_code, refused.json()["code"]) == (503, "damaged"), how
            await sound.on(site).play(1)
            assert (await site.request("GET", "/v1/fights")).is_success
    # The round that makes good a missed hint must get past the damaged fights too.
    monkeypatch.setattr(warm.service.registry, "appended", hints_lost(warm.service.registry))
    async with sound.socket("bo") as bo:
        await bo.reach((await sound.on(cold).do("ana", "chat", text="still here"))["head"])


def hints_lost(registry):
    heed = registry.appended
    return lambda fight, head: None if head else heed(fight, head)


async def test_a_missed_announcement_is_made_good_from_the_stream(
    node, redis_server, redis_url, monkeypatch
):
    monkeypatch.setattr(periodic, "_CHECK_SECONDS", 0.05)
    one, two = await node(redis_url), await node(redis_url)
    fight = await one.create(LONG_DUEL)
    async with fight.on(two).socket("bo") as bo:
        await two.service.store.pubsub.unwatch(fight.id)
        await fight.play(5)
        events = await fight.events("bo")
        await bo.reach(len(events))
    assert bo.events == events


async def test_timers_bots_and_open_draws_carry_on_once_when_their_node_dies(
    node, tmp_path, redis_url, stack
):
    survivors = [await node(redis_url), await node(redis_url)]
    store = survivors[0].service.store
    secret = os.urandom(32)
    async with ServerProcess(tmp_path, redis_url) as doomed:
        drawing = await doomed.create(options={"witness_wait": 2})
        ana = await stack.enter_async_context(drawing.socket("ana"))
        await ana.command({"type": "enlist", "commitment": commitment(secret).hex()})
        bots = [fighter | {"control": "bot"} for fighter in LONG_DUEL["fighters"]]
        fighting = await doomed.create(fighters=bots, options={"round_limit": 100})
        timed = await doomed.create(LONG_DUEL, options={"time_limit": 2})
        assert (await ana.command({"type": "roll", "dice": "1d6"}))["draw"]
    fights = [drawing, timed, fighting]
    at_death = await store.logs.heads([fight.id for fight in fights])

    async def carried_on():
        """Seen in the store alone: asking a node would make it load the fight."""
        heads = await store.logs.heads([fight.id for fight in fights])
        row = await store.archive.get(fighting.id)
        moved = all(head.seq > was.seq for head, was in zip(heads, at_death, strict=True))
        return moved and row and row.status == "finished"

    await eventually(carried_on)
    logs = [await fight.on(survivors[1]).events() for fight in fights]
    for fight, events in zip(fights, logs, strict=True):
        answered = [event["prompt"] for event in events if event["type"] == "option_chosen"]
        assert len(answered) == len(set(answered))
        assert await verdict(fight.on(survivors[0])) == "pass"
    drawn, waited, fought = (Counter(e.get("how", e["type"]) for e in events) for events in logs)
    assert (drawn["draw_degraded"], fought["fight_ended"]) == (1, 1)
    assert waited["timeout"] > 0
