import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.referee.scheduled import next_scheduled
from tests.flurry.bouts import (
    COMPLETE_FAILURE,
    COMPLETE_SUCCESS,
    FAILURE,
    PARTIAL,
    SUCCESS,
    duel,
    end_turns,
    melee,
    sources,
)

SPEAR = {"weapons": "Spear 1d8+1 reach 2; Knife 1d4"}
BOW = {"weapons": "Bow 1d6 range 3 2h"}
DOG = {"body": "beast", "weapons": "Bite 1d4"}


def archery(ana=None, bo=None, apart=3, **options):
    return duel(BOW | {"at": [0, 0]} | (ana or {}), {"at": [apart, 0]} | (bo or {}), **options)


def test_a_strike_is_the_default_and_names_its_weapon():
    option = duel(SPEAR).prompt.options[0]
    assert (option.action, option.target, option.weapon) == ("strike", "bo", "Spear")


def test_a_strike_follows_the_flurrys_rows_with_the_weapons_damage():
    fight = duel(SPEAR, {"health": 40})
    fight.ana.chooses("strike:bo:1", dice=[*COMPLETE_SUCCESS, 8, 2])
    fight.ana.chooses("extra_blow", dice=[4])
    assert fight.damage_to("bo") == [9, 3, 5]


def test_pressing_a_strike_owes_a_bad_thing_with_the_weapons_die():
    fight = duel(SPEAR)
    fight.ana.chooses("strike:bo:1", dice=PARTIAL)
    fight.ana.chooses("press", dice=[1])
    fight.ana.chooses("extra_blow", dice=[1])
    fight.ana.chooses("self_damage", dice=[8])
    assert (fight.damage_to("bo"), fight.damage_to("ana")) == ([2, 2], [9])


def test_a_weapons_bonus_is_added_to_the_attack_roll():
    fight = duel({"weapons": "Rapier 1d6 bonus 2"})
    fight.ana.chooses("strike:bo:1", dice=FAILURE)
    assert (sources(fight.rolls("strike")[0]), fight.rolls("strike")[0].total) == (
        {"BOD": 4, "Rapier": 2},
        12,
    )


def test_a_long_weapon_reaches_farther_than_hands_but_not_through_a_wall():
    places = (SPEAR | {"at": [0, 0]}, {"at": [2, 0]})
    assert [o for o in duel(*places).options if o.endswith(("bo", "bo:1"))] == ["strike:bo:1"]
    assert "strike:bo:1" in duel(*places, terrain=[{"kind": "obstacle", "hexes": [[1, 0]]}]).options
    assert "strike:bo:1" not in duel(*places, terrain=[{"kind": "wall", "hexes": [[1, 0]]}]).options


@pytest.mark.parametrize(
    ("option", "bo", "slights"),
    [
        ("flurry:bo", SPEAR, 1),
        ("flurry:bo", SPEAR | {"holding": []}, 0),
        ("flurry:bo", DOG, 0),
        ("trip:bo", SPEAR, 1),
        ("strike:bo:1", SPEAR, 0),
        ("strike:bo:1", {"weapon": True}, 0),
        ("strike:bo:1", {"shield": True}, 1),
    ],
)
def test_a_held_weapon_slights_only_the_unarmed_and_a_shield_everyone(option, bo, slights):
    fight = duel(SPEAR, bo)
    fight.ana.chooses(option, dice=[3] * (2 + slights))
    assert fight.rolls()[-1].outcome == "failure"


def test_armour_slights_each_die_of_a_weapon_by_itself():
    fight = duel({"weapons": "Maul 2d6+1"}, {"armour": 1})
    fight.ana.chooses("strike:bo:1", dice=[*SUCCESS, 6, 5, 1, 2])
    assert [roll.total for roll in fight.rolls("damage")] == [5, 1]
    assert fight.damage_to("bo") == [7]


@pytest.mark.parametrize(
    ("dice", "damage", "conditions"),
    [
        ([*COMPLETE_SUCCESS, 3, 4], [3, 4], []),
        ([*SUCCESS, 5], [5], []),
        ([*PARTIAL, 6, 2], [2], []),
        (FAILURE, [], []),
        (COMPLETE_FAILURE, [], ["open"]),
    ],
)
def test_the_five_rows_of_a_shot(dice, damage, conditions):
    fight = archery()
    fight.ana.chooses("shoot:bo:1", dice=dice)
    assert (fight.damage_to("bo"), fight.ana.condition_names, fight.asks) == (
        damage,
        conditions,
        ("bo", "turn"),
    )


