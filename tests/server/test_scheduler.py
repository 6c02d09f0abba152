"""What the server does unasked: timeouts, standing orders and bots."""

import pytest

from haymaker import rules
from haymaker_server.stores import open_store
from tests.support.server import LONG_DUEL, ServerProcess, answer, eventually, serve


def choices(events, how):
    return [e for e in events if e["type"] == "option_chosen" and e["how"] == how]


async def test_an_ignored_prompt_takes_its_default_and_no_socket_moves_the_deadline(store):
    async with serve(store) as site:
        fight = await site.create(LONG_DUEL, options={"time_limit": 1}, start=False)
        async with fight.socket("gm") as gm:
            prompt = (await gm.command({"type": "start"}))["prompt"]
            assert prompt["deadline"] == gm.events[-1]["at"] + 1000
            for _ in range(3):
                async with fight.socket(prompt["fighter"]) as flapping:
                    assert flapping.prompt == prompt or flapping.prompt["id"] > prompt["id"]
            await gm.until(lambda _: choices(gm.events, "timeout"))
    timeout = choices(gm.events, "timeout")[0]
    assert (timeout["prompt"], timeout["option"]) == (prompt["id"], prompt["default"])
    assert timeout["at"] >= prompt["deadline"]


async def test_an_ignored_breakfall_times_out_once_after_a_restart_with_nobody_there(
    tmp_path, store_url
):
    fighters = [{"id": each, "sheet": {"unarmed_combat": 60}} for each in ("ana", "bo")]
    async with ServerProcess(tmp_path, store_url) as server:
        fight = await server.create(
            ruleset="aftermath", fighters=fighters, options={"dice": "table"}
        )
        async with fight.socket("gm") as gm:
            while gm.prompt["kind"] != "breakfall":
                await gm.command(towards_a_throw(gm.prompt))
            await gm.command({"type": "edit_options", "options": {"time_limit": 1}})
            server.kill()
        await server.start()

        # The store is read directly, since a visit would wake the fight by itself.
        store = await open_store(store_url, tmp_path / "data", shared=True)
        await eventually(lambda: store.logs.read(fight.id, gm.head, 1))
        await store.close()
        await server.restart()
        timeouts = choices(await fight.events(), "timeout")
    assert [e["option"] for e in timeouts if e["prompt"] == gm.prompt["id"]] == ["breakfall"]


def towards_a_throw(prompt):
    if prompt["kind"] == "dice":
        return answer(prompt, "enter", faces=[2] * prompt["options"][1]["needs"]["faces"]["count"])
    throws = [option["id"] for option in prompt["options"] if option["id"] == "throw:bo"]
    return answer(prompt, *throws)


async def test_a_pause_stops_the_clock(site):
    fight = await site.create(options={"time_limit": 3600})
    deadline = (await fight.read())["prompt"]["deadline"]
    paused = await fight.do("gm", "pause")
    assert paused["prompt"]["deadline"] is None
    assert (await fight.command("gm", answer(paused["prompt"])))["code"] == "paused"
    resumed = await fight.do("gm", "resume")
    time_away = resumed["events"][0]["at"] - paused["events"][0]["at"]
    assert resumed["prompt"]["deadline"] == deadline + time_away


async def test_a_standing_order_answers_for_its_fighter_and_is_logged(site):
    fight = await site.create()
    prompt = (await fight.read())["prompt"]
    async with fight.socket(prompt["fighter"]) as player:
        await player.command({"type": "set_orders", "kind": "turn", "option": "end_turn"})
        await player.receive()
    (used,) = choices(player.events, "standing_order")
    assert (used["prompt"], used["option"]) == (prompt["id"], "end_turn")
    assert player.prompt["fighter"] != prompt["fighter"]


@pytest.mark.parametrize("ruleset", rules.current())
async def test_bots_play_a_fight_to_its_end(store, ruleset):
    crowd = {"name": "Thug", "count": 3, "control": "bot", "policy": "random"}
    if ruleset == "freeform":
        crowd["sheet"] = {"attacks": "Club: 1d20+5 vs 8, 2d6"}
    async with serve(store) as site:
        fight = await site.create(ruleset=ruleset, fighters=[crowd, {"name": "Ana"}])
        async with fight.socket("gm") as gm:
            await gm.command({"type": "hand_over", "fighters": ["ana"], "control": "bot"})
            await gm.until(lambda _: gm.finished)
    assert {e["by"] for e in choices(gm.events, "answered")} == {"@bot"}


async def test_a_table_of_people_plays_on_among_many_endless_bot_fights(site):
    bots = [each | {"control": "bot"} for each in LONG_DUEL["fighters"]]
    busy = [await site.create(fighters=bots, start=False) for _ in range(20)]
    for each in busy:
        await each.do("gm", "start")
    people = await site.create(LONG_DUEL)
    await people.play(5)
    assert not (await busy[-1].read())["finished"]
