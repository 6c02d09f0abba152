"""Arithmetic that a rule declares is done once, and shown as it was done."""

from fractions import Fraction

import pytest

from haymaker.kernel import events
from haymaker.kernel.adjustments import at_least, plus, times
from haymaker.kernel.expressions import read_expression
from haymaker.kernel.procedures import Throw
from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.kernel.workings import roll_expression
from haymaker.odds.dice import chances_of

WEAPON = (times("WDM", Fraction(3, 2)), plus("armour", -2), at_least(0))


def damage(**more):
    return Roll(fighter="ana", purpose="damage", rule="damage", sides=6, read=as_total, **more)


def shown(start, *adjustments):
    working = events.WorkedOut.of("ana", "damage", (), start, adjustments)
    return working and working.arithmetic().replace("\u00d7", "x")


def test_each_step_is_named_with_its_rounding():
    assert shown(7, *WEAPON) == "7 x 1.5 (WDM) = 10.5, rounded to 11; 11 - 2 (armour) = 9"
    assert shown(1, plus("armour", -3), at_least(0)) == (
        "1 - 3 (armour) = -2; -2 is raised to 0 (the least that it can be)"
    )
    assert shown(7, times("a third", Fraction(1, 3), rounding="up")).endswith("7/3, rounded to 3")
    assert shown(7, times("half", Fraction(1, 2), rounding="down")).endswith("3.5, rounded to 3")
    assert shown(7, plus("armour", 0), times("WDM", 1), at_least(0)) is None


def test_the_rule_and_the_odds_read_the_adjusted_total():
    roll = damage(adjustments=WEAPON)
    rolled, reading = events.DiceRolled.of(roll, (5,), entered=False)
    assert (rolled.total, reading) == (5, 6)
    assert list(chances_of(roll, roll.read)) == [0, 1, 3, 4, 6, 7]


def drive(text, faces, **more):
    procedure = roll_expression(
        read_expression(text, "", ["STR"]), lambda _: damage(**more), {"STR": 3}
    )
    logged, reply, faces = [], None, list(faces)
    with pytest.raises(StopIteration) as done:  # noqa: PT012
        while True:
            request, reply = procedure.send(reply), None
            if isinstance(request, Throw):
                roll = request.roll(None)
                thrown = tuple(faces.pop(0) for _ in range(roll.dice))
                request, reply = events.DiceRolled.of(roll, thrown, entered=False)
            if isinstance(request, events.Event):
                logged.append(request.arithmetic().replace("\u00d7", "x"))
    assert not faces
    return done.value.value, logged


def test_an_expression_in_a_rule_is_a_roll_for_each_pool_and_then_its_working():
    slight = (Modifier("armour", -1, "favour"), Modifier("charge", 1, "bonus"))
    total, logged = drive("1d8+1d6+STR", [7, 2, 4], modifiers=slight, adjustments=WEAPON[:1])
    assert total == 15
    assert logged == [
        "[(7), 2] (slight: armour)",
        "[4]",
        "1d8 (2) + 1d6 (4) + STR (3) = 9; 9 + 1 (charge) = 10; 10 x 1.5 (WDM) = 15",
    ]


@pytest.mark.parametrize(
    ("text", "faces"),
    [
        ("4d6kh3", [6, 1, 3, 5]),
        ("2d20kl1", [17, 4]),
        ("4dF+1", [1, 1, 2, 3]),
        ("2d6!kh2", [6, 2, 6, 1]),
    ],
)
def test_a_rule_gets_the_same_total_as_a_free_roll(text, faces):
    left = list(faces)
    free = read_expression(text, "").rolled(lambda due: [left.pop(0) for _ in range(due.dice)])
    assert drive(text, faces)[0] == free.total
