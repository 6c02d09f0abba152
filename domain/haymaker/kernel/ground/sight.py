"""Finds the hexes that lie between two others, on the straight line from centre to centre."""

from functools import lru_cache
from math import lcm

from haymaker.kernel.ground.hexes import CENTRE, Hex, distance, neighbours

Crossing = tuple[Hex, ...]
"""One hex that a line goes through, or the two between which it exactly runs."""


def crossings(start: Hex, goal: Hex) -> list[Crossing]:
    """List what a line passes, nearest first. Touching a hex's corner does not count."""
    q, r = start
    return [
        tuple([(q + dq, r + dr) for dq, dr in crossing])
        for crossing in _from_the_centre((goal[0] - q, goal[1] - r))
    ]


@lru_cache(maxsize=8192)
def _from_the_centre(goal: Hex) -> tuple[Crossing, ...]:
    steps = distance(CENTRE, goal)
    near = {
        where
        for step in range(1, steps)
        for point in [(round(goal[0] * step / steps), round(goal[1] * step / steps))]
        for where in (point, *neighbours(point))
    }
    line = _axes(goal)
    length = lcm(*filter(None, line))
    stretches: dict[tuple[int, int], Crossing] = {}
    for where in sorted(near - {CENTRE, goal}):
        if stretch := _stretch_inside(where, line, length):
            stretches[stretch] = (*stretches.get(stretch, ()), where)
    return tuple([stretches[stretch] for stretch in sorted(stretches)])


def _stretch_inside(where: Hex, line: tuple[int, int, int], length: int) -> tuple[int, int] | None:
    """Find the part of the line that lies in or on a hex. Its `length` keeps every number whole."""
    first, last = 0, length
    # A hex is the points within 1 of its centre along each of these three axes.
    for along, centre in zip(line, _axes(where), strict=True):
        if along:
            step = length // along
            middle, half = centre * step, abs(step)
            first, last = max(first, middle - half), min(last, middle + half)
        elif abs(centre) > 1:
            return None
    return (first, last) if first < last else None


def _axes(where: Hex) -> tuple[int, int, int]:
    q, r = where
    return (q - r, q + 2 * r, 2 * q + r)
