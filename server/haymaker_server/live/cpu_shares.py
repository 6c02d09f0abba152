"""Slows a fight whose commands are costly, as bots' are on a large map, while others are playing.

A decision cannot be cut into slices, so the fight rests between decisions instead.
"""

from collections.abc import Callable
from time import thread_time
from typing import TypeVar
from weakref import WeakKeyDictionary

from haymaker_server.clock import ticks

__all__ = ["CpuShares"]

T = TypeVar("T")

# An ordinary decision takes less than this, and is not charged for.
_FREE_MS = 1
_REST_FOR_EACH_MS = 10
_SAVED_UP_MS = 20_000
_COMPANY_LASTS_MS = 10_000


class CpuShares:
    def __init__(self) -> None:
        self._paid_until: WeakKeyDictionary[object, float] = WeakKeyDictionary()
        self._last_fight: int | None = None
        self._company_until = 0

    def run(self, fight: object, decide: Callable[[], T]) -> T:
        """Make a decision, and charge the fight for it unless it has the node to itself."""
        began = thread_time()
        try:
            return decide()
        finally:
            if self._last_fight != id(fight):
                if self._last_fight is not None:
                    self._company_until = ticks() + _COMPANY_LASTS_MS
                self._last_fight = id(fight)
            excess = 1000 * (thread_time() - began) - _FREE_MS
            if excess > 0 and (moment := ticks()) < self._company_until:
                paid_until = max(self._paid_until.get(fight, 0), moment - _SAVED_UP_MS)
                self._paid_until[fight] = paid_until + excess * _REST_FOR_EACH_MS

    def rest_owed(self, fight: object) -> int:
        """Return the milliseconds for which the fight must wait before its next decision."""
        paid_until = self._paid_until.get(fight)
        return 0 if paid_until is None else max(0, int(paid_until - ticks()))
