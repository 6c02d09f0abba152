"""A fork hides what was hidden at its prompt, and says when others may have seen it since."""

import pytest

from haymaker.kernel import events
from haymaker.log import fightfile
from tests.archive.past import brawl, export, fork, import_file, install, verified
from tests.audit.forgery import Scene
from tests.support.server import Hosted

MARKER = "vorpalmarker"
FIGHTERS = [
    {"id": "ana", "name": "Ana", "sheet": {"health": 300}},
    {"id": "bo", "name": "Bo", "sheet": {"health": 300, "damage_type": MARKER}, "hidden": True},
]


async def played(site):
    fight = await site.create(fighters=FIGHTERS, options={"unseal_at_end": True})
    prompt = (await fight.read())["prompt"]["id"]
    await brawl(fight, 6)
    return fight, prompt


async def shows_the_sheet(fight, seat):
    return MARKER.encode() in await export(fight, seat)


async def by_command(fight):
    await fight.do("gm", "unseal", fighter="bo")
    await fight.do("gm", "edit_sheet", fighter="bo", sheet={"armour": 1})
    await fight.do("gm", "hand_over", fighters=["bo"], control="player", seat="ana")


async def at_the_end(fight):
    await fight.do("gm", "end")


@pytest.mark.parametrize("unseal", [by_command, at_the_end])
async def test_a_sheet_that_the_parent_unsealed_later_is_hidden_again(site, unseal):
    parent, prompt = await played(site)
    shared = (await parent.read())["head"]
    await unseal(parent)
    assert await shows_the_sheet(parent, "ana")

    child = await fork(parent, prompt)
    assert not await shows_the_sheet(child, "ana")
    async with child.socket("ana", narrate=True) as ana:
        assert MARKER not in "".join(ana.raw)
        assert MARKER.encode().hex() not in "".join(ana.raw)
    state = (await child.read("ana"))["state"]
    assert (state["hidden"], state["fighters"]["bo"]["sheet"]) == (["bo"], None)
    assert await shows_the_sheet(child, "bo")
    inherited = fightfile.read(await export(parent)).records
    assert fightfile.read(await export(child)).records[:shared] == inherited[:shared]

    [warning] = child.created["warnings"]
    assert "about Bo" in warning
    assert "others may have seen it" in warning
    report = await verified(child, "ana")
    assert (report.warnings, report.rewinds[0].omitted) == ([warning], len(inherited) - shared)
    assert any(warning in event["narration"] for event in ana.events)

    await brawl(child, 4)
    assert (await verified(child)).verdict == "pass"
    await child.do("gm", "end")
    assert (await verified(child, "ana")).verdict == "pass"


async def test_a_roll_that_the_parent_unsealed_later_is_sealed_again(site):
    parent, _ = await played(site)
    prompt = (await parent.read())["prompt"]["id"]
    roll = next(e["seq"] for e in await parent.events() if "faces" in e and "seal" in e)
    await parent.do("gm", "unseal", roll=roll)
    assert roll not in (await verified(parent, "ana")).sealed.withheld
    assert roll in (await verified(await fork(parent, prompt), "ana")).sealed.withheld


async def test_what_was_unsealed_before_the_prompt_stays_open_and_a_fork_of_that_can_hide_it(site):
    parent, early = await played(site)
    await parent.do("gm", "unseal", fighter="bo")
    await brawl(parent, 1)
    child = await fork(parent, (await parent.read())["prompt"]["id"])
    assert (await shows_the_sheet(child, "ana"), child.created["warnings"]) == (True, [])
    grandchild = await fork(child, early)
    assert not await shows_the_sheet(grandchild, "ana")
    assert (await verified(grandchild)).verdict == "pass"


async def test_a_spectators_copy_of_a_finished_fight_forks_with_the_sheet_hidden(site):
    parent, prompt = await played(site)
    await at_the_end(parent)
    child = await fork(await import_file(site, await export(parent, "spectator")), prompt)
    assert not await shows_the_sheet(child, "ana")
    await brawl(child, 4)
    assert (await verified(child)).verdict == "pass"


async def test_a_fight_that_a_witnessed_blow_ended_and_unsealed_forks_from_inside_that_draw(site):
    hidden = {"health": 1, "hidden": True, "damage_type": MARKER}
    scene = Scene(options={"unseal_at_end": True}, bo=hidden)
    scene.enlist("ana")
    prompt = scene.fight.prompt.id
    scene.play_until(events.Unsealed)
    child = await fork(Hosted(site, await install(site.service.store, scene)), prompt)
    kinds = [event["type"] for event in await child.events()]
    assert kinds[kinds.index("fight_forked") - 1] == "draw_opened"
    await brawl(child, 1)
    assert (await verified(child)).verdict == "pass"
