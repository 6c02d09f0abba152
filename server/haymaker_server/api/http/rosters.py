"""Encounters to start a fight from: those that come with Haymaker, and a GM's own files."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct

from haymaker.referee.encounters import Encounter
from haymaker.referee.limits import Limits
from haymaker.rosters import LARGEST_FILE, read_encounter
from haymaker_server.api.http.access import AnyKeyHolder, TheService
from haymaker_server.api.http.exchange import described, read_bytes, reply
from haymaker_server.api.http.waiting import while_connected
from haymaker_server.encounters import ready_made

router = APIRouter(prefix="/v1/encounters", tags=["encounters"])


class ReadyMadeEncounter(Struct):
    id: str
    title: str
    ruleset: str
    description: str
    encounter: dict[str, Any]
    """The body for `POST /v1/fights`."""


class ReadyMadeEncounters(Struct):
    encounters: list[ReadyMadeEncounter]


@router.get("", **described(ReadyMadeEncounters))
async def list_encounters() -> Response:
    """List the ready-made encounters."""
    listed = [
        ReadyMadeEncounter(key, made.title or key, made.ruleset, description, _written(made))
        for key, description, made in (await asyncio.to_thread(ready_made)).values()
    ]
    return reply(ReadyMadeEncounters(listed))


@router.post("/read", **described(Encounter, "application/octet-stream"))
async def read_encounter_file(
    request: Request,
    service: TheService,
    holder: AnyKeyHolder,
    name: Annotated[str, Query(description="The file's name, as a hint at its format")] = "",
    ruleset: Annotated[str, Query(description="For a file that does not name its own")] = "",
    sheet: Annotated[str, Query(description="A workbook's sheet; by default the likeliest")] = "",
) -> Response:
    """Read a YAML, JSON, CSV, TSV, .xlsx or .ods file as the body for `POST /v1/fights`.

    If anything was skipped or guessed, the body has `warnings` to show to the GM.
    """
    jobs, owner = service.jobs, f"key {holder.creator}"
    data = await read_bytes(request, LARGEST_FILE)
    async with while_connected(request):
        read = await jobs.run(
            jobs.short, owner, read_as_json, data, name, ruleset, sheet, service.limits
        )
    return reply(read)


def read_as_json(
    data: bytes, name: str, ruleset: str, sheet: str, limits: Limits
) -> dict[str, Any]:
    return _written(read_encounter(data, name, ruleset or None, limits, sheet or None))


def _written(encounter: Encounter) -> dict[str, Any]:
    return encounter.model_dump(mode="json", exclude_unset=True)
