import itertools
import random

import pytest

from haymaker.kernel.expressions import read_expression, split_expression
from haymaker.kernel.refusals import Refusal


def rolled(text, *faces, **numbers):
    left = list(faces)
    expression = read_expression(text, "dice", numbers)
    result = expression.rolled(lambda wanted: [left.pop(0) for _ in range(wanted.dice)], numbers)
    assert not left
    return result


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2D6 + 1", "2d6+1"),
        ("d20", "1d20"),
        (" 2 d 6 ", "2d6"),
        ("9+2d6", "9+2d6"),
        ("1d8 + 1d6 + 2", "1d8+1d6+2"),
        ("4D6 KH 3", "4d6kh3"),
        ("4d6k3", "4d6kh3"),
        ("4d6dl1", "4d6kh3"),
        ("2d20kl", "2d20kl1"),
        ("2d20dh1", "2d20kl1"),
        ("d%", "1d100"),
        ("d00", "1d100"),
        ("4df+1", "4dF+1"),
        ("3d6kh2!", "3d6!kh2"),
        ("( 1d6+1 ) * 2", "(1d6+1)*2"),
        ("3d6x10", "3d6*10"),
        ("3d6 \u00d7 10", "3d6*10"),
        ("1d6 \u00f7 2", "1d6/2"),
        ("1d20\u00a0\u2212\u00a01", "1d20-1"),
        ("1d20\u20131", "1d20-1"),
        ("\uff12\uff44\uff16\uff0b\uff11", "2d6+1"),
        ("+1d4", "1d4"),
        ("1d20+-1", "1d20+-1"),
        ("1d20 + str", "1d20+STR"),
        ("d6+dex", "1d6+DEX"),
    ],
)
def test_dice_are_read_as_typed_or_pasted(typed, meant):
    expression = read_expression(typed, "dice", ("STR", "DEX"))
    assert str(expression) == meant
    assert read_expression(meant, "dice", ("STR", "DEX")) == expression


@pytest.mark.parametrize(
    ("typed", "advice"),
    [
        ("1d20 5", "Did you mean 1d20+5?"),
        ("1d8 1d6", "Did you mean 1d8+1d6?"),
        ("10 (2d6 + 3)", "just 2d6+3"),
        ("3D", "3d6"),
        ("2d6+", "finish the sum"),
        ("1d6*1.5", "whole numbers"),
        ("1d1,000", "whole numbers"),
        ("2d6\u00b2", "should look like"),
        ("1d20+STR", "'STR' after a sign"),
        ("(1d6", "does not close"),
        ("1d6)", "did not open"),
        ("1d6/(1d2-1)", "could be 0"),
        ("2d6kh3", "keep from 1 to 2"),
        ("1d1!", "2 to 1000 sides"),
        ("60d6+60d6", "more than 100 dice"),
        ("1d6*99999*99999", "could come to"),
        ("1d6+" * 60 + "1", "longer than"),
        ("d6+" * 60 + "1", "longer than 200 characters when written out"),
        ("2d6 fire", "leave out 'fire'"),
        ("", "should look like"),
    ],
)
def test_a_refusal_says_what_to_type(typed, advice):
    with pytest.raises(Refusal) as refused:
        read_expression(typed, "damage")
    assert advice in refused.value.message
    assert refused.value.field == "damage"


@pytest.mark.parametrize(
    ("typed", "dice", "words"),
    [
        ("1d20 - 1 climb", "1d20-1", "climb"),
        ("2D6 + 1", "2d6+1", ""),
        ("1d8 + 2 damage", "1d8+2", "damage"),
        ("1d20 2nd attack", "1d20", "2nd attack"),
        ("1d20 kick", "1d20", "kick"),
        ("1d20 x-ray vision", "1d20", "x-ray vision"),
        ("1d20+3: climb 30 feet", "1d20+3", "climb 30 feet"),
        ("1d6 (fire)", "1d6", "(fire)"),
        ('1d20 "+1 sword"', "1d20", "+1 sword"),
        ("2d20kh1 with advantage", "2d20kh1", "with advantage"),
    ],
)
def test_words_after_the_dice_are_split_off(typed, dice, words):
    expression, rest = split_expression(typed, "dice")
    assert (str(expression), rest) == (dice, words)


@pytest.mark.parametrize(
    "typed",
    [
        "1d20 5 climb",
        "2d6 fire + 1d6 cold",
        "1d20 climb +2",
        "1d20 + STR",
        "1d20 with advantage",
        "4d6 drop lowest",
        "7 (2d6) fire",
        "5d10>7",
        "1d6!!",
    ],
)
def test_what_would_change_the_roll_is_never_taken_for_a_label(typed):
    with pytest.raises(Refusal):
        split_expression(typed, "dice")


def test_the_working_shows_every_face_and_step():
    assert rolled("4d6kh3+2", 6, 1, 3, 5).working == "4d6kh3 [6, (1), 3, 5] + 2 = 14 + 2 = 16"
    assert rolled("1d20+STR", 9, STR=-1).working == "1d20 [9] + STR (-1) = 8"
    assert rolled("4dF", 1, 2, 3, 3).working == "4dF [-, 0, +, +] = 1"
    assert rolled("1d6/2", 5).working == "1d6 [5] / 2 = 2 (each division rounds down)"
    assert rolled("1d4+2d20kl1", 3, 17, 4).kept == (0, 2)


def test_products_come_before_sums_and_both_go_from_the_left():
    assert rolled("10-1d4-1d6*2", 3, 2).total == 3
    assert rolled("(1d4+1)*3/2", 2).total == 4
    assert rolled("(1d4-4)/2", 1).total == -2


def test_dice_explode_in_waves_and_stop_at_the_bound():
    evaluation = read_expression("3d6!", "dice").evaluate()
    assert next(evaluation) == (3, 6)
    assert evaluation.send([6, 2, 6]) == (2, 6)
    assert evaluation.send([6, 1]) == (1, 6)
    assert rolled("1d6!", *[6] * 11).total == read_expression("1d6!", "dice").highest() == 66


@pytest.mark.parametrize(
    "text", ["3d4kh2-1d6", "(1d4-2)*(2dF)", "-1d6/2", "10/1d4", "2d3kl1*-2+1", "7"]
)
def test_least_and_highest_are_those_of_all_possible_rolls(text):
    expression = read_expression(text, "dice")
    dice = [range(1, pool.sides + 1) for pool in expression.pools for _ in range(pool.count)]
    totals = [rolled(text, *faces).total for faces in itertools.product(*dice)]
    assert (expression.least(), expression.highest()) == (min(totals), max(totals))


def test_any_text_is_refused_or_rolls_within_its_bounds():
    chance = random.Random(1)
    pieces = [*"0123+-*/()! x%", "d6", "2d4", "dF", "kh", "kl", "d", "fire"]
    read = 0
    for _ in range(5000):
        try:
            text = "".join(chance.choices(pieces, k=chance.randint(1, 6)))
            expression, _ = split_expression(text, "dice")
        except Refusal:
            continue
        read += 1
        result = expression.rolled(lambda w: [chance.randint(1, w.sides) for _ in range(w.dice)])
        assert expression.least() <= result.total <= expression.highest()
        assert read_expression(str(expression), "dice") == expression
    assert read > 300
