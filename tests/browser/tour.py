"""Visits every page. `python -m tests.browser.tour FOLDER` saves a screenshot of each."""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from playwright.async_api import expect

from haymaker_server.stores import open_store
from tests.browser.chromium import DESKTOP, PHONE, People, launched, on_home_network
from tests.browser.table import button, connection, dialog, log, settled, show, unfold
from tests.support.server import HOST_KEY, answer, serve

LOOKS = {
    "desktop-light": (DESKTOP, "light"),
    "phone-dark": (PHONE, "dark"),
    "desktop-dark": (DESKTOP, "dark"),
    "phone-light": (PHONE, "light"),
}
TOUGH = {"last-orders": {"health": 60}, "water-rights": {"drt": 300, "shock_factor": 99}}


async def under_way(site, name, answers):
    """A ready-made encounter, with the bots' fighters in the GM's hands, at a player's turn."""
    listed = (await site.request("GET", "/v1/encounters")).json()["encounters"]
    (encounter,) = (each["encounter"] for each in listed if each["id"] == name)
    for fighter in encounter["fighters"]:
        if fighter.get("control") == "bot":
            fighter |= {"control": "gm", "policy": None}
        else:
            fighter["sheet"] |= TOUGH[name]
    fight = await site.create(encounter, start=True)
    await fight.play(answers)
    while (asked := (await settled(fight))["prompt"])["fighter"] not in fight.tokens:
        await fight.command("gm", answer(asked))
    await fight.do("bo", "chat", text="Mind the lamp!")
    return fight, asked["fighter"]


async def tour(site, page):
    """Yields the name of each page once it shows."""

    async def visit(link):
        await page.goto(on_home_network(link))
        await expect(connection(page)).to_have_text("Live")

    brawl, brawler = await under_way(site, "last-orders", 9)
    duel, duellist = await under_way(site, "water-rights", 12)
    await page.goto(on_home_network(site.url))
    await expect(button(page, "Unlock")).to_be_visible()
    yield "welcome"
    await page.get_by_label("Host key").fill(HOST_KEY)
    await button(page, "Unlock").click()
    await expect(page.get_by_role("link", name="Water rights").first).to_be_visible()
    yield "home"
    await button(page, "Adjust Water rights").click()
    await unfold(page.get_by_role("group", name="Fighter 1"), "Sheet")
    yield "builder"
    await button(page, "Create the fight").click()
    await button(dialog(page).get_by_role("group", name="Ana"), "QR code").click()
    yield "links"
    await visit((await site.create(start=False)).link("invite"))
    yield "lobby"

    await visit(brawl.link(brawler))
    yield "flurry"
    await button(page, "Dice & orders").click()
    await unfold(page, "Standing orders")
    yield "orders"
    await visit(duel.link(duellist))
    yield "aftermath"
    await button(log(page).locator(".dice_rolled").last, None).click()
    await expect(dialog(page)).to_contain_text("The server's audit")
    yield "roll"
    await visit(brawl.link("gm"))
    await button(page, "GM").click()
    await unfold(page, "Damage")
    yield "gm"
    await unfold(page, "Map and doors")
    await button(page, "Change the map…").click()
    yield "map"
    await button(dialog(page), "Close").click()
    await show(page, "Replay")
    await page.get_by_role("slider").fill(str((await brawl.read())["head"] * 3 // 4))
    await expect(page.get_by_role("img", name="Health")).to_be_visible()
    await expect(page.get_by_role("table")).to_be_visible()
    yield "replay"
    await show(page, "Audit")
    await expect(page.get_by_role("region", name="Luck")).to_be_visible()
    yield "audit"


async def photograph(folder):
    with TemporaryDirectory() as data:
        store = await open_store(None, Path(data))
        async with serve(store) as site, launched() as browser:
            for look, (viewport, scheme) in LOOKS.items():
                page = await People(browser).arrive(viewport, color_scheme=scheme)
                async for name in tour(site, page):
                    await page.wait_for_load_state("networkidle")
                    whole = not await dialog(page).count()
                    await page.screenshot(path=folder / f"{name}-{look}.png", full_page=whole)
                await page.close()
        await store.close()


if __name__ == "__main__":
    asyncio.run(photograph(Path(sys.argv[1])))
