"""The Flurry itself: its outcomes, its damage, and its Good and Bad Things."""

import pytest

from tests.flurry.bouts import (
    COMPLETE_FAILURE,
    COMPLETE_SUCCESS,
    FAILURE,
    PARTIAL,
    SUCCESS,
    duel,
    ended,
    melee,
)


@pytest.mark.parametrize(("reach", "apart"), [(1, 1), (1, 2), (2, 2), (2, 3), (3, 3), (3, 4)])
def test_a_flurry_targets_a_creature_within_reach(reach, apart):
    fight = duel(ana={"reach": reach}, bo={"at": [apart, 0]})
    assert ("flurry:bo" in fight.options) == (apart <= reach)


def test_a_blow_is_1d6_blunt():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=[*SUCCESS, 6])
    (roll,) = fight.rolls("damage")
    assert (roll.sides, roll.faces, roll.detail, roll.total) == (6, (6,), "blunt", 6)


def test_a_sheet_can_give_another_damage_die_and_type():
    fight = duel(ana={"damage_die": 12, "damage_type": "edged"})
    fight.ana.chooses("flurry:bo", dice=[*SUCCESS, 11])
    (roll,) = fight.rolls("damage")
    assert (roll.sides, roll.detail, fight.bo.health) == (12, "edged", 9)


def test_a_complete_success_deals_two_dice_and_allows_a_good_thing():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=[*COMPLETE_SUCCESS, 4, 2])
    assert fight.damage_to("bo") == [4, 2]
    assert fight.options == ["extra_blow", "grab", "shove", "trip", "none"]
    fight.ana.chooses("none")
    assert fight.asks == ("bo", "turn")


def test_a_success_deals_one_die_and_allows_a_good_thing_but_leaves_nobody_open():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=[*SUCCESS, 4])
    assert fight.damage_to("bo") == [4]
    assert fight.options == ["extra_blow", "grab", "shove", "trip", "none"]
    assert fight.bo.condition_names == []


def test_a_partial_success_is_chosen_before_any_damage_and_may_be_one_plain_blow():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=PARTIAL)
    assert (fight.options, fight.damage_to("bo")) == (["settle", "press"], [])
    fight.ana.chooses("settle", dice=[3])
    assert (fight.damage_to("bo"), fight.asks) == ([3], ("bo", "turn"))


def test_pressing_ones_luck_deals_a_die_then_a_good_thing_then_a_bad_thing_both_compulsory():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=PARTIAL)
    fight.ana.chooses("press", dice=[3])
    assert fight.options == ["extra_blow", "grab", "shove", "trip"]
    fight.ana.chooses("extra_blow", dice=[5])
    assert fight.options == ["open", "counterattack", "self_damage"]
    assert fight.damage_to("bo") == [3, 5]


def test_a_failure_does_nothing():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=FAILURE)
    assert (fight.bo.health, fight.ana.conditions, fight.asks) == (20, (), ("bo", "turn"))


def test_a_complete_failure_deals_no_damage_and_compels_a_bad_thing():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=COMPLETE_FAILURE)
    assert (fight.bo.health, fight.asks) == (20, ("ana", "bad_thing"))
    assert fight.options == ["open", "counterattack", "self_damage"]


def test_each_damage_die_is_applied_before_the_next_is_rolled():
    logged = duel().ana.chooses("flurry:bo", dice=[*COMPLETE_SUCCESS, 4, 2])
    names = [event.wire_name() for event in logged[3:7]]
    assert names == ["dice_rolled", "damage_taken", "dice_rolled", "damage_taken"]


def test_armour_slights_each_damage_die_separately():
    fight = duel(bo={"armour": 2})
    fight.ana.chooses("flurry:bo", dice=[*COMPLETE_SUCCESS, 6, 2, 4, 5, 6, 3])
    fight.ana.chooses("extra_blow", dice=[6, 6, 1])
    assert fight.damage_to("bo") == [2, 3, 1]


def test_nothing_but_armour_affects_a_damage_die():
    fight = duel(ana={"attack_favour": 1}, bo={"conditions": ["open"]})
    fight.ana.chooses("flurry:bo", dice=[8, 8, 1, 1, 4])
    assert fight.rolls("damage")[0].modifiers == ()


@pytest.mark.parametrize(
    ("good_thing", "conditions", "at"),
    [("grab", ["grabbed"], (1, 0)), ("shove", [], (2, 0)), ("trip", ["prone"], (1, 0))],
)
def test_a_good_thing_may_be_a_free_manoeuvre_with_its_own_attack_roll(good_thing, conditions, at):
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=[*SUCCESS, 1])
    fight.ana.chooses(good_thing, dice=SUCCESS)
    assert (fight.bo.condition_names, fight.bo.at) == (conditions, at)
    assert fight.asks == ("bo", "turn")


