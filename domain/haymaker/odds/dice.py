"""The exact chance of each total of a roll, without going through its faces."""

from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate
from math import comb
from typing import Any, TypeVar

from haymaker.kernel.rolls import Roll

K = TypeVar("K", bound=Hashable)


def chances_of(roll: Roll[Any], reading: Callable[[int], K]) -> dict[K, Fraction]:
    """The chance of each thing that can be read from the roll's total, lowest total first."""
    ways: dict[K, int] = {}
    for kept_sum, count in _ways(roll.dice, roll.sides, roll.count, roll.favour >= 0).items():
        read = reading(roll.total(kept_sum))
        ways[read] = ways.get(read, 0) + count
    every = roll.sides**roll.dice
    return {read: Fraction(count, every) for read, count in ways.items()}


@lru_cache(maxsize=256)
def _ways(dice: int, sides: int, keep: int, highest: bool) -> Mapping[int, int]:
    """How many throws give each sum of the kept dice.

    Throws are counted by their lowest kept face, and by how many dice show more than it.
    """
    if not highest:
        mirrored = _ways(dice, sides, keep, True)
        return {keep * (sides + 1) - kept: mirrored[kept] for kept in reversed(list(mirrored))}
    ways = [0] * (keep * sides + 1)
    for lowest in range(1, sides + 1):
        excess = [1]
        for above in range(keep):
            rest, dropped = dice - above, dice - keep
            below = sum(comb(rest, under) * (lowest - 1) ** under for under in range(dropped + 1))
            placings = comb(dice, above) * below
            for extra, count in enumerate(excess):
                ways[keep * lowest + extra] += count * placings
            excess = _with_another_die(excess, sides - lowest)
    return {kept: count for kept, count in enumerate(ways) if count}


def _with_another_die(ways: list[int], sides: int) -> list[int]:
    running = [0, *accumulate(ways)]
    return [
        running[min(total, len(ways))] - running[max(total - sides, 0)]
        for total in range(len(ways) + sides)
    ]
