import pytest

from haymaker.rules.aftermath.events import ActionAborted, ForceApplied, GrappleSlipped
from tests.aftermath.bouts import (
    CRITICAL,
    FAILED,
    FOREARM,
    HIP,
    HIT,
    MISS,
    QUICK,
    SKULL,
    duel,
    endings,
    hold,
    now,
    pass_until_turn,
    terms,
)

PRONE = {"conditions": ["prone"]}
# With BCS 12, the faces 1 to 6 give a force of 2, 3, 5, 6, 8 and 10.


def grappled(d100, *dice, ana=None, bo=None, options=None, **others):
    ring = duel(ana, bo, options, **others)
    ring.ana.chooses("grapple:bo", dice=[HIT, d100, *dice])
    return ring


def forces(ring):
    return [event.force for event in ring.events(ForceApplied)]


def test_a_grapple_is_one_attempt_an_action():
    ring = duel()
    ring.ana.chooses("grapple:bo", dice=[MISS])
    assert (ring.asks, now(ring), ring.bo.hold) == (("ana", "turn"), (1, 9), None)


@pytest.mark.parametrize(
    ("location", "pins", "taken"),
    [
        (1, [10, 12], "choked"),
        (3, [10, 12], "choked"),
        (4, [10, 12], None),
        (9, [10, 12], None),
        (10, [10, 12], "pinned"),
        (12, [10, 12], "pinned"),
        (13, [10, 12], "limblocked"),
        (30, [10, 12], "limblocked"),
        (4, [4, 12], "pinned"),
        (9, [4, 12], "pinned"),
    ],
)
def test_the_location_decides_the_hold(location, pins, taken):
    options = {"hit_locations": [[1, 100, location]], "pin_locations": pins}
    ring = grappled(50, *[1] * bool(taken), bo=PRONE, options=options)
    assert (ring.bo.hold and (ring.bo.hold.name, ring.bo.hold.source)) == (taken and (taken, "ana"))


@pytest.mark.parametrize(
    ("score", "face", "force"), [(60, 4, 6), (60, 6, 10), (50, 3, 5), (100, 6, 12)]
)
def test_force_is_the_effect_die_times_one_and_a_twentieth_of_bcs(score, face, force):
    ring = grappled(FOREARM, face, ana={"unarmed_combat": score})
    assert forces(ring) == ring.damage_to("bo") == [force]


def test_force_uses_the_sheets_bcs_even_when_dazed():
    assert forces(grappled(FOREARM, 6, ana={"conditions": ["dazed"]})) == [10]


def test_a_holds_damage_is_subdual_less_armour_even_on_a_critical():
    ring = duel(bo={"armour": {"27": 3}})
    ring.ana.chooses("grapple:bo", dice=[CRITICAL, FOREARM, 6])
    assert ring.bo.wounds == {"subdual": 7, "lethal": 0}


def test_a_grapple_or_a_throw_needs_both_hands():
    assert not {"grapple:bo", "throw:bo"} & set(duel({"holding": ["torch"]}).options)


@pytest.mark.parametrize(("victim", "holder"), [("bo", "cy"), ("cy", "bo"), ("ana", "cy")])
def test_nobody_in_a_hold_grapples_or_throws_or_is_grappled_or_thrown(victim, holder):
    ring = duel(cy={"at": [0, 1]})
    hold(ring, "choked", victim, holder)
    assert not {"grapple:bo", "throw:bo"} & set(ring.options)


def test_landing_a_hold_aborts_the_victims_action():
    ring = duel(bo={"bap": 11})
    ring.bo.chooses("kick:ana")
    ring.ana.chooses("grapple:bo", dice=[HIT, FOREARM, 1])
    assert [(e.fighter, e.action) for e in ring.events(ActionAborted)] == [("bo", "kick")]
    assert (ring.asks, now(ring)) == (("bo", "turn"), (1, 9))


@pytest.mark.parametrize(("hlh", "out"), [(10, None), (9, "unconscious")])
def test_a_choke_beyond_health_is_system_shock_before_armour_and_with_no_save(hlh, out):
    ring = grappled(SKULL, 6, bo={"hlh": hlh, "armour": 4, "shock_factor": 1})
    assert (ring.damage_to("bo"), ring.bo.out) == ([6], out)


