"""Serves the route that branches a new fight from a prompt of an old one."""

from fastapi import APIRouter, Request, Response
from pydantic import Field, StrictStr

from haymaker.kernel.parsing import Model, Seq
from haymaker_server.api.http.access import TheGm, TheService, Token
from haymaker_server.api.http.exchange import described, reply
from haymaker_server.api.http.links import Created, created
from haymaker_server.api.http.retries import IdempotencyKey, read_retriable
from haymaker_server.api.http.waiting import taking_turn
from haymaker_server.application import forks_and_imports

__all__ = ["router"]

router = APIRouter(prefix="/v1/fights/{id}", tags=["replay"])


class Fork(Model):
    prompt: Seq = Field(description="The id of any prompt so far, even one that was rewound")
    title: StrictStr | None = None


@router.post("/fork", **described(Created, Fork, 201))
async def fork_fight(
    request: Request, service: TheService, caller: TheGm, token: Token, key: IdempotencyKey = None
) -> Response:
    """Make a fork with its own dice and links. The parent is left as it is."""
    plan, issuer = await read_retriable(request, Fork, token, key)
    async with taking_turn(request, service.jobs.long, caller.live.id):
        caller.require_access()
        copy, warning = await forks_and_imports.fork(
            service, caller.live, plan.prompt, plan.title, issuer
        )
    made = created(request, *copy)
    if warning:
        made.warnings = [*made.warnings, warning]
    return reply(made, 201)
