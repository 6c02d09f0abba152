"""Changes made from outside the rules. Each names who made it; what follows from it comes next."""

from typing import Any, ClassVar

import msgspec
from msgspec.structs import replace

from haymaker.kernel.board import Hex, show
from haymaker.kernel.events.base import Names, PlayEvent, because, title, words
from haymaker.kernel.rolls import Modifier
from haymaker.kernel.state import REMOVED, YIELDED, Condition, Shape, State


class Ruling(PlayEvent, frozen=True, kw_only=True):
    names_its_maker: ClassVar = True
    may_end_fight: ClassVar[bool] = False

    reason: str | None = None
    more: bool = False
    """Another ruling of the same command follows, so the rules wait for that one."""

    def narrate(self, name: Names) -> str:
        return f"{name.seat(self.by)} {self.deed(name)}{because(self.reason)}"

    def deed(self, name: Names) -> str:
        raise NotImplementedError


class SheetRuling(Ruling, frozen=True, kw_only=True):
    private: ClassVar = ("sheet", "derived", "health", "max_health", "wounds")

    fighter: str
    name: str
    side: str
    shape: Shape
    sheet: dict[str, Any] | None = None
    derived: dict[str, int] | None = None
    health: int | None = None
    max_health: int | None = None
    wounds: dict[str, int] | None = None

    def _fields(self, state: State) -> dict[str, Any]:
        sheet = None if self.sheet is None else msgspec.convert(self.sheet, state.sheet_type)
        copied = ("name", "side", "shape", "derived", "health", "max_health", "wounds")
        return {"known_sheet": sheet, **{field: getattr(self, field) for field in copied}}


class FighterJoined(SheetRuling, frozen=True, kw_only=True, tag="fighter_joined"):
    hex: Hex
    facing: int
    conditions: tuple[str, ...] = ()

    def apply(self, state: State) -> State:
        fields = self._fields(state)
        return state.having(
            state.fighter_type(id=self.fighter, at=self.hex, facing=self.facing, **fields)
        )

    def narrate(self, name: Names) -> str:
        side = "their own side" if self.side == self.fighter else f"the side {self.side}"
        return f"{self.name} joins on {side}, at {show(self.hex)}{because(self.reason)}"


class SheetEdited(SheetRuling, frozen=True, kw_only=True, tag="sheet_edited"):
    may_end_fight: ClassVar = True

    def apply(self, state: State) -> State:
        return state.altering(self.fighter, **self._fields(state))

    def deed(self, name: Names) -> str:
        return f"edits the sheet of {self.name}"


class Departure(Ruling, frozen=True):
    may_end_fight: ClassVar = True
    condition: ClassVar[str]

    fighter: str

    def apply(self, state: State) -> State:
        fighter = state.fighters[self.fighter]
        gone = Condition(self.condition, self.condition, out=True)
        return state.having(fighter.under((*fighter.conditions, gone)))


class FighterYielded(Departure, frozen=True, tag="fighter_yielded"):
    condition: ClassVar = YIELDED

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} yields{because(self.reason)}"


class FighterRemoved(Departure, frozen=True, tag="fighter_removed"):
    condition: ClassVar = REMOVED

    def deed(self, name: Names) -> str:
        return f"removes {name(self.fighter)}"


class FightStarted(Ruling, frozen=True, tag="fight_started"):
    restart_point: ClassVar = True

    def apply(self, state: State) -> State:
        return replace(state, status="live")

    def deed(self, name: Names) -> str:
        return "starts the fight"


class EndRuled(Ruling, frozen=True, tag="end_ruled"):
    winner: str | None

    def deed(self, name: Names) -> str:
        return "ends the fight"


class DamageRuled(Ruling, frozen=True, tag="damage_ruled"):
    may_end_fight: ClassVar = True

    fighter: str
    amount: int
    kind: str
    as_blow: bool = False
    """Armour and shock apply, as they would to a blow of this size."""
    location: int | None = None

    def deed(self, name: Names) -> str:
        how = " as a blow, before armour" if self.as_blow else ""
        return f"deals {self.amount} damage to {name(self.fighter)}{how}"


