"""Nothing moves under the finger, and what is needed is in sight."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.browser.chromium import DESKTOP, PHONE, on_home_network
from tests.browser.table import (
    at_the_panel,
    button,
    card,
    choose,
    dialog,
    duel,
    logged,
    place_on_page,
    prompt,
    seated,
    settled,
    show,
    use,
)

WIDTHS = pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])
TOUGH = {"health": 999}


def crowd():
    """Ana goes last of twelve, and has three foes beside her."""
    ana = {"name": "Ana", "side": "red", "at": [0, 0], "sheet": TOUGH}
    near = [{"name": f"Near {n}", "at": at} for n, at in enumerate(([1, 0], [0, 1], [-1, 0]), 1)]
    others = [*near, {"name": "Far", "count": 8}]
    thugs = [each | {"side": "blue", "control": "gm"} for each in others]
    return {"ruleset": "flurry", "fighters": [*thugs, ana], "options": {"witness_wait": 60}}


async def until_the_turn_of(fight, fighter):
    while (asked := (await settled(fight))["prompt"])["fighter"] != fighter:
        await fight.do("gm", "answer", prompt=asked["id"], option="end_turn")
    return asked


@WIDTHS
async def test_the_board_and_the_replays_buttons_hold_still(site, people, viewport):
    fight = await site.create(duel(ana=TOUGH, bo=TOUGH), start=True)
    await fight.play(12)
    asked = (await settled(fight))["prompt"]
    while not any(option["id"] == "move" for option in asked["options"]):
        await fight.play(1)
        asked = (await settled(fight))["prompt"]
    page = await seated(people, fight, asked["fighter"], viewport)
    await expect(prompt(page).locator(".odds[aria-hidden]")).to_have_count(0)
    hexes = page.locator("[data-hex]")
    before = [await place_on_page(each) for each in (hexes.first, hexes.last)]
    await choose(page, asked, "move")
    await expect(button(page, "Back")).to_be_visible()
    await fight.do("gm", "roll", dice="1d6", label="Luck")
    await expect(page.get_by_role("log")).to_contain_text("Luck")
    assert [await place_on_page(each) for each in (hexes.first, hexes.last)] == before

    await show(page, "Replay")
    await expect(page.get_by_role("img", name="Health")).to_be_visible()
    step, places = button(page, "Step on"), set()
    for _ in range(14):
        await step.click()
        at = await page.get_by_role("slider").input_value()
        await expect(page.locator(".replay")).to_have_attribute("data-shown", at)
        places.add(tuple(await place_on_page(step)))
    assert len(places) == 1


@WIDTHS
async def test_in_a_crowd_the_acting_card_and_an_escape_are_in_sight(site, people, viewport):
    fight = await site.create(crowd())
    ana = await seated(people, fight, "ana", viewport)
    await until_the_turn_of(fight, "ana")
    await fight.do("gm", "apply_condition", fighter="ana", condition="grabbed", source="near-3")
    await expect(card(ana, "Ana")).to_be_in_viewport(ratio=0.9)
    for target in ("Near 1", "Near 2"):
        await button(prompt(ana), target).click()
        await expect(prompt(ana).locator("[data-option]").first).to_contain_text("Escape from")


async def test_the_gm_sees_chat_and_keeps_the_tools_after_the_end(site, people):
    fight = await site.create(duel(), start=True)
    gm = await at_the_panel(people, fight)
    await fight.do("bo", "chat", text="Can I reach the lamp?")
    await expect(gm.get_by_text("Bo: Can I reach the lamp?")).to_be_in_viewport()
    await button(gm, re.compile("Log ?1 unread")).click()
    await button(gm, "GM").click()
    await expect(button(gm, "Log")).to_be_visible()

    await use(gm, "End the fight", "End it now")
    await use(gm, "Damage", "Deal the damage", {"Amount": 5})
    await use(gm, "Heal", "Heal", {"Amount": 2})
    await expect(card(gm, "Ana")).to_contain_text("17/20")

    await fight.request("DELETE", "/links/bo")
    await logged(fight, "link_revoked")
    await use(gm, "Witnesses and seats", "Readmit Bo")
    bo = await people.open(await dialog(gm).get_by_label("Link for Bo").input_value())
    await expect(bo.get_by_role("banner")).to_contain_text("You are Bo")


async def test_a_short_screen_leads_to_the_buttons_that_lie_below_it(site, people):
    fight = await site.create(duel("aftermath"), start=True)
    ana = await seated(people, fight, "ana", {"width": 375, "height": 520})
    first = prompt(ana).locator("[data-option]").first
    await expect(first).not_to_be_in_viewport()
    await button(ana, "Show my choices").click()
    await expect(first).to_be_in_viewport(ratio=1)
    await expect(button(ana, "Show my choices")).to_have_count(0)


@pytest.mark.parametrize("ruleset", ["flurry", "aftermath"])
async def test_no_button_moves_when_the_odds_arrive(site, people, ruleset):
    fight = await site.create(duel(ruleset), start=True)
    ana, held = await people.arrive(PHONE), asyncio.Queue()
    await ana.route("**/odds", lambda route: held.put_nowait(route))
    await ana.goto(on_home_network(fight.link("ana")))
    last = prompt(ana).locator("[data-option]").last
    before = await place_on_page(last)
    await (await held.get()).continue_()
    await expect(prompt(ana)).to_contain_text("dealt")
    assert await place_on_page(last) == before
