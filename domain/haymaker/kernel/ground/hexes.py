"""The geometry of one-metre hexes, in axial coordinates. Ties go to the lowest q, then r."""

from collections.abc import Iterator
from functools import lru_cache

Hex = tuple[int, int]

CENTRE: Hex = (0, 0)
DIRECTIONS: tuple[Hex, ...] = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))
"""A facing is an index into this. Each is 60 degrees on from the last."""

LOWEST_FIRST = sorted(DIRECTIONS)


@lru_cache(maxsize=4096)
def distance(a: Hex, b: Hex) -> int:
    q, r = a[0] - b[0], a[1] - b[1]
    return (abs(q) + abs(r) + abs(q + r)) // 2


def neighbour(of: Hex, direction: int, steps: int = 1) -> Hex:
    q, r = DIRECTIONS[direction % 6]
    return (of[0] + q * steps, of[1] + r * steps)


def neighbours(of: Hex) -> list[Hex]:
    return [(of[0] + q, of[1] + r) for q, r in LOWEST_FIRST]


def around(centre: Hex, radius: int) -> Iterator[Hex]:
    for q in range(-radius, radius + 1):
        for r in range(max(-radius, -q - radius), min(radius, radius - q) + 1):
            yield (centre[0] + q, centre[1] + r)


@lru_cache(maxsize=4096)
def bearing(start: Hex, goal: Hex) -> int:
    """Return the direction that points most directly from one hex to another."""
    q, r = goal[0] - start[0], goal[1] - start[1]

    def alignment(step: Hex) -> int:
        return q * step[0] + r * step[1] + (q + r) * (step[0] + step[1])

    return DIRECTIONS.index(max(LOWEST_FIRST, key=alignment))


def show(where: Hex) -> str:
    return f"[{where[0]}, {where[1]}]"
