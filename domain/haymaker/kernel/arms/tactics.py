"""How a sensible bot handles weapons and ground, in any rule set."""

from collections.abc import Callable, Iterable
from typing import Any

from msgspec.structs import replace

from haymaker.kernel.arms.aim import cover, in_range
from haymaker.kernel.arms.handling import is_loaded
from haymaker.kernel.board import Hex, distance
from haymaker.kernel.ground.moves import ground_for
from haymaker.kernel.menu import Menu
from haymaker.kernel.prompts import Option
from haymaker.kernel.state import Fighter, State

Worth = Callable[[Any], float]
"""Roughly the damage to expect from a weapon."""

_AT_HAND = 3
"""A foe so few hexes away is worth waiting by, when there is no getting nearer."""


def foes_of(state: State, own: Fighter) -> list[Fighter]:
    """List the foes who are still in the fight, the nearest first."""
    foes = [each for each in state.fighters.values() if each.side != own.side and not each.out]
    return sorted(foes, key=lambda foe: distance(own.at, foe.at))


def best_attack(menu: Menu, own: Fighter, action: str, worth: Worth) -> Option | None:
    """Strike the weakest foe, or shoot the nearest, with the best weapon that can."""
    aimed = menu.at_nearest(action) if action == "shoot" else menu.at_weakest(action)
    alike = [o for o in menu.options if aimed and (o.action, o.target) == (action, aimed.target)]
    return max(alike, key=lambda option: worth(own.sheet.armed(option.weapon or "")), default=None)


def close_in(state: State, menu: Menu) -> Option | None:
    """Approach the foe who is the shortest walk away.

    On a map the nearest may be walled in, or another may be nearer halfway there, and a bot that
    went by distance would pace to and fro for ever.
    """
    offered = {option.target: option for option in menu.options if option.action == "approach"}
    layout, own = state.options.layout, state.fighters[menu.fighter]
    if not (layout.features and offered):
        return menu.at_nearest("approach")
    paths = ground_for(state, own.id)._replace(taken=frozenset()).paths(own.at)
    reachable = [foe for foe in foes_of(state, own) if foe.at in paths]
    for foe in sorted(reachable, key=lambda foe: layout.cost(paths[foe.at])):
        if foe.id in offered or len(paths[foe.at]) <= _AT_HAND:
            return offered.get(foe.id)
    return None if reachable else menu.at_nearest("approach")


def rearm(
    state: State, menu: Menu, own: Fighter, worth: Worth, only_own: bool = False
) -> Option | None:
    """Get a weapon that suits the distance ready: draw one, reload one or pick one up.

    With a foe at hand that is one that strikes, and otherwise one that shoots, if there is one.
    With `only_own`, what others have dropped is left lying.
    """
    sheet, foes = own.sheet, foes_of(state, own)
    if not foes or not (sheet.arms or state.lying):
        return None
    close = distance(own.at, foes[0].at) <= 1
    suited = [each for each in sheet.arms if each.shoots != close]
    if close and suited and any(not each.shoots for each in sheet.ready_weapons):
        return None
    wanted = suited or ([] if close else list(sheet.arms))
    if any(sheet.ready(each.name) and is_loaded(own, each) for each in wanted):
        return None
    for action in ("reload", "ready"):
        for weapon in sorted(wanted, key=worth, reverse=True):
            for option in menu.options:
                if (option.action, option.weapon) == (action, weapon.name):
                    return option
    if any(each.hands for each in sheet.arms):
        return None
    items = {each.item for each in state.lying if each.by == own.id or not only_own}
    return next((option for option in menu.options if option.item in items), None)


def firing_position(
    state: State, menu: Menu, own: Fighter, threat: int, most: int | None = None
) -> Option | None:
    """Move a shooter to where they can see a foe, out of a charge of `threat` hexes, in cover.

    `most` limits the hexes that they may go.
    """
    weapons = [each for each in own.sheet.ready_weapons if each.shoots and is_loaded(own, each)]
    move, foes = menu.with_a_hex("move"), foes_of(state, own)[:3]
    if not (weapons and foes and move and move.needs and move.needs.hex):
        return None
    weapon = max(weapons, key=lambda each: each.range)
    under_fire = [foe for foe in foes if any(each.shoots for each in _weapons_seen(foe))]

    def merit(where: Hex) -> tuple[bool, bool, int, bool]:
        seen = [foe for foe in foes if in_range(state, where, foe.at, weapon.farthest)]
        near = any(distance(where, foe.at) <= weapon.range for foe in seen)
        room = min(threat + 1, *(distance(where, foe.at) for foe in foes))
        sheltered = [bool(cover(state, own.id, foe.at, where)) for foe in under_fire or seen]
        # Cover spoils a shot both ways, so it is worth having only against another shooter.
        return (bool(seen), near, room, any(sheltered) if under_fire else not all(sheltered))

    nearest_first = sorted(move.needs.hex, key=lambda where: distance(own.at, where))
    near_enough = [h for h in nearest_first if most is None or distance(own.at, h) <= most]
    best = max(near_enough, key=merit, default=own.at)
    return replace(move, place=best) if merit(best)[0] and merit(best) > merit(own.at) else None


def _weapons_seen(foe: Fighter) -> Iterable[Any]:
    return foe.known_sheet.ready_weapons if foe.known_sheet else ()
