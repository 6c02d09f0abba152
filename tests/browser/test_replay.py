import re

import pytest_asyncio
from playwright.async_api import expect

from tests.browser.table import (
    button,
    card,
    downloaded,
    duel,
    fight_id,
    kinds,
    prompt,
    seated,
    show,
    unfold,
)


@pytest_asyncio.fixture(loop_scope="session")
async def fight(site):
    fight = await site.create(duel(ana={"bod": 5}, bo={"bod": 5}), start=True)
    await fight.play()
    return fight


async def shows(page, fight, seq):
    await expect(page.locator(f'[data-shown="{seq}"]')).to_be_visible()
    for fighter in (await fight.read(at=seq))["state"]["fighters"].values():
        await expect(card(page, fighter["name"])).to_contain_text(f"Health {fighter['health']}/")


async def test_a_replay_is_scrubbed_stepped_and_played(people, fight):
    page = await seated(people, fight, "spectator")
    await page.get_by_role("link", name="Watch the replay").click()
    await expect(page.get_by_role("img", name=re.compile("^Health"))).to_be_visible()
    slider, head = page.get_by_role("slider"), (await fight.read())["head"]
    blow = (await kinds(fight, "damage_taken"))[0]["seq"]
    await slider.fill(str(blow - 1))
    await shows(page, fight, blow - 1)
    await page.keyboard.press("ArrowRight")
    await shows(page, fight, blow)
    await page.keyboard.press("Shift+ArrowLeft")
    turns = (await fight.request("GET", "/timeline")).json()["turns"]
    await shows(page, fight, max(turn["seq"] for turn in turns if turn["seq"] < blow))
    await page.keyboard.press("End")
    await shows(page, fight, head)

    await slider.fill(str(head - 2))
    await button(page, "Play").click()
    await shows(page, fight, head)
    await expect(button(page, "Play")).to_be_visible()


async def test_a_moment_is_linked_exported_and_forked(people, fight):
    await fight.do("gm", "publish", public=True)
    moment = (await kinds(fight, "prompt_opened"))[1]
    gm = await seated(people, fight, "gm")
    await show(gm, "Replay")
    await gm.get_by_role("slider").fill(str(moment["seq"]))
    link = await (await unfold(gm, "Link to this moment")).get_by_role("textbox").input_value()
    assert fight.tokens["gm"] not in link
    await shows(await people.open(link), fight, moment["seq"])

    await unfold(gm, "Export")
    rolls = (await (await downloaded(gm, "Rolls as CSV")).path()).read_bytes()
    assert rolls == (await fight.request("GET", "/export?format=csv")).content

    await button(await unfold(gm, "Fork from here"), "Fork").click()
    await button(gm, "To the table").click()
    await expect(prompt(gm)).to_contain_text(moment["question"])
    assert fight_id(gm) != fight.id
