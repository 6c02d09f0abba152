"""Exports a fight's log as a file, which holds only what the caller may see."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import StreamingResponse

from haymaker_server.api.http.access import Reader, TheService
from haymaker_server.api.http.exchange import described
from haymaker_server.api.http.waiting import send_result
from haymaker_server.api.http.whole_log import file_chunks, from_whole_log
from haymaker_server.jobs.reports import FORMATS, Format, transcript

__all__ = ["FIGHT_FILE", "router"]

router = APIRouter(prefix="/v1/fights/{id}", tags=["replay"])

FIGHT_FILE = FORMATS["fight"].media_type

_DESCRIPTION = described(FIGHT_FILE)
_DESCRIPTION["responses"][200]["content"] |= {each.media_type: {} for each in FORMATS.values()}


@router.get("/export", **_DESCRIPTION)
async def export(
    request: Request,
    service: TheService,
    caller: Reader,
    kind: Annotated[Format, Query(alias="format")] = "fight",
) -> Response:
    """Export the signed `.fight` file, JSON Lines, Markdown, the rolls as CSV, or HTML."""
    suffix, media_type = FORMATS[kind]
    headers = {
        "Content-Disposition": f'attachment; filename="{caller.live.id}{suffix}"',
        "Cache-Control": "no-store",
        "X-Content-Type-Options": "nosniff",
    }
    if kind != "fight":
        text = await from_whole_log(request, caller, transcript, kind)
        return send_result(request, text, media_type, headers)
    # Read twice and never held whole. Damage is refused before the first byte is sent, and the
    # length gives away a download that fails later.
    rehearsal, chunks = file_chunks(service.jobs, caller), file_chunks(service.jobs, caller)
    headers["Content-Length"] = str(sum([len(chunk) async for chunk in rehearsal]))
    return StreamingResponse(chunks, 200, headers, media_type)
