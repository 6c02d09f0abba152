"""A fight reads as plain English."""

import re

from haymaker.kernel import events, views
from haymaker.rules.aftermath.events import ActionAborted, WalkEnded
from tests.aftermath.bouts import CHEST, FAILED, HIP, HIT, MISS, SAVED, SKULL, duel, hold
from tests.aftermath.test_random_fights import brawl
from tests.support.random_play import RandomPlay, random_fight


def told(ring, happened):
    return [event.narrate(views.names(ring.fight)) for event in happened]


def test_a_throw_is_told_from_the_choice_to_the_free_attack():
    ring = duel()
    chosen = ring.ana.chooses("throw:bo", hex=[1, 0], dice=[HIT, CHEST, SAVED, FAILED, 5])
    landed = ring.ana.chooses("straight", hex=[0, 0], dice=[FAILED])
    assert {
        "Ana chooses: Throw Bo, attacking from [1, 0] (beside Bo).",
        "Ana declares a throw against Bo, due in phase 10.",
        "Ana makes a combat move to [1, 0] (beside Bo).",
        "Ana's throw comes to an effect number of 5, row 4-6: Bo goes down.",
        "Ana chooses: Straight over, to [0, 0].",
        "Bo lands at [0, 0] (beside Ana).",
        "Bo is Prone from the throw.",
        "Bo is Dazed from the throw.",
        "Ana may follow the throw with a free Counterattack on Bo.",
    } <= set(told(ring, chosen + landed))


def test_damage_says_whose_blow_it_was():
    ring = duel()
    ring.ana.chooses("kick:bo", dice=[HIT, CHEST, 8])
    line = "Bo takes 8 damage from Ana's kick (6 subdual, 2 lethal) and has 16 health left."
    assert line in ring.narration()


def test_each_cause_of_open_ends_by_name():
    ring = duel()
    ring.gm("apply_condition", fighter="ana", condition="open")
    ring.ana.chooses("hand_blows:bo", dice=[MISS, MISS])
    line = "Ana is no longer Open from the GM's ruling, now that their next Action has come."
    assert line in ring.narration()


def test_a_pin_holds_its_victim_motionless():
    ring = duel(cy={})
    hold(ring, "motionless")
    assert "Bo is held Motionless by Ana, by the GM's ruling." in ring.narration()


def test_no_cause_is_left_as_a_bare_word_in_brackets():
    tables = [RandomPlay("aftermath", seed, encounter=brawl(6)).finish() for seed in range(6)]
    tables += [random_fight("aftermath", seed, {"rulings", "yields"}) for seed in range(10)]
    caused = (
        events.ConditionBegan, events.ConditionEnded, events.FighterMoved, events.DamageTaken,
        ActionAborted, WalkEnded,
    )  # fmt: skip
    for table in tables:
        for _, event, _ in table.logged:
            if isinstance(event, caused):
                line = event.narrate(views.names(table.fight))
                assert not re.search(rf"\({event.cause.replace('_', ' ')}\)|None", line), line


def test_a_force_roll_says_what_it_is_measured_against():
    ring = duel(bo={"hlh": 14, "armour": 2})
    ring.ana.chooses("grapple:bo", dice=[HIT, SKULL, 5])
    assert ring.rolls("force")[0].detail == "one force over HLH 14 is System Shock"
    ring = duel(bo={"conditions": ["prone"], "armour": 2}, options={"hold_totals": True})
    ring.ana.chooses("grapple:bo", dice=[HIT, HIP, 5])
    assert ring.rolls("force")[0].detail == "a total over STR 12 holds them Motionless"


def test_a_force_roll_keeps_a_hidden_victims_figures_sealed():
    ring = duel(bo={"hlh": 61, "hidden": True})
    ring.ana.chooses("grapple:bo", dice=[HIT, SKULL, 5])
    holder = views.Viewer.in_seat("ana", ring.fight.table)
    seen = " ".join(told(ring, [holder.event(logged) for logged in ring.logged]))
    assert "a force of 8" in seen
    assert "HLH" not in seen
