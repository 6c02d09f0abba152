import random
from itertools import product

import pytest

from haymaker.audit import luck as module
from haymaker.audit.luck import luck
from haymaker.kernel.events import DiceRolled
from tests.audit.forgery import Scene, verify


def rolled(faces, sides, fighter="ana", entered=False):
    return [DiceRolled(fighter, "test", "test", sides, (f,), (0,), entered=entered) for f in faces]


def test_six_rolls_are_too_few_however_many_dice_they_hold():
    scene = Scene(start=False)
    for _ in range(6):
        scene.do("ana", "roll", dice="100d6")
    ana, bo = verify(scene).luck
    assert (ana.finding, ana.p, ana.dice[0].dice, bo.rolls) == ("too_few", None, 600, 0)
    assert ana.text.startswith("6 rolls are too few to tell")


@pytest.mark.parametrize(
    ("faces", "finding"),
    [
        ([1, 2, 3, 4, 5, 6] * 10, "ordinary"),
        ([4, 5, 6, 6, 5, 3] * 10, "high"),
        ([1, 1, 2] * 7, "low"),
        ([1, 6] * 20, "uneven"),
    ],
)
def test_loaded_dice_are_named_for_how_they_lean(faces, finding):
    (found,) = luck(rolled(faces, 6), {})
    assert found.finding == finding
    assert found.dice[0].faces == {face: faces.count(face) for face in set(faces)}
    assert (found.dice[0].expected_mean, found.dice[0].expected_each) == (3.5, len(faces) / 6)


def test_a_lean_that_no_one_die_size_shows_is_found_across_them():
    each = [rolled([sides, sides - 1] * 2, sides) for sides in (6, 8, 10, 20, 100)]
    assert luck([roll for rolls in each for roll in rolls], {})[0].finding == "high"


def test_real_dice_are_judged_apart_from_the_servers():
    rolls = rolled([1, 2, 3, 4, 5, 6] * 5, 6) + rolled([6] * 30, 6, entered=True)
    found = [(each.entered, each.finding) for each in luck(rolls, {"ana": "Ana"})]
    assert found == [(False, "ordinary"), (True, "high")]


def test_the_more_fighters_the_odder_one_must_be():
    odd = rolled([4, 5, 6, 6, 5, 3, 2, 6] * 4, 6)
    crowd = [roll for number in range(49) for roll in rolled([3], 6, f"goblin{number}")]
    assert luck(odd + crowd, {})[0].p == pytest.approx(50 * luck(odd, {})[0].p)


def test_p_is_never_overstated_over_every_outcome_of_a_few_mixed_dice(monkeypatch):
    monkeypatch.setattr(module, "FEWEST_ROLLS", 1)
    sizes = (2, 2, 2, 3, 3, 4, 6)
    found = sorted(
        luck([r for f, s in zip(faces, sizes, strict=True) for r in rolled([f], s)], {})[0].p
        for faces in product(*(range(1, sides + 1) for sides in sizes))
    )
    assert found[0] < 0.1
    assert all(rank / len(found) <= p for rank, p in enumerate(found, 1))


def test_fair_dice_are_rarely_called_odd_by_a_player_who_keeps_asking():
    rng, alarms = random.Random(1), 0
    for _ in range(150):
        rolls, face = [], 1
        for _ in range(60):
            sides = 6 if face > 10 else 20  # As damage follows only a hit.
            rolls += rolled([face := rng.randint(1, sides)], sides)
        alarms += any(luck(rolls[:n], {})[0].finding != "ordinary" for n in range(20, 61, 5))
    assert alarms <= 2
