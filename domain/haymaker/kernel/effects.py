"""Steps that every rule set takes in the same way."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from haymaker.kernel.events import ConditionEnded, DamageTaken, FightEnded
from haymaker.kernel.procedures import Ask, Procedure, look
from haymaker.kernel.prompts import Option, plain
from haymaker.kernel.state import FighterId, State, shape_of

StillIn = Callable[[Any], bool]


def wound(
    fighter: FighterId, kinds: Mapping[str, int], cause: str, source: FighterId | None = None
) -> Procedure[None]:
    """Record damage, by kind of wound. What it does to the fighter is for the rule set to say."""
    victim = (yield from look()).fighters[fighter]
    wounds = {kind: had + kinds.get(kind, 0) for kind, had in victim.known_wounds.items()}
    wounds, most = victim.sheet.carried(wounds), victim.sheet.max_health
    health = victim.sheet.health_with(wounds)
    yield DamageTaken(
        fighter=fighter,
        amount=sum(kinds.values()),
        cause=cause,
        source=source,
        kinds=dict(kinds) if len(wounds) > 1 else None,
        shape=shape_of(health, most),
        health=health,
        wounds=wounds,
    )


def end_condition(fighter: FighterId, condition: str, cause: str) -> Procedure[None]:
    if (yield from look()).fighters[fighter].has(condition):
        yield ConditionEnded(fighter, condition, cause)


def sides_in(state: State, still_in: StillIn) -> set[str]:
    return {fighter.side for fighter in state.fighters.values() if still_in(fighter)}


def check_for_end(still_in: StillIn) -> Procedure[None]:
    """End the fight if at most one side is left. No rule runs after that."""

    def wait_for_gm(state: State) -> list[Option]:
        waiting = state.options.gm_ends and len(sides_in(state, still_in)) <= 1
        return [plain("end_fight", "End the fight")] if waiting else []

    if len(sides_in((yield from look()), still_in)) > 1:
        return
    yield Ask(None, "end", "End the fight, or send in more fighters?", wait_for_gm, always=True)
    sides = sides_in((yield from look()), still_in)
    if len(sides) <= 1:
        yield FightEnded(sides.pop() if sides else None, "last_side")


def check_round_limit() -> Procedure[None]:
    """End the fight if this was its last round. Call it as a round closes."""
    state = yield from look()
    if state.round >= state.options.round_limit:
        yield FightEnded(None, "round_limit")
