"""Opens the embedded store: a private file in a folder that one server owns."""

import asyncio
import sqlite3
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from secrets import token_hex
from typing import Self

from filelock import FileLock, Timeout

from haymaker_server.stores.contract import Listener, StoreUnavailable, StoreUnusable
from haymaker_server.stores.sqlite.database import Database
from haymaker_server.stores.sqlite.logs import SqliteLogs
from haymaker_server.stores.sqlite.projections import (
    SqliteArchive,
    SqliteCommands,
    SqliteSchedule,
    SqliteSnapshots,
    drop_listing,
    drop_projections,
)

__all__ = ["FILE_NAME", "SqliteStore"]

FILE_NAME = "haymaker.sqlite3"


class SqliteStore:
    def __init__(self, path: Path, max_page_count: int | None) -> None:
        self._path = path
        self._lock = FileLock(path.with_suffix(".lock"), mode=0o600, thread_local=False)
        self._database = database = Database(path, max_page_count)
        self._epoch = ""
        self.node = token_hex(8)
        self.description = f"SQLite at {path}"
        self.logs = SqliteLogs(database)
        self.commands = SqliteCommands(database)
        self.snapshots = SqliteSnapshots(database)
        self.archive = SqliteArchive(database)
        self.schedule = SqliteSchedule(database)
        self.pubsub = _NoPubSub(self.node)
        self.settings = _Settings(database)

    @classmethod
    async def open(
        cls, folder: Path, *, shared: bool = False, max_page_count: int | None = None
    ) -> Self:
        """Open the store in a folder. `max_page_count` caps the file, in pages of 4 KiB."""
        store = cls(folder.absolute() / FILE_NAME, max_page_count)
        try:
            await store._start(shared)
        except BaseException:
            await store.close()
            raise
        return store

    async def _start(self, shared: bool) -> None:
        try:
            inode = await asyncio.to_thread(self._claim, shared)
            await self._database.open()
            if not shared:
                await self.logs.sweep()
            [(name,)] = await self._database.select("SELECT name FROM epoch")
        except Timeout:
            raise StoreUnusable(
                f"Another Haymaker is using {self._path.parent}; stop it, choose another"
                " --data folder, or share a Redis with --store."
            ) from None
        except (OSError, sqlite3.Error, StoreUnavailable) as error:
            raise StoreUnusable(f"Cannot open {self.description}: {error}") from error
        # A copy of the file may be behind the original, so it must not share its epoch.
        self._epoch = f"{name}-{inode:x}"

    def _claim(self, shared: bool) -> int:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not shared:
            self._lock.acquire(blocking=False)
        # Never open an existing file: closing it would drop this process's SQLite locks.
        with suppress(FileExistsError):
            self._path.touch(mode=0o600, exist_ok=False)
        # Some file systems have no modes. SQLite gives its journals this file's.
        with suppress(PermissionError):
            self._path.chmod(self._path.stat().st_mode & 0o700)
        return self._path.stat().st_ino

    async def limit(self, max_page_count: int) -> None:
        """Change the cap on the file's size."""
        await self._database.limit(max_page_count)

    async def warnings(self) -> list[str]:
        return []

    async def epoch(self) -> str:
        return self._epoch

    async def ping(self) -> None:
        await self._database.select("SELECT name FROM epoch")

    async def unlist(self, fight: str) -> None:
        await self._database.write(lambda db: drop_listing(db, fight))

    async def forget(self, fight: str) -> None:
        await self._database.write(lambda db: drop_projections(db, fight))

    async def close(self) -> None:
        await self._database.close()
        self._lock.release()


class _Settings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, name: str) -> bytes | None:
        rows = await self._database.select("SELECT value FROM settings WHERE name = ?", name)
        return bytes(rows[0][0]) if rows else None

    async def all(self) -> dict[str, bytes]:
        return dict(await self._database.select("SELECT name, value FROM settings"))

    async def put(self, name: str, value: bytes | None) -> None:
        if value is None:
            await self._database.execute("DELETE FROM settings WHERE name = ?", name)
        else:
            await self._database.execute("REPLACE INTO settings VALUES (?, ?)", name, value)

    async def setdefault(self, name: str, value: bytes) -> bytes:
        def work(db: sqlite3.Connection) -> bytes:
            db.execute("INSERT OR IGNORE INTO settings VALUES (?, ?)", (name, value))
            (stored,) = db.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
            return bytes(stored)

        return await self._database.write(work)


class _NoPubSub:
    """Does nothing, since a SQLite store has only one node."""

    def __init__(self, node: str) -> None:
        self._node = node

    def listen(self, listener: Listener) -> None: ...

    async def watch(self, fight: str) -> None: ...

    async def unwatch(self, fight: str) -> None: ...

    async def announce(self, fight: str, message: bytes) -> None: ...

    async def alive(self, nodes: Collection[str]) -> set[str]:
        return {self._node}.intersection(nodes)
