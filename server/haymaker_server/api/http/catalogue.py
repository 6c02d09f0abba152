"""What a client needs to know before any fight: the rule sets, and the protocol's schemas."""

from functools import cache

from fastapi import APIRouter, Response
from msgspec import Struct

from haymaker import rules
from haymaker_server.api.http.exchange import described, reply
from haymaker_server.wire import schemas
from haymaker_server.wire.rulesets import RuleSetDescription, describe

router = APIRouter(prefix="/v1", tags=["catalogue"])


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


_protocol = cache(schemas.protocol)
