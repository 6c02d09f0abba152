"""What someone has typed survives other people's moves, closed dialogs and reloads."""

from playwright.async_api import expect

from tests.browser.table import (
    at_home,
    at_the_panel,
    button,
    card,
    choose,
    dialog,
    drop,
    duel,
    fill,
    log,
    logged,
    seated,
    settled,
    shut_folds,
    unfold,
)


async def test_half_written_forms_outlast_whatever_others_do(site, people):
    fight = await site.create(duel(), start=True)
    await fight.do("bo", "roll", dice="1d6")
    roll = (await logged(fight, "dice_rolled"))["seq"]
    await fight.do("bo", "dispute", roll=roll, reason="Cocked")
    gm, ana = await at_the_panel(people, fight), await seated(people, fight, "ana")
    await choose(ana, (await settled(fight))["prompt"], "something_else")
    await fill(ana, {"What do you do?": "Swings from the"})
    sheet = await unfold(gm, "Edit the sheet")
    await fill(sheet, {"Armour": 2})

    await fight.do("gm", "edit_sheet", fighter="ana", sheet={"health": 30})
    await fight.do("bo", "roll", dice="1d8")
    await expect(log(ana)).to_contain_text("d8")
    await expect(ana.get_by_label("What do you do?")).to_be_focused()
    await ana.keyboard.type(" lamp\n")
    assert (await logged(fight, "option_chosen"))["text"] == "Swings from the lamp"

    await expect(sheet.get_by_label("Health")).to_have_value("30")
    await button(sheet, "Save the sheet").click()
    saved = (await logged(fight, "sheet_edited", 2))["sheet"]
    assert (saved["health"], saved["armour"]) == (30, 2)

    await button(gm, "Look at the roll").click()
    await fill(dialog(gm), {"Reason, for the log": "It lay flat"})
    await gm.keyboard.press("Escape")
    await expect(dialog(gm)).to_have_count(0)
    await gm.reload()
    await button(gm, "Look at the roll").click()
    await button(dialog(gm), "Give the ruling").click()
    assert (await logged(fight, "dispute_ruled"))["reason"] == "It lay flat"

    await gm.keyboard.press("Escape")
    await shut_folds(gm)
    adding = await unfold(gm, "Add fighters")
    await fill(adding, {"Name": "Thug", "Side": "green", "Run by": "A bot"})
    await button(adding, "+ Add a fighter").click()
    second = adding.get_by_role("group", name="Fighter 2")
    await expect(second.get_by_label("Run by")).to_have_value("bot")
    await fill(second, {"Name": "Boss"})
    await button(adding, "Send them in").click()
    await expect(card(gm, "Boss")).to_contain_text("green")
    await expect(adding.get_by_label("Name", exact=True)).to_have_value("")
    await expect(adding.get_by_label("Side", exact=True)).to_have_value("green")


async def test_a_second_roster_adds_to_the_first_and_to_the_edits(site, people):
    gm = await at_home(site, people)
    names = dialog(gm).get_by_label("Name", exact=True)
    await drop(gm, "party.csv", "Name,Side,BOD\nAna,party,5\nBo,party,3\n")
    await fill(dialog(gm), {"Title": "The docks"})
    await fill(gm.get_by_role("group", name="Fighter 2"), {"Name": "Boris"})
    await drop(gm, "foes.csv", "Name,Side,BOD\nOgre,foes,8\n")
    await expect(names).to_have_count(3)
    await gm.keyboard.press("Escape")
    await expect(dialog(gm)).to_have_count(0)
    # A file that is dropped again, once mended, replaces what it brought before.
    await drop(gm, "foes.csv", "Name,Side,BOD\nOgre,foes,9\nImp,foes,1\n")
    await expect(names).to_have_count(4)
    await gm.reload()
    await button(gm, "Create the fight").click()
    await button(gm, "To the table").click()
    await expect(gm.get_by_role("heading", level=1)).to_have_text("The docks")
    await expect(gm.locator(".fighter .name")).to_have_text(["Ana", "Boris", "Ogre", "Imp"])

    await gm.get_by_role("link", name="Haymaker: home").click()
    await button(gm, "Build your own Flurry fight").click()
    await expect(dialog(gm).get_by_label("Title")).to_have_value("")
    await expect(names).to_have_count(2)
