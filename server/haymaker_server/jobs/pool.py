"""Runs heavy reading, such as an audit, in another process so that it cannot stall play."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from contextvars import ContextVar
from typing import TypeVar, TypeVarTuple

import anyio
import anyio.to_process

from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.config import ServerLimits

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_PROCESSES_A_LANE = 2
_NICENESS = 10

_has_place = ContextVar("has_place", default=False)


class JobPool:
    """Runs jobs on whole logs in one lane and the rest in another, so odds wait for no audit."""

    def __init__(self, limits: ServerLimits) -> None:
        self._limits = limits
        self._long = anyio.Semaphore(_PROCESSES_A_LANE)
        self._short = anyio.Semaphore(_PROCESSES_A_LANE)
        self._processes = anyio.CapacityLimiter(2 * _PROCESSES_A_LANE)
        self._places: Counter[str | None] = Counter()

    @property
    def queued(self) -> int:
        return self._places.total()

    @contextmanager
    def place(self, owner: str) -> Iterator[None]:
        """Reserve a place in the queue before a job's input is read. No owner gets over half."""
        if 2 * self._places[owner] >= self._limits.work_queue:
            raise _too_busy()
        with self._queueing(owner):
            token = _has_place.set(True)
            try:
                yield
            finally:
                _has_place.reset(token)

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Run a function in another process. It, its arguments and its result are pickled."""
        is_long, seconds = _has_place.get(), self._limits.work_seconds
        lane = self._long if is_long else self._short
        with nullcontext() if is_long else self._queueing(None):
            with anyio.move_on_after(seconds) as waiting:
                await lane.acquire()
            if waiting.cancelled_caught:
                raise _too_busy()
            try:
                with anyio.fail_after(seconds):
                    return await anyio.to_process.run_sync(
                        _at_low_priority, work, arguments, cancellable=True, limiter=self._processes
                    )
            except TimeoutError:
                message = f"That needs over {seconds} s; export the fight and do it offline"
                raise Refusal(Code.LIMIT_REACHED, message) from None
            finally:
                lane.release()

    @contextmanager
    def _queueing(self, owner: str | None) -> Iterator[None]:
        if self.queued >= self._limits.work_queue:
            raise _too_busy()
        self._places[owner] += 1
        try:
            yield
        finally:
            self._places -= Counter([owner])


def _too_busy() -> Refusal:
    return Refusal(Code.RATE_LIMITED, "The server has too much reading to do; try again soon")


def _at_low_priority(work: Callable[..., T], arguments: tuple[object, ...]) -> T:
    if sys.platform != "win32":
        os.nice(max(0, _NICENESS - os.nice(0)))
    return work(*arguments)
