"""Serves the chances of each option of the open prompt."""

import asyncio
from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Response
from msgspec import Meta, Struct
from msgspec.structs import replace

from haymaker import odds, rules
from haymaker.kernel.fight import Fight
from haymaker.kernel.views import Viewer
from haymaker.odds.in_play import Unknown
from haymaker_server.api.http.access import Reader, TheService
from haymaker_server.api.http.exchange import described
from haymaker_server.live.fight import LiveFight
from haymaker_server.wire.encodings import to_json

router = APIRouter(prefix="/v1/fights/{id}", tags=["fights"])

Exact = Annotated[str, Meta(pattern="^[0-9]+/[0-9]+$", examples=["7/50"])]


class OptionOdds(Struct, forbid_unknown_fields=True):
    id: str
    label: str
    unknown: Unknown | None
    roll: str | None
    outcomes: dict[str, Exact] | None
    success: Exact | None
    damage: dict[str, Exact] | None
    mean_damage: Exact | None
    damage_taken: dict[str, Exact] | None
    mean_damage_taken: Exact | None
    conditions: dict[str, dict[str, Exact]] | None
    rows: dict[str, Exact] | None = None
    roller: str | None = None
    least_success: str | None = None


class PromptOdds(Struct, forbid_unknown_fields=True):
    prompt: int | None
    fighter: str | None
    options: list[OptionOdds]


_OddsTasks = dict[tuple[bytes, Viewer], asyncio.Task[bytes]]
_tasks: WeakKeyDictionary[LiveFight, _OddsTasks] = WeakKeyDictionary()
"""The work under way, by head and viewer, so that all who ask together share one job."""


@router.get("/odds", **described(PromptOdds))
async def read_odds(service: TheService, caller: Reader) -> Response:
    """Give exact fractions, from what the caller may see. Later choices take their defaults."""
    fight, viewer = caller.live.fight, caller.viewer
    earlier = _tasks.get(caller.live, {})
    kept = {k: task for k, task in earlier.items() if k[0] == fight.hash and not _failed(task)}
    if (fight.hash, viewer) not in kept:
        # A rule set cannot be pickled, so it travels by name.
        picklable = (fight.rules.name, fight.rules.version, replace(fight.copy(), rules=None))
        task = asyncio.create_task(service.jobs.run(_job, *picklable, viewer))
        kept[fight.hash, viewer] = task
    _tasks[caller.live] = kept
    encoded = await asyncio.shield(kept[fight.hash, viewer])
    return Response(encoded, 200, {"Cache-Control": "no-store"}, "application/json")


def _failed(task: asyncio.Task[bytes]) -> bool:
    return task.done() and (task.cancelled() or task.exception() is not None)


def _job(ruleset: str, version: int, fight: Fight, viewer: Viewer) -> bytes:
    whole = replace(fight, rules=rules.exact(ruleset, version))
    return to_json(odds.prompt_odds(whole, viewer).written())
