"""Whom a weapon can hit from where its bearer stands, and if not, why."""

from msgspec import Struct

from haymaker.kernel.arms.handling import is_loaded
from haymaker.kernel.arms.weapon import Weapon
from haymaker.kernel.board import CENTRE, Hex, around, distance
from haymaker.kernel.ground.places import metres, what_is_at
from haymaker.kernel.state import Fighter, FighterId, State


class Aim(Struct, frozen=True):
    """How one target stands to one weapon."""

    distance: int
    prevented: str | None
    """Why they cannot be hit from here, or null if they can."""
    cover: str | None
    """What gives them cover from a shot."""


class WeaponReach(Struct, frozen=True):
    weapon: str
    ready: bool
    hexes: list[Hex]
    """Those in its reach or range, and in sight."""
    covered: list[Hex]
    """Of those, the ones that have cover."""
    targets: dict[FighterId, Aim]


def in_range(state: State, start: Hex, goal: Hex, hexes: int) -> bool:
    apart = distance(start, goal)
    return apart <= 1 or (apart <= hexes and state.options.layout.sees(start, goal))


def cover(state: State, shooter: FighterId, goal: Hex, start: Hex | None = None) -> Hex | None:
    """Find the obstacle or third fighter that a shot at this hex must pass."""
    bystanders = {
        each.at for each in state.fighters.values() if not each.out and each.id != shooter
    }
    return state.options.layout.cover(start or state.fighters[shooter].at, goal, bystanders)


def reach_of(state: State, fighter: FighterId) -> list[WeaponReach]:
    """Lay out what each of a fighter's weapons could hit, whether it is in hand or not."""
    bearer, layout = state.fighters[fighter], state.options.layout
    board = [h for h in around(CENTRE, state.options.board_radius) if h not in layout.solid]
    found = []
    for weapon in bearer.sheet.arms:
        farthest = bearer.sheet.farthest(weapon)
        near = [h for h in board if 0 < distance(bearer.at, h) <= farthest]
        hexes = [h for h in near if layout.sees(bearer.at, h)]
        covered = [h for h in hexes if weapon.shoots and cover(state, fighter, h)]
        targets = {
            t: _aim(state, bearer, weapon, state.fighters[t]) for t in state.targets(fighter)
        }
        ready = bool(bearer.sheet.ready(weapon.name))
        found.append(WeaponReach(weapon.name, ready, hexes, covered, targets))
    return found


def _aim(state: State, bearer: Fighter, weapon: Weapon, target: Fighter) -> Aim:
    apart, farthest = distance(bearer.at, target.at), bearer.sheet.farthest(weapon)
    if wall := state.options.layout.blocker(bearer.at, target.at):
        return Aim(apart, f"{target.name} is out of sight behind {what_is_at(state, wall)}.", None)
    prevented = None
    if apart > farthest:
        limit = f"{weapon.name} {'carries' if weapon.shoots else 'reaches'} {metres(farthest)}"
        prevented = f"{target.name} is {metres(apart)} away, and {limit}."
    elif not bearer.sheet.ready(weapon.name):
        prevented = f"{weapon.name} is not in hand."
    elif not is_loaded(bearer, weapon):
        prevented = f"{weapon.name} must be reloaded."
    shelter = cover(state, bearer.id, target.at) if weapon.shoots else None
    return Aim(apart, prevented, shelter and what_is_at(state, shelter))
