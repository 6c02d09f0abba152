"""Aftermath's state, and what can be read off it."""

from collections.abc import Mapping
from typing import Any, ClassVar

from msgspec import Struct, field

from haymaker.kernel.arms.aim import in_range
from haymaker.kernel.board import Ground, Hex, distance
from haymaker.kernel.procedures import LOOK, Procedure
from haymaker.kernel.state import Concealed, Condition, Fighter, FighterId, State
from haymaker.rules.aftermath.options import AftermathOptions
from haymaker.rules.aftermath.sheet import AftermathSheet

OPEN = "open"
PRONE = "prone"
DAZED = "dazed"
LEAPING = "leaping"
DEFENDING = "defending"
COUNTERATTACK = "counterattack"
CHOKED = "choked"
PINNED = "pinned"
LIMBLOCKED = "limblocked"
MOTIONLESS = "motionless"
UNCONSCIOUS = "unconscious"
DEAD = "dead"

HOLDS = (CHOKED, PINNED, LIMBLOCKED)

SUBDUAL = "subdual"
LETHAL = "lethal"

GRANTS: Mapping[str, Any] = {"modifier": "chance"}

BOOKKEEPING = 0
"""The last phase of a Combat Turn."""


class Declared(Struct, frozen=True):
    """An Action that is under way."""

    action: str
    target: FighterId | None
    phase: int
    hex: Hex | None = None
    """Where its combat move or leap should end, if the player said."""
    item: int | None = None
    """The thing on the ground that it picks up."""


class Heading(Struct, frozen=True, omit_defaults=True):
    """Where a walk leads: to a hex, or towards a foe."""

    hex: Hex | None = None
    foe: FighterId | None = None


class Grip(Struct, frozen=True):
    """Where on the body a hold was taken, and in which Combat Turn."""

    location: int
    round: int


class AftermathFighter(Fighter, frozen=True, kw_only=True):
    known_sheet: AftermathSheet | None = field(name="sheet")
    declared: Declared | None = None
    resolves: int | None = None
    """The phase in which the declared Action is due. It is as secret as the sheet."""
    declared_weapon: str | None = None
    """The weapon that the declared Action uses. It is as secret as the sheet."""
    actions_used: int = 0
    passed: bool = False
    finished_in: int | None = None
    """The phase of this turn in which an Action of theirs last resolved or came to nothing."""
    stepped_in: int | None = None
    """The phase of this turn in which they last stepped."""
    heading: Heading | None = None
    grip: Grip | None = None
    """Of the last hold that they took. Whether it lasts is told by the victim's conditions."""
    force: int | None = None
    """All the force rolled for that hold. It is as secret as the sheet."""

    @property
    def sheet(self) -> AftermathSheet:
        if self.known_sheet is None:
            raise Concealed(self.id)
        return self.known_sheet

    @property
    def hold(self) -> Condition | None:
        """The hold that they are caught in."""
        for condition in self.conditions:
            if condition.name in HOLDS:
                return condition
        return None

    @property
    def damage(self) -> int:
        return sum(self.known_wounds.values())

    @property
    def can_act(self) -> bool:
        return not (self.out or self.has(MOTIONLESS))


class AftermathState(State, frozen=True, kw_only=True):
    fighter_type: ClassVar[type[Fighter]] = AftermathFighter
    sheet_type: ClassVar = AftermathSheet
    options_type: ClassVar = AftermathOptions

    options: AftermathOptions
    fighters: Mapping[FighterId, AftermathFighter] = {}
    phase: int = BOOKKEEPING

    def in_order(self) -> list[FighterId]:
        """List those in the fight: higher BAP first, then higher DFT, then whoever joined first."""
        fighting = [each for each in self.fighters.values() if not each.out]
        fighting.sort(key=lambda each: (-each.sheet.pace.bap, -each.sheet.dft))
        return [each.id for each in fighting]

    def reaches(self, fighter: FighterId, foe: FighterId, weapon: str | None = None) -> bool:
        """Say whether both are in the fight, and at most a hex or a ready weapon's reach apart."""
        one, other = self.fighters[fighter], self.fighters[foe]
        if weapon is not None and not (one.out or other.out):
            ready = one.sheet.ready(weapon)
            return bool(ready) and in_range(self, one.at, other.at, ready.farthest)
        return not (one.out or other.out) and distance(one.at, other.at) <= 1

    def holder_of(self, victim: FighterId) -> FighterId | None:
        hold = self.fighters[victim].hold
        return hold.source if hold else None

    def victim_of(self, holder: FighterId) -> AftermathFighter | None:
        if self.fighters[holder].grip is None:
            return None
        return next((f for f in self.fighters.values() if self.holder_of(f.id) == holder), None)

    def in_a_hold(self, fighter: FighterId) -> bool:
        """Say whether the fighter is held, or holding."""
        return self.fighters[fighter].hold is not None or self.victim_of(fighter) is not None

    def is_able(self, fighter: FighterId) -> bool:
        """Say whether the fighter is standing and in no hold, and so free to move and attack."""
        them = self.fighters[fighter]
        return not (them.out or them.has(PRONE) or self.in_a_hold(fighter))

    def ground_without(self, *movers: FighterId) -> Ground:
        """Return the board as it is once these fighters have left their hexes."""
        others = [f.at for f in self.fighters.values() if not f.out and f.id not in movers]
        return self.ground_with(others)


def look() -> Procedure[AftermathState]:
    state: AftermathState = yield LOOK
    return state
