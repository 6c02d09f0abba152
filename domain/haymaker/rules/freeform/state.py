"""Freeform's state and events."""

from collections.abc import Mapping
from typing import Any, ClassVar

from msgspec import field

from haymaker.kernel.arms.aim import in_range
from haymaker.kernel.events import Names, PlayEvent
from haymaker.kernel.events.base import AttackMade
from haymaker.kernel.procedures import LOOK, Procedure
from haymaker.kernel.state import Concealed, Fighter, FighterId
from haymaker.kernel.turn_order import OrderedState
from haymaker.rules.freeform.forms import FreeformAttack, FreeformOptions, FreeformSheet

DOWN = "down"
STUNNED = "stunned"
PRONE = "prone"
DAMAGE = "damage"

GRANTS: Mapping[str, Any] = {"modifier": "bonus", "favour": "favour"}


class FreeformFighter(Fighter, frozen=True, kw_only=True):
    known_sheet: FreeformSheet | None = field(name="sheet")
    initiative: int | None = None

    @property
    def sheet(self) -> FreeformSheet:
        if self.known_sheet is None:
            raise Concealed(self.id)
        return self.known_sheet


class FreeformState(OrderedState, frozen=True, kw_only=True):
    fighter_type: ClassVar = FreeformFighter
    sheet_type: ClassVar = FreeformSheet
    options_type: ClassVar = FreeformOptions

    options: FreeformOptions
    fighters: Mapping[FighterId, FreeformFighter] = {}

    def usable(self, attacker: FighterId, foe: FighterId, name: str) -> FreeformAttack | None:
        """Find the attack of this name, if both are in the fight and it can reach."""
        one, other = self.fighters[attacker], self.fighters[foe]
        attack = None if one.out or other.out else one.sheet.attack(name)
        return attack if attack and in_range(self, one.at, other.at, attack.range) else None


def look() -> Procedure[FreeformState]:
    state: FreeformState = yield LOOK
    return state


class PlaceTaken(PlayEvent, frozen=True, tag="place_taken"):
    private: ClassVar = ("total",)

    fighter: str
    place: int
    """How many of those who have rolled so far go before them."""
    total: int | None = None

    def apply(self, state: FreeformState) -> FreeformState:
        return state.altering(self.fighter, initiative=self.total).joined_at(
            self.fighter, self.place
        )

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} is number {self.place + 1} in the turn order so far."


class TurnOpened(PlayEvent, frozen=True, tag="turn_opened"):
    restart_point: ClassVar = True

    fighter: str
    round: int

    def apply(self, state: FreeformState) -> FreeformState:
        return state.turn_of(self.fighter, self.round)

    def narrate(self, name: Names) -> str:
        return f"Round {self.round}: it is {name(self.fighter)}'s turn."


class AttackJudged(PlayEvent, frozen=True, tag="attack_judged"):
    """For a roll of several kinds of dice, which no one of them can show as a hit or a miss."""

    private: ClassVar = ("total", "needed")

    fighter: str
    target: str
    hit: bool
    under: bool = False
    total: int | None = None
    needed: int | None = None

    def concerns(self) -> tuple[str, ...]:
        return (self.fighter, self.target)

    def as_attack(self) -> AttackMade:
        return AttackMade(self.fighter, self.target, self.hit)

    def narrate(self, name: Names) -> str:
        said = f"{name(self.fighter)} {'hits' if self.hit else 'misses'} {name(self.target)}"
        if self.total is None:
            return f"{said}."
        side = "less" if self.under else "more"
        return f"{said} with {self.total}, needing {self.needed} or {side}."
