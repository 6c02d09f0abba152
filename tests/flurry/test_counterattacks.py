"""Counterattacks, and the movement that provokes them."""

import pytest

from haymaker.kernel import events
from haymaker.kernel.board import distance
from tests.flurry.bouts import (
    COMPLETE_FAILURE,
    FAILURE,
    PARTIAL,
    SUCCESS,
    duel,
    end_turns,
    ended,
    melee,
)


def provoke(fight):
    fight.ana.chooses("flurry:bo", COMPLETE_FAILURE)
    fight.ana.chooses("counterattack")
    return fight


def test_a_bad_thing_may_provoke_an_immediate_counterattack_which_is_a_whole_flurry():
    fight = provoke(duel())
    assert (fight.asks, fight.bo.condition_names) == (("bo", "counterattack"), ["counterattack"])
    fight.bo.chooses("counterattack", [*SUCCESS, 4])
    assert (fight.ana.health, fight.asks) == (16, ("bo", "good_thing"))
    assert (fight.bo.reaction, ended(fight)) == (False, [("bo", "counterattack", "taken")])


def test_a_declined_counterattack_keeps_the_reaction():
    fight = provoke(melee(ana={}, cy={"at": [5, 0]}, bo={}))
    fight.bo.chooses("decline")
    assert (fight.bo.reaction, ended(fight)) == (True, [("bo", "counterattack", "declined")])


def test_reactions_bound_a_chain_of_counterattacks():
    fight = provoke(duel())
    fight.bo.chooses("counterattack", COMPLETE_FAILURE)
    fight.bo.chooses("counterattack")
    fight.ana.chooses("counterattack", COMPLETE_FAILURE)
    assert (fight.asks, fight.options) == (("ana", "bad_thing"), ["open", "self_damage"])


def test_a_reaction_returns_at_the_start_of_the_fighters_own_turn():
    fight = provoke(melee(ana={}, cy={"at": [5, 0]}, bo={}))
    fight.bo.chooses("counterattack", FAILURE)
    assert not fight.bo.reaction
    fight.cy.chooses("end_turn")
    assert fight.bo.reaction


@pytest.mark.parametrize(
    ("bo", "dice"), [({"conditions": ["prone"]}, [1, 1, 1]), ({"at": [2, 0]}, [1, 1])]
)
def test_a_foe_who_is_prone_or_cannot_reach_is_offered_no_counterattack(bo, dice):
    fight = duel({"reach": 2}, bo)
    fight.ana.chooses("flurry:bo", dice)
    assert fight.options == ["open", "self_damage"]


def test_open_is_offered_even_when_it_will_expire_unused():
    fight = provoke(duel())
    fight.bo.chooses("counterattack", COMPLETE_FAILURE)
    fight.bo.chooses("open")
    assert (fight.asks, fight.bo.condition_names) == (("bo", "turn"), [])


def test_play_moves_on_when_a_counterattack_drops_an_attacker_who_owes_a_bad_thing():
    fight = melee(ana={"health": 3}, al={"side": "red", "at": [-3, 0]}, bo={})
    fight.ana.chooses("flurry:bo", PARTIAL)
    fight.ana.chooses("press", [1])
    fight.ana.chooses("trip", COMPLETE_FAILURE)
    fight.ana.chooses("counterattack")
    fight.bo.chooses("counterattack", [*SUCCESS, 3])
    assert (fight.ana.out, fight.asks) == ("fallen", ("al", "turn"))


def test_a_counterattack_is_lost_when_its_target_yields_and_so_ends_the_fight():
    fight = provoke(duel())
    fight.command("ana", "yield")
    assert (fight.state.winner, ended(fight)) == ("blue", [("bo", "counterattack", "lost")])


def test_the_gm_can_give_a_counterattack_in_the_middle_of_anything():
    fight = duel()
    fight.ana.chooses("flurry:bo", PARTIAL)
    fight.gm("apply_condition", fighter="bo", condition="counterattack", source="ana")
    fight.bo.chooses("counterattack", FAILURE)
    assert fight.asks == ("ana", "partial_success")


@pytest.mark.parametrize(
    ("ana", "farthest"), [({}, 5), ({"speed": 2}, 2), ({"conditions": ["prone"]}, 1)]
)
def test_a_fighter_moves_up_to_their_speed_or_crawls_one_hex(ana, farthest):
    hexes = duel(ana).option("move").needs.hex
    assert max(distance((0, 0), where) for where in hexes) == farthest
    assert not {(0, 0), (1, 0)} & set(hexes)


