import pytest

from haymaker.kernel import events
from haymaker.kernel.codec import encode
from haymaker.kernel.refusals import Refusal
from haymaker.kernel.views import Viewer
from haymaker.rules.aftermath import Aftermath
from haymaker.rules.aftermath.events import ActionResolved, ThrowResolved
from tests.aftermath.bouts import (
    CHEST,
    FAILED,
    FOREARM,
    HIT,
    MISS,
    SKULL,
    THIGH,
    TRAINED,
    duel,
    endings,
    fight,
    hold,
    now,
    pass_until_turn,
    terms,
)

CY = {"at": [5, 0]}
VEST = {"armour": {"4-12": 3}}


def melee():
    return fight(ana={}, bo={}, cy={"side": "red"}, di={})


def askings(ring):
    """Everyone waits through one phase. Gives who was asked."""
    asked, phase = [], now(ring)
    while now(ring) == phase:
        asked.append(ring.prompt.fighter)
        getattr(ring, asked[-1]).chooses("wait")
    return asked


@pytest.mark.parametrize(
    ("waited", "removed", "rest"),
    [
        ([], "ana", ["bo", "cy", "di"]),
        (["ana"], "bo", ["cy", "di"]),
        (["ana", "bo"], "ana", ["cy", "di"]),
        (["ana", "bo", "cy"], "di", ["ana", "bo", "cy"]),
    ],
)
def test_removing_a_fighter_skips_nobody_and_lets_nobody_go_twice(waited, removed, rest):
    ring = melee()
    for fighter in waited:
        getattr(ring, fighter).chooses("wait")
    ring.gm("remove_fighter", fighter=removed)
    assert askings(ring) == rest


def test_an_edit_that_changes_the_order_lets_nobody_go_twice():
    ring = melee()
    ring.ana.chooses("wait")
    ring.gm("edit_sheet", fighter="ana", sheet={"dft": 5})
    ring.gm("edit_sheet", fighter="di", sheet={"dft": 14})
    assert askings(ring) == ["bo", "di", "cy"]
    assert askings(ring) == ["di", "bo", "cy", "ana"]


def test_a_latecomer_takes_part_from_any_phase_within_their_bap():
    ring = fight(ana={}, bo={})
    ring.ana.chooses("wait")
    late = [{"id": "cy", "sheet": {"spd": 30}}, {"id": "di", "sheet": {"spd": 10}}]
    ring.gm("add_fighters", fighters=late)
    assert (askings(ring), askings(ring)) == (["bo", "cy"], ["cy", "ana", "bo", "di"])


def test_a_declared_action_keeps_its_phase_when_the_sheet_changes():
    ring = fight(ana={}, bo={})
    ring.ana.chooses("kick:bo")
    ring.gm("edit_sheet", fighter="ana", sheet={"bap": 2})
    ring.bo.chooses("pass", dice=[MISS])
    assert now(ring) == (1, 4)


def test_whoever_leaves_drops_their_action():
    ring = melee()
    ring.ana.chooses("kick:bo")
    ring.command("ana", "yield")
    pass_until_turn(ring, 2)
    assert (ring.ana.declared, ring.events(ActionResolved)) == (None, [])


def test_removing_a_holder_ends_the_hold_with_its_cause():
    ring = melee()
    hold(ring, "motionless")
    ring.gm("remove_fighter", fighter="ana")
    assert endings(ring, "motionless") == endings(ring, "pinned") == ["holder_removed"]


def test_moving_either_out_of_reach_ends_a_hold():
    ring = duel()
    hold(ring, "choked")
    ring.gm("move_fighter", fighter="bo", hex=[0, 1])
    assert ring.bo.has("choked")
    ring.gm("move_fighter", fighter="ana", hex=[3, 0])
    assert endings(ring, "choked") == ["out_of_reach"]


