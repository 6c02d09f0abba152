"""Tells the GM what is legal about a fight as it now stands, but probably not meant."""

from fastapi import APIRouter, Response
from msgspec import Struct

from haymaker.referee import budgets
from haymaker.referee.warnings import warnings_about
from haymaker_server.api.http.access import TheGm, TheService
from haymaker_server.api.http.exchange import described, reply

router = APIRouter(prefix="/v1/fights/{id}", tags=["fights"])

_TROUBLE = {"failing": "the last post did not get through", "stopped": "posts have stopped"}


class Warnings(Struct):
    warnings: list[str]
    spent: list[str] = []
    """The seats that have used up their budget, which `readmit` renews."""


@router.get("/warnings", **described(Warnings))
async def list_warnings(service: TheService, caller: TheGm) -> Response:
    """List the warnings about the sheets, options, bots, webhook and budgets, hidden or not."""
    fight = caller.live.fight
    playable = not (caller.live.read_only or fight.finished)
    if not playable:
        return reply(Warnings([]))
    warnings, posts = warnings_about(fight), await service.delivery.status(caller.live.id)
    if posts.last_error and posts.state in _TROUBLE:
        warnings = [*warnings, f"Webhook: {_TROUBLE[posts.state]}. {posts.last_error.message}"]
    warnings += budgets.warnings(fight, service.limits)
    return reply(Warnings(warnings, budgets.spent_seats(fight, service.limits)))
