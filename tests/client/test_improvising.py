"""The GM improvises from the terminal, and a webhook and the released client keep up."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.kernel.state import Effect
from haymaker_client.terminal.commands import improvising
from tests.client.test_table import seated  # noqa: F401
from tests.server.test_webhooks import LOOPBACK, Receiver
from tests.support.released import PATIENT, released_player
from tests.support.server import eventually, serve

STATE = {
    "fighters": {
        "ana": {"name": "Ana", "side": "party"},
        "rat": {"name": "Rat", "side": "pests"},
        "rat-2": {"name": "Rat 2", "side": "pests"},
    }
}
FIRE = Effect("Fire", 2, damage="1d6")
STURDY = {
    "flurry": {"health": 200},
    "aftermath": {"drt": 200, "shock_factor": 99},
}


def party(ruleset="flurry"):
    sheet = STURDY[ruleset]
    return [
        {"name": "Ana", "side": "party", "sheet": sheet, "at": [0, 0]},
        {"name": "Chief", "side": "gang", "sheet": sheet, "at": [1, 0], "control": "gm"},
        {"name": "Bandit", "side": "gang", "sheet": sheet, "at": [4, 0], "control": "gm"},
    ]


async def tries_something_else(fight):
    while (asked := (await fight.read())["prompt"])["fighter"] != "ana":
        still = [each["id"] for each in asked["options"] if each["id"] in ("end_turn", "pass")]
        await fight.do("gm", "answer", prompt=asked["id"], option=still[0])
    return {"prompt": asked["id"], "option": "something_else", "text": "I swing on the lamp"}


@pytest.mark.parametrize(
    ("typed", "fields"),
    [
        (
            "Ana, Rat 2 Bad air -1 1d4+1 a round for 3 rounds",
            {"fighters": ["ana", "rat-2"], "name": "Bad air", "modifier": -1, "damage": "1d4+1"}
            | {"rounds": 3},
        ),
        ("scene Darkness, 2 slights", {"name": "Darkness", "favour": -2}),
        ('ana "Favour +1" favor', {"fighters": ["ana"], "name": "Favour +1", "favour": 1}),
        (
            "pests fire 5 rounds",
            {"fighters": ["rat", "rat-2"], "name": "Fire", "damage": "1d6", "rounds": 5},
        ),
        ("the whole scene Fire damage=2", {"name": "Fire", "damage": 2}),
        ("Ana Marked", {"fighters": ["ana"], "name": "Marked"}),
    ],
)
def test_an_effect_is_read_as_people_type_it(typed, fields):
    assert improvising.read_effect(typed, STATE, [FIRE]) == fields


@pytest.mark.parametrize(
    ("typed", "said"),
    [
        ("Anna Poison", "did you mean ana"),
        ("Ana Poison 2", "needs its sign"),
        ("Ana Poison 1d4 +1", "write a sum as 1d4"),
        ("Ana Poison -1 quickly", "'quickly' is left over"),
        ("Ana Poison -1 -2", "twice"),
    ],
)
def test_an_effect_that_could_be_misread_is_refused(typed, said):
    with pytest.raises(Refusal, match=said):
        improvising.read_effect(typed, STATE)


async def test_the_gm_improvises_at_the_terminal(site, seated):  # noqa: F811
    poison = {"name": "Poison", "modifier": -1, "rounds": 3, "prepared": True}
    fight = await site.create(fighters=party(), effects=[poison], options=PATIENT)
    await fight.do("gm", "answer", **await tries_something_else(fight))
    async with seated(fight.link("gm")) as gm:
        await gm.sees("Ana tries something else(.|\n)*Play waits")
        await gm.types("/damage Ana, Chief 2d6", "deals 2d6 damage to Ana and Chief(.|\n)*Play on")
        await gm.types("/effect gang poison", r"puts Poison \(-1, for 3 rounds\) on Bandit")
        await gm.types("/effect scene Darkness slight", "on the whole scene")
        await gm.types("/look", r"On the scene: Darkness(.|\n)*Poison \(-1\) 3 rounds left")
        await gm.types("/lift everyone Poison", "lifts Poison from Bandit")
        await gm.types("/effects", "The scene: Darkness.*\nReady to apply by name: Poison")
        await gm.types("/apply_condition gang surprised", "Bandit is (now )?[Ss]urprised")
        await gm.types("/order Bandit, Ana Chief", "turn order to Bandit, Ana, Chief")
        await gm.types("/hand_over Bandit bot policy=random", "bot")
        await gm.types("/morale gang flee when Chief is down")

        async def told():
            control = (await fight.read())["state"]["control"]["bandit"]
            return control.get("morale") and control

        control = await eventually(told)
    assert (control["policy"], control["morale"]["leader"]) == ("random", "chief")


async def test_a_webhook_hands_over_to_the_gm_for_a_ruling(store):
    async with Receiver().listening() as hook, serve(store, webhook_hosts=LOOPBACK) as site:
        fight = await site.create(fighters=party(), webhook={"url": hook.url}, start=False)
        await fight.do("gm", "set_order", order=["ana", "chief", "bandit"])
        await fight.do("gm", "start")
        assert (await hook.next())["turn"]["seat"] == "ana"
        await fight.do("ana", "answer", **await tries_something_else(fight))
        turn = (await hook.next())["turn"]
    assert (turn["seat"], turn["name"].lower(), "lamp" in turn["question"]) == (
        "gm",
        "the gm",
        True,
    )


@pytest.mark.parametrize("ruleset", STURDY)
async def test_the_released_client_plays_through_it_all_with_no_false_alarm(site, ruleset):
    ana_, chief, bandit = party(ruleset)
    options = PATIENT | {"round_limit": 4, "surprised": ["gang"]}
    fighters = [ana_, chief | {"hidden": True}, bandit]
    fight = await site.create(ruleset=ruleset, fighters=fighters, options=options)
    async with released_player(fight, "ana") as ana:

        async def rule(kind, **fields):
            await ana.catch_up()
            await fight.do("gm", kind, **fields)
            await ana.catch_up()

        attempt = await tries_something_else(fight)
        await ana.catch_up()
        await ana.send("answer", option=attempt["option"], text=attempt["text"])
        asked = (await fight.read())["prompt"]
        await rule("answer", prompt=asked["id"], option=asked["options"][1]["id"])
        await rule("apply_effect", fighters=["ana", "chief"], name="Poison", damage="1d4", rounds=2)
        await rule("apply_effect", name="Darkness", modifier=-1)
        await rule("damage", fighters=["ana", "chief", "bandit"], amount="2d6+1")
        await rule("heal", fighters=["ana", "chief"], amount="1d4")
        if ruleset == "flurry":
            await rule("set_order", order=["chief", "ana", "bandit"])
        await rule("answer", prompt=(await fight.read())["prompt"]["id"], option="go_on")
        await ana.play(2)
        await rule("lift_effect", name="Darkness")
        await rule("damage", fighter="bandit", amount=100)
        await rule("hand_over", fighters=["bandit"], control="bot", morale="yield when badly hurt")
        await ana.play()
    seen = {event["type"] for event in await fight.events()}
    assert seen >= {"effect_struck", "effect_waned", "effect_lifted", "dice_ruled", "morale_broke"}
    assert len(ana.seen["vouched"]) > 3
