"""Stores a checked `.campaign` file as a new campaign, which can be played on."""

import os
from collections.abc import AsyncIterator, Mapping

from haymaker.campaigns import events, log
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM, HOST, SPECTATOR
from haymaker_server.application.campaigns.repository import OpenedCampaign
from haymaker_server.application.forks_and_imports import store_import
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.auth.origin import Origin, shared_seats
from haymaker_server.clock import now
from haymaker_server.jobs.campaign_file import CheckedCampaign
from haymaker_server.jobs.import_check import CheckedImport
from haymaker_server.live.campaign_log import project_campaign, stored_size
from haymaker_server.live.projector import LEASE_MS
from haymaker_server.stores.contract import CAMPAIGN_PREFIX, Entry
from haymaker_server.stores.log_reader import PAGE, typed

__all__ = ["store_campaign"]


async def store_campaign(
    service: Service,
    file: CheckedCampaign,
    fights: Mapping[str, CheckedImport],
    creator: str | None,
    issuer: tokens.Issuer,
) -> OpenedCampaign:
    """Store its fights, read-only, and then the campaign. If that fails, the fights go again."""
    key, store = CAMPAIGN_PREFIX + issuer.fight_id(), service.store
    _, secrets = tokens.issue((GM, SPECTATOR, *file.campaign.seats), issuer)
    secrets |= {} if creator is None else {tokens.CREATOR: creator.encode()}
    stored: dict[str, str] = {}

    async def pages() -> AsyncIterator[list[Entry]]:
        imported = events.CampaignImported(key, file.key, stored)
        last = log.extend(file.campaign, [imported], HOST, os.urandom(6).hex(), now()).records
        records = [*file.records, *last]
        for start in range(0, len(records), PAGE):
            await store.schedule.lease([key], store.node, now() + LEASE_MS)
            yield typed(records[start : start + PAGE])

    try:
        await service.node.key_budgets.reserve(creator, key, stored_size(file.campaign))
        for original, fight in fights.items():
            stored[original] = (await store_import(service, fight, creator)).live.id
            origin = Origin(key, shared_seats(file.seats[original], secrets))
            await store.logs.set_secrets(stored[original], origin.secret())
        if not await store.logs.install(key, pages(), secrets):
            raise Refusal(Code.UNAVAILABLE, "The new campaign's id was taken; try again")
    except Exception:
        if await store.logs.heads([key]) == [None]:
            service.node.key_budgets.forget(key)
            for copy in stored.values():
                await service.delete(copy, quietly=True)
        raise
    await project_campaign(store, key)
    await store.schedule.release(key, store.node)
    return await service.campaigns.open(key)
