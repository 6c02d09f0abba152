"""Shove."""

from haymaker.kernel.board import Hex
from haymaker.kernel.events import FighterMoved
from haymaker.kernel.procedures import Procedure
from haymaker.kernel.state import FighterId
from haymaker.rules.flurry.checks import attack_roll
from haymaker.rules.flurry.conditions import end_broken_grabs
from haymaker.rules.flurry.manoeuvres import Manoeuvre, resolve
from haymaker.rules.flurry.state import FlurryState, look


def can_shove(state: FlurryState, attacker: FighterId, foe: FighterId) -> bool:
    return state.reaches(attacker, foe) and any(_hexes_behind(state, attacker, foe))


def shove(attacker: FighterId, foe: FighterId) -> Procedure[None]:
    outcome = yield from attack_roll(attacker, foe, "shove")
    yield from resolve(Manoeuvre("shove", can_shove, _push_back), outcome, attacker, foe)


def _push_back(attacker: FighterId, foe: FighterId) -> Procedure[None]:
    state = yield from look()
    origin = state.fighters[attacker].at

    def as_the_crow_flies(where: Hex) -> int:
        q, r = where[0] - origin[0], where[1] - origin[1]
        return q * q + q * r + r * r

    most_directly_away = max(_hexes_behind(state, attacker, foe), key=as_the_crow_flies)
    yield FighterMoved(foe, (most_directly_away,), "shove")
    yield from end_broken_grabs()


def _hexes_behind(state: FlurryState, attacker: FighterId, foe: FighterId) -> tuple[Hex, ...]:
    return state.ground().away_from(state.fighters[attacker].at, state.fighters[foe].at)
