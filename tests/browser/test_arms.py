"""Armed fights on a map: the board, the options, the map editor and the weapon rows."""

import re

from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import (
    at_the_panel,
    button,
    card,
    dialog,
    duel,
    fight_id,
    fill,
    log,
    logged,
    prompt,
    seated,
    skip_in_firefox,
    unfold,
    use,
)
from tests.support.server import HOST_KEY
from tests.support.tavern import crowd, tavern


def board(page):
    return page.get_by_role("img", name="The board")


def canvas(page):
    return page.get_by_role("application", name="The map")


async def spot(drawing, q, r):
    """Give the point of the window at which a hex is drawn."""
    await drawing.scroll_into_view_if_needed()
    return await drawing.evaluate(
        """(svg, [q, r]) => {
            const point = new DOMPoint(20 * Math.sqrt(3) * (q + r / 2), 30 * r);
            const { x, y } = point.matrixTransform(svg.getScreenCTM());
            return { x, y };
        }""",
        [q, r],
    )


async def middle(locator):
    box = await locator.bounding_box()
    return {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}


async def swipe(page, start, end):
    """Drag a finger, which the screen reports only at the two ends."""
    skip_in_firefox(page, "touch")
    screen = await page.context.new_cdp_session(page)
    for kind, points in (("touchStart", [start]), ("touchMove", [end]), ("touchEnd", [])):
        await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})


async def drag(page, start, end):
    await page.mouse.move(**start)
    await page.mouse.down()
    await page.mouse.move(**end)
    await page.mouse.up()


def hexes_of(state, kind):
    features = (each for each in state["options"]["terrain"] if each["kind"] == kind)
    return sorted(where for each in features for where in each["hexes"])


async def test_a_player_on_a_phone_sees_the_map_picks_a_target_and_swaps_weapons(site, people):
    fight = await site.create(tavern(crowd(8), board_radius=15), start=True)
    ana = await seated(people, fight, "ana", PHONE)
    await expect(board(ana)).to_have_accessible_name(re.compile("Shut door: cellar door at 0, -2"))
    marks = await ana.locator(".terrain .mark").evaluate_all(
        "all => all.map(mark => mark.getAttribute('d').match(/m[^M]*/)[0])"
    )
    assert len(set(marks)) == 5
    await expect(ana.locator(".labels text")).to_have_count(4)
    await expect(card(ana, "Ana")).to_contain_text("Crossbow (1 shot) · put away: Knife")
    await expect(card(ana, "Bo")).to_contain_text("Club, Shield")
    await expect(card(ana, "Cy")).not_to_contain_text("Stiletto")

    assert len((await fight.read())["prompt"]["options"]) > 20
    await expect(prompt(ana).locator('[data-option="shoot:bo:1"]')).to_contain_text("%")
    assert await prompt(ana).locator(".option").count() <= 8
    why = ana.get_by_role("status", name="Why not")
    await expect(why).to_have_text("Bo has cover from the bar.")
    await ana.mouse.click(**await spot(board(ana), 0, -3))
    await expect(ana.locator(".hex-caption")).to_contain_text("out of sight behind the cellar door")
    await ana.mouse.click(**await spot(board(ana), 2, 0))
    await expect(ana.locator(".hex-caption")).to_contain_text(
        "Bo: behind the bar, two metres from Ana"
    )
    await button(prompt(ana), "Knife").click()
    await expect(why).to_have_text("Bo is two metres away, and Knife reaches one metre.")
    shaded = await ana.locator(".reach path").first.get_attribute("d")
    assert shaded.count("M") == 5

    await button(prompt(ana), re.compile("^Weapons")).click()
    await button(prompt(ana), "Drop Crossbow").click()
    await expect(board(ana)).to_have_accessible_name(re.compile("Crossbow lies at 0, 0"))
    await expect(card(ana, "Ana")).to_contain_text("Empty hands")

    # With a fighter at the far edge, the board stays close to whoever acts, and can be dragged.
    await fight.do("gm", "move_fighter", fighter="cy", hex=[15, -15])
    await expect(board(ana)).to_have_accessible_name(re.compile("Cy at 15, -15"))
    here, beside = await spot(board(ana), 0, 0), await spot(board(ana), 1, 0)
    assert beside["x"] - here["x"] >= 24
    await drag(ana, beside, await spot(board(ana), -2, 0))
    assert (await spot(board(ana), 0, 0))["x"] < here["x"] - 60
    await expect(button(prompt(ana), "Back")).to_have_count(0)


