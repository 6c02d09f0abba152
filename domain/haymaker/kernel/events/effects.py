"""Named effects, on one fighter or on the whole scene. A hidden fighter's numbers are sealed."""

from typing import ClassVar

from msgspec.structs import replace

from haymaker.kernel.events.base import Names, PlayEvent, TableEvent
from haymaker.kernel.events.rulings import Ruling
from haymaker.kernel.state import Effect, FighterId, State

_NUMBERS = ("modifier", "favour", "damage", "kind")


class EffectApplied(Ruling, frozen=True, tag="effect_applied"):
    """It takes the place of any effect of the same name there."""

    private: ClassVar = _NUMBERS

    fighter: str | None
    """None is the whole scene."""
    name: str
    rounds: int | None = None
    modifier: int | None = None
    favour: int | None = None
    damage: str | None = None
    kind: str | None = None

    @property
    def effect(self) -> Effect:
        return Effect(self.name, self.rounds, self.modifier, self.favour, self.damage, self.kind)

    def apply(self, state: State) -> State:
        return _changed(state, self.fighter, self.name, self.effect)

    def deed(self, name: Names) -> str:
        return f"puts {described(self.effect)} on {_bearer(name, self.fighter)}"


class EffectBegan(PlayEvent, frozen=True, tag="effect_began"):
    """The rules bring it on, from an option that everyone can read."""

    fighter: str
    effect: Effect

    def apply(self, state: State) -> State:
        return _changed(state, self.fighter, self.effect.name, self.effect)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} comes under {described(self.effect)}."


class EffectLifted(Ruling, frozen=True, tag="effect_lifted"):
    fighter: str | None
    name: str

    def apply(self, state: State) -> State:
        return _changed(state, self.fighter, self.name, None)

    def deed(self, name: Names) -> str:
        return f"lifts {self.name} from {_bearer(name, self.fighter)}"


class EffectStruck(PlayEvent, frozen=True, tag="effect_struck"):
    """Its damage comes next."""

    fighter: str
    name: str

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} suffers from {self.name}."


class EffectWaned(PlayEvent, frozen=True, tag="effect_waned"):
    fighter: str | None
    name: str
    rounds: int
    """Those that are left. With none, it is over."""

    def apply(self, state: State) -> State:
        effect = state.effect(self.fighter, self.name)
        left = replace(effect, rounds=self.rounds) if effect and self.rounds else None
        return _changed(state, self.fighter, self.name, left)

    def narrate(self, name: Names) -> str:
        left = f"has {_rounds(self.rounds)} left" if self.rounds else "wears off"
        return f"On {_bearer(name, self.fighter)}, {self.name} {left}."


class EffectPrepared(TableEvent, frozen=True, tag="effect_prepared"):
    """The encounter defines it, for the GM to apply later."""

    effect: Effect

    def narrate(self, name: Names) -> str:
        return f"The GM has an effect ready: {described(self.effect)}."


def described(effect: Effect) -> str:
    """Give a name with what it does, such as `Poison (-1, 1d4 damage a round, for 3 rounds)`."""
    favour = effect.favour or 0
    kind = ("favour" if favour > 0 else "slight") + "s" * (abs(favour) > 1)
    harm = f"{effect.kind} damage" if effect.kind else "damage"
    parts = [
        effect.modifier and f"{effect.modifier:+}",
        favour and f"{abs(favour)} {kind}",
        effect.damage and f"{effect.damage} {harm} a round",
        effect.rounds and f"for {_rounds(effect.rounds)}",
    ]
    said = ", ".join(part for part in parts if isinstance(part, str))
    return f"{effect.name} ({said})" if said else effect.name


def _rounds(count: int) -> str:
    return "1 round" if count == 1 else f"{count} rounds"


def _bearer(name: Names, fighter: FighterId | None) -> str:
    return "the whole scene" if fighter is None else name(fighter)


def _changed(state: State, fighter: FighterId | None, name: str, effect: Effect | None) -> State:
    old, effects = state.effect(fighter, name), state.effects_on(fighter)
    changed = [effect if each is old else each for each in effects] if old else [*effects, effect]
    kept = tuple([each for each in changed if each is not None])
    return (
        replace(state, effects=kept) if fighter is None else state.altering(fighter, effects=kept)
    )


EFFECT_EVENTS: tuple[type[PlayEvent], ...] = (
    EffectApplied,
    EffectLifted,
    EffectStruck,
    EffectWaned,
)
