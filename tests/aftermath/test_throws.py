import pytest

from haymaker.rules.aftermath.events import ActionAborted, ThrowResolved
from tests.aftermath.bouts import (
    CHEST,
    CRITICAL,
    FAILED,
    HIT,
    MISS,
    SAVED,
    THIGH,
    TRAINED,
    dice_of,
    duel,
    now,
    terms,
)

STRONG = {"str": 20}
"""An Effect Die of 1d10."""
HERE = [0, 0]


def thrown(ring, effect, *, deft=FAILED, strong=FAILED, then=(), hex=HERE):
    extras = {"hex": hex} if hex else {}
    ring.ana.chooses("throw:bo", dice=[HIT, CHEST, deft, strong, effect, *then], **extras)
    return ring


def swept(ring, effect, *then, deft=FAILED):
    ring.ana.chooses("throw:bo", dice=[HIT, THIGH, deft, effect, *then], hex=HERE)
    return ring


def result(ring):
    (event,) = ring.events(ThrowResolved)
    return event.row, event.effect


def landings(ring):
    return {option.id: option.allows.hex[0] for option in ring.prompt.options}


def test_a_throw_enters_the_targets_hex_if_it_can_and_gains_one_there():
    ring = duel()
    ring.ana.chooses("throw:bo", dice=[MISS])
    assert ring.ana.at == ring.bo.at
    assert terms(ring.rolls()[0]) == [("BCS", 12), ("same hex", 1), ("WDA", -3), ("CDA", -1)]


def test_a_throw_from_the_next_hex_gains_nothing():
    ring = duel()
    ring.ana.chooses("throw:bo", dice=[MISS], hex=HERE)
    assert (ring.ana.at, ring.rolls()[0].needed) == ((0, 0), 8)


@pytest.mark.parametrize("fallen", ["ana", "bo"])
def test_both_must_be_standing(fallen):
    assert "throw:bo" not in duel(**{fallen: {"conditions": ["prone"]}}).options


@pytest.mark.parametrize(("location", "sweep"), [(9, False), (10, True), (20, True), (21, False)])
def test_below_the_belt_is_a_sweep_which_skips_the_strength_save(location, sweep):
    ring = duel(options={"hit_locations": [[1, 100, location]]})
    ring.ana.chooses("throw:bo", dice=[HIT, 50, FAILED, *[FAILED] * (not sweep), 1])
    assert ring.events(ThrowResolved)[0].sweep == sweep


def test_the_steps_come_in_order_and_the_first_saves_are_the_throwers():
    ring = thrown(duel(STRONG | {"dft": 16}), 10)
    ring.ana.chooses("straight", dice=[SAVED, 4, SAVED])
    assert [(roll.fighter, roll.purpose, roll.needed) for roll in ring.rolls()] == [
        ("ana", "throw", 8),
        ("ana", "location", None),
        ("ana", "a_free_attack", 8),
        ("ana", "an_extra_metre", 10),
        ("ana", "effect_number", None),
        ("bo", "avoiding_daze", 6),
        ("ana", "damage", None),
        ("bo", "resisting_shock", 6),
    ]


@pytest.mark.parametrize(
    ("effect", "then", "row", "conditions", "damage"),
    [
        (1, [], "0-1", [], []),
        (2, [], "2-3", ["dazed"], []),
        (3, [], "2-3", ["dazed"], []),
        (4, [6], "4-6", ["prone"], []),
        (6, [7], "4-6", ["prone", "dazed"], []),
        (7, [6, 9], "7-9", ["prone"], [9]),
        (9, [7, 2], "7-9", ["prone", "dazed"], [2]),
        (10, [6, 3, 6], "10+", ["prone"], [3]),
        (10, [7, 3, 7], "10+", ["prone", "dazed", "unconscious"], [3]),
    ],
)
def test_each_row_at_both_edges(effect, then, row, conditions, damage):
    ring = swept(duel(STRONG, {"armour": 30, "shock_factor": 1}), effect, *then)
    assert result(ring) == (row, effect)
    assert (ring.bo.condition_names, ring.damage_to("bo")) == (conditions, damage)
    assert (ring.bo.at, ring.bo.wounds["lethal"]) == ((1, 0), 0)


@pytest.mark.parametrize(("effect", "then", "aborted"), [(1, [], 1), (2, [], 0), (4, [SAVED], 1)])
def test_the_first_row_and_any_fall_abort_the_targets_action(effect, then, aborted):
    ring = duel(bo={"bap": 11})
    ring.bo.chooses("kick:ana")
    assert len(swept(ring, effect, *then).events(ActionAborted)) == aborted


