import pytest

from haymaker.kernel.refusals import Refusal
from tests.aftermath.bouts import MISS, SAVED, duel, fight, now, pass_until_turn, terms


def test_an_effect_counts_on_each_d20_and_hurts_in_the_bookkeeping():
    ring = duel({"armour": 9})
    poison = {"modifier": -2, "damage": "1d6", "kind": "lethal", "rounds": 2}
    ring.gm("apply_effect", fighters=["ana"], name="Poison", **poison)
    ring.ana.chooses("hand_blows:bo", dice=[MISS, MISS])
    assert [terms(roll)[-1] for roll in ring.rolls()] == [("Poison", -2)] * 2
    pass_until_turn(ring, 2, dice=[3])
    pass_until_turn(ring, 3, dice=[4])
    pass_until_turn(ring, 4)
    assert (ring.ana.wounds, ring.ana.effects) == ({"subdual": 0, "lethal": 7}, ())


@pytest.mark.parametrize(
    ("command", "fields", "said"),
    [
        ("apply_effect", {"name": "Luck", "favour": 1}, "has no favour"),
        ("set_order", {"order": ["bo", "ana"]}, "has no turn order"),
    ],
)
def test_what_aftermath_has_no_place_for_is_refused(command, fields, said):
    with pytest.raises(Refusal, match=said):
        duel().gm(command, **fields)


def test_a_surprised_side_sits_out_the_first_combat_turn_with_no_free_attack():
    ring = fight({"surprised": ["blue"]}, ana={"at": [-1, 0]}, bo={"at": [1, 0], "spd": 30})
    ring.ana.chooses("move", hex=[0, 0])
    ring.ana.chooses("pass")
    assert (ring.asks, now(ring), ring.bo.condition_names) == (("bo", "turn"), (2, 15), [])


def test_something_else_waits_for_the_gm_and_then_takes_an_action():
    ring = duel({"dft": 17})
    ring.ana.chooses("something_else", text="I swing from the chandelier")
    assert ring.asks == (None, "ruling")
    ring.gm("answer", prompt=ring.prompt.id, option="check:dft", dice=[SAVED])
    assert (ring.rolls()[0].fighter, ring.rolls()[0].needed) == ("ana", 8)
    ring.gm("answer", prompt=ring.prompt.id, option="go_on")
    assert (ring.asks, now(ring), ring.ana.actions_used) == (("ana", "turn"), (1, 9), 1)
