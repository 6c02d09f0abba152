"""Builds the replies that show a campaign, with any links that the request made."""

import os

from fastapi import Request
from msgspec.structs import asdict

from haymaker.campaigns import views
from haymaker.kernel.table import GM, SPECTATOR
from haymaker_server.api.http.exchange import service_of
from haymaker_server.api.http.links import BySeat, link_base
from haymaker_server.application.campaigns.repository import OpenedCampaign
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens


class ChangedCampaign(views.CampaignView, kw_only=True):
    """The campaign as its GM sees it, with any links that the request made."""

    tokens: BySeat
    links: BySeat


async def changed(
    request: Request, opened: OpenedCampaign, issuer: tokens.Issuer
) -> ChangedCampaign:
    campaign, working = opened.campaign, tokens.seats_by_digest(opened.secrets)
    derived, _ = tokens.issue((GM, SPECTATOR, *campaign.seats), issuer)
    issued = {seat: token for seat, token in derived.items() if tokens.digest(token) in working}
    links = {seat: campaign_link(request, campaign.id, token) for seat, token in issued.items()}
    shown = asdict(await campaign_view(service_of(request), opened, GM))
    return ChangedCampaign(**shown, tokens=BySeat.of(issued), links=BySeat.of(links))


async def campaign_view(service: Service, opened: OpenedCampaign, seat: str) -> views.CampaignView:
    """Show a campaign, with no way on to one before or after it that has been deleted."""
    shown, heads = views.view(opened.campaign, seat, opened.under_way), service.store.logs.heads
    if shown.previous and await heads([shown.previous]) == [None]:
        shown.previous = None
    if shown.next and await heads([shown.next]) == [None]:
        shown.next = None
    return shown


def campaign_link(request: Request, campaign: str, token: str) -> str:
    return f"{link_base(request)}/campaigns/{campaign}#{token}"


def seeded_issuer() -> tokens.Issuer:
    """Return an issuer that can say afterwards which tokens it gave out."""
    return tokens.Issuer(os.urandom(32))
