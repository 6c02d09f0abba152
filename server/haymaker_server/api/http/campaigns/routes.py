"""Serves the routes that make, read and change a campaign."""

from functools import partial
from typing import Annotated, TypeVar

import msgspec
from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct

from haymaker.campaigns import party, views
from haymaker.campaigns.requests import (
    CampaignFight,
    CampaignTitle,
    CharacterEdit,
    Latecomers,
    NewCampaign,
    NewCharacters,
    PartyCampaign,
    Rest,
)
from haymaker.referee.encounters import Webhook
from haymaker_server.api.http.access import AnyKeyHolder, TheGm, TheService, Token
from haymaker_server.api.http.campaigns.access import AnyMember, CampaignGm, CampaignGmOrOwner
from haymaker_server.api.http.campaigns.replies import (
    ChangedCampaign,
    campaign_link,
    campaign_view,
    changed,
    seeded_issuer,
)
from haymaker_server.api.http.exchange import described, read_model, reply
from haymaker_server.api.http.links import Created, Link, created, link_base
from haymaker_server.api.http.retries import IdempotencyKey, read_retriable
from haymaker_server.api.http.waiting import taking_turn
from haymaker_server.api.http.webhooks import usable_hook
from haymaker_server.application.campaigns import changes, fights, latecomers, lifecycle
from haymaker_server.auth import tokens
from haymaker_server.stores.log_reader import StoredLog

__all__ = ["router"]

T = TypeVar("T")

router = APIRouter(prefix="/v1", tags=["campaigns"])


class CampaignHistory(Struct):
    events: list[views.CampaignEntry]
    head: int


class CampaignLinks(Struct):
    seats: list[str]
    """The seats whose links work."""
    base: str
    """What links start with now."""
    webhook: bool
    """Whether new fights get a webhook."""


def _hook(request: Request, webhook: Webhook, field: str) -> bytes:
    return msgspec.msgpack.encode(usable_hook(request, webhook, field))


async def _read(
    request: Request, shape: type[T], token: str | None, key: str | None
) -> tuple[T, tokens.Issuer]:
    model, issuer = await read_retriable(request, shape, token, key)
    return model, issuer if issuer.seed else seeded_issuer()


@router.post("/campaigns", **described(ChangedCampaign, NewCampaign, 201))
async def create_campaign(
    request: Request,
    service: TheService,
    holder: AnyKeyHolder,
    token: Token,
    key: IdempotencyKey = None,
) -> Response:
    """Create a campaign. Its tokens are shown this once, and open each of its fights."""
    plan, issuer = await _read(request, NewCampaign, token, key)
    webhook = _hook(request, plan.webhook, "webhook.url") if plan.webhook else None
    opened = await lifecycle.create(service, plan, holder.creator, issuer, webhook)
    return reply(await changed(request, opened, issuer), 201)


@router.post("/fights/{id}/campaign", **described(ChangedCampaign, PartyCampaign, 201))
async def make_campaign_of_party(
    request: Request, service: TheService, caller: TheGm, token: Token, key: IdempotencyKey = None
) -> Response:
    """Make a finished fight's party into a campaign, which the same tokens open."""
    plan, issuer = await _read(request, PartyCampaign, token, key)
    opened = await lifecycle.from_fight(service, caller.live, plan, issuer)
    return reply(await changed(request, opened, issuer), 201)


@router.get("/campaigns/{id}", **described(views.CampaignView))
async def read_campaign(service: TheService, member: AnyMember) -> Response:
    opened = await service.campaigns.open(member.campaign)
    return reply(await campaign_view(service, opened, member.access.seat))


@router.get("/campaigns/{id}/events", **described(CampaignHistory))
async def list_campaign_events(
    request: Request, service: TheService, member: AnyMember, after: Annotated[int, Query(ge=0)] = 0
) -> Response:
    """Tell the campaign's history past event `after`, in words."""
    async with taking_turn(request, service.jobs.long, member.campaign):
        campaign, _, _ = await service.campaigns.open(member.campaign)
        narrator = views.Narrator(campaign, member.access.seat, after)
        async for some in StoredLog(service.store, campaign.id, campaign.head.seq).slices():
            narrator.read(some)
    return reply(CampaignHistory(narrator.entries, campaign.head.seq))


@router.patch("/campaigns/{id}", **described(ChangedCampaign, CampaignTitle))
async def rename_campaign(request: Request, service: TheService, gm: CampaignGm) -> Response:
    title, issuer = (await read_model(request, CampaignTitle)).title, seeded_issuer()
    act = partial(party.rename, title=title, limits=service.limits)
    return reply(await changed(request, await changes.change(service, *gm, act, issuer), issuer))


