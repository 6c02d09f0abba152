import re

from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import at_home, button, card, dialog, fill, log, prompt, unfold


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
