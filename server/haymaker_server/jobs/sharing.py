"""Lets all who ask the same thing wait for one job, and drops a job that nobody waits for."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from contextlib import AbstractAsyncContextManager
from typing import Any, TypeVar

__all__ = ["SharedJobs"]

T = TypeVar("T")

# To stop a job that has begun costs a new process, and a page that reloads is back by this time.
_GRACE_SECONDS = 2
_NOT_BEGUN = object()


class _Job:
    task: asyncio.Task[Any]

    def __init__(self, question: Hashable) -> None:
        self.question = question
        self.version: Hashable = _NOT_BEGUN
        self.waiters = 0
        self.dropping: asyncio.TimerHandle | None = None


class SharedJobs:
    """A job works from whatever there is when its turn comes, so anyone may join it until then.

    Afterwards they may join it only while its input is unchanged. One question therefore has two
    jobs at most, however fast the fight moves.
    """

    def __init__(self) -> None:
        self._jobs: dict[tuple[Hashable, Hashable], _Job] = {}

    async def result(
        self,
        question: Hashable,
        version: Callable[[], Hashable],
        turn: Callable[[], AbstractAsyncContextManager[None]],
        work: Callable[[], Awaitable[T]],
    ) -> T:
        """Answer the question. `version` names the input that `work` would take if called now."""
        job = self._jobs.get((question, version())) or self._jobs.get((question, _NOT_BEGUN))
        if job is None:
            job = self._jobs[question, _NOT_BEGUN] = _Job(question)
            job.task = asyncio.create_task(self._run(job, version, turn, work))
            # Its waiters may all have gone, and asyncio would log an error that nobody had read.
            job.task.add_done_callback(lambda task: task.cancelled() or task.exception())
        if job.dropping is not None:
            job.dropping.cancel()
        job.waiters += 1
        try:
            result: T = await asyncio.shield(job.task)
            return result
        finally:
            job.waiters -= 1
            if not job.waiters and not job.task.done():
                self._abandon(job)

    async def close(self) -> None:
        jobs = list(self._jobs.values())
        for job in jobs:
            self._drop(job)
        await asyncio.gather(*(job.task for job in jobs), return_exceptions=True)

    async def _run(
        self,
        job: _Job,
        version: Callable[[], Hashable],
        turn: Callable[[], AbstractAsyncContextManager[None]],
        work: Callable[[], Awaitable[T]],
    ) -> T:
        try:
            async with turn():
                self._unlist(job)
                job.version = version()
                self._jobs[job.question, job.version] = job
                return await work()
        finally:
            self._unlist(job)
            if job.dropping is not None:
                job.dropping.cancel()

    def _abandon(self, job: _Job) -> None:
        if job.version is _NOT_BEGUN:
            self._drop(job)
        else:
            job.dropping = asyncio.get_running_loop().call_later(_GRACE_SECONDS, self._drop, job)

    def _drop(self, job: _Job) -> None:
        self._unlist(job)
        job.task.cancel()

    def _unlist(self, job: _Job) -> None:
        if self._jobs.get((job.question, job.version)) is job:
            del self._jobs[job.question, job.version]
