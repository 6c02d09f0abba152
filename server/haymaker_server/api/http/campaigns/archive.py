"""Serves the routes that list and delete campaigns."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Response
from msgspec import Struct

from haymaker_server.api.http.access import AnyKeyHolder, TheService
from haymaker_server.api.http.archive import Words, page_of, read_cursor
from haymaker_server.api.http.exchange import described, reply
from haymaker_server.application.campaigns import lifecycle
from haymaker_server.auth import tokens
from haymaker_server.live.campaign_log import no_such_campaign
from haymaker_server.stores.contract import Search, is_campaign

__all__ = ["router"]

router = APIRouter(prefix="/v1/campaigns", tags=["campaigns"])


class CampaignRow(Struct):
    id: str
    title: str
    ruleset: str
    created: int
    updated: int
    head: int
    characters: tuple[str, ...]
    """The names of those who have not retired."""
    creator: str | None
    """The id of the creator key that made it; null for the host."""


class CampaignListing(Struct):
    campaigns: list[CampaignRow]
    next: str | None
    """The `cursor` of the next page."""


@router.get("", **described(CampaignListing))
async def list_campaigns(
    service: TheService,
    holder: AnyKeyHolder,
    words: Words = None,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    cursor: str | None = None,
) -> Response:
    """List campaigns, newest first. The host sees every one, and a creator key its own."""
    before = read_cursor(cursor) if cursor else None
    search = Search(campaigns=True, fighter=words, creator=holder.creator, before=before)
    rows, following = await page_of(service.store, search, limit)
    listed = [
        CampaignRow(r.id, r.title, r.ruleset, r.created, r.updated, r.head, r.fighters, r.creator)
        for r in rows
    ]
    return reply(CampaignListing(listed, following))


@router.delete("/{id}", **described(status=204))
async def delete_campaign(
    service: TheService,
    holder: AnyKeyHolder,
    campaign: Annotated[str, Path(alias="id")],
    fights: Annotated[bool, Query(description="Delete its fights too")] = False,
) -> Response:
    """Remove a campaign for good, even one too damaged to open. Its links stop working."""
    if not is_campaign(campaign):
        raise no_such_campaign()
    creator = tokens.creator_in(await service.store.logs.secrets(campaign))
    if not holder.owns(creator) or not await lifecycle.delete(service, campaign, fights):
        raise no_such_campaign()
    return Response(status_code=204)
