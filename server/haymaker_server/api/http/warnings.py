"""Tells the GM what is legal about a fight as it now stands, but probably not meant."""

from fastapi import APIRouter, Response
from msgspec import Struct

from haymaker.referee.warnings import warnings_about
from haymaker_server.api.http.access import TheGm
from haymaker_server.api.http.exchange import described, reply

router = APIRouter(prefix="/v1/fights/{id}", tags=["fights"])


class Warnings(Struct):
    warnings: list[str]


@router.get("/warnings", **described(Warnings))
async def list_warnings(caller: TheGm) -> Response:
    """List the warnings about the present sheets, options and bots, hidden ones included."""
    fight = caller.live.fight
    playable = not (caller.live.read_only or fight.finished)
    return reply(Warnings(warnings_about(fight) if playable else []))