def test_a_throw_is_dropped_if_the_thrower_leaves_during_the_breakfall():
    ring = duel(bo=TRAINED, cy=CY | {"side": "red"})
    ring.ana.chooses("throw:bo", dice=[HIT, THIGH, FAILED, 6])
    ring.command("ana", "yield")
    assert (ring.events(ThrowResolved), ring.asks) == ([], ("bo", "turn"))


def test_conditions_run_out_on_time_for_those_who_cannot_act():
    ring = duel(cy=CY)
    for condition in ("dazed", "open", "unconscious"):
        ring.gm("apply_condition", fighter="cy", condition=condition)
    pass_until_turn(ring, 3)
    assert ring.cy.condition_names == ["unconscious"]


def test_real_dice_are_asked_for_afresh_after_a_ruling():
    ring = duel(options={"dice": "table"})
    ring.ana.chooses("kick:bo")
    ring.gm("move_fighter", fighter="ana", hex=[2, 0])
    ring.ana.chooses("enter", faces=[19])
    assert terms(ring.rolls()[0]) == [("BCS", 12), ("from the rear", 10), ("CDA", -1)]
    ring.ana.chooses("enter", faces=[CHEST])
    ring.gm("edit_sheet", fighter="bo", sheet=VEST)
    ring.ana.chooses("enter", faces=[10])
    assert ring.damage_to("bo") == [7]


def test_rewinding_a_knockout_restores_the_phase_and_what_was_declared():
    ring = fight(ana={}, bo={"damage": 24})
    ring.ana.chooses("kick:bo")
    before, prompt = ring.state, ring.prompt.id
    ring.bo.chooses("kick:ana", dice=[HIT, CHEST, 1])
    ring.gm("rewind", prompt=prompt)
    assert (ring.state, ring.asks) == (before, ("bo", "turn"))


def test_plain_damage_ignores_armour_and_shock():
    ring = duel(bo={"armour": 5})
    ring.gm("damage", fighter="bo", amount=15)
    ring.gm("damage", fighter="bo", amount=2, kind="lethal")
    assert ring.bo.wounds == {"subdual": 15, "lethal": 2}


@pytest.mark.parametrize(
    ("aim", "dice", "damage", "out"),
    [
        ({"location": 4}, [], 12, None),
        ({"location": 1}, [FAILED], 15, "unconscious"),
        ({}, [CHEST], 12, None),
        ({}, [SKULL, 6], 15, None),
    ],
)
def test_damage_as_a_blow_goes_through_armour_and_shock(aim, dice, damage, out):
    ring = duel(bo=VEST)
    ring.gm("damage", dice, fighter="bo", amount=15, as_blow=True, kind="lethal", **aim)
    assert (ring.bo.wounds["lethal"], ring.bo.out) == (damage, out)


def test_a_blow_in_the_lobby_rolls_nothing_and_so_may_need_its_location():
    ring = duel({"armour": 2}, VEST, start=False)
    ring.gm("damage", fighter="ana", amount=20, as_blow=True)
    assert ring.damage_to("ana") == [18]
    with pytest.raises(Refusal, match="Location is required"):
        ring.gm("damage", fighter="bo", amount=5, as_blow=True)


def test_there_is_no_location_past_thirty():
    with pytest.raises(Refusal, match="Location should be from 1 to 30"):
        duel().gm("damage", fighter="bo", amount=5, location=31)


def test_healing_brings_someone_back_by_stages():
    ring = duel(cy=CY)
    ring.gm("damage", fighter="bo", amount=28, kind="lethal")
    stages = []
    for amount in (1, 1, 1, 1):
        ring.gm("heal", fighter="bo", amount=amount)
        stages.append(ring.bo.condition_names)
    assert stages == [["dead"], ["unconscious"], ["unconscious"], []]


def test_lifting_death_and_then_unconsciousness_heals_just_enough():
    ring = duel(cy=CY)
    ring.gm("damage", fighter="bo", amount=5)
    ring.gm("damage", fighter="bo", amount=40, kind="lethal")
    ring.gm("lift_condition", fighter="bo", condition="dead")
    assert (ring.bo.out, ring.bo.wounds) == ("unconscious", {"subdual": 5, "lethal": 26})
    ring.gm("lift_condition", fighter="bo", condition="unconscious")
    assert (ring.bo.out, ring.bo.wounds) == (None, {"subdual": 0, "lethal": 24})


