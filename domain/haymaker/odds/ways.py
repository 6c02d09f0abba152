"""Counts the ways in which each state can be reached. Whole numbers are faster than fractions."""

from collections.abc import Sequence
from math import lcm

from msgspec import Struct

Tally = tuple[int, int, str | None]
"""The damage dealt and the damage taken so far, and the last row of a table that was settled."""

_NOTHING: Tally = (0, 0, None)


class Ways(Struct, frozen=True, gc=False):
    """Each count, divided by `out_of`, is a chance. The dicts are shared, and never changed."""

    by_state: dict[int, dict[Tally, int]]
    out_of: int

    @staticmethod
    def certain(state: int, tally: Tally = _NOTHING) -> "Ways":
        return Ways({state: {tally: 1}}, 1)

    @staticmethod
    def some(state: int, count: int, out_of: int) -> "Ways":
        return Ways({state: {_NOTHING: count}}, out_of)

    @staticmethod
    def together(several: "Sequence[Ways]") -> "Ways":
        """Add up ways that exclude each other."""
        if len(several) == 1:
            return several[0]
        out_of = lcm(*{each.out_of for each in several})
        by_state: dict[int, dict[Tally, int]] = {}
        for each in several:
            scale = out_of // each.out_of
            for state, tallies in each.by_state.items():
                sums = by_state.setdefault(state, {})
                for tally, count in tallies.items():
                    sums[tally] = sums.get(tally, 0) + count * scale
        return Ways(by_state, out_of)

    @property
    def size(self) -> int:
        return sum(map(len, self.by_state.values()))

    def apart(self) -> "list[tuple[int, Ways]]":
        """Give each state with the ways to it alone."""
        if len(self.by_state) == 1:
            return [(next(iter(self.by_state)), self)]
        return [(s, Ways({s: tallies}, self.out_of)) for s, tallies in self.by_state.items()]

    def then(self, onward: "Ways") -> "Ways":
        """Follow each of these ways, which must lead to one state, by each way on from there."""
        (so_far,) = self.by_state.values()
        by_state: dict[int, dict[Tally, int]] = {}
        for state, tallies in onward.by_state.items():
            sums = by_state[state] = {}
            for (more_dealt, more_taken, new_row), times in tallies.items():
                for (dealt, taken, row), count in so_far.items():
                    tally = (dealt + more_dealt, taken + more_taken, new_row or row)
                    sums[tally] = sums.get(tally, 0) + count * times
        return Ways(by_state, self.out_of * onward.out_of)
