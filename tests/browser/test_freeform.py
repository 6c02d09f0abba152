import re

from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import (
    at_home,
    at_the_panel,
    button,
    card,
    choose,
    dialog,
    fill,
    log,
    logged,
    prompt,
    settled,
    shut_folds,
    unfold,
    use,
)
from tests.support.server import answer


async def test_a_gm_builds_their_own_game_and_halves_a_blow(site, people):
    gm = await at_home(site, people, PHONE)
    await button(gm, "Build your own Freeform fight").click()
    first, second = (gm.get_by_role("group", name=f"Fighter {n}") for n in (1, 2))
    await fill(first, {"Name": "Ana", "Run by": "The GM"})
    await fill(second, {"Name": "Wight", "Run by": "The GM"})
    attack = "Sling: 1d20+STR vs AC, STR+3, range 20"
    sheet = {"Numbers": "STR 3, AC 15", "Initiative": "30", "Attacks, briefly": attack}
    await fill(await unfold(first, "Sheet"), sheet)
    await fill(await unfold(gm, "Options: timer, real dice, house rules"), {"Adjust Damage": True})
    await button(gm, "Create the fight").click()
    await button(gm, "To the table").click()
    await expect(
        gm.get_by_text("Wight has no number called AC, so it counts as 0.")
    ).to_be_visible()

    await button(prompt(gm), re.compile("^Attack Wight with Sling")).click()
    await button(prompt(gm), re.compile("^Half")).click()
    await expect(log(gm)).to_contain_text("Wight takes 3 damage from Ana and has 17 health left.")
    await button(card(gm, "Ana"), "Ana").click()
    await expect(dialog(gm)).to_contain_text("STR: 3, AC: 15")


BARROW = {
    "ruleset": "freeform",
    "options": {"witness_wait": 60},
    "fighters": [
        {"id": "ana", "name": "Ana", "side": "party", "at": [0, 0]}
        | {"sheet": {"initiative": "30", "numbers": {"DEX": 3}, "attacks": "Axe: 1d20 vs 1, 2"}},
        {"id": "wight", "name": "Wight", "side": "barrow", "at": [1, 0], "control": "gm"},
    ],
}


async def test_a_gm_improvises_in_their_own_game(site, people):
    fight = await site.create(BARROW)
    gm = await at_the_panel(people, fight)

    adding = await unfold(gm, "Add fighters")
    await fill(adding, {"Name": "Rat", "Side": "barrow", "Run by": "A bot", "In reserve": True})
    await button(adding, "Hold them in reserve").click()
    await expect(button(adding, "Send them in")).to_be_visible()
    await shut_folds(gm)
    await button(gm, "Spring the ambush").click()
    await expect(card(gm, "Rat")).to_be_visible()

    effects = await unfold(gm, "Effects")
    await button(effects, "Ana").click()
    await fill(effects, {"Effect": "Chill", "Modifier": -2, "Rounds": 2})
    await button(effects, "Put it on Ana").click()
    await expect(card(gm, "Ana")).to_contain_text("2 rounds left")
    await shut_folds(gm)
    order = await unfold(gm, "Turn order")
    await order.get_by_label(re.compile("Rat")).check()
    await button(order, "First").click()
    await button(order, "Set this order").click()
    assert (await logged(fight, "order_set"))["order"][0] == "rat"
    await shut_folds(gm)
    await fill(gm, {"Rule on a fighter": "Wight"})
    await use(gm, "Apply a condition", "Apply it", {"Condition": "Surprised"})

    await button(card(gm, "Ana"), "Ana").click()
    asked = (await settled(fight))["prompt"]
    await fight.command("ana", answer(asked, "something_else", text="I vault the tomb"))
    await button(dialog(gm), "Decide").click()
    await expect(dialog(gm)).to_have_count(0)
    await expect(prompt(gm).get_by_role("heading", name="Your ruling")).to_be_focused()
    check = {"Dice": "1d20+dex", "Number needed": 12}
    await use(gm, "Call for a free roll", "Roll for Ana", check)
    called = (await logged(fight, "free_roll_called"))["roll"]
    assert (called["bonus"], called["label"]) == (3, "DEX")
    await expect((await unfold(gm, "Damage")).get_by_text("armour")).to_have_count(0)
    await use(gm, "Damage", "Deal the damage", {"Amount": "1d4+4"})
    await logged(fight, "damage_taken")
    await choose(gm, (await settled(fight))["prompt"], "go_on")
