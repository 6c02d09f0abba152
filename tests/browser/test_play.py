import re

import pytest
from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import (
    button,
    card,
    choose,
    connection,
    dialog,
    duel,
    fill,
    kinds,
    log,
    logged,
    prompt,
    seated,
    settled,
    show,
    unfold,
)
from tests.support.server import ServerProcess, answer

TOUGH = {"health": 999}
BRIEF = {
    "flurry": {"bod": 8, "health": 9},
    "aftermath": {"str": 30, "dft": 20, "hlh": 5, "wl": 5, "brawling": 100},
}


@pytest.mark.parametrize("ruleset", BRIEF)
async def test_a_gm_two_players_and_a_spectator_play_to_the_end(site, people, ruleset):
    fight = await site.create(duel(ruleset, BRIEF[ruleset], BRIEF[ruleset]), start=True)
    pages = {seat: await seated(people, fight, seat) for seat in ("gm", "ana", "spectator")}
    pages["bo"] = await seated(people, fight, "bo", PHONE)
    assert await pages["bo"].evaluate("[isSecureContext, !!crypto.subtle]") == [False, False]
    await expect(pages["gm"].get_by_role("region", name="Who is connected")).to_contain_text(
        re.compile("Ana is online.*Bo is online.*1 spectator")
    )

    now = await settled(fight)
    while not now["finished"]:
        asked = now["prompt"]
        other = pages["bo" if asked["fighter"] == "ana" else "ana"]
        await expect(pages[asked["fighter"]]).to_have_title(re.compile("Your turn"))
        await expect(prompt(other)).to_contain_text("Waiting for")
        await expect(other).not_to_have_title(re.compile("Your turn"))
        await choose(pages[asked["fighter"]], asked)
        now = await settled(fight, asked["id"])

    winner = now["state"]["winner"]
    for page in pages.values():
        await expect(prompt(page)).to_contain_text(f"Victory for {winner}" if winner else "A draw")
        for fighter in now["state"]["fighters"].values():
            health = str(fighter["health"]).replace("-", "\N{MINUS SIGN}")
            await expect(card(page, fighter["name"])).to_contain_text(f"Health {health}/")
    last = (await kinds(fight, "dice_rolled"))[-1]
    shown = log(pages["spectator"]).get_by_role("button").last
    await expect(shown).to_contain_text(re.compile(f"witnessed.*#{last['seq']}"))
    await expect(shown.locator(".die")).to_have_text([re.compile(f"^{n}") for n in last["faces"]])
    if ruleset == "aftermath":
        await expect(pages["ana"].get_by_role("img", name="Hit on the").first).to_be_visible()
    await show(pages["bo"], "Audit")
    for panel in ("Checked in this browser", "The server's audit"):
        verdicts = pages["bo"].get_by_role("region", name=panel)
        await expect(verdicts).to_contain_text("Pass")
        await expect(verdicts).not_to_contain_text(re.compile("Proved wrong|Cannot tell"))


async def test_a_prompt_outlives_a_reload_and_a_killed_server(tmp_path, people):
    async with ServerProcess(tmp_path) as server:
        fight = await server.create(duel(ana=TOUGH, bo=TOUGH), start=True)
        ana = await seated(people, fight, "ana")
        asked = (await settled(fight))["prompt"]
        labels = await prompt(ana).locator("[data-option] b").all_inner_texts()

        await ana.reload()
        await expect(prompt(ana).locator("[data-option] b")).to_have_text(labels)
        server.kill()
        await expect(connection(ana)).to_have_text("Reconnecting…")
        await expect(ana).not_to_have_title(re.compile("Your turn"))
        await expect(prompt(ana).locator("[data-option]").first).to_be_disabled()
        await server.start()
        await expect(connection(ana)).to_have_text("Live")
        await expect(ana.get_by_text("You are witnessing the dice")).to_be_attached()

        await choose(ana, asked)
        await settled(fight, asked["id"])
        chosen = await kinds(fight, "option_chosen")
        assert [event["by"] for event in chosen if event.get("prompt") == asked["id"]] == ["ana"]
        await expect(log(ana).get_by_role("button").last).to_contain_text("witnessed")
        assert await kinds(fight, "draw_degraded") == []


async def test_a_move_takes_two_clicks_on_a_legal_hex_and_buttons_show_their_odds(site, people):
    fight = await site.create(duel(ana={"bod": 2}), start=True)
    ana = await seated(people, fight, "ana")
    asked = (await settled(fight))["prompt"]
    # 2d10 + 2 reaches 13 in 55 of 100 throws.
    await expect(ana.locator('[data-option="flurry:bo"]')).to_contain_text(
        "55% partial success or better"
    )
    (move,) = (option for option in asked["options"] if option["id"] == "move")
    await expect(ana.locator("[data-hex]")).to_have_count(len(move["needs"]["hex"]))
    await ana.locator('[data-hex="0, 1"]').click()
    assert await kinds(fight, "fighter_moved") == []
    await ana.locator('[data-hex="0, 1"]').click()
    await expect(ana.get_by_role("img", name="The board: Ana at 0, 1")).to_be_visible()