def test_a_sheet_edited_below_its_wounds_drops_the_fighter():
    ring = duel(bo={"damage": 10})
    ring.gm("edit_sheet", fighter="bo", sheet={"drt": 9})
    assert (ring.bo.out, ring.state.winner) == ("unconscious", "red")


@pytest.mark.parametrize("kind", Aftermath.conditions, ids=lambda kind: kind.id)
def test_the_gm_can_apply_and_lift_every_condition(kind):
    ring = duel(cy=CY)
    source = {"source": "ana"} if kind.needs_source else {}
    ring.gm("apply_condition", fighter="bo", condition=kind.id, **source)
    assert (ring.bo.has(kind.id), bool(ring.bo.out)) == (True, kind.out)
    ring.gm("lift_condition", fighter="bo", condition=kind.id)
    assert (ring.bo.has(kind.id), ring.asks) == (False, ("ana", "turn"))


def test_motionless_brings_a_pin_and_a_pin_lasts_only_while_prone():
    ring = duel(cy=CY)
    hold(ring, "motionless")
    assert ring.bo.condition_names == ["prone", "pinned", "motionless"]
    ring.gm("lift_condition", fighter="bo", condition="prone")
    assert ring.bo.condition_names == []


@pytest.mark.parametrize(
    ("condition", "victim", "source", "complaint"),
    [
        ("pinned", "bo", "ana", "already in a hold"),
        ("choked", "di", "ana", "already in a hold"),
        ("choked", "di", "cy", "too far away"),
        ("counterattack", "bo", "ana", "no hold"),
        ("counterattack", "cy", "ana", "reach"),
    ],
)
def test_a_condition_that_could_not_be_is_refused(condition, victim, source, complaint):
    ring = duel(cy=CY, di={"at": [0, 1]})
    hold(ring, "choked")
    with pytest.raises(Refusal, match=complaint):
        hold(ring, condition, victim, source)


def test_a_free_attack_is_lost_when_its_target_is_moved_away():
    ring = duel()
    ring.gm("apply_condition", fighter="bo", condition="counterattack", source="ana")
    ring.gm("move_fighter", fighter="ana", hex=[-3, 0])
    assert (endings(ring, "counterattack"), ring.asks) == (["lost"], ("ana", "turn"))


def test_aftermath_has_no_favour_to_grant():
    with pytest.raises(Refusal, match="Aftermath has no favour"):
        duel().gm("grant", fighter="ana", name="luck", value=1, kind="favour")


def test_others_see_what_a_hidden_fighter_declared_but_not_when_it_is_due():
    ring = fight(ana={"hidden": True}, bo={})
    ring.ana.chooses("kick:bo")
    seen = Viewer.in_seat("bo", ring.fight.table).play(ring.fight).fighters["ana"]
    assert (seen.declared.action, seen.actions_used, seen.resolves) == ("kick", 1, None)


@pytest.mark.parametrize("hidden", ["ana", "bo"])
def test_a_hold_gives_away_no_chance_force_or_object(hidden):
    sheets = {"ana": {}, "bo": {"holding": ["xyzzy"]}}
    sheets[hidden] |= {"hidden": True}
    ring = duel(**sheets)
    ring.ana.chooses("grapple:bo", dice=[HIT, FOREARM, 6])
    public = [logged.public for logged in ring.logged]
    attack = next(event for event in public if isinstance(event, events.DiceRolled))
    assert (attack.needed, attack.modifiers, attack.outcome) == (None, None, "hit")
    assert ring.fight.public.fighters["ana"].force == (None if hidden == "ana" else 10)
    assert (b"xyzzy" in encode(public)) == (hidden != "bo")
    assert ring.bo.sheet.holding == ()