def test_a_fighter_with_no_speed_cannot_move():
    assert duel({"speed": 0}, {"at": [3, 0]}).options == ["end_turn", "something_else"]


def test_standing_up_takes_the_movement_and_leaves_the_action():
    fight = duel({"conditions": ["prone"]})
    fight.ana.chooses("stand")
    assert ended(fight) == [("ana", "prone", "stood_up")]
    assert fight.options[0] == "flurry:bo"
    assert "move" not in fight.options


def test_a_move_goes_round_what_is_in_the_way():
    fight = duel(bo={"at": [5, 0]}, blocked=[[1, 0]])
    fight.ana.chooses("move", hex=[2, 0])
    assert fight.events(events.FighterMoved)[0].path == ((0, 1), (1, 1), (2, 0))


def test_those_who_are_out_block_nothing():
    fight = melee(ana={}, bo={}, cy={})
    fight.command("bo", "yield")
    assert (1, 0) in fight.option("move").needs.hex


@pytest.mark.parametrize(("ana", "stops"), [({}, 4), ({"reach": 3}, 2), ({"speed": 1}, 1)])
def test_approach_is_the_default_and_stops_in_reach_or_at_full_speed(ana, stops):
    fight = duel(ana, {"at": [5, 0]})
    assert fight.prompt.default == "approach:bo"
    fight.ana.chooses("approach:bo")
    assert fight.ana.at == (stops, 0)


def test_a_foe_who_cannot_be_neared_cannot_be_approached():
    wall = [[1, -2], [1, -1], [1, 0], [1, 1]]
    assert "approach:bo" not in duel(bo={"at": [2, 0]}, blocked=wall, board_radius=2).options


def test_a_step_of_one_hex_provokes_nothing():
    fight = duel()
    fight.ana.chooses("move", hex=[-1, 0])
    assert fight.asks == ("ana", "turn")


def test_a_longer_move_provokes_each_foe_before_their_reach_is_left():
    fight = melee(ana={}, bo={}, cy={"at": [1, -1], "reach": 2}, al={"side": "red", "at": [0, 1]})
    fight.ana.chooses("move", hex=[-3, 0])
    assert (fight.asks, fight.ana.at) == (("bo", "counterattack"), (0, 0))
    fight.bo.chooses("counterattack", FAILURE)
    assert (fight.asks, fight.ana.at) == (("cy", "counterattack"), (-1, 0))
    fight.cy.chooses("decline")
    assert (fight.asks, fight.ana.at) == (("ana", "turn"), (-3, 0))


def test_a_move_that_stays_within_a_foes_reach_provokes_nothing():
    fight = duel(bo={"reach": 3})
    fight.ana.chooses("move", hex=[-2, 0])
    assert fight.asks == ("ana", "turn")


@pytest.mark.parametrize(("how", "at"), [("shove", (-1, 0)), ("trip", (0, 0)), ("grab", (0, 0))])
def test_a_mover_who_is_shoved_tripped_or_grabbed_stops(how, at):
    fight = duel()
    fight.ana.chooses("move", hex=[-3, 0])
    fight.bo.chooses("counterattack", [*SUCCESS, 1])
    fight.bo.chooses(how, SUCCESS)
    assert (fight.ana.at, fight.asks) == (at, ("ana", "turn"))


def test_a_mover_who_is_felled_stops():
    fight = duel({"health": 1})
    fight.ana.chooses("move", hex=[-3, 0])
    fight.bo.chooses("counterattack", [*SUCCESS, 1])
    assert (fight.ana.at, fight.state.winner) == ((0, 0), "blue")


def test_a_mover_who_takes_hold_of_someone_on_the_way_lets_go_by_moving_on():
    fight = duel({"reach": 3})
    fight.ana.chooses("move", hex=[-2, 0])
    fight.bo.chooses("counterattack", COMPLETE_FAILURE)
    fight.bo.chooses("counterattack")
    fight.ana.chooses("counterattack", [*SUCCESS, 1])
    fight.ana.chooses("grab", SUCCESS)
    assert (fight.ana.at, ended(fight)[-1]) == ((-2, 0), ("bo", "grabbed", "released"))
    assert end_turns(fight, 1) == ["ana"]
