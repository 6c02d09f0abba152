"""Standing up."""

from haymaker.kernel.effects import end_condition
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.state import PRONE, AftermathState


def can_stand(state: AftermathState, fighter: FighterId) -> bool:
    return state.fighters[fighter].has(PRONE) and not state.in_a_hold(fighter)


def stand(fighter: FighterId) -> Procedure[None]:
    yield from end_condition(fighter, PRONE, "stood_up")
