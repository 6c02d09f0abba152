"""The events that only Aftermath has."""

import dataclasses
from typing import ClassVar, Literal

from msgspec.structs import replace

from haymaker.kernel.board import Hex
from haymaker.kernel.events import FighterMoved, Names, PlayEvent
from haymaker.kernel.events.base import located, words
from haymaker.kernel.state import State
from haymaker.rules.aftermath.state import BOOKKEEPING, AftermathState, Declared, Grip, Heading
from haymaker.rules.aftermath.wording import DEEDS, INTERRUPTIONS, THROW_ROWS, TOWARDS

ThrowRow = Literal["0-1", "2-3", "4-6", "7-9", "10+"]


def _deed(action: str) -> str:
    return DEEDS.get(action) or words(action)


def _why(cause: str) -> str:
    return INTERRUPTIONS.get(cause) or f" ({words(cause)})"


class PhaseBegan(PlayEvent, frozen=True, tag="phase_began"):
    """Phases in which nothing happens are not logged."""

    restart_point: ClassVar = True

    round: int
    phase: int

    def apply(self, state: AftermathState) -> AftermathState:
        if self.round == state.round:
            return replace(state, phase=self.phase)
        fighters = dict(state.fighters)
        for each in state.fighters.values():
            if each.actions_used or each.passed or each.stepped_in:
                fighters[each.id] = replace(
                    each, actions_used=0, passed=False, finished_in=None, stepped_in=None,
                    heading=None,
                )  # fmt: skip
        return replace(state, fighters=fighters, round=self.round, phase=self.phase)

    def narrate(self, name: Names) -> str:
        what = " (bookkeeping)" if self.phase == BOOKKEEPING else ""
        return f"Combat Turn {self.round}, phase {self.phase}{what}."


class ActionDeclared(PlayEvent, frozen=True, tag="action_declared"):
    private: ClassVar = ("resolves", "weapon")

    fighter: str
    action: str
    facing: int
    target: str | None = None
    hex: Hex | None = None
    resolves: int | None = None
    weapon: str | None = None
    item: int | None = None

    def apply(self, state: AftermathState) -> AftermathState:
        return state.altering(
            self.fighter,
            declared=Declared(self.action, self.target, state.phase, self.hex, self.item),
            declared_weapon=self.weapon,
            resolves=self.resolves,
            actions_used=state.fighters[self.fighter].actions_used + 1,
            facing=self.facing,
        )

    def narrate(self, name: Names) -> str:
        against = (
            f" {TOWARDS.get(self.action, 'against')} {name(self.target)}" if self.target else ""
        )
        due = "" if self.resolves is None else f", due in phase {self.resolves}"
        weapon = f" ({self.weapon})" if self.weapon else ""
        return f"{name(self.fighter)} declares {_deed(self.action)}{weapon}{against}{due}."


class ActionFinished(PlayEvent, frozen=True):
    fighter: str
    action: str

    def apply(self, state: AftermathState) -> AftermathState:
        return state.altering(
            self.fighter,
            declared=None,
            resolves=None,
            declared_weapon=None,
            finished_in=state.phase,
        )


class ActionResolved(ActionFinished, frozen=True, tag="action_resolved"):
    """Its rolls and results come next."""

    early: bool = False
    """The target was about to step out of range."""

    def narrate(self, name: Names) -> str:
        when = " at once, before the target can step away" if self.early else ""
        return f"{name(self.fighter)}'s Action resolves{when}: {_deed(self.action)}."


class ActionAborted(ActionFinished, frozen=True, tag="action_aborted"):
    cause: str

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} loses their Action ({_deed(self.action)}){_why(self.cause)}."


class TurnPassed(PlayEvent, frozen=True, tag="turn_passed"):
    fighter: str

    def apply(self, state: AftermathState) -> AftermathState:
        return state.altering(self.fighter, passed=True)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} sits out the rest of the Combat Turn."


class FighterStepped(FighterMoved, frozen=True, tag="fighter_stepped"):
    heading: Heading | None = None
    """Where they walk on to in the next phase, unasked."""

    def apply(self, state: State) -> State:
        assert isinstance(state, AftermathState)
        moved = FighterMoved.apply(self, state)
        return moved.altering(self.fighter, stepped_in=state.phase, heading=self.heading)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} steps to {located(self.path[-1], self.place)}."


