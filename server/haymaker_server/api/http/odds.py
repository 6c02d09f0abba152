"""Serves the chances of each option of the open prompt."""

from collections.abc import Hashable
from typing import Annotated
from weakref import WeakKeyDictionary

from fastapi import APIRouter, Request, Response
from msgspec import Meta, Struct

from haymaker.odds.in_play import Unknown
from haymaker_server.api.http.access import Reader, TheService
from haymaker_server.api.http.exchange import described
from haymaker_server.api.http.waiting import send_result, while_connected
from haymaker_server.jobs.prompt_odds import basis_of_odds, odds_json, picklable
from haymaker_server.live.fight import LiveFight

router = APIRouter(prefix="/v1/fights/{id}", tags=["fights"])

# Enough for the GM's view, the table's, and those of two players with hidden sheets.
_MOST_KNOWN = 4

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


_known: WeakKeyDictionary[LiveFight, dict[Hashable, bytes]] = WeakKeyDictionary()
"""Each fight's latest odds, by what they depend on."""


@router.get("/odds", **described(PromptOdds))
async def read_odds(request: Request, service: TheService, caller: Reader) -> Response:
    """Give exact fractions, from what the caller may see. Later choices take their defaults."""
    jobs, live = service.jobs, caller.live
    known = _known.setdefault(live, {})

    def basis() -> Hashable:
        return basis_of_odds(live.fight, caller.viewer)

    async def work_out() -> bytes:
        if (key := basis()) not in known:
            known[key] = await jobs.in_process(odds_json, *picklable(live.fight), caller.viewer)
            for oldest in list(known)[:-_MOST_KNOWN]:
                del known[oldest]
        return known[key]

    if (body := known.get(basis())) is None:
        async with while_connected(request):
            question = (live, caller.access.seat, "odds")
            body = await jobs.share(jobs.short, live.id, question, basis, work_out)
        caller.require_access()
    return send_result(request, body)
