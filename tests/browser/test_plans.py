"""A player plans on a phone, the GM plans for a gang, and each is told why they are asked again."""

import re

from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import button, dialog, fill, kinds, log, logged, prompt, seated, unfold

FIGHTERS = [
    {
        "id": "ana",
        "name": "Ana",
        "side": "red",
        "at": [0, 0],
        "sheet": {"initiative": 10, "health": 900},
    },
    {
        "name": "Thug",
        "count": 2,
        "side": "gang",
        "control": "gm",
        "sheet": {"initiative": -10, "health": 900},
    },
]


async def test_plans_from_the_page(site, people):
    fight = await site.create(fighters=FIGHTERS, options={"witness_wait": 60})
    ana = await seated(people, fight, "ana", PHONE)
    gm = await seated(people, fight, "gm")

    await button(prompt(ana), "Make a plan").click()
    await button(dialog(ana), "Trip").click()
    await button(dialog(ana), "The weakest foe").click()
    details = await unfold(ana, "Steps, reactions and when to ask")
    await fill(details, {"Ask after": "2 rounds", "A Counterattack": "Decline"})
    await button(details, "Remove step 1").click()
    await ana.reload()
    await expect(dialog(ana).get_by_role("listitem").first).to_have_text("Trip the weakest foe")
    await button(dialog(ana), "Start the plan").dblclick()
    await expect(dialog(ana)).to_have_count(0)
    await expect(prompt(gm)).to_contain_text("Your turn, Thug")
    (made,) = await kinds(fight, "plan_set")
    assert made["steps"][0] == {"action": "trip", "target": "@weakest"}
    assert (made["until"]["rounds"], made["answers"]["counterattack"]) == (2, ["decline"])
    await expect(prompt(ana)).to_contain_text("Plan for Ana: Trip the weakest foe")

    await button(prompt(gm), "Make a plan").click()
    await button(dialog(gm), re.compile("Start the plan: Thug . and Thug .")).click()
    asked = prompt(ana).get_by_role("status", name="Why you are asked")
    await expect(asked).to_contain_text("The plan has stopped, because its 2 rounds are up.")
    await expect(log(ana)).to_contain_text(re.compile(r"The GM makes a plan for Thug ., Thug .\."))
    assert "nearest" not in await ana.content()

    await log(ana).locator(".roll").last.click()
    await expect(dialog(ana)).to_contain_text("A plan called for them, and only")
    await button(dialog(ana), "Close").click()

    await fight.do("gm", "add_fighters", fighters=[{"name": "Cy", "side": "red", "control": "bot"}])
    await button(asked, "Carry on").dblclick()
    await expect(prompt(gm)).to_contain_text("because a new foe, Cy, has arrived.")
    await expect(button(prompt(gm), "Carry on with all 2")).to_be_visible()
    await button(gm, "Dice & orders").click()
    plans = await unfold(gm, "Plans")
    await button(plans.get_by_role("group", name="The plan for Ana"), "Drop").click()
    assert (await logged(fight, "plan_dropped"))["fighters"] == ["ana"]
    assert len(await kinds(fight, "plan_set")) == 3
    await expect(button(prompt(ana), "Make a plan")).to_be_visible()
