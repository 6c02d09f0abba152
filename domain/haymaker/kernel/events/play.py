"""What happens to fighters in any rule set."""

from typing import ClassVar, Literal, Self

from msgspec.structs import replace

from haymaker.kernel.board import Hex
from haymaker.kernel.events.base import Names, PlacedEvent, PlayEvent, located, words
from haymaker.kernel.ground.places import place
from haymaker.kernel.state import Condition, Shape, State


class FighterMoved(PlacedEvent, frozen=True, tag="fighter_moved"):
    fighter: str
    path: tuple[Hex, ...]
    """The hexes entered, in order."""
    cause: str
    facing: int | None = None

    def placed(self, state: State) -> Self:
        return replace(self, place=place(state, self.path[-1], self.fighter))

    def apply(self, state: State) -> State:
        facing = state.fighters[self.fighter].facing if self.facing is None else self.facing
        return state.altering(self.fighter, at=self.path[-1], facing=facing)

    def narrate(self, name: Names) -> str:
        where = located(self.path[-1], self.place)
        return f"{name(self.fighter)} {name.wording.move(self.cause, where)}."


class HealthChanged(PlayEvent, frozen=True, kw_only=True):
    private: ClassVar = ("health", "wounds")

    fighter: str
    amount: int
    cause: str
    shape: Shape
    health: int | None = None
    wounds: dict[str, int] | None = None

    def apply(self, state: State) -> State:
        return state.altering(
            self.fighter, health=self.health, wounds=self.wounds, shape=self.shape
        )

    def _left(self) -> str:
        if self.health is None:
            return f"looks {words(self.shape)}"
        return f"has {self.health or 'no'} health left"


class DamageTaken(HealthChanged, frozen=True, kw_only=True, tag="damage_taken"):
    source: str | None = None
    kinds: dict[str, int] | None = None
    """The amount by kind of wound, where the rule set has several."""

    def narrate(self, name: Names) -> str:
        kinds = [f"{amount} {kind}" for kind, amount in (self.kinds or {}).items() if amount]
        how = name.wording.harm(self.cause, self.source and name(self.source))
        how += f" ({', '.join(kinds)})" if kinds else ""
        return f"{name(self.fighter)} takes {self.amount or 'no'} damage{how} and {self._left()}."


class DamageHealed(HealthChanged, frozen=True, kw_only=True, tag="damage_healed"):
    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} heals {self.amount or 'no'} damage and {self._left()}."


class ConditionBegan(PlayEvent, frozen=True, tag="condition_began"):
    fighter: str
    condition: str
    cause: str
    source: str | None = None
    until: int | None = None
    out: bool = False
    stacks: bool = False
    """It stands beside the same condition from other causes, rather than replacing it."""

    def apply(self, state: State) -> State:
        cause = self.cause if self.stacks else None
        fighter = state.fighters[self.fighter]
        began = Condition(self.condition, self.cause, self.source, self.until, self.out)
        others = _without(fighter.conditions, self.condition, cause)
        return state.having(fighter.under((*others, began)))

    def narrate(self, name: Names) -> str:
        source = self.source and name(self.source)
        return f"{name(self.fighter)} {name.wording.beginning(self.condition, self.cause, source)}."


class ConditionEnded(PlayEvent, frozen=True, tag="condition_ended"):
    fighter: str
    condition: str
    cause: str
    only: str | None = None
    """Of a condition that stacks, the one cause that no longer holds."""

    def apply(self, state: State) -> State:
        fighter = state.fighters[self.fighter]
        return state.having(fighter.under(_without(fighter.conditions, self.condition, self.only)))

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} {name.wording.ending(self.condition, self.cause, self.only)}."


def _without(held: tuple[Condition, ...], name: str, cause: str | None) -> tuple[Condition, ...]:
    return tuple([c for c in held if c.name != name or cause not in (None, c.cause)])


class FightEnded(PlayEvent, frozen=True, tag="fight_ended"):
    restart_point: ClassVar = True

    winner: str | None
    """A side, or None for a draw."""
    cause: Literal["last_side", "round_limit", "gm"]

    def apply(self, state: State) -> State:
        return replace(state, status="finished", winner=self.winner)

    def narrate(self, name: Names) -> str:
        if self.winner is not None:
            return f"The fight is over: {self.winner} wins."
        why = " at the round limit" if self.cause == "round_limit" else ""
        return f"The fight is over: it is a draw{why}."