@pytest.mark.parametrize(
    ("setting", "term"),
    [
        ({"apart": 6}, "long range"),
        (
            {"terrain": [{"kind": "obstacle", "hexes": [[2, 0]], "label": "bar"}]},
            "cover from the bar",
        ),
        ({"blocked": [[1, 0]]}, "cover from an obstacle"),
        ({"bo": {"conditions": ["prone"]}}, "target Prone, at a distance"),
    ],
)
def test_what_slights_a_shot(setting, term):
    fight = archery(**setting)
    fight.ana.chooses("shoot:bo:1", dice=[3, 3, 3])
    assert sources(fight.rolls("shoot")[0]) == {"BOD": 4, term: -1}


def test_a_third_fighter_gives_cover():
    fight = melee(ana=BOW | {"at": [0, 0]}, bo={"at": [3, 0]}, cy={"at": [2, 0]})
    fight.ana.chooses("shoot:bo:1", dice=[3, 3, 3])
    assert sources(fight.rolls("shoot")[0])["cover from Cy"] == -1


def test_a_shot_needs_sight_and_carries_twice_its_range():
    assert "shoot:bo:1" not in archery(apart=7).options
    assert "shoot:bo:1" not in archery(terrain=[{"kind": "wall", "hexes": [[2, 0]]}]).options


def test_shooting_beside_a_foe_provokes_them_and_a_prone_target_there_is_a_favour():
    fight = archery(apart=1)
    fight.ana.chooses("shoot:bo:1")
    fight.bo.chooses("counterattack", dice=[3, 3, 3, *FAILURE])
    assert [roll.purpose for roll in fight.rolls()[2:]] == ["flurry", "shoot"]
    fight = archery(bo={"conditions": ["prone"]}, apart=1)
    fight.ana.chooses("shoot:bo:1", dice=[3, 3, 3])
    assert sources(fight.rolls("shoot")[0])["target Prone"] == 1


def test_a_weapon_with_shots_must_be_reloaded_with_the_turns_movement():
    fight = archery({"weapons": "Crossbow 1d6 range 8 shots 2"})
    for _ in range(2):
        fight.ana.chooses("shoot:bo:1", dice=FAILURE)
        end_turns(fight, 1)
    assert "shoot:bo:1" not in fight.options
    fight.ana.chooses("reload:1")
    assert ("shoot:bo:1" in fight.options, "move" in fight.options) == (True, False)


def test_a_thrown_weapon_lands_on_the_targets_hex_for_anyone_to_pick_up():
    fight = archery({"weapons": "Axe 1d6 range 3 thrown"})
    fight.ana.chooses("shoot:bo:1", dice=FAILURE)
    assert (fight.ana.sheet.weapons, [each.hex for each in fight.state.lying]) == ((), [(3, 0)])
    assert fight.option("ready:lying:1").label == "Pick up Ana's Axe"
    fight.bo.chooses("ready:lying:1")
    assert (fight.bo.sheet.holding, fight.state.lying) == (("Axe",), ())
    assert ("shoot:ana:1" in fight.options, "move" in fight.options) == (True, False)


def test_readying_takes_the_movement_and_puts_away_what_is_in_the_way():
    fight = duel({"weapons": "Bow 1d6 range 9 2h; Knife 1d4"})
    fight.ana.chooses("ready:2")
    assert (fight.ana.sheet.holding, fight.state.lying) == (("Knife",), ())
    assert (fight.options[0], "move" in fight.options, "ready:1" in fight.options) == (
        "strike:bo:2",
        False,
        False,
    )


def test_dropping_is_free_and_teeth_cannot_be_dropped():
    fight = duel(SPEAR, DOG)
    fight.ana.chooses("drop:1")
    assert {"flurry:bo", "move", "ready:lying:1"} <= set(fight.options)
    assert [each.hex for each in fight.state.lying] == [(0, 0)]
    end_turns(fight, 1)
    assert [o for o in fight.options if ":" in o] == [
        "strike:ana:1",
        "shove:ana",
        "trip:ana",
    ]


