"""Dropped sockets, killed servers and repeated commands."""

import asyncio
import itertools
import shutil
from contextlib import AsyncExitStack

import pytest

from haymaker_server.stores import open_store
from tests.support.server import LONG_DUEL, ServerProcess, answer, frame, serve

# Bands that any roll clears, so that a Flurry always leads to a Good Thing.
SURE_HITS = {"bands": [-1, -2, -3, -4]}


def numbers(socket):
    return [event[0] if socket.binary else event["seq"] for event in socket.events]


@pytest.mark.parametrize("binary", [False, True])
async def test_whoever_drops_after_acting_gets_what_they_missed_once(store, binary):
    async with serve(store) as site:
        fight = await site.create()
        first = (await fight.read())["prompt"]["fighter"]
        async with fight.socket(first, binary) as before:
            acted = await before.command(answer(before.prompt, "end_turn"))
        foe = await fight.command("gm", answer(acted["prompt"], "end_turn"))
        last_hash = before.events[-1][2 if binary else "hash"]
        async with fight.socket(first, binary, after=before.head, hash=last_hash) as after:
            assert after.prompt == foe["prompt"]
            await after.command({"type": "chat", "text": "Back"})
    assert numbers(before) + numbers(after) == list(range(1, foe["head"] + 2))
    assert [f.get("backlog") for f in after.frames] == [None, True, None]
    assert "changes" not in after.frames[1]


async def test_a_good_thing_and_a_command_id_both_outlive_a_killed_server(tmp_path, store_url):
    async with ServerProcess(tmp_path, store_url) as server:
        fight = await server.create(LONG_DUEL, options=SURE_HITS)
        attack = answer((await fight.read())["prompt"])
        async with fight.socket("gm") as gm:
            landed = await gm.command(attack, "the-attack")
            assert landed["prompt"]["kind"] == "good_thing"
            server.kill()
        await server.start()
        async with fight.socket("gm") as again:
            assert again.prompt == landed["prompt"]
            assert again.events == gm.events
            repeated = await again.command(attack, "the-attack")
            assert repeated == {"type": "done", "command": "the-attack", "head": landed["head"]}
            blow = await again.command(answer(again.prompt, "extra_blow"))
    assert "damage_taken" in [event["type"] for event in blow["events"]]


async def test_two_sockets_for_one_seat_both_work(site):
    fight = await site.create()
    async with fight.socket("ana") as one, fight.socket("ana", binary=True) as other:
        await one.command({"type": "chat", "text": "Here"})
        last = await other.command({"type": "chat", "text": "And here"})
        await one.reach(last["head"])
    assert numbers(one) == numbers(other) == list(range(1, last["head"] + 1))


async def test_subscribing_from_a_state_that_was_read_leaves_no_gap(site):
    fight = await site.create()
    read = await fight.read()
    for line in "abc":
        await fight.do("bo", "chat", text=line)
    async with fight.socket("ana", after=read["head"], hash=read["hash"]) as ana:
        assert [event["text"] for event in ana.events] == ["a", "b", "c"]


async def test_joining_in_the_thick_of_play_gives_every_event_once_in_small_frames(store):
    async with serve(store) as site:
        fight = await site.create(LONG_DUEL)
        await fight.play(150)
        playing = asyncio.create_task(fight.play(100))
        async with fight.socket("spectator", raw=True, narrate=True) as late:
            await playing
            await late.reach((await fight.read())["head"])
    assert numbers(late) == list(range(1, late.head + 1))
    backlog = [raw for raw, f in zip(late.raw, late.frames, strict=True) if f.get("backlog")]
    assert len(backlog) > 1
    assert max(len(raw.encode()) for raw in backlog) < 60 * 1024


async def test_a_client_ahead_of_a_restored_store_is_told_diverged(tmp_path):
    async with ServerProcess(tmp_path) as server:
        fight = await server.create(LONG_DUEL)
        server.kill()
        shutil.copytree(tmp_path / "data", tmp_path / "older")
        await server.start()
        ahead = await fight.do("ana", "chat", text="This will be lost")
        server.kill()
        shutil.rmtree(tmp_path / "data")
        (tmp_path / "older").rename(tmp_path / "data")
        await server.start()
        hello = {"type": "hello", "token": fight.tokens["ana"], "after": ahead["head"]}
        for resume in (hello, hello | {"hash": ahead["events"][-1]["hash"]}):
            async with fight.connect() as socket:
                await socket.send(resume)
                assert (await socket.receive())["code"] == "diverged"
            await fight.do("bo", "chat", text="The log grows another way")


