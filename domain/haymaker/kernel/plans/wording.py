"""Puts plans into words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Protocol

from haymaker.kernel.events.wording import words
from haymaker.kernel.plans.terms import (
    ANY_KIND,
    DEFAULT,
    NEAREST,
    WEAKEST,
    Plan,
    PlanStep,
    PlanStop,
    Until,
)

_FOES = {NEAREST: "the nearest foe", WEAKEST: "the weakest foe"}


class Name(Protocol):
    def __call__(self, fighter: str, /) -> str: ...


def in_words(
    steps: Iterable[PlanStep], until: Until, answers: Mapping[str, Sequence[str]], name: Name
) -> str:
    said = ", or else ".join(_step(each, name) for each in steps)
    if causes := _causes(until):
        said += f"; until {' or '.join(causes)}"
    rest = "other reactions" if len(answers) > 1 else "reactions"
    reactions = [
        f"{rest if kind == ANY_KIND else words(kind)}: "
        + " or ".join("the default" if each == DEFAULT else words(each) for each in actions)
        for kind, actions in sorted(answers.items(), key=lambda each: each[0] == ANY_KIND)
        if actions
    ]
    return f"{said} ({'; '.join(reactions)})" if reactions else said


def why_stopped(plan: Plan, stop: PlanStop, fighter: str, name: Name) -> str:
    about, rounds = stop.about or "", plan.until.rounds
    reason = {
        "badly_hurt": f"{name(fighter)} has been badly hurt",
        "new_foes": f"a new foe, {name(about)}, has arrived",
        "condition": f"{name(fighter)} has taken the condition {words(about)}",
        "target_down": f"its target, {name(about)}, is out of the fight",
        "rounds": "its round is up" if rounds == 1 else f"its {rounds} rounds are up",
        "rewound": "the GM has rewound the fight",
        "idle": "nobody has been hurt for a long time",
        "too_long": "it has run for as long as one plan may",
    }[stop.cause]
    return f"The plan has stopped, because {reason}."


def _step(step: PlanStep, name: Name) -> str:
    said = words(step.action)
    if step.target:
        said += f" {_FOES.get(step.target) or name(step.target)}"
    return f"{said} with {step.weapon}" if step.weapon else said


def _causes(until: Until) -> list[str]:
    causes = {
        "badly hurt": until.badly_hurt,
        "new foes arrive": until.new_foes,
        "a target is down": until.target_down,
        **dict.fromkeys(map(words, until.conditions), True),
        "1 round is up" if until.rounds == 1 else f"{until.rounds} rounds are up": until.rounds,
    }
    return [cause for cause, wanted in causes.items() if wanted]
