"""Runs heavy reading, such as an audit, in another process so that it cannot stall play."""

import os
import sys
from collections.abc import Callable
from typing import TypeVar, TypeVarTuple

import anyio
import anyio.to_process

from haymaker.kernel.refusals import Code, Refusal
from haymaker_server.config import ServerLimits

T = TypeVar("T")
Arguments = TypeVarTuple("Arguments")

_PROCESSES = 2
_NICENESS = 10


class Worker:
    def __init__(self, limits: ServerLimits) -> None:
        self._limits = limits
        self._processes = anyio.CapacityLimiter(_PROCESSES)
        self.queued = 0

    async def run(self, work: Callable[[*Arguments], T], *arguments: *Arguments) -> T:
        """The function, its arguments and its result are pickled. It may raise a `Refusal`."""
        if self.queued >= self._limits.work_queue:
            raise Refusal(
                Code.RATE_LIMITED, "The server has too much reading to do; try again soon"
            )
        self.queued += 1
        try:
            with anyio.fail_after(self._limits.work_seconds):
                return await anyio.to_process.run_sync(
                    _politely, work, arguments, cancellable=True, limiter=self._processes
                )
        except TimeoutError:
            message = (
                f"That needs over {self._limits.work_seconds} s; export the fight and do it offline"
            )
            raise Refusal(Code.LIMIT_REACHED, message) from None
        finally:
            self.queued -= 1


def _politely(work: Callable[..., T], arguments: tuple[object, ...]) -> T:
    if sys.platform != "win32":
        os.nice(max(0, _NICENESS - os.nice(0)))
    return work(*arguments)
