"""Trip."""

from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.checks import attack_roll
from haymaker.rules.flurry.manoeuvres import Manoeuvre, resolve
from haymaker.rules.flurry.state import PRONE, FlurryState


def can_trip(state: FlurryState, attacker: FighterId, foe: FighterId) -> bool:
    return state.reaches(attacker, foe) and not state.fighters[foe].has(PRONE)


def trip(attacker: FighterId, foe: FighterId) -> Procedure[None]:
    outcome = yield from attack_roll(attacker, foe, "trip")
    yield from resolve(Manoeuvre("trip", can_trip, _bring_down), outcome, attacker, foe)


def _bring_down(attacker: FighterId, foe: FighterId) -> Procedure[None]:
    yield ConditionBegan(foe, PRONE, "trip")
