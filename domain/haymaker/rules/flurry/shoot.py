"""Shooting, and throwing a weapon."""

from haymaker.kernel.arms.handling import is_loaded, spend_shot
from haymaker.kernel.board import distance
from haymaker.kernel.procedures import Procedure, self_contained
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.blows import blows, glancing_blow
from haymaker.rules.flurry.checks import Outcome, attack_roll
from haymaker.rules.flurry.conditions import leave_open
from haymaker.rules.flurry.counterattack import counterattack
from haymaker.rules.flurry.state import FlurryState, look


def can_shoot(state: FlurryState, shooter: FighterId, foe: FighterId, weapon: str) -> bool:
    own = state.fighters[shooter]
    ready = own.sheet.ready(weapon)
    loaded = bool(ready) and ready.shoots and is_loaded(own, ready)
    return loaded and state.reaches(shooter, foe, weapon)


def shoot(shooter: FighterId, foe: FighterId, weapon: str) -> Procedure[None]:
    yield from _provoke(shooter)
    if not can_shoot((yield from look()), shooter, foe, weapon):
        return
    match (yield from attack_roll(shooter, foe, "shoot", weapon)):
        case Outcome.COMPLETE_SUCCESS:
            yield from blows(shooter, foe, weapon, count=2)
        case Outcome.SUCCESS:
            yield from blows(shooter, foe, weapon, count=1)
        case Outcome.PARTIAL_SUCCESS:
            yield from glancing_blow(shooter, foe, weapon)
        case Outcome.FAILURE:
            pass
        case Outcome.COMPLETE_FAILURE:
            yield from leave_open(shooter, "wild_shot")
        case None:
            return
    yield from spend_shot(shooter, weapon, foe)


@self_contained
def _provoke(shooter: FighterId) -> Procedure[None]:
    """Each foe beside the shooter may Counterattack first, in turn order."""
    for foe in (yield from look()).order:
        state = yield from look()
        own, other = state.fighters[shooter], state.fighters[foe]
        if other.side != own.side and distance(own.at, other.at) == 1:
            yield from counterattack(foe, shooter, "shooting")
