"""How conditions begin and end, and what cuts an Action or a walk short."""

from typing import Any

from haymaker.kernel.effects import end_condition
from haymaker.kernel.events import ConditionBegan, ConditionEnded
from haymaker.kernel.improvising.surprise import SURPRISED
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import Condition, FighterId
from haymaker.rules.aftermath.events import ActionAborted, WalkEnded
from haymaker.rules.aftermath.state import (
    COUNTERATTACK,
    DAZED,
    DEFENDING,
    LEAPING,
    MOTIONLESS,
    OPEN,
    PINNED,
    PRONE,
    AftermathFighter,
    AftermathState,
    look,
)

LEAPING_KICK = "leaping_kick"
DEFEND = "defend"


def begin(
    fighter: FighterId, condition: str, cause: str, source: FighterId | None = None
) -> Procedure[None]:
    if not (yield from look()).fighters[fighter].has(condition):
        yield ConditionBegan(fighter, condition, cause, source)


def daze(fighter: FighterId, cause: str) -> Procedure[None]:
    """Daze the fighter until the next Combat Turn closes."""
    state = yield from look()
    already = state.fighters[fighter].condition(DAZED)
    if already is None or already.until != state.round + 1:
        yield ConditionBegan(fighter, DAZED, cause, until=state.round + 1)


def surprise(fighter: FighterId, cause: str) -> Procedure[None]:
    """Surprise the fighter.

    They lose what is left of this Combat Turn, or the whole of the first.
    """
    state = yield from look()
    if not state.fighters[fighter].has(SURPRISED):
        yield ConditionBegan(fighter, SURPRISED, cause, until=max(state.round, 1))
        yield from abort_action(fighter, SURPRISED)
        yield from stop_walking(fighter, SURPRISED)


def leave_open(fighter: FighterId, cause: str) -> Procedure[None]:
    """Leave the fighter Open until their next Action resolves or the next Combat Turn closes."""
    until = (yield from look()).round + 1
    yield ConditionBegan(fighter, OPEN, cause, until=until, stacks=True)


def recover_guard(fighter: FighterId) -> Procedure[None]:
    """End Open as the fighter's Action resolves, unless it came from a leaping kick."""
    for condition in (yield from look()).fighters[fighter].conditions:
        if condition.name == OPEN and condition.cause != LEAPING_KICK:
            yield ConditionEnded(fighter, OPEN, "action_resolved", only=condition.cause)


def close_phase() -> Procedure[None]:
    """End what a leap or a Defend brought, unless that Action is still under way."""
    for fighter in (yield from look()).fighters.values():
        under_way = fighter.declared and fighter.declared.action
        for condition in fighter.conditions:
            leapt = condition.name == LEAPING or condition.cause == LEAPING_KICK
            defended = condition.name == DEFENDING
            if (leapt and under_way != LEAPING_KICK) or (defended and under_way != DEFEND):
                yield _ended(fighter.id, condition, "phase_ended")


def run_out(state: AftermathState) -> list[ConditionEnded]:
    """List the conditions that end as this Combat Turn closes."""
    return [
        _ended(fighter.id, condition, "combat_turn_closed")
        for fighter in state.fighters.values()
        for condition in fighter.conditions
        if condition.until is not None and condition.until <= state.round
    ]


def _ended(fighter: FighterId, condition: Condition, cause: str) -> ConditionEnded:
    only = condition.cause if condition.name == OPEN else None
    return ConditionEnded(fighter, condition.name, cause, only)


def abort_action(fighter: FighterId, cause: str) -> Procedure[None]:
    if declared := (yield from look()).fighters[fighter].declared:
        yield ActionAborted(fighter, declared.action, cause)


def stop_walking(fighter: FighterId, cause: str) -> Procedure[None]:
    if (yield from look()).fighters[fighter].heading:
        yield WalkEnded(fighter, cause)


def end_hold(victim: FighterId, cause: str) -> Procedure[None]:
    if hold := (yield from look()).fighters[victim].hold:
        yield from end_condition(victim, MOTIONLESS, cause)
        yield ConditionEnded(victim, hold.name, cause)


def end_what_cannot_last() -> Procedure[None]:
    """End the Actions and holds that cannot go on after someone drops, leaves or is moved."""
    state = yield from look()
    for fighter in state.fighters.values():
        if fighter.out:
            yield from abort_action(fighter.id, fighter.out)
        if fighter.heading and not state.is_able(fighter.id):
            yield WalkEnded(fighter.id, fighter.out or "cannot_step")
        if cause := _why_hold_breaks(state, fighter):
            yield from end_hold(fighter.id, cause)
        owed = fighter.condition(COUNTERATTACK)
        if owed and owed.source and not can_strike_freely(state, fighter.id, owed.source):
            yield ConditionEnded(fighter.id, COUNTERATTACK, "lost")


def can_strike_freely(state: AftermathState, fighter: FighterId, target: FighterId) -> bool:
    if not state.is_able(fighter) or state.fighters[fighter].has(SURPRISED):
        return False
    if state.rules_version == 1:
        # With no weapons to look for, a hidden sheet need not be read.
        return state.reaches(fighter, target)
    unarmed = state.reaches(fighter, target) and not state.fighters[fighter].sheet.is_beast
    return unarmed or bool(weapons_in_reach(state, fighter, target))


def weapons_in_reach(state: AftermathState, fighter: FighterId, target: FighterId) -> list[Any]:
    ready = state.fighters[fighter].sheet.ready_weapons
    return [each for each in ready if not each.shoots and state.reaches(fighter, target, each.name)]


def _why_hold_breaks(state: AftermathState, victim: AftermathFighter) -> str | None:
    holder = state.holder_of(victim.id)
    if holder is None:
        return None
    if gone := state.fighters[holder].out:
        return f"holder_{gone}"
    if not state.reaches(holder, victim.id):
        return victim.out or "out_of_reach"
    return "not_prone" if victim.has(PINNED) and not victim.has(PRONE) else None
