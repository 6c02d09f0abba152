"""Carries out what the GM asks of a campaign, within its limits."""

from collections.abc import Callable, Sequence
from functools import partial

from haymaker.campaigns import events, log
from haymaker.campaigns.events import CampaignEvent
from haymaker.campaigns.state import Campaign
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker.kernel.table import GM, SPECTATOR
from haymaker.referee.budgets import key_is_spent
from haymaker_server.application.campaigns.repository import OpenedCampaign
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access
from haymaker_server.config import ServerLimits
from haymaker_server.live.campaign_log import StoredCampaign

__all__ = ["change", "issue_link", "require_current", "require_room", "revoke_link", "set_webhook"]


async def change(
    service: Service,
    key: str,
    access: Access,
    act: Callable[[Campaign], Sequence[CampaignEvent]],
    issuer: tokens.Issuer,
) -> OpenedCampaign:
    def decide(stored: StoredCampaign) -> Sequence[CampaignEvent]:
        return require_room(stored.campaign, act(stored.campaign), service.limits)

    campaign, secrets = await service.campaigns.load(key)
    await require_current(service, campaign)
    if (creator := tokens.creator_in(secrets)) and await service.node.key_budgets.is_spent(creator):
        raise key_is_spent()
    return await service.campaigns.change(key, access, decide, issuer)


async def require_current(service: Service, campaign: Campaign) -> None:
    if campaign.next and await service.store.logs.heads([campaign.next]) != [None]:
        raise Refusal(Code.NOT_NOW, "The party has carried on in a new campaign; use that")


def require_room(
    campaign: Campaign, decided: Sequence[CampaignEvent], limits: ServerLimits, times: int = 1
) -> Sequence[CampaignEvent]:
    """Return the events, unless the campaign would outgrow its limits, scaled by `times`."""
    after = log.extend(campaign, decided, GM, "", 0).campaign
    most_events, most_bytes = limits.campaign_events, limits.campaign_bytes
    if decided and (after.head.seq > most_events * times or after.size > most_bytes * times):
        message = f"A campaign holds {most_events} events and {most_bytes} bytes at most"
        way_on = "; carry it on in a new one, with the same links" if campaign.id else ""
        raise Refusal(Code.LIMIT_REACHED, message + way_on)
    return decided


async def issue_link(service: Service, key: str, access: Access, seat: str) -> str:
    """Replace a seat's token in the campaign and all its fights, and return the new one."""
    issued, hashes = tokens.issue([seat])

    def decide(stored: StoredCampaign) -> Sequence[CampaignEvent]:
        _require_seat(stored.campaign, seat)
        # A link that has leaked must be replaceable in a campaign that is full.
        return require_room(stored.campaign, [events.LinkIssued(seat)], service.limits, times=2)

    await service.campaigns.change(key, access, decide, tokens.RANDOM, hashes)
    await service.registry.refresh_campaign(key)
    return issued[seat]


async def revoke_link(service: Service, key: str, access: Access, seat: str) -> None:
    if seat == GM:
        raise invalid("seat", "the GM's link can be reissued, but not left revoked")
    removal = {tokens.token_name(seat): None}
    await service.campaigns.change(key, access, partial(_revoke, seat), tokens.RANDOM, removal)
    await service.registry.refresh_campaign(key)


async def set_webhook(service: Service, key: str, access: Access, secret: bytes | None) -> None:
    def decide(stored: StoredCampaign) -> Sequence[CampaignEvent]:
        if stored.secrets.get(tokens.WEBHOOK) == secret:
            return []
        changed = [events.WebhookChanged(secret is not None)]
        return require_room(stored.campaign, changed, service.limits) if secret else changed

    await service.campaigns.change(key, access, decide, tokens.RANDOM, {tokens.WEBHOOK: secret})


def _revoke(seat: str, stored: StoredCampaign) -> Sequence[CampaignEvent]:
    _require_seat(stored.campaign, seat)
    return [events.LinkRevoked(seat)] if tokens.token_name(seat) in stored.secrets else []


def _require_seat(campaign: Campaign, seat: str) -> None:
    if seat not in (GM, SPECTATOR, *campaign.seats):
        raise Refusal(Code.NOT_FOUND, f"There is no seat {seat[:80]!r}", "seat")
