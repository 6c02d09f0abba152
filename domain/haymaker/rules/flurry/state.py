"""Flurry's state, and what can be read off it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from msgspec import field

from haymaker.kernel.arms.aim import in_range
from haymaker.kernel.board import distance
from haymaker.kernel.procedures import LOOK, Procedure
from haymaker.kernel.state import Concealed, Fighter, FighterId
from haymaker.kernel.turn_order import OrderedState
from haymaker.rules.flurry.forms import FlurryOptions, FlurrySheet

OPEN = "open"
PRONE = "prone"
DAZED = "dazed"
GRABBED = "grabbed"
COUNTERATTACK = "counterattack"
FALLEN = "fallen"

DAMAGE = "damage"

GRANTS: Mapping[str, Any] = {"modifier": "bonus", "favour": "favour"}


class FlurryFighter(Fighter, frozen=True, kw_only=True):
    known_sheet: FlurrySheet | None = field(name="sheet")
    reaction: bool = True
    initiative: int | None = None
    initiative_bonus: int | None = None
    """What the sheet added to that total."""

    @property
    def sheet(self) -> FlurrySheet:
        if self.known_sheet is None:
            raise Concealed(self.id)
        return self.known_sheet


class FlurryState(OrderedState, frozen=True, kw_only=True):
    fighter_type: ClassVar[type[Fighter]] = FlurryFighter
    sheet_type: ClassVar = FlurrySheet
    options_type: ClassVar = FlurryOptions

    options: FlurryOptions
    fighters: Mapping[FighterId, FlurryFighter] = {}

    def both_in(self, fighter: FighterId, foe: FighterId) -> bool:
        return not (self.fighters[fighter].out or self.fighters[foe].out)

    def reaches(self, fighter: FighterId, foe: FighterId, weapon: str | None = None) -> bool:
        """Say whether both are in the fight, and the first can hit the second."""
        one, other = self.fighters[fighter], self.fighters[foe]
        if one.out or other.out:
            return False
        if weapon is not None:
            ready = one.sheet.ready(weapon)
            return bool(ready) and in_range(self, one.at, other.at, one.sheet.farthest(ready))
        return distance(one.at, other.at) == 1 or in_range(self, one.at, other.at, one.sheet.reach)

    def ways_to_hit(self, fighter: FighterId, foe: FighterId) -> list[str | None]:
        """List the ready weapons that can strike the foe, and then None if bare hands can."""
        sheet = self.fighters[fighter].sheet
        ways = [each.name for each in sheet.ready_weapons if not each.shoots]
        ways += [] if sheet.is_beast else [None]
        return [weapon for weapon in ways if self.reaches(fighter, foe, weapon)]

    def grabber_of(self, fighter: FighterId) -> FighterId | None:
        grabbed = self.fighters[fighter].condition(GRABBED)
        return grabbed.source if grabbed else None

    def held_by(self, grabber: FighterId) -> FighterId | None:
        for fighter in self.fighters.values():
            if fighter.conditions and self.grabber_of(fighter.id) == grabber:
                return fighter.id
        return None


def look() -> Procedure[FlurryState]:
    state: FlurryState = yield LOOK
    return state
