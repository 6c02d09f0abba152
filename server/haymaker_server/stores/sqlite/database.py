"""Runs SQLite off the event loop: one thread that writes, and a few that read beside it."""

import asyncio
import shutil
import sqlite3
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from time import monotonic
from typing import Any, TypeVar

from haymaker_server.stores.batches import Batches
from haymaker_server.stores.contract import StoreFull, StoreUnavailable
from haymaker_server.stores.sqlite.schema import prepare

__all__ = ["Database"]

T = TypeVar("T")
Work = Callable[[sqlite3.Connection], T]

_READERS = 3
_BUSY_SECONDS = 5
_WAL_BYTES_KEPT = 64 * 2**20
_PAGE_BYTES = 4096
_MOST_PAGES = 2**30 - 1
# Even a deletion writes to the write-ahead log, so the file stops short of filling its disk.
_SPARE_BYTES = 32 * 2**20
# With this much room, the disk is measured once a second, and not before every commit.
_AMPLE_BYTES = 2**30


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
        self._cap = _MOST_PAGES
        self._measure_after = 0.0

    async def open(self) -> None:
        await self._loop.run_in_executor(
            self._writer, lambda: prepare(self._connection(), self._path)
        )

    def write(self, work: Work[T], even_if_full: bool = False) -> asyncio.Future[T]:
        """Write durably, all or nothing. `work` may be rolled back and run a second time."""
        return self._batches.submit(partial(self._uncapped, work) if even_if_full else work)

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
        self._max_page_count, self._measure_after = max_page_count, 0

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
            self._cap_to_disk(db)
            db.execute("BEGIN IMMEDIATE")
        except (sqlite3.Error, OSError) as error:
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

    def _cap_to_disk(self, db: sqlite3.Connection) -> None:
        """Cap the file at the size that leaves some of its disk spare."""
        if monotonic() < self._measure_after:
            return
        disk = shutil.disk_usage(self._path.parent)
        room = disk.free - min(_SPARE_BYTES, disk.total // 2)
        pages = max(1, (self._path.stat().st_size + room) // _PAGE_BYTES)
        self._cap = min(pages, self._max_page_count or _MOST_PAGES, _MOST_PAGES)
        self._measure_after = monotonic() + 1 if room > _AMPLE_BYTES else 0
        db.execute(f"PRAGMA max_page_count = {self._cap:d}")

    def _uncapped(self, work: Work[T], db: sqlite3.Connection) -> T:
        db.execute(f"PRAGMA max_page_count = {_MOST_PAGES:d}")
        try:
            return work(db)
        finally:
            db.execute(f"PRAGMA max_page_count = {self._cap:d}")


def _unavailable(error: Exception) -> StoreUnavailable:
    if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_FULL:
        return StoreFull(f"SQLite failed: {error}")
    return StoreUnavailable(f"SQLite failed: {error}")
