"""Commits in groups: whatever arrives during one trip to the store shares the next."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Any, Generic, TypeVar

from haymaker_server.stores.contract import StoreUnavailable

__all__ = ["Batches"]

Job = TypeVar("Job")


class Batches(Generic[Job]):
    """Hands jobs to `run` in order, one batch at a time.

    `run` gives a result or an exception for each job, or raises to fail them all.
    """

    def __init__(self, run: Callable[[list[Job]], Awaitable[Sequence[object]]]) -> None:
        self._run = run
        self._loop = asyncio.get_running_loop()
        self._jobs: list[Job] = []
        self._futures: list[asyncio.Future[Any]] = []
        self._task: asyncio.Task[None] | None = None
        self._closed = False

    def submit(self, job: Job) -> asyncio.Future[Any]:
        """Queue a job. Cancelling the future does not withdraw it."""
        if self._closed:
            raise StoreUnavailable("The store is closed.")
        future = self._loop.create_future()
        self._jobs.append(job)
        self._futures.append(future)
        if self._task is None:
            self._task = self._loop.create_task(self._work())
        return future

    async def close(self) -> None:
        """Finish the jobs that were submitted, and take no more."""
        self._closed = True
        if self._task is not None:
            await asyncio.wait([self._task])

    async def _work(self) -> None:
        try:
            while self._jobs:
                jobs, self._jobs = self._jobs, []
                futures, self._futures = self._futures, []
                try:
                    results = await self._run(jobs)
                except StoreUnavailable as error:
                    # One each, or every waiter would lengthen the same traceback.
                    results = [type(error)(*error.args) for _ in jobs]
                except Exception as error:
                    results = [error] * len(jobs)
                for future, result in zip(futures, results, strict=True):
                    if future.done():
                        continue
                    if isinstance(result, Exception):
                        future.set_exception(result)
                    else:
                        future.set_result(result)
        finally:
            self._task = None
