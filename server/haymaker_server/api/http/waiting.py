"""Lets a request wait for a job only while its client does, and sends a large result gently."""

import asyncio
from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager

from fastapi import Request, Response
from fastapi.responses import StreamingResponse

from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.api.http.exchange import service_of
from haymaker_server.jobs.lane import Lane

__all__ = ["send_result", "taking_turn", "while_connected"]

_SLICE_BYTES = 64 * 1024


@asynccontextmanager
async def while_connected(request: Request) -> AsyncIterator[None]:
    """Cancel the block if the client hangs up. Any body must have been read already."""

    async def watch() -> None:
        while (await request.receive())["type"] != "http.disconnect":
            pass
        waiting.reschedule(0)

    try:
        async with asyncio.timeout(None) as waiting:
            watching = asyncio.create_task(watch())
            try:
                yield
            finally:
                watching.cancel()
    except TimeoutError:
        if not waiting.expired():
            raise
        raise Refusal(Code.MALFORMED, "The client has gone") from None


@asynccontextmanager
async def taking_turn(request: Request, lane: Lane, owner: str) -> AsyncIterator[None]:
    """Run the block in one of the lane's slots. Once it has begun, hanging up does not stop it."""
    async with AsyncExitStack() as turn:
        async with while_connected(request):
            await turn.enter_async_context(lane.turn(owner))
        yield


def send_result(
    request: Request,
    body: bytes,
    media_type: str = "application/json",
    headers: Mapping[str, str] | None = None,
) -> Response:
    """Send a large body in slices, since a connection keeps its own copy of what it is given."""
    headers = {"Cache-Control": "no-store", "Content-Length": str(len(body)), **(headers or {})}
    if len(body) <= _SLICE_BYTES:
        return Response(body, 200, headers, media_type)

    async def slices() -> AsyncIterator[bytes]:
        for start in range(0, len(body), _SLICE_BYTES):
            async with service_of(request).jobs.sending:
                await asyncio.sleep(0)
            yield body[start : start + _SLICE_BYTES]

    return StreamingResponse(slices(), 200, headers, media_type)
