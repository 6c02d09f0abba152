"""The turn order."""

from __future__ import annotations

from haymaker.kernel.procedures import Procedure, roll
from haymaker.kernel.rolls import Modifier, Roll, as_total
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.events import InitiativeChanged, InitiativeTaken
from haymaker.rules.flurry.state import FlurryState, look


def next_without_a_place(state: FlurryState) -> FighterId | None:
    if len(state.order) == len(state.fighters):
        return None
    standing = (fighter.id for fighter in state.fighters.values() if not fighter.out)
    return next((fighter for fighter in standing if fighter not in state.order), None)


def roll_initiative(fighter: FighterId) -> Procedure[None]:
    def dice(state: FlurryState) -> Roll[int] | None:
        if fighter in state.order or state.fighters[fighter].out:
            return None
        count, sides = state.options.check_count_and_sides
        bonus = state.fighters[fighter].sheet.initiative
        return Roll(
            fighter=fighter,
            purpose="initiative",
            rule="initiative",
            count=count,
            sides=sides,
            modifiers=(Modifier("initiative", bonus, "bonus", "initiative"),) if bonus else (),
            read=as_total,
            sheets=(fighter,),
        )

    total = yield from roll(dice)
    if total is not None:
        yield InitiativeTaken(fighter, _place((yield from look()), fighter, total), total)


def follow_edits() -> Procedure[None]:
    """Move anyone whose `initiative` has been edited since they rolled."""
    for fighter in (yield from look()).fighters:
        state = yield from look()
        own = state.fighters[fighter]
        if own.initiative is not None and own.initiative_bonus != own.sheet.initiative:
            total = own.initiative - (own.initiative_bonus or 0) + own.sheet.initiative
            yield InitiativeChanged(fighter, _place(state, fighter, total), total)


def _place(state: FlurryState, newcomer: FighterId, total: int) -> int:
    """Return the fighter's place in the order.

    Equal totals are parted by the sheet's `initiative`, and then by order of joining.
    """
    joined = {fighter: number for number, fighter in enumerate(state.fighters)}

    def rank(fighter: FighterId, rolled: int | None) -> tuple[int, int, int]:
        return (rolled or 0, state.fighters[fighter].sheet.initiative, -joined[fighter])

    own = rank(newcomer, total)
    others = [state.fighters[each] for each in state.order if each != newcomer]
    # Those whom the GM placed before any roll stay ahead.
    return sum(each.initiative is None or rank(each.id, each.initiative) > own for each in others)
