"""Checks that each plan was its maker's to set, and that each answer from one is what it gives."""

from haymaker.audit.context import EventContext
from haymaker.kernel import events, views
from haymaker.kernel.plans.choosing import stop_at
from haymaker.kernel.plans.plain import plan_actions, turn_kind
from haymaker.kernel.plans.terms import MOST_EVENTS
from haymaker.kernel.prompts import Answer
from haymaker.kernel.table import GM


def check_plan(now: EventContext, plan: events.PlanSet) -> None:
    seats = {now.table.control[fighter].seat or GM for fighter in plan.fighters}
    now.require(seats == {plan.seat}, "it is sealed for a seat that does not run its fighters")
    now.require(plan.upto < now.seq + MOST_EVENTS, "it would run for longer than a plan may")
    rules = now.after.rules
    if now.after.lacks:
        return
    turn = turn_kind(rules)
    now.require(turn and turn.id == plan.kind, "it is for a prompt that is not a fighter's turn")
    if not now.withheld:
        known = {step.action for step in plan.steps or ()} <= set(plan_actions(rules))
        now.require(plan.steps and known, "the rules have no such step")


def check_planned_answer(now: EventContext, answer: events.OptionChosen) -> None:
    plan, prompt = now.table.plans.get(answer.fighter or ""), now.prompt
    now.require(plan, "it follows a plan that was never made, or has been dropped")
    if plan is None or prompt is None:
        return
    now.require(not stop_at(plan, prompt.id, answer.kind), "it follows a plan that had stopped")
    if plan.steps and prompt.whole.options:
        due = views.planned(now.after, plan, prompt)
        now.require(due and Answer(due.id) == answer.answer, "it is not what the plan gives")
