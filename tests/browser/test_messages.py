"""Messages use the words on the form, and the server's warnings reach the page."""

import re

from playwright.async_api import expect

from haymaker_server.stores import open_store
from tests.browser.table import at_home, button, dialog, fill, seated, unfold, use
from tests.support.server import serve


async def refused_at(within, label, words):
    box = within.get_by_label(label, exact=True)
    await expect(box).to_be_focused()
    await expect(box).to_have_accessible_description(re.compile(f"^{label}:? .*{words}"))
    assert not re.search(r"\w\[\d|\w[._]\w", await within.get_by_role("alert").inner_text())


async def test_refusals_stand_by_their_fields_and_warnings_follow_the_fight(site, people):
    gm = await at_home(site, people)
    await button(gm, "Build your own Flurry fight").click()
    await button(gm, "+ Add a fighter").click()
    await button(gm, "Remove fighter 1").click()
    first, second = (gm.get_by_role("group", name=f"Fighter {n}") for n in (1, 2))
    await fill(first, {"Name": "Ana", "Side": "red"})
    await fill(second, {"Name": "B" * 500})
    await button(gm, "Create the fight").click()
    await refused_at(second, "Name", "longer than 120 characters")
    await fill(second, {"Name": "Bo"})

    options = await unfold(gm, "Options: timer, real dice, house rules")
    await fill(options, {"Check Dice": "3d6"})
    await expect(options.get_by_role("status")).to_contain_text("This still suits 2d10")
    usual = await options.get_by_label("Bands").input_value()
    for bands, words in (("9, 13, 20, 24", "highest"), ("many", "whole numbers")):
        await fill(options, {"Bands": bands})
        await button(gm, "Create the fight").click()
        await refused_at(options, "Bands", words)
    await fill(options, {"Bands": usual})
    await button(gm, "Create the fight").click()

    warning = "are those for 2d10"
    await expect(dialog(gm).get_by_role("status", name="Warnings")).to_contain_text(warning)
    await button(gm, "To the table").click()
    await expect(gm.get_by_role("status", name="Warnings")).to_contain_text(warning)
    await button(gm, "GM").click()
    await use(gm, "Options and timer", "Save the options", {"Bands": "20, 17, 12, 9"})
    await expect(gm.get_by_role("status", name="Warnings")).to_have_count(0)

    moving = await unfold(gm, "Move or turn")
    await fill(moving, {"Hex": "40, 0"})
    await button(moving, "Move").click()
    await refused_at(moving, "Hex", "off the board")


async def test_the_gm_is_told_of_a_spent_seat_and_readmits_it(people, tmp_path):
    store = await open_store(None, tmp_path)
    async with serve(store, {"seat_bytes": 2048}) as site:
        fight = await site.create()
        await fight.do("ana", "chat", text="x" * 2000)
        gm = await seated(people, fight, "gm")
        warnings = gm.get_by_role("status", name="Warnings")
        await expect(warnings).to_contain_text("Ana has used up the 2 KiB")
        await button(warnings, "Readmit Ana").click()
        await expect(warnings).to_have_count(0)
        await fight.do("ana", "chat", text="Thank you")
        await people.leave()
    await store.close()
