"""Serves one fight's past: its events in pages, its timeline, its summary and a recap."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import Raw, Struct, json

from haymaker.kernel.events import Event, PlayEvent
from haymaker.kernel.fight import Fight
from haymaker.kernel.parsing import nearest
from haymaker.kernel.refusals import invalid
from haymaker.projections.recap import MOST_EVENTS, Recap, RecapBuilder, since_own_answer
from haymaker.projections.summary import Summary
from haymaker.projections.timeline import Timeline
from haymaker_server.api.http.access import Reader
from haymaker_server.api.http.exchange import described, reply
from haymaker_server.api.http.waiting import send_result
from haymaker_server.api.http.whole_log import from_whole_log
from haymaker_server.jobs.reports import summary_json, timeline_json
from haymaker_server.stores.log_reader import PAGE
from haymaker_server.stores.slicing import in_slices
from haymaker_server.wire.encodings import Dialect, to_json
from haymaker_server.wire.frames import LoggedEvent

__all__ = ["router"]

router = APIRouter(prefix="/v1/fights/{id}", tags=["replay"])

_RECAP_LINES = 12
_MOST_SEARCHED = 5 * PAGE
# A page is held until its reader has taken it. A thousand ordinary events fit in half of this.
_PAGE_BYTES = 2 * 2**20
_NAMING_A_FIGHTER = ("fighter", "target", "source", "towards")


class EventPage(Struct):
    events: list[LoggedEvent]
    """As on the socket, each with `voided` besides."""
    next: int | None
    """The `after` of the next page. A page may be short, or if filtered empty, and not the last."""
    head: int


@router.get("/events", **described(EventPage))
async def list_events(
    request: Request,
    caller: Reader,
    after: Annotated[int, Query(ge=0)] = 0,
    limit: Annotated[int, Query(ge=1, le=PAGE)] = 200,
    types: Annotated[
        list[str] | None, Query(alias="type", description="Repeated, or with commas between")
    ] = None,
    fighter: Annotated[str | None, Query(description="The id of an actor or a target")] = None,
    raw: bool = False,
    narrate: bool = False,
) -> Response:
    fight, viewer, log = caller.live.fight, caller.viewer, caller.live.log()
    wanted = _event_types(fight, types or [])
    dialect, encoded, size = Dialect(False, raw, narrate), list[Any](), 0
    after = min(after, fight.seq)
    upto = min(fight.seq, after + (_MOST_SEARCHED if wanted or fighter else limit))
    async for some in log.slices(await log.head_at(after), upto):
        found = [
            logged
            for logged in map(fight.rules.codec.read, some)
            if not wanted or logged.public.wire_name() in wanted
            if not fighter or _names(logged.public, fighter)
        ][: limit - len(encoded)]
        for event, logged in zip(dialect.events(found, viewer, fight)[0], found, strict=True):
            event["voided"] = isinstance(logged.public, PlayEvent) and fight.is_voided(event["seq"])
            encoded.append(Raw(to_json(event)))
            size += len(encoded[-1])
        if len(encoded) == limit or size >= _PAGE_BYTES:
            upto = found[-1].record.seq
            break
    page = EventPage(encoded, upto if upto < fight.seq else None, fight.seq)
    return send_result(request, json.encode(page))


@router.get("/recap", **described(Recap))
async def read_recap(caller: Reader, after: Annotated[int, Query(ge=0)] = 0) -> Response:
    """Tell in a few lines what has happened past `after` and the seat's own last answer."""
    fight, seat, log = caller.live.fight, caller.access.seat, caller.live.log()
    after = min(max(after, fight.seq - MOST_EVENTS), fight.seq)
    recent = await log.decoded(fight.rules.codec, after)
    builder = RecapBuilder(fight, max(after, since_own_answer(recent, seat)), seat)
    async for some in in_slices(caller.live.id, recent):
        builder.read(some)
    return reply(builder.recap(_RECAP_LINES))


@router.get("/timeline", **described(Timeline))
async def read_timeline(request: Request, caller: Reader) -> Response:
    """Give the place of each turn and prompt in the log, and each change of health."""
    return send_result(request, await from_whole_log(request, caller, timeline_json))


@router.get("/summary", **described(Summary))
async def read_summary(request: Request, caller: Reader) -> Response:
    """Give the result and each fighter's figures, leaving out whatever was rewound."""
    return send_result(request, await from_whole_log(request, caller, summary_json))


def _event_types(fight: Fight, given: list[str]) -> set[str]:
    known, wanted = fight.rules.codec.kinds, ",".join(given).replace(",", " ").split()
    for name in wanted:
        if name not in known:
            hint = nearest(name[:80], known)
            raise invalid("type", f"{fight.rules.title} has no event {name[:80]!r}{hint}")
    return set(wanted)


def _names(event: Event, fighter: str) -> bool:
    return any(getattr(event, field, None) == fighter for field in _NAMING_A_FIGHTER)
