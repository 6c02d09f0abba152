"""Steps and walks, and the attacks that they set off."""

from haymaker.kernel.board import Hex, bearing, distance, neighbours
from haymaker.kernel.effects import check_for_end
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath.actions import is_possible, resolve, still_in
from haymaker.rules.aftermath.attacks import ATTACKS
from haymaker.rules.aftermath.conditions import stop_walking
from haymaker.rules.aftermath.events import FighterStepped
from haymaker.rules.aftermath.free_attack import free_attack
from haymaker.rules.aftermath.position import in_zone
from haymaker.rules.aftermath.state import AftermathState, Heading, look


def can_step(state: AftermathState, fighter: FighterId) -> bool:
    around = neighbours(state.fighters[fighter].at)
    return state.is_able(fighter) and any(map(state.ground().is_free, around))


def destinations(state: AftermathState, fighter: FighterId) -> tuple[Hex, ...]:
    """As far as a hex a phase takes them in what is left of the Combat Turn."""
    if not state.is_able(fighter):
        return ()
    return state.ground().destinations(state.fighters[fighter].at, state.phase)


def way_ahead(state: AftermathState, fighter: FighterId, heading: Heading) -> tuple[Hex, ...]:
    """An approach stops one hex short, and leaves that hex for a combat move."""
    if not state.is_able(fighter):
        return ()
    start = state.fighters[fighter].at
    if heading.foe is None:
        return state.ground().path(start, heading.hex or start)
    foe = state.fighters[heading.foe]
    if foe.out or distance(start, foe.at) <= 1:
        return ()
    path = state.ground().approach(start, foe.at, 1)
    return path[:-1] if path and distance(path[-1], foe.at) == 1 else path


def step(fighter: FighterId, heading: Heading) -> Procedure[None]:
    """Take the first step of the way ahead."""
    state = yield from look()
    here, (there, *rest) = state.fighters[fighter].at, way_ahead(state, fighter, heading)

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
    for guard in guards:
        yield from free_attack(guard, fighter, "zone_entered")
    yield from check_for_end(still_in)


def _would_lose_target(
    state: AftermathState, attacker: FighterId, mover: FighterId, there: Hex
) -> bool:
    declared = state.fighters[attacker].declared
    if declared is None or declared.action not in ATTACKS or declared.target != mover:
        return False
    afterwards = state.altering(mover, at=there)
    return is_possible(state, attacker, declared) and not is_possible(
        afterwards, attacker, declared
    )


def _enters_zone(state: AftermathState, fighter: FighterId, foe: FighterId, there: Hex) -> bool:
    mover, guard = state.fighters[fighter], state.fighters[foe]
    entering = in_zone(guard, there) and not in_zone(guard, mover.at)
    return entering and guard.side != mover.side and state.is_able(foe)
