"""Grab."""

from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.checks import attack_roll
from haymaker.rules.flurry.manoeuvres import Manoeuvre, resolve
from haymaker.rules.flurry.state import GRABBED, FlurryState


def can_grab(state: FlurryState, attacker: FighterId, foe: FighterId) -> bool:
    return (
        state.reaches(attacker, foe)
        and state.fighters[attacker].sheet.has_free_hand
        and state.held_by(attacker) is None
        and state.grabber_of(foe) is None
    )


def grab(attacker: FighterId, foe: FighterId) -> Procedure[None]:
    outcome = yield from attack_roll(attacker, foe, "grab")
    yield from resolve(Manoeuvre("grab", can_grab, _take_hold), outcome, attacker, foe)


def _take_hold(attacker: FighterId, foe: FighterId) -> Procedure[None]:
    yield ConditionBegan(foe, GRABBED, "grab", source=attacker)
