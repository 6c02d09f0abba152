"""Damage."""

from __future__ import annotations

from haymaker.kernel.effects import wound
from haymaker.kernel.procedures import Procedure, roll, self_contained
from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.checks import as_the_table_plays
from haymaker.rules.flurry.conditions import fall_if_spent
from haymaker.rules.flurry.state import DAMAGE, FlurryState


def blows(attacker: FighterId, foe: FighterId, count: int) -> Procedure[None]:
    """Armour slights every damage die by itself, and a foe who falls takes no more."""
    for _ in range(count):
        yield from _damage_die(attacker, foe, "blow")


def self_damage(attacker: FighterId) -> Procedure[None]:
    yield from _damage_die(attacker, attacker, "self_damage")


@self_contained
def _damage_die(attacker: FighterId, victim: FighterId, cause: str) -> Procedure[None]:
    def die(state: FlurryState) -> Roll[int] | None:
        if not state.both_in(attacker, victim):
            return None
        sheet, armour = state.fighters[attacker].sheet, state.fighters[victim].sheet.armour
        slights = (Modifier("armour", -armour, "favour", "armour"),) if armour else ()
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

    damage = yield from roll(die)
    if damage is not None:
        yield from wound(victim, {DAMAGE: damage}, cause, source=attacker)
        yield from fall_if_spent(victim)
