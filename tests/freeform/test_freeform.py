from collections import deque
from fractions import Fraction

import pytest

from haymaker import rules
from haymaker.kernel.refusals import Refusal
from haymaker.odds import action_odds
from haymaker.testing import Ring, check_random_fights, encounter

KNIGHT = {"numbers": "AC 15, STR +3, Aim: 45", "attacks": "Sword: 1d20+STR+2 vs AC, 1d8+STR"}


def duel(ana=None, bo=None, **options):
    return Ring(
        encounter("freeform", options, ana=KNIGHT | (ana or {}), bo=KNIGHT | (bo or {})), [20, 1]
    )


def test_initiative_is_a_sum_of_the_fights_or_of_the_sheets_own():
    written = encounter(
        "freeform", {"initiative": "1d6+str"}, ana=KNIGHT, bo=KNIGHT | {"initiative": "Aim"}, cy={}
    )
    ring = Ring(written, [1, 5])
    assert [(f, ring.state.fighters[f].initiative) for f in ring.state.order] == [
        ("bo", 45), ("cy", 5), ("ana", 4)
    ]  # fmt: skip


@pytest.mark.parametrize(("dice", "damage"), [([10, 4], [7]), ([9], [])])
def test_an_attack_hits_on_the_targets_defence_or_more(dice, damage):
    ring = duel()
    ring.ana.chooses("attack:bo:1", dice=dice)
    assert (ring.damage_to("bo"), ring.asks) == (damage, ("bo", "turn"))
    assert any(
        "(Sword, against AC 15)" in line and "+3 STR +2 bonus" in line for line in ring.narration()
    )


@pytest.mark.parametrize(("dice", "damage"), [([50, 2], [2]), ([51], [])])
def test_where_low_is_good_a_blessing_raises_the_number_needed(dice, damage):
    ring = duel({"attacks": "Sling: d100 under Aim, 1d4, range 12"})
    ring.gm("apply_effect", name="Blessing", fighters=["ana"], modifier=5)
    ring.ana.chooses("attack:bo:1", dice=dice)
    assert ring.damage_to("bo") == damage


def test_an_attack_roll_may_have_several_kinds_of_dice():
    ring = duel({"attacks": "Smite: 1d20+1d4 vs 10+STR, 5"})
    ring.ana.chooses("attack:bo:1", dice=[9, 4])
    assert ring.damage_to("bo") == [5]
    assert "Ana hits Bo with 13, needing 13 or more." in ring.narration()


@pytest.mark.parametrize(
    ("answer", "damage"),
    [({"option": "full"}, 7), ({"option": "half"}, 3), ({"option": "amount", "text": "11"}, 11)],
)
def test_the_gm_may_adjust_the_damage(answer, damage):
    ring = duel(adjust_damage=True)
    ring.ana.chooses("attack:bo:1", dice=[20, 4])
    ring.gm("answer", prompt=ring.prompt.id, option="amount", text="lots")
    ring.gm("answer", prompt=ring.prompt.id, **answer)
    assert ring.damage_to("bo") == [damage]


def test_movement_can_be_split_round_the_action():
    ring = duel({"at": [-2, 0]}, {"at": [1, 0]})
    ring.ana.chooses("approach:bo")
    ring.ana.chooses("attack:bo:1", dice=[1], keep_movement=True)
    assert min(q for q, _ in ring.option("move").needs.hex) == -4


def test_the_odds_of_an_attack_are_exact():
    chances = action_odds(rules.named("freeform"), "attack", KNIGHT, KNIGHT)
    assert (chances.success, chances.damage.mean) == (Fraction(11, 20), Fraction(11 * 15, 40))


def test_a_bonus_or_a_roll_in_the_wrong_place_is_warned_of():
    sheet = {"initiative": "+2", "numbers": "AC 9", "attacks": "Axe: 1d20+5; Flame: 2d6"}
    ring = Ring(encounter("freeform", ana=sheet, bo={"attacks": "Bite: 1d4"}) | {"start": False})
    fixed, sure = ring.fight.rules.warnings(ring.state)
    assert fixed.startswith("Ana's initiative is always 2.")
    assert sure.startswith("Ana's Axe always hits, for 1d20+5.")


def test_a_defence_that_a_foe_lacks_is_warned_of():
    ring = duel(bo={"numbers": {"STR": 1}})
    assert ring.fight.rules.warnings(ring.state) == [
        "Bo has no number called AC, so it counts as 0."
    ]


@pytest.mark.parametrize(
    ("sheet", "said"),
    [
        (
            {"attacks": "Sword: 1d20+DEX vs AC, 1d8"},
            "'DEX', but the sheet has no such number; it has AC.*Sword",
        ),
        ({"attacks": "Sword: +5 vs AC, 1d8"}, r"no dice; write 1d20\+5"),
        ({"attacks": "Sword: +5"}, "should read like"),
        ({"attacks": "Sword 1d8"}, "should read like"),
        ({"attacks": "Sword: 1d20+5, 1d8"}, "should read like"),
        ({"attacks": [{"name": "Axe", "roll": "1d20", "damage": 1}]}, "defence or skill"),
        ({"attacks": "Axe: 1d20 vs 1d20, 1"}, "no dice"),
        ({"numbers": {"d6": 1}}, "look like dice"),
        ({"numbers": "AC 1, ac 2"}, "twice"),
    ],
)
def test_a_sheet_that_could_be_misread_is_refused(sheet, said):
    with pytest.raises(Refusal, match=said):
        duel(sheet)


def test_random_fights_end_resume_and_verify():
    odd = {"attacks": "Smite: 2d6+1d4 vs AC, 2d4kh1; Sling: 2d100kl1 under Aim, 1d4, range 4"}
    options = {"adjust_damage": True, "surprised": ["blue"], "board_radius": 3}
    check_random_fights(encounter("freeform", options, ana=KNIGHT, bo=KNIGHT | odd, cy=KNIGHT), 12)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("1d20+str vault", "a free roll (vault, with STR): [10] +3"),
        ("1d20 + WIS", "a free roll (WIS): [10] -2"),
        ("1d20-WIS", "a free roll (WIS): [10] +2"),
        ("WIS*1d20+STR", "(STR, WIS): (-2) * 1d20 [10] + 3 = -17"),
    ],
)
def test_a_free_roll_may_use_the_fighters_own_numbers(typed, told):
    ring = duel(ana={"numbers": "STR 3, WIS -2"})
    ring.dice_source.loaded = deque([10])
    ring.send("ana", {"type": "roll", "dice": typed})
    assert told in ring.narration()[-1]
    with pytest.raises(Refusal, match="or one of STR, WIS"):
        ring.send("ana", {"type": "roll", "dice": "1d20+DEX"})
