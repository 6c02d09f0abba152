"""Makes campaigns, whether new, from a fight's party or from an older one, and deletes them."""

import asyncio
import hmac
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from hashlib import sha256

from haymaker.campaigns import events, fights, log, party
from haymaker.campaigns.events import CampaignEvent
from haymaker.campaigns.requests import NewCampaign, PartyCampaign
from haymaker.campaigns.state import Campaign
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM, SPECTATOR
from haymaker_server.application.campaigns.changes import require_room
from haymaker_server.application.campaigns.repository import OpenedCampaign
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.auth.access import Access
from haymaker_server.auth.origin import Origin, origin_in, shared_seats
from haymaker_server.live.campaign_log import StoredCampaign
from haymaker_server.live.fight import LiveFight
from haymaker_server.live.follower import refresh
from haymaker_server.stores.contract import CAMPAIGN_PREFIX

__all__ = ["carry_on", "create", "delete", "from_fight", "require_active_key"]


async def create(
    service: Service,
    plan: NewCampaign,
    creator: str | None,
    issuer: tokens.Issuer,
    webhook: bytes | None,
) -> OpenedCampaign:
    key = CAMPAIGN_PREFIX + issuer.fight_id()
    decided = await asyncio.to_thread(party.create, key, plan, service.limits)
    require_room(Campaign(), decided, service.limits)
    _, secrets = tokens.issue((GM, SPECTATOR), issuer)
    secrets |= {} if creator is None else {tokens.CREATOR: creator.encode()}
    secrets |= {} if webhook is None else {tokens.WEBHOOK: webhook}
    return await service.campaigns.create(decided, secrets, issuer)


async def from_fight(
    service: Service, live: LiveFight, plan: PartyCampaign, issuer: tokens.Issuer
) -> OpenedCampaign:
    """Make a campaign that the fight's tokens open. Asked again, this finds the same one."""
    live.require_writable()
    digest = hmac.digest(live.secrets[tokens.DICE_KEY], b"haymaker/campaign/1", sha256)
    key = CAMPAIGN_PREFIX + digest.hex()[:16]
    if live.campaign == key:
        return await service.campaigns.open(key)
    if live.campaign is not None:
        raise Refusal(Code.NOT_NOW, "This fight is already part of a campaign")
    sequel = live.fight.table.next
    if sequel and await service.store.logs.heads([sequel]) != [None]:
        raise Refusal(Code.NOT_NOW, "The party has gone on to its next fight; use its latest")
    creator = await require_active_key(service, live.id, live.secrets)
    decided = await asyncio.to_thread(fights.found, key, live.fight, plan, service.limits)
    require_room(Campaign(), decided, service.limits)
    seats = log.extend(Campaign(), decided, GM, "", 0).campaign.seats
    secrets = _carried(live.secrets, seats, creator)
    # The fight goes first. Until the campaign exists, it takes no notice of this.
    origin = Origin(key, shared_seats(seats, secrets))
    await service.store.logs.set_secrets(live.id, origin.secret())
    opened = await service.campaigns.create(decided, secrets, issuer)
    await refresh(live)
    return opened


async def carry_on(
    service: Service, key: str, access: Access, issuer: tokens.Issuer
) -> OpenedCampaign:
    """Make a new campaign with the same characters and tokens, and none of the history."""
    campaign, secrets, _ = await service.campaigns.open(key)
    if campaign.next and await service.store.logs.heads([campaign.next]) != [None]:
        return await service.campaigns.open(campaign.next)
    creator = await require_active_key(service, key, secrets)
    # A try that was cut short is found again, and not left as a second copy.
    successor = CAMPAIGN_PREFIX + sha256(campaign.head.hash).hexdigest()[:16]
    seats = [seat for each in campaign.active if (seat := each.control.seat)]
    decided = party.carry_on(campaign, successor, service.limits)
    opened = await service.campaigns.create(decided, _carried(secrets, seats, creator), issuer)

    def close(stored: StoredCampaign) -> Sequence[CampaignEvent]:
        if stored.campaign.next == successor:
            return []
        if stored.campaign.head != campaign.head:
            raise Refusal(Code.UNAVAILABLE, "The campaign changed just then; try again")
        return [events.CampaignContinued(successor)]

    try:
        await service.campaigns.change(key, access, close, tokens.RANDOM)
    except Refusal:
        await service.store.logs.delete(successor)
        service.node.key_budgets.forget(successor)
        raise
    return opened


async def delete(service: Service, key: str, with_fights: bool) -> bool:
    """Remove a campaign. Fights that stay become ordinary ones, which its tokens do not open."""
    logs, outings = service.store.logs, []
    secrets = await logs.secrets(key)
    with suppress(Refusal, BrokenLog):
        outings = list((await service.campaigns.load(key)).campaign.fights)
    for fight in outings:
        origin = origin_in(await logs.secrets(fight))
        if origin is None or origin.campaign != key:
            continue
        if with_fights:
            await service.delete(fight, quietly=True)
        elif superseded := origin.superseded(secrets):
            # Without the campaign to say so, these would work again.
            await logs.set_secrets(fight, dict.fromkeys(map(tokens.token_name, superseded)))
    deleted = await logs.delete(key)
    service.node.key_budgets.forget(key)
    await service.registry.refresh_campaign(key)
    return deleted


async def require_active_key(service: Service, parent: str, secrets: Mapping[str, bytes]) -> str:
    """Return whose budget pays for what comes from `parent`, unless it is a revoked key's."""
    creator = tokens.creator_after(parent, secrets)
    try:
        await service.keys.require_active(creator)
    except Refusal as refusal:
        message = (
            "The key that made this has been revoked, so no new fight or campaign can come from "
            "it; export it, and ask the host to import it"
        )
        raise Refusal(refusal.code, message) from None
    return creator


def _carried(secrets: Mapping[str, bytes], seats: Iterable[str], creator: str) -> dict[str, bytes]:
    names = [tokens.WEBHOOK, *map(tokens.token_name, (GM, SPECTATOR, *seats))]
    kept = {name: secrets[name] for name in names if name in secrets}
    return kept | {tokens.CREATOR: creator.encode()}
