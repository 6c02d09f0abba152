"""Serves the archive: searching it, importing a file into it, and deleting a fight from it."""

import math
import re
from datetime import UTC, date, datetime, time, timedelta
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from msgspec import Struct
from msgspec.structs import replace

from haymaker import rules
from haymaker.audit.report import Check, Verdict
from haymaker.kernel.refusals import invalid
from haymaker_server.api.http.access import AnyKeyHolder, TheService
from haymaker_server.api.http.exchange import described, read_bytes, reply
from haymaker_server.api.http.exports import FIGHT_FILE
from haymaker_server.api.http.links import Created, created
from haymaker_server.api.http.waiting import while_connected
from haymaker_server.application import forks_and_imports
from haymaker_server.application.service import Service
from haymaker_server.auth import tokens
from haymaker_server.jobs.import_check import check_import, is_signed_by
from haymaker_server.live.registry import FIGHT_ID
from haymaker_server.stores.contract import CAMPAIGN_ID, Row, Search, Status, Store, StoreFull
from haymaker_server.stores.log_reader import no_such_fight

__all__ = ["Words", "page_of", "read_cursor", "router"]

router = APIRouter(prefix="/v1/fights", tags=["archive"])

_CURSOR = re.compile(rf"(-?[0-9]{{1,16}})\.({FIGHT_ID.pattern}|{CAMPAIGN_ID.pattern})")
# These digits are far likelier to be a year or a date than a moment in January 1970.
_MILLISECONDS = re.compile(r"(?!(19|20)[0-9]{2}([0-9]{4})?$)[0-9]{1,16}")
_DAY = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)

Words = Annotated[
    str | None, Query(max_length=200, description="The starts of words in a name or the title")
]
When = Annotated[str | None, Query(description="Milliseconds since 1970, or ISO 8601; UTC")]


class Listing(Struct):
    fights: list[Row]
    next: str | None
    """The `cursor` of the next page."""


class Imported(Created):
    original: str
    """The id in the file, which is also `id` if the host imported it and it was free."""
    verdict: Verdict
    checks: dict[str, Check]
    key: bytes
    """Who signed the file."""
    forkable: bool


@router.get("", **described(Listing))
async def list_fights(
    service: TheService,
    holder: AnyKeyHolder,
    status: Status | None = None,
    ruleset: str | None = None,
    fighter: Words = None,
    since: When = None,
    until: When = None,
    disputed: bool = False,
    limit: Annotated[int, Query(ge=1, le=200)] = 50,
    cursor: str | None = None,
) -> Response:
    """List fights, newest first. The host sees every fight, and a creator key its own."""
    search = Search(
        status=status,
        ruleset=rules.named(ruleset.lower()).name if ruleset else None,
        fighter=fighter,
        since=_moment(since, "since") if since else None,
        until=_moment(until, "until") if until else None,
        disputed=disputed,
        creator=holder.creator,
        before=read_cursor(cursor) if cursor else None,
    )
    try:
        await service.node.projector.flush()
    except StoreFull as error:
        service.node.store_errors.report(error)
    return reply(Listing(*await page_of(service.store, search, limit)))


@router.post("/import", **described(Imported, (FIGHT_FILE, "application/octet-stream"), 201))
async def import_fight(request: Request, service: TheService, holder: AnyKeyHolder) -> Response:
    """Verify a `.fight` file, and store it read-only. It keeps its own signature."""
    own_key = service.node.signer.key
    jobs, owner, limits = service.jobs, f"key {holder.creator}", service.limits
    own_most = await _most_of_own_export(service, holder.creator)

    def raised(start: bytes) -> float:
        return own_most if is_signed_by(own_key, start) else limits.upload_bytes

    async with jobs.uploads.turn(owner):
        data = await read_bytes(request, limits.upload_bytes, raised)
        async with while_connected(request):
            file = await jobs.run(jobs.long, owner, check_import, data, limits, own_key)
        copy = await forks_and_imports.store_import(service, file, holder.creator)
    made = created(request, *copy)
    imported = Imported(
        id=made.id,
        tokens=made.tokens,
        links=made.links,
        warnings=file.warnings,
        original=file.header.fight,
        verdict=file.verdict,
        checks=file.checks,
        key=file.header.key,
        forkable=file.forkable,
    )
    return reply(imported, 201)


@router.delete("/{id}", **described(status=204))
async def delete_fight(
    service: TheService, holder: AnyKeyHolder, fight: Annotated[str, Path(alias="id")]
) -> Response:
    """Remove a whole fight for good, even one too damaged to open. Its forks stay."""
    if not FIGHT_ID.fullmatch(fight):
        raise no_such_fight()
    creator = tokens.creator_in(await service.store.logs.secrets(fight))
    if not holder.owns(creator) or not await service.delete(fight):
        raise no_such_fight()
    return Response(status_code=204)


async def _most_of_own_export(service: Service, creator: str | None) -> float:
    """Return how large an export of this server's may be. Any bytes can follow a true header."""
    if creator is None:
        return math.inf
    # Unsealing a full fight writes its sealed parts a second time.
    return min(2 * service.limits.fight_bytes, await service.node.key_budgets.room(creator))


async def page_of(store: Store, search: Search, limit: int) -> tuple[list[Row], str | None]:
    """Return a page of rows, with the cursor of the next."""
    rows = await _search(store, search, limit + 1)
    last = rows[limit - 1] if len(rows) > limit else None
    shown = [replace(row, creator=tokens.key_of(row.creator)) for row in rows[:limit]]
    return shown, f"{last.created}.{last.id}" if last else None


async def _search(store: Store, search: Search, wanted: int) -> list[Row]:
    """Search the archive, and drop any row that one node wrote as another deleted its fight."""
    rows: list[Row] = []
    while (room := wanted - len(rows)) and (
        page := await store.archive.search(replace(search, limit=room))
    ):
        for row, head in zip(page, await store.logs.heads([r.id for r in page]), strict=True):
            if head is None:
                await store.forget(row.id)
            else:
                rows.append(row)
        search = replace(search, before=(page[-1].created, page[-1].id))
    return rows


def read_cursor(cursor: str) -> tuple[int, str]:
    if not (found := _CURSOR.fullmatch(cursor)):
        raise invalid("cursor", "should be the `next` of the page before")
    return int(found[1]), found[2]


def _moment(text: str, field: str) -> int:
    """Read a time as milliseconds. For `until`, a bare day means the end of that day."""
    text = text.strip()
    if _MILLISECONDS.fullmatch(text):
        return int(text)
    try:
        if _DAY.fullmatch(text):
            start = datetime.combine(date.fromisoformat(text), time(), UTC)
            since_1970 = start - _EPOCH + timedelta(days=field == "until")
        else:
            # In a query, the plus of an offset arrives as a space unless it was escaped.
            moment = datetime.fromisoformat(re.sub(r"(:[\d.]+) (?=\d\d:?\d\d$)", r"\1+", text))
            if text.isdecimal():
                raise ValueError(text)
            since_1970 = moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH
    except ValueError:
        forms = "2026-03-01, 2026-03-01T19:30Z or milliseconds since 1970"
        raise invalid(field, f"{text[:40]!r} is not a date; write {forms}") from None
    return since_1970 // timedelta(milliseconds=1)
