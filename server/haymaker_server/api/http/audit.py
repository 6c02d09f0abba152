"""Audits a fight, from just the export that the caller could download."""

from collections.abc import Callable
from functools import partial
from typing import Annotated

from fastapi import APIRouter, Path, Response
from msgspec import Struct

from haymaker import audit
from haymaker.log import fightfile
from haymaker.log.fightfile import FightFile
from haymaker_server.api.http.access import Caller, Reader, TheService
from haymaker_server.api.http.exchange import described
from haymaker_server.api.http.exports import packed_file
from haymaker_server.application.service import Service
from haymaker_server.wire.encodings import to_json

router = APIRouter(prefix="/v1/fights/{id}", tags=["proof"])


class LuckReport(Struct, frozen=True):
    luck: list[audit.Luck]


@router.get("/audit", **described(audit.Report))
async def audit_fight(service: TheService, caller: Reader) -> Response:
    """What `haymaker verify --json` gives. Here it is the host's word: run that for proof."""
    return await _judged(service, caller, audit.verify)


@router.get("/rolls/{seq}", **described(audit.Explanation))
async def explain_roll(
    service: TheService, caller: Reader, seq: Annotated[int, Path(ge=1)]
) -> Response:
    """How one roll came about, and the hashes by which to check it."""
    return await _judged(service, caller, partial(audit.explain, seq=seq))


@router.get("/luck", **described(LuckReport))
async def read_luck(service: TheService, caller: Reader) -> Response:
    """Each fighter's faces against what fair dice would show."""
    return await _judged(service, caller, _luck)


def _luck(file: FightFile) -> LuckReport:
    return LuckReport(audit.verify(file).luck)


async def _judged(
    service: Service, caller: Caller, judge: Callable[[FightFile], object]
) -> Response:
    encoded = await service.jobs.run(_job, judge, await packed_file(caller))
    return Response(encoded, 200, {"Cache-Control": "no-store"}, "application/json")


def _job(judge: Callable[[FightFile], object], packed: list[bytes]) -> bytes:
    """Take and give bytes, so that the event loop has nothing large to pickle or encode."""
    return to_json(judge(fightfile.read(b"".join(packed))))
