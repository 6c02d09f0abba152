"""Flurry fights whose turn order is the order in which the fighters are named."""

from haymaker.kernel import events
from tests.support.ring import Ring, encounter

# With the usual BOD of 4.
COMPLETE_SUCCESS = [10, 10]
SUCCESS = [8, 8]
PARTIAL = [5, 5]
FAILURE = [3, 3]
COMPLETE_FAILURE = [1, 1]


def melee(options=None, **fighters):
    initiative = [face for place in range(len(fighters)) for face in (10 - place, 10 - place)]
    return Ring(encounter("flurry", options, **fighters), initiative)


def duel(ana=None, bo=None, **options):
    """Ana at [0, 0] goes first; Bo is at [1, 0]."""
    return melee(options, ana=ana or {}, bo=bo or {})


def ended(fight):
    return [(e.fighter, e.condition, e.cause) for e in fight.events(events.ConditionEnded)]


def sources(roll):
    return {term.source: term.value for term in roll.modifiers}


def end_turns(fight, count):
    """Gives whose turns they were."""
    acted = []
    for _ in range(count):
        acted.append(fight.prompt.fighter)
        getattr(fight, acted[-1]).chooses("end_turn")
    return acted