def test_tightening_a_choke_rolls_its_force_afresh():
    ring = grappled(SKULL, 5)
    assert ring.options == ["tighten", "pass", "wait", "release"]
    ring.ana.chooses("tighten", dice=[5])
    assert (ring.damage_to("bo"), ring.bo.out) == ([8, 8], None)


def test_a_fight_may_compare_the_running_total_of_a_hold():
    ring = grappled(SKULL, 5, options={"hold_totals": True})
    ring.ana.chooses("tighten", dice=[3])
    assert (ring.damage_to("bo"), ring.bo.out) == ([8, 5], "unconscious")


def test_the_running_total_starts_again_with_each_hold():
    ring = grappled(SKULL, 5, options={"hold_totals": True})
    ring.ana.chooses("release")
    ring.ana.chooses("grapple:bo", dice=[HIT, SKULL, 5])
    assert (ring.ana.force, ring.bo.out) == (8, None)


def test_a_pin_on_someone_standing_is_a_miss():
    ring = grappled(HIP)
    assert (ring.events(GrappleSlipped)[0].cause, ring.bo.hold) == ("target_not_prone", None)


@pytest.mark.parametrize(("strength", "motionless"), [(8, False), (7, True)])
def test_a_pin_does_no_damage_but_force_beyond_strength_holds_motionless(strength, motionless):
    ring = grappled(HIP, 5, bo=PRONE | {"str": strength})
    assert (ring.damage_to("bo"), ring.bo.has("motionless")) == ([], motionless)
    assert ring.state.winner == ("red" if motionless else None)


def test_someone_motionless_takes_no_actions_until_the_hold_ends():
    ring = grappled(HIP, 6, bo=PRONE | {"str": 5}, cy={"at": [5, 0]})
    ring.cy.chooses("pass")
    assert (now(ring), ring.options) == ((2, 10), ["pass", "wait", "release"])
    ring.ana.chooses("release")
    assert ring.bo.condition_names == ["prone"]
    ring.ana.chooses("pass")
    assert ring.asks == ("bo", "turn")


def test_tightening_a_pin_can_hold_the_victim_motionless_and_cost_them_their_action():
    ring = grappled(HIP, 1, bo=PRONE | {"str": 9, "bap": 9}, cy={"at": [5, 0]})
    ring.ana.chooses("tighten")
    ring.bo.chooses("escape", dice=[6])
    assert (ring.bo.has("motionless"), ring.bo.declared) == (True, None)


@pytest.mark.parametrize(
    ("strength", "totals", "offered"), [(9, False, True), (10, False, False), (10, True, True)]
)
def test_tighten_is_not_offered_on_a_pin_that_cannot_succeed(strength, totals, offered):
    ring = duel(bo={"str": strength}, options={"hold_totals": totals})
    hold(ring, "pinned")
    assert ring.prompt.default == ("tighten" if offered else "pass")
    assert ("tighten" in ring.options) == offered


def test_a_limblock_does_its_damage_again_in_each_later_turn():
    ring = grappled(FOREARM, 1, bo={"armour": {"27": 1}})
    assert "tighten" not in ring.options
    pass_until_turn(ring, 2)
    assert ring.damage_to("bo") == [1]
    pass_until_turn(ring, 3, dice=[3])
    pass_until_turn(ring, 4, dice=[4])
    assert ring.damage_to("bo") == [1, 4, 5]


def test_a_limblock_that_drops_the_last_foe_ends_the_fight_in_the_bookkeeping():
    ring = grappled(FOREARM, 1, bo={"damage": 22})
    pass_until_turn(ring, 3, dice=[1])
    assert (now(ring), ring.state.winner) == ((2, 0), "red")


def test_a_limblock_beyond_the_shock_factor_calls_for_a_save():
    assert grappled(FOREARM, 6, FAILED, bo={"shock_factor": 9}).bo.out == "unconscious"


