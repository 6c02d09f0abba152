"""Grab, Shove, Trip and Escape, and the conditions that they leave."""

import pytest

from tests.flurry.bouts import (
    COMPLETE_FAILURE,
    COMPLETE_SUCCESS,
    FAILURE,
    PARTIAL,
    SUCCESS,
    duel,
    end_turns,
    ended,
    melee,
    sources,
)

WORKED = {
    "grab:bo": lambda fight: fight.bo.has("grabbed"),
    "shove:bo": lambda fight: fight.bo.at == (2, 0),
    "trip:bo": lambda fight: fight.bo.has("prone"),
    "escape": lambda fight: not fight.ana.has("grabbed"),
}
each_manoeuvre = pytest.mark.parametrize("option", WORKED)


def attempt(option, dice):
    fight = duel()
    if option == "escape":
        fight.gm("apply_condition", fighter="ana", condition="grabbed", source="bo")
    fight.ana.chooses(option, dice)
    return fight


@each_manoeuvre
@pytest.mark.parametrize(
    ("dice", "works", "dazes", "next_asked"),
    [
        (COMPLETE_SUCCESS, True, True, ("bo", "turn")),
        (SUCCESS, True, False, ("bo", "turn")),
        (PARTIAL, False, False, ("ana", "partial_manoeuvre")),
        (FAILURE, False, False, ("bo", "turn")),
        (COMPLETE_FAILURE, False, False, ("ana", "bad_thing")),
    ],
)
def test_manoeuvres_share_one_table_of_outcomes(option, dice, works, dazes, next_asked):
    fight = attempt(option, dice)
    assert (WORKED[option](fight), fight.bo.has("dazed"), fight.asks) == (works, dazes, next_asked)


@each_manoeuvre
@pytest.mark.parametrize(
    ("choice", "works", "next_asked"),
    [("settle", False, ("bo", "turn")), ("press", True, ("ana", "bad_thing"))],
)
def test_a_partial_manoeuvre_works_only_at_the_price_of_a_bad_thing(
    option, choice, works, next_asked
):
    fight = attempt(option, PARTIAL)
    fight.ana.chooses(choice)
    assert (WORKED[option](fight), fight.asks) == (works, next_asked)


def test_escape_is_a_check_that_only_being_dazed_slights():
    fight = duel({"attack_favour": 3, "conditions": ["prone", "dazed"]}, {"shield": True})
    assert "escape" not in fight.options
    fight.gm("apply_condition", fighter="ana", condition="grabbed", source="bo")
    fight.ana.chooses("escape", dice=[3, 3, 9])
    assert sources(fight.rolls("escape")[0]) == {"BOD": 4, "Dazed": -1}


def test_one_can_escape_from_a_grabber_who_is_beyond_ones_own_reach():
    fight = duel(bo={"reach": 2, "at": [2, 0]})
    fight.gm("apply_condition", fighter="ana", condition="grabbed", source="bo")
    assert fight.options == ["escape", "end_turn", "something_else"]


@pytest.mark.parametrize(
    ("hands", "may"),
    [({"weapon": True}, True), ({"shield": True}, True), ({"weapon": True, "shield": True}, False)],
)
def test_a_grab_needs_a_free_hand(hands, may):
    assert ("grab:bo" in duel(ana=hands).options) == may


def test_a_fighter_holds_one_foe_and_is_held_by_one():
    fight = melee(ana={}, al={"side": "red", "at": [0, 1]}, bo={}, cy={"at": [1, -1]})
    fight.ana.chooses("grab:bo", SUCCESS)
    assert "flurry:bo" in fight.options
    assert "grab:bo" not in fight.options
    end_turns(fight, 3)
    assert "flurry:cy" in fight.options
    assert "grab:cy" not in fight.options


def test_a_grabbed_fighter_can_neither_move_nor_stand():
    fight = duel(bo={"conditions": ["prone"]})
    fight.ana.chooses("grab:bo", [*SUCCESS, 1])
    assert not {"move", "stand"} & set(fight.options)


def test_letting_go_costs_neither_action_nor_movement():
    fight = duel()
    fight.gm("apply_condition", fighter="bo", condition="grabbed", source="ana")
    fight.ana.chooses("release")
    assert ended(fight) == [("bo", "grabbed", "released")]
    assert {"flurry:bo", "move"} <= set(fight.options)


def test_a_grabber_lets_go_by_moving_even_within_reach():
    fight = duel()
    fight.ana.chooses("grab:bo", SUCCESS, keep_movement=True)
    fight.ana.chooses("move", hex=[0, 1])
    assert ended(fight) == [("bo", "grabbed", "released")]


@pytest.mark.parametrize(("reach", "held"), [(1, False), (2, True)])
def test_a_grab_lasts_only_within_the_grabbers_reach(reach, held):
    fight = duel(ana={"reach": reach})
    fight.ana.chooses("grab:bo", SUCCESS)
    fight.bo.chooses("shove:ana", SUCCESS)
    assert ended(fight) == ([] if held else [("bo", "grabbed", "out_of_reach")])


def test_a_grab_ends_when_the_grabber_falls():
    fight = duel(ana={"health": 1})
    fight.ana.chooses("grab:bo", SUCCESS)
    fight.bo.chooses("flurry:ana", [*SUCCESS, 1])
    assert ended(fight) == [("bo", "grabbed", "grabber_fallen")]


@pytest.mark.parametrize(
    ("blocked", "lands"), [([], (2, 0)), ([[2, 0]], (1, 1)), ([[2, 0], [1, 1]], (2, -1))]
)
def test_a_shove_goes_most_directly_away_and_then_to_the_lowest_q(blocked, lands):
    fight = duel(blocked=blocked)
    fight.ana.chooses("shove:bo", SUCCESS)
    assert fight.bo.at == lands


def test_a_shove_needs_a_free_hex_behind_the_foe():
    fight = melee({"board_radius": 1}, ana={}, bo={})
    assert "shove:bo" not in fight.options


def test_a_prone_foe_cannot_be_tripped():
    assert "trip:bo" not in duel(bo={"conditions": ["prone"]}).options


def test_dazed_lasts_to_the_end_of_the_next_turn_that_the_fighter_starts():
    fight = duel()
    fight.ana.chooses("trip:bo", COMPLETE_SUCCESS)
    assert fight.bo.has("dazed")
    fight.bo.chooses("end_turn")
    assert fight.bo.condition_names == ["prone"]


def test_being_dazed_again_in_ones_own_turn_keeps_the_later_ending():
    fight = duel(ana={"conditions": ["dazed"]})
    fight.gm("apply_condition", fighter="ana", condition="dazed")
    end_turns(fight, 2)
    assert fight.ana.condition_names == ["dazed"]
    end_turns(fight, 1)
    assert fight.ana.condition_names == []
