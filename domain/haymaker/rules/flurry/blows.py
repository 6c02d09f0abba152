"""Damage, with bare hands or with a weapon."""

from __future__ import annotations

from functools import partial

from msgspec.structs import replace

from haymaker.kernel.arms.damage import roll_damage
from haymaker.kernel.effects import wound
from haymaker.kernel.procedures import Procedure, roll, self_contained
from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.checks import as_the_table_plays
from haymaker.rules.flurry.conditions import fall_if_spent
from haymaker.rules.flurry.state import DAMAGE, FlurryState, look

GLANCING = Modifier("a glancing shot", -1, "favour", "shoot")


def blows(attacker: FighterId, foe: FighterId, weapon: str | None, count: int) -> Procedure[None]:
    """Armour slights every damage die by itself, and a foe who falls takes no more."""
    for _ in range(count):
        yield from _blow(attacker, foe, weapon, "blow")


def glancing_blow(attacker: FighterId, foe: FighterId, weapon: str) -> Procedure[None]:
    yield from _blow(attacker, foe, weapon, "blow", GLANCING)


def self_damage(attacker: FighterId, weapon: str | None = None) -> Procedure[None]:
    yield from _blow(attacker, attacker, weapon, "self_damage")


@self_contained
def _blow(
    attacker: FighterId, victim: FighterId, weapon: str | None, cause: str, *slights: Modifier
) -> Procedure[None]:
    die = partial(_damage_die, attacker, victim, slights)
    if used := weapon and (yield from look()).fighters[attacker].sheet.armed(weapon):

        def weapon_die(state: FlurryState) -> Roll[int] | None:
            detail = f"{used.name}, {used.type}" if used.type else used.name
            return (plain := die(state)) and replace(plain, rule="weapon_damage", detail=detail)

        damage = yield from roll_damage(used.damage, weapon_die)
    else:
        damage = yield from roll(die)
    if damage is not None:
        yield from wound(victim, {DAMAGE: damage}, cause, source=attacker)
        yield from fall_if_spent(victim)


def _damage_die(
    attacker: FighterId, victim: FighterId, slights: tuple[Modifier, ...], state: FlurryState
) -> Roll[int] | None:
    if not state.both_in(attacker, victim):
        return None
    sheet, armour = state.fighters[attacker].sheet, state.fighters[victim].sheet.armour
    if armour:
        slights = (Modifier("armour", -armour, "favour", "armour"), *slights)
    return Roll(
        fighter=attacker,
        purpose="damage",
        rule="damage",
        sides=sheet.damage_die,
        modifiers=as_the_table_plays(state.options, slights),
        least=0,
        read=as_total,
        target=victim,
        sheets=(attacker,) if attacker == victim else (attacker, victim),
        detail=sheet.damage_type,
    )
