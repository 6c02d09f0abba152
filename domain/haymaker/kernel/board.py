"""Models the board, and finds the ways across it. Ties go to the lowest q, then r."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from haymaker.kernel.ground.hexes import (
    CENTRE,
    DIRECTIONS,
    Hex,
    around,
    bearing,
    distance,
    neighbour,
    neighbours,
    show,
)
from haymaker.kernel.ground.terrain import BARE, Layout

__all__ = [
    "CENTRE", "DIRECTIONS", "Ground", "Hex", "Path", "around", "bearing", "distance", "neighbour",
    "neighbours", "show",
]  # fmt: skip

Path = tuple[Hex, ...]
"""The hexes entered, in order."""


class Ground(NamedTuple):
    """The board as someone who wants to move finds it."""

    radius: int
    taken: frozenset[Hex]
    """Hexes that are blocked, or where someone stands."""
    layout: Layout = BARE
    opens_doors: bool = False
    """Paths may lead through doors that are shut but not locked."""

    def is_free(self, where: Hex) -> bool:
        if where in self.taken or where in self.layout.solid:
            return False
        return distance(CENTRE, where) <= self.radius

    def steps_from(self, start: Hex) -> list[Hex]:
        return [where for where in neighbours(start) if self.is_free(where)]

    def away_from(self, origin: Hex, start: Hex) -> tuple[Hex, ...]:
        """Give the free hexes next to `start` that lie further from `origin`."""
        return _away_from(self, origin, start)

    def nearest_free(self, to: Hex) -> Hex | None:
        """Find the nearest free hex, on this side of any wall if there is one."""
        if self.is_free(to):
            return to
        layout = self.layout
        in_room = filter(self.is_free, _nearest_first(self.radius, to, layout))
        in_sight = next((where for where in in_room if layout.sees(to, where)), None)
        return in_sight or next(filter(self.is_free, _nearest_first(self.radius, to, BARE)), None)

    def destinations(self, start: Hex, steps: int) -> tuple[Hex, ...]:
        """Give the hexes that can be reached for so much movement."""
        return _destinations(self, start, steps)

    def path(self, start: Hex, goal: Hex) -> Path:
        """Find a cheapest free path. It is empty if there is none."""
        nearby = _paths(self, start, distance(start, goal))
        return nearby.get(goal) or self.paths(start).get(goal, ())

    def paths(self, start: Hex) -> Mapping[Hex, Path]:
        """Give a cheapest path to each hex that can be reached, the cheapest first."""
        return _paths(self, start, None)

    def approach(self, start: Hex, target: Hex, within: int) -> Path:
        """Find a cheapest path to within so many hexes of the target, and in sight of it.

        If there is none, it leads as near as can be got.
        """
        paths = self.paths(start)
        if (path := self._into_range(paths, target, within)) is not None:
            return path
        if self.layout is not BARE:
            # The way may be barred only by a crowd, and then the place to wait is in the queue.
            deserted = self._replace(taken=frozenset({target}))
            if way := self._into_range(deserted.paths(start), target, within):
                return next((paths[where] for where in reversed(way) if where in paths), ())
        return paths[min(paths, key=lambda h: (distance(h, target), len(paths[h]), h))]

    def _into_range(self, paths: Mapping[Hex, Path], target: Hex, within: int) -> Path | None:
        layout = self.layout
        goals = [h for h in around(target, within) if h in paths and layout.sees(h, target)]
        return min(map(paths.__getitem__, goals), key=layout.cost, default=None)


@lru_cache(maxsize=32)
def _nearest_first(radius: int, to: Hex, layout: Layout) -> list[Hex]:
    """List the board's hexes by their distance from one, less any that walls shut off from it."""
    if not layout.opaque or distance(CENTRE, to) > radius:
        return sorted(around(CENTRE, radius), key=lambda where: distance(where, to))
    # A line of sight may run along the outside of the board's edge.
    shut_off, found = set(around(CENTRE, radius + 1)) - layout.opaque - {to}, [to]
    for here in found:
        beside = shut_off.intersection(neighbours(here))
        shut_off -= beside
        found += beside
    return [where for where in _nearest_first(radius, to, BARE) if where not in shut_off]


@lru_cache(maxsize=1024)
def _away_from(ground: Ground, origin: Hex, start: Hex) -> tuple[Hex, ...]:
    apart = distance(origin, start)
    return tuple(h for h in neighbours(start) if distance(origin, h) > apart and ground.is_free(h))


@lru_cache(maxsize=1024)
def _destinations(ground: Ground, start: Hex, steps: int) -> tuple[Hex, ...]:
    return tuple(sorted(where for where in _paths(ground, start, steps) if where != start))


@lru_cache(maxsize=64)
def _paths(ground: Ground, start: Hex, steps: int | None) -> Mapping[Hex, Path]:
    layout = ground.layout
    free = set(_open_hexes(ground.radius, layout, ground.opens_doors))
    free.difference_update(ground.taken, [start])
    paths: dict[Hex, Path] = {}
    slow = layout.slow
    # What can be reached at this cost, at one more, and at two more.
    now: list[tuple[Hex, Path]] = [(start, ())]
    soon: list[tuple[Hex, Path]] = []
    spent = 0
    while now or soon:
        paths.update(now)
        if spent == steps:
            break
        later: list[tuple[Hex, Path]] = []
        for here, path in now:
            for step in _beside(here):
                if step in free:
                    free.remove(step)
                    (later if step in slow else soon).append((step, (*path, step)))
        now, soon, spent = soon, later, spent + 1
    return paths


@lru_cache(maxsize=4096)
def _beside(where: Hex) -> tuple[Hex, ...]:
    return tuple(neighbours(where))


@lru_cache(maxsize=64)
def _open_hexes(radius: int, layout: Layout, opens_doors: bool) -> frozenset[Hex]:
    closed = layout.solid - layout.unlocked if opens_doors else layout.solid
    return frozenset(around(CENTRE, radius)) - closed