class HealingRuled(Ruling, frozen=True, tag="healing_ruled"):
    fighter: str
    amount: int
    kind: str | None = None
    """None heals each kind of wound in the rule set's order."""

    def deed(self, name: Names) -> str:
        return f"gives {name(self.fighter)} up to {self.amount} health back"


class ConditionImposed(Ruling, frozen=True, tag="condition_imposed"):
    may_end_fight: ClassVar = True

    fighter: str
    condition: str
    source: str | None = None

    def deed(self, name: Names) -> str:
        return f"applies {title(self.condition)} to {name(self.fighter)}"


class ConditionLifted(Ruling, frozen=True, tag="condition_lifted"):
    fighter: str
    condition: str

    def deed(self, name: Names) -> str:
        return f"lifts {title(self.condition)} from {name(self.fighter)}"


class MoveRuled(Ruling, frozen=True, tag="move_ruled"):
    fighter: str
    hex: Hex
    facing: int | None = None

    def deed(self, name: Names) -> str:
        return f"places {name(self.fighter)} at {show(self.hex)}"


class ModifierGranted(Ruling, frozen=True, tag="modifier_granted"):
    fighter: str
    modifier: Modifier

    def apply(self, state: State) -> State:
        granted = (*state.fighters[self.fighter].granted, self.modifier)
        return state.altering(self.fighter, granted=granted)

    def deed(self, name: Names) -> str:
        return f"gives {name(self.fighter)} {_grant(self.modifier)} on their next check"


class HiddenModifierGranted(Ruling, frozen=True, tag="hidden_modifier_granted"):
    """A grant to a hidden fighter. Its modifier is sealed."""

    private: ClassVar = ("modifier",)

    fighter: str
    modifier: Modifier | None = None

    def apply(self, state: State) -> State:
        if self.modifier is None:
            return state
        return ModifierGranted(self.fighter, self.modifier).apply(state)

    def deed(self, name: Names) -> str:
        if self.modifier is None:
            return f"gives {name(self.fighter)} a hidden modifier on their next check"
        return ModifierGranted(self.fighter, self.modifier).deed(name)


class ModifierWithdrawn(Ruling, frozen=True, tag="modifier_withdrawn"):
    """The GM takes back a grant before any check has spent it."""

    private: ClassVar = ("modifier",)

    fighter: str
    modifier: Modifier | None = None

    def apply(self, state: State) -> State:
        granted = state.fighters[self.fighter].granted
        if self.modifier not in granted:
            return state
        latest = max(place for place, each in enumerate(granted) if each == self.modifier)
        return state.altering(self.fighter, granted=granted[:latest] + granted[latest + 1 :])

    def deed(self, name: Names) -> str:
        what = _grant(self.modifier) if self.modifier else "a hidden modifier"
        return f"takes back {what} from {name(self.fighter)}"


class OptionsEdited(Ruling, frozen=True, tag="options_edited"):
    options: dict[str, Any]
    """Every option now in force."""
    changed: tuple[str, ...]

    def apply(self, state: State) -> State:
        return replace(state, options=msgspec.convert(self.options, state.options_type))

    def deed(self, name: Names) -> str:
        keys = [key for key in self.changed if key != "terrain"]
        settings = " and ".join(
            f"{words(key)} to {_setting(self.options.get(key))}" for key in keys
        )
        deeds = ["changes the map"] * ("terrain" in self.changed) + [f"sets {settings}"] * bool(
            keys
        )
        return " and ".join(deeds)


def _grant(term: Modifier) -> str:
    return f"{term.value:+}{' favour' if term.kind == 'favour' else ''} ({term.source})"


def _setting(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if value and isinstance(value, list | tuple) and not isinstance(value[0], int | list | tuple):
        return ", ".join(str(v.get("label") if isinstance(v, dict) else v) for v in value)
    return "none" if value in (None, [], ()) else str(value)
