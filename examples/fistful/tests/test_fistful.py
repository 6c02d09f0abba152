from fractions import Fraction

from haymaker import bots
from haymaker.kernel.views import EVERYTHING
from haymaker.odds import prompt_odds
from haymaker.testing import Ring, check_random_fights, encounter


def duel(**bo):
    return Ring(encounter("fistful", ana={}, bo=bo))


def test_each_five_or_six_is_a_hit():
    ring = duel()
    ring.ana.chooses("swing:bo", dice=[6, 1, 5, 4])
    assert (ring.damage_to("bo"), ring.bo.condition_names) == ([2], [])


def test_three_alike_knock_a_foe_over_and_the_bot_gets_up():
    ring = duel()
    ring.ana.chooses("swing:bo", dice=[2, 2, 6, 2])
    assert ring.bo.condition_names == ["prone"]
    assert bots.choose("sensible", ring.fight, int).option == "recover"


def test_the_odds_are_exact():
    swing = prompt_odds(duel().fight, EVERYTHING).options[0].chances
    assert swing.damage.mean == Fraction(4, 3)
    assert swing.conditions["bo"]["prone"] == Fraction(6 * (4 * 5 + 1), 6**4)


def test_random_fights_end_resume_and_verify():
    check_random_fights(encounter("fistful", ana={}, bo={"brawn": 2}, cy={"grit": 2}))
