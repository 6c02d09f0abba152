"""The Audit tab lists what was done to a fight, and gives all that is needed to check it."""

from playwright.async_api import expect

from tests.archive.past import brawl
from tests.browser.files import from_disk
from tests.browser.table import (
    choose,
    dialog,
    downloaded,
    duel,
    kinds,
    logged,
    seated,
    settled,
    show,
    skip_in_firefox,
)
from tests.browser.verifier import VERIFIER, verdict


async def test_the_audit_tab(site, people, tmp_path):
    # One test, since starting a browser and a worker process is most of the cost.
    await a_rewind_a_ruling_and_a_degraded_draw_appear_with_their_rolls(site, people)
    await a_player_checks_a_fight_with_only_what_the_tab_gave(site, people, tmp_path)


async def a_rewind_a_ruling_and_a_degraded_draw_appear_with_their_rolls(site, people):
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


async def a_player_checks_a_fight_with_only_what_the_tab_gave(site, people, tmp_path):
    fight = await site.create(duel(), start=True)
    ana = await seated(people, fight, "ana")
    await choose(ana, (await settled(fight))["prompt"], "flurry:bo")
    await logged(fight, "draw_revealed", 2)
    await show(ana, "Audit")
    skip_in_firefox(ana, "downloads")
    async with ana.expect_download() as waiting:
        await ana.get_by_role("link", name="haymaker-verify.html").click()
    saved = tmp_path / (await waiting.value).suggested_filename
    await (await waiting.value).save_as(saved)
    assert (saved.name, saved.read_bytes()) == (VERIFIER.name, VERIFIER.read_bytes())
    kept = [await downloaded(ana, name) for name in ("Download my receipt", "Download the fight")]

    page = await from_disk(people, saved)
    await page.get_by_label("Choose files").set_input_files([await each.path() for each in kept])
    await expect(verdict(page)).to_contain_text("The dice hold.")
    await expect(page.locator("[data-check=receipt]")).to_contain_text("1 draw seen through")
    await expect(page.get_by_role("region", name="Not checked")).to_contain_text("The rules.")
    served = await people.open(f"{site.url}/haymaker-verify.html")
    await expect(served.get_by_role("heading", name="Haymaker verifier")).to_be_visible()