async def test_a_stream_cut_back_under_a_running_server_gets_fresh_dice(redis_server, redis_url):
    store = await open_store(redis_url, None)
    async with serve(store) as site:
        fight = await site.create(LONG_DUEL)
        before = await fight.read()
        key, db = f"haymaker:{{{fight.id}}}:events", int(redis_url.rsplit("/", 1)[1])
        redis_server.call("COPY", key, "older", db=db)
        async with fight.socket("ana") as ana:
            lost = await fight.command("gm", answer(before["prompt"]), "twice")
            redis_server.call("RENAME", "older", key, db=db)
            again = await fight.command("gm", answer(before["prompt"]), "twice")
            assert await ana.closed() == 1013
        anchors = [e["reason"] for e in await fight.events() if e["type"] == "dice_anchored"]
    await store.close()
    assert anchors == ["start", "restore"]
    assert lost["events"][1]["link"] != again["events"][1]["link"]


async def test_one_id_sent_many_times_at_once_takes_effect_once(store):
    async with serve(store) as site:
        fight = await site.create()
        chat = {"type": "chat", "text": "Once"}
        settled = await asyncio.gather(*[fight.command("ana", chat, "same") for _ in range(5)])
        for_bo = await fight.command("bo", chat, "same")
        even_if_now_invalid = await fight.command("ana", {"type": "nonsense"}, "same")
    assert sorted(each["type"] for each in settled) == ["done"] * 4 + ["update"]
    assert {each["head"] for each in settled} == {for_bo["head"] - 1}
    assert even_if_now_invalid["type"] == "done"


async def test_a_refusal_is_not_remembered(site):
    fight = await site.create()
    assert (await fight.command("gm", {"type": "resume"}, "mine"))["type"] == "refused"
    assert (await fight.command("gm", {"type": "pause"}, "mine"))["type"] == "update"


async def test_command_ids_that_the_store_has_lost_are_read_back_from_the_log(store):
    async with serve(store) as site:
        fight = await site.create()
        said = await fight.command("ana", {"type": "chat", "text": "Once"}, "kept")
    await store.forget(fight.id)
    async with serve(store) as site:
        repeated = await fight.on(site).command("ana", {"type": "chat", "text": "Once"}, "kept")
    assert repeated == {"type": "done", "command": "kept", "head": said["head"]}


async def test_a_double_click_does_not_end_the_next_fighters_turn(store):
    async with serve(store) as site:
        fight = await site.create()
        async with fight.socket("gm") as gm:
            click = answer(gm.prompt, "end_turn")
            await gm.send(frame(click, "first"))
            second = await gm.command(click, "second")
            assert second["code"] == "stale_prompt"
            assert (await fight.read())["prompt"] == gm.prompt


async def test_four_seats_chat_and_enlist_while_a_fifth_answers_across_two_nodes(redis_url):
    stores = [await open_store(redis_url, None) for _ in range(2)]
    async with serve(stores[0]) as one, serve(stores[1]) as other, AsyncExitStack() as sockets:
        fight = await one.create(fighters=[{"id": "f", "count": 4}, {"id": "foe"}])
        places = [fight, fight.on(other)]
        seats = [
            await sockets.enter_async_context(places[n % 2].socket(f"f{n}")) for n in range(1, 5)
        ]

        async def mingle(socket):
            enlisted = await socket.command({"type": "enlist", "commitment": "ab" * 32})
            return [enlisted] + [await socket.command({"type": "chat", "text": t}) for t in "abcde"]

        ending = fight.command("gm", answer(seats[0].prompt, "end_turn"))
        answered, *mingled = await asyncio.gather(ending, *map(mingle, seats))
        head = (await fight.read())["head"]
        for socket in seats:
            await socket.reach(head)
            assert socket.events == seats[0].events
            assert numbers(socket) == list(range(1, head + 1))
    for store in stores:
        await store.close()
    assert {each["type"] for each in [answered, *itertools.chain(*mingled)]} == {"update"}
