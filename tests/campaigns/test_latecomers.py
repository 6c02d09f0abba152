"""A player who comes late joins the fight in progress, and takes its results."""

import pytest

from haymaker.kernel.events.effects import EffectApplied
from haymaker.kernel.table import GM
from haymaker.referee.encounters import Entrant
from haymaker.referee.handlers.fighters import bring_in
from haymaker_client import Campaign
from haymaker_server.application.campaigns import latecomers
from haymaker_server.stores.contract import StoreUnavailable
from tests.audit.forgery import Scene, verify
from tests.support.campaigns import THUG, HostedCampaign, found
from tests.support.released import PATIENT, released_player
from tests.support.server import eventually

CURSE = [{"name": "Curse", "modifier": -2}, {"name": "Rot", "damage": "1d4"}]


def send_in(campaign, fight, *party, **more):
    return campaign.request("POST", f"/fights/{fight.id}/party", json={"party": party, **more})


async def held(campaign):
    return [key for key, each in (await campaign.read())["characters"].items() if each["fight"]]


@pytest.mark.parametrize(
    ("ruleset", "sheet"), [("flurry", {"health": 90}), ("aftermath", {"drt": 90})]
)
async def test_they_come_as_they_are_and_their_results_come_back(site, ruleset, sheet):
    characters = [{"name": "Ana"}, {"name": "Bo", "sheet": sheet, "damage": 5}]
    campaign = await found(site, ruleset=ruleset, characters=characters)
    await campaign.do("PATCH", "/characters/bo", effects=CURSE)
    foes = [THUG | {"sheet": sheet}]
    fight = await campaign.start("ana", fighters=foes, sides={"ana": "red"}, options=PATIENT)
    newer = [{"name": "Di", "sheet": sheet, "hidden": True}]
    di = (await campaign.do("POST", "/characters", characters=newer))["tokens"]["seats"]["di"]
    await campaign.do("PATCH", "/characters/di", effects=[{"name": "Ague", "damage": "1d2-47"}])
    async with released_player(fight, "ana") as ana:
        for _ in range(2):
            await Campaign(campaign.link("gm")).send_in(fight.id, ["bo", "di"])
            await ana.catch_up()
        fighters = (await fight.read(di))["state"]["fighters"]
        assert [(fighters[k]["side"], fighters[k]["health"]) for k in ("bo", "di")] == [
            ("red", 85), ("red", 90),
        ]  # fmt: skip
        assert [each["name"] for each in fighters["bo"]["effects"]] == ["Curse", "Rot"]
        assert (await fight.read("bo"))["state"]["fighters"]["di"]["health"] is None
        assert ["d2-47" in str(await fight.events(seat)) for seat in ("bo", di)] == [False, True]
        assert await held(campaign) == ["ana", "bo", "di"]
        await fight.do(di, "chat", text="Sorry I am late")
        await fight.do("gm", "damage", fighters=["bo", "di"], amount=7)
        await fight.do("gm", "unseal", fighter="di")
        await ana.play(4)
        await fight.do("gm", "end")
    ended = (await fight.read())["state"]["fighters"]
    health = await campaign.health()
    assert health == {key: ended[key]["health"] for key in health}
    assert health["di"] <= 83
    told = [each["narration"] for each in await campaign.history() if "late" in each["narration"]]
    assert told == ["Bo and Di join “The long road, fight 1” late."]

    exported = (await campaign.request("GET", "/export")).content
    copy = (await site.request("POST", "/v1/campaigns/import", content=exported)).json()
    async with HostedCampaign(site, copy).fight(copy["fights"][0]["id"]).socket("di") as socket:
        assert socket.welcome["seat"] == "di"


async def test_nobody_is_held_by_a_fight_that_turns_them_away(site):
    campaign = await found(site)
    guests = [THUG | {"at": [2, 0]}, {"name": "Eve", "seat": "di"}]
    fight, other = await campaign.start("ana", fighters=guests), await campaign.start("cy")
    await campaign.do("POST", "/characters", characters=[{"name": "Di"}, {"name": "Thug"}])
    for party, more, said in (
        (["bo"], {"places": {"bo": [2, 0]}}, "is taken"),
        (["bo", "cy"], {}, "Cy is in the fight"),
        (["bo", "thug"], {}, "A guest in this fight has Thug's id"),
        (["bo", "di"], {}, "has the seat 'di'"),
        (["bob"], {}, "did you mean bo"),
    ):
        assert said in (await send_in(campaign, fight, *party, **more)).json()["message"]
    await other.do("gm", "end")
    assert "not under way" in (await send_in(campaign, other, "bo")).json()["message"]
    assert (await send_in(await found(site), fight, "bo")).status_code == 404
    assert await held(campaign) == ["ana"]


async def test_sending_them_again_mends_a_crash_or_a_rewind(site, monkeypatch):
    campaign = await found(site)
    fight = await campaign.start("ana")
    opening = (await fight.read())["prompt"]["id"]

    async def crash(*_):
        raise StoreUnavailable("gone")

    async def on_the_board():
        return "bo" in (await campaign.read())["fights"][0]["standing"]

    with monkeypatch.context() as patch:
        patch.setattr(latecomers, "submit", crash)
        assert (await send_in(campaign, fight, "bo")).status_code == 503
    for _ in range(2):
        assert (await held(campaign), await on_the_board()) == (["ana", "bo"], False)
        assert (await send_in(campaign, fight, "bo")).is_success
        await eventually(on_the_board)
        await fight.do("gm", "damage", fighter="bo", amount=4)
        await fight.do("gm", "rewind", prompt=opening)
    assert (await send_in(campaign, fight, "cy")).is_success
    await fight.do("gm", "rewind", prompt=opening)
    assert "Cy has a hidden sheet" in (await send_in(campaign, fight, "cy")).json()["message"]
    await fight.do("gm", "end")
    assert (await held(campaign), (await campaign.health())["bo"]) == ([], 15)


@pytest.mark.parametrize(("bearer", "verdict"), [("cy", "pass"), ("ana", "fail")])
def test_the_audit_lets_a_newcomer_bring_effects_only_on_themselves(bearer, verdict):
    scene, effects = Scene(), [EffectApplied(bearer, "Curse")]
    scene.act(GM, lambda tx: bring_in(tx, [Entrant(name="Cy")], "gm", effects=effects))
    assert verify(scene).verdict == verdict
