import re
from dataclasses import replace
from pathlib import Path

from playwright.async_api import expect

from haymaker_server.auth.tokens import digest, new_run_key
from tests.browser.chromium import on_home_network
from tests.browser.table import (
    at_home,
    button,
    card,
    dialog,
    drop,
    duel,
    fight_id,
    fill,
    prompt,
    show,
    unfold,
)
from tests.support.server import HOST_KEY

ROSTER = Path(__file__).parents[2] / "examples" / "roster.csv"


async def test_one_click_starts_a_fight_whose_links_copy_without_the_clipboard_api(site, people):
    gm = await at_home(site, people)
    await expect(button(gm, "Start Sparring")).to_be_visible()
    assert HOST_KEY not in gm.url
    await button(gm, "Start Sparring").click()
    hers = dialog(gm).get_by_role("group", name="Ana")
    await button(hers, "QR code").click()
    await expect(hers.get_by_role("img", name="QR code: Ana")).to_be_visible()
    assert await gm.evaluate("navigator.clipboard") is None
    await button(hers, "Copy Link for Ana").click()
    await expect(hers).to_contain_text("Copied")
    link = await hers.get_by_label("Link for Ana").input_value()
    await button(gm, "To the table").click()
    await gm.get_by_label("Chat").press("ControlOrMeta+v")
    await expect(gm.get_by_label("Chat")).to_have_value(link)
    await expect(prompt(await people.open(link))).to_contain_text("Your turn, Ana")


async def test_a_form_from_the_rule_sets_schema_makes_a_fight(site, people):
    gm = await at_home(site, people)
    await button(gm, "Build your own Aftermath fight").click()
    first, second = (gm.get_by_role("group", name=f"Fighter {n}") for n in (1, 2))
    await fill(first, {"Name": "Ana"})
    await fill(second, {"Name": "Raider", "Run by": "The GM", "How many": 2})
    await fill(await unfold(first, "Sheet"), {"Strength": 23, "Armour": "99: 3"})
    await button(gm, "Create the fight").click()
    await expect(dialog(gm).get_by_role("alert")).to_contain_text("Armour: ")
    await fill(first, {"Armour": "4-12: 3"})
    await button(gm, "Create the fight").click()
    await button(gm, "To the table").click()
    await expect(card(gm, "Raider 2")).to_be_visible()
    state = (await site.request("GET", f"/v1/fights/{fight_id(gm)}")).json()["state"]
    sheet = state["fighters"]["ana"]["sheet"]
    assert (sheet["str"], sheet["armour"]) == (23, {"4-12": {"value": 3, "rigid": False}})


async def test_a_dropped_roster_becomes_a_fight_or_is_refused_by_its_row(site, people):
    gm = await at_home(site, people)
    await drop(gm, "party.csv", "Name,BOD\nAna,99\n")
    await expect(dialog(gm)).to_contain_text("Row 2: Ana: BOD should be at most 15, not 99.")
    await gm.keyboard.press("Escape")
    await drop(gm, "party.csv", ROSTER.read_text())
    await button(gm, "Create the fight").click()
    await button(gm, "To the table").click()
    await expect(card(gm, "Bo")).to_contain_text("/28")
    await expect(card(gm, "Docker 4")).to_be_visible()


async def test_the_archive_is_searched_and_a_deleted_fight_comes_back_from_its_file(site, people):
    another = await site.create(fighters=[{"name": "Zoë"}, {"name": "Cy"}], title="Another")
    fight = await site.create(duel(), start=True)
    await fight.play()
    file = {"name": "a.fight", "mimeType": "application/octet-stream"}
    exported = (await fight.request("GET", "/export")).content
    gm = await at_home(site, people)
    rows = gm.get_by_role("region", name="The archive").get_by_role("link")
    await expect(rows).to_have_text(["A duel", "Another"])
    await fill(gm.get_by_role("search"), {"Fighter": "zoë"})
    await expect(rows).to_have_text(["Another"])
    await fill(gm.get_by_role("search"), {"Fighter": "ana"})
    for press in ("Manage A duel", "Delete the fight", "Yes, delete the fight"):
        await button(gm, press).click()
    await expect(gm.get_by_text("No fight matches.")).to_be_visible()

    await gm.get_by_label("Import a fight").set_input_files(file | {"buffer": exported[:-9]})
    await expect(dialog(gm)).to_contain_text("a.fight was not taken")
    await gm.keyboard.press("Escape")
    await gm.get_by_label("Import a fight").set_input_files(file | {"buffer": exported})
    await gm.get_by_role("link", name="Watch the replay").click()
    await expect(gm.get_by_role("banner")).to_contain_text(re.compile("A duel.*Imported"))
    await show(gm, "Audit")
    await expect(gm.get_by_text("The imported file's own key has signed")).to_be_visible()

    await gm.goto(gm.url.partition("/fights")[0])
    await button(gm, "Manage Another").click()
    await expect(dialog(gm)).to_contain_text("this browser opens the fight as a spectator")
    for press in ("Take the GM's seat", "Yes, take the GM's seat"):
        await button(gm, press).click()
    await expect(gm.get_by_role("banner")).to_contain_text(re.compile("Another.*GM"))
    assert (await another.request("GET", "/links")).status_code == 401


async def test_a_wrong_host_key_is_refused_and_the_right_one_remembered(site, people):
    gm = await people.open(f"{site.url}/#wrong")
    await expect(gm.get_by_role("alert")).to_contain_text("does not know that key")
    await fill(gm, {"Host key": HOST_KEY})
    await button(gm, "Unlock").click()
    await expect(button(gm, "Start Sparring")).to_be_visible()
    await gm.reload()
    await expect(button(gm, "Start Sparring")).to_be_visible()


async def test_a_key_for_one_run_says_why_it_expired_or_gives_way_to_the_lasting_one(site, people):
    run_key, keys = new_run_key(), site.service.keys._given
    keys.append(digest(run_key))
    careful, hasty = await at_home(site, people), await people.open(f"{site.url}/#{run_key}")
    await expect(button(careful, "Start Sparring")).to_be_visible()
    await careful.goto("about:blank")
    await careful.goto(on_home_network(f"{site.url}/#{run_key}"))
    for page in (careful, hasty):
        await expect(button(page, "Start Sparring")).to_be_visible()
    keys.pop()
    await careful.reload()
    await expect(button(careful, "Start Sparring")).to_be_visible()
    await expect(careful.get_by_text("Every fight will be kept")).to_be_visible()
    await hasty.reload()
    await expect(hasty.get_by_role("alert")).to_contain_text("only until the server stopped")


async def test_after_a_change_of_address_the_gm_is_told_and_given_links_that_work(site, people):
    config = site.service.config
    site.service.config = replace(config, public_url="http://old.example")
    gm = await at_home(site, people)
    await button(gm, "Start Sparring").click()
    link = dialog(gm).get_by_label("Link for Ana", exact=True)
    await expect(link).to_have_value(re.compile("^http://old.example/"))
    await expect(dialog(gm)).not_to_contain_text("address has changed")
    site.service.config = config
    await gm.reload()
    await button(gm, "Invite").click()
    await expect(dialog(gm)).to_contain_text(re.compile("address has changed.*old.example"))
    await expect(prompt(await people.open(await link.input_value()))).to_contain_text("Your turn")
