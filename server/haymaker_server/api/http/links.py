"""Links: handing them out, taking them back, joining by one, and following one to a sequel."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from haymaker.kernel.events import FightContinued, LinkIssued, LinkRevoked
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import GM, HOST, INVITE, RESERVED_SEATS, SPECTATOR
from haymaker.referee.encounters import Joining, Sequel
from haymaker.referee.handlers import creation
from haymaker.referee.handlers.fighters import free_id
from haymaker.referee.transaction import Transaction
from haymaker_server.api.http.access import Caller, GmOrOwner, Reader, TheGm, TheService
from haymaker_server.api.http.exchange import described, read_model, reply, service_of
from haymaker_server.application.service import creator_of
from haymaker_server.auth import tokens
from haymaker_server.live.fight import LiveFight, system_access
from haymaker_server.live.subscribers import Access
from haymaker_server.webhooks.delivery import webhook_among
from haymaker_server.webhooks.mentions import stray_mentions

router = APIRouter(prefix="/v1/fights/{id}", tags=["links"])


class BySeat(Struct, omit_defaults=True):
    seats: dict[str, str]
    gm: str | None = None
    spectator: str | None = None
    invite: str | None = None

    @classmethod
    def of(cls, values: dict[str, str]) -> "BySeat":
        seats = {seat: value for seat, value in values.items() if seat not in RESERVED_SEATS}
        return cls(seats, values.get(GM), values.get(SPECTATOR), values.get(INVITE))


class Created(Struct):
    id: str
    tokens: BySeat
    links: BySeat
    warnings: list[str]


class Link(Struct):
    seat: str
    token: str
    link: str


class Linked(Struct):
    seats: list[str]
    """Those whose links work."""


def link(request: Request, fight: str, token: str) -> str:
    """The token rides in the fragment, which a browser never sends."""
    base = service_of(request).config.public_url or str(request.base_url)
    return f"{base.rstrip('/')}/fights/{fight}#{token}"


def created(request: Request, live: LiveFight, issued: dict[str, str]) -> Created:
    links = {seat: link(request, live.id, token) for seat, token in issued.items()}
    warnings = [] if live.read_only else live.fight.rules.warnings(live.fight.state)
    if webhook := webhook_among(live.secrets):
        warnings = [*warnings, *(f"Webhook: {m}" for m in stray_mentions(webhook, live.fight))]
    return Created(live.id, BySeat.of(issued), BySeat.of(links), warnings)


@router.get("/links", **described(Linked))
async def list_links(caller: GmOrOwner) -> Response:
    return reply(Linked(sorted(tokens.seats_by_digest(caller.live.secrets).values())))


@router.post("/links/{seat}", **described(Link, status=201))
async def issue_link(request: Request, caller: GmOrOwner, seat: str) -> Response:
    """A new link for a seat, `gm`, `spectator` or `invite`. The old one's sockets are closed."""
    issued, hashes = tokens.issue([seat])
    await _change_link(caller, LinkIssued(seat), dict(hashes))
    return reply(Link(seat, issued[seat], link(request, caller.live.id, issued[seat])), 201)


@router.delete("/links/{seat}", **described(status=204))
async def revoke_link(caller: GmOrOwner, seat: str) -> Response:
    if seat == GM:
        raise invalid("seat", "the GM's link can be reissued, but not left revoked")
    await _change_link(caller, LinkRevoked(seat), {tokens.token_name(seat): None})
    return Response(status_code=204)


async def _change_link(
    caller: Caller, event: LinkIssued | LinkRevoked, secrets: dict[str, bytes | None]
) -> None:
    def act(tx: Transaction) -> None:
        if event.seat not in (*RESERVED_SEATS, *tx.table.seats):
            raise Refusal(Code.NOT_FOUND, f"There is no seat {event.seat[:80]!r}", "seat")
        tx.write(event)

    await caller.live.submit(
        system_access(HOST) if caller.access.by_key else caller.access, None, act, secrets
    )


@router.post("/join", **described(Link, Joining, 201))
async def join(request: Request, caller: Reader) -> Response:
    """With a lobby's invite token: take a new seat, with a fighter."""
    if caller.access.seat != INVITE:
        raise Refusal(Code.FORBIDDEN, "Joining takes the fight's invite link")
    joining, live = await read_model(request, Joining), caller.live
    table = live.fight.table
    seat = free_id(joining.name, {*table.seats, *table.control, *table.hidden})
    issued, hashes = tokens.issue([seat])
    as_new_seat = Access(seat, caller.access.token)
    await live.submit(as_new_seat, None, lambda tx: creation.join(tx, joining), hashes)
    return reply(Link(seat, issued[seat], link(request, live.id, issued[seat])), 201)


@router.post("/next", **described(Created, Sequel, 201))
async def next_fight(request: Request, service: TheService, caller: TheGm) -> Response:
    """The party's next fight. Every old token works there too, so only new seats' are given."""
    plan, live = await read_model(request, Sequel), caller.live
    _require_last(live.fight.table.next, live.read_only)
    encounter = creation.sequel(live.fight, plan)
    party = {entrant.seat or "" for entrant in encounter.fighters[: -len(plan.fighters) or None]}
    carried = [tokens.WEBHOOK, *map(tokens.token_name, (GM, SPECTATOR, *party))]
    inherited = {name: live.secrets[name] for name in carried if name in live.secrets}
    sequel, issued = await service.create(encounter, creator_of(live), live.id, inherited)

    def lead_on(tx: Transaction) -> None:
        _require_last(tx.table.next, False)
        tx.write(FightContinued(sequel.id))

    try:
        await live.submit(caller.access, None, lead_on)
    except Refusal:
        await service.delete(sequel.id)
        raise
    return reply(created(request, sequel, issued), 201)


def _require_last(next_fight: str | None, read_only: bool) -> None:
    if read_only:
        raise Refusal(Code.READ_ONLY, "This fight was imported; fork it to play on")
    if next_fight is not None:
        raise Refusal(Code.NOT_NOW, f"This party has already gone on to the fight {next_fight}")
