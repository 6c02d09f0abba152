"""Lists what a rule set lets a plan say, and builds the plain plan round one choice."""

from collections.abc import Container

from haymaker.kernel.display import PlanHint
from haymaker.kernel.plans.terms import NEAREST, PlanStep
from haymaker.kernel.ruleset import PromptKind, RuleSet


def turn_kind(rules: RuleSet) -> PromptKind | None:
    """Give the kind of prompt that a plan's steps answer: `turn`, or else the first."""
    return min(rules.prompts, key=lambda kind: kind.id != "turn", default=None)


def plan_actions(rules: RuleSet) -> tuple[str, ...]:
    turn = turn_kind(rules)
    return tuple(dict.fromkeys((*turn.orders, *rules.display.plan.more))) if turn else ()


def plain_steps(
    hint: PlanHint,
    allowed: Container[str],
    action: str | None = None,
    target: str | None = NEAREST,
    weapon: str | None = None,
) -> list[PlanStep]:
    """Give steps that take the action, or else attack the target any way, or else close in.

    With no target, the action is all that is wanted.
    """
    steps = [*map(PlanStep, hint.first)]
    if action or weapon:
        steps += [PlanStep(each, target, weapon) for each in ([action] if action else hint.attacks)]
        steps += [PlanStep(each, None, weapon) for each in hint.arming if weapon]
    if target:
        steps += [PlanStep(each, target) for each in hint.attacks]
        steps += [*map(PlanStep, hint.arming), *[PlanStep(each, target) for each in hint.closing]]
    steps += map(PlanStep, hint.last)
    return [step for step in dict.fromkeys(steps) if step.action in allowed]
