"""Weapons and maps in the terminal, and the routes that tell reach and places."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker_client import Server
from tests.browser.table import duel
from tests.client.test_table import seated
from tests.support.tavern import TERRAIN, crowd, tavern

__all__ = ["seated"]


async def test_the_map_is_drawn_with_a_legend_and_reach_is_explained(site, seated):
    async with seated((await site.create(tavern(), start=True)).link("ana")) as ana:
        await ana.sees(r"ready: Crossbow \(1/1\); put away: Knife")
        await ana.sees(r"ready: Club, Shield")
        await ana.sees(r"### \[\+\] ### ###")
        await ana.sees(r">>> +\. +\. +An \[=\] +Bo")
        await ana.sees(r"\[=\] obstacle: bar \[1, 0\]\n.*shut door: cellar door \[0, -2\]")
        await ana.types("/reach", "o  in reach of Crossbow; c has cover")
        await ana.sees("Bo can be hit, two metres away, with cover from the bar")
        await ana.sees("Cy is out of sight behind the cellar door")
        await ana.types("/reach ana knife", "Bo is two metres away, and Knife reaches one metre")
        await ana.types("/reach knfe", "Ana has no knfe.*knife")
        await ana.types("/reach Cy", "The sheet of Cy is hidden from you")
        await ana.types("/where bo", r"\[2, 0\] behind the bar, two metres from Ana")
        await ana.types("/where 0,-2", r"shut door \(the cellar door\)")
        await ana.types("/where 9,9", "off the board")
        await ana.types("drop", r"Ana drops their Crossbow")
        await ana.sees(r"on the ground: Crossbow \[0, 0\]")
        await ana.types("move", r'"7\?" tells in words')
        await ana.types("-1,2?", r"\d+  \[-1, 2\] on the broken glass")
    assert "Stiletto" not in ana.screen


async def test_a_long_menu_has_a_line_for_each_foe(site, seated):
    fight = await site.create(tavern(crowd(8)), start=True)
    async with seated(fight.link("ana")) as ana:
        menu = (await ana.sees(r"(?s)What do you do\?(.*)/reach says"))[1]
        assert len(menu.splitlines()) < len((await fight.read())["prompt"]["options"])
        number = menu.partition("Thug 1:")[2].split()[0]
        await ana.types(number, "Shoot Thug 1")
        await ana.sees("Crossbow is empty")


async def test_the_gm_locks_a_door_and_sees_health_below_nothing(site, seated):
    fight = await site.create(duel("aftermath", terrain=TERRAIN[1:], gm_ends=True), start=True)
    async with seated(fight.link("gm")) as gm:
        await gm.types("/set_door 0,-2 locked", "locks the cellar door")
        await gm.types("/damage bo 500", "Bo")
        await gm.types("/look", r"\[ {10}\] -\d+/\d+")
        await gm.sees(r"\[x\] locked door: cellar door")


async def test_reach_is_told_only_to_those_who_may_see_the_sheet(site):
    fight = await site.create(tavern(), start=True)
    for seat in ("gm", "cy"):
        (stiletto,) = (await Server.of(fight.link(seat)).reach(fight.id, "cy"))["weapons"]
        assert stiletto["weapon"] == "Stiletto"
        assert [0, -4] in stiletto["hexes"]
    for seat in ("ana", "spectator"):
        server = Server.of(fight.link(seat))
        with pytest.raises(Refusal, match="hidden from you"):
            await server.reach(fight.id, "cy")
        assert (await server.place(fight.id, (-3, 0), "ana"))["words"].startswith("at the street")
    with pytest.raises(Refusal, match="off the board"):
        await server.place(fight.id, (6, 0))


async def test_a_new_map_leaves_alone_the_doors_that_it_is_told_to_keep(site):
    fight = await site.create(tavern(), start=True)
    await fight.do("gm", "set_door", hex=[0, -2], state="open")
    await fight.do("gm", "edit_options", options={"terrain": TERRAIN[1:]}, keep_doors=[[0, -2]])
    terrain = (await fight.read())["state"]["options"]["terrain"]
    assert [each["open"] for each in terrain if each["kind"] == "door"] == [True]
    assert "obstacle" not in [each["kind"] for each in terrain]
