"""Reads a campaign from the store, where it is a log like a fight's, and lists it."""

from collections.abc import Mapping
from typing import NamedTuple

from haymaker.campaigns import log
from haymaker.campaigns.state import Campaign
from haymaker.kernel.fight import RECORD_OVERHEAD
from haymaker.kernel.records import BrokenLog
from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.auth import tokens
from haymaker_server.stores.contract import Row, Store, is_campaign
from haymaker_server.stores.log_reader import StoredLog

__all__ = [
    "StoredCampaign",
    "campaign_row",
    "load",
    "no_such_campaign",
    "project_campaign",
    "stored_size",
]


class StoredCampaign(NamedTuple):
    campaign: Campaign
    secrets: dict[str, bytes]
    """These are at least as new as its head."""


def no_such_campaign() -> Refusal:
    return Refusal(Code.NOT_FOUND, "There is no such campaign on this server")


async def load(store: Store, key: str, known: Campaign | None = None) -> StoredCampaign:
    """Fold a campaign. Given an earlier fold that its log still bears out, read only the rest."""
    head = (await store.logs.heads([key]))[0] if is_campaign(key) else None
    if head is None:
        raise no_such_campaign()
    stored = StoredLog(store, key, head.seq)
    campaign = known or Campaign()
    try:
        if campaign.head != head:
            seq = campaign.head.seq
            goes_on = seq < head.seq and await stored.head_at(seq) == campaign.head
            campaign = campaign.copy() if goes_on else Campaign()
            async for some in stored.slices(campaign.head):
                for record in some:
                    log.apply(campaign, record)
    except BrokenLog:
        if await store.logs.heads([key]) == [None]:
            raise no_such_campaign() from None
        raise
    if not (secrets := await store.logs.secrets(key)):
        raise no_such_campaign()
    return StoredCampaign(campaign, secrets)


def campaign_row(campaign: Campaign, secrets: Mapping[str, bytes]) -> Row:
    return Row(
        id=campaign.id,
        head=campaign.head.seq,
        created=campaign.created,
        updated=campaign.updated,
        title=campaign.title,
        ruleset=campaign.ruleset,
        status="live",
        fighters=tuple(each.name for each in campaign.active),
        round=0,
        winner=None,
        open_disputes=0,
        public=False,
        imported=False,
        creator=tokens.creator_in(secrets),
        size=stored_size(campaign),
    )


def stored_size(campaign: Campaign) -> int:
    return campaign.size + campaign.head.seq * RECORD_OVERHEAD


async def project_campaign(store: Store, key: str) -> None:
    await store.archive.put(campaign_row(*await load(store, key)))
