import random

import pytest

from haymaker import rules
from haymaker.kernel import views
from haymaker.kernel.refusals import Refusal
from haymaker.odds import prompt_odds
from tests.flurry.bouts import (
    COMPLETE_FAILURE,
    FAILURE,
    SUCCESS,
    duel,
    end_turns,
    melee,
    sources,
)
from tests.support.ring import Ring, encounter


def four(**options):
    return melee(options, ana={}, bo={}, cy={}, di={})


def rounds_left(fight, bearer):
    return {each.name: each.rounds for each in fight.state.effects_on(bearer)}


def test_an_effect_counts_by_name_on_every_check_while_it_lasts():
    fight = duel()
    fight.gm("apply_effect", fighters=["ana"], name="Blessing", modifier=2, favour=1, rounds=2)
    for faces, left in (([3, 3, 1], {"Blessing": 1}), ([3, 3, 1], {}), (FAILURE, {})):
        fight.ana.chooses("flurry:bo", dice=faces)
        assert rounds_left(fight, "ana") == left
        end_turns(fight, 1)
    assert [roll.total for roll in fight.rolls("flurry")] == [12, 12, 10]
    assert "(favour: Blessing) +4 BOD +2 Blessing = 12" in " ".join(fight.narration())


def test_an_effect_shows_in_the_odds():
    def chance(fight):
        return prompt_odds(fight.fight, views.EVERYTHING).options[0].chances

    weaker, dark = duel({"bod": 1}), duel()
    dark.gm("apply_effect", name="Darkness", modifier=-3)
    dark.gm("apply_effect", fighters=["ana"], name="Poison", damage="1d4")
    assert chance(dark) == chance(weaker) != chance(duel())


def test_an_effects_damage_comes_once_a_round_past_armour_and_can_end_the_fight():
    fight = duel({"armour": 5, "health": 7})
    fight.gm("apply_effect", fighters=["ana"], name="Poison", damage="1d4+1")
    fight.ana.chooses("end_turn", dice=[2])
    end_turns(fight, 1)
    fight.ana.chooses("end_turn", dice=[4])
    assert (fight.damage_to("ana"), fight.ana.out, fight.state.winner) == ([3, 5], "fallen", "blue")


def test_an_effect_on_the_scene_takes_in_latecomers_and_passes_as_the_round_closes():
    fight = duel()
    fight.gm("apply_effect", name="Smoke", favour=-1, damage=2, rounds=1)
    fight.gm("add_fighters", fighters=[{"id": "cy", "side": "blue", "at": [0, 1]}], dice=[1, 1])
    end_turns(fight, 2)
    fight.cy.chooses("flurry:ana", dice=[3, 3, 3])
    assert sources(fight.rolls("flurry")[0])["Smoke"] == -1
    assert ([fight.damage_to(f) for f in ("ana", "bo", "cy")], fight.state.effects) == (
        [[2]] * 3,
        (),
    )


def test_an_effect_is_replaced_and_lifted_by_its_name_in_any_case():
    fight = duel()
    fight.gm("apply_effect", fighters=["ana", "bo"], name="Marked")
    fight.gm("apply_effect", fighters=["ana"], name="marked", rounds=3)
    fight.gm("lift_effect", fighters=["bo"], name="MARKED")
    assert (rounds_left(fight, "ana"), rounds_left(fight, "bo")) == ({"marked": 3}, {})
    with pytest.raises(Refusal, match="not on the whole scene, but on Ana"):
        fight.gm("lift_effect", name="Marked")


def test_an_effect_runs_out_on_time_on_someone_who_is_out_and_does_them_no_harm():
    fight = four()
    fight.gm("apply_effect", fighters=["bo"], name="Poison", damage="1d4", rounds=1)
    fight.command("bo", "yield")
    end_turns(fight, 1)
    assert (fight.bo.effects, fight.damage_to("bo")) == ((), [])


def test_a_rewind_takes_an_effect_back():
    fight = duel()
    prompt = fight.prompt.id
    fight.gm("apply_effect", name="Darkness", modifier=-3)
    fight.gm("rewind", prompt=prompt)
    assert fight.state.effects == ()


def test_an_encounter_gives_effects_to_the_scene_a_name_or_a_side_or_prepares_them():
    effects = [
        {"name": "Dark", "favour": -1},
        {"name": "Drunk", "fighters": ["Blue"], "modifier": -2},
        {"name": "Lucky", "fighters": ["Ana"]},
        {"name": "Poison", "damage": "1D4", "prepared": True},
    ]
    fight = Ring(encounter("flurry", start=False, ana={}, bo={}, cy={}) | {"effects": effects})
    borne = [list(rounds_left(fight, each)) for each in (None, "ana", "bo", "cy")]
    assert borne == [["Dark"], ["Lucky"], ["Drunk"], ["Drunk"]]
    assert "The GM has an effect ready: Poison (1d4 damage a round)." in fight.narration()


def test_one_ruling_takes_several_fighters_and_the_end_waits_for_the_last():
    fight = duel()
    fight.gm("damage", fighters=["bo", "ana"], amount=20)
    assert (fight.state.status, fight.state.winner) == ("finished", None)


