"""Where a thrown fighter comes down."""

from __future__ import annotations

from haymaker.kernel.board import Hex, bearing, neighbour
from haymaker.kernel.events import FighterMoved
from haymaker.kernel.events.base import located
from haymaker.kernel.ground.places import place
from haymaker.kernel.procedures import Procedure, ask
from haymaker.kernel.prompts import Extras, Option
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.position import facing_towards
from haymaker.rules.aftermath.state import AftermathState, look

LABELS = {
    "straight": "Straight over",
    "left": "Over and to the left",
    "right": "Over and to the right",
    "straight_far": "Straight over, a metre farther",
    "left_far": "Over and to the left, a metre farther",
    "right_far": "Over and to the right, a metre farther",
}


def land(thrower: FighterId, target: FighterId, farther: bool) -> Procedure[None]:
    """Ask the thrower where the target lands. With no hex free, they fall where they stand."""

    def options(state: AftermathState) -> list[Option]:
        hexes = _landings(state, thrower, target, farther)
        # Each names its hex for the map's sake, but a lone one is not worth asking about.
        return [
            Option(
                way, f"{LABELS[way]}, to {_where(state, where, target)}", way, target,
                allows=Extras(hex=(where,)) if len(hexes) > 1 else None,
            )
            for way, where in hexes.items()
        ]  # fmt: skip

    choice = yield from ask(thrower, "landing", "Where do they land?", options)
    if choice is not None:
        state = yield from look()
        where = _landings(state, thrower, target, farther)[choice.action]
        yield FighterMoved(target, (where,), "thrown", bearing(where, state.fighters[thrower].at))


def _where(state: AftermathState, where: Hex, target: FighterId) -> str:
    return located(where, place(state, where, target) if state.options.layout.features else None)


def _landings(
    state: AftermathState, thrower: FighterId, target: FighterId, farther: bool
) -> dict[str, Hex]:
    if not state.reaches(thrower, target) or state.in_a_hold(target):
        return {}
    pivot, ground = state.fighters[thrower], state.ground()
    behind = facing_towards(pivot, state.fighters[target].at) + 3
    sides = {"left": behind - 1, "right": behind + 1}
    lowest_first = sorted(sides.items(), key=lambda side: neighbour(pivot.at, side[1]))
    ways = [("straight", behind), *lowest_first]
    clear = [(way, turn) for way, turn in ways if ground.is_free(neighbour(pivot.at, turn))]
    hexes = {way: neighbour(pivot.at, turn) for way, turn in clear}
    if farther:
        beyond = {f"{way}_far": neighbour(pivot.at, turn, 2) for way, turn in clear}
        hexes |= {way: where for way, where in beyond.items() if ground.is_free(where)}
    return hexes
