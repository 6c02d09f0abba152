"""Serves the routes that say how far a fighter's weapons reach, and what a place is called."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from msgspec import Struct

from haymaker.kernel.arms.aim import WeaponReach, reach_of
from haymaker.kernel.ground.hexes import CENTRE, Hex, distance, show
from haymaker.kernel.ground.places import place
from haymaker.kernel.legality import find_fighter
from haymaker.kernel.refusals import Code, Refusal, invalid
from haymaker_server.api.http.access import Reader, TheService
from haymaker_server.api.http.exchange import described, reply
from haymaker_server.api.http.waiting import while_connected

router = APIRouter(prefix="/v1/fights/{id}", tags=["fights"])

_LARGEST_SMALL_BOARD = 8


class Reach(Struct):
    head: int
    fighter: str
    weapons: list[WeaponReach]


class Place(Struct):
    hex: Hex
    words: str | None
    """Such as "behind the bar, two metres from Marla". Null where nothing is there to go by."""


@router.get("/reach", **described(Reach))
async def read_reach(
    request: Request, service: TheService, caller: Reader, fighter: str
) -> Response:
    """Say what each of a fighter's weapons can hit from where they stand, and if not, why."""
    fight = caller.live.fight
    head, state = fight.seq, caller.viewer.play(fight)
    bearer = find_fighter(state, fighter)
    if bearer.known_sheet is None:
        raise Refusal(Code.FORBIDDEN, f"The sheet of {bearer.name} is hidden from you")
    shoots = any(weapon.shoots for weapon in bearer.sheet.arms)
    if shoots and state.options.board_radius > _LARGEST_SMALL_BOARD:
        # Tracing a line to every hex of a large board would hold up other fights.
        async with while_connected(request):
            jobs = service.jobs
            weapons = await jobs.run(jobs.short, caller.live.id, reach_of, state, fighter)
        return reply(Reach(head, fighter, weapons))
    return reply(Reach(head, fighter, reach_of(state, fighter)))


@router.get("/place", **described(Place))
async def read_place(
    caller: Reader,
    q: int,
    r: int,
    fighter: Annotated[str | None, Query(description="Who would stand there")] = None,
    at: Annotated[int | None, Query(ge=1, description="As it was just after this event")] = None,
) -> Response:
    """Describe a hex in words, from the terrain's labels and the nearest fighter."""
    fight = caller.live.fight
    if at is not None and at > fight.seq:
        raise invalid("at", f"the log ends at {fight.seq}")
    if at is not None and at < fight.seq:
        fight = await caller.live.log().fold(at)
    state = caller.viewer.play(fight)
    if fighter is not None:
        find_fighter(state, fighter)
    if distance(CENTRE, (q, r)) > state.options.board_radius:
        raise invalid("hex", f"{show((q, r))} is off the board")
    return reply(Place((q, r), place(state, (q, r), fighter)))