def test_damage_and_healing_take_dice_that_are_rolled_once_for_all():
    fight = four()
    fight.gm("damage", fighters=["ana", "bo", "cy"], amount="2d6 + 1", dice=[3, 4])
    fight.gm("heal", fighter="cy", amount="1d4", dice=[3])
    assert [each.health for each in fight.state.fighters.values()] == [12, 12, 15, 20]


def test_a_ruling_on_several_is_refused_whole():
    fight = four()
    with pytest.raises(Refusal):
        fight.gm("damage", fighters=["ana", "nobody"], amount=3)
    assert fight.ana.health == 20


@pytest.mark.parametrize("seed", range(12))
def test_after_any_reordering_everyone_goes_once_in_each_round(seed):
    fight, rng = four(), random.Random(seed)
    while fight.state.round < 4:
        if rng.random() < 0.5:
            fight.gm("set_order", order=rng.sample(["ana", "bo", "cy", "di"], 4))
        end_turns(fight, 1)
    turns = [(e.round, e.fighter) for _, e, _ in fight.logged if e.wire_name() == "turn_began"]
    assert sorted(turns[:-1]) == [(n, f) for n in (1, 2, 3) for f in ("ana", "bo", "cy", "di")]


def test_the_new_order_holds_for_the_rest_of_the_round_and_the_next():
    fight = four()
    end_turns(fight, 1)
    fight.gm("set_order", order=["di", "ana", "cy", "bo"])
    assert end_turns(fight, 7) == ["bo", "di", "cy", "di", "ana", "cy", "bo"]


def test_an_order_set_in_the_lobby_takes_the_place_of_initiative():
    fight = Ring(encounter("flurry", start=False, ana={}, bo={}))
    fight.gm("set_order", order=["bo", "ana"])
    fight.gm("start")
    assert end_turns(fight, 3) == ["bo", "ana", "bo"]


def test_an_order_must_list_everyone_once():
    with pytest.raises(Refusal, match="has Di nowhere"):
        four().gm("set_order", order=["ana", "bo", "cy"])


def test_editing_initiative_moves_a_fighter():
    fight = four()
    fight.gm("edit_sheet", fighter="di", sheet={"initiative": 5})
    assert (fight.di.initiative, end_turns(fight, 5)) == (19, ["ana", "di", "bo", "cy", "ana"])


def test_a_surprised_side_loses_its_first_round_and_cannot_hit_back_in_it():
    fight = four(surprised=["Blue"])
    fight.ana.chooses("move", hex=[-4, 0])
    assert end_turns(fight, 3) == ["ana", "ana", "bo"]
    assert fight.bo.condition_names == []


def test_something_else_waits_for_the_gm_who_may_call_for_a_check_and_rule():
    fight = duel()
    fight.ana.chooses("something_else", text="I swing from the chandelier")
    assert (fight.asks, "chandelier" in fight.prompt.question) == ((None, "ruling"), True)
    with pytest.raises(Refusal, match="someone else"):
        fight.command("ana", "answer", prompt=fight.prompt.id, option="go_on")
    fight.gm("answer", prompt=fight.prompt.id, option="check:bod", dice=SUCCESS)
    assert (fight.rolls()[-1].fighter, fight.rolls()[-1].outcome) == ("ana", "success")
    fight.gm("apply_condition", fighter="bo", condition="prone")
    assert fight.options == ["go_on", "check:bod"]
    fight.gm("answer", prompt=fight.prompt.id, option="go_on")
    assert fight.asks == ("bo", "turn")


def test_the_gm_may_hand_the_action_back():
    fight = duel()
    fight.ana.chooses("something_else", text="I fly")
    fight.gm("answer", prompt=fight.prompt.id, option="choose_again")
    assert (fight.asks, fight.options[0]) == (("ana", "turn"), "flurry:bo")


def test_the_tables_own_good_and_bad_things():
    sand = {"label": "Sand in the eyes", "effect": {"favour": -1, "rounds": 1}}
    winded = {"label": "Lose your breath", "effect": {"name": "Winded", "modifier": -2}}
    fight = duel(good_things=[sand], bad_things=[winded])
    fight.ana.chooses("flurry:bo", dice=[*SUCCESS, 1])
    assert fight.option("own:1").label == "Sand in the eyes"
    fight.ana.chooses("own:1")
    fight.bo.chooses("flurry:ana", dice=[*COMPLETE_FAILURE, 9])
    fight.bo.chooses("own:1")
    assert sources(fight.rolls("flurry")[-1])["Sand in the eyes"] == -1
    assert (fight.ana.effects, rounds_left(fight, "bo")) == ((), {"Winded": None})


def test_version_1_plays_as_it_did_and_says_what_it_lacks(monkeypatch):
    monkeypatch.setattr(rules, "RULESETS", [rules.exact("flurry", 1)])
    fight = duel()
    with pytest.raises(Refusal, match="Version 1 of Flurry has no effects"):
        fight.gm("apply_effect", name="Dark")
    fight.ana.chooses("something_else", text="I wave")
    assert fight.asks == ("bo", "turn")
