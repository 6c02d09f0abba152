"""Follows play on behalf of the plans, and stops each when something in its `until` happens."""

from collections.abc import Mapping

from msgspec.structs import replace

from haymaker.kernel import events
from haymaker.kernel.plans.terms import MOST_IDLE_ANSWERS, Plan, PlanStop
from haymaker.kernel.state import Fighter, State
from haymaker.kernel.table import Table

_BADLY_HURT = ("badly_hurt", "spent")


def watch(table: Table, event: events.PlayEvent, before: State, after: State) -> Table:
    if type(event) is events.OptionChosen:
        return _after_answer(table, event, after)
    if table.idle_answers and type(event) is events.DamageTaken and event.amount:
        table = replace(table, idle_answers={})
    if before.fighters is after.fighters and before.round == after.round:
        return table
    changed = {k: each for k, each in after.fighters.items() if each is not before.fighters.get(k)}
    stopped = {
        fighter: replace(plan, stopped=stop)
        for fighter, plan in table.plans.items()
        if plan.steps and not plan.stopped and fighter in before.fighters
        if (stop := _cause(plan, fighter, changed, before, after))
    }
    return replace(table, plans={**table.plans, **stopped}) if stopped else table


def _cause(
    plan: Plan, fighter: str, changed: Mapping[str, Fighter], before: State, after: State
) -> PlanStop | None:
    until, was, now = plan.until, before.fighters[fighter], after.fighters[fighter]
    if until.badly_hurt and now.shape in _BADLY_HURT and was.shape not in _BADLY_HURT:
        return PlanStop("badly_hurt")
    for condition in until.conditions:
        if now.has(condition) and not was.has(condition):
            return PlanStop("condition", condition)
    for other in changed.values():
        old = before.fighters.get(other.id)
        arrives = other.side != now.side and (old is None or old.side == now.side)
        if until.new_foes and arrives and after.status == "live":
            return PlanStop("new_foes", other.id)
        falls = until.target_down and other.out and old and not old.out
        if falls and any(step.target == other.id for step in plan.steps):
            return PlanStop("target_down", other.id)
    if until.rounds and plan.first_round and after.round >= plan.first_round + until.rounds:
        return PlanStop("rounds")
    return None


def _after_answer(table: Table, answer: events.OptionChosen, state: State) -> Table:
    fighter = answer.fighter or ""
    plan = followed = table.plans.get(fighter)
    if plan is None or followed is None:
        return table
    if answer.kind == plan.kind and answer.how != "only_option":
        if plan.first_round is None:
            followed = replace(followed, first_round=max(state.round, 1))
        if not plan.stopped and (answer.prompt or 0) > plan.upto:
            followed = replace(followed, stopped=PlanStop("too_long", heeded=True))
        elif plan.stopped and not plan.stopped.heeded:
            followed = replace(followed, stopped=replace(plan.stopped, heeded=True))
    if answer.how == "plan":
        idle = table.idle_answers.get(fighter, 0) + 1
        table = replace(table, idle_answers={**table.idle_answers, fighter: idle})
        if idle >= MOST_IDLE_ANSWERS:
            followed = replace(followed, stopped=PlanStop("idle"))
    return table if followed is plan else replace(table, plans={**table.plans, fighter: followed})
