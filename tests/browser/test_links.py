"""A link keeps leading to its seat."""

from playwright.async_api import expect

from tests.browser.chromium import on_home_network
from tests.browser.table import button, duel, fill, seated


async def join(page, name):
    await fill(page, {"Your fighter's name": name})
    await button(page, "Join").click()
    await expect(page.get_by_role("banner")).to_contain_text(f"You are {name}")


async def test_the_invitation_leads_back_to_the_seat_that_was_taken_by_it(site, people):
    fight = await site.create(duel(), start=False)
    page = await seated(people, fight, "invite")

    async def reopen():
        await page.goto("about:blank")
        await page.goto(on_home_network(fight.link("invite")))
        return page.get_by_role("banner")

    await join(page, "Cy")
    await expect(await reopen()).to_contain_text("You are Cy")
    await page.get_by_role("link", name="Someone else is joining").click()
    await join(page, "Di")
    await fight.do("gm", "start")
    await expect(await reopen()).to_contain_text("You are Di")

    stranger = await seated(people, fight, "invite")
    await expect(stranger.get_by_text("the invitation only lets you watch")).to_be_visible()
    await fight.request("DELETE", "/links/invite")
    await expect(await reopen()).to_contain_text("You are Di")
    await fight.request("DELETE", "/links/di")
    await reopen()
    await expect(page.get_by_role("heading")).to_have_text("This fight cannot be opened")
