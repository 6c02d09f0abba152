"""The attacks, and what they share: getting there, and turning to the target."""

from collections.abc import Callable
from typing import NamedTuple

from haymaker.kernel.board import Hex, bearing, distance
from haymaker.kernel.events import FighterMoved
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath import grapple, hand_blows, kick, leaping_kick, shoot, strike, throw
from haymaker.rules.aftermath.checks import Attack
from haymaker.rules.aftermath.conditions import stop_walking
from haymaker.rules.aftermath.free_attack import riposte
from haymaker.rules.aftermath.position import LONGEST_RANGE, Route, turn_to
from haymaker.rules.aftermath.state import AftermathState, look


class Technique(NamedTuple):
    label: str
    """Comes before the target's name."""
    routes: Callable[[AftermathState, FighterId, FighterId], list[Route]]
    resolve: Callable[[Attack], Procedure[None]]


ATTACKS = {
    "hand_blows": Technique("Hand blows at", hand_blows.routes, hand_blows.hand_blows),
    "kick": Technique("Kick", kick.routes, kick.kick),
    "leaping_kick": Technique("Leaping kick at", leaping_kick.routes, leaping_kick.leaping_kick),
    "grapple": Technique("Grapple", grapple.routes, grapple.grapple),
    "throw": Technique("Throw", throw.routes, throw.throw),
}
"""Those made with no weapon, the plainest first."""

WITH_A_WEAPON = {"strike": (strike.routes, strike.strike), "shoot": (shoot.routes, shoot.shoot)}
EVERY_ATTACK = (*ATTACKS, *WITH_A_WEAPON)


def routes(
    state: AftermathState,
    attacker: FighterId,
    action: str,
    target: FighterId,
    weapon: str | None = None,
) -> list[Route]:
    """Every way to make this attack now, the usual one first; empty if it cannot be made."""
    one, other = state.fighters[attacker], state.fighters[target]
    if (weapon is None and distance(one.at, other.at) > LONGEST_RANGE) or other.out:
        return []
    if not one.can_act or state.victim_of(attacker):
        return []
    if action in WITH_A_WEAPON:
        ready = one.sheet.ready(weapon)
        return WITH_A_WEAPON[action][0](state, attacker, target, ready) if ready else []
    return ATTACKS[action].routes(state, attacker, target)


def resolve_attack(
    attacker: FighterId,
    action: str,
    target: FighterId,
    end: Hex | None = None,
    weapon: str | None = None,
) -> Procedure[None]:
    """Make one whole attack now, whatever the phase. If it cannot be made, nothing happens.

    `end` is where its combat move or leap should end: the attacker's own hex for no combat move.
    Without it, or if that hex can no longer be had, the usual route is taken.
    """
    state = yield from look()
    possible = routes(state, attacker, action, target, weapon)
    if not possible:
        return
    route = next((each for each in possible if each.end == end), possible[0])
    origin, goal = state.fighters[attacker].at, state.fighters[target].at
    if route.path:
        facing = (
            None if origin == goal else bearing(origin if route.end == goal else route.end, goal)
        )
        yield FighterMoved(attacker, route.path, "leap" if route.leapt else "combat_move", facing)
    else:
        yield from turn_to(attacker, target)
    yield from stop_walking(target, "attacked")
    resolve = WITH_A_WEAPON[action][1] if weapon else ATTACKS[action].resolve
    yield from resolve(Attack(action, attacker, target, origin, route.end, route.leapt, weapon))
    yield from riposte(target, attacker)
