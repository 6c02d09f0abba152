"""Serves the routes that issue and revoke links, join by an invite, and make the next fight."""

from fastapi import APIRouter, Request, Response
from msgspec import Struct

from haymaker.kernel.table import GM, INVITE, RESERVED_SEATS, SPECTATOR
from haymaker.referee.encounters import Joining, Sequel
from haymaker.referee.warnings import warnings_about
from haymaker_server.api.http.access import GmOrOwner, Reader, TheGm, TheService, Token
from haymaker_server.api.http.exchange import described, read_model, reply, service_of
from haymaker_server.api.http.retries import IdempotencyKey, read_retriable
from haymaker_server.application import links
from haymaker_server.live.fight import LiveFight
from haymaker_server.webhooks.hooks import address_problem, webhook_among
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


class Linked(Struct, omit_defaults=True):
    seats: list[str]
    """The seats whose links work."""
    base: str
    """What links start with now. An older link works again once it starts with this."""
    shared: list[str] = []
    """The seats whose links are its campaign's, and are replaced or revoked there."""


def link(request: Request, fight: str, token: str) -> str:
    """Build a seat's link. The token is in the fragment, which a browser never sends."""
    return f"{link_base(request)}/fights/{fight}#{token}"


def link_base(request: Request) -> str:
    return (service_of(request).config.public_url or str(request.base_url)).rstrip("/")


def created(request: Request, live: LiveFight, issued: dict[str, str]) -> Created:
    urls = {seat: link(request, live.id, token) for seat, token in issued.items()}
    warnings = [] if live.read_only else warnings_about(live.fight)
    if webhook := webhook_among(live.secrets):
        problems = [address_problem(webhook), *stray_mentions(webhook, live.fight)]
        warnings = [*warnings, *(f"Webhook: {each}" for each in problems if each)]
    return Created(live.id, BySeat.of(issued), BySeat.of(urls), warnings)


@router.get("/links", **described(Linked))
async def list_links(request: Request, caller: GmOrOwner) -> Response:
    live = caller.live
    return reply(Linked(live.linked_seats, link_base(request), live.shared_seats))


@router.post("/links/{seat}", **described(Link, status=201))
async def issue_link(request: Request, caller: GmOrOwner, seat: str) -> Response:
    """Replace the link of a seat, `gm`, `spectator` or `invite`, and close its old sockets."""
    token = await links.issue_link(*caller, seat)
    return reply(Link(seat, token, link(request, caller.live.id, token)), 201)


@router.delete("/links/{seat}", **described(status=204))
async def revoke_link(caller: GmOrOwner, seat: str) -> Response:
    await links.revoke_link(*caller, seat)
    return Response(status_code=204)


@router.post("/join", **described(Link, Joining, 201))
async def join(
    request: Request, caller: Reader, invite: Token, key: IdempotencyKey = None
) -> Response:
    """Take a new seat, with a fighter. This takes a lobby's invite token."""
    links.require_invite(caller.access)
    seat, token = await links.join(*caller, *await read_retriable(request, Joining, invite, key))
    return reply(Link(seat, token, link(request, caller.live.id, token)), 201)


@router.post("/next", **described(Created, Sequel, 201))
async def next_fight(request: Request, service: TheService, caller: TheGm) -> Response:
    """Make the party's next fight. Old tokens work there too, so only new seats' are returned."""
    sequel, issued = await links.next_fight(service, *caller, await read_model(request, Sequel))
    return reply(created(request, sequel, issued), 201)
