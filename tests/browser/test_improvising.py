"""The GM improvises from the browser: effects, groups, the turn order, morale and rulings."""

from playwright.async_api import expect

from haymaker import rules
from tests.browser.chromium import PHONE, on_home_network
from tests.browser.table import (
    at_home,
    at_the_panel,
    button,
    card,
    dialog,
    duel,
    fight_id,
    fill,
    kinds,
    logged,
    prompt,
    seated,
    show,
    shut_folds,
    unfold,
    use,
)


def brawl():
    encounter = duel()
    thug = {"name": "Cy", "side": "blue", "hidden": True, "control": "gm"}
    encounter["fighters"].append(thug | {"sheet": {"initiative": -10}})
    poison = {"name": "Poison", "modifier": -1, "damage": "1d4", "rounds": 3, "prepared": True}
    return encounter | {"effects": [poison]}


async def test_effects_group_rulings_and_a_new_order_reach_the_table(site, people):
    fight = await site.create(brawl(), start=True)
    gm = await at_the_panel(people, fight)
    watcher = await seated(people, fight, "spectator", PHONE)

    effects = await unfold(gm, "Effects")
    await button(effects, "Poison: \u22121, 1d4 damage a round · 3 rounds").click()
    await button(effects, "Put it on…").click()
    await expect(effects.get_by_role("alert")).to_contain_text("Pick who it is on")
    await button(effects, "All of blue").click()
    await gm.reload()
    await button(effects, "Put it on Bo and Cy").click()
    await expect(card(watcher, "Bo")).to_contain_text(
        "Poison: \u22121, 1d4 damage a round · 3 rounds"
    )
    await expect(card(gm, "Cy")).to_contain_text("Poison: \u22121, 1d4")
    await button(card(watcher, "Cy"), "Poison · 3 rounds left").click()
    await expect(card(watcher, "Cy")).to_contain_text("sealed")
    await button(effects, "The whole scene").click()
    await fill(effects, {"Effect": "Darkness", "Favour": -1})
    await button(effects, "Put it on the whole scene").click()
    scene = watcher.get_by_role("group", name="On the scene")
    await expect(scene).to_contain_text("Darkness: 1 slight")
    await button(effects, "Lift Poison from them all").click()
    await expect(card(watcher, "Bo")).not_to_contain_text("Poison")
    await shut_folds(gm)

    damage = await unfold(gm, "Damage")
    await button(damage, "Bo").click()
    await use(gm, "Damage", "Deal the damage: Ana and Bo", {"Amount": "2d6 + 1"})
    taken = await logged(fight, "damage_taken", 2)
    await expect(card(watcher, "Ana")).to_contain_text(f"{taken['health']}/20")
    await button(await unfold(gm, "Apply a condition"), "All of blue").click()
    await use(gm, "Apply a condition", "Apply it: Bo and Cy", {"Condition": "Surprised"})
    await expect(card(watcher, "Cy")).to_contain_text("Surprised")
    await use(gm, "Lift a condition", "Lift it: Bo and Cy")

    # Firefox gives Enter no effect in a window that is behind another.
    await gm.bring_to_front()
    order = await unfold(gm, "Turn order")
    await order.get_by_role("radio", name="Cy").check()
    await button(order, "First").press("Enter")
    await button(order, "Set this order").click()
    assert (await logged(fight, "order_set"))["order"] == ["cy", "ana", "bo"]
    await fight.do("gm", "answer", prompt=(await fight.read())["prompt"]["id"], option="end_turn")
    track = watcher.get_by_role("list", name="Turn order").get_by_role("listitem")
    await expect(track.filter(has=watcher.get_by_label("has gone"))).to_contain_text(["Ana"])
    await expect(track.first).to_have_attribute("aria-current", "step")

    later = await site.create(duel(), start=True)
    await gm.goto(on_home_network(later.link("gm")))
    await button(gm, "GM").click()
    await expect(button(await unfold(gm, "Effects"), "Darkness: 1 slight")).to_be_visible()


