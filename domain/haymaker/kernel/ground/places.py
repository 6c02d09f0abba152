"""Places in words, such as "behind the bar" or "two metres from Marla"."""

from collections.abc import Iterable

from haymaker.kernel.ground.hexes import Hex, distance, neighbours
from haymaker.kernel.ground.terrain import Feature, Layout
from haymaker.kernel.state import Fighter, FighterId, State

_NUMBERS = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
_UNLABELLED = {
    "wall": "the wall",
    "obstacle": "an obstacle",
    "door": "the door",
    "rough": "rough ground",
    "exit": "the exit",
}
_ON = {"door": "in", "rough": "on", "exit": "at"}
_DETERMINERS = ("the", "a", "an", "some")


def metres(hexes: int) -> str:
    number = _NUMBERS[hexes] if hexes < len(_NUMBERS) else str(hexes)
    return f"{number} {'metre' if hexes == 1 else 'metres'}"


def called(feature: Feature) -> str:
    """Name a feature as it stands in a sentence: "bar" is "the bar"."""
    if feature.label is None:
        return _UNLABELLED[feature.kind]
    first, _, rest = feature.label.partition(" ")
    if rest and first.lower() in _DETERMINERS:
        return f"{first.lower()} {rest}"
    return feature.label if first.endswith(("'s", "\u2019s")) else f"the {feature.label}"


def what_is_at(state: State, where: Hex) -> str:
    """Name the terrain on a hex, or else whoever stands there."""
    if feature := state.options.layout.at.get(where):
        return called(feature)
    standing = (each.name for each in state.fighters.values() if each.at == where and not each.out)
    return next(standing, _UNLABELLED["obstacle"])


def place(state: State, where: Hex, fighter: FighterId | None = None) -> str | None:
    """Describe a hex by the terrain there, or else by the nearest fighter other than this one."""
    layout = state.options.layout
    others = [each for each in state.fighters.values() if each.id != fighter and not each.out]
    side = state.fighters[fighter].side if fighter in state.fighters and fighter else None
    foe = _nearest((each for each in others if each.side != side), where)
    by_terrain = _by_terrain(layout, where, foe)
    other = foe if foe and distance(foe.at, where) <= 1 else _nearest(others, where)
    if other is None:
        return by_terrain
    apart = distance(other.at, where)
    by_fighter = f"beside {other.name}" if apart <= 1 else f"{metres(apart)} from {other.name}"
    return f"{by_terrain}, {by_fighter}" if by_terrain else by_fighter


def _nearest(fighters: Iterable[Fighter], where: Hex) -> Fighter | None:
    return min(fighters, key=lambda each: distance(each.at, where), default=None)


def _by_terrain(layout: Layout, where: Hex, foe: Fighter | None) -> str | None:
    if here := layout.at.get(where):
        return f"{_ON.get(here.kind, 'at')} {called(here)}"
    beside = [layout.at[each] for each in neighbours(where) if each in layout.at]
    landmarks = [each for each in beside if each.label or each.kind in ("door", "exit")]
    if not landmarks:
        return None
    between = layout.cover(foe.at, where) if foe else None
    if between in layout.at and between and layout.at[between] in landmarks:
        return f"behind {called(layout.at[between])}"
    return f"by {called(landmarks[0])}"
