"""The exact chance of each total of a roll, without going through its faces."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate, combinations_with_replacement
from math import comb, factorial, prod
from typing import Any, TypeVar

from haymaker.kernel.adjustments import Adjustment
from haymaker.kernel.refusals import Code, Refusal
from haymaker.kernel.rolls import Modifier, Roll

K = TypeVar("K", bound=Hashable)

_MOST_HANDS = 50_000


def chances_of(roll: Roll[Any], reading: Callable[[int], K]) -> dict[K, Fraction]:
    """Return the chance of each reading of the roll's total, lowest total first."""
    return _as_chances(roll, _ways_by_total(roll, reading))


def readings_of(roll: Roll[Any]) -> dict[Any, Fraction]:
    """Give the chance of each reading of a roll, whether it reads the total or the faces."""
    return _as_chances(roll, ways_to_read(roll))


def ways_to_read(roll: Roll[Any]) -> Mapping[Any, int]:
    """Count the throws that give each reading of a roll."""
    if roll.read_faces is None:
        return _ways_by_total(roll, roll.read)
    if comb(roll.dice + roll.sides - 1, roll.dice) > _MOST_HANDS:
        raise Refusal(Code.LIMIT_REACHED, "This can go too many ways to be worked out exactly")
    ways: Counter[Any] = Counter()
    kept = slice(-roll.count, None) if roll.favour >= 0 else slice(roll.count)
    for hand, orders in _hands(roll.dice, roll.sides):
        ways[roll.read_faces(hand[kept])] += orders
    return ways


def _ways_by_total(roll: Roll[Any], reading: Callable[[int], K]) -> dict[K, int]:
    ways: dict[K, int] = {}
    terms = (tuple(roll.modifiers), roll.least, tuple(roll.adjustments))
    for total, count in _totals(roll.sides, roll.count, *terms):
        read = reading(total)
        ways[read] = ways.get(read, 0) + count
    return ways


def _as_chances(roll: Roll[Any], ways: Mapping[K, int]) -> dict[K, Fraction]:
    throws = roll.sides**roll.dice
    return {read: Fraction(count, throws) for read, count in ways.items()}


@lru_cache(maxsize=256)
def _totals(
    sides: int,
    count: int,
    modifiers: tuple[Modifier, ...],
    least: int | None,
    adjustments: tuple[Adjustment, ...],
) -> list[tuple[int, int]]:
    """List the total of each sum of the kept dice, with how many throws give it."""
    roll: Roll[int] = Roll(
        fighter=None, purpose="", rule="", sides=sides, count=count, modifiers=modifiers,
        least=least, adjustments=adjustments,
    )  # fmt: skip
    sums = _ways(roll.dice, sides, count, roll.favour >= 0)
    return [(roll.total(kept_sum), throws) for kept_sum, throws in sums.items()]


@lru_cache(maxsize=8)
def _hands(dice: int, sides: int) -> list[tuple[tuple[int, ...], int]]:
    """List each set of faces, lowest first, with the number of orders in which it can fall."""
    hands = combinations_with_replacement(range(1, sides + 1), dice)
    return [(h, factorial(dice) // prod(map(factorial, Counter(h).values()))) for h in hands]


@lru_cache(maxsize=256)
def _ways(dice: int, sides: int, keep: int, highest: bool) -> Mapping[int, int]:
    """Count the throws that give each sum of the kept dice.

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
