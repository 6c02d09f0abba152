"""Places the fighters whose encounter gives them no hex."""

from collections.abc import Iterable
from functools import lru_cache

from haymaker.kernel.board import CENTRE, Ground, Hex, around, bearing, distance, neighbour

_FURTHER_SIDES = (2, 5, 1, 4, 3, 0)
_FURTHER_SIDES_AT = 3


def place(ground: Ground, side: int) -> Hex | None:
    """Find a hex. The first two sides form facing lines, and others gather a little way off."""
    if side >= 2:
        direction = _FURTHER_SIDES[(side - 2) % 6]
        return ground.nearest_free(neighbour(CENTRE, direction, _FURTHER_SIDES_AT))
    return next(filter(ground.is_free, _front_first(ground.radius, side)), None)


@lru_cache(maxsize=16)
def _front_first(radius: int, side: int) -> list[Hex]:
    def rank(where: Hex) -> tuple[bool, int, int, int]:
        q, r = where
        lines_back = -q if side == 0 else q - 1
        return (lines_back < 0, abs(lines_back), abs(r), -r)

    return sorted(around(CENTRE, radius), key=rank)


def face(at: Hex, side: int, foes: Iterable[Hex]) -> int:
    """Return the facing towards the nearest foe; of equals, the one across the line."""
    ahead = neighbour(at, 0 if side == 0 else 3) if side < 2 else CENTRE
    nearest = min(foes, key=lambda foe: (distance(at, foe), foe != ahead, foe), default=ahead)
    return bearing(at, nearest)