async def test_the_gm_arms_fighters_and_paints_a_map_by_touch_and_keyboard(site, people):
    gm = await people.open(f"{site.url}/#{HOST_KEY}", PHONE, has_touch=True)
    await button(gm, "Build your own Aftermath fight").click()
    first, second = (gm.get_by_role("group", name=f"Fighter {n}") for n in (1, 2))
    await fill(first, {"Name": "Marla"})
    await fill(second, {"Name": "Dog"})
    sheet = await unfold(first, "Sheet")
    await button(sheet, "+ Add a weapon").click()
    await fill(sheet, {"Name": "Machete", "Score": 60, "WDM": "lots", "Length": "S"})
    await fill(sheet, {"Weapons, briefly": "Bow 2d6 range 20", "Value": 3, "Locations": "4-9"})
    await fill(await unfold(second, "Sheet"), {"Body": "Beast", "Weapons, briefly": "Bite 50%"})

    await unfold(gm, "Map")
    await swipe(gm, await spot(canvas(gm), -2, -2), await spot(canvas(gm), 3, -2))
    await button(gm, "Obstacle").click()
    await fill(gm, {"Label for what you paint": "bar"})
    await swipe(gm, await spot(canvas(gm), 0, 1), await spot(canvas(gm), 1, 1))
    await swipe(gm, await spot(canvas(gm), 0, 3), await spot(canvas(gm), 1, 3))
    await button(gm, "Undo").click()
    marla = button(gm, "Marla, not placed")
    await marla.scroll_into_view_if_needed()
    goal = await spot(canvas(gm), -1, 3)
    await swipe(gm, await middle(marla), goal)
    await button(gm, "Dog, not placed").press("Enter")
    for key in ("ArrowRight", "ArrowUp", "Space"):
        await gm.keyboard.press(key)
    await button(gm, "Exit").click()
    for key in ("ArrowRight", "Shift+ArrowRight"):
        await canvas(gm).press(key)
    await button(gm, "Erase").click()
    await gm.touchscreen.tap(**await spot(canvas(gm), 0, -2))
    await expect(gm.get_by_role("status", name="On the map")).to_have_text("[0, -2] Bare ground.")

    await gm.reload()
    await button(gm, "Create the fight").click()
    await expect(first.get_by_role("alert")).to_have_text(
        re.compile("Marla: Machete: WDM.*above 0")
    )
    await expect(first.get_by_label("WDM")).to_be_focused()
    await fill(first, {"WDM": "1.5"})
    await button(gm, "Create the fight").click()
    await button(gm, "To the table").click()
    await expect(card(gm, "Marla")).to_contain_text("Machete, Shield · put away: Bow")
    await expect(card(gm, "Dog")).to_contain_text("Bite")
    token = gm.url.partition("#")[2]
    state = (await site.request("GET", f"/v1/fights/{fight_id(gm)}", token)).json()["state"]
    assert hexes_of(state, "wall") == [[q, -2] for q in (-2, -1, 1, 2, 3)]
    assert hexes_of(state, "obstacle") == [[0, 1], [1, 1]]
    assert hexes_of(state, "exit") == [[1, 2], [2, 2]]
    assert [each["label"] for each in state["options"]["terrain"] if each["label"]] == ["bar"]
    assert [each["at"] for each in state["fighters"].values()] == [[-1, 3], [0, 2]]
    machete = state["fighters"]["marla"]["sheet"]["weapons"][0]
    assert (machete["score"], machete["wdm"], machete["length"]) == (60, "1.5", "S")


