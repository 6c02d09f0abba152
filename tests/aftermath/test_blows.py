import pytest

from haymaker.kernel import events
from tests.aftermath.bouts import (
    CHEST,
    CRITICAL,
    FAILED,
    HIT,
    MISS,
    SAVED,
    SKULL,
    dice_of,
    duel,
    endings,
    now,
    pass_until_turn,
    terms,
)


def test_two_free_hands_make_two_attacks_and_the_off_hand_is_averaged():
    ring = duel({"offhand": 7})
    ring.ana.chooses("hand_blows:bo", dice=[HIT, CHEST, 3, HIT, CHEST, 2])
    assert [roll.needed for roll in ring.rolls("hand_blows")] == [12 - 4, 9 - 4]
    assert [dice_of(roll) for roll in ring.rolls("damage")] == [(1, 6), (1, 6)]
    assert ring.damage_to("bo") == [3, 2]


def test_the_off_hand_is_never_better_than_the_bcs():
    ring = duel({"offhand": 20})
    ring.ana.chooses("hand_blows:bo", dice=[MISS, MISS])
    assert [roll.needed for roll in ring.rolls()] == [8, 8]


def test_a_single_free_hand_is_the_off_hand():
    ring = duel({"holding": ["torch"]})
    ring.ana.chooses("hand_blows:bo", dice=[MISS])
    assert ("off hand", -2) in terms(ring.rolls()[0])


def test_with_both_hands_full_only_the_kicks_are_left():
    ring = duel({"holding": ["torch", "map"]})
    assert ring.options[:3] == ["kick:bo", "leaping_kick:bo", "pass"]


def test_the_untrained_have_only_hand_blows_and_the_kick():
    assert duel({"unarmed_combat": 0}).options[:3] == ["hand_blows:bo", "kick:bo", "pass"]


@pytest.mark.parametrize(
    ("action", "dice", "bcs"),
    [
        ("hand_blows", [MISS, MISS], 16),
        ("kick", [MISS], 16),
        ("leaping_kick", [MISS], 12),
        ("grapple", [MISS], 12),
        ("throw", [MISS], 12),
    ],
)
def test_brawling_serves_only_for_hand_blows_and_the_kick(action, dice, bcs):
    ring = duel({"brawling": 80})
    ring.ana.chooses(f"{action}:bo", dice=dice)
    assert terms(ring.rolls(action)[0])[0] == ("BCS", bcs)


def test_no_second_blow_falls_on_someone_whom_the_first_dropped():
    ring = duel(bo={"damage": 24}, cy={})
    ring.ana.chooses("hand_blows:bo", dice=[HIT, CHEST, 1])
    assert (ring.bo.out, ring.asks) == ("unconscious", ("ana", "turn"))


@pytest.mark.parametrize(("d100", "damage"), [(SKULL, 0), (CHEST, 3), (100, 5)])
def test_the_armour_of_the_location_comes_off_the_damage(d100, damage):
    ring = duel(bo={"armour": {"1": 9, "4-12": {"value": 2, "rigid": True}}})
    ring.ana.chooses("kick:bo", dice=[HIT, d100, 5])
    assert ring.damage_to("bo") == [damage]


@pytest.mark.parametrize(
    ("d20", "damage", "lethal"), [(HIT, 3, 0), (HIT, 4, 1), (HIT, 7, 1), (CRITICAL, 7, 3)]
)
def test_a_quarter_of_a_blow_is_lethal_and_half_of_a_critical(d20, damage, lethal):
    ring = duel()
    ring.ana.chooses("kick:bo", dice=[d20, CHEST, damage])
    assert ring.bo.wounds == {"subdual": damage - lethal, "lethal": lethal}


def test_a_high_effect_die_adds_its_bonus():
    ring = duel({"str": 45})
    ring.ana.chooses("kick:bo", dice=[HIT, CHEST, 3, 4])
    assert ring.damage_to("bo") == [3 + 4 + 2]


def test_a_kick_is_one_attack_a_group_higher():
    ring = duel()
    ring.ana.chooses("kick:bo", dice=[HIT, CHEST, 10])
    assert dice_of(ring.rolls("damage")[0]) == (1, 10)
    assert (ring.asks, ring.ana.condition_names) == (("ana", "turn"), [])


