"""Works out what the server must do for a fight unasked, and when."""

from typing import Literal, NamedTuple

from haymaker.kernel import views
from haymaker.kernel.fight import Fight
from haymaker.kernel.plans.choosing import stop_at
from haymaker.kernel.plans.terms import DEFAULT
from haymaker.kernel.prompts import Answer, Option
from haymaker.kernel.state import FighterId, State


class ScheduledAction(NamedTuple):
    kind: Literal["give_up_on_draw", "plan", "standing_order", "bot", "timeout"]
    due: int
    answer: Answer | None = None


def next_scheduled(fight: Fight) -> ScheduledAction | None:
    table, prompt = fight.table, fight.prompt
    if table.draw is not None:
        wait = fight.state.options.witness_wait
        return (
            None
            if wait is None
            else ScheduledAction("give_up_on_draw", table.draw.opened + wait * 1000)
        )
    if prompt is None or prompt.whole.fighter is None or table.paused_at is not None:
        return None
    asked = prompt.whole
    order = table.orders.get(prompt.whole.fighter, {}).get(asked.kind)
    if plan := table.plans.get(prompt.whole.fighter):
        if taken := views.planned(fight, plan, prompt):
            return ScheduledAction("plan", fight.updated, Answer(taken.id))
        stop = stop_at(plan, prompt.id, asked.kind)
        if stop and not stop.heeded and asked.kind == plan.kind:
            # The plan has promised that a person will be asked.
            order = None
    if order == DEFAULT:
        order = asked.default
    if order:
        for option in asked.options or ():
            if _carries_out(option, order, prompt.whole.fighter, fight.state):
                return ScheduledAction("standing_order", fight.updated, Answer(option.id))
    if table.control[prompt.whole.fighter].by == "bot":
        return ScheduledAction("bot", fight.updated)
    if (deadline := fight.deadline) is not None and asked.default:
        return ScheduledAction("timeout", deadline, Answer(asked.default))
    return None


def _carries_out(option: Option, order: str, fighter: FighterId, state: State) -> bool:
    """Return whether the option carries out the order. One with no target spares allies."""
    if option.needs is not None:
        return False
    if order in (option.id, f"{option.action}:{option.target}"):
        return True
    target = state.fighters.get(option.target or "")
    at_ally = target is not None and target.side == state.fighters[fighter].side
    return order == option.action and not at_ally
