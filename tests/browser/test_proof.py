import asyncio
import re
import subprocess
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import urlsplit

import pytest
from playwright.async_api import expect

from haymaker import audit
from haymaker.log import fightfile, receipts
from tests.browser.chromium import PHONE
from tests.browser.table import (
    button,
    card,
    choose,
    dialog,
    downloaded,
    duel,
    fill,
    kinds,
    log,
    prompt,
    seated,
    settled,
    show,
    use,
)
from tests.client.dishonest import DishonestHost
from tests.disturbances.devices import FILL_STORAGE
from tests.support.server import HAYMAKER

TOUGH = {"health": 999}


async def test_a_player_disputes_a_roll_and_the_gm_rewinds_it(site, people, tmp_path):
    fight = await site.create(duel(ana=TOUGH | {"bod": 5}, bo=TOUGH), start=True)
    gm, ana, bo = [await seated(people, fight, seat) for seat in ("gm", "ana", "bo")]
    asked = (await settled(fight))["prompt"]
    await choose(ana, asked)
    await settled(fight, asked["id"])
    seq = next(r["seq"] for r in await kinds(fight, "dice_rolled") if r["purpose"] == "flurry")

    await button(log(bo), re.compile(f"#{seq}")).click()
    for said in ("Your own secret is in them", "Flurry at Bo", "+5", "BOD", "core rule", "Pass"):
        await expect(dialog(bo)).to_contain_text(said)
    await use(bo, "Dispute this roll", "Send it to the GM", {"What is wrong?": "I had cover"})
    await expect(dialog(bo)).to_contain_text("The GM has yet to rule")
    await bo.keyboard.press("Escape")

    await button(gm, "GM 1 disputed").click()
    await expect(gm.get_by_text("I had cover")).to_be_visible()
    await fill(gm, {"Verdict": "Rewind to before the roll", "Reason, for the log": "So you did"})
    await button(gm, "Give the ruling").click()
    await expect(log(ana).locator(".voided").filter(has_text=f"#{seq}")).to_contain_text("Rewound")
    await expect(prompt(ana)).to_contain_text("Your turn, Ana")
    await expect(card(bo, "Bo")).to_contain_text("999/999")

    await show(bo, "Audit")
    await expect(bo.get_by_text("The GM rewound it: So you did")).to_be_visible()
    await expect(bo.get_by_role("region", name="Luck")).to_contain_text("Too few")
    head = await fight.read()
    await expect(bo.get_by_label("Fingerprint")).to_have_value(
        re.compile(f"^{head['head']}.*{head['hash'][:4]}")
    )
    receipt, file = tmp_path / "receipt.json", tmp_path / "mine.fight"
    await (await downloaded(bo, "Download my receipt")).save_as(receipt)
    await (await downloaded(bo, "Download the fight")).save_as(file)
    verify = [*HAYMAKER, "verify", file, "--against", receipt]
    verified = await asyncio.to_thread(subprocess.run, verify, capture_output=True, text=True)
    assert verified.returncode == 0, verified.stdout + verified.stderr


class PageEnd:
    """A page's socket, in the shape that the dishonest host takes."""

    def __init__(self, route, trick):
        self.request = SimpleNamespace(path=f"/{trick}{urlsplit(route.url).path}")
        self._route, self._sent = route, asyncio.Queue()
        route.on_message(self._sent.put_nowait)

    async def recv(self):
        return await self._sent.get()

    async def send(self, data):
        self._route.send(data)

    async def __aiter__(self):
        while True:
            yield await self.recv()


@pytest.mark.parametrize(
    ("trick", "failed"),
    [("none", None), ("changed_face", "dice"), ("changed_without_rehashing", "log")],
)
async def test_a_tampered_stream_is_shown_as_failed(site, people, trick, failed):
    fight = await site.create(duel(ana=TOUGH, bo=TOUGH), start=True)
    page, host, visits = await people.arrive(), DishonestHost(site.url), []

    def divert(route):
        visits.append(asyncio.create_task(host.receive(PageEnd(route, trick))))

    await page.route_web_socket("**/socket", divert)
    await page.goto(fight.link("ana"))
    await expect(page.get_by_text("You are witnessing the dice")).to_be_attached()
    await choose(page, (await settled(fight))["prompt"])
    alarm = page.get_by_role("alert").filter(has_text="Proved wrong")
    if failed:
        await expect(alarm).to_be_visible()
    else:
        await expect(log(page).get_by_role("button").last).to_contain_text("witnessed")
        await expect(alarm).to_have_count(0)
    await show(page, "Audit")
    own = page.get_by_role("region", name="Checked in this browser")
    await expect(own.locator(f"[data-check={failed or 'dice'}]")).to_contain_text(
        "Proved wrong" if failed else "Pass"
    )
    for visit in visits:
        visit.cancel()
    await asyncio.wait(visits)


async def test_a_hidden_sheet_shows_only_as_the_gm_unseals_it(site, people):
    encounter = duel(ana={"bod": 7, "health": 777}, bo=TOUGH)
    encounter["fighters"][0]["hidden"] = True
    fight = await site.create(encounter, start=True)
    await fight.play(1)
    gm, bo = await seated(people, fight, "gm"), await seated(people, fight, "bo")
    attack = re.compile("Ana: flurry")
    await expect(card(gm, "Ana")).to_contain_text("/777")
    await expect(card(bo, "Ana")).to_contain_text("Hidden sheet")
    await expect(button(log(bo), attack)).to_contain_text("sealed")
    assert "/777" not in await bo.locator("main").inner_text()

    await button(log(gm), attack).click()
    await use(gm, "Unseal this roll", "Show its numbers to all")
    await gm.keyboard.press("Escape")
    await expect(button(log(bo), attack)).to_contain_text("+7 BOD")
    await button(gm, "GM").click()
    await use(gm, "Unseal a sheet", "Show it to everyone")
    await expect(card(bo, "Ana")).to_contain_text("/777")


async def test_the_page_says_when_its_storage_was_cleared_or_is_full(site, people):
    fight = await site.create(duel(ana=TOUGH, bo=TOUGH), start=True)
    page = await seated(people, fight, "ana", PHONE)
    await page.goto(page.url.split("/fights/")[0] + "/readyz")
    await page.evaluate("localStorage.clear()")
    await page.go_back()
    await expect(page.get_by_role("alert")).to_contain_text("says nothing against the host")

    await page.evaluate(FILL_STORAGE)
    await fight.do("gm", "roll", dice="2d6")
    await expect(page.get_by_role("alert")).to_contain_text("Your receipt cannot be saved")
    saved = await downloaded(page, "Download my proof")
    receipt, data = receipts.read_proof(Path(await saved.path()).read_bytes())
    report = audit.verify(fightfile.read(data), receipts=[receipt])
    assert (report.verdict, len(receipt.draws)) == ("pass", 1)