def test_a_missed_kick_may_be_tried_once_more_at_average_bcs_for_the_loss_of_wda():
    ring = duel({"unarmed_combat": 75})
    ring.ana.chooses("kick:bo", dice=[MISS])
    assert (ring.asks, ring.options) == (("ana", "second_kick"), ["try_again", "decline"])
    ring.ana.chooses("try_again", dice=[MISS])
    assert ring.rolls()[1].needed == 7 - 4
    ring.ana.chooses("pass")
    ring.bo.chooses("kick:ana", dice=[MISS])
    assert terms(ring.rolls()[2]) == [("BCS", 10), ("CDA", -1)]


def test_a_second_kick_that_hits_does_a_kicks_damage_and_still_costs_the_guard():
    ring = duel()
    ring.ana.chooses("kick:bo", dice=[MISS])
    ring.ana.chooses("try_again", dice=[HIT, CHEST, 9])
    assert (ring.damage_to("bo"), ring.ana.condition_names) == ([9], ["open"])


def test_declining_the_second_kick_keeps_the_guard():
    ring = duel()
    ring.ana.chooses("kick:bo", dice=[MISS])
    ring.ana.chooses("decline")
    assert ring.ana.condition_names == []


def kicked_twice(**ana):
    ring = duel(ana)
    ring.ana.chooses("kick:bo", dice=[MISS])
    ring.ana.chooses("try_again", dice=[MISS])
    return ring


def test_the_guard_comes_back_with_the_next_action_to_resolve():
    ring = kicked_twice(pca=1)
    ring.ana.chooses("wait")
    assert ring.ana.has("open")
    ring.ana.chooses("grapple:bo", dice=[MISS])
    assert endings(ring, "open") == ["action_resolved"]


def test_kicking_twice_again_leaves_the_kicker_open_again():
    ring = kicked_twice()
    ring.ana.chooses("kick:bo", dice=[MISS])
    ring.ana.chooses("try_again", dice=[MISS])
    assert ring.ana.condition_names == ["open"]


def test_without_an_action_the_guard_comes_back_as_the_next_turn_closes():
    ring = kicked_twice()
    pass_until_turn(ring, 2)
    assert ring.ana.has("open")
    pass_until_turn(ring, 3)
    assert endings(ring, "open") == ["combat_turn_closed"]


def test_a_leaping_kick_is_one_attack_two_groups_higher():
    ring = duel(bo={"at": [2, 0]})
    ring.ana.chooses("leaping_kick:bo", dice=[HIT, CHEST, 5, 6])
    assert (dice_of(ring.rolls("damage")[0]), ring.damage_to("bo")) == ((2, 6), [11])
    ring.ana.chooses("leaping_kick:bo", dice=[MISS])
    assert ring.asks == ("ana", "turn")


@pytest.mark.parametrize(
    ("apart", "path"),
    [(2, [(1, 0)]), (3, [(1, 0), (2, 0)]), (4, [(1, 0), (2, 0), (3, 0)])],
)
def test_a_combat_move_and_a_two_metre_leap_need_no_run_up_and_draw_no_free_attack(apart, path):
    ring = duel(bo={"at": [apart, 0]})
    ring.ana.chooses("leaping_kick:bo", dice=[MISS])
    assert [list(move.path) for move in ring.events(events.FighterMoved)] == [path]
    assert (ring.asks, ring.ana.stepped_in) == (("ana", "turn"), None)


def test_five_hexes_is_too_far_to_leap():
    assert "leaping_kick:bo" not in duel(bo={"at": [5, 0]}).options


@pytest.mark.parametrize("blocked", [[1, 0], [2, 0], [3, 0]])
def test_every_hex_of_a_leap_must_be_free(blocked):
    ring = duel(bo={"at": [4, 0]}, options={"blocked": [blocked]})
    assert "leaping_kick:bo" not in ring.options


def test_a_leap_goes_in_a_straight_line():
    bent = {"blocked": [[1, 0], [1, 1]]}
    assert "leaping_kick:bo" not in duel(bo={"at": [3, 1]}, options=bent).options
    assert "leaping_kick:bo" in duel(bo={"at": [3, 1]}, options={"blocked": [[1, 0]]}).options


