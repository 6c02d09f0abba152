"""Runs SQLite off the event loop: one thread that writes, and a few that read beside it."""

import asyncio
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeVar

from haymaker_server.stores.batches import Batches
from haymaker_server.stores.contract import StoreUnavailable
from haymaker_server.stores.sqlite.schema import prepare

__all__ = ["Database"]

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

_READERS = 3
_BUSY_SECONDS = 5
_WAL_BYTES_KEPT = 64 * 2**20


class Database:
    def __init__(self, path: Path, max_page_count: int | None) -> None:
        self._path = path
        self._max_page_count = max_page_count
        self._loop = asyncio.get_running_loop()
        self._writer = ThreadPoolExecutor(1, "sqlite-write")
        self._readers = ThreadPoolExecutor(_READERS, "sqlite-read")
        self._batches: Batches[Work[object]] = Batches(self._commit)
        self._of_thread = threading.local()
        self._connections: list[sqlite3.Connection] = []
        self._closed = False

    async def open(self) -> None:
        await self._loop.run_in_executor(
            self._writer, lambda: prepare(self._connection(), self._path)
        )

    def write(self, work: Work[T]) -> asyncio.Future[T]:
        """Write durably, all or nothing. `work` may be rolled back and run a second time."""
        return self._batches.submit(work)

    async def read(self, work: Work[T]) -> T:
        if self._closed:
            raise StoreUnavailable("The store is closed.")
        try:
            return await self._loop.run_in_executor(self._readers, lambda: work(self._connection()))
        except sqlite3.Error as error:
            raise _unavailable(error) from error

    async def execute(self, sql: str, *values: object) -> int:
        """Write with one statement, and give the number of rows changed."""
        return await self.write(lambda db: db.execute(sql, values).rowcount)

    async def select(self, sql: str, *values: object) -> list[Any]:
        return await self.read(lambda db: db.execute(sql, values).fetchall())

    async def limit(self, max_page_count: int) -> None:
        self._max_page_count = max_page_count
        await self.execute(f"PRAGMA max_page_count = {max_page_count:d}")

    async def close(self) -> None:
        self._closed = True
        await self._batches.close()
        await asyncio.to_thread(self._shut_down)

    def _shut_down(self) -> None:
        self._readers.shutdown()
        self._writer.shutdown()
        while self._connections:
            self._connections.pop().close()

    def _connection(self) -> sqlite3.Connection:
        db: sqlite3.Connection | None = getattr(self._of_thread, "connection", None)
        if db is not None:
            return db
        db = sqlite3.connect(
            self._path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        try:
            # On macOS only `fullfsync` reaches the disk.
            db.executescript(
                "PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON;"
                f" PRAGMA journal_size_limit = {_WAL_BYTES_KEPT};"
                f" PRAGMA max_page_count = {self._max_page_count or 0:d};"
            )
        except sqlite3.Error:
            db.close()
            raise
        self._connections.append(db)
        self._of_thread.connection = db
        return db

    def _commit(self, batch: list[Work[object]]) -> asyncio.Future[list[object]]:
        return self._loop.run_in_executor(self._writer, self._transact, batch)

    def _transact(self, batch: list[Work[object]]) -> list[object]:
        db = self._connection()
        try:
            db.execute("BEGIN IMMEDIATE")
        except sqlite3.Error as error:
            raise _unavailable(error) from error
        try:
            results = [work(db) for work in batch]
            db.commit()
        except Exception as error:
            with suppress(sqlite3.Error):
                db.rollback()
            if len(batch) == 1:
                return [_unavailable(error) if isinstance(error, sqlite3.Error) else error]
            # Halve the batch until the job at fault is alone, so that it fails no other.
            middle = len(batch) // 2
            return self._transact(batch[:middle]) + self._transact(batch[middle:])
        return results


def _unavailable(error: sqlite3.Error) -> StoreUnavailable:
    return StoreUnavailable(f"SQLite failed: {error}")
