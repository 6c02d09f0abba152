"""What a client needs to know before any fight: the rule sets, and the protocol's schemas."""

from functools import cache
from typing import Any

from fastapi import APIRouter, Response
from msgspec import Struct
from pydantic import TypeAdapter

from haymaker import rules
from haymaker.kernel.ruleset import Action, ConditionKind, PromptKind, Rule, RuleSet
from haymaker.referee.handlers.player import REAL_DICE
from haymaker_server.api.http.exchange import described, reply
from haymaker_server.wire import schemas

router = APIRouter(prefix="/v1", tags=["catalogue"])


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


class RuleSets(Struct):
    rulesets: list[RuleSetDescription]


@router.get("/rulesets", **described(RuleSets))
async def list_rulesets() -> Response:
    """Each rule set's sheet and options as JSON Schema, and its rules with their standing."""
    return reply(RuleSets([describe(ruleset) for ruleset in rules.current().values()]))


@router.get("/schema", **described({"type": "object"}))
async def protocol_schema() -> Response:
    """One JSON Schema whose `$defs` hold every frame, command, event and state."""
    return reply(_protocol())


@cache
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
    )


_protocol = cache(schemas.protocol)
