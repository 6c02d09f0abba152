"""A fight's log as a file, holding only what the asker may see."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, Response
from fastapi.responses import StreamingResponse

from haymaker import fightfile
from haymaker.kernel.codec import envelope
from haymaker.kernel.records import Record
from haymaker.views import Viewer
from haymaker_server.http.access import Reader, TheService, Visit
from haymaker_server.http.exchange import described

router = APIRouter(prefix="/v1/fights/{id}", tags=["replay"])

FIGHT_FILE = "application/vnd.haymaker.fight"


@router.get("/export", **described(FIGHT_FILE))
async def export(service: TheService, visit: Reader) -> Response:
    """The signed `.fight` file."""
    live = visit.live
    header = fightfile.signed_header(live.fight.id, live.fight.head, service.node.signer)
    pages = visible_pages(visit)

    async def chunks() -> AsyncIterator[bytes]:
        yield fightfile.pack(header, ())
        async for page in pages:
            yield fightfile.pack_records(page)

    disposition = f'attachment; filename="{live.id}.fight"'
    return StreamingResponse(chunks(), 200, {"Content-Disposition": disposition}, FIGHT_FILE)


def visible_pages(visit: Visit) -> AsyncIterator[list[Record]]:
    """The log up to its present head, with the seals that are not the visitor's left shut."""
    log, viewer = visit.live.log(), visit.viewer
    return ([_visible(record, viewer) for record in page] async for page in log.pages())


def _visible(record: Record, viewer: Viewer) -> Record:
    if record.sealed is None or viewer.opens(envelope(record).sealed_for):
        return record
    return record._replace(sealed=None)
