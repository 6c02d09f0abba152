"""Finds the option that a plan takes. The audit runs this too, so what it picks must not change."""

from collections.abc import Callable

from haymaker.kernel.board import distance
from haymaker.kernel.ground.moves import ground_for
from haymaker.kernel.menu import Menu
from haymaker.kernel.plans.terms import (
    ANY_KIND,
    DEFAULT,
    NEAREST,
    WEAKEST,
    Plan,
    PlanStep,
    PlanStop,
)
from haymaker.kernel.plans.wording import why_stopped
from haymaker.kernel.prompts import Option, Prompt
from haymaker.kernel.runner import DICE_PROMPT
from haymaker.kernel.state import Fighter, State

_AT_HAND = 2
_NO_WAY = 10_000


def planned_option(plan: Plan, prompt: Prompt, state: State) -> Option | None:
    """Give the plan's answer, if it has one. `state` is as the prompt's fighter sees it."""
    if stop_at(plan, prompt.id, prompt.kind):
        return None
    menu = Menu(state, prompt)
    if prompt.kind == plan.kind:
        found = (_for_step(step, prompt, menu, state) for step in plan.steps)
    else:
        found = (_for_answer(each, prompt, menu) for each in _answers(plan, prompt.kind))
    return next(filter(None, found), None)


def stop_at(plan: Plan, prompt: int, kind: str) -> PlanStop | None:
    """Give whatever keeps the plan from answering a prompt, whatever its options."""
    if plan.stopped and (kind == plan.kind or plan.stopped.holds_answers):
        return plan.stopped
    return PlanStop("too_long") if prompt > plan.upto else None


def why_asked(plan: Plan, prompt: Prompt, state: State) -> str | None:
    """Say why a person is asked in spite of the plan, unless they have already been told."""

    def name(fighter: str) -> str:
        return state.fighters[fighter].name if fighter in state.fighters else fighter

    if stop := stop_at(plan, prompt.id, prompt.kind):
        return None if stop.heeded else why_stopped(plan, stop, prompt.fighter or "", name)
    if prompt.kind == plan.kind:
        return "No step of the plan is possible just now. It goes on once you have chosen."
    if _answers(plan, prompt.kind):
        return "The plan's answer to this is not on offer."
    return "The plan has no answer to this."


def _answers(plan: Plan, kind: str) -> tuple[str, ...]:
    # Whoever plays with real dice means to roll them.
    others = () if kind == DICE_PROMPT else plan.answers.get(ANY_KIND, ())
    return plan.answers.get(kind, others)


def _for_answer(action: str, prompt: Prompt, menu: Menu) -> Option | None:
    if action == DEFAULT:
        return next((each for each in menu.options if each.id == prompt.default), None)
    return menu.first(action)


def _for_step(step: PlanStep, prompt: Prompt, menu: Menu, state: State) -> Option | None:
    named = step.target not in (None, NEAREST, WEAKEST)
    options = [
        option
        for option in (prompt.options if named else menu.options)
        if option.action == step.action
        and option.needs is None
        and step.weapon in (None, option.weapon)
    ]
    if named:
        return next((each for each in options if each.target in (None, step.target)), None)
    if step.target is None or not any(each.target for each in options):
        return options[0] if options else None
    own, rank = state.fighters[menu.fighter], _ranking(step, menu, state)
    best = min(options, key=lambda each: rank(state.fighters[each.target or own.id]))
    if step.action == "approach":
        # A foe who is too near to approach is no reason to walk off towards another.
        farther = rank(state.fighters[best.target or own.id])
        for foe in state.fighters.values():
            at_hand = foe.side != own.side and not foe.out and distance(own.at, foe.at) <= _AT_HAND
            if at_hand and rank(foe) < farther:
                return None
    return best


def _ranking(step: PlanStep, menu: Menu, state: State) -> Callable[[Fighter], tuple[int, int]]:
    """Rank foes by nearness or by weakness, with the other to break ties."""
    here, layout = state.fighters[menu.fighter].at, state.options.layout
    # On a map, one who went by the crow's flight would pace to and fro along a wall.
    walks = step.action == "approach" and layout.features
    paths = ground_for(state, menu.fighter)._replace(taken=frozenset()).paths(here) if walks else {}

    def rank(foe: Fighter) -> tuple[int, int]:
        away = distance(here, foe.at)
        if walks:
            away = layout.cost(paths[foe.at]) if foe.at in paths else _NO_WAY + away
        health = menu.health_of(foe)
        return (away, health) if step.target == NEAREST else (health, away)

    return rank
