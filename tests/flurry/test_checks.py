"""Bands, favour and slight, and the options that change them."""

import pytest

from haymaker.kernel.refusals import Refusal
from haymaker.rules.flurry.forms import FlurryOptions, FlurrySheet
from tests.flurry.bouts import duel, sources
from tests.support.ring import Ring, encounter


@pytest.mark.parametrize(
    ("bod", "faces", "total", "outcome", "damage"),
    [
        (15, [10, 10], 35, "complete_success", [1, 1]),
        (5, [10, 9], 24, "complete_success", [1, 1]),
        (5, [9, 9], 23, "success", [1]),
        (5, [8, 7], 20, "success", [1]),
        (5, [7, 7], 19, "partial_success", []),
        (5, [4, 4], 13, "partial_success", []),
        (5, [4, 3], 12, "failure", []),
        (5, [2, 2], 9, "failure", []),
        (5, [2, 1], 8, "complete_failure", []),
        (-5, [1, 1], -3, "complete_failure", []),
    ],
)
def test_2d10_plus_bod_falls_in_its_band(bod, faces, total, outcome, damage):
    fight = duel(ana={"bod": bod})
    fight.ana.chooses("flurry:bo", dice=faces + damage)
    (roll,) = fight.rolls("flurry")
    assert (roll.sides, roll.total, roll.outcome) == (10, total, outcome)
    assert sources(roll) == {"BOD": bod}


@pytest.mark.parametrize("action", ["flurry", "grab", "shove"])
@pytest.mark.parametrize(
    ("attacker", "target", "source", "favour", "standing"),
    [
        ({"attack_favour": 1}, {}, "attack favour", 1, "Core"),
        ({"attack_favour": -1}, {}, "attack favour", -1, "Core"),
        ({}, {"weapon": True}, "target has a weapon or shield", -1, "Core"),
        ({}, {"shield": True}, "target has a weapon or shield", -1, "Core"),
        ({}, {"weapon": True, "shield": True}, "target has a weapon or shield", -1, "Core"),
        ({}, {"conditions": ["open"]}, "target Open", 1, "House"),
        ({}, {"conditions": ["prone"]}, "target Prone", 1, "Ref"),
        ({"conditions": ["prone"]}, {}, "attacker Prone", -1, "Ref"),
        ({"conditions": ["dazed"]}, {}, "Dazed", -1, "House"),
    ],
)
def test_each_source_adds_a_die_and_is_named_on_the_roll(
    action, attacker, target, source, favour, standing
):
    fight = duel(attacker, target)
    fight.ana.chooses(f"{action}:bo", dice=[3, 5, 2])
    (roll,) = fight.rolls(action)
    assert sources(roll) == {"BOD": 4, source: favour}
    assert (roll.kept, roll.total) == (((0, 1), 12) if favour > 0 else ((0, 2), 9))
    assert fight.fight.rules.rulebook[roll.modifiers[1].rule].standing == standing


def test_favours_stack():
    fight = duel({"attack_favour": 1}, {"conditions": ["open", "prone"]})
    fight.ana.chooses("flurry:bo", dice=[1, 4, 2, 3, 1])
    assert fight.rolls("flurry")[0].kept == (1, 3)


def test_favours_and_slights_cancel_one_for_one():
    fight = duel({"attack_favour": -1}, {"conditions": ["open", "prone"], "shield": True})
    fight.ana.chooses("flurry:bo", dice=[3, 3])
    assert len(fight.rolls("flurry")[0].modifiers) == 5


def test_with_favour_step_each_favour_is_a_flat_bonus():
    fight = duel({"attack_favour": 2}, {"shield": True}, favour_step=3)
    fight.ana.chooses("flurry:bo", dice=[1, 2])
    (roll,) = fight.rolls("flurry")
    assert sources(roll) == {"BOD": 4, "attack favour": 6, "target has a weapon or shield": -3}
    assert roll.total == 10


