"""What follows a hit: its location, and for a blow its damage."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from haymaker.kernel.adjustments import plus, times
from haymaker.kernel.arms.damage import roll_damage
from haymaker.kernel.board import distance
from haymaker.kernel.procedures import Procedure, roll, self_contained
from haymaker.kernel.rolls import Modifier, Roll
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.armour import less_armour, piece_at
from haymaker.rules.aftermath.checks import Attack, Strike, side_of
from haymaker.rules.aftermath.events import HitLocated
from haymaker.rules.aftermath.harm import hurt, risk_shock
from haymaker.rules.aftermath.locations import BEAST_NAMES, NAMES, location_at
from haymaker.rules.aftermath.position import Arc
from haymaker.rules.aftermath.state import LETHAL, SUBDUAL, AftermathState, look
from haymaker.rules.aftermath.strength import HALVED, strength_roll
from haymaker.rules.aftermath.weapons import LETHAL_SHARE, ON_A_CRITICAL, UNARMED, AftermathWeapon


def roll_location(
    attacker: FighterId | None, target: FighterId, still_on: Callable[[AftermathState], bool]
) -> Procedure[int | None]:
    def d100(state: AftermathState) -> Roll[int] | None:
        if not still_on(state):
            return None
        return Roll(
            fighter=attacker,
            purpose="location",
            rule="hit_location",
            sides=100,
            read=partial(location_at, state.options.hit_locations),
            target=target,
        )

    location = yield from roll(d100)
    if location is not None:
        yield located_hit((yield from look()), target, location, attacker)
    return location


def located_hit(
    state: AftermathState, target: FighterId, location: int, attacker: FighterId | None = None
) -> HitLocated:
    """Name the location that was hit. A beast's limbs are named as legs."""
    beast = state.rules_version > 1 and state.fighters[target].sheet.is_beast
    return HitLocated(target, location, (BEAST_NAMES if beast else NAMES)[location], attacker)


def land_blow(
    attack: Attack, strike: Strike | None, groups_higher: int = 0, halved_by_rigid: bool = False
) -> Procedure[None]:
    """Deal the damage of a hit, with a hand, a foot or the attack's weapon."""
    if strike not in (Strike.HIT, Strike.CRITICAL):
        return
    weapon = (yield from look()).fighters[attack.attacker].sheet.armed(attack.weapon)
    damage = yield from _roll_damage(attack, weapon, groups_higher, halved_by_rigid)
    if damage is None:
        return
    kind = weapon.type if weapon else UNARMED
    lethal = int(damage * LETHAL_SHARE[ON_A_CRITICAL[kind] if strike is Strike.CRITICAL else kind])
    wounds = {SUBDUAL: damage - lethal, LETHAL: lethal}
    yield from hurt(attack.target, wounds, attack.action, attack.attacker)
    yield from risk_shock(attack.target, damage)


@self_contained
def _roll_damage(
    attack: Attack, weapon: AftermathWeapon | None, groups_higher: int, halved_by_rigid: bool
) -> Procedure[int | None]:
    attacker, target = attack.attacker, attack.target

    def both_in(state: AftermathState) -> bool:
        return not (state.fighters[attacker].out or state.fighters[target].out)

    def die(location: int, state: AftermathState) -> Roll[int] | None:
        if not both_in(state):
            return None
        sheet = state.fighters[target].sheet
        armour = piece_at(sheet.armour, location)
        shield = sheet.shield_at(location) if side_of(state, attack) is Arc.FRONT else 0
        stopped = (
            plus("shield", -shield, "shield"),
            *less_armour(armour, None if sheet.is_beast else location),
        )
        damage_roll = partial(
            strength_roll, state.fighters[attacker], "damage",
            target=target, groups_higher=groups_higher, shows_targets_sheet=True,
        )  # fmt: skip
        if weapon and weapon.shoots:
            apart = distance(state.fighters[attacker].at, state.fighters[target].at)
            step = weapon.range_step(apart)
            spent = times(step.name, 1 - step.damage_lost, "range_steps")
            shot = damage_roll("shoot", adjustments=(spent, *stopped), detail=weapon.name)
            return replace(shot, modifiers=())
        if weapon:
            wdm = times("WDM", weapon.multiplier, "wdm")
            return damage_roll("wdm", adjustments=(wdm, *stopped), detail=weapon.name)
        if halved_by_rigid and armour.rigid:
            terms = f"halved by rigid armour, then less {armour.value}"
            detail = terms if state.rules_version == 1 else None
            return damage_roll("damage", adjustments=(HALVED, *stopped), detail=detail)
        shielded = Modifier("shield", -shield, "bonus", "shield")
        armoured = Modifier("armour", -armour.value, "bonus", "armour")
        return damage_roll("damage", terms=(shielded, armoured))

    location = yield from roll_location(attacker, target, both_in)
    if location is None:
        return None
    if weapon and weapon.damage:
        return (yield from roll_damage(weapon.damage, partial(die, location)))
    return (yield from roll(partial(die, location)))
