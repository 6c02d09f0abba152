"""Serves what a client needs before any fight: the rule sets, and the protocol's schemas."""

from functools import cache

from fastapi import APIRouter, Response
from msgspec import Struct

from haymaker import rules
from haymaker.kernel.missing_rules import missing_rules
from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.api.http.exchange import described, reply
from haymaker_server.wire import schemas
from haymaker_server.wire.rulesets import RuleSetDescription, describe

router = APIRouter(prefix="/v1", tags=["catalogue"])


class RuleSets(Struct):
    rulesets: list[RuleSetDescription]


@router.get("/rulesets", **described(RuleSets))
async def list_rulesets() -> Response:
    """Describe the newest version of each rule set, with its sheet and options as JSON Schema."""
    return reply(RuleSets([describe(ruleset) for ruleset in rules.current().values()]))


@router.get("/rulesets/{ruleset}/versions/{version}", **described(RuleSetDescription))
async def read_ruleset(ruleset: str, version: int, nearest: bool = False) -> Response:
    """Describe one version of a rule set, such as the `rules_version` of a fight.

    With `nearest`, one that this server lacks is described as the server reads its fights.
    """
    found = rules.exact(ruleset, version)
    if found is None and nearest:
        found = rules.current().get(ruleset) or missing_rules(ruleset[:80])
    if found is None:
        raise Refusal(Code.NOT_FOUND, f"This server has no version {version} of {ruleset[:80]!r}")
    return reply(describe(found))


@router.get("/schema", **described({"type": "object"}))
async def protocol_schema() -> Response:
    """Give one JSON Schema whose `$defs` hold every frame, command, event and state."""
    return reply(_protocol())


_protocol = cache(schemas.protocol)
