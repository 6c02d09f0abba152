"""Cuts long work on the event loop into slices, so that other fights' commands get in between.

One slice runs at a time, and fights take turns, however many readers each one has.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable
from itertools import islice
from time import perf_counter
from typing import TypeVar
from weakref import WeakValueDictionary

__all__ = ["fetching", "in_slices"]

T = TypeVar("T")

_SLICE_SECONDS = 0.0006
# A command, or a read of the next page, passes through the loop this often, so it meets one slice.
_TURNS_BETWEEN_SLICES = 4
_ITEMS_BETWEEN_LOOKS = 16

_locks: WeakValueDictionary[tuple[object, ...], asyncio.Lock] = WeakValueDictionary()


async def in_slices(
    fight: str, items: Iterable[T], at_once: int = _ITEMS_BETWEEN_LOOKS
) -> AsyncIterator[list[T]]:
    """Yield the items a few at a time, and give way whenever the caller has used up a slice."""
    rest, until = iter(items), perf_counter() + _SLICE_SECONDS
    locks = None
    while some := list(islice(rest, at_once)):
        yield some
        if perf_counter() >= until:
            own, shared = locks = locks or (_lock("slice", fight), _lock("slice"))
            async with own, shared:
                for _ in range(_TURNS_BETWEEN_SLICES):
                    await asyncio.sleep(0)
            until = perf_counter() + _SLICE_SECONDS


def fetching(fight: str) -> asyncio.Lock:
    """Return the lock that keeps one fight's readers to one place in the store's queue."""
    return _lock("fetch", fight)


def _lock(*name: str) -> asyncio.Lock:
    return _locks.setdefault((asyncio.get_running_loop(), *name), asyncio.Lock())