@router.post("/campaigns/{id}/fights", **described(Created, CampaignFight, 201))
async def start_campaign_fight(
    request: Request, service: TheService, gm: CampaignGm, token: Token, key: IdempotencyKey = None
) -> Response:
    """Start a fight. The campaign's tokens open it, and those in the reply open it alone."""
    plan, issuer = await read_retriable(request, CampaignFight, token, key)
    made = await fights.start_fight(service, *gm, plan, issuer, base=link_base(request))
    return reply(created(request, *made), 201)


@router.post("/campaigns/{id}/fights/{fight}/party", **described(ChangedCampaign, Latecomers))
async def send_in_latecomers(
    request: Request, service: TheService, gm: CampaignGm, fight: str
) -> Response:
    """Send characters into a fight that is under way. Asked again, this changes nothing."""
    opened = await latecomers.send_in(service, *gm, fight, await read_model(request, Latecomers))
    return reply(await changed(request, opened, seeded_issuer()))


@router.post("/campaigns/{id}/rest", **described(ChangedCampaign, Rest))
async def rest(
    request: Request, service: TheService, gm: CampaignGm, token: Token, key: IdempotencyKey = None
) -> Response:
    """Let characters heal by their rule set's own rules."""
    plan, issuer = await _read(request, Rest, token, key)
    opened = await changes.change(service, *gm, partial(party.rest, plan=plan), issuer)
    return reply(await changed(request, opened, issuer))


@router.post("/campaigns/{id}/characters", **described(ChangedCampaign, NewCharacters, 201))
async def add_characters(
    request: Request, service: TheService, gm: CampaignGm, token: Token, key: IdempotencyKey = None
) -> Response:
    """Add characters. The reply has a link for each new seat."""
    plan, issuer = await _read(request, NewCharacters, token, key)
    act = partial(party.add, entrants=plan.characters, limits=service.limits)
    return reply(
        await changed(request, await changes.change(service, *gm, act, issuer), issuer), 201
    )


@router.patch("/campaigns/{id}/characters/{character}", **described(ChangedCampaign, CharacterEdit))
async def edit_character(
    request: Request,
    service: TheService,
    gm: CampaignGm,
    character: str,
    token: Token,
    key: IdempotencyKey = None,
) -> Response:
    """Edit, retire or bring back a character who is not in a fight."""
    edit, issuer = await _read(request, CharacterEdit, token, key)
    act = partial(party.edit, key=character, changes=edit, limits=service.limits)
    return reply(await changed(request, await changes.change(service, *gm, act, issuer), issuer))


@router.delete("/campaigns/{id}/characters/{character}", **described(status=204))
async def retire_character(service: TheService, gm: CampaignGm, character: str) -> Response:
    """Retire a character. They stay on the record, and can be brought back."""
    edit = CharacterEdit.model_validate({"retired": True})
    act = partial(party.edit, key=character, changes=edit, limits=service.limits)
    await changes.change(service, *gm, act, tokens.RANDOM)
    return Response(status_code=204)


@router.post("/campaigns/{id}/next", **described(ChangedCampaign, status=201))
async def carry_campaign_on(request: Request, service: TheService, gm: CampaignGm) -> Response:
    """Carry on in a new campaign, with the same characters and tokens and an empty history."""
    issuer = seeded_issuer()
    return reply(
        await changed(request, await lifecycle.carry_on(service, *gm, issuer), issuer), 201
    )


@router.get("/campaigns/{id}/links", **described(CampaignLinks))
async def list_campaign_links(
    request: Request, service: TheService, member: CampaignGmOrOwner
) -> Response:
    secrets = (await service.campaigns.load(member.campaign)).secrets
    seats = sorted(tokens.seats_by_digest(secrets).values())
    return reply(CampaignLinks(seats, link_base(request), webhook=tokens.WEBHOOK in secrets))


@router.post("/campaigns/{id}/links/{seat}", **described(Link, status=201))
async def issue_campaign_link(
    request: Request, service: TheService, member: CampaignGmOrOwner, seat: str
) -> Response:
    """Replace a link. The old one stops working in every fight, and its sockets close."""
    token = await changes.issue_link(service, *member, seat)
    return reply(Link(seat, token, campaign_link(request, member.campaign, token)), 201)


@router.delete("/campaigns/{id}/links/{seat}", **described(status=204))
async def revoke_campaign_link(
    service: TheService, member: CampaignGmOrOwner, seat: str
) -> Response:
    await changes.revoke_link(service, *member, seat)
    return Response(status_code=204)


@router.put("/campaigns/{id}/webhook", **described(takes=Webhook, status=204))
async def set_campaign_webhook(request: Request, service: TheService, gm: CampaignGm) -> Response:
    """Set the webhook that each new fight starts with."""
    secret = _hook(request, await read_model(request, Webhook), "url")
    await changes.set_webhook(service, *gm, secret)
    return Response(status_code=204)


@router.delete("/campaigns/{id}/webhook", **described(status=204))
async def remove_campaign_webhook(service: TheService, gm: CampaignGm) -> Response:
    await changes.set_webhook(service, *gm, None)
    return Response(status_code=204)
