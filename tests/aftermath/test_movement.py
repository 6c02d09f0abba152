import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.rules.aftermath.events import ActionResolved, FighterStepped, WalkEnded
from tests.aftermath.bouts import (
    CHEST,
    FAILED,
    HIT,
    MISS,
    QUICK,
    SAVED,
    THIGH,
    TRAINED,
    duel,
    endings,
    fight,
    hold,
    now,
    terms,
)


def steps(ring):
    return [event.path[0] for event in ring.events(FighterStepped)]


def test_a_step_happens_at_once_and_sets_the_facing():
    ring = duel(bo={"bap": 10})
    ring.ana.chooses("move", hex=[-1, 0])
    assert (ring.ana.at, ring.ana.facing, ring.ana.actions_used) == ((-1, 0), 3, 0)
    assert (ring.asks, now(ring)) == (("bo", "turn"), (1, 10))


def test_a_longer_path_is_one_answer_walked_a_hex_a_phase():
    ring = duel()
    ring.ana.chooses("move", hex=[-3, 0])
    assert steps(ring) == [(-1, 0), (-2, 0), (-3, 0)]
    assert (ring.asks, now(ring)) == (("ana", "turn"), (1, 7))


def test_a_walk_goes_no_farther_than_the_turn_has_phases():
    ring = duel({"bap": 2})
    assert (-2, 0) in ring.option("move").needs.hex
    with pytest.raises(Refusal, match="not among the hexes"):
        ring.ana.chooses("move", hex=[-3, 0])


def test_a_walk_ends_if_its_goal_is_taken():
    ring = duel(bo={"bap": 9})
    ring.ana.chooses("move", hex=[-5, 0])
    ring.gm("move_fighter", fighter="bo", hex=[-5, 0])
    ring.bo.chooses("pass")
    assert (ring.ana.at, ring.asks, now(ring)) == ((-2, 0), ("ana", "turn"), (1, 8))


def test_being_attacked_ends_a_walk():
    ring = duel(bo=QUICK | {"at": [-2, 1]})
    ring.gm("apply_condition", fighter="bo", condition="prone")
    ring.ana.chooses("move", hex=[-5, 0])
    ring.bo.chooses("hand_blows:ana", dice=[MISS, MISS])
    assert (ring.events(WalkEnded)[0].cause, ring.asks) == ("attacked", ("ana", "turn"))


def test_an_approach_stops_two_hexes_off_from_where_a_combat_move_reaches():
    ring = duel(bo={"at": [6, 0]})
    ring.ana.chooses("approach:bo")
    assert (ring.ana.at, "approach:bo" in ring.options) == ((4, 0), False)
    ring.ana.chooses("grapple:bo", dice=[MISS])
    assert (ring.ana.at, ring.asks) == ((5, 0), ("ana", "turn"))


def test_an_approach_aims_afresh_in_each_phase():
    ring = duel(bo={"at": [6, 0], "bap": 10})
    ring.ana.chooses("approach:bo")
    ring.gm("move_fighter", fighter="bo", hex=[1, 4])
    ring.bo.chooses("pass")
    assert steps(ring) == [(1, 0), (1, 1), (1, 2)]


def test_an_approach_goes_round_what_blocks_the_combat_move():
    ring = duel(bo={"at": [2, 0]}, options={"blocked": [[1, 0]]})
    assert "kick:bo" not in ring.options
    ring.ana.chooses("approach:bo")
    assert "kick:bo" in ring.options


def test_the_prone_can_neither_step_nor_make_a_combat_move():
    ring = duel({"conditions": ["prone"]}, {"at": [2, 0]})
    assert ring.options == ["stand", "pass", "wait", "defend", "something_else"]


def test_a_fighter_turns_to_the_target_on_declaring_and_on_resolving():
    ring = fight(ana={"facing": 3}, bo={})
    ring.ana.chooses("kick:bo")
    assert ring.ana.facing == 0
    ring.gm("move_fighter", fighter="bo", hex=[0, 1])
    ring.bo.chooses("pass", dice=[MISS])
    assert ring.ana.facing == 5


def test_a_combat_move_is_made_as_the_attack_resolves_by_the_lowest_hex():
    ring = fight(ana={}, bo={"at": [1, 1]})
    ring.ana.chooses("kick:bo")
    assert ring.ana.at == (0, 0)
    ring.bo.chooses("pass", dice=[MISS])
    assert (ring.ana.at, ring.ana.stepped_in) == ((0, 1), None)


def test_a_named_hex_that_is_gone_gives_way_to_the_shortest_move():
    ring = fight(ana={}, bo={}, cy={"bap": 1, "at": [5, 0]})
    ring.ana.chooses("kick:bo", hex=[0, 1])
    ring.gm("move_fighter", fighter="cy", hex=[0, 1])
    ring.bo.chooses("pass", dice=[MISS])
    assert ring.ana.at == (0, 0)


