"""Defend: a raised defence, and for the trained a free attack on whoever misses."""

from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.conditions import DEFEND, can_strike_freely
from haymaker.rules.aftermath.state import COUNTERATTACK, DEFENDING, AftermathState, look


def can_defend(state: AftermathState, fighter: FighterId) -> bool:
    return state.rules_version > 1 and not state.in_a_hold(fighter)


def raise_guard(fighter: FighterId) -> Procedure[None]:
    """Begin Defending, which lasts to the end of the phase in which the Action is over."""
    yield ConditionBegan(fighter, DEFENDING, DEFEND)


def earn_riposte(defender: FighterId, attacker: FighterId) -> Procedure[None]:
    """Give a defender their free attack.

    The free attack is taken once the attacker's Action is over, so each Action earns one.
    """
    state = yield from look()
    missed = state.fighters[defender]
    ready = missed.has(DEFENDING) and missed.sheet.trained and not missed.has(COUNTERATTACK)
    if ready and can_strike_freely(state, defender, attacker):
        yield ConditionBegan(defender, COUNTERATTACK, DEFEND, source=attacker)
