"""Turns an encounter's drawn map into its terrain, its board and its fighters' places."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, NamedTuple

from haymaker.kernel.ground.hexes import CENTRE, Hex, around, distance
from haymaker.kernel.parsing import parse
from haymaker.kernel.refusals import Refusal, invalid
from haymaker.referee.encounters import DrawnMap, Encounter, Entrant
from haymaker.referee.maps.grid import Mark, read_grid
from haymaker.referee.maps.legend import Ground, Legend, Place, name_of

_ENTRANT = re.compile(r"^fighters\[(\d+)\]")


class LaidOut(NamedTuple):
    encounter: Encounter
    """It has no `map` or `legend` left."""
    origins: tuple[int, ...] = ()
    """Where each entrant was in the request. One with a `count` may have become several."""

    @contextmanager
    def refusing_as_written(self) -> Iterator[None]:
        """Make a refusal's field point at the entrant as the request listed it."""
        try:
            yield
        except Refusal as refusal:
            if self.origins and refusal.field:
                refusal.field = _ENTRANT.sub(
                    lambda found: f"fighters[{self.origins[int(found[1])]}]", refusal.field
                )
            raise


class _Spot(NamedTuple):
    number: int
    mark: Mark
    at: Hex


def lay_out(encounter: Encounter) -> LaidOut:
    if encounter.map is None:
        if encounter.legend:
            raise invalid("legend", "is given, but there is no map")
        return LaidOut(encounter)
    rows, written = _rows_and_legend(encounter)
    grid, radius = read_grid(rows)
    legend = Legend(written, encounter.fighters)
    ground: dict[Ground, list[Hex]] = defaultdict(list)
    spots: dict[int, list[_Spot]] = defaultdict(list)
    for at, mark in grid.items():
        meant = legend.meaning(mark)
        if isinstance(meant, Place):
            spots[meant.entrant].append(_Spot(meant.number, mark, at))
        elif meant.kind != "floor":
            ground[meant].append(at)
    placed = [
        (index, each)
        for index, entrant in enumerate(encounter.fighters)
        for each in _placed(entrant, spots[index])
    ]
    changes = {
        "map": None,
        "legend": {},
        "options": _options(encounter.options, grid, radius, ground),
        "fighters": tuple(each for _, each in placed),
    }
    laid = encounter.model_copy(update=changes)
    laid.model_fields_set.difference_update(("map", "legend"))
    return LaidOut(laid, tuple(index for index, _ in placed))


def _rows_and_legend(encounter: Encounter) -> tuple[list[str], Mapping[str, object]]:
    rows: Any = encounter.map
    legend = encounter.legend
    if isinstance(rows, dict):
        drawn = parse(DrawnMap, rows, "map")
        if drawn.legend and legend:
            raise invalid("legend", "is also under the map; keep one")
        rows, legend = drawn.rows, drawn.legend or legend
    if isinstance(rows, str):
        return rows.splitlines(), legend
    if not isinstance(rows, list | tuple):
        raise invalid("map", "should be rows of characters, as one text or as a list")
    for number, row in enumerate(rows, start=1):
        if not isinstance(row, str):
            raise Mark("", number, 1).refusal("the row should be text; put it in quotes")
    return list(rows), legend


def _options(
    given: dict[str, Any], grid: dict[Hex, Mark], radius: int, ground: dict[Ground, list[Hex]]
) -> dict[str, Any]:
    if given.get("terrain"):
        raise invalid("map", "cannot be given with the option terrain; keep one")
    asked = given.get("board_radius")
    if asked is None:
        # A board is a hexagon. Were the rest of it open, fighters could walk round the drawing.
        ground[Ground("wall")] += [at for at in around(CENTRE, radius) if at not in grid]
    elif type(asked) is int and asked < radius:
        mark = next((mark for at, mark in grid.items() if distance(CENTRE, at) > asked), None)
        if mark:
            raise mark.refusal(f"this is off the board; the map needs a board radius of {radius}")
    terrain = [
        {key: value for key, value in kind._asdict().items() if value}
        | {"hexes": [list(at) for at in hexes]}
        for kind, hexes in ground.items()
        if hexes
    ]
    return {"board_radius": radius, **given, **({"terrain": terrain} if terrain else {})}


def _placed(entrant: Entrant, spots: list[_Spot]) -> list[Entrant]:
    """Give an entrant its hex. Several alike gather round one mark, or have a mark each."""
    if not spots:
        return [entrant]
    name, count, last = name_of(entrant), entrant.count or 1, spots[-1].mark
    if entrant.at is not None:
        raise spots[0].mark.refusal(f"{name} is drawn here, and also given a hex; keep one")
    if len(spots) == 1:
        return [entrant.model_copy(update={"at": spots[0].at})]
    if len(spots) != count:
        mark = spots[count].mark if len(spots) > count else last
        raise mark.refusal(f"{name} is drawn {len(spots)} times, but has a count of {count}")
    numbered: dict[int, _Spot] = {}
    for spot in spots:
        if spot.number and numbered.setdefault(spot.number, spot) is not spot:
            raise spot.mark.refusal(f"{name} {spot.number} is drawn twice")
    others = (spot for spot in spots if not spot.number)
    in_order = [numbered.get(number) or next(others) for number in range(1, count + 1)]
    return [entrant.model_copy(update={"at": spot.at, "count": 1}) for spot in in_order]
