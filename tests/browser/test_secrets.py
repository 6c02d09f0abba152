"""The GM lays and springs an ambush, rolls in secret and whispers, from the page alone."""

from playwright.async_api import expect

from tests.archive.past import export
from tests.browser.files import from_disk
from tests.browser.table import (
    at_the_panel,
    button,
    card,
    dialog,
    duel,
    fill,
    log,
    logged,
    seated,
    unfold,
    use,
)
from tests.browser.verifier import VERIFIER, judge


async def say(page, text, to=None):
    await fill(page, ({"Who hears it": to} if to else {}) | {"Chat": text})
    await page.get_by_label("Chat", exact=True).press("Enter")


async def test_an_ambush_a_secret_roll_and_a_whisper(site, people):
    fight = await site.create(duel(unseal_at_end=False), start=True)
    ana = await seated(people, fight, "ana")
    gm = await seated(people, fight, "gm")

    await say(gm, "/secret 1d20+7300 Spot")
    await expect(log(gm).locator(".roll.secret")).to_contain_text("committed")
    await expect(log(ana).locator(".roll.secret")).to_contain_text("Its dice are sealed.")
    await say(gm, "/wisper Bo Duck")
    await expect(gm.get_by_text("Nothing was sent.")).to_be_visible()
    await say(gm, "/w Bo Duck")
    await say(ana, "I sneak off", "To GM")
    await expect(log(gm)).to_contain_text("Ana whispers to the GM: I sneak off")
    await expect(log(ana)).to_contain_text("The GM whispers to Bo.")

    panel = await at_the_panel(people, fight)
    await use(panel, "Add fighters", "Hold them in reserve", {"Name": "Wolf", "In reserve": True})
    await expect(panel.locator(".waiting-reserve")).to_have_count(1)
    await use(panel, "Move or call off a reserve", "Move them unseen", {"Waits at": "3, 0"})
    await expect(log(ana).get_by_text("puts something on record")).to_have_count(2)
    shown = await ana.content()
    assert not any(word in shown for word in ("Wolf", "Duck", "7300", "Spot"))
    await panel.reload()
    await button(panel, "Spring the ambush").dblclick()
    await expect(card(ana, "Wolf")).to_be_visible()
    await expect(panel.locator(".waiting-reserve")).to_have_count(0)
    await logged(fight, "prompt_opened", 2)

    await log(gm).locator(".roll.secret").click()
    await button(await unfold(gm, "Unseal this roll"), "Show its numbers to all").click()
    await expect(log(ana).locator(".roll.secret")).to_contain_text("+ 7300 =")
    await log(ana).locator(".roll.secret").click()
    await expect(dialog(ana)).to_contain_text("This browser worked these dice out again")
    await expect(dialog(ana)).to_contain_text("It holds.")

    verifier = await from_disk(people, VERIFIER)
    checks = await judge(verifier, await export(fight, "ana"))
    assert {verdict for verdict, _ in checks.values()} == {"pass"}
    await expect(verifier.get_by_role("region", name="Secret rolls")).to_contain_text("committed")