def test_a_good_thing_that_could_do_nothing_is_not_offered():
    behind = [[2, 0], [2, -1], [1, 1]]
    fight = duel({"weapon": True, "shield": True}, {"conditions": ["prone"]}, blocked=behind)
    fight.ana.chooses("flurry:bo", dice=[*SUCCESS, 1, 1])
    assert fight.options == ["extra_blow", "none"]


def test_a_bad_thing_may_leave_the_attacker_open_until_their_next_turn_starts():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=COMPLETE_FAILURE)
    fight.ana.chooses("open")
    assert fight.ana.condition_names == ["open"]
    fight.bo.chooses("end_turn")
    assert (fight.asks, ended(fight)) == (("ana", "turn"), [("ana", "open", "turn_began")])


def test_a_bad_thing_may_be_the_attackers_own_die_against_their_own_armour():
    fight = duel(ana={"damage_die": 8, "armour": 1}, bo={"armour": 3})
    fight.ana.chooses("flurry:bo", dice=COMPLETE_FAILURE)
    fight.ana.chooses("self_damage", dice=[8, 7])
    assert (fight.ana.health, fight.bo.health) == (13, 20)


def test_an_attacker_can_fell_themselves_and_lose():
    fight = duel(ana={"health": 2})
    fight.ana.chooses("flurry:bo", dice=COMPLETE_FAILURE)
    fight.ana.chooses("self_damage", dice=[2])
    assert (fight.ana.out, fight.state.winner) == ("fallen", "blue")


def test_once_the_target_has_fallen_no_more_is_rolled_or_offered():
    fight = melee(ana={}, bo={"health": 4}, cy={})
    fight.ana.chooses("flurry:bo", dice=[*COMPLETE_SUCCESS, 4])
    assert (fight.bo.out, fight.asks) == ("fallen", ("cy", "turn"))


def test_a_bad_thing_is_still_owed_after_the_last_foe_has_fallen():
    fight = duel(ana={"health": 1}, bo={"health": 1})
    fight.ana.chooses("flurry:bo", dice=PARTIAL)
    fight.ana.chooses("press", dice=[1])
    assert fight.options == ["open", "self_damage"]
    fight.ana.chooses("self_damage", dice=[1])
    assert (fight.state.status, fight.state.winner) == ("finished", None)


def test_a_free_actions_bad_thing_comes_before_and_on_top_of_the_flurrys():
    fight = duel()
    fight.ana.chooses("flurry:bo", dice=PARTIAL)
    fight.ana.chooses("press", dice=[1])
    fight.ana.chooses("trip", dice=COMPLETE_FAILURE)
    fight.ana.chooses("open")
    assert fight.asks == ("ana", "bad_thing")
    assert fight.options == ["counterattack", "self_damage"]


def test_a_decision_with_one_answer_is_logged_but_not_asked():
    fight = duel(bo={"conditions": ["prone"]})
    fight.gm("apply_condition", fighter="ana", condition="open")
    logged = fight.ana.chooses("flurry:bo", dice=[1, 1, 1, 5])
    choices = [(e.option, e.how) for e in logged if e.wire_name() == "option_chosen"]
    assert choices == [("flurry:bo", "answered"), ("self_damage", "only_option")]


def test_a_flurry_is_told_in_plain_english():
    fight = duel(ana={"bod": 5}, bo={"armour": 1, "shield": True})
    before = len(fight.logged)
    fight.ana.chooses("flurry:bo", dice=[9, 10, 7, 6, 2])
    fight.ana.chooses("trip", dice=[10, 10, 10])
    assert [line for line in fight.narration()[before:] if "server" not in line] == [
        "Ana chooses: Flurry at Bo.",
        "Ana rolls 3d10 for flurry against Bo: [9, (10), 7] "
        "(slight: target has a weapon or shield) +5 BOD = 21 (needs 13). Success.",
        "Ana rolls 2d6 for damage (blunt) against Bo: [(6), 2] (slight: armour).",
        "Bo takes 2 damage from Ana and has 18 health left.",
        "Ana is asked: Choose a Good Thing.",
        "Ana chooses: Trip, as a free action.",
        "Ana rolls 3d10 for trip against Bo: [10, 10, (10)] "
        "(slight: target has a weapon or shield) +5 BOD = 25 (needs 13). Complete Success.",
        "Bo is Prone from the Trip.",
        "Bo is Dazed from the Trip.",
        "Round 1: it is Bo's turn.",
        "Bo is asked: What do you do?",
    ]
