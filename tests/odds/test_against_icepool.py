"""Each figure is worked out again here from the rule book, with another's dice arithmetic."""

import json
from fractions import Fraction

import icepool
import pytest
from icepool import Die, d

from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.odds.dice import chances_of
from haymaker_server.cli import main

OUTCOMES = ("complete_success", "success", "partial_success", "failure", "complete_failure")


@pytest.fixture
def odds(capsys):
    def ask(ruleset, action, attacker, defender, options=None):
        forms = {"attacker": attacker, "defender": defender, "options": options or {}}
        flags = [word for key, form in forms.items() for word in (f"--{key}", json.dumps(form))]
        assert main(["odds", "--ruleset", ruleset, "--action", action, *flags, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return ask


def exact(written):
    return {name: Fraction(chance) for name, chance in written.items() if Fraction(chance)}


def table(die):
    return {str(outcome): die.probability(outcome) for outcome in die if die.quantity(outcome)}


def kept(count, sides, favour):
    pool = d(sides).pool(count + abs(favour))
    return (pool.highest(count) if favour >= 0 else pool.lowest(count)).sum()


def banded(total, bands=(24, 20, 13, 9)):
    return total.map(lambda n: OUTCOMES[sum(n < least for least in bands)])


@pytest.mark.parametrize("favour", [-9, -2, -1, 0, 1, 3, 12])
@pytest.mark.parametrize(("count", "sides"), [(1, 2), (1, 20), (2, 10), (3, 6), (4, 7)])
def test_kept_dice(count, sides, favour):
    terms = (Modifier("luck", favour, "favour"), Modifier("skill", -3, "bonus"))
    roll = Roll(
        fighter=None, purpose="", rule="", count=count, sides=sides, read=as_total,
        modifiers=terms, least=0,
    )  # fmt: skip
    expected = (kept(count, sides, favour) - 3).clip(0, None)
    assert {str(k): v for k, v in chances_of(roll, as_total).items()} == table(expected)


@pytest.mark.parametrize("action", ["flurry", "grab", "shove", "trip"])
@pytest.mark.parametrize(("bod", "favour", "shield"), [(4, 0, False), (-5, 3, True), (9, -2, True)])
def test_flurrys_outcomes(odds, action, bod, favour, shield):
    found = odds("flurry", action, {"bod": bod, "attack_favour": favour}, {"shield": shield})
    assert tuple(found["outcomes"]) == OUTCOMES
    assert exact(found["outcomes"]) == table(banded(kept(2, 10, favour - shield) + bod))


def test_a_flat_favour_step(odds):
    found = odds("flurry", "trip", {"attack_favour": 2}, {}, {"favour_step": 3})
    assert exact(found["outcomes"]) == table(banded(2 @ d(10) + 4 + 6))


def test_the_largest_dice_with_the_most_favour(odds):
    options = {"check_dice": "4d100", "bands": [350, 300, 250, 200]}
    found = odds("flurry", "grab", {"attack_favour": 5}, {}, options)
    assert sum(exact(found["outcomes"]).values()) == 1
    # The highest four of nine reach the top only if at least four dice show 100.
    top = odds("flurry", "grab", {"attack_favour": 5}, {}, options | {"bands": [404, 3, 2, 1]})
    assert Fraction(top["outcomes"]["complete_success"]) == (9 @ (d(100) == 100)).probability(
        ">=", 4
    )


@pytest.mark.parametrize(("sides", "armour", "health"), [(6, 0, 20), (8, 2, 7), (20, 5, 999)])
def test_a_flurrys_damage_stops_when_the_target_falls(odds, sides, armour, health):
    def blows(count):
        total = Die([0])
        for _ in range(count):
            total = total.map(lambda n: n if n >= health else n + kept(1, sides, -armour))
        return total

    dice = {"complete_success": 3, "success": 2, "partial_success": 1}
    expected = banded(2 @ d(10) + 7).map(lambda outcome: blows(dice.get(outcome, 0)))
    attacker, defender = {"bod": 7, "damage_die": sides}, {"armour": armour, "health": health}
    found = odds("flurry", "flurry", attacker, defender)
    assert exact(found["damage"]) == table(expected)
    assert Fraction(found["mean_damage"]) == expected.mean()
    fallen = found["conditions"].get("defender", {}).get("fallen", 0)
    assert Fraction(fallen) == expected.probability(">=", health)


def strike(chance):
    return d(20).map(lambda n: "critical" if n == 1 else "hit" if n <= min(chance, 19) else "miss")


def saves(chance):
    return strike(chance).map(lambda result: result != "miss")


@pytest.mark.parametrize("action", ["hand_blows", "kick", "leaping_kick", "grapple", "throw"])
@pytest.mark.parametrize(("score", "guard", "wda"), [(70, 50, 3), (5, 100, 5), (100, 0, 0)])
def test_aftermaths_first_roll(odds, action, score, guard, wda):
    defender = {"brawling": guard, "cda": wda and 2}
    found = odds("aftermath", action, {"unarmed_combat": score, "brawling": 0, "str": 3}, defender)
    assert tuple(found["outcomes"]) == ("critical", "hit", "miss")
    assert exact(found["outcomes"]) == table(strike(score // 5 - wda - defender["cda"]))


def test_a_leap_from_two_hexes_away_is_one_hex_long(odds):
    found = odds("aftermath", "leaping_kick", {"unarmed_combat": 70}, {}, {"leap_penalty": True})
    assert exact(found["outcomes"]) == table(strike(14 - 4 - 1))


def test_two_hand_blows_against_armour_on_the_trunk(odds):
    trunk = 12 + 12 + 12 + 10 + 4
    blow = Die({3: trunk, 0: 100 - trunk}).map(lambda armour: (d(10) - armour).clip(0, None))
    main_hand, off_hand = (saves(bcs - 4).if_else(blow, 0) for bcs in (14, (14 + 8) // 2))
    found = odds("aftermath", "hand_blows", {"str": 20, "brawling": 70}, {"armour": {"4-12": 3}})
    assert exact(found["damage"]) == table(main_hand + off_hand)


def test_a_kick_is_tried_again(odds):
    expected = saves(16 - 4).if_else(d(10), saves(8 - 4).if_else(d(10), 0))
    assert exact(odds("aftermath", "kick", {"brawling": 80}, {})["damage"]) == table(expected)


def test_a_grapple_hurts_only_on_the_head_or_a_limb(odds):
    force = d(6).map(lambda n: (n * (20 + 14) + 10) // 20)
    expected = saves(14 - 4).if_else(Die({True: 50, False: 50}).if_else(force, 0), 0)
    found = odds("aftermath", "grapple", {"unarmed_combat": 70}, {})
    assert exact(found["damage"]) == table(expected)


@pytest.mark.parametrize(
    ("strength", "die", "training"), [(12, d(6), 0), (20, d(10), 60), (30, 2 @ d(6), 100)]
)
def test_a_throws_rows_with_breakfall_tried(odds, strength, die, training):
    def row(result, effect, broken):
        number = effect + 10 * (result == "critical") - broken
        rows = {"10+": 10, "7-9": 7, "4-6": 4, "2-3": 2, "0-1": -99}
        return "miss" if result == "miss" else next(k for k, v in rows.items() if number >= v)

    broken = saves(training // 5 // 2).if_else(d(6), 0) if training else Die([0])
    defence = (max(training, 50) + 10) // 20 + 1
    expected = table(icepool.map(row, strike(16 - defence), die, broken))
    del expected["miss"]
    attacker = {"unarmed_combat": 80, "str": strength}
    found = odds("aftermath", "throw", attacker, {"unarmed_combat": training})
    assert list(found["rows"]) == ["0-1", "2-3", "4-6", "7-9", "10+"]
    assert exact(found["rows"]) == expected
