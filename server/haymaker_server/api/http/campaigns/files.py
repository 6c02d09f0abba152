"""Serves the routes that export and import a campaign, and that read a roster for one."""

import asyncio
import os
import zipfile
from collections.abc import Iterator
from tempfile import SpooledTemporaryFile
from typing import IO, Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse
from msgspec.structs import asdict

from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.table import GM
from haymaker.referee.encounters import Encounter
from haymaker.rosters import LARGEST_FILE
from haymaker_server.api.http.access import AnyKeyHolder, Caller, TheService
from haymaker_server.api.http.campaigns.access import CampaignGm
from haymaker_server.api.http.campaigns.replies import (
    ChangedCampaign,
    changed,
    seeded_issuer,
)
from haymaker_server.api.http.exchange import described, read_bytes, reply
from haymaker_server.api.http.rosters import read_as_json
from haymaker_server.api.http.waiting import taking_turn, while_connected
from haymaker_server.api.http.whole_log import file_chunks
from haymaker_server.application.campaigns.importing import store_campaign
from haymaker_server.application.service import Service
from haymaker_server.auth.access import Access
from haymaker_server.jobs import campaign_file
from haymaker_server.jobs.import_check import CheckedImport, check_import
from haymaker_server.stores.log_reader import StoredLog

__all__ = ["router"]

router = APIRouter(prefix="/v1/campaigns", tags=["campaigns"])

_CHUNK_BYTES = 1 << 20


class ImportedCampaign(ChangedCampaign, kw_only=True):
    original: str
    """The id in the file."""
    key: bytes
    """Who signed the file."""


@router.get("/{id}/export", **described(("application/octet-stream", campaign_file.MEDIA_TYPE)))
async def export_campaign(
    request: Request,
    service: TheService,
    gm: CampaignGm,
    fights: Annotated[bool, Query(description="False leaves out its fights' logs")] = True,
) -> Response:
    """Export a `.campaign` file: a ZIP of its signed log and its fights, with hidden sheets."""
    # The reply closes it, once it has been sent.
    file = SpooledTemporaryFile(_CHUNK_BYTES)  # noqa: SIM115
    try:
        async with taking_turn(request, service.jobs.long, gm.campaign):
            with zipfile.ZipFile(file, "w") as archive:
                await _pack(service, gm.campaign, fights, archive)
    except BaseException:
        file.close()
        raise
    headers = {
        "Content-Disposition": f'attachment; filename="{gm.campaign}.campaign"',
        "Content-Length": str(file.seek(0, os.SEEK_END)),
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    return StreamingResponse(_chunks(file), 200, headers, campaign_file.MEDIA_TYPE)


@router.post("/import", **described(ImportedCampaign, "application/octet-stream", 201))
async def import_campaign(request: Request, service: TheService, holder: AnyKeyHolder) -> Response:
    """Verify a `.campaign` file, and make a new campaign of it, with new links."""
    limits, own_key, issuer = service.limits, service.node.signer.key, seeded_issuer()
    jobs, owner = service.jobs, f"key {holder.creator}"
    async with jobs.uploads.turn(owner):
        data = await read_bytes(request, limits.upload_bytes)
        file = await jobs.run(jobs.long, owner, campaign_file.check_campaign, data, limits, own_key)
        fights: dict[str, CheckedImport] = {}
        for key, packed in file.fights.items():
            try:
                fights[key] = await jobs.run(
                    jobs.long, owner, check_import, packed, limits, own_key
                )
            except Refusal as refusal:
                raise refusal.about(campaign_file.fight_name(key)) from None
        opened = await store_campaign(service, file, fights, holder.creator, issuer)
    made = asdict(await changed(request, opened, issuer))
    return reply(ImportedCampaign(**made, original=file.campaign.id, key=file.key), 201)


@router.post("/{id}/roster", **described(Encounter, "application/octet-stream"))
async def read_campaign_roster(
    request: Request, service: TheService, gm: CampaignGm, name: str = "", sheet: str = ""
) -> Response:
    """Read a file under the campaign's rules, as `/v1/encounters/read` does. It changes nothing."""
    ruleset = (await service.campaigns.load(gm.campaign)).campaign.ruleset
    arguments = (await read_bytes(request, LARGEST_FILE), name, ruleset, sheet, service.limits)
    async with while_connected(request):
        read = await service.jobs.run(service.jobs.short, gm.campaign, read_as_json, *arguments)
    return reply(read)


async def _pack(service: Service, key: str, with_fights: bool, archive: zipfile.ZipFile) -> None:
    campaign, _, _ = await service.campaigns.open(key)
    records = await StoredLog(service.store, key, campaign.head.seq).everything()
    signed = campaign_file.pack_log(campaign, records, service.node.signer)
    await asyncio.to_thread(archive.writestr, campaign_file.LOG_NAME, signed)
    for outing in campaign.fights.values() if with_fights else ():
        try:
            live = await service.registry.open(outing.id)
        except Refusal as refusal:
            if refusal.code != Code.NOT_FOUND:
                raise
            continue
        if live.campaign == key:
            chunks = file_chunks(service.jobs, Caller(live, Access(GM)))
            packed = b"".join([chunk async for chunk in chunks])
            await asyncio.to_thread(archive.writestr, campaign_file.fight_name(outing.id), packed)


def _chunks(file: IO[bytes]) -> Iterator[bytes]:
    with file:
        file.seek(0)
        while chunk := file.read(_CHUNK_BYTES):
            yield chunk