@pytest.mark.parametrize(("d100", "kept"), [(FOREARM, ()), (SKULL, ("knife", "torch"))])
def test_only_a_limblock_makes_the_victim_drop_what_they_hold(d100, kept):
    assert grappled(d100, 1, bo={"holding": ["knife", "torch"]}).bo.sheet.holding == kept


def test_a_limblocked_victim_is_walked_a_hex_a_phase_and_nobody_gets_a_free_attack():
    ring = grappled(FOREARM, 1, cy={"at": [0, 2], "facing": 2})
    ring.ana.chooses("walk", hex=[0, 1])
    assert (ring.ana.at, ring.bo.at, now(ring)) == ((0, 1), (1, 1), (1, 8))
    ring.ana.chooses("walk", hex=[1, 1])
    assert (ring.ana.at, ring.bo.at, ring.asks) == ((1, 1), (2, 1), ("ana", "turn"))


def test_a_victim_is_walked_only_where_there_is_room_for_both():
    ring = grappled(FOREARM, 1, options={"blocked": [[2, 0], [-1, 0]]})
    assert ring.option("walk").needs.hex == ((-1, 1), (0, -1), (0, 1), (1, -1))


@pytest.mark.parametrize("fallen", ["ana", "bo"])
def test_both_must_be_standing_to_walk(fallen):
    ring = duel(**{fallen: PRONE})
    hold(ring, "limblocked")
    assert ring.options == ["pass", "wait", "release"]


def test_a_holder_with_nothing_to_do_is_asked_only_in_their_first_phase():
    ring = duel(bo=PRONE)
    hold(ring, "limblocked")
    ring.ana.chooses("wait")
    assert (ring.asks, now(ring)) == (("bo", "turn"), (1, 1))
    ring.bo.chooses("wait")
    assert (ring.asks, now(ring)) == (("ana", "turn"), (2, 10))


def test_letting_go_is_free():
    ring = grappled(SKULL, 1)
    ring.ana.chooses("release")
    assert (now(ring), ring.prompt.default, ring.bo.hold) == ((1, 9), "hand_blows:bo", None)


def held(**ana):
    ring = duel(ana)
    hold(ring, "choked", victim="ana", holder="bo")
    return ring


def test_a_victim_may_strike_kick_or_escape_but_not_move_or_stand():
    ring = held(**PRONE)
    assert ring.options == ["hand_blows:bo", "kick:bo", "escape", "pass", "wait", "something_else"]
    assert held().option("kick:bo").allows.hex == ((0, 0),)


def test_a_victim_strikes_with_their_best_free_hand_only():
    ring = held()
    ring.ana.chooses("hand_blows:bo", dice=[MISS])
    assert [roll.detail for roll in ring.rolls()] == ["main hand"]


@pytest.mark.parametrize(
    ("ana", "base", "needed"),
    [
        ({}, "BCS", 12),
        ({"str": 27}, "STR AST", 13),
        ({"conditions": ["dazed"], "str": 14}, "STR AST", 7),
    ],
)
def test_escape_takes_the_better_of_bcs_and_the_strength_save(ana, base, needed):
    ring = held(**ana)
    ring.ana.chooses("escape", dice=[needed + 1])
    assert (terms(ring.rolls()[0]), ring.ana.has("choked")) == ([(base, needed)], True)
    ring.ana.chooses("escape", dice=[needed])
    assert endings(ring, "choked") == ["escape"]


def test_a_tightening_is_lost_if_the_victim_escapes_first():
    ring = duel({"pca": 3}, QUICK)
    hold(ring, "choked")
    ring.ana.chooses("tighten")
    ring.bo.chooses("escape", dice=[1])
    ring.bo.chooses("pass")
    assert [(e.fighter, e.cause) for e in ring.events(ActionAborted)] == [
        ("ana", "no_longer_possible")
    ]


def test_a_hold_ends_when_its_holder_is_knocked_out():
    ring = duel(bo={"damage": 24}, cy={"at": [5, 0]})
    hold(ring, "choked", victim="ana", holder="bo")
    ring.ana.chooses("kick:bo", dice=[HIT, HIP, 1])
    assert endings(ring, "choked") == ["holder_unconscious"]