class FighterSlowed(PlayEvent, frozen=True, tag="fighter_slowed"):
    """A step onto rough ground takes up the next phase too."""

    fighter: str

    def apply(self, state: AftermathState) -> AftermathState:
        return state.altering(self.fighter, finished_in=state.phase - 1)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} loses a phase to the rough ground."


class WalkEnded(PlayEvent, frozen=True, tag="walk_ended"):
    fighter: str
    cause: str

    def apply(self, state: AftermathState) -> AftermathState:
        return state.altering(self.fighter, heading=None)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} stops walking{_why(self.cause)}."


class FighterTurned(PlayEvent, frozen=True, tag="fighter_turned"):
    fighter: str
    facing: int
    towards: str

    def apply(self, state: AftermathState) -> AftermathState:
        return state.altering(self.fighter, facing=self.facing)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} turns to face {name(self.towards)}."


class HitLocated(PlayEvent, frozen=True, tag="hit_located"):
    prose: ClassVar = ("name",)

    fighter: str
    """Who was hit."""
    location: int
    name: str
    source: str | None = None

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} is hit on the {self.name} (location {self.location})."


class GrappleSlipped(PlayEvent, frozen=True, tag="grapple_slipped"):
    fighter: str
    target: str
    cause: Literal["no_hold_there", "target_not_prone"]

    def narrate(self, name: Names) -> str:
        pin = self.cause == "target_not_prone"
        why = "a pin needs a Prone target" if pin else "there is none at that location"
        return f"{name(self.fighter)} gets no hold on {name(self.target)}: {why}."


class HoldTaken(PlayEvent, frozen=True, tag="hold_taken"):
    fighter: str
    target: str
    location: int

    def apply(self, state: AftermathState) -> AftermathState:
        return state.altering(self.fighter, grip=Grip(self.location, state.round), force=None)

    def narrate(self, name: Names) -> str:
        return f"{name(self.fighter)} takes hold of {name(self.target)}."


class ForceApplied(PlayEvent, frozen=True, tag="force_applied"):
    private: ClassVar = ("force", "total")

    fighter: str
    target: str
    force: int | None = None
    total: int | None = None
    """With every earlier roll for this hold."""

    def apply(self, state: AftermathState) -> AftermathState:
        return state.altering(self.fighter, force=self.total)

    def narrate(self, name: Names) -> str:
        said = f"{name(self.fighter)} bears down on {name(self.target)}"
        if self.force is None:
            return f"{said}."
        so_far = "" if self.total == self.force else f" ({self.total} so far)"
        return f"{said} with a force of {self.force}{so_far}."


class ObjectsDropped(PlayEvent, frozen=True, tag="objects_dropped"):
    private: ClassVar = ("objects",)

    fighter: str
    objects: tuple[str, ...] | None = None

    def apply(self, state: AftermathState) -> AftermathState:
        sheet = state.fighters[self.fighter].known_sheet
        if sheet is None:
            return state
        return state.altering(self.fighter, known_sheet=dataclasses.replace(sheet, holding=()))

    def narrate(self, name: Names) -> str:
        what = f": {' and '.join(self.objects)}" if self.objects else ""
        return f"{name(self.fighter)} drops what they hold{what}."


class ThrowResolved(PlayEvent, frozen=True, tag="throw_resolved"):
    private: ClassVar = ("effect",)

    fighter: str
    target: str
    row: ThrowRow
    sweep: bool = False
    effect: int | None = None
    """The effect number, after any breakfall."""

    def concerns(self) -> tuple[str, ...]:
        return (self.fighter, self.target)

    def narrate(self, name: Names) -> str:
        what = "foot sweep" if self.sweep else "throw"
        number = "" if self.effect is None else f"an effect number of {self.effect}, "
        result = THROW_ROWS[self.row].format(target=name(self.target))
        return f"{name(self.fighter)}'s {what} comes to {number}row {self.row}: {result}."


EVENTS: tuple[type[PlayEvent], ...] = (
    PhaseBegan,
    ActionDeclared,
    ActionResolved,
    ActionAborted,
    TurnPassed,
    FighterStepped,
    WalkEnded,
    FighterTurned,
    HitLocated,
    GrappleSlipped,
    HoldTaken,
    ForceApplied,
    ObjectsDropped,
    ThrowResolved,
)
