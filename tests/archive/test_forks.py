"""What if: a fork is a new fight that stands by itself."""

import pytest

from haymaker.kernel.events import PromptOpened
from haymaker.log import fightfile
from tests.archive.past import AMBUSH, FAIR_PLAY, brawl, export, fork, install, listed, verified
from tests.support.random_play import random_fight
from tests.support.released import PATIENT, released_player
from tests.support.server import DUEL, LONG_DUEL, Hosted, answer, eventually, serve


async def test_a_fork_copies_its_parent_and_plays_on_by_itself(store):
    async with serve(store) as site:
        parent = await site.create(LONG_DUEL)
        then = await parent.read()
        await parent.command("ana", {"type": "chat", "text": "Before"}, id="once")
        await brawl(parent, 6)
        await parent.do("gm", "publish")
        before = await export(parent)

        child = await fork(parent, then["prompt"]["id"], title="Another way")
        now = await child.read("ana")
        assert now["state"]["fighters"] == then["state"]["fighters"]
        assert now["prompt"]["options"] == then["prompt"]["options"]
        assert (now["state"]["parent"], now["state"]["title"]) == (parent.id, "Another way")
        assert child.tokens.keys() == parent.tokens.keys()
        for stranger in (parent.tokens["gm"], None):
            assert (await child.request("GET", "", stranger)).status_code == 401
        assert (await parent.request("GET", "", child.tokens["gm"])).status_code == 401
        again = [await child.command("ana", {"type": "chat", "text": "Hi"}, "once") for _ in "12"]
        assert [frame["type"] for frame in again] == ["update", "done"]

        assert (await child.command(now["prompt"]["fighter"], answer(now["prompt"])))["events"]
        await brawl(child, 4)
        assert await export(parent) == before
        inherited = fightfile.read(before).records
        assert fightfile.read(await export(child)).records[: len(inherited)] == inherited
        assert [row["id"] for row in (await listed(site))["fights"]] == [child.id, parent.id]
        assert (await site.request("DELETE", f"/v1/fights/{parent.id}")).status_code == 204
        assert (await verified(child)).verdict == "pass"


async def test_identical_fights_and_forks_all_have_their_own_anchor(site):
    first, second = await site.create(), await site.create()
    prompt = (await first.read())["prompt"]["id"]
    child = await fork(first, prompt)
    fights = [first, second, child, await fork(first, prompt), await fork(child, prompt)]
    reports = [await verified(fight) for fight in fights]
    assert {report.verdict for report in reports} == {"pass"}
    assert len({report.anchors[-1].anchor for report in reports}) == len(fights)
    keys = {(await site.service.store.logs.secrets(fight.id))["dice_key"] for fight in fights}
    assert len(keys) == len(fights)


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
async def test_a_fork_from_any_kind_of_prompt_verifies_and_can_be_answered(site, ruleset):
    table = random_fight(ruleset, 11, FAIR_PLAY, hidden=True, fighters=3, table_dice=False)
    parent = Hosted(site, await install(site.service.store, table))
    prompts = {
        (each.event.kind, table.fight.is_voided(each.record.seq)): each.record.seq
        for each in table.logged
        if isinstance(each.event, PromptOpened)
    }
    for prompt in prompts.values():
        child = await fork(parent, prompt)
        await child.do("gm", "hand_over", fighters=["f0", "f1", "f2"], control="gm")
        await brawl(child, 1)
        report = await verified(child)
        assert report.verdict == "pass", (prompt, report.first_bad)


async def test_a_fork_taken_while_the_dice_wait_leaves_the_witnesses_behind(site):
    parent = await site.create(LONG_DUEL | {"options": {"witness_wait": None}})
    async with parent.socket("ana") as ana:
        await ana.command({"type": "enlist", "commitment": "ab" * 32})
        prompt = (await parent.read())["prompt"]
        assert (await parent.command("gm", answer(prompt, prompt["options"][0]["id"])))["draw"]
        child = await fork(parent, prompt["id"])
        assert (await parent.read())["draw"]
    moment = await child.read()
    assert (moment["draw"], moment["state"]["witnesses"]) == (None, [])
    await brawl(child, 2)
    assert (await verified(child)).verdict == "pass"


async def test_the_released_client_answers_in_a_timed_fork_and_so_starts_its_clock(site):
    parent = await site.create(LONG_DUEL, options=PATIENT | {"time_limit": 3600})
    child = await fork(parent, (await parent.read())["prompt"]["id"])
    asked = (await child.read())["prompt"]
    async with released_player(child, asked["fighter"]) as player:
        await player.catch_up()
        assert (await child.read())["prompt"]["deadline"] is None
        await player.send("answer", option=asked["default"])
        assert (await child.read())["prompt"]["deadline"] is not None


async def test_bots_play_a_fork_out_unasked(site):
    bots = [fighter | {"control": "bot", "sheet": {"health": 4}} for fighter in DUEL["fighters"]]
    parent = await site.create(fighters=bots)

    async def finished(fight):
        return (await fight.read())["finished"]

    await eventually(lambda: finished(parent))
    child = await fork(parent, (await parent.read(at=1, step="decision"))["head"])
    await eventually(lambda: finished(child))
    assert (await verified(child)).verdict == "pass"


async def test_a_hidden_sheet_stays_hidden_in_a_fork(site):
    parent = await site.create(AMBUSH)
    prompt = (await parent.read())["prompt"]["id"]
    await brawl(parent, 3)
    child = await fork(parent, prompt)
    await brawl(child, 3)
    assert (await child.read("bo"))["state"]["fighters"]["bo"]["max_health"] == 777
    for seat in ("ana", "spectator"):
        assert (await child.read(seat))["state"]["fighters"]["bo"]["sheet"] is None
        assert not any(each.sealed for each in fightfile.read(await export(child, seat)).records)


async def test_only_the_gm_forks_and_only_at_a_prompt(site):
    parent = await site.create()
    prompt = (await parent.read())["prompt"]["id"]
    for seat, body, status in [
        ("ana", {"prompt": prompt}, 403),
        ("spectator", {"prompt": prompt}, 403),
        ("gm", {"prompt": 1}, 422),
        ("gm", {"prompt": prompt + 1}, 422),
        ("gm", {}, 422),
        ("gm", {"prompt": prompt, "title": "Two\nlines"}, 422),
    ]:
        assert (await parent.request("POST", "/fork", seat, json=body)).status_code == status
    assert [fight async for fight in site.service.store.logs.fights()] == [parent.id]
