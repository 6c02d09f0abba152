"""Runs heavy reading, such as an audit, in another process so that it cannot stall play."""

import asyncio
import os
import sys
from collections.abc import Awaitable, Callable, Hashable
from functools import partial
from typing import TypeVar, TypeVarTuple

import anyio
import anyio.to_process

from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.config import ServerLimits
from haymaker_server.jobs.lane import Lane
from haymaker_server.jobs.sharing import SharedJobs

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_PROCESSES_A_LANE = 2
_UPLOADS_AT_ONCE = 4
_NICENESS = 10


class JobPool:
    """Runs jobs on whole logs in one lane and the rest in another, so odds wait for no audit.

    A job's input is read only once it has a slot, so one that waits costs nothing.
    """

    def __init__(self, limits: ServerLimits) -> None:
        lane = partial(Lane, places=limits.work_queue, patience=limits.work_seconds)
        self.long = lane(_PROCESSES_A_LANE)
        self.short = lane(_PROCESSES_A_LANE)
        self.uploads = lane(_UPLOADS_AT_ONCE)
        """A body holds a slot here while it arrives, which may be slowly, and while it is kept."""
        self.reading = asyncio.Lock()
        self.sending = asyncio.Lock()
        """Whole logs and large replies take these for each piece, so that play gets in between."""
        self._seconds = limits.work_seconds
        self._processes = anyio.CapacityLimiter(2 * _PROCESSES_A_LANE)
        self._shared = SharedJobs()

    @property
    def queued(self) -> int:
        return len(self.long) + len(self.short)

    async def run(
        self, lane: Lane, owner: str, work: Callable[[*Arguments], T], *arguments: *Arguments
    ) -> T:
        """Run a function in another process, when the owner's turn comes."""
        return await self.share(
            lane, owner, object(), tuple, lambda: self.in_process(work, *arguments)
        )

    async def share(
        self,
        lane: Lane,
        owner: str,
        question: Hashable,
        version: Callable[[], Hashable],
        work: Callable[[], Awaitable[T]],
    ) -> T:
        """Do the work when the owner's turn comes, once for all who ask the same question."""
        return await self._shared.result(question, version, partial(lane.turn, owner), work)

    async def in_process(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """Pickle a function and its arguments, and run it. The caller holds a slot in a lane."""
        try:
            with anyio.fail_after(self._seconds):
                return await anyio.to_process.run_sync(
                    _call,
                    _LowPriority(),
                    work,
                    arguments,
                    cancellable=True,
                    limiter=self._processes,
                )
        except TimeoutError:
            message = f"That needs over {self._seconds} s; export the fight and do it offline"
            raise Refusal(Code.LIMIT_REACHED, message) from None

    async def close(self) -> None:
        await self._shared.close()


class _LowPriority:
    """Lowers the priority of the process that unpickles it, before the job's modules load."""

    def __reduce__(self) -> tuple[Callable[[], None], tuple[()]]:
        return _lower_priority, ()


def _lower_priority() -> None:
    if sys.platform != "win32":
        os.nice(max(0, _NICENESS - os.nice(0)))


def _call(_: object, work: Callable[..., T], arguments: tuple[object, ...]) -> T:
    return work(*arguments)
