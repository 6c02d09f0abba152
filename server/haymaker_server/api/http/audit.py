"""Audits a fight, from just the export that the caller could download."""

from typing import Annotated

from fastapi import APIRouter, Path, Request, Response

from haymaker import audit
from haymaker_server.api.http.access import Reader
from haymaker_server.api.http.exchange import described
from haymaker_server.api.http.waiting import send_result
from haymaker_server.api.http.whole_log import from_whole_log
from haymaker_server.jobs.audits import LuckReport, audit_json, explanation_json, luck_json

router = APIRouter(prefix="/v1/fights/{id}", tags=["proof"])


@router.get("/audit", **described(audit.Report))
async def audit_fight(request: Request, caller: Reader) -> Response:
    """Give what `haymaker verify --json` does. This is the host's word; run that for proof."""
    return send_result(request, await from_whole_log(request, caller, audit_json))


@router.get("/rolls/{seq}", **described(audit.Explanation))
async def explain_roll(
    request: Request, caller: Reader, seq: Annotated[int, Path(ge=1)]
) -> Response:
    """Explain how one roll came about, with the hashes by which to check it."""
    return send_result(request, await from_whole_log(request, caller, explanation_json, seq))


@router.get("/luck", **described(LuckReport))
async def read_luck(request: Request, caller: Reader) -> Response:
    """Compare each fighter's faces with what fair dice would show."""
    return send_result(request, await from_whole_log(request, caller, luck_json))
