"""The state of play: what a rewind takes back. Each rule set extends it."""

from collections.abc import Iterable, Mapping
from typing import Any, ClassVar, Literal, Self

from msgspec import Struct, field
from msgspec.structs import replace

from haymaker.kernel.board import Ground, Hex
from haymaker.kernel.forms import Options, Sheet
from haymaker.kernel.rolls import Modifier

FighterId = str
Status = Literal["lobby", "live", "finished"]
Shape = Literal["unhurt", "hurt", "badly_hurt", "spent"]

YIELDED = "yielded"
REMOVED = "removed"


class Concealed(Exception):
    """Something was read that this viewer may not see."""


class Condition(Struct, frozen=True, omit_defaults=True):
    name: str
    cause: str
    source: FighterId | None = None
    """Who holds the fighter, or whom they may strike back at."""
    until: int | None = None
    """The round in which it ends; the rule set says at which moment."""
    out: bool = False


class Effect(Struct, frozen=True, omit_defaults=True):
    """Poison, a blessing or darkness. On a hidden fighter, others see only its name and rounds."""

    name: str
    rounds: int | None = None
    """Those that are left, or None until it is lifted."""
    modifier: int | None = None
    favour: int | None = None
    damage: str | None = None
    kind: str | None = None
    """The kind of wound that its damage is; by default the rule set's first."""


class Lying(Struct, frozen=True):
    """Something on the ground, as everyone sees it."""

    item: int
    hex: Hex
    by: FighterId
    """Who dropped it. Their `dropped` says what it is."""
    armed: bool
    secret: bool
    """It came from a hidden sheet."""


class Dropped(Struct, frozen=True):
    """What a thing on the ground is. It is as secret as the sheet that it came from."""

    item: int
    name: str
    weapon: dict[str, Any] | None
    fired: int


class Fighter(Struct, frozen=True, kw_only=True):
    id: FighterId
    name: str
    side: str
    at: Hex
    facing: int
    known_sheet: Sheet | None = field(name="sheet")
    derived: Mapping[str, int] | None
    health: int | None
    max_health: int | None
    wounds: Mapping[str, int] | None
    """Damage carried, by the rule set's kinds of wound."""
    shape: Shape
    conditions: tuple[Condition, ...] = ()
    out: str | None = None
    """The condition that has put them out of the fight."""
    granted: tuple[Modifier, ...] = ()
    """The GM's modifiers for their next check."""
    fired: Mapping[str, int] = {}
    """By weapon, the shots since it was last loaded."""
    dropped: tuple[Dropped, ...] = ()
    effects: tuple[Effect, ...] = ()
    lost: tuple[dict[str, Any], ...] = ()
    """The weapons that have been picked up from where they dropped them."""

    @property
    def sheet(self) -> Sheet:
        if self.known_sheet is None:
            raise Concealed(self.id)
        return self.known_sheet

    @property
    def known_wounds(self) -> Mapping[str, int]:
        if self.wounds is None:
            raise Concealed(self.id)
        return self.wounds

    def dropped_item(self, item: int) -> Dropped:
        for dropped in self.dropped:
            if dropped.item == item:
                return dropped
        raise Concealed(self.id)

    def condition(self, name: str) -> Condition | None:
        for condition in self.conditions:
            if condition.name == name:
                return condition
        return None

    def has(self, name: str) -> bool:
        return bool(self.conditions) and self.condition(name) is not None

    def under(self, conditions: tuple[Condition, ...]) -> Self:
        out = next((each.name for each in reversed(conditions) if each.out), None)
        return replace(self, conditions=conditions, out=out)


class State(Struct, frozen=True, kw_only=True):
    fighter_type: ClassVar[type[Fighter]] = Fighter
    sheet_type: ClassVar[type[Sheet]] = Sheet
    options_type: ClassVar[type[Options]] = Options

    options: Options
    rules_version: int = 1
    """For a rule that changed between versions."""
    fighters: Mapping[FighterId, Fighter] = {}
    """In the order of joining. Nobody ever leaves it, so that an id is always good."""
    status: Status = "lobby"
    round: int = 0
    winner: str | None = None
    lying: tuple[Lying, ...] = ()
    effects: tuple[Effect, ...] = ()
    """Those on the whole scene."""

    def having(self, fighter: Fighter) -> Self:
        return replace(self, fighters={**self.fighters, fighter.id: fighter})

    def altering(self, fighter: FighterId, **changes: Any) -> Self:
        return self.having(replace(self.fighters[fighter], **changes))

    def ground(self) -> Ground:
        standing = [fighter.at for fighter in self.fighters.values() if not fighter.out]
        return self.ground_with(standing)

    def ground_with(self, standing: Iterable[Hex]) -> Ground:
        options = self.options
        return Ground(
            options.board_radius, frozenset((*standing, *options.blocked)), options.layout
        )

    def effects_on(self, fighter: FighterId | None) -> tuple[Effect, ...]:
        return self.effects if fighter is None else self.fighters[fighter].effects

    def effect(self, fighter: FighterId | None, name: str) -> Effect | None:
        """Find an effect on a fighter, or with None on the scene, in any letter case."""
        named = (e for e in self.effects_on(fighter) if e.name.casefold() == name.casefold())
        return next(named, None)

    def lying_item(self, item: int) -> Lying:
        return {each.item: each for each in self.lying}[item]

    def targets(self, attacker: FighterId) -> list[FighterId]:
        """List everyone whom a prompt may offer to attack, foes before allies."""
        side = self.fighters[attacker].side
        others = [f for f in self.fighters.values() if not f.out and f.id != attacker]
        foes = [other.id for other in others if other.side != side]
        if not self.options.friendly_fire:
            return foes
        return foes + [other.id for other in others if other.side == side]


def health_left(max_health: int, wounds: Mapping[str, int]) -> int:
    return max(0, max_health - sum(wounds.values()))


def shape_of(health: int, max_health: int) -> Shape:
    """Grade a fighter's health. This is all that others learn of a hidden fighter's."""
    if health == max_health:
        return "unhurt"
    if health * 2 > max_health:
        return "hurt"
    return "badly_hurt" if health > 0 else "spent"