def test_with_favour_step_a_damage_die_is_at_least_nothing():
    fight = duel(bo={"armour": 2}, favour_step=2)
    fight.ana.chooses("flurry:bo", dice=[10, 10, 1, 6])
    assert fight.damage_to("bo") == [0, 2]


def test_a_granted_modifier_counts_for_one_check_and_not_for_damage():
    fight = duel()
    fight.gm("grant", fighter="ana", name="high ground", value=6)
    fight.gm("grant", fighter="ana", name="surprise", value=1, kind="favour")
    fight.ana.chooses("flurry:bo", dice=[5, 1, 5, 3])
    fight.ana.chooses("trip", dice=[3, 3])
    assert sources(fight.rolls("flurry")[0]) == {"BOD": 4, "high ground": 6, "surprise": 1}
    assert (fight.damage_to("bo"), sources(fight.rolls("trip")[0])) == ([3], {"BOD": 4})


def test_a_fight_can_set_its_own_dice_and_bands():
    options = {"check_dice": "3d6", "bands": [21, 18, 10, 8]}
    fight = Ring(encounter("flurry", options, ana={}, bo={}), [6, 6, 6, 1, 1, 1])
    fight.ana.chooses("flurry:bo", dice=[2, 2, 2])
    (roll,) = fight.rolls("flurry")
    assert (roll.sides, roll.total, roll.outcome) == (6, 10, "partial_success")


@pytest.mark.parametrize(
    ("options", "field"),
    [
        ({"check_dice": "3d6"}, "bands"),
        ({"bands": [9, 13, 20, 24]}, "bands"),
        ({"bands": [24, 20, 20, 9]}, "bands"),
        ({"bands": [24, 20, 13]}, "bands[3]"),
        *[({"check_dice": dice}, "check_dice") for dice in ("5d6", "0d6", "2d1", "1d101", "d20")],
        ({"favour_step": -1}, "favour_step"),
        ({"blocked": [[9, 0]]}, "blocked"),
    ],
)
def test_options_that_make_no_sense_are_refused_by_name(options, field):
    with pytest.raises(Refusal) as refused:
        FlurryOptions.read(options, "options")
    assert refused.value.field == f"options.{field}"


def test_dice_changed_in_mid_fight_need_their_bands_too():
    fight = duel()
    with pytest.raises(Refusal, match="Bands must be given with 1d20"):
        fight.gm("edit_options", options={"check_dice": "1d20"})
    fight.gm("edit_options", options={"check_dice": "1d20", "bands": [24, 20, 13, 9]})
    fight.gm("edit_options", options={"favour_step": 1})
    with pytest.raises(Refusal, match="Bands must be given with 2d10"):
        fight.gm("edit_options", options={"check_dice": "2d10"})


def test_a_fighter_who_cannot_reach_a_band_draws_a_warning():
    fight = duel(ana={"bod": 3})
    assert fight.fight.rules.warnings(fight.state) == [
        "Ana can never roll a Complete Success with these bands."
    ]


@pytest.mark.parametrize(
    ("field", "default", "least", "most"),
    [
        ("bod", 4, -5, 15),
        ("health", 20, 1, 999),
        ("armour", 0, 0, 5),
        ("damage_die", 6, 2, 20),
        ("attack_favour", 0, -5, 5),
        ("initiative", 0, -10, 10),
        ("speed", 5, 0, 12),
        ("reach", 1, 1, 3),
    ],
)
def test_a_sheet_has_its_defaults_and_ranges(field, default, least, most):
    assert getattr(FlurrySheet.read({}, ""), field) == default
    for value in (least, most):
        assert getattr(FlurrySheet.read({field: value}, ""), field) == value
    for value, limit in ((least - 1, f"least {least}"), (most + 1, f"most {most}")):
        with pytest.raises(Refusal, match=f"(?i)^{field.replace('_', ' ')} should be at {limit}$"):
            FlurrySheet.read({field: value}, "")
