"""Reads the time of day, and a clock for durations."""

import time


def now() -> int:
    """Return the milliseconds since 1970, UTC."""
    return time.time_ns() // 1_000_000


def ticks() -> int:
    """Return milliseconds on a clock that is never set, for measuring how long something takes."""
    return time.monotonic_ns() // 1_000_000
