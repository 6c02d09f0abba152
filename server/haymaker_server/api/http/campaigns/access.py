"""Works out who is asking about a campaign, and whether they may."""

from typing import Annotated, NamedTuple

from fastapi import Depends, Path

from haymaker_server.api.http.access import TheService, Token, require_gm
from haymaker_server.auth.access import Access


class Member(NamedTuple):
    campaign: str
    access: Access


async def _member(
    service: TheService, token: Token, campaign: Annotated[str, Path(alias="id")]
) -> Member:
    return Member(campaign, await service.campaigns.enter(campaign, token))


AnyMember = Annotated[Member, Depends(_member)]


async def _gm(member: AnyMember) -> Member:
    require_gm(member.access)
    return member


async def _gm_or_owner(member: AnyMember) -> Member:
    return member if member.access.by_key else await _gm(member)


CampaignGm = Annotated[Member, Depends(_gm)]


CampaignGmOrOwner = Annotated[Member, Depends(_gm_or_owner)]
