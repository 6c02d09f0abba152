"""Free rolls, and following a number from the dice to the damage."""

import re

from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import button, choose, dialog, duel, fill, log, seated, settled


def strip(page):
    return page.get_by_role("region", name="The last roll")


async def enter(fight, *throws):
    for faces in throws:
        asked = (await settled(fight))["prompt"]
        await fight.do("gm", "answer", prompt=asked["id"], option="enter", faces=faces)


async def test_a_grapple_is_followed_from_the_die_to_the_damage(site, people):
    grappler = {"unarmed_combat": 60, "str": 12, "bap": 10, "mna": 10, "pca": 1}
    encounter = duel("aftermath", grappler, {"armour": 3, "bap": 1}, dice="table")
    fight = await site.create(encounter, start=True)
    ana = await seated(people, fight, "ana", PHONE)
    await expect(ana.locator('[data-option="grapple:bo"]')).to_contain_text("% hit or better")
    await choose(ana, (await settled(fight))["prompt"], "grapple:bo")
    await expect(ana.locator('[data-option="enter"]')).to_be_visible()
    await enter(fight, [2])
    await expect(strip(ana)).to_contain_text(re.compile(r"needs \d+ or less"))
    await enter(fight, [45], [6])
    for shown in (strip(ana), log(ana)):
        steps = r"6 \u00d7 1.6 \(1 \+ BCS 12/20\) = 9.6, rounded to 10.*10 - 3 \(armour.*\) = 7"
        await expect(shown).to_contain_text(re.compile(f"{steps}.*Bo takes 7 damage"))
    await fight.do("gm", "damage", fighter="bo", amount=1)
    await expect(strip(ana)).to_have_count(0)


async def test_a_free_roll_is_read_as_typed_and_credited_to_whoever_made_it(site, people):
    fight = await site.create(duel(dice="table"))
    await fight.do("gm", "hand_over", fighters=["bo"], control="player", seat="ana")
    ana = await seated(people, fight, "ana")
    await ana.get_by_label("Chat").fill("/roll 1d8 + 1D6 \u2212 1 loot")
    await button(ana, "Send").click()
    await expect(log(ana)).to_contain_text(re.compile(r"1d8 \[\d\] \+ 1d6 \[\d\] - 1 = \d"))
    await expect(log(ana).get_by_role("button").last).to_contain_text(
        re.compile("Ana: loot.*witnessed")
    )

    await button(ana, "Dice & orders").click()
    await fill(ana, {"Dice": "1d20 5"})
    await button(ana, "Roll").click()
    await expect(ana.get_by_role("alert")).to_contain_text("Did you mean 1d20+5?")
    await fill(ana, {"Dice": "4dF+2", "Real dice": "+ - 0 +"})
    await button(ana, "Roll").click()
    await expect(log(ana)).to_contain_text("4dF [+, -, 0, +] + 2 = 1 + 2 = 3")
    await log(ana).get_by_role("button").last.click()
    await expect(dialog(ana).locator(".die")).to_have_text(["+", "\u2212", "0", "+"])


async def test_the_chance_on_a_counterattack_says_whose_roll_it_is(site, people):
    fight = await site.create(duel(dice="table"), start=True)
    await enter(fight, [9, 9], [1, 1])
    await fight.do(
        "ana", "answer", prompt=(await settled(fight))["prompt"]["id"], option="flurry:bo"
    )
    await enter(fight, [1, 1])
    ana = await seated(people, fight, "ana", PHONE)
    await expect(ana.locator('[data-option="counterattack"]')).to_contain_text(
        "72% partial success or better on Bo's flurry roll"
    )
