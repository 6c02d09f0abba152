"""Describes a rule set to clients, which know nothing else of it."""

from functools import lru_cache
from typing import Any

from msgspec import Struct
from pydantic import TypeAdapter

from haymaker.kernel.display import Display
from haymaker.kernel.events.effects import EffectApplied
from haymaker.kernel.plans.plain import plan_actions, turn_kind
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule, RuleSet
from haymaker.kernel.turn_order import OrderSet
from haymaker.referee.handlers.player import REAL_DICE


class RuleSetDescription(Struct):
    id: str
    title: str
    version: int
    sheet: dict[str, Any]
    options: dict[str, Any]
    actions: tuple[Action, ...]
    conditions: tuple[ConditionKind, ...]
    prompts: tuple[PromptKind, ...]
    wound_kinds: tuple[str, ...]
    grants: tuple[str, ...]
    rules: tuple[Rule, ...]
    display: Display
    takes_effects: bool = False
    """The GM can send `apply_effect` and `lift_effect`."""
    takes_order: bool = False
    """The GM can send `set_order`, and the state has `order`, `turn` and `to_come`."""
    plan_kind: str | None = None
    """The kind of prompt that the steps of a plan answer."""
    plan_actions: tuple[str, ...] = ()
    """What those steps may name."""


@lru_cache(256)  # Anyone can ask for a stand-in of any name.
def describe(ruleset: RuleSet) -> RuleSetDescription:
    turn = turn_kind(ruleset)
    return RuleSetDescription(
        id=ruleset.name,
        title=ruleset.title,
        version=ruleset.version,
        sheet=TypeAdapter(ruleset.state_type.sheet_type).json_schema(),
        options=TypeAdapter(ruleset.state_type.options_type).json_schema(),
        actions=ruleset.actions,
        conditions=ruleset.conditions,
        prompts=(*ruleset.prompts, REAL_DICE),
        wound_kinds=ruleset.wound_kinds,
        grants=tuple(ruleset.grants),
        rules=tuple(ruleset.rulebook.values()),
        display=ruleset.display,
        takes_effects=EffectApplied in ruleset.codec.classes,
        takes_order=OrderSet in ruleset.codec.classes,
        plan_kind=turn.id if turn else None,
        plan_actions=plan_actions(ruleset),
    )
