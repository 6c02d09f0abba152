"""Fights arranged so that one rule can be looked at by itself.

Ana stands at [0, 0] and Bo at [1, 0], face to face. Unless a test says otherwise she has BCS 12,
STR 12 (1d6), and an Action that resolves at once in each phase from 10 down. He has WDA 3, CDA 1,
DRT 24 and Shock Factor 12, and does nothing until phase 1. So she needs 8 to hit him.
"""

from haymaker.kernel import events
from tests.support.ring import Ring, encounter

QUICK = {"bap": 10, "mna": 10, "pca": 1}
SLOW = {"bap": 1}
TRAINED = {"unarmed_combat": 60}

CRITICAL, HIT, MISS = 1, 2, 20
SAVED, FAILED = 1, 20

# A d100 for each, on the house table.
SKULL, CHEST, FOREARM, HIP, THIGH = 1, 7, 45, 63, 77


def duel(ana=None, bo=None, options=None, start=True, **others):
    fighters = {"ana": QUICK | TRAINED | (ana or {}), "bo": SLOW | (bo or {})}
    fighters |= {name: SLOW | given for name, given in others.items()}
    return Ring(encounter("aftermath", options, start, **fighters))


def fight(options=None, **fighters):
    """With nothing arranged. A plain sheet has BAP 6, MNA 2 and PCA 3."""
    return Ring(encounter("aftermath", options, **fighters))


def terms(roll):
    return [(term.source, term.value) for term in roll.modifiers]


def dice_of(roll):
    return len(roll.faces), roll.sides


def now(ring):
    return ring.state.round, ring.state.phase


def pass_until_turn(ring, turn, dice=()):
    """Everyone passes. The dice are for the bookkeeping of the turn before that one."""
    while ring.state.round < turn and not ring.fight.finished:
        fighter = ring.prompt.fighter
        others = [f for f in ring.state.fighters.values() if f.id != fighter]
        last = ring.state.round == turn - 1 and all(f.passed or not f.can_act for f in others)
        getattr(ring, fighter).chooses("pass", dice=dice if last else ())


def endings(ring, condition):
    return [e.cause for e in ring.events(events.ConditionEnded) if e.condition == condition]


def hold(ring, condition, victim="bo", holder="ana"):
    ring.gm("apply_condition", fighter=victim, condition=condition, source=holder)
