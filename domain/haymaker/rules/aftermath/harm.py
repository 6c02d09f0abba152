"""Damage, System Shock, unconsciousness and death."""

from collections.abc import Mapping

from haymaker.kernel.effects import end_condition, wound
from haymaker.kernel.events import ConditionBegan
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.checks import Result, saving_throw
from haymaker.rules.aftermath.conditions import end_what_cannot_last
from haymaker.rules.aftermath.state import DEAD, LETHAL, UNCONSCIOUS, AftermathFighter, look

SYSTEM_SHOCK = "system_shock"


def hurt(
    victim: FighterId, kinds: Mapping[str, int], cause: str, source: FighterId | None = None
) -> Procedure[None]:
    yield from wound(victim, kinds, cause, source)
    yield from drop_if_spent(victim)


def risk_shock(victim: FighterId, damage: int) -> Procedure[None]:
    """Call for a save if one blow, or one roll of a limblock, passes the Shock Factor."""
    if damage > (yield from look()).fighters[victim].sheet.shock_limit:
        yield from save_against_shock(victim, "shock_factor")


def save_against_shock(victim: FighterId, rule: str) -> Procedure[None]:
    if (yield from saving_throw(victim, "hlh", "resisting_shock", rule)) is Result.FAILURE:
        yield from knock_out(victim, SYSTEM_SHOCK)


def wounds_stun(fighter: AftermathFighter) -> bool:
    return fighter.damage > fighter.sheet.max_health


def wounds_kill(fighter: AftermathFighter) -> bool:
    return fighter.known_wounds[LETHAL] > fighter.sheet.most_lethal


def drop_if_spent(fighter: FighterId) -> Procedure[None]:
    victim = (yield from look()).fighters[fighter]
    if wounds_kill(victim):
        yield from kill(fighter, "lethal_damage")
    elif wounds_stun(victim):
        yield from knock_out(fighter, "damage")


def knock_out(fighter: FighterId, cause: str) -> Procedure[None]:
    victim = (yield from look()).fighters[fighter]
    if not (victim.has(UNCONSCIOUS) or victim.has(DEAD)):
        yield ConditionBegan(fighter, UNCONSCIOUS, cause, out=True)
        yield from end_what_cannot_last()


def kill(fighter: FighterId, cause: str) -> Procedure[None]:
    if not (yield from look()).fighters[fighter].has(DEAD):
        yield ConditionBegan(fighter, DEAD, cause, out=True)
        yield from end_condition(fighter, UNCONSCIOUS, DEAD)
        yield from end_what_cannot_last()
