"""Reads the `.fight` file that a caller could download, and runs jobs on it."""

from collections.abc import AsyncIterator, Callable, Hashable
from functools import partial

from fastapi import Request

from haymaker.kernel.codec import Codec
from haymaker.kernel.records import BrokenLog, Record
from haymaker.kernel.views import Viewer
from haymaker.log import fightfile
from haymaker_server.api.http.access import Caller
from haymaker_server.api.http.exchange import service_of
from haymaker_server.api.http.waiting import while_connected
from haymaker_server.jobs.deflated import Deflated
from haymaker_server.jobs.pool import JobPool
from haymaker_server.live.follower import refresh

__all__ = ["file_chunks", "from_whole_log"]

# Few enough that a command which arrives meanwhile waits for under a millisecond.
_RECORDS_A_CHUNK = 128


async def from_whole_log(
    request: Request, caller: Caller, work: Callable[..., bytes], *arguments: Hashable
) -> bytes:
    """Run `work(*arguments, chunks)` as one job for everyone who asks for it from that seat."""
    jobs, live = service_of(request).jobs, caller.live

    async def read_and_work() -> bytes:
        try:
            chunks = await Deflated.of(file_chunks(jobs, caller))
        except BrokenLog:
            await refresh(live)  # The fight may have been deleted while this waited.
            raise
        return await jobs.in_process(partial(work, *arguments), chunks)

    question = (live, caller.access.seat, work, arguments)
    async with while_connected(request):
        body = await jobs.share(
            jobs.long, live.id, question, lambda: live.fight.hash, read_and_work
        )
    caller.require_access()
    return body


def file_chunks(jobs: JobPool, caller: Caller) -> AsyncIterator[bytes]:
    """Stream the file as of this call, whatever is played meanwhile."""
    live, viewer = caller.live, caller.viewer
    signed, codec = live.heartbeat(), live.fight.rules.codec
    pages = live.log().pages(size=_RECORDS_A_CHUNK)
    header = fightfile.Header(
        fightfile.FORMAT, fightfile.VERSION, live.fight.id,
        signed.head, signed.hash, signed.key, signed.signature,
    )  # fmt: skip

    async def chunks() -> AsyncIterator[bytes]:
        yield fightfile.pack(header, ())
        while True:
            async with jobs.reading:
                page = await anext(pages, None)
            if page is None:
                return
            yield fightfile.pack_records(_visible(record, viewer, codec) for record in page)

    return chunks()


def _visible(record: Record, viewer: Viewer, codec: Codec) -> Record:
    """Give the viewer's copy of a record. Reading it checks its sealed part against the seal."""
    return record if record.sealed is None else viewer.record(codec.read(record))
