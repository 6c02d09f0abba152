"""The audit page lists what was done to a fight from outside its rules, as it happens."""

from playwright.async_api import expect

from tests.archive.past import brawl
from tests.browser.table import dialog, duel, kinds, show


async def test_a_rewind_a_ruling_and_a_degraded_draw_appear_with_their_rolls(site, people):
    fight = await site.create(duel(bo={"health": 99}), start=True)
    first = (await fight.read())["prompt"]["id"]
    page = await people.open(fight.link("spectator"))
    await show(page, "Audit")
    rewinds = page.get_by_role("region", name="Rewinds and forks")
    await expect(rewinds).to_contain_text("none")

    await brawl(fight, 1)
    thrown_back = [roll["seq"] for roll in await kinds(fight, "dice_rolled") if roll["seq"] > first]
    await fight.do("gm", "rewind", prompt=first, reason="<i>Misclick</i>")
    await expect(rewinds).to_contain_text(f"The GM rewinds to prompt {first}: <i>Misclick</i>")
    await expect(rewinds.locator(".roll")).to_contain_text([f"#{seq}" for seq in thrown_back])

    await fight.do("gm", "damage", fighter="ana", amount=1, reason="A falling tile")
    rulings = page.get_by_role("region", name="Rulings and other GM changes")
    await expect(rulings).to_contain_text("The GM deals 1 damage to Ana: A falling tile")

    async with fight.socket("bo") as bo:
        witness = (await bo.command({"type": "enlist", "commitment": "ab" * 32}))["head"]
        await fight.do("ana", "roll", dice="d20")
        await fight.do("gm", "drop_witness", witness=witness)
    degraded = page.get_by_role("region", name="Degraded draws")
    await expect(degraded).to_contain_text("no answer from Bo: the GM would not wait")
    await degraded.locator(".roll").click()
    await expect(dialog(page)).to_contain_text("degraded")
