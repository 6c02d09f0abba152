"""Describes a rule set to clients, which know nothing else of it."""

from functools import lru_cache
from typing import Any

from msgspec import Struct
from pydantic import TypeAdapter

from haymaker.kernel.display import Display
from haymaker.kernel.events.effects import EffectApplied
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


@lru_cache(256)  # Anyone can ask for a stand-in of any name.
def describe(ruleset: RuleSet) -> RuleSetDescription:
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
    )
