"""Each figure is worked out again here from the rules, with another's dice arithmetic."""

import pytest
from icepool import Die, d

from haymaker import rules
from haymaker.odds import action_odds


def damage(ruleset, action, attacker, defender, **more):
    return dict(
        action_odds(rules.named(ruleset), action, attacker, defender, **more).damage.chances
    )


def table(die):
    return {outcome: die.probability(outcome) for outcome in die if die.quantity(outcome)}


def slighted(sides, slights):
    return d(sides).pool(1 + slights).lowest(1).sum()


def by_band(check, complete, success, partial):
    return check.map(
        lambda n: complete if n >= 24 else success if n >= 20 else partial if n >= 13 else 0
    )


@pytest.mark.parametrize("armour", [0, 1])
def test_a_flurry_strike(armour):
    blow = 2 @ slighted(4, armour) + 1
    expected = by_band(2 @ d(10) + 4 + 2, 3 @ blow, 2 @ blow, blow)
    attacker, defender = {"weapons": "Flail 2d4+1 bonus 2"}, {"armour": armour, "health": 99}
    assert damage("flurry", "strike", attacker, defender) == table(expected)


@pytest.mark.parametrize(("apart", "slights"), [(3, 0), (4, 1)])
def test_a_flurry_shot(apart, slights):
    def hit(more):
        return slighted(8, 1 + more) + slighted(4, 1 + more)

    check = d(10).pool(2 + slights).lowest(2).sum() + 4
    expected = by_band(check, 2 @ hit(0), hit(0), hit(1))
    attacker, defender = {"weapons": "Bow 1d8+1d4 range 3"}, {"armour": 1, "health": 99}
    assert damage("flurry", "shoot", attacker, defender, apart=apart) == table(expected)


def d20(needed, hit, miss=0):
    return d(20).map(lambda face: hit if face <= needed else miss)


TOUGH = {"drt": 99, "shock_factor": 99, "armour": 2}


@pytest.mark.parametrize("second", [None, "full", "average"])
def test_an_aftermath_strike(second):
    blow = d(10).map(lambda face: max(0, (3 * face + 1) // 2 - 2))
    expected = {
        None: d20(12, blow), "full": 2 @ d20(12, blow), "average": d20(12, blow, d20(4, blow))
    }[second]  # fmt: skip
    attacker = {"str": 20, "weapons": [{"name": "Axe", "score": 80, "wdm": 1.5, "second": second}]}
    assert damage("aftermath", "strike", attacker, TOUGH) == table(expected)


def test_an_aftermath_shot_at_long_range_against_a_shield():
    rolled = (2 @ d(6)).map(lambda total: (9 * total + 5) // 10)
    stopped = Die({2 + 3: 24, 2: 76})
    expected = d20(16 - 1 - 1, (rolled - stopped).clip(0, None))
    attacker = {"weapons": "Bow 2d6 range 3 score 80"}
    defender = TOUGH | {"shield": {"value": 3, "locations": "4-7"}}
    assert damage("aftermath", "shoot", attacker, defender, apart=5) == table(expected)
