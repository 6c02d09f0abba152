import re

from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import (
    at_home,
    button,
    card,
    choose,
    dialog,
    downloaded,
    fill,
    seated,
    settled,
    show,
    unfold,
)
from tests.browser.test_accessibility import AXE, SIDEWAYS, VIOLATIONS
from tests.support.campaigns import THUG, HostedCampaign
from tests.support.server import HOST_KEY

ROSTER = b"Name,HP,Weapons,Initiative\nAna,20,Spear 1d8,10\n<i>Bo</i>,15,,0\n"
FOES = b"""title: The ford
fighters:
- {name: Ana, at: [0, 0]}
- {name: Bandit, side: foes, control: gm, initiative: -10, at: [3, 0]}
"""


def file(name, data):
    return {"name": name, "mimeType": "application/octet-stream", "buffer": data}


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


async def check_looks(page):
    await page.evaluate(AXE.read_text())
    assert (await page.evaluate(VIOLATIONS), await page.evaluate(SIDEWAYS)) == ([], False)


async def test_a_campaign_from_its_roster_to_its_export(site, people):
    gm = await at_home(site, people)
    await button(gm, "New campaign").click()
    await fill(dialog(gm), {"Title": "The long road"})
    await dialog(gm).get_by_label("Open a roster").set_input_files(file("party.csv", ROSTER))
    await expect(dialog(gm).get_by_label("Name", exact=True).first).to_have_value("Ana")
    await gm.reload()
    await expect(button(gm, "Create the campaign")).to_be_visible()
    await check_looks(gm)
    await button(gm, "Create the campaign").dblclick()
    link = await gm.get_by_role("textbox", name="Link for Ana").input_value()
    await button(gm, "To the campaign").click()
    (row,) = (await site.request("GET", "/v1/campaigns")).json()["campaigns"]
    assert (row["title"], row["characters"]) == ("The long road", ["Ana", "<i>Bo</i>"])
    tokens = {"gm": gm.url.partition("#")[2], "seats": {"ana": link.partition("#")[2]}}
    campaign = HostedCampaign(site, {"id": row["id"], "tokens": tokens})

    await button(gm, "Start a fight").click()
    await gm.get_by_label("Open an encounter").set_input_files(file("ford.yaml", FOES))
    await expect(dialog(gm).get_by_label("<i>Bo</i>", exact=True)).not_to_be_checked()
    await check_looks(gm)
    await button(gm, "Create the fight").dblclick()
    await expect(gm.get_by_role("heading", name="The ford")).to_be_visible()
    (outing,) = (await campaign.read())["fights"]
    fight = campaign.fight(outing["id"])
    await fight.do("gm", "damage", fighter="ana", amount=14)
    await show(gm, "Party")
    await button(gm, "Add a latecomer to The ford").click()
    await gm.reload()
    await expect(dialog(gm).get_by_label("<i>Bo</i>", exact=True)).to_be_checked()
    await check_looks(gm)
    await button(gm, "Send them in").dblclick()
    await expect(card(gm, "<i>Bo</i>")).to_contain_text("in The ford")

    ana = await people.open(campaign.link("ana"), PHONE, color_scheme="dark")
    await expect(card(ana, "Ana")).to_contain_text("6/20")
    await expect(region(ana, "Under way")).to_contain_text("Your turn")
    await expect(button(ana, "Rest")).to_have_count(0)
    await check_looks(ana)
    await ana.get_by_role("link", name="Play The ford").click()
    asked = (await fight.read())["prompt"]
    await choose(ana, asked, "end_turn")
    await settled(fight, asked["id"])
    await fight.do("gm", "end", winner="party")
    await expect(ana.get_by_role("link", name="its campaign")).to_be_visible()
    await check_looks(ana)
    await ana.get_by_role("link", name="its campaign").click()
    await expect(region(ana, "Past fights")).to_contain_text("Won by party")

    await button(gm, "Rest").click()
    await button(gm, "Let them rest").dblclick()
    await expect(card(gm, "Ana")).to_contain_text("16/20")
    await button(card(gm, "Ana"), "Ana").click()
    await fill(await unfold(gm, "Edit"), {"Damage taken": 1, "Health": 25, "Reason": "Level 2"})
    await check_looks(gm)
    await button(gm, "Save").click()
    await expect(await unfold(gm, "The record")).to_contain_text(
        "The GM edits Ana (health 16 → 24; most health 20 → 25): Level 2"
    )
    await button(card(gm, "<i>Bo</i>"), "<i>Bo</i>").click()
    await button(gm, "Retire <i>Bo</i>").click()
    await button(gm, "Yes, retire <i>Bo</i>").click()
    await button(gm, "Add characters").click()
    await fill(dialog(gm), {"Name": "Cy"})
    await button(gm, "Add them").click()
    await expect(gm.get_by_role("textbox", name="Link for Cy")).to_be_visible()
    seat = gm.get_by_role("group", name="Ana", exact=True)
    await button(seat, "Change").click()
    await button(seat, "Revoke it").click()
    await button(seat, "Yes, revoke it").click()
    await button(gm, "To the campaign").click()
    await check_looks(gm)
    await expect(ana.get_by_role("heading", name="This campaign cannot be opened")).to_be_visible()

    await unfold(gm, "Export")
    saved = await (await downloaded(gm, "Save it with its fights")).path()
    await gm.goto(gm.url.partition("/campaigns")[0] + f"/#{HOST_KEY}")
    await gm.get_by_label("Import a fight").set_input_files(saved)
    await button(gm, "To the campaign").click()
    await expect(card(gm, "Ana")).to_contain_text("24/25")
    await gm.get_by_role("link", name="The ford").click()
    await expect(gm.get_by_role("link", name="Replay")).to_have_attribute("aria-current", "page")


async def test_a_finished_fight_becomes_a_campaign_and_says_what_a_rewind_would_do(site, people):
    party = [{"name": name, "side": "party"} for name in ("Ana", "Bo")]
    fight = await site.create(fighters=[*party, THUG])
    await fight.do("gm", "damage", fighter="ana", amount=5)
    await fight.do("gm", "end")
    deleted = (await fight.request("POST", "/next", json={})).json()["id"]
    await site.request("DELETE", f"/v1/fights/{deleted}")
    gm = await seated(people, fight, "gm", PHONE)
    await button(gm, re.compile("^GM")).click()
    await button(await unfold(gm, "Make this party a campaign"), "Make the campaign").click()
    await button(gm, "To the campaign").click()
    await expect(card(gm, "Ana")).to_contain_text("15/20")
    await button(gm, "Rest").click()
    await fill(dialog(gm), {"Ana": False, "Hours": "0,5"})
    await check_looks(gm)
    await button(gm, "Let them rest").click()
    await region(gm, "Past fights").get_by_role("link").click()
    await show(gm, "Table")
    await button(gm, re.compile("^GM")).click()
    await gm.evaluate("scrollTo(0, 0)")
    await check_looks(gm)
    await button(gm, "Reopen the fight").click()
    await expect(dialog(gm)).to_contain_text(re.compile("results for Ana.*will reach Bo"))
    await check_looks(gm)
    await button(dialog(gm), "Undo").click()
    await expect(dialog(gm)).to_have_count(0)
    await show(gm, "Party")
    await expect(region(gm, "Under way")).to_contain_text("Bo had moved on")
    await check_looks(gm)
