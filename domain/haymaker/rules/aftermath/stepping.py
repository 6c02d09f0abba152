"""Steps and walks, and the attacks that they set off."""

from haymaker.kernel.arms.aim import in_range
from haymaker.kernel.board import Hex, bearing, neighbours
from haymaker.kernel.effects import check_for_end
from haymaker.kernel.ground.moves import ground_for, move_door
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.actions import is_possible, resolve, still_in
from haymaker.rules.aftermath.attacks import EVERY_ATTACK
from haymaker.rules.aftermath.conditions import stop_walking
from haymaker.rules.aftermath.events import FighterSlowed, FighterStepped
from haymaker.rules.aftermath.free_attack import free_attack
from haymaker.rules.aftermath.position import in_zone
from haymaker.rules.aftermath.state import AftermathState, Heading, look


def can_step(state: AftermathState, fighter: FighterId) -> bool:
    around = neighbours(state.fighters[fighter].at)
    doors = state.options.layout.unlocked
    return state.is_able(fighter) and (
        any(map(state.ground().is_free, around)) or not doors.isdisjoint(around)
    )


def destinations(state: AftermathState, fighter: FighterId) -> tuple[Hex, ...]:
    """List the hexes that the fighter can reach in this Combat Turn, at one hex a phase."""
    if not state.is_able(fighter):
        return ()
    return state.ground().destinations(state.fighters[fighter].at, state.phase)


def way_ahead(state: AftermathState, fighter: FighterId, heading: Heading) -> tuple[Hex, ...]:
    """Return the hexes that are still to walk.

    An approach stops one hex short, and leaves that hex for a combat move.
    """
    if not state.is_able(fighter):
        return ()
    path = _whole_way(state, fighter, heading)
    # A step onto rough ground takes two phases, so the last phase has no time for one.
    return () if state.phase < 2 and path and path[0] in state.options.layout.rough else path


def _whole_way(state: AftermathState, fighter: FighterId, heading: Heading) -> tuple[Hex, ...]:
    walker = state.fighters[fighter]
    if heading.foe is None:
        goal = heading.hex or walker.at
        if goal in state.ground().destinations(walker.at, state.phase):
            return state.ground().path(walker.at, goal)
        return ground_for(state, fighter).path(walker.at, goal)
    foe = state.fighters[heading.foe]
    weapons = walker.sheet.ready_weapons
    reach = max([1, *[each.farthest for each in weapons if not each.shoots]])
    if foe.out or in_range(state, walker.at, foe.at, reach):
        return ()
    path = ground_for(state, fighter).approach(walker.at, foe.at, reach)
    arrives = path and in_range(state, path[-1], foe.at, reach)
    return path[:-1] if arrives and path[-1] not in state.options.layout.shut else path


def step(fighter: FighterId, heading: Heading) -> Procedure[None]:
    """Take the first step of the way ahead."""
    state = yield from look()
    here, (there, *rest) = state.fighters[fighter].at, way_ahead(state, fighter, heading)
    if there in state.options.layout.shut:
        yield from move_door(fighter, there)
        return

    def way_is_clear(now: AftermathState) -> bool:
        unmoved = now.fighters[fighter].at == here
        return unmoved and now.is_able(fighter) and now.ground().is_free(there)

    for attacker in state.in_order():
        state = yield from look()
        if _would_lose_target(state, attacker, fighter, there) and way_is_clear(state):
            rest = []
            yield from resolve(attacker, early=True)
    state = yield from look()
    if not way_is_clear(state):
        yield from stop_walking(fighter, "blocked")
        return
    guards = [foe for foe in state.in_order() if _enters_zone(state, fighter, foe, there)]
    walks_on = heading if rest and not guards else None
    yield FighterStepped(fighter, (there,), "step", bearing(here, there), walks_on)
    if there in state.options.layout.rough:
        yield FighterSlowed(fighter)
    for guard in guards:
        yield from free_attack(guard, fighter, "zone_entered")
    yield from check_for_end(still_in)


def _would_lose_target(
    state: AftermathState, attacker: FighterId, mover: FighterId, there: Hex
) -> bool:
    declared = state.fighters[attacker].declared
    if declared is None or declared.action not in EVERY_ATTACK or declared.target != mover:
        return False
    afterwards = state.altering(mover, at=there)
    return is_possible(state, attacker, declared) and not is_possible(
        afterwards, attacker, declared
    )


def _enters_zone(state: AftermathState, fighter: FighterId, foe: FighterId, there: Hex) -> bool:
    mover, guard = state.fighters[fighter], state.fighters[foe]
    if guard.side == mover.side:
        return False
    entering = in_zone(state, guard, there) and not in_zone(state, guard, mover.at)
    return entering and state.is_able(foe)
