"""Exports a fight's log as a file, which holds only what the caller may see."""

from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query, Response
from fastapi.responses import StreamingResponse

from haymaker.kernel.codec import Codec
from haymaker.kernel.records import Record
from haymaker.kernel.views import Viewer
from haymaker.log import fightfile
from haymaker_server.api.http.access import Caller, Reader, TheService
from haymaker_server.api.http.exchange import described
from haymaker_server.jobs.reports import FORMATS, Format, transcript

__all__ = ["FIGHT_FILE", "packed_file", "router", "visible_pages"]

router = APIRouter(prefix="/v1/fights/{id}", tags=["replay"])

FIGHT_FILE = FORMATS["fight"].media_type

_DESCRIPTION = described(FIGHT_FILE)
_DESCRIPTION["responses"][200]["content"] |= {each.media_type: {} for each in FORMATS.values()}


@router.get("/export", **_DESCRIPTION)
async def export(
    service: TheService, caller: Reader, kind: Annotated[Format, Query(alias="format")] = "fight"
) -> Response:
    """The signed `.fight` file, JSON Lines, Markdown, the rolls as CSV, or a replay in HTML."""
    suffix, media_type = FORMATS[kind]
    headers = {
        "Content-Disposition": f'attachment; filename="{caller.live.id}{suffix}"',
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    if kind != "fight":
        text = await service.jobs.run(transcript, kind, await packed_file(caller))
        return Response(text, 200, headers, media_type)
    # Read twice and never held whole. Damage is refused before the first byte is sent, and the
    # length gives away a download that fails later.
    rehearsal, chunks = _chunks(caller), _chunks(caller)
    headers["Content-Length"] = str(sum([len(chunk) async for chunk in rehearsal]))
    return StreamingResponse(chunks, 200, headers, media_type)


async def packed_file(caller: Caller) -> list[bytes]:
    """Read the `.fight` file that the caller could download, in pieces."""
    return [chunk async for chunk in _chunks(caller)]


def visible_pages(caller: Caller) -> AsyncIterator[list[Record]]:
    """Read the log up to its present head, without the sealed parts that are not the caller's."""
    log, viewer, codec = caller.live.log(), caller.viewer, caller.live.fight.rules.codec
    return ([_visible(record, viewer, codec) for record in page] async for page in log.pages())


def _visible(record: Record, viewer: Viewer, codec: Codec) -> Record:
    """Give the viewer's copy of a record. Reading it checks its sealed part against the seal."""
    return record if record.sealed is None else viewer.record(codec.read(record))


def _chunks(caller: Caller) -> AsyncIterator[bytes]:
    """Stream the file as of this call, whatever is played meanwhile."""
    signed, pages = caller.live.heartbeat(), visible_pages(caller)
    header = fightfile.Header(
        fightfile.FORMAT, fightfile.VERSION, caller.live.fight.id,
        signed.head, signed.hash, signed.key, signed.signature,
    )  # fmt: skip

    async def chunks() -> AsyncIterator[bytes]:
        yield fightfile.pack(header, ())
        async for page in pages:
            yield fightfile.pack_records(page)

    return chunks()