async def test_something_else_finds_the_gm_wherever_they_are(site, people):
    fight = await site.create(duel(), start=True)
    gm, ana = await at_the_panel(people, fight, PHONE), await seated(people, fight, "ana")
    await show(gm, "Audit")
    await ana.locator('[data-option="something_else"]').click()
    await fill(ana, {"What do you do?": "I swing from the chandelier"})
    await ana.get_by_label("What do you do?").press("Enter")
    await expect(prompt(ana)).to_contain_text("The GM is deciding")
    banner = gm.get_by_role("status", name="A ruling is awaited")
    await expect(banner).to_contain_text("chandelier")
    await button(banner, "Decide").click()
    await button(prompt(gm), "Call for a check").click()
    await use(gm, "Call for a free roll", "Roll for Ana", {"Dice": "1d20", "Number needed": 12})
    await button(gm, "Rule on it: damage, conditions, effects…").click()
    await use(gm, "Damage", "Deal the damage", {"Amount": 2})
    await button(banner, "Decide").click()
    await button(prompt(gm), "Play on").click()
    await expect(prompt(ana)).to_contain_text("Waiting for Bo")
    await expect(banner).to_have_count(0)
    rolls = [(each["fighter"], each["purpose"]) for each in await kinds(fight, "dice_rolled")]
    assert rolls[-2:] == [("ana", "something_else"), ("ana", "free")]


async def test_the_new_fight_form_takes_an_ambush_morale_and_the_tables_own_things(site, people):
    gm = await at_home(site, people, PHONE)
    await button(gm, "Build your own Flurry fight").click()
    form = dialog(gm)
    ana, bandit = (form.get_by_role("group", name=f"Fighter {n}", exact=True) for n in (1, 2))
    await fill(ana, {"Name": "Ana"})
    await fill(bandit, {"Name": "Bandit", "Run by": "A bot"})
    await fill(await unfold(gm, "Morale"), {"When morale breaks": "Flee"})
    opening = await unfold(gm, "Ambush and effects")
    await button(opening, "blue").click()
    await button(opening, "+ Add an effect").click()
    await fill(opening, {"Effect": "Drunk", "Modifier": -2, "Fighters": "Rde"})
    await unfold(gm, "Options: timer, real dice, house rules")
    things = form.get_by_role("group", name="Good Things")
    await button(things, "+ Add a good thing").click()
    await fill(things, {"Label": "Sand in the eyes", "Favour": -1, "Rounds": 1})
    await button(form, "Create the fight").click()
    await expect(opening.get_by_role("alert")).to_contain_text("'Rde'")
    await fill(opening, {"Fighters": "red"})
    await button(form, "Create the fight").click()
    await expect(dialog(gm)).to_contain_text("no exit, so Bandit will yield")
    await button(dialog(gm), "Close").click()
    await expect(card(gm, "Ana")).to_contain_text("Drunk: \u22122")
    await expect(card(gm, "Bandit")).to_contain_text("May flee")
    path, token = f"/v1/fights/{fight_id(gm)}", gm.url.partition("#")[2]
    read = await gm.request.get(site.url + path, headers={"Authorization": f"Bearer {token}"})
    options = (await read.json())["state"]["options"]
    (thing,) = options["good_things"]
    assert (options["surprised"], thing["label"]) == (["blue"], "Sand in the eyes")
    assert (thing["effect"]["favour"], thing["effect"]["rounds"]) == (-1, 1)

    await button(gm, "GM").click()
    await fill(gm, {"Rule on a fighter": "Bandit"})
    await use(gm, "Hand over", "Hand over", {"When morale breaks": "Yield"})
    await expect(card(gm, "Bandit")).to_contain_text("May yield")
    await expect(gm.get_by_role("status", name="Warnings")).to_have_count(0)


async def test_a_fight_of_version_1_has_none_of_these_controls(site, people, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(rules, "RULESETS", [rules.exact("flurry", 1)])
        fight = await site.create(duel(), start=True)
    gm = await at_the_panel(people, fight)
    await expect((await unfold(gm, "Damage")).get_by_role("group", name="Who")).to_have_count(0)
    await fill(await unfold(gm, "Hand over"), {"Run by": "A bot"})
    for absent in ("Effects", "Turn order", "When morale breaks"):
        await expect(gm.locator(".tools").get_by_text(absent, exact=True)).to_have_count(0)