def test_a_dropped_crossbow_stays_empty():
    fight = archery({"weapons": "Crossbow 1d6 range 8 shots 1"})
    fight.ana.chooses("shoot:bo:1", dice=FAILURE, keep_movement=True)
    fight.ana.chooses("drop:1")
    fight.ana.chooses("ready:lying:1")
    end_turns(fight, 1)
    assert ("shoot:bo:1" in fight.options, "reload:1" in fight.options) == (False, True)


def test_a_disarm_is_a_manoeuvre_against_a_foe_who_holds_something():
    assert "disarm:bo" not in duel(bo=DOG).options
    fight = duel(bo=SPEAR)
    fight.ana.chooses("disarm:bo", dice=[10, 10, 10])
    assert (fight.bo.sheet.holding, fight.bo.condition_names) == ((), ["dazed"])
    assert [each.hex for each in fight.state.lying] == [(1, 0)]


def test_a_grab_needs_a_hand_that_holds_nothing():
    assert "grab:bo" in duel(SPEAR).options
    assert "grab:bo" not in duel(SPEAR | {"holding": ["Spear", "lantern"]}).options


def test_a_counterattack_may_use_a_ready_weapon_that_does_not_shoot():
    fight = duel(bo={"weapons": "Knife 1d4; Pistol 2d6 range 9", "holding": ["Knife", "Pistol"]})
    fight.ana.chooses("move", hex=[-3, 0])
    assert fight.options == ["strike:ana:1", "counterattack", "decline"]
    fight.bo.chooses("strike:ana:1", dice=[*SUCCESS, 4])
    assert fight.damage_to("ana") == [4]


def test_a_standing_order_can_name_a_strike_and_its_target():
    fight = duel(SPEAR)
    fight.command("ana", "set_orders", kind="turn", option="strike:bo")
    assert next_scheduled(fight.fight).answer.option == "strike:bo:1"


def test_health_stops_at_0():
    fight = duel(gm_ends=True)
    fight.gm("damage", fighter="bo", amount=25)
    fight.gm("heal", fighter="bo", amount=5)
    assert (fight.damage_to("bo"), fight.bo.health, fight.bo.out) == ([25], 5, None)


@pytest.mark.parametrize(("hours", "left"), [(7, 20), (8, 9), (16, 0)])
def test_eight_hours_of_rest_heal_half_of_the_most_health_rounded_up(hours, left):
    fight = duel({"health": 21})
    assert fight.fight.rules.rested(fight.ana.sheet, {"damage": 20}, hours * 60) == {"damage": left}


def test_a_bad_weapon_is_refused_in_mid_fight_and_nothing_changes():
    fight = duel(SPEAR)
    with pytest.raises(Refusal, match="Axe"):
        fight.gm("edit_sheet", fighter="ana", sheet={"weapons": "Axe"})
    assert fight.ana.sheet.holding == ("Spear",)


def test_the_sheets_weapon_flag_does_not_outlast_the_listed_weapon_that_it_stands_for():
    fight = duel({"weapon": True, "weapons": "Maul 2d6 2h"})
    fight.ana.chooses("drop:1")
    assert "ready:lying:1" in fight.options
    fight.ana.chooses("end_turn")
    fight.bo.chooses("flurry:ana", dice=FAILURE)
    assert sources(fight.rolls()[-1]) == {"BOD": 4}


@pytest.mark.parametrize(("option", "conditions"), [("ready:1", ["grabbed"]), ("ready:2", [])])
def test_a_grabber_who_fills_both_hands_lets_go(option, conditions):
    fight = duel({"weapons": "Knife 1d4; Maul 2d6 2h", "holding": []})
    fight.ana.chooses("grab:bo", dice=SUCCESS, keep_movement=True)
    fight.ana.chooses(option)
    assert fight.bo.condition_names == conditions


def test_a_door_that_is_shut_between_them_ends_a_grab():
    door = {"kind": "door", "hexes": [[1, 0]], "open": True}
    fight = duel({"reach": 2, "at": [0, 0]}, {"at": [2, 0]}, terrain=[door])
    fight.ana.chooses("grab:bo", dice=SUCCESS, keep_movement=True)
    fight.ana.chooses("shut_door:1,0")
    assert fight.bo.condition_names == []
