"""The hexes that lie between two others, on the straight line from centre to centre."""

from fractions import Fraction
from functools import lru_cache

from haymaker.kernel.hexes import CENTRE, Hex, distance, neighbours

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
    stretches: dict[tuple[Fraction, Fraction], Crossing] = {}
    for where in sorted(near - {CENTRE, goal}):
        if stretch := _stretch_inside(where, goal):
            stretches[stretch] = (*stretches.get(stretch, ()), where)
    return tuple([stretches[stretch] for stretch in sorted(stretches)])


def _stretch_inside(where: Hex, goal: Hex) -> tuple[Fraction, Fraction] | None:
    """Find the part of the line, from 0 at its start to 1 at its end, that lies in or on a hex."""
    first, last = Fraction(0), Fraction(1)
    # A hex is the points within 1 of its centre along each of these three axes.
    for along, centre in zip(_axes(goal), _axes(where), strict=True):
        if along:
            low, high = sorted((Fraction(centre - 1, along), Fraction(centre + 1, along)))
            first, last = max(first, low), min(last, high)
        elif abs(centre) > 1:
            return None
    return (first, last) if first < last else None


def _axes(where: Hex) -> tuple[int, int, int]:
    q, r = where
    return (q - r, q + 2 * r, 2 * q + r)
