import re

from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import (
    at_the_panel,
    button,
    card,
    choose,
    dialog,
    duel,
    fight_id,
    fill,
    log,
    logged,
    prompt,
    seated,
    settled,
    shut_folds,
    unfold,
    use,
)


async def test_each_ruling_on_a_fighter_reaches_the_table(site, people):
    fight = await site.create(duel(), start=True)
    gm, watcher = await at_the_panel(people, fight), await seated(people, fight, "spectator")
    await fill(gm, {"Rule on a fighter": "Bo"})
    bo = card(watcher, "Bo")

    await use(gm, "Damage", "Deal the damage", {"Amount": 7, "Reason, for the log": "A chair"})
    await expect(bo).to_contain_text("13/20")
    await expect(log(watcher)).to_contain_text("A chair")
    await use(gm, "Heal", "Heal", {"Amount": 2})
    await expect(bo).to_contain_text("15/20")

    await use(gm, "Apply a condition", "Apply it", {"Condition": "Grabbed"})
    await button(bo, "Grabbed by Ana").click()
    await expect(bo).to_contain_text("They cannot move")
    await expect(watcher.locator(".hold")).to_have_text("grabbed")
    await use(gm, "Lift a condition", "Lift it")
    await expect(watcher.locator(".hold")).to_have_count(0)

    moving = await unfold(gm, "Move or turn")
    await gm.locator('[data-hex="2, -1"]').click()
    await fill(moving, {"Facing": "East"})
    await button(moving, "Move").click()
    await expect(watcher.get_by_role("img", name="Bo at 2, -1, facing east")).to_be_visible()
    await shut_folds(gm)

    await use(gm, "Grant a bonus", "Grant it", {"For what": "High ground", "Value": 2})
    await expect(bo).to_contain_text("+2: High ground")
    await use(gm, "Edit the sheet", "Save the sheet", {"Health": 30, "Weapon": True})
    await expect(bo).to_contain_text("25/30")
    await use(gm, "Hand over", "Hand over", {"Run by": "A bot"})
    await expect(bo).to_contain_text("bot")

    await use(gm, "Add fighters", "Send them in", {"Name": "Thug", "Side": "blue", "How many": 2})
    await expect(card(watcher, "Thug 2")).to_be_visible()
    await use(gm, "Remove", "Remove Bo")
    await expect(bo).to_have_count(0)


async def test_each_ruling_on_the_fight_reaches_the_table(site, people):
    fight = await site.create(duel("aftermath"), start=True)
    gm, ana = await at_the_panel(people, fight), await seated(people, fight, "ana")
    await expect(ana.get_by_role("list", name="Phases")).to_be_visible()
    await button(gm, "Pause").click()
    await expect(prompt(ana)).to_contain_text("Paused")
    await button(prompt(gm), "Resume").click()
    await expect(prompt(ana)).to_contain_text("Your turn, Ana")

    await use(gm, "Options and timer", "Save the options", {"Time Limit": 3600})
    await expect(ana.get_by_role("timer")).to_be_visible()
    assert (await logged(fight, "options_edited"))["changed"] == ["time_limit"]
    await use(gm, "Damage", "Deal the damage", {"Amount": 2, "Kind": "Lethal"})
    await expect(card(ana, "Ana")).to_contain_text("2 lethal")

    for count, undo in enumerate(("Undo last choice", None), 1):
        asked = (await settled(fight))["prompt"]
        await button(gm.locator(f'[data-prompt="{asked["id"]}"]'), "Answer for them").click()
        await choose(gm, asked)
        await settled(fight, asked["id"])
        await (button(gm, undo).click() if undo else use(gm, "Rewind", "Rewind"))
        if undo:
            await button(gm.get_by_role("dialog"), "Undo").click()
        assert (await logged(fight, "rewound", count))["prompt"] == asked["id"]

    await use(gm, "Witnesses and seats", "Drop Ana")
    await expect(ana.get_by_role("alert")).to_contain_text("dropped")
    await use(gm, "Witnesses and seats", "Readmit Ana")
    await expect(ana.get_by_text("You are witnessing the dice")).to_be_attached()
    await use(gm, "Publish", "Make it public")
    passer_by = await people.open(f"{site.url}/fights/{fight.id}")
    await use(gm, "End the fight", "End it now", {"Winner": "blue"})
    await expect(prompt(passer_by)).to_contain_text("Victory for blue")


async def test_the_gm_can_give_up_on_a_witness_who_left_in_mid_draw(site, people):
    fight = await site.create(duel(witness_wait=None), start=True)
    async with fight.socket("bo") as bo:
        await bo.command({"type": "enlist", "commitment": "ab" * 32})
        await fight.do("gm", "roll", dice="1d6")
    await logged(fight, "witness_left")
    gm = await people.open(fight.link("gm"))
    await expect(prompt(gm)).to_contain_text("Waiting for Bo to witness them")
    await button(gm, "GM").click()
    await use(gm, "Witnesses and seats", "Drop Bo")
    assert (await logged(fight, "draw_degraded"))["cause"] == "gm"
    await expect(prompt(gm)).to_contain_text("Waiting for Ana")


async def test_players_join_a_lobby_and_their_links_lead_on_to_the_next_fight(site, people):
    fight = await site.create(duel(), start=False)
    gm, cy = await at_the_panel(people, fight), await seated(people, fight, "invite", PHONE)
    await fill(cy, {"Your fighter's name": "Cy", "Side": "red"})
    await button(cy, "Join").click()
    await use(cy, "Edit the sheet of Cy", "Save the sheet", {"Health": 31})
    await expect(card(gm, "Cy")).to_contain_text("31/31")
    await button(gm, "Start the fight").click()
    await expect(cy.get_by_role("list", name="Turn order")).to_contain_text("Cy")

    await fill(gm, {"Rule on a fighter": "Cy"})
    await use(gm, "Damage", "Deal the damage", {"Amount": 4})
    await use(gm, "End the fight", "End it now")
    sequel = await unfold(gm, "Next fight with this party")
    await fill(sequel, {"Title": "The docks", "Bo": False, "Name": "Docker"})
    await button(sequel, "Open its lobby").click()
    for page in (gm, cy):
        await expect(page.get_by_role("heading", level=1)).to_have_text("The docks")
        await expect(card(page, "Cy")).to_contain_text("27/31")
        await expect(card(page, "Bo")).to_have_count(0)
        assert fight_id(page) != fight.id


async def test_a_reissued_link_shuts_its_old_holder_out(site, people):
    fight = await site.create(duel(), start=True)
    gm, ana = await seated(people, fight, "gm"), await seated(people, fight, "ana")
    await button(gm, "Invite").click()
    hers = dialog(gm).get_by_role("group", name="Ana")
    for press in ("Change", "Make a new link", "Yes, make a new link"):
        await button(hers, press).click()
    await expect(ana.get_by_role("heading")).to_have_text("This fight cannot be opened")
    await ana.goto("about:blank")
    await ana.goto(await hers.get_by_label("Link for Ana").input_value())
    await expect(ana).to_have_title(re.compile("Your turn"))
