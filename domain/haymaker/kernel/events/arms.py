"""What happens to the things that fighters hold. A weapon's name is as secret as its sheet."""

import dataclasses
from typing import Any, ClassVar, Self

import msgspec
from msgspec.structs import replace

from haymaker.kernel.board import Hex
from haymaker.kernel.events.base import Names, PlayEvent, located
from haymaker.kernel.ground.places import place
from haymaker.kernel.state import Dropped, Lying, State


class HandsChanged(PlayEvent, frozen=True, kw_only=True):
    private: ClassVar[tuple[str, ...]] = ("name", "holding", "derived")
    prose: ClassVar[tuple[str, ...]] = ("derived",)

    fighter: str
    name: str | None = None
    holding: tuple[str, ...] | None = None
    """All that is in hand afterwards."""
    derived: dict[str, int] | None = None

    def _with_sheet(self, state: State, **changes: Any) -> State:
        sheet: Any = state.fighters[self.fighter].known_sheet
        if sheet is None or self.holding is None:
            return state
        sheet = dataclasses.replace(sheet, holding=self.holding, **changes)
        return state.altering(self.fighter, known_sheet=sheet, derived=self.derived)


class WeaponReadied(HandsChanged, frozen=True, kw_only=True, tag="weapon_readied"):
    def apply(self, state: State) -> State:
        return self._with_sheet(state)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} readies {_their(self.name, 'a weapon')}."


class ItemDropped(HandsChanged, frozen=True, kw_only=True, tag="item_dropped"):
    prose: ClassVar = ("derived", "place")

    item: int
    hex: Hex
    cause: str
    armed: bool = False
    """It is a weapon, and so can be picked up."""
    place: str | None = None

    def placed(self, state: State) -> Self:
        return replace(self, place=place(state, self.hex, self.fighter))

    def apply(self, state: State) -> State:
        lying = Lying(self.item, self.hex, self.fighter, self.armed, bool(self.sealed_for))
        state = replace(state, lying=(*state.lying, lying))
        owner = state.fighters[self.fighter]
        if owner.known_sheet is None or self.name is None:
            return state
        weapon, fired = owner.sheet.armed(self.name), dict(owner.fired)
        dropped = Dropped(
            self.item, self.name, weapon and weapon.figures(), fired.pop(self.name, 0)
        )
        state = state.altering(self.fighter, dropped=(*owner.dropped, dropped), fired=fired)
        return self._with_sheet(
            state, weapons=tuple(w for w in owner.sheet.arms if w is not weapon)
        )

    def narrate(self, name: Names) -> str:
        who, what = name(self.fighter), _their(self.name, "a weapon" if self.armed else "something")
        if self.cause == "thrown":
            return f"{who} has thrown {what}, which lands at {located(self.hex, self.place)}."
        return f"{who} {'drops' if self.cause == 'drop' else 'loses hold of'} {what}."


class WeaponPickedUp(HandsChanged, frozen=True, kw_only=True, tag="weapon_picked_up"):
    private: ClassVar = (*HandsChanged.private, "weapon", "fired")

    item: int
    weapon: dict[str, Any] | None = None
    fired: int | None = None

    def apply(self, state: State) -> State:
        owner = state.fighters[state.lying_item(self.item).by]
        taken = [d.weapon for d in owner.dropped if d.item == self.item and d.weapon]
        state = state.altering(
            owner.id,
            dropped=tuple(d for d in owner.dropped if d.item != self.item),
            lost=(*owner.lost, *(weapon for weapon in taken if weapon not in owner.lost)),
        )
        state = replace(state, lying=tuple(each for each in state.lying if each.item != self.item))
        finder: Any = state.fighters[self.fighter]
        if finder.known_sheet is None or self.weapon is None:
            return state
        if self.fired:
            state = state.altering(self.fighter, fired={**finder.fired, self.name: self.fired})
        weapon = msgspec.convert(self.weapon, finder.sheet.weapon_type)
        return self._with_sheet(state, weapons=(*finder.sheet.arms, weapon))

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} picks up {f'the {self.name}' if self.name else 'a weapon'}."


class LoadChanged(PlayEvent, frozen=True, kw_only=True):
    private: ClassVar = ("name", "fired", "left")

    fighter: str
    name: str | None = None
    fired: int | None = None
    """Shots since it was last loaded."""
    left: int | None = None

    def apply(self, state: State) -> State:
        if self.name is None:
            return state
        fired = {k: v for k, v in state.fighters[self.fighter].fired.items() if k != self.name}
        return state.altering(
            self.fighter, fired=fired | ({self.name: self.fired} if self.fired else {})
        )


class ShotSpent(LoadChanged, frozen=True, kw_only=True, tag="shot_spent"):
    def narrate(self, name: Names) -> str:
        if self.name is None:
            return f"{name(self.fighter)} has spent a shot."
        left = {0: "is empty", 1: "has one shot left"}.get(self.left or 0)
        return f"{name(self.fighter)}'s {self.name} {left or f'has {self.left} shots left'}."


class WeaponReloaded(LoadChanged, frozen=True, kw_only=True, tag="weapon_reloaded"):
    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} reloads {_their(self.name, 'a weapon')}."


def _their(name: str | None, unknown: str) -> str:
    return unknown if name is None else f"their {name}"


ARMS_EVENTS: tuple[type[PlayEvent], ...] = (
    WeaponReadied,
    ItemDropped,
    WeaponPickedUp,
    ShotSpent,
    WeaponReloaded,
)
