"""A fight played from Discord's posts: the GM's webhook, the link, and what was missed."""

from dataclasses import replace

from playwright.async_api import expect

from tests.browser.chromium import PHONE, on_home_network
from tests.browser.table import (
    at_the_panel,
    button,
    choose,
    connection,
    duel,
    fill,
    log,
    prompt,
    settled,
    unfold,
)
from tests.support.discord import MockDiscord
from tests.support.server import answer

HIDE = """([hidden, minutes]) => {
    const now = Date.now;
    Date.now = () => now() + minutes * 60_000;
    Object.defineProperty(document, "hidden", { value: hidden, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
}"""


async def test_a_post_leads_a_player_back_to_what_they_missed(site, people):
    site.service.config = site.service.node.config = replace(
        site.service.config, webhook_hosts=("127.0.0.1",)
    )
    fight = await site.create(duel(ana={"health": 30}))
    gm, ana = await at_the_panel(people, fight), await people.open(fight.link("ana"), PHONE)
    missed = ana.get_by_role("region", name="Since you last looked")

    async def link_in_next_post():
        return (await discord.next()).content.split("\n")[-2]

    async with MockDiscord().listening() as discord:
        fold, url = await unfold(gm, "Webhook"), discord.new_hook()
        status = fold.get_by_role("status", name="The webhook")
        await fill(fold, {"Address": url})
        await button(fold, "Set the webhook").click()
        await button(fold, "Send a test post").click()
        await expect(status).to_contain_text("getting through. It is a Discord webhook")
        await discord.next()

        await choose(ana, (await settled(fight))["prompt"], "end_turn")
        await discord.next()
        await expect(prompt(ana)).to_contain_text("Waiting for Bo")
        await ana.goto("about:blank")
        await fight.do("gm", "damage", fighter="ana", amount=4)
        await fight.do("gm", "whisper", to="ana", text="<b>Mind the step</b>")
        await fight.command("bo", answer((await settled(fight))["prompt"], "end_turn"))
        link = await link_in_next_post()
        assert link == on_home_network(f"{site.url}/fights/{fight.id}")
        await ana.goto(link)
        for _ in range(2):
            await expect(missed.get_by_role("listitem")).to_have_text(
                [
                    "Ana takes 4 damage by the GM's ruling.",
                    "The GM whispers to Ana: <b>Mind the step</b>",
                    "Bo chooses: End the turn.",
                    "Ana has 26 of 30 health.",
                ]
            )
            await expect(missed).to_contain_text("Your move, as Ana.")
            await ana.reload()
        await button(missed, "Make my move").click()
        await expect(prompt(ana).get_by_role("heading", level=2)).to_be_in_viewport()
        async with ana.expect_response("**/recap?*") as asked:
            await ana.reload()
        assert (await (await asked.value).json())["lines"] == []

        async def hide(hidden, minutes_later):
            await ana.evaluate(HIDE, [hidden, minutes_later])

        await expect(connection(ana)).to_have_text("Live")
        await hide(True, 0)
        await fight.do("bo", "chat", text="Still there?")
        await expect(log(ana)).to_contain_text("Still there?")
        await hide(False, 2)
        await expect(missed.get_by_role("listitem")).to_have_text(["Bo says: Still there?"])
        await ana.goto("about:blank")

        stranger = await people.open(link)
        await expect(stranger.get_by_text("opened your own link before")).to_be_visible()

        discord.delete(url)
        await button(fold, "Send a test post").click()
        await expect(status).to_contain_text("Posts have stopped.")
        await expect(status).to_contain_text("Discord has no such webhook")
        await fill(fold, {"Address": discord.new_hook()})
        await button(fold, "Replace the webhook").click()
        await expect(status).to_contain_text("Nothing has been posted yet.")

        # This browser has never opened the party's next fight.
        sequel = (await fight.request("POST", "/next", json={})).json()["id"]
        await site.request("POST", f"/v1/fights/{sequel}/webhook/test", fight.tokens["gm"])
        await ana.goto(await link_in_next_post())
        await expect(connection(ana)).to_have_text("Live")
        assert ana.url.endswith(f"/fights/{sequel}#{fight.tokens['ana']}")
