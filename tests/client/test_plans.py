"""Plans on a real server: from the library, from the terminal, and beside the released client."""

import pytest

from haymaker.kernel.plans.terms import Until
from haymaker_client import PlanStep, Refusal, connect
from haymaker_client.terminal.question import Question
from tests.client.playing import PATIENT, audited, of_type, until
from tests.client.test_released_free_rolls import typescript_levels
from tests.client.test_secrets import typed
from tests.support import released
from tests.support.released import released_player
from tests.support.server import eventually

GANG = [
    {"id": "ana", "name": "Old Ana", "side": "red", "sheet": {"weapons": "Long knife score 70"}},
    {"name": "Thug", "count": 2, "side": "gang", "control": "gm"},
]


async def test_a_program_that_plans_is_asked_only_when_its_plan_stops(site):
    fighters = [GANG[0], {"id": "bo", "side": "gang", "control": "bot"}]
    hosted = await site.create(ruleset="aftermath", fighters=fighters, options=PATIENT)
    reasons = []
    async with connect(hosted.link("ana")) as ana, hosted.socket("spectator") as spectator:
        async for prompt in ana.prompts():
            reasons.append(prompt.why)
            rounds = 1 if len(reasons) == 1 else None
            terms = {"until": [{"rounds": rounds}], "answers": {"*": "@default"}}
            await ana.plan(ana.plain_steps("kick"), **terms)
        await spectator.reach(ana.head.seq)
        assert ana.plans["ana"].until == Until(False, False)
        assert "@nearest" not in "".join(spectator.raw)
        assert (await hosted.read("spectator"))["state"]["plans"] == {}
        report = await audited(hosted, ana.receipt)
    assert reasons[1:] in ([], ["The plan has stopped, because its round is up."])
    assert report.verdict == "pass"


async def test_plans_from_the_terminal(site):
    hosted = await site.create(ruleset="aftermath", fighters=GANG)
    await hosted.do("gm", "pause")
    async with (
        connect(hosted.link("gm"), witness=False) as gm,
        connect(hosted.link("ana"), witness=False) as ana,
    ):
        await typed(ana, "/plan Strike at thug 2 with long knife until 3 rounds or prone")
        made = ana.plans["ana"]
        assert PlanStep("strike", "thug2", "Long knife") in made.steps
        assert (made.steps[-1], made.until) == (
            PlanStep("pass"),
            Until(True, True, True, 3, ("prone",)),
        )

        await typed(ana, "/plan hand blows the weakest, wait until only dazed breakfall=decline")
        assert (await typed(ana, "/plan"))[-1] == (
            "Old Ana: hand blows the weakest foe, or else wait; until dazed "
            "(breakfall: decline; other reactions: the default)."
        )
        for line in ("dance", "kick Thog", "99", "attack until", "for gang attack", "kick,", "for"):
            with pytest.raises(Refusal):
                await typed(ana, f"/plan {line}")
        assert ana.plans["ana"].until.conditions == ("dazed",)

        await typed(gm, "/plan for gang: attack reactions=ask")
        await typed(gm, "/add_fighters " + 'fighters=[{"name":"Cy","side":"red"}]')
        assert "a new foe, Cy" in (await typed(gm, "/plan"))[-1]
        await typed(gm, "/plan again")
        assert [(key, plan.stopped) for key, plan in gm.plans.items()] == [
            ("ana", None), ("thug1", None), ("thug2", None),
        ]  # fmt: skip
        await typed(gm, "/plan off")
        assert list(gm.plans) == ["ana"]
        await until(ana, lambda: of_type(ana, "plan_dropped"))
        assert "The GM makes a plan for Thug 1, Thug 2." in map(ana.narrate, ana.events)

        await typed(ana, "/plan exactly escape")
        await typed(gm, "/plan for gang exactly wait")
        await typed(gm, "/remove_fighter Cy")
        await typed(gm, "/resume")
        await until(ana, lambda: ana.my_prompt)
        assert "No step of the plan" in Question(ana.my_prompt).lines(ana.state)[1][0][1]
        with pytest.raises(Refusal, match="No menu of yours"):
            await typed(gm, "/plan for gang 1")
        await typed(ana, "/plan 1")
        assert PlanStep("approach", "thug1") in ana.plans["ana"].steps


async def test_the_released_clients_play_beside_plans(site, tmp_path):
    fighters = [{"id": "ana"}, {"id": "bo", "hidden": True}, {"id": "cy", "control": "gm"}]
    hosted = await site.create(fighters=fighters, options=PATIENT | {"round_limit": 4})
    terms = {"steps": [{"action": "flurry", "target": "@weakest"}, {"action": "end_turn"}]}
    terms |= {"until": [], "answers": {"*": "@default"}}

    async def finished():
        return (await hosted.read())["finished"]

    async with released_player(hosted, "ana") as ana:
        await hosted.do("bo", "set_orders", kind="counterattack", option="decline")
        await hosted.do("gm", "pause")
        await hosted.do("gm", "set_plan", fighters=["bo", "cy"], **terms)
        await ana.send("set_plan", steps=[])
        await ana.send("set_plan", **terms)
        await hosted.do("gm", "set_orders", fighter="bo", kind="counterattack", option="@default")
        await hosted.do("gm", "resume")
        await eventually(finished)
        await ana.catch_up()
        assert ana.seen["vouched"]
    async with connect(hosted.link("ana"), witness=False) as today:
        records, levels = (
            [e.record for e in today.events],
            [e.level for e in today.events if e.level],
        )
    source = released.unpack(released.RELEASE, tmp_path, "clients/web/src")
    assert await typescript_levels(source, records, tmp_path / "check.cjs") == levels