async def test_the_gm_changes_the_map_and_a_weapon_in_mid_fight_and_maps_the_next(site, people):
    fight = await site.create(tavern(), start=True)
    gm = await at_the_panel(people, fight)
    sheet = await unfold(gm, "Edit the sheet")
    await fill(await unfold(sheet, "Knife: damage 1d4"), {"Bonus": 2})
    await button(sheet, "Save the sheet").click()
    saved = (await logged(fight, "sheet_edited"))["sheet"]
    assert ([each["bonus"] for each in saved["weapons"]], saved["holding"]) == (
        [0, 2],
        ["Crossbow"],
    )

    await unfold(gm, "Map and doors")
    await button(gm, "Change the map…").click()
    await drag(gm, await spot(canvas(gm), -1, 0), await spot(canvas(gm), 0, 0))
    await expect(gm.get_by_role("status", name="On the map")).to_have_text("Ana stands there.")
    await fight.do("gm", "set_door", hex=[0, -2], state="open")
    await button(gm, "Save the map").click()
    await expect(dialog(gm)).to_have_count(0)
    assert [-1, 0] in hexes_of((await fight.read())["state"], "wall")
    door = gm.get_by_role("group", name="Cellar door [0, -2]")
    await expect(door).to_contain_text("is open")
    await button(door, "Lock").click()
    await expect(board(gm)).to_have_accessible_name(re.compile("Locked door: cellar door"))
    await button(gm, "Log").click()
    await expect(log(gm)).to_contain_text("changes the map")

    await button(gm, re.compile("^GM")).click()
    following = await unfold(gm, "Next fight with this party")
    await fill(following, {"Name": "Ogre"})
    await unfold(following, "Map")
    await button(following, "Clear").click()
    await button(following, "Bo, not placed").click()
    await gm.mouse.click(**await spot(canvas(gm), -1, -2))
    await button(following, "Open its lobby").click()
    await expect(board(gm)).to_have_accessible_name(re.compile("Bo at -1, -2.*Ogre[^;]*$"))


async def test_weapons_are_entered_on_joining_and_for_latecomers_and_health_shows_below_0(
    site, people
):
    fight = await site.create(duel("aftermath"), start=False)
    cy = await seated(people, fight, "invite", PHONE)
    await fill(cy, {"Your fighter's name": "Cy"})
    sheet = await unfold(cy, "Sheet")
    await button(sheet, "+ Add a weapon").click()
    await fill(sheet, {"Name": "Pike", "Score": 60, "WDM": "lots"})
    await button(cy, "Join").click()
    await expect(cy.get_by_role("alert")).to_have_text(re.compile("Cy: Pike: WDM.*above 0"))
    await fill(sheet, {"WDM": "2"})
    await button(cy, "Join").click()
    await expect(card(cy, "Cy")).to_contain_text("Pike")
    await use(cy, "Edit the sheet of Cy", "Save the sheet", {"Weapons, briefly": "Knife 40%"})
    await expect(card(cy, "Cy")).to_contain_text("put away: Knife")

    await fight.do("gm", "start")
    gm = await at_the_panel(people, fight)
    adding = await unfold(gm, "Add fighters")
    await fill(adding, {"Name": "Thug"})
    sheet = await unfold(adding, "Sheet")
    await button(sheet, "+ Add a weapon").click()
    await fill(sheet, {"Name": "Sap", "Type": "S"})
    await button(adding, "Send them in").click()
    await expect(card(gm, "Thug")).to_contain_text("Sap")
    await fight.do("gm", "damage", fighter="thug", amount=27)
    await expect(card(gm, "Thug")).to_contain_text(re.compile("[-\u2212]3/24"))


async def test_a_replay_tells_a_place_as_it_was_and_a_card_fits_again_after_a_resize(site, people):
    fight = await site.create(tavern(), start=True)
    ana = await seated(people, fight, "ana", PHONE)
    await expect(prompt(ana).locator('[data-option="shoot:bo:1"]')).to_contain_text("%")
    frame = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
    heights = []
    for size in (ana.viewport_size, {"width": 120, "height": 600}, ana.viewport_size):
        await ana.set_viewport_size(size)
        await ana.evaluate(frame)
        heights.append((await prompt(ana).bounding_box())["height"])
    assert heights[2] <= heights[0] < heights[1]

    before = (await fight.read())["head"]
    await fight.do("gm", "move_fighter", fighter="ana", hex=[-3, 1])
    await ana.goto(ana.url.replace("#", f"?view=replay&at={before}#"))
    await expect(board(ana)).to_have_accessible_name(re.compile("Ana at 0, 0"))
    await ana.mouse.click(**await spot(board(ana), 2, 0))
    await expect(ana.locator(".hex-caption")).to_contain_text("behind the bar, two metres from Ana")