def test_a_critical_adds_ten_to_the_effect_number():
    ring = duel()
    ring.ana.chooses("throw:bo", dice=[CRITICAL, THIGH, FAILED, 1, SAVED, 1, SAVED])
    assert (result(ring), ring.damage_to("bo")) == (("10+", 11), [1])


def test_a_trained_target_may_roll_average_bcs_to_take_off_their_own_effect_die():
    ring = swept(duel(STRONG, TRAINED), 9)
    assert (ring.asks, ring.prompt.default) == (("bo", "breakfall"), "breakfall")
    ring.bo.chooses("breakfall", dice=[6, 6])
    assert terms(ring.rolls("breakfall")[0]) == [("BCS", 12), ("Average BCS", -6)]
    assert dice_of(ring.rolls("breakfall_effect")[0]) == (1, 6)
    assert (result(ring), ring.bo.actions_used) == (("2-3", 3), 0)


@pytest.mark.parametrize(("answer", "dice"), [("breakfall", [7]), ("decline", [])])
def test_a_breakfall_failed_or_not_tried_takes_nothing_off(answer, dice):
    ring = swept(duel(bo=TRAINED), 3)
    ring.bo.chooses(answer, dice=dice)
    assert result(ring) == ("2-3", 3)


def test_a_breakfall_takes_the_effect_number_no_lower_than_nought():
    ring = swept(duel(bo=TRAINED), 2)
    ring.bo.chooses("breakfall", dice=[SAVED, 6])
    assert result(ring) == ("0-1", 0)


def test_dazed_halves_the_bcs_of_a_breakfall_too():
    ring = swept(duel(bo={"unarmed_combat": 75, "conditions": ["dazed"]}), 1)
    ring.bo.chooses("breakfall", dice=[FAILED])
    assert ring.rolls("breakfall")[0].needed == 3


def test_the_target_lands_opposite_or_sixty_degrees_off_and_faces_the_thrower():
    ring = thrown(duel(), 4)
    assert landings(ring) == {"straight": (-1, 0), "right": (-1, 1), "left": (0, -1)}
    ring.ana.chooses("left", dice=[SAVED])
    assert (ring.bo.at, ring.bo.facing, ring.bo.condition_names) == ((0, -1), 5, ["prone"])


def test_the_strength_save_allows_one_more_metre():
    ring = thrown(duel(), 4, strong=6)
    assert list(landings(ring).values()) == [(-1, 0), (-1, 1), (0, -1), (-2, 0), (-2, 2), (0, -2)]
    ring.ana.chooses("straight_far", dice=[SAVED])
    assert ring.bo.at == (-2, 0)


def test_from_a_shared_hex_the_target_lands_behind_the_thrower():
    assert landings(thrown(duel(), 4, hex=None))["straight"] == (0, 0)


def test_a_lone_free_hex_is_not_asked_about():
    ring = thrown(duel(options={"blocked": [[-1, 0], [-1, 1]]}), 4, then=[SAVED])
    assert ring.bo.at == (0, -1)


def test_with_no_hex_free_the_target_falls_where_they_stand():
    ring = duel(bo={"facing": 4}, options={"blocked": [[-1, 0], [-1, 1], [0, -1]]})
    thrown(ring, 4, strong=SAVED, then=[SAVED])
    assert (ring.bo.at, ring.bo.facing, ring.bo.has("prone")) == ((1, 0), 3, True)


def test_the_deftness_save_earns_a_free_attack_after_the_fall():
    ring = swept(duel(), 4, SAVED, deft=6)
    assert (ring.asks, ring.ana.condition_names) == (("ana", "counterattack"), ["counterattack"])
    ring.ana.chooses("hand_blows:bo", dice=[MISS])
    assert ("target Prone", 2) in terms(ring.rolls("hand_blows")[0])
    assert (ring.ana.condition_names, ring.ana.actions_used) == ([], 1)


def test_an_incomplete_throw_earns_the_free_attack_too():
    assert swept(duel(), 1, deft=SAVED).asks == ("ana", "counterattack")


def test_there_is_no_free_attack_on_someone_thrown_out_of_reach():
    ring = thrown(duel(), 4, deft=SAVED, strong=SAVED)
    ring.ana.chooses("straight_far", dice=[SAVED])
    assert ring.asks == ("ana", "turn")


def test_the_thrown_are_prone_through_their_next_action():
    ring = swept(duel(bo={"bap": 9, "pca": 3}), 4, SAVED)
    ring.ana.chooses("wait")
    ring.bo.chooses("stand")
    ring.ana.chooses("wait")
    assert (now(ring), ring.bo.has("prone")) == ((1, 7), True)
    ring.ana.chooses("wait")
    assert not ring.bo.has("prone")
