"""Finds the turns, prompts and changes of health in a log, to step through it and chart it."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from haymaker.kernel.events import PromptOpened
from haymaker.kernel.ruleset import RuleSet
from haymaker.kernel.state import Fighter, Shape
from haymaker.log.memory import MemoryLog

__all__ = ["Step", "Timeline", "Turn", "stops", "timeline"]

Step = Literal["event", "decision", "turn"]
HealthPoint = tuple[int, int | None, Shape]
"""An event's number, the health that it leaves (None if hidden), and how the fighter looks."""


class Turn(Struct, frozen=True):
    seq: int
    round: int
    fighter: str | None


class Timeline(Struct, frozen=True):
    """It follows the log, so it includes stretches that were later rewound."""

    head: int
    turns: list[Turn]
    prompts: list[int]
    health: dict[str, list[HealthPoint]]


def stops(rules: RuleSet, step: Step) -> frozenset[str]:
    """Return the types of event at which a step of this size ends."""
    kinds = rules.codec.kinds
    if step == "decision":
        return frozenset({PromptOpened.wire_name()})
    if step == "turn":
        return frozenset(name for name in kinds if getattr(kinds[name], "restart_point", False))
    return frozenset(kinds)


def timeline(log: MemoryLog) -> Timeline:
    found = Timeline(len(log.logged), [], [], {})
    turn_stops = stops(log.rules, "turn")
    charted = None
    for (_, event, _), fight in log.moments():
        if event.wire_name() in turn_stops:
            found.turns.append(Turn(fight.seq, fight.state.round, getattr(event, "fighter", None)))
        elif isinstance(event, PromptOpened):
            found.prompts.append(fight.seq)
        if fight.state.fighters is not charted:
            charted = fight.state.fighters
            _chart(found.health, fight.seq, charted.values())
    return found


def _chart(health: dict[str, list[HealthPoint]], seq: int, fighters: Iterable[Fighter]) -> None:
    for fighter in fighters:
        points = health.setdefault(fighter.id, [])
        if not points or points[-1][1:] != (fighter.health, fighter.shape):
            points.append((seq, fighter.health, fighter.shape))
