"""The attacks, and what they share: getting there, and turning to the target."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

from haymaker.kernel.board import Hex, bearing, distance
from haymaker.kernel.events import FighterMoved
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.prompts import Extras, Option
from haymaker.kernel.state import FighterId
from haymaker.rules.aftermath import grapple, hand_blows, kick, leaping_kick, shoot, strike, throw
from haymaker.rules.aftermath.checks import Attack
from haymaker.rules.aftermath.conditions import stop_walking
from haymaker.rules.aftermath.free_attack import riposte
from haymaker.rules.aftermath.position import LONGEST_RANGE, Matchup, Route, match_up, turn_to
from haymaker.rules.aftermath.state import AftermathState, look


class Technique(NamedTuple):
    label: str
    """Comes before the target's name."""
    routes: Callable[[Matchup], list[Route]]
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
) -> Sequence[Route]:
    """List every way to make this attack now, the usual one first."""
    if not _may_attack(state, attacker, target, armed=weapon is not None):
        return ()
    if action in WITH_A_WEAPON:
        ready = state.fighters[attacker].sheet.ready(weapon)
        return WITH_A_WEAPON[action][0](state, attacker, target, ready) if ready else ()
    return _unarmed_routes(action, match_up(state, attacker, target))


def unarmed_options(
    state: AftermathState, attacker: FighterId, targets: Sequence[FighterId]
) -> list[Option]:
    """Offer each attack with no weapon that can be made now, the plainest first."""
    by_target = [
        _options_at(target, state.fighters[target].name, match_up(state, attacker, target))
        for target in targets
        if _may_attack(state, attacker, target, armed=False)
    ]
    return [option for alike in zip(*by_target, strict=True) for option in alike if option]


def _may_attack(state: AftermathState, attacker: FighterId, target: FighterId, armed: bool) -> bool:
    one, other = state.fighters[attacker], state.fighters[target]
    if other.out or not (armed or distance(one.at, other.at) <= LONGEST_RANGE):
        return False
    return one.can_act and not state.victim_of(attacker)


@lru_cache(maxsize=4096)
def _unarmed_routes(action: str, matchup: Matchup) -> tuple[Route, ...]:
    return tuple(ATTACKS[action].routes(matchup))


@lru_cache(maxsize=2048)
def _options_at(target: FighterId, name: str, matchup: Matchup) -> tuple[Option | None, ...]:
    def option(action: str) -> Option | None:
        ends = tuple([route.end for route in _unarmed_routes(action, matchup)])
        label = f"{ATTACKS[action].label} {name}"
        offer = Option(f"{action}:{target}", label, action, target, allows=Extras(hex=ends))
        return offer if ends else None

    return tuple(map(option, ATTACKS))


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
