"""A board of one-metre hexes in axial coordinates. Ties go to the lowest q, then r."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

Hex = tuple[int, int]

CENTRE: Hex = (0, 0)
DIRECTIONS: tuple[Hex, ...] = ((1, 0), (1, -1), (0, -1), (-1, 0), (-1, 1), (0, 1))
"""A facing is an index into this. Each is 60 degrees on from the last."""

_LOWEST_FIRST = sorted(DIRECTIONS)


@lru_cache(maxsize=4096)
def distance(a: Hex, b: Hex) -> int:
    q, r = a[0] - b[0], a[1] - b[1]
    return (abs(q) + abs(r) + abs(q + r)) // 2


def neighbour(of: Hex, direction: int, steps: int = 1) -> Hex:
    q, r = DIRECTIONS[direction % 6]
    return (of[0] + q * steps, of[1] + r * steps)


def neighbours(of: Hex) -> list[Hex]:
    return [(of[0] + q, of[1] + r) for q, r in _LOWEST_FIRST]


def around(centre: Hex, radius: int) -> Iterator[Hex]:
    for q in range(-radius, radius + 1):
        for r in range(max(-radius, -q - radius), min(radius, radius - q) + 1):
            yield (centre[0] + q, centre[1] + r)


def bearing(start: Hex, goal: Hex) -> int:
    """The direction that points most directly from one hex to another."""
    q, r = goal[0] - start[0], goal[1] - start[1]

    def alignment(step: Hex) -> int:
        return q * step[0] + r * step[1] + (q + r) * (step[0] + step[1])

    return DIRECTIONS.index(max(_LOWEST_FIRST, key=alignment))


def show(where: Hex) -> str:
    return f"[{where[0]}, {where[1]}]"


class Ground(NamedTuple):
    """The board as someone who wants to move finds it."""

    radius: int
    taken: frozenset[Hex]
    """Hexes that are blocked, or where someone stands."""

    def is_free(self, where: Hex) -> bool:
        return where not in self.taken and distance(CENTRE, where) <= self.radius

    def away_from(self, origin: Hex, start: Hex) -> tuple[Hex, ...]:
        """The free hexes next to `start` that lie further from `origin`."""
        return _away_from(self, origin, start)

    def nearest_free(self, to: Hex) -> Hex | None:
        if self.is_free(to):
            return to
        free = (where for where in around(CENTRE, self.radius) if where not in self.taken)
        return min(free, key=lambda where: distance(where, to), default=None)

    def destinations(self, start: Hex, steps: int) -> tuple[Hex, ...]:
        return _destinations(self, start, steps)

    def path(self, start: Hex, goal: Hex) -> tuple[Hex, ...]:
        """A shortest free path, without its start; empty if there is none."""
        return _paths(self, start, distance(start, goal)).get(goal) or self._all(start).get(
            goal, ()
        )

    def approach(self, start: Hex, target: Hex, within: int) -> tuple[Hex, ...]:
        """A shortest path to within so many hexes of the target, or as near as can be got."""
        paths = self._all(start)
        goals = [where for where in around(target, within) if where in paths]
        if goals:
            return paths[min(goals, key=lambda where: len(paths[where]))]
        return paths[min(paths, key=lambda h: (distance(h, target), len(paths[h]), h))]

    def _all(self, start: Hex) -> Mapping[Hex, tuple[Hex, ...]]:
        return _paths(self, start, None)


@lru_cache(maxsize=1024)
def _away_from(ground: Ground, origin: Hex, start: Hex) -> tuple[Hex, ...]:
    apart = distance(origin, start)
    return tuple(h for h in neighbours(start) if distance(origin, h) > apart and ground.is_free(h))


@lru_cache(maxsize=1024)
def _destinations(ground: Ground, start: Hex, steps: int) -> tuple[Hex, ...]:
    return tuple(sorted(where for where in _paths(ground, start, steps) if where != start))


@lru_cache(maxsize=64)
def _paths(ground: Ground, start: Hex, steps: int | None) -> Mapping[Hex, tuple[Hex, ...]]:
    free = set(_hexes(ground.radius) - ground.taken - {start})
    paths: dict[Hex, tuple[Hex, ...]] = {start: ()}
    queue = [start]
    for here in queue:
        path = paths[here]
        if len(path) == steps:
            break
        for q, r in _LOWEST_FIRST:
            step = (here[0] + q, here[1] + r)
            if step in free:
                free.remove(step)
                paths[step] = (*path, step)
                queue.append(step)
    return paths


@lru_cache(maxsize=32)
def _hexes(radius: int) -> frozenset[Hex]:
    return frozenset(around(CENTRE, radius))
