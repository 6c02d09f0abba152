"""Striking with a weapon."""

from functools import partial

from haymaker.kernel.procedures import Procedure, self_contained
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.blows import land_blow
from haymaker.rules.aftermath.checks import Attack, Chance, Strike, attack_roll, weapon_skill
from haymaker.rules.aftermath.position import Route, weapon_routes
from haymaker.rules.aftermath.second_try import second_try
from haymaker.rules.aftermath.state import AftermathState, look
from haymaker.rules.aftermath.weapons import AftermathWeapon


def routes(
    state: AftermathState, attacker: FighterId, target: FighterId, weapon: AftermathWeapon
) -> list[Route]:
    """Someone in a hold has no room to use both hands."""
    if weapon.shoots or (weapon.hands > 1 and state.fighters[attacker].hold):
        return []
    return weapon_routes(state, attacker, target, weapon.farthest)


def strike(attack: Attack) -> Procedure[None]:
    second = (yield from look()).fighters[attack.attacker].sheet.armed(attack.weapon).second
    first = yield from one_strike(attack)
    if second == "full":
        yield from one_strike(attack)
    elif second == "average" and first is Strike.MISS:
        yield from land_blow(attack, (yield from second_try(attack, partial(_chance, attack))))


@self_contained
def one_strike(attack: Attack) -> Procedure[Strike | None]:
    result = yield from attack_roll(attack, partial(_chance, attack), attack.weapon)
    yield from land_blow(attack, result)
    return result


def _chance(attack: Attack, state: AftermathState) -> Chance:
    attacker = state.fighters[attack.attacker]
    return weapon_skill(attacker, attacker.sheet.armed(attack.weapon))
