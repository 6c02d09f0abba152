"""A rewind or a fork says beforehand what it will do, and does that."""

from playwright.async_api import expect

from tests.browser.chromium import PHONE
from tests.browser.table import (
    button,
    dialog,
    duel,
    kinds,
    log,
    logged,
    prompt,
    seated,
    settled,
    show,
    unfold,
)

TOUGH = {"health": 99}


async def end_turn(fight):
    asked = (await settled(fight))["prompt"]
    await fight.do("gm", "answer", prompt=asked["id"], option="end_turn")
    return asked["id"]


async def test_an_undo_lists_what_it_takes_with_it_before_it_acts(site, people):
    fight = await site.create(duel(ana=TOUGH, bo=TOUGH), start=True)
    await end_turn(fight)
    before_ruling = (await settled(fight))["prompt"]["id"]
    await fight.do("gm", "damage", fighter="bo", amount=3, reason="a beam")
    gm = await seated(people, fight, "gm", PHONE)
    await button(gm, "GM").click()
    await button(gm, "Undo last ruling").click()
    await expect(dialog(gm).get_by_role("listitem").first).to_contain_text("a beam")
    await end_turn(fight)
    await expect(dialog(gm)).to_contain_text("Bo chooses: End the turn")
    await button(dialog(gm), "Undo").dblclick()
    assert (await logged(fight, "rewound"))["prompt"] == before_ruling

    await fight.do("gm", "end", winner="red")
    await fight.do("gm", "roll", dice="2d6*10", label="loot")
    await button(gm, "Reopen the fight").click()
    await expect(dialog(gm)).to_contain_text("This cancels the fight's result")
    await expect(dialog(gm)).to_contain_text("1 ruling of the GM's and 1 free roll")
    await button(dialog(gm), "Close").click()
    assert len(await kinds(fight, "rewound")) == 1
    await button(gm, "Log").click()
    await expect(
        log(gm).locator(".voided", has_text="a beam").get_by_text("Rewound")
    ).to_be_visible()


async def test_the_replay_rewinds_and_forks_to_the_moment_on_show(site, people):
    fight = await site.create(duel(ana=TOUGH, bo=TOUGH, time_limit=600), start=True)
    await end_turn(fight)
    bos_turn = (await kinds(fight, "turn_began"))[-1]["seq"]
    bos_prompt = await end_turn(fight)
    await fight.do(
        "ana", "dispute", roll=(await kinds(fight, "dice_rolled"))[0]["seq"], reason="Odd"
    )
    gm = await seated(people, fight, "gm")
    await show(gm, "Replay")
    await gm.get_by_role("slider").fill(str(bos_turn))
    rewind = await unfold(gm, "Rewind to here")
    await expect(rewind).to_contain_text("Bo is asked")
    await expect(rewind.get_by_role("listitem").first).to_contain_text("Bo chooses: End the turn")
    await button(rewind, "Rewind the table").click()
    assert (await logged(fight, "rewound"))["prompt"] == bos_prompt

    await button(await unfold(gm, "Fork from here"), "Fork").click()
    await button(gm, "To the table").click()
    await expect(prompt(gm)).to_contain_text("Bo")
    await expect(prompt(gm).get_by_role("timer")).to_have_count(0)
    await expect(log(gm)).to_contain_text("Odd (Left behind in the parent fight.)")
