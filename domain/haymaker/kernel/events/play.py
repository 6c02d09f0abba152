"""What happens to fighters in any rule set."""

from typing import ClassVar, Literal

from msgspec.structs import replace

from haymaker.kernel.board import Hex, show
from haymaker.kernel.events.base import Names, PlayEvent, title, words
from haymaker.kernel.state import Condition, Shape, State

# A cause that has no wording here is shown as it is, in brackets.
_MOVES = {
    "move": "moves to {}",
    "shove": "is shoved back to {}",
    "gm": "is now at {}",
    "making_room": "gets up at {}, where there is room",
}
_CAUSES = {
    "gm": ", by the GM's ruling",
    "from_the_start": " from the start",
    "bad_thing": ", as their Bad Thing",
    "no_health_left": ", with no health left",
    "grab": "",
    "trip": " from the Trip",
    "shove": " from the Shove",
    "escape": " after the Escape",
    "turn_began": ", now that their turn has come",
    "turn_ended": ", now that their turn is over",
    "stood_up": ": they stand up",
    "healed": ", having been healed",
    "released": ": they are let go",
    "out_of_reach": ": they are out of reach",
    "fallen": ": they have fallen",
    "yielded": ": they have yielded",
    "removed": ": they have been removed",
    "grabber_fallen": ": their grabber has fallen",
    "grabber_yielded": ": their grabber has yielded",
    "grabber_removed": ": their grabber has been removed",
}
_COUNTERATTACK_ENDINGS = {"taken": "hits back", "declined": "does not hit back"}


def _why(cause: str) -> str:
    return _CAUSES.get(cause, f" ({words(cause)})")


class FighterMoved(PlayEvent, frozen=True, tag="fighter_moved"):
    fighter: str
    path: tuple[Hex, ...]
    """The hexes entered, in order."""
    cause: str
    facing: int | None = None

    def apply(self, state: State) -> State:
        facing = state.fighters[self.fighter].facing if self.facing is None else self.facing
        return state.altering(self.fighter, at=self.path[-1], facing=facing)

    def narrate(self, name: Names) -> str:
        where = show(self.path[-1])
        if self.cause in _MOVES:
            return f"{name(self.fighter)} {_MOVES[self.cause].format(where)}."
        return f"{name(self.fighter)} moves to {where} ({words(self.cause)})."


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
        origins = {
            "blow": f" from {name(self.source)}" if self.source else "",
            "self_damage": " from their own blow",
            "gm": " by the GM's ruling",
        }
        notes = kinds if self.cause in origins else [words(self.cause), *kinds]
        how = origins.get(self.cause, "") + (f" ({', '.join(notes)})" if notes else "")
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
        if self.condition == "counterattack":
            return f"{name(self.fighter)} may Counterattack {name(self.source)}."
        by = f" by {name(self.source)}" if self.source else ""
        return f"{name(self.fighter)} is {title(self.condition)}{by}{_why(self.cause)}."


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
        if self.condition == "counterattack":
            ending = _COUNTERATTACK_ENDINGS.get(self.cause, "loses the chance to hit back")
            return f"{name(self.fighter)} {ending}."
        of = f" from {words(self.only)}" if self.only else ""
        ended = f"{title(self.condition)}{of}{_why(self.cause)}"
        return f"{name(self.fighter)} is no longer {ended}."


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
