"""Serves the routes that create a fight, read it and send it commands."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from haymaker.kernel.refusals import invalid
from haymaker.projections.timeline import Step, stops
from haymaker.referee.encounters import Encounter
from haymaker_server.api.http.access import AnyKeyHolder, Reader, TheService, Token
from haymaker_server.api.http.exchange import described, read_json, refuse, reply
from haymaker_server.api.http.links import Created, created, link_base
from haymaker_server.api.http.retries import IdempotencyKey, read_retriable
from haymaker_server.live.writer import Repeat
from haymaker_server.wire import building
from haymaker_server.wire.encodings import Dialect
from haymaker_server.wire.errors import as_refusal
from haymaker_server.wire.frames import Done, Moment
from haymaker_server.wire.schemas import ref

router = APIRouter(prefix="/v1/fights", tags=["fights"])


@router.post("", **described(Created, Encounter, 201))
async def create_fight(
    request: Request,
    service: TheService,
    holder: AnyKeyHolder,
    token: Token,
    key: IdempotencyKey = None,
) -> Response:
    """Create a fight. Its tokens are shown this once, and the server keeps only their hashes."""
    encounter, issuer = await read_retriable(request, Encounter, token, key)
    live, issued = await service.create(
        encounter, holder.creator, issuer=issuer, base=link_base(request)
    )
    return reply(created(request, live, issued), 201)


@router.get("/{id}", **described(Moment))
async def read_fight(
    caller: Reader,
    at: Annotated[int | None, Query(ge=1)] = None,
    step: Step | None = None,
    by: Annotated[int | None, Query(ge=-1000, le=1000)] = None,
) -> Response:
    """Read the fight as it is now, or just after event `at`, or `by` steps away from there."""
    fight, viewer, log = caller.live.fight, caller.viewer, caller.live.log()
    if at is not None and at > fight.seq:
        raise invalid("at", f"the log ends at {fight.seq}")
    if step is not None or by is not None:
        ends = stops(fight.rules, step or "event")
        at = await log.step(at or fight.seq, ends, 1 if by is None else by)
    if at is not None and at < fight.seq:
        fight = await log.fold(at)
    return reply(building.moment(fight, viewer))


@router.post(
    "/{id}/commands", **described({"anyOf": [ref("Update"), ref("Done")]}, ref("CommandFrame"))
)
async def send_command(
    request: Request, service: TheService, caller: Reader, raw: bool = False, narrate: bool = False
) -> Response:
    """Take a command frame, and answer with the frame that settles it."""
    frame = await read_json(request)
    command_id = building.command_id(frame)
    try:
        body = frame.get("command")  # type: ignore[attr-defined]
        _, outcome = await service.command(*caller, command_id, body, by_socket=False)
    except Exception as error:
        return refuse(as_refusal(error, caller.live.id), command_id)
    if isinstance(outcome, Repeat):
        return reply(Done(command_id, outcome.head))
    return reply(outcome.update(*outcome.viewers(caller.access.seat), Dialect(False, raw, narrate)))
