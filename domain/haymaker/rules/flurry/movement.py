"""Moving, and the Counterattacks that it provokes."""

from haymaker.kernel.board import Hex, distance
from haymaker.kernel.events import FighterMoved
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.conditions import let_go
from haymaker.rules.flurry.counterattack import can_counterattack, counterattack
from haymaker.rules.flurry.state import GRABBED, PRONE, FlurryState, look


def hexes_a_turn(state: FlurryState, fighter: FighterId) -> int:
    mover = state.fighters[fighter]
    if mover.has(GRABBED):
        return 0
    return min(mover.sheet.speed, 1) if mover.has(PRONE) else mover.sheet.speed


def destinations(state: FlurryState, fighter: FighterId) -> tuple[Hex, ...]:
    return state.ground().destinations(state.fighters[fighter].at, hexes_a_turn(state, fighter))


def path_towards(state: FlurryState, fighter: FighterId, foe: FighterId) -> tuple[Hex, ...]:
    mover = state.fighters[fighter]
    path = state.ground().approach(mover.at, state.fighters[foe].at, mover.sheet.reach)
    return path[: hexes_a_turn(state, fighter)]


def move(mover: FighterId, path: tuple[Hex, ...]) -> Procedure[None]:
    yield from let_go(mover)
    provoked: list[FighterId] = []
    walked = 0
    for index, step in enumerate(path):
        here = path[index - 1] if index else (yield from look()).fighters[mover].at
        foes = _left_behind((yield from look()), mover, here, step) if len(path) > 1 else []
        for foe in [foe for foe in foes if foe not in provoked]:
            yield from _walk(mover, path[walked:index])
            walked = index
            provoked.append(foe)
            yield from counterattack(foe, mover, "moving_away")
            if _stopped((yield from look()), mover, here, path[index:]):
                return
    yield from _walk(mover, path[walked:])


def _walk(mover: FighterId, path: tuple[Hex, ...]) -> Procedure[None]:
    if path:
        # On the way, they may have hit back and taken hold of someone.
        yield from let_go(mover)
        yield FighterMoved(mover, path, "move")


def _left_behind(state: FlurryState, mover: FighterId, here: Hex, step: Hex) -> list[FighterId]:
    """The foes, in turn order, who could strike at the mover here but not after the step."""
    side = state.fighters[mover].side
    there = state.altering(mover, at=here)
    in_turn_order = dict.fromkeys((*state.order, *state.fighters))
    return [
        foe.id
        for foe in map(state.fighters.__getitem__, in_turn_order)
        if foe.side != side
        and can_counterattack(there, foe.id, mover)
        and distance(foe.at, step) > foe.sheet.reach
    ]


def _stopped(state: FlurryState, fighter: FighterId, here: Hex, ahead: tuple[Hex, ...]) -> bool:
    """Shoved, tripped, grabbed or felled; or someone now stands in the way."""
    mover = state.fighters[fighter]
    if mover.at != here or mover.has(PRONE) or mover.has(GRABBED) or mover.out:
        return True
    return not all(map(state.ground().is_free, ahead))
