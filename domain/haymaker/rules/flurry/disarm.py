"""Disarm."""

from haymaker.kernel.arms.handling import drop
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.checks import attack_roll
from haymaker.rules.flurry.manoeuvres import Manoeuvre, resolve
from haymaker.rules.flurry.state import FlurryState, look


def can_disarm(state: FlurryState, attacker: FighterId, foe: FighterId) -> bool:
    if state.rules_version == 1 or not state.reaches(attacker, foe):
        return False
    return bool(state.fighters[foe].sheet.in_hand)


def disarm(attacker: FighterId, foe: FighterId) -> Procedure[None]:
    outcome = yield from attack_roll(attacker, foe, "disarm")
    yield from resolve(Manoeuvre("disarm", can_disarm, _knock_away), outcome, attacker, foe)


def _knock_away(attacker: FighterId, foe: FighterId) -> Procedure[None]:
    """Knock one thing from the foe's hand: a weapon before a mere object."""
    sheet = (yield from look()).fighters[foe].sheet
    yield from drop(foe, min(sheet.in_hand, key=lambda held: not sheet.armed(held)), "disarm")
