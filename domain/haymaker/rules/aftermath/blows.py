"""What follows a hit: its location, and for a blow its damage."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from haymaker.kernel.procedures import Procedure, roll, self_contained
from haymaker.kernel.rolls import Modifier, Roll
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.armour import less_armour, piece_at
from haymaker.rules.aftermath.checks import Attack, Strike
from haymaker.rules.aftermath.events import HitLocated
from haymaker.rules.aftermath.harm import hurt, risk_shock
from haymaker.rules.aftermath.locations import NAMES, location_at
from haymaker.rules.aftermath.state import LETHAL, SUBDUAL, AftermathState
from haymaker.rules.aftermath.strength import HALVED, strength_roll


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
        yield HitLocated(target, location, NAMES[location], attacker)
    return location


def land_blow(
    attack: Attack, strike: Strike | None, groups_higher: int = 0, halved_by_rigid: bool = False
) -> Procedure[None]:
    if strike not in (Strike.HIT, Strike.CRITICAL):
        return
    damage = yield from _roll_damage(attack, groups_higher, halved_by_rigid)
    if damage is None:
        return
    lethal = damage // 2 if strike is Strike.CRITICAL else damage // 4
    wounds = {SUBDUAL: damage - lethal, LETHAL: lethal}
    yield from hurt(attack.target, wounds, attack.action, attack.attacker)
    yield from risk_shock(attack.target, damage)


@self_contained
def _roll_damage(
    attack: Attack, groups_higher: int, halved_by_rigid: bool
) -> Procedure[int | None]:
    attacker, target = attack.attacker, attack.target

    def both_in(state: AftermathState) -> bool:
        return not (state.fighters[attacker].out or state.fighters[target].out)

    def die(location: int, state: AftermathState) -> Roll[int] | None:
        if not both_in(state):
            return None
        armour = piece_at(state.fighters[target].sheet.armour, location)
        damage_roll = partial(
            strength_roll, state.fighters[attacker], "damage",
            target=target, groups_higher=groups_higher, shows_targets_sheet=True,
        )  # fmt: skip
        if halved_by_rigid and armour.rigid:
            terms = f"halved by rigid armour, then less {armour.value}"
            return damage_roll(
                "damage",
                adjustments=(HALVED, *less_armour(armour, location)),
                detail=terms if state.rules_version == 1 else None,
            )
        return damage_roll("damage", terms=(Modifier("armour", -armour.value, "bonus", "armour"),))

    location = yield from roll_location(attacker, target, both_in)
    return None if location is None else (yield from roll(partial(die, location)))
