"""Makes a request that reads a whole log, or an upload, reserve a place in the job queue first.

So one that is refused has cost nothing, and only so many logs are in memory at once.
"""

from collections.abc import AsyncIterator
from contextlib import nullcontext

from fastapi import APIRouter, Depends, Request, params

from haymaker_server.api.http import archive, audit, exports, forks, replay
from haymaker_server.api.http.access import AnyKeyHolder, Reader, TheService

__all__ = ["queueing_for"]


def queueing_for(router: APIRouter) -> list[params.Depends]:
    """Return the router's dependency on the queue. A slow download holds no place in it."""
    if router in (audit.router, exports.router, forks.router, replay.router):
        return [Depends(_to_read_a_log, scope="function")]
    return [Depends(_to_upload, scope="function")] if router is archive.router else []


async def _to_read_a_log(
    request: Request, service: TheService, caller: Reader
) -> AsyncIterator[None]:
    with nullcontext() if _holds_one_page(request) else service.jobs.place(caller.live.id):
        yield


def _holds_one_page(request: Request) -> bool:
    endpoint, kind = request.scope["endpoint"], request.query_params.get("format", "fight")
    return endpoint is replay.list_events or (endpoint is exports.export and kind == "fight")


async def _to_upload(
    request: Request, service: TheService, holder: AnyKeyHolder
) -> AsyncIterator[None]:
    uploading = request.scope["endpoint"] is archive.import_fight
    with service.jobs.place(f"key {holder.creator}") if uploading else nullcontext():
        yield
