"""What the odds know of Aftermath."""

from collections.abc import Hashable
from functools import partial
from typing import Any, ClassVar

from haymaker.kernel.events import PlayEvent
from haymaker.kernel.procedures import Ask, Procedure, nothing
from haymaker.kernel.prompts import Choice, Option, choice
from haymaker.kernel.refusals import invalid
from haymaker.kernel.rolls import Roll
from haymaker.kernel.study import Attempt, Study
from haymaker.rules.aftermath import actions
from haymaker.rules.aftermath.armour import piece_at
from haymaker.rules.aftermath.attacks import ATTACKS, resolve_attack, routes
from haymaker.rules.aftermath.checks import Result, Strike
from haymaker.rules.aftermath.events import ActionResolved, FighterStepped, ThrowResolved
from haymaker.rules.aftermath.grapple import hold_at
from haymaker.rules.aftermath.locations import BELOW_THE_BELT
from haymaker.rules.aftermath.state import COUNTERATTACK, AftermathState, Heading
from haymaker.rules.aftermath.stepping import step
from haymaker.rules.aftermath.throw import ROWS

_UNEVENTFUL = ("pass", "wait", "release", "drop", "open_door", "shut_door", "flee")
_BOTH_HANDS = "Unarmed Combat above 0, and both hands free"
_NEEDS = {
    "hand_blows": "a free hand",
    "leaping_kick": "Unarmed Combat above 0, and a free hex to land in",
    "grapple": _BOTH_HANDS,
    "throw": _BOTH_HANDS,
    "kick": "feet, which a beast does not kick with",
    "strike": "a ready weapon that has no range, and reaches",
    "shoot": "a ready weapon whose range carries that far",
}


class AftermathStudy(Study):
    actions: ClassVar = tuple(ATTACKS)
    outcomes: ClassVar = tuple(map(str, Strike))
    next_business: ClassVar = (ActionResolved, FighterStepped)

    def begins_afresh(self, ask: Ask) -> bool:
        """A free attack has odds of its own. The chance of earning one shows as its condition."""
        return ask.kind == COUNTERATTACK or super().begins_afresh(ask)

    def succeeds(self, roll: Roll[Any], total: int) -> bool | None:
        if roll.needed is None:
            return None
        return roll.read(total) not in (Strike.MISS, Result.FAILURE)

    def lump(self, state: AftermathState, roll: Roll[Any], reading: Any) -> Hashable:
        if roll.purpose != "location" or roll.target is None:
            return super().lump(state, roll, reading)
        sheet = state.fighters[roll.target].sheet
        armour = (piece_at(sheet.armour, reading), sheet.shield_at(reading))
        return (armour, reading in BELOW_THE_BELT, hold_at(state, reading))

    def row(self, event: PlayEvent) -> str | None:
        return event.row if isinstance(event, ThrowResolved) else None

    def rows(self, action: str) -> tuple[str, ...]:
        return tuple(sorted(ROWS, key=ROWS.__getitem__)) if action in ("throw", "breakfall") else ()

    def resolution(self, state: Any, fighter: str, kind: str, option: Option) -> Attempt | None:
        if kind != "turn":
            return None
        if option.action in _UNEVENTFUL:
            return nothing
        if option.action in ("approach", "head_for"):
            return partial(step, fighter, Heading(option.place, option.target))
        return partial(_at_once, fighter, choice(option))

    def apart(self, action: str) -> int:
        return 2 if action in ("leaping_kick", "shoot") else 1

    def between(self, state: AftermathState, attacker: str, foe: str, action: str) -> Attempt:
        own = state.fighters[attacker]
        for weapon in [None] if action in ATTACKS else [w.name for w in own.sheet.ready_weapons]:
            if routes(state, attacker, action, foe, weapon):
                return partial(resolve_attack, attacker, action, foe, own.at, weapon)
        raise invalid("action", f"{action} needs {_NEEDS[action]}")


def _at_once(fighter: str, declared: Choice) -> Procedure[None]:
    """Declare and resolve an Action, as if nobody could act in the phases that it takes."""
    yield from actions.declare(fighter, declared)
    yield from actions.resolve(fighter)
