"""Moving, and the Counterattacks that it provokes."""

from haymaker.kernel.board import Hex, Path
from haymaker.kernel.events import FighterMoved
from haymaker.kernel.ground.moves import ground_for, move_door
from haymaker.kernel.procedures import Procedure, self_contained
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.conditions import let_go
from haymaker.rules.flurry.counterattack import can_counterattack, counterattack
from haymaker.rules.flurry.state import GRABBED, PRONE, FlurryState, look


def hexes_left(state: FlurryState, fighter: FighterId, spent: int) -> int:
    """Give what remains of the turn's movement."""
    mover = state.fighters[fighter]
    if mover.has(GRABBED):
        return 0
    return max(0, (min(mover.sheet.speed, 1) if mover.has(PRONE) else mover.sheet.speed) - spent)


def destinations(state: FlurryState, fighter: FighterId, spent: int) -> tuple[Hex, ...]:
    start = state.fighters[fighter].at
    return state.ground().destinations(start, hexes_left(state, fighter, spent))


def path_towards(state: FlurryState, fighter: FighterId, foe: FighterId, spent: int) -> Path:
    """Go as far as this turn allows towards where the fighter's longest reach would do."""
    mover = state.fighters[fighter]
    reaches = [mover.sheet.farthest(each) for each in mover.sheet.ready_weapons if not each.shoots]
    reach = max([mover.sheet.reach, *reaches])
    path = ground_for(state, fighter).approach(mover.at, state.fighters[foe].at, reach)
    return state.options.layout.affordable(path, hexes_left(state, fighter, spent))


def path_to(state: FlurryState, fighter: FighterId, goal: Hex, spent: int) -> Path:
    """Go as far as this turn allows towards a hex, opening any doors on the way."""
    path = ground_for(state, fighter).paths(state.fighters[fighter].at).get(goal, ())
    return state.options.layout.affordable(path, hexes_left(state, fighter, spent))


@self_contained
def move(mover: FighterId, path: Path) -> Procedure[None]:
    yield from let_go(mover)
    provoked: tuple[FighterId, ...] = ()
    walked = 0
    for index, step in enumerate(path):
        here = path[index - 1] if index else (yield from look()).fighters[mover].at
        if step in (yield from look()).options.layout.shut:
            yield from _walk(mover, path[walked:index])
            walked = index
            yield from move_door(mover, step)
        state = yield from look()
        for foe in _left_behind(state, mover, here, step, provoked) if len(path) > 1 else ():
            yield from _walk(mover, path[walked:index])
            walked = index
            provoked += (foe,)
            if not (yield from _gets_past(foe, mover, here, path[index:])):
                return
    yield from _walk(mover, path[walked:])


@self_contained
def _gets_past(foe: FighterId, mover: FighterId, here: Hex, ahead: Path) -> Procedure[bool]:
    yield from counterattack(foe, mover, "moving_away")
    return not _stopped((yield from look()), mover, here, ahead)


def _walk(mover: FighterId, path: tuple[Hex, ...]) -> Procedure[None]:
    if path:
        # On the way, they may have hit back and taken hold of someone.
        yield from let_go(mover)
        yield FighterMoved(mover, path, "move")


def _left_behind(
    state: FlurryState, mover: FighterId, here: Hex, step: Hex, provoked: tuple[FighterId, ...]
) -> list[FighterId]:
    """List the foes, in turn order, who could strike at the mover here but not after the step."""
    side = state.fighters[mover].side
    before = state.altering(mover, at=here)
    return [
        foe
        for foe in dict.fromkeys((*state.order, *state.fighters))
        if state.fighters[foe].side != side
        and foe not in provoked
        and can_counterattack(before, foe, mover)
        and not can_counterattack(state.altering(mover, at=step), foe, mover)
    ]


def _stopped(state: FlurryState, fighter: FighterId, here: Hex, ahead: tuple[Hex, ...]) -> bool:
    """Say whether the mover was shoved, tripped, grabbed or felled, or is now blocked."""
    mover = state.fighters[fighter]
    if mover.at != here or mover.has(PRONE) or mover.has(GRABBED) or mover.out:
        return True
    ground, doors = state.ground(), state.options.layout.unlocked
    opens = ground_for(state, fighter).opens_doors
    return not ground.is_free(ahead[0]) or not all(
        ground.is_free(where) or (opens and where in doors) for where in ahead
    )