async def test_a_throws_landing_is_picked_on_the_board(site, people):
    thrower, sturdy = {"unarmed_combat": 100, "str": 20}, {"drt": 999, "shock_factor": 99}
    fight = await site.create(duel("aftermath", thrower, sturdy, dice="table"), start=True)
    while (asked := (await settled(fight))["prompt"])["kind"] != "landing":
        offered = {option["id"]: option for option in asked["options"]}
        if "enter" in offered:
            # Low checks succeed, a low location is no sweep, and a high effect throws him far.
            count, sides = offered["enter"]["needs"]["faces"].values()
            given = answer(asked, "enter", faces=[3 if sides >= 20 else sides] * count)
        else:
            wanted = "throw:bo" if asked["fighter"] == "ana" else "pass"
            given = answer(asked, wanted if wanted in offered else None)
        assert (await fight.command("gm", given))["type"] == "update"
    ana = await seated(people, fight, "ana")
    await expect(ana.locator("[data-hex]")).to_have_count(len(asked["options"]))
    ((q, r),) = asked["options"][-1]["allows"]["hex"]
    await ana.locator(f'[data-hex="{q}, {r}"]').click()
    await expect(ana.get_by_role("img", name=f"Bo at {q}, {r}")).to_be_visible()


async def test_a_turn_can_be_played_by_keyboard_alone(site, people):
    fight = await site.create(duel(ana=TOUGH, bo=TOUGH), start=True)
    ana = await seated(people, fight, "ana")
    for _ in range(30):
        await ana.keyboard.press("Tab")
        if await ana.evaluate("document.activeElement.dataset.option") == "something_else":
            break
    await ana.keyboard.press("Enter")
    await expect(ana.get_by_label("What do you do?")).to_be_focused()
    await ana.keyboard.type("Swings from the lamp\n")
    await expect(log(ana)).to_contain_text("Swings from the lamp")
    await expect(prompt(ana).get_by_role("heading")).to_be_focused()


async def test_real_dice_free_rolls_orders_and_the_timer(site, people):
    fight = await site.create(duel(bo=TOUGH, dice="table", time_limit=7200), start=True)
    await fight.play(2)  # The server rolls both initiatives.
    ana = await seated(people, fight, "ana")
    await expect(ana.get_by_role("timer")).to_have_text(re.compile("1 h 59 min|2 h 0 min"))
    asked = (await settled(fight))["prompt"]
    await choose(ana, asked)
    asked = (await settled(fight, asked["id"]))["prompt"]
    await choose(ana, asked, "enter")
    await fill(prompt(ana), {"Die 1 (d10)": 1, "Die 2 (d10)": 9})
    await ana.keyboard.press("Enter")
    await expect(log(ana).get_by_role("button").last).to_contain_text(re.compile("entered.*19d10"))

    await button(ana, "Dice & orders").click()
    await fill(await unfold(ana, "Standing orders"), {"A Counterattack": "Always: Counterattack"})
    assert (await logged(fight, "orders_set"))["option"] == "counterattack"
    await fill(ana, {"Dice": "2d6+x"})
    await button(ana, "Roll").click()
    await expect(ana.get_by_role("alert")).to_contain_text("Dice: '2d6+x'")
    await fill(ana, {"Dice": "2d6+1", "What for": "Spot the knife", "Number needed": 8})
    await button(ana, "Roll").click()
    await expect(log(ana).get_by_role("button").last).to_contain_text(
        re.compile("Spot the knife.*witnessed.*needs 8")
    )


async def test_names_and_chat_stay_text_and_nothing_comes_from_elsewhere(site, people):
    markup = "<img src=x onerror=alert(1)><b>"
    encounter = duel() | {"title": markup}
    encounter["fighters"][0]["name"] = markup
    fight = await site.create(encounter, start=True)
    ana, requested = await people.arrive(), []
    ana.on("request", lambda request: requested.append(request.url))
    policy = (await ana.goto(fight.link("ana"))).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert "unsafe" not in policy
    await fill(ana, {"Chat": markup})
    await ana.keyboard.press("Enter")
    await expect(log(ana)).to_contain_text(f"{markup} {markup}")
    await button(card(ana, markup), markup).click()
    await expect(dialog(ana).get_by_role("heading", level=2)).to_have_text(markup)
    assert await ana.locator("img[src=x]").count() == 0
    assert {url.startswith(f"{site.url}/") for url in requested} == {True}
    assert not any(fight.tokens["ana"] in url.partition("#")[0] for url in requested)


async def test_players_who_close_or_hide_their_tabs_degrade_no_roll(site, people):
    fight = await site.create(duel(), start=True)
    ana, bo = await seated(people, fight, "ana"), await seated(people, fight, "bo")
    await ana.close()
    await bo.evaluate("""() => {
        Object.defineProperty(document, "visibilityState", { value: "hidden" });
        document.dispatchEvent(new Event("visibilitychange"));
    }""")
    await expect(bo.get_by_text("You are witnessing the dice")).not_to_be_attached()
    await logged(fight, "witness_left", count=2)
    await fight.do("gm", "roll", dice="1d6")
    await expect(log(bo).get_by_role("button").last).to_contain_text("committed")


async def test_a_link_that_does_not_work_says_so(site, people):
    fight = await site.create()
    page = await people.open(fight.link("ana")[:-1])
    await expect(page.get_by_role("heading")).to_have_text("This fight cannot be opened")
