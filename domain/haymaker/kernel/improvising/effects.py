"""What effects do. A rule set adds `modifiers` to its checks, and calls `pass_round` on time."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from haymaker.kernel.arms.weapon import dice_of
from haymaker.kernel.effects import wound
from haymaker.kernel.events.effects import EffectStruck, EffectWaned
from haymaker.kernel.procedures import Procedure, look
from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.kernel.ruleset import Rule
from haymaker.kernel.state import Effect, FighterId, State
from haymaker.kernel.workings import roll_expression

MOST_EFFECTS = 12
"""On one fighter, and on the scene."""

RULE = Rule(
    "effect",
    "House",
    "An effect's modifier and favour count on every check while it lasts. Its damage is rolled "
    "once a round, and armour does not stop it.",
)

Tidy = Callable[[], Procedure[None]]


def modifiers(state: State, fighter: FighterId, grants: Mapping[str, Any]) -> tuple[Modifier, ...]:
    """Give what the GM has granted to a fighter's check, and what their effects add to it."""
    bearer = state.fighters[fighter]
    if not (bearer.effects or state.effects):
        return bearer.granted
    terms = [
        Modifier(effect.name, value, grants[kind], RULE.id)
        for effect in (*bearer.effects, *state.effects)
        for kind, value in (("modifier", effect.modifier), ("favour", effect.favour))
        if value
    ]
    return (*bearer.granted, *terms)


def pass_round(bearer: FighterId | None, tidy: Tidy) -> Procedure[None]:
    """Let a round pass for one fighter's effects, or with None for the scene's.

    Each deals its damage and loses a round. `tidy` drops whoever that damage should drop.
    """
    for name in [effect.name for effect in (yield from look()).effects_on(bearer)]:
        for victim in [bearer] if bearer else list((yield from look()).fighters):
            yield from _strike(bearer, name, victim, tidy)
        effect = (yield from look()).effect(bearer, name)
        if effect and effect.rounds:
            yield EffectWaned(bearer, effect.name, effect.rounds - 1)


def any_to_pass(state: State) -> bool:
    """Say whether a round would make any difference to any effect."""
    effects = (e for bearer in (None, *state.fighters) for e in state.effects_on(bearer))
    return any(effect.rounds or effect.damage for effect in effects)


def _strike(bearer: FighterId | None, name: str, victim: FighterId, tidy: Tidy) -> Procedure[None]:
    state = yield from look()
    effect = state.effect(bearer, name)
    if effect is None or effect.damage is None or state.fighters[victim].out:
        return
    yield EffectStruck(victim, effect.name)
    damage = yield from roll_expression(
        dice_of(effect.damage), partial(_die, bearer, effect, victim)
    )
    if damage is not None:
        kind = effect.kind or next(iter(state.fighters[victim].known_wounds))
        yield from wound(victim, {kind: damage}, "effect")
        yield from tidy()


def _die(
    bearer: FighterId | None, effect: Effect, victim: FighterId, state: State
) -> Roll[int] | None:
    if state.effect(bearer, effect.name) is None or state.fighters[victim].out:
        return None
    return Roll(
        fighter=victim,
        purpose="effect_damage",
        rule=RULE.id,
        sides=1,
        least=0,
        read=as_total,
        sheets=(bearer,) if bearer else (),
        detail=effect.name,
    )
