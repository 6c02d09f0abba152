"""A whole improvised scene, run from the browser, with the released client in one seat."""

import re

from playwright.async_api import expect

from tests.browser.table import (
    at_home,
    button,
    card,
    choose,
    drop,
    fill,
    log,
    logged,
    prompt,
    seated,
    settled,
    shut_folds,
    skip_in_firefox,
    unfold,
    use,
)
from tests.support.internals import verify
from tests.support.released import released_player
from tests.support.server import Hosted

CELLAR = """ruleset: flurry
options: {witness_wait: 60, unseal_at_end: no, terrain: [{kind: exit, hexes: [[7, 0]]}]}
effects:
  Darkness: {favour: -1}
  Poison: {damage: 1d4, rounds: 2, prepared: yes}
fighters:
  - {name: Ana, side: party, at: [0, 0], initiative: 10}
  - {name: Bo, side: party, at: [-1, 0], initiative: -10}
  - {name: Ringleader, side: gang, at: [1, 0], reserve: yes, health: 8, initiative: -10}
  - {name: Cutpurse, side: gang, at: [5, 0], reserve: yes, control: bot, initiative: -10,
     morale: flee when Ringleader is down}
"""


async def test_an_ambush_in_the_dark_needs_no_paper(site, people):
    gm, created = await at_home(site, people), []
    skip_in_firefox(gm, "the bodies of requests")

    async def note_the_tokens(route):
        response = await route.fetch(url=f"{site.url}/v1/fights")
        created.append(await response.json())
        await route.fulfill(response=response)

    await drop(gm, "cellar.yaml", CELLAR)
    await gm.route("**/v1/fights", note_the_tokens, times=1)
    await button(gm, "Create the fight").click()
    await button(gm, "To the table").click()
    fight = Hosted(site, created[0])
    ana = await seated(people, fight, "ana")

    async def anas_export():
        return (await fight.request("GET", "/export", "ana")).content

    async with released_player(fight, "bo") as bo:
        await expect(ana.get_by_role("group", name="On the scene")).to_contain_text("Darkness")
        await fill(gm, {"Chat": "/secret 1d20+7300 Eavesdropping"})
        await gm.get_by_label("Chat", exact=True).press("Enter")
        await expect(log(ana).locator(".roll.secret")).to_be_visible()
        early = await anas_export()
        assert not any(word in early for word in (b"Ringleader", b"Cutpurse", b"Eavesdropping"))

        await button(gm, "GM").click()
        await button(gm, "Spring the ambush").click()
        await expect(card(ana, "Cutpurse")).to_be_visible()
        await bo.catch_up()
        effects = await unfold(gm, "Effects")
        for press in ("Bo", "Poison: 1d4 damage a round · 2 rounds", "Put it on Bo"):
            await button(effects, press).click()
        await expect(card(ana, "Bo")).to_contain_text("2 rounds left")
        await shut_folds(gm)

        asked = (await settled(fight))["prompt"]
        assert asked["fighter"] == "ana"
        await choose(ana, asked, "something_else")
        await fill(ana, {"What do you do?": "I swing from the chandelier"})
        await ana.get_by_label("What do you do?").press("Enter")
        await button(prompt(gm), "Call for a check").click()
        await expect(log(ana).locator(".roll").last).to_contain_text("Darkness")
        await fill(gm, {"Rule on a fighter": "Ringleader"})
        await use(gm, "Damage", "Deal the damage", {"Amount": "2d6+8"})
        await expect(card(ana, "Ringleader")).to_contain_text("0/8")

        now = await settled(fight)
        while not now["finished"]:
            asked = now["prompt"]
            if asked["fighter"] == "bo":
                await bo.catch_up()
                await bo.send("answer", option="end_turn")
            elif asked["fighter"] == "ana":
                await choose(ana, asked, "end_turn")
            elif asked["fighter"] is None and now["state"]["fighters"]["cutpurse"]["out"]:
                await use(gm, "End the fight", "End it now")
            elif asked["fighter"] is None:
                await choose(gm, asked, "go_on")
            now = await settled(fight, asked["id"])
        await bo.catch_up()

    await expect(prompt(ana)).to_contain_text("Victory for party")
    assert now["state"]["fighters"]["cutpurse"]["out"] == "fled"
    assert (await logged(fight, "effect_applied", 2))["fighter"] == "bo"
    assert b"Eavesdropping" not in await anas_export()
    await button(gm, re.compile("^Log")).click()
    await log(gm).locator(".roll.secret").click()
    await button(await unfold(gm, "Unseal this roll"), "Show its numbers to all").click()
    await expect(log(ana).locator(".roll.secret")).to_contain_text("7300")
    assert verify(await anas_export()).verdict == "pass"
