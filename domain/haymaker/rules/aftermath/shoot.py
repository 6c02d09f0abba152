"""Shooting, and throwing a weapon."""

from functools import partial

from haymaker.kernel.arms.aim import cover
from haymaker.kernel.arms.handling import is_loaded, spend_shot
from haymaker.kernel.board import distance
from haymaker.kernel.ground.places import what_is_at
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.blows import land_blow
from haymaker.rules.aftermath.checks import (
    Attack,
    Chance,
    Result,
    attack_roll,
    saving_throw,
    term,
    weapon_skill,
)
from haymaker.rules.aftermath.events import ActionAborted
from haymaker.rules.aftermath.position import Route, in_zone, weapon_routes
from haymaker.rules.aftermath.state import AftermathState, look
from haymaker.rules.aftermath.weapons import AftermathWeapon


def routes(
    state: AftermathState, shooter: FighterId, target: FighterId, weapon: AftermathWeapon
) -> list[Route]:
    own = state.fighters[shooter]
    if not weapon.shoots or not is_loaded(own, weapon) or own.hold:
        return []
    return weapon_routes(state, shooter, target, weapon.farthest)


def shoot(attack: Attack) -> Procedure[None]:
    shooter = attack.attacker
    if _is_pressed((yield from look()), shooter):
        steady = yield from saving_throw(shooter, "dft", "a_steady_aim", "pressed_shot")
        if steady is Result.FAILURE:
            yield ActionAborted(shooter, attack.action, "pressed")
            return
    strike = yield from attack_roll(attack, partial(_chance, attack), attack.weapon)
    if strike is not None and attack.weapon:
        yield from land_blow(attack, strike)
        yield from spend_shot(shooter, attack.weapon, attack.target)


def _is_pressed(state: AftermathState, shooter: FighterId) -> bool:
    own = state.fighters[shooter]
    foes = (each for each in state.fighters.values() if each.side != own.side)
    return any(state.is_able(foe.id) and in_zone(state, foe, own.at) for foe in foes)


def _chance(attack: Attack, state: AftermathState) -> Chance | None:
    shooter, target = state.fighters[attack.attacker], state.fighters[attack.target]
    weapon = shooter.sheet.armed(attack.weapon)
    if not (weapon.shoots and is_loaded(shooter, weapon)):
        return None
    step = weapon.range_step(distance(shooter.at, target.at))
    chance = [*weapon_skill(shooter, weapon), term(step.name, step.to_hit, "shoot")]
    if attack.origin != attack.end:
        chance.append(term("combat move", -1, "shoot"))
    if shelter := cover(state, shooter.id, target.at):
        chance.append(term(f"cover from {what_is_at(state, shelter)}", -5, "shoot"))
    return chance
