"""Escape."""

from haymaker.kernel.events import ConditionEnded
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.checks import escape_check
from haymaker.rules.flurry.manoeuvres import Manoeuvre, resolve
from haymaker.rules.flurry.state import GRABBED, FlurryState


def can_escape(state: FlurryState, fighter: FighterId, grabber: FighterId) -> bool:
    return state.grabber_of(fighter) == grabber


def escape(fighter: FighterId, grabber: FighterId) -> Procedure[None]:
    outcome = yield from escape_check(fighter, grabber)
    yield from resolve(Manoeuvre("escape", can_escape, _break_free), outcome, fighter, grabber)


def _break_free(fighter: FighterId, grabber: FighterId) -> Procedure[None]:
    yield ConditionEnded(fighter, GRABBED, "escape")
