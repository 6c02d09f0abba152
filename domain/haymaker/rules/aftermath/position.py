"""Facing, combat moves and leaps."""

from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from msgspec import Struct

from haymaker.kernel.arms.aim import in_range
from haymaker.kernel.board import Ground, Hex, bearing, distance, neighbours
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import Fighter, FighterId
from haymaker.rules.aftermath.events import FighterTurned
from haymaker.rules.aftermath.state import PRONE, AftermathState, look
from haymaker.rules.aftermath.weapons import ZONE

LONGEST_LEAP = 2
LONGEST_RANGE = 1 + LONGEST_LEAP + 1
"""A combat move, a leap, and reach."""


class Arc(Enum):
    FRONT = "front"
    SIDE = "side"
    REAR = "rear"


_ROUND_THE_BODY = (Arc.FRONT, Arc.FRONT, Arc.SIDE, Arc.REAR, Arc.SIDE, Arc.FRONT)


class Route(NamedTuple):
    """How an attacker gets to where they strike from."""

    end: Hex
    path: tuple[Hex, ...] = ()
    leapt: int = 0


class Matchup(Struct, frozen=True, gc=False):
    """All that decides how one fighter can get at another with no weapon.

    A melee comes back to the same few again and again, so what follows from one is cached.
    """

    start: Hex
    goal: Hex
    ground: Ground
    """The board without these two."""
    able: bool
    trained: bool
    is_beast: bool
    hands_free: int
    either_in_a_hold: bool
    either_prone: bool

    def is_free(self, where: Hex) -> bool:
        return where not in (self.start, self.goal) and self.ground.is_free(where)


def match_up(state: AftermathState, attacker: FighterId, target: FighterId) -> Matchup:
    one, other = state.fighters[attacker], state.fighters[target]
    sheet, prone, in_a_hold = one.sheet, one.has(PRONE), state.in_a_hold(attacker)
    return Matchup(
        start=one.at,
        goal=other.at,
        ground=state.ground_without(attacker, target),
        able=not (one.out or prone or in_a_hold),
        trained=sheet.trained,
        is_beast=sheet.is_beast,
        hands_free=sheet.hands_free,
        either_in_a_hold=in_a_hold or state.in_a_hold(target),
        either_prone=prone or other.has(PRONE),
    )


def arc(target: Fighter, origin: Hex) -> Arc:
    if origin == target.at:
        return Arc.FRONT
    return _ROUND_THE_BODY[(bearing(target.at, origin) - target.facing) % 6]


def in_zone(state: AftermathState, guard: Fighter, where: Hex) -> bool:
    """A fighter's zone is their three front hexes. The longest weapons add the row beyond."""
    apart = distance(guard.at, where)
    if not 0 < apart <= max(ZONE.values()) or arc(guard, where) is not Arc.FRONT:
        return False
    if apart == 1 or state.rules_version == 1:
        return apart == 1
    zones = [ZONE[each.length] for each in guard.sheet.ready_weapons if not each.shoots]
    return in_range(state, guard.at, where, max(zones, default=1))


def facing_towards(fighter: Fighter, where: Hex) -> int:
    return fighter.facing if fighter.at == where else bearing(fighter.at, where)


def turn_to(fighter: FighterId, other: FighterId) -> Procedure[None]:
    fighters = (yield from look()).fighters
    facing = facing_towards(fighters[fighter], fighters[other].at)
    if facing != fighters[fighter].facing:
        yield FighterTurned(fighter, facing, other)


def combat_moves(matchup: Matchup) -> list[Route]:
    """List every way to have the target in reach after one hex or none, the shortest first."""
    start, goal = matchup.start, matchup.goal
    apart = distance(start, goal)
    routes = [Route(start)] if apart <= 1 else []
    if apart <= 2 and matchup.able:
        beside = [where for where in neighbours(start) if distance(where, goal) == 1]
        routes += [Route(where, (where,)) for where in beside if matchup.is_free(where)]
    return routes


def weapon_routes(
    state: AftermathState, attacker: FighterId, target: FighterId, reach: int
) -> list[Route]:
    """List the same for a weapon, which needs a line of sight at any distance over one."""
    start, goal = state.fighters[attacker].at, state.fighters[target].at
    if distance(start, goal) > reach + 1:
        return []
    routes = [Route(start)] if in_range(state, start, goal, reach) else []
    if state.is_able(attacker):
        steps = state.ground().steps_from(start)
        routes += [Route(step, (step,)) for step in steps if in_range(state, step, goal, reach)]
    return routes


def into_their_hex(matchup: Matchup) -> list[Route]:
    """Return the combat move that only a grapple or a throw may make. A hex holds two at most."""
    goal = matchup.goal
    if distance(matchup.start, goal) != 1 or not matchup.able:
        return []
    return [Route(goal, (goal,))] if matchup.ground.is_free(goal) else []


def leaps(matchup: Matchup) -> list[Route]:
    """List the shortest leap to each hex beside the target, shortest first."""
    shortest: dict[Hex, Route] = {}
    every = _every_leap(matchup)
    for route in sorted(every, key=lambda route: (len(route.path), -route.leapt, route)):
        shortest.setdefault(route.end, route)
    return list(shortest.values())


def _every_leap(matchup: Matchup) -> Iterator[Route]:
    start, goal = matchup.start, matchup.goal

    def is_clear(where: Hex) -> bool:
        return where != goal and matchup.ground.is_free(where)

    take_offs: dict[Hex, tuple[Hex, ...]] = {start: ()}
    take_offs.update({where: (where,) for where in neighbours(start) if is_clear(where)})
    for landing in filter(is_clear, neighbours(goal)):
        for before in neighbours(landing):
            if before in take_offs:
                yield Route(landing, (*take_offs[before], landing), 1)
            in_line = (2 * before[0] - landing[0], 2 * before[1] - landing[1])
            if in_line in take_offs and is_clear(before):
                yield Route(landing, (*take_offs[in_line], before, landing), LONGEST_LEAP)