def test_only_a_grapple_or_a_throw_may_enter_the_targets_hex():
    attacks = [option for option in duel().prompt.options if option.allows]
    assert [o.action for o in attacks if (1, 0) in o.allows.hex] == ["grapple", "throw"]


def test_a_hex_holds_two_at_most():
    ring = duel(cy=QUICK | TRAINED | {"side": "red", "at": [2, 0]})
    ring.ana.chooses("throw:bo")
    ring.cy.chooses("throw:bo", dice=[MISS, MISS])
    assert (ring.ana.at, ring.cy.at) == ((1, 0), (2, 0))


def test_within_one_hex_an_attack_is_from_the_front_and_nobody_turns():
    ring = duel(bo={"facing": 0})
    ring.ana.chooses("throw:bo", dice=[MISS])
    ring.ana.chooses("grapple:bo", dice=[MISS])
    entering, within = ring.rolls()
    assert ("from the rear", 10) in terms(entering)
    assert (within.needed, ring.ana.facing, ring.bo.facing) == (8, 0, 0)


def stepping_in(bo=None, **others):
    ring = duel({"at": [-1, 0]}, {"at": [1, 0]} | (bo or {}), **others)
    ring.ana.chooses("move", hex=[0, 0])
    return ring


@pytest.mark.parametrize(
    ("facing", "provoked"), [(facing, facing in (2, 3, 4)) for facing in range(6)]
)
def test_stepping_into_a_foes_front_hexes_gives_them_a_free_attack(facing, provoked):
    ring = stepping_in({"facing": facing})
    assert ring.asks == (("bo", "counterattack") if provoked else ("ana", "turn"))
    assert ring.bo.has("counterattack") == provoked


@pytest.mark.parametrize("attack", ["hand_blows:ana", "kick:ana"])
def test_a_free_attack_is_one_blow_with_no_second_try_and_costs_no_action(attack):
    ring = stepping_in()
    ring.bo.chooses(attack, dice=[MISS])
    assert ring.rolls()[0].needed == 10 - 3 - 2
    assert (ring.asks, ring.bo.actions_used) == (("ana", "turn"), 0)
    assert endings(ring, "counterattack") == ["taken"]


def test_a_free_attack_may_be_declined_and_with_full_hands_is_a_kick():
    ring = stepping_in({"holding": ["torch", "map"]})
    assert ring.options == ["kick:ana", "decline"]
    ring.bo.chooses("decline")
    assert endings(ring, "counterattack") == ["declined"]


def test_allies_and_the_prone_get_no_free_attack():
    ring = stepping_in({"conditions": ["prone"]}, cy={"side": "red", "at": [0, 1], "facing": 2})
    assert ring.asks == ("ana", "turn")


def test_neither_a_holder_nor_their_victim_gets_a_free_attack():
    ring = duel({"at": [-1, 0]}, {"at": [1, 0]}, cy={"at": [0, 1], "facing": 2})
    hold(ring, "choked", victim="cy", holder="bo")
    ring.ana.chooses("move", hex=[0, 0])
    assert ring.asks == ("ana", "turn")


def test_a_step_within_the_zone_does_not_enter_it():
    ring = duel()
    ring.ana.chooses("move", hex=[0, 1])
    assert ring.asks == ("ana", "turn")


def test_entering_a_zone_ends_the_walk():
    ring = duel({"at": [-3, 0]}, {"at": [0, -1], "facing": 4})
    ring.ana.chooses("move", hex=[3, 0])
    ring.bo.chooses("decline")
    assert (ring.ana.at, ring.asks) == ((-1, 0), ("ana", "turn"))


def test_a_free_attack_that_drops_the_walker_leaves_none_for_the_next_foe():
    ring = duel(
        {"at": [-1, 0], "damage": 24}, {"at": [1, 0]},
        cy={"at": [0, 1], "facing": 2}, di={"side": "red", "at": [-5, 0]},
    )  # fmt: skip
    ring.ana.chooses("move", hex=[0, 0])
    ring.bo.chooses("kick:ana", dice=[HIT, CHEST, 1])
    assert (ring.asks, endings(ring, "counterattack")) == (("bo", "turn"), ["taken"])


def test_an_attack_resolves_before_a_step_that_would_put_it_out_of_range():
    ring = fight(ana={}, bo={})
    ring.ana.chooses("hand_blows:bo")
    ring.bo.chooses("move", hex=[2, 0])
    assert ring.rolls() == []
    ring.bo.chooses("move", hex=[3, 0], dice=[MISS, MISS])
    assert (ring.events(ActionResolved)[0].early, ring.ana.at, ring.bo.at) == (True, (1, 0), (3, 0))
    assert (ring.asks, now(ring)) == (("ana", "turn"), (1, 4))


def test_someone_swept_as_they_step_away_goes_nowhere():
    ring = fight(ana=TRAINED, bo={"at": [2, 0]})
    ring.ana.chooses("throw:bo")
    ring.bo.chooses("move", hex=[3, 0], dice=[HIT, THIGH, FAILED, 4, SAVED])
    assert (ring.bo.at, steps(ring)) == ((2, 0), [])
