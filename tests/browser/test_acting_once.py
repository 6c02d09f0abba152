"""A control acts once and shows that it waits, and the page never lies about the connection."""

from contextlib import asynccontextmanager
from urllib.parse import urlsplit

from playwright.async_api import expect

from tests.browser.table import (
    at_home,
    button,
    card,
    connection,
    duel,
    fight_id,
    fill,
    kinds,
    logged,
    skip_in_firefox,
    unfold,
)
from tests.support.relay import Relay


@asynccontextmanager
async def through_a_relay(people, fight, seat):
    async with Relay(lambda: urlsplit(fight.site.url).port) as relay:
        link = f"http://127.0.0.1:{relay.port}/fights/{fight.id}#{fight.tokens[seat]}"
        page = await people.open(link)
        await expect(page.get_by_text("You are witnessing the dice")).to_be_attached()
        yield page, relay


async def test_a_silent_network_shows_and_a_form_sent_into_it_acts_once(site, people):
    fight = await site.create(duel(), start=True)
    async with through_a_relay(people, fight, "gm") as (gm, relay):
        await button(gm, "GM").click()
        form = await unfold(gm, "Damage")
        deal = button(form, "Deal the damage")
        await fill(form, {"Amount": 3})
        for strand in relay.strands:
            strand.flowing.clear()
        # This is not the state that a dead socket leads to, so only a missed pulse can bring it.
        await expect(connection(gm)).to_have_text("No answer…")
        await deal.click()
        await expect(deal).to_have_attribute("aria-busy", "true")
        await form.get_by_label("Amount").press("Enter")
        for strand in relay.strands:
            strand.flowing.set()
        await expect(connection(gm)).to_have_text("Live")
        await expect(card(gm, "Ana")).to_contain_text("17/20")
        await expect(form.get_by_label("Amount")).to_have_value("")

        # The command arrives, its answer is lost, and the GM reloads without knowing which.
        await fill(form, {"Amount": 4})
        for strand in relay.strands:
            strand.losing_replies = True
        await deal.click()
        await logged(fight, "damage_ruled", 2)
        relay.cut()
        await gm.reload()
        await expect(card(gm, "Ana")).to_contain_text("13/20")
        await expect(form.get_by_label("Amount")).to_have_value("")
    assert [each["amount"] for each in await kinds(fight, "damage_ruled")] == [3, 4]


async def test_a_command_that_goes_unanswered_shows_although_pulses_come(site, people):
    fight = await site.create(duel(), start=True)
    async with through_a_relay(people, fight, "ana") as (ana, relay):
        for strand in relay.strands:
            strand.losing_requests = True
        await fill(ana, {"Chat": "Anyone there?"})
        await button(ana, "Send").click()
        await expect(connection(ana)).to_have_text("No answer…")
        relay.cut()
        await expect(connection(ana)).to_have_text("Live")
        await logged(fight, "chat_posted")
    assert len(await kinds(fight, "chat_posted")) == 1


async def test_creating_and_joining_act_once_although_their_answers_are_lost(site, people):
    async def lose_the_answer(route):
        sent = route.request
        path = urlsplit(sent.url).path
        headers = {name: sent.headers[name] for name in ("authorization", "idempotency-key")}
        reply = await site.request("POST", path, None, content=sent.post_data, headers=headers)
        lost.append(reply.json())
        await route.abort()

    async def press_again_after_a_reload(page, name, path):
        await expect(button(page, name)).to_be_visible()
        await page.route(f"**{path}", lose_the_answer, times=1)
        await button(page, name).click()
        await expect(page.get_by_text("The server cannot be reached")).to_be_visible()
        await page.reload()
        await button(page, name).click()

    lost = []
    host = await at_home(site, people)
    skip_in_firefox(host, "a request's body")
    await press_again_after_a_reload(host, "Start Water rights", "/v1/fights")
    await expect(connection(host)).to_have_text("Live")
    assert fight_id(host) == lost[0]["id"]

    fight = await site.create(duel(), start=False)
    cy = await people.open(fight.link("invite"))
    await fill(cy, {"Your fighter's name": "Cy"})
    await press_again_after_a_reload(cy, "Join", "/join")
    await expect(cy.get_by_role("heading", name="In the lobby")).to_be_visible()
    assert list((await fight.read())["state"]["fighters"]) == ["ana", "bo", "cy"]