def test_a_declared_leap_has_no_wda_and_double_cda_until_its_phase_ends():
    ring = duel({"pca": 2}, {"bap": 9, "pca": 1})
    ring.ana.chooses("leaping_kick:bo")
    assert ring.ana.condition_names == ["open", "leaping"]
    ring.bo.chooses("kick:ana", dice=[MISS, MISS])
    assert terms(ring.rolls("kick")[0]) == [("BCS", 10), ("CDA doubled by a leap", -2)]
    ring.bo.chooses("decline")
    assert (now(ring), ring.ana.condition_names) == ((1, 8), [])


def test_the_leaps_doubling_replaces_that_of_a_step():
    ring = duel({"pca": 3, "at": [-2, 0]}, {"bap": 9, "pca": 1, "at": [1, 0]})
    ring.ana.chooses("move", hex=[-1, 0])
    ring.ana.chooses("leaping_kick:bo")
    ring.bo.chooses("kick:ana", dice=[MISS])
    assert ring.rolls()[0].needed == 10 - 2


def test_an_aborted_leap_keeps_its_defence_to_the_end_of_that_phase():
    ring = duel({"pca": 5}, {"bap": 9})
    ring.ana.chooses("leaping_kick:bo")
    ring.gm("apply_condition", fighter="ana", condition="choked", source="bo")
    assert (ring.ana.declared, ring.ana.has("leaping")) == (None, True)
    ring.bo.chooses("wait")
    assert ring.ana.condition_names == ["choked"]


def test_open_lasts_while_any_of_its_causes_does():
    ring = duel({"pca": 2}, {"bap": 9})
    ring.ana.chooses("leaping_kick:bo")
    ring.gm("apply_condition", fighter="ana", condition="open")
    ring.gm("apply_condition", fighter="ana", condition="prone")
    ring.bo.chooses("wait")
    assert [(c.name, c.cause) for c in ring.ana.conditions] == [("open", "gm"), ("prone", "gm")]


@pytest.mark.parametrize(("armour", "damage"), [("2 rigid", 4), ("2", 9), ("7 rigid", 0)])
def test_rigid_armour_halves_a_leaping_kick_before_its_value_comes_off(armour, damage):
    ring = duel(bo={"armour": armour})
    ring.ana.chooses("leaping_kick:bo", dice=[HIT, CHEST, 5, 6])
    assert ring.damage_to("bo") == [damage]


@pytest.mark.parametrize(
    ("penalty", "apart", "needed"), [(False, 4, 8), (True, 2, 7), (True, 3, 6), (True, 4, 6)]
)
def test_a_fight_may_charge_for_each_hex_leapt(penalty, apart, needed):
    ring = duel(bo={"at": [apart, 0]}, options={"leap_penalty": penalty})
    ring.ana.chooses("leaping_kick:bo", dice=[MISS])
    assert ring.rolls()[0].needed == needed


@pytest.mark.parametrize(("damage", "out"), [(4, None), (5, "unconscious")])
def test_damage_beyond_drt_is_unconsciousness(damage, out):
    ring = duel(bo={"damage": 10, "wounds": {"lethal": 10}})
    ring.ana.chooses("kick:bo", dice=[HIT, CHEST, damage])
    assert (ring.bo.out, ring.state.winner) == (out, out and "red")


@pytest.mark.parametrize(("damage", "out"), [(5, "unconscious"), (6, "dead")])
def test_lethal_damage_beyond_drt_and_the_health_group_is_death(damage, out):
    ring = duel(bo={"wounds": {"lethal": 24}})
    ring.ana.chooses("kick:bo", dice=[CRITICAL, CHEST, damage])
    assert ring.bo.condition_names == [out]


@pytest.mark.parametrize(
    ("dice", "out"), [([6], None), ([7, 6], None), ([7, 7], "unconscious"), ([7, SAVED], None)]
)
def test_a_blow_beyond_the_shock_factor_calls_for_a_health_save(dice, out):
    ring = duel(bo={"shock_factor": 5, "armour": 1})
    ring.ana.chooses("kick:bo", dice=[HIT, CHEST, *dice])
    assert ring.bo.out == out


@pytest.mark.parametrize(("hlh", "face", "out"), [(1, SAVED, None), (74, FAILED, "unconscious")])
def test_a_save_always_succeeds_on_one_and_fails_on_twenty(hlh, face, out):
    ring = duel(bo={"shock_factor": 5, "hlh": hlh})
    ring.ana.chooses("kick:bo", dice=[HIT, CHEST, 6, face])
    assert [(c.name, c.cause) for c in ring.bo.conditions] == [(out, "system_shock")] * bool(out)
